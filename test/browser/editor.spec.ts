import { expect, figure, hashOf, logs, MONACO, openSource, ran, sourceOf, test } from './page.ts';

test.use({ monaco: true });

const editor = (page) => page.locator('.monaco-editor[role=code]');
const lineWith = (page, text) => editor(page).locator('.view-line', { hasText: text });

/** The line number beside something in the editor. */
async function lineOf(page, element) {
  const { y, height } = await element.boundingBox();
  const numbers = await editor(page)
    .locator('.line-numbers')
    .evaluateAll((all) => all.map((number) => [number.textContent, number.getBoundingClientRect().y]));
  return Number(numbers.filter(([text, top]) => text && top < y + height / 2).sort((a, b) => b[1] - a[1])[0][0]);
}

test('completions, hover text and type errors come from the real declarations', async ({ page }) => {
  await openSource(
    page,
    "import { linspace } from 'kernelscope';\nimport { Gelu } from 'kernelscope/ascendc';\nconst x = linspace(0, 1, 4, 'float16');\nconst n: number = x.dtype;\n",
  );
  await expect(editor(page).locator('.squiggly-error')).toHaveCount(1);
  await lineWith(page, 'const x').click();
  await page.keyboard.press('Control+Home');
  await page.keyboard.press('F8');
  await expect(editor(page)).toContainText("not assignable to type 'number'");
  await page.keyboard.press('Escape');

  await page.keyboard.press('Control+End');
  await page.keyboard.type('x.asty');
  await expect(page.locator('.suggest-widget')).toContainText('astype');
  await page.keyboard.press('Escape');

  await lineWith(page, 'ascendc').getByText('Gelu').hover();
  await expect(page.locator('.monaco-hover').first()).toContainText('sharedTmpBuffer');
});

test('a call that is not imported yet is completed, with its import', async ({ page }) => {
  await openSource(page, "import { Gelu } from 'kernelscope/ascendc';\n");
  await lineWith(page, 'Gelu').click();
  await page.keyboard.press('Control+End');
  for (const [typed, name] of [
    ['Rsq', 'Rsqrt'],
    ['const x = linsp', 'linspace'],
  ]) {
    await page.keyboard.type(typed);
    await expect(page.locator('.suggest-widget.visible .focused')).toContainText(name);
    await page.keyboard.press('Tab');
    await page.keyboard.type(';');
  }
  await expect(lineWith(page, 'ascendc')).toHaveText("import { Rsqrt, Gelu } from 'kernelscope/ascendc';");
  await expect(lineWith(page, "'kernelscope'")).toHaveText("import { linspace } from 'kernelscope';");
  await expect(lineWith(page, 'Rsqrt;')).toHaveText('Rsqrt;const x = linspace;');
});

test('the whole console is declared and works, and a missing import has a hint and a quick fix', async ({ page }) => {
  await openSource(
    page,
    `console.group('g'); console.count(); console.groupEnd();
console.time(); console.timeEnd(); console.assert(false, 'no');
    console.log(typeof Exp.name);`,
    'error',
  );
  await expect(logs(page).locator('div')).toHaveText([
    'g',
    'default: 1',
    /^default: [\d.]+ ms$/,
    'Assertion failed: no',
  ]);
  expect(await logs(page).innerText()).toContain('g\n  default: 1\ndefault');
  await expect(page.getByRole('alert')).toContainText("import { Exp } from 'kernelscope/ascendc'");

  // Monaco puts its light bulb in the line's indentation, once TypeScript has answered.
  await lineWith(page, 'typeof').getByText('Exp', { exact: true }).click();
  await expect(editor(page).locator('.lightBulbWidget')).toBeVisible({ timeout: 60_000 });
  await page.keyboard.press('Control+.');
  await expect(page.getByText("Import from 'kernelscope/ascendc'")).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(logs(page)).toContainText('string');
  await expect(editor(page).locator('.squiggly-error')).toHaveCount(0);
});

test('a syntax error inside an arrow function is blamed on its own line', async ({ page }) => {
  await openSource(page, '[1].forEach((dst, src, count) => {\n  dst++;\n  Exp(dst, src count);\n});', 'error');
  await expect(page.getByRole('alert')).toContainText(/line 3.*"count", expected ","/);
  await expect(editor(page).locator('.line-error')).toHaveCount(1);
  expect(await lineOf(page, editor(page).locator('.line-error'))).toBe(3);
});

test('Tab passes through the editor both ways, and indents once the user works in it', async ({ page }) => {
  await openSource(page, 'console.log(1);');
  const text = editor(page).getByRole('textbox');
  await expect(text).toBeAttached();
  const before = page.getByRole('button', { name: /^Use the \w+ theme/ });
  await before.focus();
  for (const [key, next] of [
    ['Tab', page.getByRole('button', { name: 'Attach' })],
    ['Shift+Tab', before],
  ]) {
    await page.keyboard.press(key);
    await expect(text).toBeFocused();
    await page.keyboard.press(key);
    await expect(next).toBeFocused();
  }
  for (const key of ['Tab', 'Home', 'Tab']) await page.keyboard.press(key);
  await expect(lineWith(page, 'console')).toHaveText(/^\s{2}console/);
});

test("Show leads the keyboard to an error's line, where the page's styles leave Monaco's message alone", async ({
  page,
}) => {
  await openSource(page, "throw new Error('on purpose');", 'error');
  await expect(editor(page).locator('.squiggly-error')).toHaveCount(1);
  await page.getByRole('button', { name: 'Show', exact: true }).press('Enter');
  await expect(page.getByRole('button', { name: 'line 1' })).toBeFocused();
  await page.keyboard.press('Enter');
  await page.keyboard.press('F8');
  await expect(editor(page).locator('.marker-widget .message')).toHaveCSS('padding-top', '0px');
});

test('Monaco takes over in mid-word, composed Chinese arrives once, and the keyboard can run and leave', async ({
  page,
  context,
}) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(MONACO, async (route) => route.continue(await held));
  await openSource(page, '');
  await page.getByLabel('Run on edit').uncheck();
  await sourceOf(page).fill("console.log('ab');");
  for (let step = 0; step < 4; step++) await page.keyboard.press('ArrowLeft');
  release();
  await expect(editor(page).getByRole('textbox')).toBeFocused();

  const session = await context.newCDPSession(page);
  for (const text of ['z', 'zhong', 'zhong wen']) {
    await session.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await session.send('Input.insertText', { text: '中文' });
  await page.keyboard.press('Control+Enter');
  await expect(logs(page)).toHaveText('a中文b');

  await page.keyboard.press('Escape');
  await expect(page.getByRole('region', { name: 'Results' })).toBeFocused();

  // Another notebook has a history of its own.
  await page.goto(hashOf('console.log("other");'));
  await lineWith(page, 'other').click();
  await page.keyboard.press('Control+Z');
  await expect(editor(page).locator('.view-lines')).toHaveText('console.log("other");');
});

test('the source and the results point at each other', async ({ page }) => {
  await openSource(
    page,
    `import { linspace, timeline } from 'kernelscope';
import { elementwise, Exp } from 'kernelscope/ascendc';
const x = linspace(-9, -8, 8192, 'float16');
const run = elementwise({ device: 'atlas-a2', numBlocks: 1 }, [x], (dst, src, n) => {
  for (let i = 0; i < 200; i++) Exp(dst, src, n);
});
timeline(run);
throw new Error('on purpose');`,
    'error',
  );
  await expect(editor(page).locator('.line-error')).toHaveCount(1);
  expect(await lineOf(page, editor(page).locator('.line-error'))).toBe(8);

  // Two hundred instructions on a tile outweigh its two copies.
  const largest = editor(page).locator('.line-share[title^="9"]');
  await expect(largest).toHaveAttribute('title', /^9\d% of the busy cycles/);
  expect(await lineOf(page, largest)).toBe(5);

  const timeline = figure(page, 'timeline');
  await expect(timeline).not.toContainText(/line 5/i);
  await lineWith(page, 'let i').click();
  await expect(timeline).toContainText(/line 5/i);

  await lineWith(page, 'timeline(run)').click();
  await timeline.getByRole('radio', { name: 'Lines' }).check();
  await timeline.getByRole('button', { name: 'line 5', exact: true }).click();
  await expect(editor(page).locator('.line-revealed')).toHaveCount(1);
  expect(await lineOf(page, editor(page).locator('.line-revealed'))).toBe(5);

  await page.getByRole('button', { name: 'line 8' }).click();
  await page.keyboard.type('//');
  await ran(page);
  await expect(editor(page).locator('.line-error')).toHaveCount(0);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true });

  test('controls and results come first, nothing is wider than the screen, and a text area edits', async ({ page }) => {
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto('#example=gelu');
    await ran(page);
    await expect(page.getByRole('slider', { name: 'Cores' })).toBeInViewport();
    expect((await figure(page, 'timeline').boundingBox()).y).toBeLessThan((await sourceOf(page).boundingBox()).y);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    await sourceOf(page).tap({ position: { x: 20, y: 20 } });
    await sourceOf(page).fill('console.log("手机")');
    await expect(logs(page)).toHaveText('手机');
    expect(requests.filter((url) => url.includes('Monaco'))).toEqual([]);
  });
});
