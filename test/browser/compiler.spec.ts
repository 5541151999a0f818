// How the compiler reaches the page, and what happens when it cannot.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { MACRO_BOMB, SCALE_NOTEBOOK, scaleKernel } from '../sources.js';
import { button, expect, figure, hashOf, logs, LONG, ran, test } from './page.ts';
import { DIST } from './serve.js';

const PARTS = '**/compiler/*.bin';

function linkTo(kernel) {
  const bytes = new TextEncoder().encode(kernel);
  return hashOf(SCALE_NOTEBOOK, { files: [{ name: 'scale.asc', size: bytes.length, bytes }] });
}

/** The addresses that the page asks for from now on, of those that match. */
function requests(page, pattern = /\/compiler\/.*\.bin$/) {
  const urls = [];
  page.on('request', (request) => pattern.test(request.url()) && urls.push(request.url()));
  return urls;
}

const status = (page) => page.locator('[data-run-state]');
const compilers = (page) => page.workers().filter((worker) => worker.url().includes('/assets/compiler-'));
const editorOf = (page) => page.getByRole('textbox', { name: /scale\.asc/ });

async function runKernel(page, kernel) {
  await page.getByRole('tab', { name: 'scale.asc' }).click();
  await editorOf(page).fill(kernel);
  await page.keyboard.press('Control+Enter');
}

test('the compiler is downloaded once, with progress, and what it makes is kept', async ({ page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/compiler/llvm-2-*', (route) => held.then(() => route.continue()));
  const parts = requests(page);
  await page.goto(linkTo(scaleKernel(2)));
  await expect(page.getByText(/^[78] of \d+ MB$/)).toBeVisible();
  await ran(page, 'running');
  release();
  await expect(logs(page)).toHaveText('first is 2');
  await expect(figure(page, 'timeline')).toBeVisible();
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await ran(page);

  await page.reload();
  await expect(logs(page)).toHaveText('first is 2');
  expect(compilers(page)).toEqual([]);

  await runKernel(page, scaleKernel(3));
  await expect(logs(page)).toHaveText('first is 3');
  expect(parts).toEqual([...new Set(parts)]);
});

test('a TypeScript notebook downloads nothing for compiled source', async ({ page }) => {
  const forSource = readdirSync(`${DIST}/assets`).filter((name) =>
    /ascend-kernel|aclrtMallocHost/.test(readFileSync(`${DIST}/assets/${name}`, 'latin1')),
  );
  expect(forSource.length).toBeGreaterThan(0);
  const fetched = requests(page, new RegExp([...forSource, '\\.bin$'].join('|')));
  await page.goto('#example=gelu');
  await ran(page);
  expect(fetched).toEqual([]);
});

test('gallery notebooks with C++ files run without the compiler', LONG, async ({ page }) => {
  const ids = readdirSync('src/examples').flatMap((group) =>
    statSync(`src/examples/${group}`).isDirectory()
      ? readdirSync(`src/examples/${group}`).filter((name) => !name.includes('.'))
      : [],
  );
  expect(ids.length).toBeGreaterThan(0);
  await page.route(PARTS, (route) => route.abort());
  const parts = requests(page);
  for (const id of ids) {
    await page.goto('about:blank');
    await page.goto(`#example=${id}`);
    await expect(status(page), id).toHaveAttribute('data-run-state', id.startsWith('bug-') ? /done|error/ : 'done');
  }
  expect(parts).toEqual([]);
});

test('a failed download says so, and Run goes on from the part that failed', async ({ page }) => {
  const parts = requests(page);
  // A host that answers every address with its front page.
  await page.route('**/compiler/llvm-2-*', (route) => route.fulfill({ body: '<!doctype html>' }), { times: 1 });
  await page.route('**/compiler/llvm-3-*', (route) => route.abort());
  await page.goto(linkTo(scaleKernel()));
  await expect(page.getByRole('alert')).toContainText(/compiler could not be downloaded \(llvm-2.* arrived damaged/);
  await button(page, 'Run').click();
  await expect.poll(() => parts.map((url) => /llvm-(\d)/.exec(url)[1]).join()).toBe('1,2,2,3');
  await expect(page.getByRole('alert')).toContainText('Failed to fetch');
});

test('a macro bomb is ended by Stop or by the limit, and nothing is lost', LONG, async ({ page }) => {
  test.slow();
  await page.goto(linkTo(MACRO_BOMB));
  await expect(status(page)).toHaveText('Compiling…');
  await button(page, 'Stop').click();
  await ran(page, 'stopped');
  await expect.poll(() => compilers(page)).toEqual([]);

  await button(page, 'Run').click();
  await expect(page.getByRole('alert')).toContainText(/512 MiB of memory|limit of 120 seconds/, { timeout: 150_000 });
  await page.getByRole('tab', { name: 'scale.asc' }).click();
  await expect(editorOf(page)).toHaveValue(MACRO_BOMB);
  await runKernel(page, scaleKernel(5));
  await expect(logs(page)).toHaveText('first is 5');
});

test('an embed asks before it downloads the compiler, and stores nothing', LONG, async ({ page }) => {
  const parts = requests(page);
  const agree = page.getByRole('button', { name: /^Download the compiler \(\d+ MB\)$/ });
  await page.goto(`embed.html${linkTo(scaleKernel())}`);
  await expect(agree).toBeVisible();
  await button(page, 'Stop').click();
  await expect(agree).toBeHidden();
  await button(page, 'Run').click();
  await expect(agree).toBeVisible();
  expect(parts).toEqual([]);

  await agree.click();
  await expect(logs(page)).toHaveText('first is 2');
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});
