// What a reader of a shared link meets first, in the browsers that are not Chromium.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { encodeLink } from '../../src/notebook/link.ts';
import { DIST, PREFIX, serve } from '../browser/serve.js';
import { SCALE_NOTEBOOK, scaleKernel } from '../sources.js';
import { BROWSERS } from './browsers.ts';

const SCREENSHOTS = 'test-results/smoke';

let site;
beforeAll(async () => (site = await serve(DIST, { prefix: PREFIX })).close);

/** A server of the test's own on another origin. It answers anyone with `body`, and counts its connections. */
async function otherSite(body, onTestFinished) {
  const server = createServer((_, response) =>
    response
      .writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Access-Control-Allow-Origin': '*' })
      .end(body),
  );
  const other = { connections: 0 };
  server.on('connection', () => other.connections++);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(other, { url: `http://127.0.0.1:${server.address().port}/` });
}

// These run in the page.
const results = () => ({
  state: document.querySelector('[data-run-state]')?.dataset.runState,
  displays: [...document.querySelectorAll('figure[data-display]')].map((figure) => figure.dataset.display),
  logs: [...document.querySelectorAll('[aria-label="Console output"] div')].map((line) => line.textContent),
  alert: document.querySelector('[role=alert]')?.textContent,
});
const has = (selector) => document.querySelector(selector) !== null;

describe.each(Object.keys(BROWSERS))('in %s', (name) => {
  let browser;
  beforeAll(async () => void (browser = await BROWSERS[name]()));
  afterAll(() => browser?.close());
  afterEach(async ({ task }) => {
    mkdirSync(SCREENSHOTS, { recursive: true });
    writeFileSync(`${SCREENSHOTS}/${name} ${task.name}.png`, await browser.screenshot());
  });

  const inPage = (script, ...values) => expect.poll(() => browser.evaluate(script, ...values));
  async function open(source, controls = {}, files = []) {
    await browser.goto('about:blank');
    await browser.goto(site.url + encodeLink({ source, controls, files }).hash);
  }

  it('the first notebook runs and draws its chart', async () => {
    await browser.goto(site.url);
    await inPage(results).toMatchObject({ state: 'done', displays: expect.arrayContaining(['compare']) });
    await inPage(has, 'figure[data-display=compare] .recharts-surface path').toBe(true);
    await inPage(has, '.monaco-editor .view-line').toBe(true);
  });

  it('a link opens with its controls, and an edit runs', async () => {
    const source = `import { slider, tensor } from 'kernelscope';
      import { Add, elementwise } from 'kernelscope/ascendc';
      const x = tensor([1024, slider('n', { min: 1, max: 9 })], 'float16');
      const run = elementwise({ device: 'atlas-a2' }, [x], (dst, src, count) => Add(dst, src, src, count));
      console.log('中文', run.output.toArray().join());\n`;
    await open(source, { n: 7 });
    await inPage(results).toMatchObject({ state: 'done', logs: ['中文 2048,14'] });

    await inPage(has, '.monaco-editor .view-line').toBe(true);
    await browser.click('.monaco-editor .view-line:last-child');
    await browser.type('save;');
    await inPage(results).toMatchObject({ state: 'error', alert: expect.stringMatching(/line 6.*import \{ save \}/) });
  });

  it('a C++ kernel is compiled and runs', async () => {
    const bytes = new TextEncoder().encode(scaleKernel());
    await open(SCALE_NOTEBOOK, {}, [{ name: 'scale.asc', size: bytes.length, bytes }]);
    await expect
      .poll(() => browser.evaluate(results), { timeout: 100_000 })
      .toMatchObject({ state: 'done', logs: ['first is 2'] });
  });

  it('an embed on another origin sizes itself and follows the theme', async ({ onTestFinished }) => {
    const docs = await otherSite(
      `<!doctype html><script src="${site.url}embed.js"></script>
       <style>.dark { color: white; background: #111 }</style>
       <main><h1>Manual</h1><kernel-scope example="gelu" code="hidden"></kernel-scope></main>`,
      onTestFinished,
    );
    await browser.goto(docs.url);
    const inEmbed = (script) => expect.poll(() => browser.evaluateInEmbed(script));
    const outer = () => browser.evaluate(() => document.querySelector('kernel-scope').offsetHeight);
    const inner = () => browser.evaluateInEmbed(() => document.querySelector('main').getBoundingClientRect().height);
    await inEmbed(results).toMatchObject({ state: 'done', displays: expect.arrayContaining(['timeline']) });
    await expect.poll(outer).toBeGreaterThan(900);
    await expect.poll(async () => Math.abs((await outer()) - (await inner()))).toBeLessThanOrEqual(1);

    await inEmbed(() => document.documentElement.dataset.theme).toBe('light');
    await browser.evaluate(() => (document.querySelector('main').className = 'dark'));
    await inEmbed(() => document.documentElement.dataset.theme).toBe('dark');
  });

  it('notebook code reaches neither storage nor a server', async ({ onTestFinished }) => {
    const witness = await otherSite('', onTestFinished);
    const attempts = {
      fetch: `fetch('${witness.url}')`,
      xhr: `{ const request = new XMLHttpRequest(); request.open('GET', '${witness.url}', false); request.send(); }`,
      indexedDB: `new Promise((onsuccess, onerror) => Object.assign(indexedDB.open('smoke'), { onsuccess, onerror }))`,
      caches: `caches.open('smoke')`,
    };
    const code = Object.entries(attempts)
      .map(
        ([way, attempt]) =>
          `await (async () => ${attempt})().then(() => console.log('${way} reached'), () => console.log('${way} refused'));`,
      )
      .join('\n');
    const all = (outcome) => Object.keys(attempts).map((way) => `${way} ${outcome}`);

    await open(code);
    await inPage(results).toMatchObject({ state: 'done', logs: all('refused') });
    expect(witness.connections).toBe(0);

    // The control: in a worker of the page's own, outside the sandbox, the same code reaches everything.
    const control = `(async (lines, console = { log: (line) => lines.push(line) }) => { ${code}; postMessage(lines); })([])`;
    const inWorker = (script) =>
      new Promise((resolve) => {
        new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' }))).onmessage = ({ data }) =>
          resolve(data);
      });
    expect(await browser.evaluate(inWorker, control)).toEqual(all('reached'));
    expect(witness.connections).toBeGreaterThan(0);
  });
});
