import AxeBuilder from '@axe-core/playwright';
import { button, expect, figure, LONG, openSource, test } from './page.ts';

const EVERY_DISPLAY = `import { compare, explain, linspace, reference, show, sweep, timeline } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';
import { make_float3 } from 'kernelscope/cuda';
const x = linspace(-8, 8, 8192, 'float16');
const expected = reference.gelu(x, { approximate: 'tanh' });
const gelu = ({ device, highPerformance }) =>
  elementwise({ device, numBlocks: 2 }, [x], (dst, src, n) => Gelu(dst, src, n, { highPerformance }));
const run = gelu({ device: 'atlas-a2', highPerformance: true });
compare(run, expected.reshape([64, 128]), { x, tolerance: { maxAbs: 0.003 } });
sweep({ device: ['atlas-a2', 'ascend-910'], highPerformance: [false, true] }, gelu, expected, { budget: { maxAbs: 0.003 } });
timeline({ a: run, b: run });
explain(run, 8191);
show({ run, x: x.reshape([64, 128]), point: make_float3(1, 2, 3), rows: [{ n: 1 }] });`;

const SETTINGS = [
  { name: 'light', colorScheme: 'light' },
  { name: 'dark, at phone width', colorScheme: 'dark', viewport: { width: 360, height: 740 } },
];

for (const { name, ...settings } of SETTINGS) {
  test.describe(name, () => {
    test.use(settings);

    test('every tab of every display passes axe and stays inside its figure', LONG, async ({ page }) => {
      test.slow();
      await openSource(page, EVERY_DISPLAY);
      await expect(figure(page, 'show')).toContainText('float3');
      await page.getByRole('slider', { name: /^Output/ }).press('End');
      await page.keyboard.press('Enter');
      await expect(page.getByRole('group', { name: 'Instructions' })).toHaveCount(2);
      await page.getByRole('application').press('ArrowDown');
      await button(figure(page, 'timeline'), 'Pin').click();

      const groups = await page.getByRole('radiogroup', { name: 'Details' }).all();
      const tabs = await Promise.all(groups.map((group) => group.getByRole('radio').all()));
      for (let n = 0; n < Math.max(...tabs.map((own) => own.length)); n++) {
        for (const own of tabs) await own[n]?.check();
        // Legacy mode keeps axe out of the sandbox's frame, whose policy it cannot pass.
        const axe = new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).include('figure');
        const { violations } = await axe.analyze();
        expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
        const overflow = (figures) => figures.map((element) => element.scrollWidth - element.clientWidth);
        expect(await page.locator('figure').evaluateAll(overflow)).toEqual([0, 0, 0, 0, 0]);
      }
    });
  });
}
