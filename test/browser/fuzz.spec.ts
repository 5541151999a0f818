import AxeBuilder from '@axe-core/playwright';
import { button, expect, figure, hashOf, openSource, ran, test } from './page.ts';

const notebook = (body) => `import { fuzz, linspace, range } from 'kernelscope';
import { elementwise, Muls } from 'kernelscope/ascendc';
function attempt({ length, dtype }) {
  ${body}
  const x = linspace(1, 2, length, dtype);
  const run = elementwise({ device: 'atlas-a2' }, [x], (dst, src, n) => Muls(dst, src, length > 70 ? 4 : 2, n));
  return { run, expected: x.map((value) => 2 * value) };
}
await fuzz({ length: range(1, 999), dtype: ['float16', 'float32'], tile: range(1, 9) }, attempt, { cases: 40 });`;

test('each failure has its smallest case, its line and its comparison', async ({ page }) => {
  await openSource(page, notebook(`if (length === 33) throw new Error('<b>no</b>');`));
  const fuzz = figure(page, 'fuzz');
  await expect(fuzz).toContainText('of 40 cases failed, in 2 ways.');
  await expect(page.locator('footer')).toContainText('with 2 fuzz failures');
  await expect(fuzz).toContainText('Smallest case found: length=33, dtype=float16, tile=1');
  await expect(fuzz.getByText('<b>no</b>', { exact: true })).toBeVisible();
  await expect(button(fuzz, 'line 4')).toBeVisible();
  await expect(fuzz.getByLabel('To run it again')).toHaveValue(
    "await attempt({ length: 33, dtype: 'float16', tile: 1 });",
  );

  await fuzz.getByLabel('Up').selectOption('dtype');
  await fuzz.getByRole('slider', { name: 'What passed and failed, along length' }).press('End');
  await expect(fuzz.locator('.d-tip')).toContainText(/Failure 2.*999/);

  await fuzz.getByRole('radio', { name: /Failure 2/ }).check();
  await expect(fuzz).toContainText('Smallest case found: length=71');
  await fuzz.getByRole('slider', { name: /^Output/ }).press('End');
  await page.keyboard.press('Enter');
  await expect(fuzz.getByRole('group', { name: 'Instructions' })).toContainText('Muls');
  expect((await new AxeBuilder({ page }).include('figure').analyze()).violations).toEqual([]);
});

test('a fuzz that is stopped keeps its map, and says that it is unfinished', async ({ page }) => {
  const slow = 'for (const end = Date.now() + (length > 40 ? 1e9 : 100); Date.now() < end; );';
  await page.goto(hashOf(notebook(slow).replace('range(1, 9)', '[1]')));
  await expect(page.getByRole('progressbar', { name: 'fuzz' })).toBeVisible();
  await expect(figure(page, 'fuzz')).toContainText(/Unfinished: \d+ of 40 cases tried/);
  await button(page, 'Stop').click();
  await ran(page, 'stopped');
  await expect(page.getByText(/^Stopped at fuzz, trying length=\d+/)).toBeVisible();
  await expect(figure(page, 'fuzz')).toContainText('Unfinished');
});
