import AxeBuilder from '@axe-core/playwright';
import { expect, figure, logs, openSource, ran, runSource, test } from './page.ts';

test('a mixed timeline opens on one group, names its cores, and says who waits for whom', async ({ page }) => {
  await openSource(
    page,
    `import { empty, timeline } from 'kernelscope';
import { ASCEND_IS_AIC, CrossCoreSetFlag, CrossCoreWaitFlag, DataCopy, launch, LocalTensor, PIPE_MTE2 } from 'kernelscope/ascendc';
function* kernel(x) {
  if (!ASCEND_IS_AIC()) return yield* CrossCoreWaitFlag(0);
  DataCopy(new LocalTensor('float16', 'A1', 0, 4096), x, 4096);
  CrossCoreSetFlag(2, PIPE_MTE2, 0);
}
timeline(launch({ device: 'atlas-a2', numBlocks: 24, kernelType: 'mix(1,2)', values: false }, kernel, empty(4096, 'float16')));`,
  );
  const timeline = figure(page, 'timeline');
  await expect(timeline).toContainText('no races or uninitialised data were looked for');
  await expect(timeline.getByLabel('Cores on show')).toHaveValue('0,0');
  for (const key of ['ArrowDown', 'ArrowDown']) await timeline.getByRole('application').press(key);
  await expect(timeline.getByRole('status').last()).toContainText(
    /Vector core 0, S.*Waits for DataCopy \(Cube core 0, MTE2\)/,
  );
  await timeline.getByRole('radio', { name: 'Waits' }).check();
  await expect(timeline.getByRole('row').last()).toContainText(/Vector cores.*line 4.*on a cube core line 5/);
  await timeline.getByLabel('Cores on show').selectOption({ label: 'All 24 groups' });
  await expect(timeline.getByLabel('Cores on show')).toHaveValue('');
  expect((await timeline.getByRole('application').boundingBox()).height).toBeLessThan(700);
});

test('the keys, the fields and the pointer find an element of a fractal layout', async ({ page }) => {
  await openSource(
    page,
    `import { show } from 'kernelscope';
import { fractalLayout } from 'kernelscope/ascendc';
show(fractalLayout({ format: 'NZ', rows: 40, columns: 56, dtype: 'float16' }));`,
  );
  const shown = figure(page, 'show');
  const address = shown.getByRole('status');
  for (const key of ['Shift+ArrowRight', 'ArrowDown']) await shown.getByRole('application').press(key);
  await expect(address).toContainText('Offset 784, byte 1,568, in fractal 3');
  await shown.getByLabel('Row', { exact: true }).fill('40');
  await expect(address).toContainText('Offset 1,408, byte 2,816, in fractal 5, padding');
  const memory = await shown.locator('svg').last().boundingBox();
  await page.mouse.move(memory.x + (7.5 / 12) * memory.width, memory.y + 15);
  await expect(address).toContainText('in fractal 7');
  expect((await new AxeBuilder({ page }).include('figure').analyze()).violations).toEqual([]);
});

test("the cube's code, or another part of Ascend C, is downloaded only for a notebook that can reach it", async ({
  page,
}) => {
  const parts = [];
  page.on('request', (request) => parts.push(...(/ascendc\.(\w+)\.part/.exec(request.url())?.slice(1) ?? [])));
  await page.goto('#example=gelu');
  await ran(page);
  expect(parts).toEqual([]);
  await runSource(page, `import { Sin } from 'kernelscope/ascendc';\nconsole.log(typeof Sin, 'alone');`);
  await expect(logs(page)).toContainText('function alone');
  expect(parts).toEqual(['maths']);
  await runSource(
    page,
    `import * as all from 'kernelscope/ascendc';\nconsole.log(typeof all['Mm' + 'ad'], typeof all['Mat' + 'mul']);`,
  );
  await expect(logs(page)).toContainText('function function');
  expect(parts).toEqual(expect.arrayContaining(['cube', 'matmul', 'more', 'sorting']));
});

test('a comment inside `import * as` does not keep a part from being downloaded', async ({ page }) => {
  for (const comment of ['/* every call */', '// every call\n']) {
    await page.goto('about:blank');
    await openSource(
      page,
      `import * ${comment} as all from 'kernelscope/ascendc';\nconsole.log(typeof all['Co' + 's']);`,
    );
    await expect(logs(page)).toHaveText('function');
  }
});
