import { expect, figure, openSource, test } from './page.ts';

const SOURCE = `import { compare, explain, linspace, reference } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';
const x = linspace(-6, 6, 65536, 'float16');
const run = elementwise({ device: 'atlas-a2' }, [x], (dst, src, n) => Gelu(dst, src, n));
compare(run, reference.gelu(x, { approximate: 'none' }));
explain(run, 11792);`;

test("explain's costs and line links need no sideways scroll, on a desktop or a phone", async ({ page }) => {
  await openSource(page, SOURCE);
  const explanation = figure(page, 'explain');
  await expect(explanation).toContainText('the kernel computes something other than the reference');
  const steps = explanation.getByRole('group', { name: 'Instructions' });
  await expect(steps.getByRole('button', { name: 'line 4' })).toHaveCount(15);
  await expect(steps.locator('[data-marked]')).toContainText('4.9, scalar');
  for (const width of [1440, 360]) {
    await page.setViewportSize({ width, height: 900 });
    await expect.poll(() => steps.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  }
});
