// A large launch in the page, where each run is a waiting worker's first.
// Usage, after npm run build: [PYTHON=python-with-numpy] node test/bench/first-launch.js
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { launchOptions } from '../browser/chromium.js';
import { DIST, serve } from '../browser/serve.js';
import { here, median, printRow } from './common.js';
import { againstNumpy } from './numpy.js';
import { timeRun } from './time-run.js';

const NOTEBOOK = `
import { randn } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';
const x = randn(2 ** 20, 'float16');
const start = performance.now();
elementwise({ device: 'atlas-a2' }, [x], Gelu);
console.log(\`launched in \${performance.now() - start} ms\`);`;

const RUNS = 9;

function linkTo(source, base) {
  const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
  try {
    const file = join(folder, 'bench.ts');
    writeFileSync(file, source);
    return execFileSync(process.execPath, [here('../../lib/cli.js'), 'link', '--base', base, file], {
      encoding: 'utf8',
    }).trim();
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const server = await serve(DIST);
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage();
await page.goto(linkTo(NOTEBOOK, server.url));
await page.waitForSelector('.monaco-editor', { timeout: 120_000 });
await page.waitForSelector('[data-run-state=done]');
// TypeScript's first check has to end.
await page.waitForTimeout(8000);

const times = [];
for (let run = 0; run < RUNS; run++) {
  await page.evaluate(timeRun);
  times.push(Number(/[\d.]+/.exec(await page.getByText(/^launched in [\d.]+ ms/).innerText())[0]));
  // As when someone looks at the result.
  await page.waitForTimeout(1000);
}
await browser.close();
server.close();

const ours = `median ${median(times).toFixed(0)} ms of ${RUNS}, slowest ${Math.max(...times).toFixed(0)} ms`;
printRow(againstNumpy('Half Gelu on 1M elements in the page, against NumPy', 1.5, median(times), ours));
