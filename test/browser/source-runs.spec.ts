// From a dropped file to results on its own lines, with the real compiler.
import { readFileSync } from 'node:fs';
import {
  button,
  choose,
  expect,
  figure,
  file,
  fixturePath,
  logs,
  LONG,
  openSource,
  ran,
  sourceOf,
  test,
} from './page.ts';
import { editorOf, tab } from './sources.ts';

const KERNEL = readFileSync(fixturePath('sources/scale.asc'), 'utf8');
const lineOf = (text) => KERNEL.split('\n').findIndex((line) => line.includes(text)) + 1;

// The first compile also downloads and starts the compiler.
test.slow();

async function give(page, name, text, state = 'done') {
  await openSource(page, '');
  await choose(page, button(page, 'Attach'), file(name, text));
  await expect(tab(page, name)).toBeVisible();
  await expect(page.locator('[data-run-state]')).toHaveAttribute('data-run-state', state, { timeout: 120_000 });
}

test('a kernel’s starter runs, and its timeline, explanation, errors and findings lead to its lines', async ({
  page,
}) => {
  await give(page, 'scale.asc', KERNEL);
  await expect(page.locator('.message')).toHaveCount(0);
  const muls = lineOf('Muls');

  await figure(page, 'timeline').getByRole('radio', { name: 'Lines' }).check();
  await button(figure(page, 'timeline'), `scale.asc:${muls}`).click();
  await expect(editorOf(page, 'scale.asc')).toBeVisible();
  await expect(page.locator('.line-revealed')).toHaveCSS('--line', String(muls));
  await expect(page.getByTitle('Stop lighting this line')).toHaveText(`scale.asc:${muls}`);
  const shared = await page
    .locator('.line-share')
    .evaluateAll((all) => all.map(({ style }) => style.getPropertyValue('--line')));
  expect(shared.map(Number)).toEqual(expect.arrayContaining([lineOf('DataCopy(in'), muls, lineOf('DataCopy(yGm')]));

  await tab(page, 'Notebook').click();
  const notebook = await sourceOf(page).inputValue();
  await sourceOf(page).fill(`${notebook.replace('{ empty,', '{ empty, explain,')}explain(run, 0);`);
  await button(figure(page, 'explain'), `scale.asc:${muls}`).click();

  await editorOf(page, 'scale.asc').fill(KERNEL.replace('tiling.factor,', 'tiling.factr,'));
  await ran(page, 'error');
  await expect(page.getByRole('alert')).toContainText(`Compile error scale.asc:${muls}`);
  await expect(page.getByRole('alert').locator('pre')).toContainText(/tiling\.factr.*\n *\^/);
  await expect(page.locator('.line-error')).toHaveCSS('--line', String(muls));

  await editorOf(page, 'scale.asc').fill(KERNEL.replace('tiling.factor, count', 'tiling.factor, count / 2'));
  await ran(page);
  await expect(page.locator('.message', { hasText: 'initcheck' })).toContainText(`scale.asc:${lineOf('DataCopy(yGm')}`);
});

test('a program’s starter shows what it prints, and fails if main does', LONG, async ({ page }) => {
  await give(page, 'hello.cpp', '#include <cstdio>\nint main() { printf("six is %d\\n", 2 * 3); return 3; }', 'error');
  await expect(logs(page)).toHaveText('six is 6');
  await expect(page.getByRole('alert')).toContainText('main returned 3.');
});
