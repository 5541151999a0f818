import { button, downloaded, expect, figure, openSource, runSource, test } from './page.ts';

const source = (cores, tiles = 2) => `import { timeline, zeros } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';
const x = zeros(${cores * tiles * 4096}, 'float16');
timeline(elementwise({ device: 'atlas-a2', numBlocks: ${cores} }, [x], (dst, src, n) => {
  Gelu(dst, src, n);
}));`;

const lanesOf = (page) => figure(page, 'timeline').getByRole('application');
const selection = (page) => figure(page, 'timeline').getByRole('status').last();

/** How many of the canvas's pixels have exactly a theme colour. Series 1 is the vector pipe's, 2 is MTE2's. */
function pixelsOf(page, series) {
  return lanesOf(page)
    .locator('canvas')
    .evaluate((canvas, name) => {
      const colour = parseInt(getComputedStyle(canvas).getPropertyValue(name).trim().slice(1), 16);
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width || 1, canvas.height);
      let count = 0;
      for (let i = 0; i < data.length; i += 4) count += ((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === colour;
      return count;
    }, `--series-${series}`);
}

async function press(page, ...keys) {
  for (const key of keys) await lanesOf(page).press(key);
}

test('48 cores fit on one screen, and one of them can be enlarged', async ({ page }) => {
  await openSource(page, source(48));
  await expect.poll(() => pixelsOf(page, 1)).toBeGreaterThan(1000);
  expect((await lanesOf(page).boundingBox()).height).toBeLessThan(700);
  await lanesOf(page).click({ position: { x: 10, y: 3 } });
  await expect(page.getByRole('combobox', { name: 'Cores on show' })).toHaveValue('0,0');
  await press(page, 'ArrowDown');
  await expect(selection(page)).toContainText('GeluCore 0, library call');
});

test('the keyboard reaches a wait, what it waited for, and the line', async ({ page }) => {
  await openSource(page, source(1));
  await press(page, 'ArrowDown', 'ArrowDown', 'ArrowDown');
  for (let i = 0; i < 20; i++) await press(page, 'ArrowLeft');
  await expect(selection(page)).toContainText(/^Waiting in DeQueCore 0, V.*Waits for DataCopy \(Core 0, MTE2\)/);
  await selection(page)
    .getByRole('button', { name: /^DataCopy/ })
    .click();
  await expect(selection(page)).toContainText(/^DataCopyCore 0, MTE2.*Moves 8 KiB/);
  await press(page, 'Enter');
  await expect(page.locator('.line-revealed')).toBeVisible();
});

test('a line lights up its own slices and dims the rest', async ({ page }) => {
  await openSource(page, source(2));
  await expect.poll(() => pixelsOf(page, 2)).toBeGreaterThan(1000);
  await page.getByRole('radio', { name: 'Lines' }).check();
  await button(page, 'line 5').click();
  await expect.poll(() => pixelsOf(page, 2)).toBe(0);
  expect(await pixelsOf(page, 1)).toBeGreaterThan(1000);
  await button(page, 'Line 5').click();
  await expect.poll(() => pixelsOf(page, 2)).toBeGreaterThan(1000);
});

test('Ctrl and the wheel zoom at the pointer, dragging pans, and a slice has a tooltip', async ({ page }) => {
  await openSource(page, source(1));
  await expect.poll(() => pixelsOf(page, 1)).toBeGreaterThan(1000);
  const { x, y, width } = await lanesOf(page).boundingBox();
  // The first slice comes after the launch's own time.
  const tip = figure(page, 'timeline').locator('.d-tip');
  for (let at = 98; at < width && (await tip.count()) === 0; at += 6) await page.mouse.move(x + at, y + 27);
  await expect(tip).toContainText(/^DataCopy.*Starts at/);

  // Around there is only the first copy.
  await page.keyboard.down('Control');
  for (let i = 0; i < 8; i++) await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await expect.poll(() => pixelsOf(page, 1)).toBe(0);
  for (let i = 0; i < 4; i++) {
    await page.mouse.move(x + width - 60, y + 27);
    await page.mouse.down();
    await page.mouse.move(x + 98, y + 27, { steps: 2 });
    await page.mouse.up();
  }
  await expect.poll(() => pixelsOf(page, 1)).toBeGreaterThan(1000);
  await button(page, 'Show the whole run').click();
  await expect(button(page, 'Zoom out')).toBeDisabled();
});

test('the canvas follows the theme', async ({ page }) => {
  await openSource(page, source(1));
  await expect.poll(() => pixelsOf(page, 1)).toBeGreaterThan(1000);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect.poll(() => pixelsOf(page, 1)).toBeGreaterThan(1000);
});

test('a pinned run stays on the axis after an edit, and goes into the trace', async ({ page }) => {
  await openSource(page, source(1, 4));
  await button(page, 'Pin').click();
  await runSource(page, source(2, 2));
  await expect(figure(page, 'timeline')).toContainText(/faster, same output/);
  const { name, bytes } = await downloaded(page, button(page, 'Trace'));
  const { traceEvents } = JSON.parse(bytes.toString());
  expect(name).toBe('kernelscope-trace.json');
  const processes = traceEvents.filter((event) => event.name === 'process_name').map((event) => event.args.name);
  expect(processes).toEqual(['Core 0', 'Core 1', 'Pinned: Core 0']);
  expect(traceEvents.filter((event) => event.name === 'Gelu')).toHaveLength(8);
});

test('the device card says how well each figure is known, and from where', async ({ page }) => {
  await openSource(page, source(1));
  await page.getByRole('radio', { name: 'Device' }).check();
  await expect(page.getByRole('row', { name: /1850 MHz documented .*Ascend910B1\.ini/ })).toBeVisible();
  await expect(figure(page, 'timeline').getByRole('cell', { name: 'inferred' }).first()).toBeVisible();
});

test("a selected slice's own line lights it, even after the light was put out", async ({ page }) => {
  await openSource(page, source(2));
  await press(page, 'ArrowDown');
  await expect(selection(page)).toContainText('GeluCore 0, library call');
  for (let i = 0; i < 2; i++) {
    await expect.poll(() => pixelsOf(page, 2)).toBeGreaterThan(1000);
    await button(selection(page), 'line 5').click();
    await expect.poll(() => pixelsOf(page, 2)).toBe(0);
    expect(await pixelsOf(page, 1)).toBeGreaterThan(1000);
    await button(page, 'Line 5').click();
  }
});
