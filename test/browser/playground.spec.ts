import { readFileSync } from 'node:fs';
import { shared, sharedPath } from '../shared.ts';
import {
  button,
  expect,
  figure,
  figures,
  MONACO,
  openSource,
  ran,
  runSource,
  sharedText,
  SLIDER,
  sourceOf,
  test,
} from './page.ts';

const KINDS = ['compare', 'tradeoff', 'timeline'];

test('a newcomer sees the three charts without Monaco, and no request leaves the origin or the path', async ({
  page,
  context,
  baseURL,
}) => {
  const [requests, failures] = [[], []];
  context.on('request', (request) => requests.push(request.url()));
  context.on('response', (response) => response.ok() || failures.push(response.url()));
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(MONACO, async (route) => route.continue(await held));

  await page.goto('');
  await ran(page);
  await expect(page).toHaveURL(/#example=gelu$/);
  for (const kind of KINDS) await expect(figure(page, kind)).toBeVisible();
  await expect(page.locator('.katex')).toBeVisible();

  release();
  await expect(page.locator('.monaco-editor')).toContainText('Which Gelu');
  await expect.poll(() => requests.some((url) => url.includes('ts.worker'))).toBe(true);
  expect(requests.filter((url) => !url.startsWith(baseURL) && !url.startsWith('blob:'))).toEqual([]);
  expect(failures).toEqual([]);
});

test('the acceptance notebook runs unchanged, and an edit changes its figures', async ({ page }) => {
  test.skip(!shared, 'KERNELSCOPE_SHARED is not set');
  const source = readFileSync(sharedPath('notebooks/gelu.ts'), 'utf8');
  await openSource(page, source);
  const before = await figures(page);
  expect(before).toHaveLength(3);

  await sourceOf(page).fill(source.replace('-6, 6, 131072', '-1, 1, 4096'));
  await expect.poll(async () => (await figures(page)).filter((text, index) => text !== before[index])).toHaveLength(3);
  await expect(figure(page, 'compare')).toContainText('[4096]');
});

test('a link from an edited notebook with a moved slider gives the same figures in a fresh profile', async ({
  page,
  stranger,
}) => {
  await page.goto('#example=gelu');
  await ran(page);
  const original = await figures(page);
  await runSource(page, (await sourceOf(page).inputValue()).replace('linspace(-6, 6', 'linspace(-2, 5'));
  await page.getByRole('slider', { name: 'Cores' }).fill('7');
  await expect(figure(page, 'timeline')).toContainText('7 cores');
  await ran(page);

  await stranger.goto(await sharedText(page));
  await ran(stranger);
  await expect(stranger.getByRole('slider', { name: 'Cores' })).toHaveValue('7');
  const edited = await figures(page);
  expect(await figures(stranger)).toEqual(edited);
  edited.forEach((text, index) => expect(text).not.toBe(original[index]));
});

const ASCEND = `import { linspace, sweep, timeline } from 'kernelscope';
import { Abs, elementwise } from 'kernelscope/ascendc';
const x = linspace(0, 1, 16384, 'float16');
`;

test('a device fault names its line', async ({ page }) => {
  await openSource(
    page,
    `${ASCEND}elementwise({ device: 'atlas-a2' }, [x], (dst, src, count) => {\n  Abs(dst.offset(1), src, count - 1);\n});`,
    'error',
  );
  await expect(page.getByRole('alert')).toContainText(/DeviceError.* line 5/);
  await expect(page.getByRole('alert')).toContainText('Abs(dst.offset(1)');
});

test('a finding appears in its cell, and in the status', async ({ page }) => {
  await openSource(
    page,
    `import { empty } from 'kernelscope';\nimport { launch } from 'kernelscope/ascendc';\n// %%
    launch({ device: 'atlas-a2', numBlocks: 1 }, () => {}, empty(16, 'float16'));`,
  );
  await expect(page.locator('[data-cell="1"]')).toContainText('initcheck');
  await expect(page.locator('[data-run-state]')).toContainText('with 1 finding');
});

test('a sweep shows its progress', async ({ page }) => {
  await openSource(
    page,
    `${ASCEND}sweep({ numBlocks: [1, 2, 3, 4] }, ({ numBlocks }) => {
      while (numBlocks === 3) {}
      return elementwise({ device: 'atlas-a2', numBlocks }, [x], Abs);
    }, x, { title: 'Cores' });`,
    'running',
  );
  await expect(page.getByText('Cores: 2 of 4')).toBeVisible();
  await button(page, 'Stop').click();
  await expect(page.getByRole('progressbar')).toHaveCount(0);
});

test('a pinned run survives edits, a failed run and a new cell, but not another notebook', async ({ page }) => {
  const on = (cores) => `${ASCEND}// %%\ntimeline(elementwise({ device: 'atlas-a2', numBlocks: ${cores} }, [x], Abs));`;
  await openSource(page, on(1));
  await figure(page, 'timeline').getByRole('button', { name: /^Pin/ }).click();
  await runSource(page, 'oops(');
  await ran(page, 'error');
  await runSource(page, `console.log(1);\n// %%\n${on(4)}`);
  await expect(figure(page, 'timeline')).toContainText(/pinned run: .* faster/);

  await openSource(page, on(2));
  await expect(figure(page, 'timeline')).toContainText('2 cores');
  await expect(figure(page, 'timeline')).not.toContainText(/pinned/i);
});

test('the gallery is grouped, starts with the tour, has templates and can be searched by keyboard', async ({
  page,
}) => {
  await openSource(page, SLIDER);
  await button(page, 'Gallery').press('Enter');
  const gallery = page.getByRole('dialog');
  await expect(gallery.getByRole('heading', { level: 3 })).toContainText(['Start here', 'Ascend C', 'CUDA']);
  await expect(gallery.getByRole('listitem').first()).toContainText('Tour 1');
  await expect(gallery.getByRole('link', { name: 'Blank CUDA notebook' })).toBeVisible();

  await page.keyboard.type('xyzzy');
  await expect(gallery.getByRole('link')).toHaveCount(0);
  await page.keyboard.press('Control+A');
  await page.keyboard.type('TOUR idle\n');
  await expect(page).toHaveURL(/#example=tour-4-time$/);
  await expect(button(page, 'Gallery')).toBeFocused();
  await page.getByRole('link', { name: 'your own data' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/Tour 5/);
});

test('the panes resize by mouse and by keyboard, and the width and theme are remembered', async ({ page }) => {
  await openSource(page, SLIDER);
  const splitter = page.getByRole('separator');
  const width = async () => Math.round((await page.getByRole('region', { name: 'Source' }).boundingBox()).width);
  await splitter.hover();
  await page.mouse.down();
  await page.mouse.move(720, 400);
  await page.mouse.up();
  expect(await width()).toBe(720);
  await splitter.press('ArrowLeft');
  await button(page, 'Use the dark theme').click();

  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  expect(await width()).toBe(Math.round(1440 * 0.48));
});
