import { button, expect, figure, openSource, runSource, test } from './page.ts';

const IMPORTS = `import { compare, linspace, reference, sweep, tensor, tradeoff } from 'kernelscope';
import { elementwise, Exp, Gelu } from 'kernelscope/ascendc';
const x = linspace(-6, 6, 16384, 'float16');
const expected = reference.gelu(x, { approximate: 'tanh' });
const gelu = (modes, options, times = 1) => elementwise({ device: 'atlas-a2', ...options }, [x], (dst, src, n) => {
  for (let i = 0; i < times; i++) Gelu(dst, src, n, modes);
});
`;

test('overflows miss a relative bound, are marked on the chart, and lose the trade-off', async ({ page }) => {
  await openSource(
    page,
    `${IMPORTS}const wide = linspace(0, 20, 4096, 'float16');
const exp = (input) => elementwise({ device: 'atlas-a2' }, [input], (dst, src, n) => Exp(dst, src, n));
compare(exp(wide), wide.map(Math.exp), { x: wide, tolerance: { maxRel: 0.001 } });
tradeoff({ half: exp(wide), float: exp(wide.astype('float32')) }, wide.map(Math.exp), { budget: { maxRel: 0.001 } });`,
  );
  const compared = figure(page, 'compare');
  await expect(compared).toContainText(/Outside tolerance.*Overflowed1,825/);
  await expect(compared.locator('.recharts-legend-item').last()).toHaveText('Overflowed');
  await expect.poll(() => compared.locator('.d-chart .recharts-line-dots > *').count()).toBeGreaterThan(100);
  await compared.getByRole('slider').press('End');
  await expect(compared.locator('.recharts-tooltip-wrapper')).toContainText(/relative errorOverflowed$/);
  await expect(figure(page, 'tradeoff')).toContainText('float is the fastest run inside the budget');
  await expect(page.getByRole('row', { name: /^half/ })).toContainText('Overflowed: 1,825');
});

test('a pinned sweep sets the new best against the old best, and says when there is none', async ({ page }) => {
  const source = (times, maxAbs) => `${IMPORTS}sweep({ highPrecision: [false, true] },
  (modes) => gelu(modes, { numBlocks: 1 }, modes.highPrecision ? 1 : ${times}), expected, { budget: { maxAbs: ${maxAbs} } });`;
  await openSource(page, source(1, 0.003));
  const timeOf = (name) => page.getByRole('row', { name }).getByRole('cell').nth(1).innerText();
  const [plain, precise] = [await timeOf(/^false/), await timeOf(/^true/)];
  await button(page, 'Pin').click();
  await runSource(page, source(3, 0.003));
  const note = figure(page, 'tradeoff').getByRole('status');
  await expect(note).toContainText(`The best was ${plain} and is now ${precise}`);
  await expect(note).toContainText(/slower, smaller error.*is now highPrecision=true/);
  await runSource(page, source(1, 1e-9));
  await expect(note).toContainText(`The best was ${plain} (highPrecision=false), and now no run meets the budget.`);
});

test('runs with equal error, or equal time, are called tied', async ({ page }) => {
  await openSource(
    page,
    `${IMPORTS}const on = (numBlocks) => gelu({}, { numBlocks });
tradeoff({ one: on(1), two: on(2), three: on(3), four: on(4) }, expected, { budget: { maxAbs: 1e-9 } });
tradeoff({ first: on(2), second: on(2) }, expected, { budget: { maxAbs: 1 } });`,
  );
  await expect(figure(page, 'tradeoff').first()).toContainText(/Tied as the closest: \w+, \w+, \w+ and one, each/);
  await expect(figure(page, 'tradeoff').last()).toContainText(/Tied as the fastest.*: first and second/);
  await expect(page.getByRole('row', { name: /^second/ })).toContainText('Tied');
});

test("each worst element's output and reference subtract to its error", async ({ page }) => {
  await openSource(page, `${IMPORTS}compare(gelu({}), expected, { tolerance: { maxAbs: 1 } });`);
  const rows = page.getByRole('group', { name: 'Worst elements' }).locator('tbody tr');
  await expect(rows).toHaveCount(6);
  for (const row of await rows.all()) {
    const [, output, reference, , error] = (await row.getByRole('cell').allInnerTexts()).map(Number);
    expect(Math.abs(Math.abs(output - reference) - error)).toBeLessThan(6e-6);
  }
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 740 } });

  test("the run table shows each run's error and standing with no sideways scroll", async ({ page }) => {
    await openSource(
      page,
      `${IMPORTS}sweep({ tileLength: [1024, 4096], highPerformance: [false, true] },
  ({ tileLength, highPerformance }) => gelu({ highPerformance }, { tileLength }), expected, { budget: { maxAbs: 0.003 } });`,
    );
    const runs = page.getByRole('group', { name: 'Runs' });
    await runs.scrollIntoViewIfNeeded();
    await expect(runs.getByText('Best')).toBeInViewport({ ratio: 1 });
    await expect(runs.getByText('0.00234').first()).toBeInViewport({ ratio: 1 });
    expect(await runs.evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
  });
});
