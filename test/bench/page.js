// The page's targets, on the default notebook in a built dist/. Usage: node test/bench/page.js [download|latency|memory|embeds]...
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { launchOptions } from '../browser/chromium.js';
import { DIST, serve } from '../browser/serve.js';
import { median, report } from './common.js';
import { timeRun } from './time-run.js';

const server = await serve(DIST);
const browser = await chromium.launch(launchOptions);

async function open(path, viewport = { width: 1440, height: 900 }) {
  const page = await browser.newPage({ viewport });
  await page.addInitScript(() => {
    window.longTasks = [];
    new PerformanceObserver((list) => window.longTasks.push(...list.getEntries().map((task) => task.duration))).observe(
      { type: 'longtask' },
    );
    new MutationObserver((_, observer) => {
      if (!document.querySelector('figure[data-display] .recharts-curve')) return;
      window.firstChart = performance.now();
      observer.disconnect();
    }).observe(document, { childList: true, subtree: true });
  });
  await page.goto(server.url + path);
  return page;
}

/** The playground as it is in use: with results, Monaco, and TypeScript past its first check. */
async function openSettled() {
  const page = await open('#example=gelu');
  await page.waitForSelector('.monaco-editor .line-share', { timeout: 120_000 });
  await page.waitForTimeout(8000);
  return page;
}

/** Runs in the page. Scrolls to one end at 1,500 pixels a second, and gives the frame rate. */
async function scrollRate(direction) {
  const start = performance.now();
  let [frames, last] = [0, start];
  while (direction > 0 ? scrollY + innerHeight < document.documentElement.scrollHeight - 1 : scrollY > 0) {
    await new Promise(requestAnimationFrame);
    scrollBy(0, direction * 1.5 * (performance.now() - last));
    [frames, last] = [frames + 1, performance.now()];
  }
  return (1000 * frames) / (last - start);
}

const BENCHMARKS = {
  /** Every file that was asked for before the first chart was in the document, at gzip's default level. */
  async download() {
    for (const file of ['index.html', 'embed.html']) {
      const page = await open(`${file}#example=gelu`);
      await page.waitForSelector('[data-run-state=done]');
      const urls = await page.evaluate(() =>
        performance
          .getEntriesByType('resource')
          .flatMap(({ name, startTime }) => (startTime < window.firstChart ? name : [])),
      );
      const files = new Set([
        file,
        ...urls.map((url) => url.replace(server.url, '')),
        ...(file === 'embed.html' ? ['embed.js'] : []),
      ]);
      const bytes = [...files].reduce((sum, path) => sum + gzipSync(readFileSync(join(DIST, path))).length, 0);
      report(`Download before the first chart, ${file}`, bytes / 1000, 'kB gzip', 460);
      await page.close();
    }
  },

  /** A second passes between inputs, as it does when someone looks at the result. */
  async latency() {
    const page = await openSettled();
    await page.evaluate(() => (window.longTasks = []));
    const inputs = { slider: Array.from({ length: 15 }, (_, index) => 1 + (index % 8)), Run: Array(9).fill() };
    for (const [name, values] of Object.entries(inputs)) {
      const times = [];
      for (const value of values) {
        times.push(await page.evaluate(timeRun, value));
        await page.waitForTimeout(1000);
      }
      report(`From ${name} to updated charts, median of ${times.length}`, median(times), 'ms', 200);
      report('  the slowest', Math.max(...times), 'ms');
    }
    const hurried = [];
    for (const value of inputs.slider) hurried.push(await page.evaluate(timeRun, value));
    report('From slider to updated charts with no pause, median', median(hurried), 'ms', 200);
    // Chromium reports only tasks of 50 ms or more.
    report(
      'Longest main-thread task meanwhile (0: all under 50)',
      await page.evaluate(() => Math.max(0, ...window.longTasks)),
      'ms',
      100,
    );
    await page.close();
  },

  /** Resident memory counts the sandbox's process too, and is read from /proc, so it needs Linux. */
  async memory() {
    const page = await openSettled();
    const tab = await page.context().newCDPSession(page);
    const system = await browser.newBrowserCDPSession();
    for (let run = 1; run <= 200; run++) {
      await page.evaluate(timeRun, 1 + (run % 8));
      if (run % 40 !== 0) continue;
      await page.waitForTimeout(3000);
      await tab.send('HeapProfiler.collectGarbage');
      const { usedSize } = await tab.send('Runtime.getHeapUsage');
      const { nodes } = await tab.send('Memory.getDOMCounters');
      report(
        `After ${run} runs: the page's heap (${nodes} nodes, ${page.workers().length} workers)`,
        usedSize / 1e6,
        'MB',
      );
      if (process.platform !== 'linux') continue;
      const { processInfo } = await system.send('SystemInfo.getProcessInfo');
      const kilobytes = processInfo.map(({ id }) =>
        Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]),
      );
      report("  all of Chromium's processes", kilobytes.reduce((sum, each) => sum + each) / 1000, 'MB');
    }
    await page.close();
  },

  /** The manual is on another site, as it usually is. Its own frame rate is what a reader feels. */
  async embeds() {
    const html = `<!doctype html><script src="${server.url}embed.js"></script>${'<kernel-scope example="gelu" code="hidden"></kernel-scope><p style="height: 400px">'.repeat(10)}`;
    const manual = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(html));
    await new Promise((resolve) => manual.listen(0, '127.0.0.1', resolve));
    const page = await browser.newPage({ viewport: { width: 1000, height: 900 } });
    await page.goto(`http://localhost:${manual.address().port}/`);
    report('Ten embeds, scrolling while they load', await page.evaluate(scrollRate, 1), 'frames a second');
    for (const embed of await page.locator('kernel-scope iframe').all()) {
      await embed.contentFrame().locator('[data-run-state=done]').waitFor();
    }
    report('Ten embeds, scrolling back once they have run', await page.evaluate(scrollRate, -1), 'frames a second');
    await page.close();
    manual.close().closeAllConnections();
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)) await BENCHMARKS[name]();
await browser.close();
server.close();
