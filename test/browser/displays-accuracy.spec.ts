import { button, expect, figure, openSource, runSource, test } from './page.ts';

const IMPORTS = `import { compare, explain, linspace, reference, show, sweep, tensor, tradeoff, zeros } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';
const gelu = (x, modes, options) =>
  elementwise({ device: 'atlas-a2', ...options }, [x], (dst, src, n) => Gelu(dst, src, n, modes));
const exact = (x) => reference.gelu(x, { approximate: 'tanh' });
`;
const SPIKE = `${IMPORTS}const flat = zeros(1000000, 'float32');
compare(flat.map((_, i) => (i === 750000 ? 3 : 0)), flat);`;

const probeOf = (page, kind = 'compare') => figure(page, kind).getByRole('slider').first();

async function pointAt(probe, across, down = 0.5) {
  await probe.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await probe.boundingBox();
  return [x + across * width, y + down * height];
}

test('one spike in a million elements can be clicked, and zoomed down to', async ({ page }) => {
  await openSource(page, SPIKE);
  const probe = probeOf(page);
  await page.mouse.click(...(await pointAt(probe, 0.745)));
  await expect(page.getByRole('group', { name: 'Element 750000' })).toContainText('Output3');

  await page.mouse.move(...(await pointAt(probe, 0.7)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(probe, 0.8)), { steps: 2 });
  await page.mouse.up();
  await expect(button(page, 'Reset zoom')).toBeVisible();
  await probe.press('Home');
  await expect(probe).toHaveAttribute('aria-valuetext', /^Elements 70\d,\d{3} to 70\d,\d{3}/);
  await probe.press('0');
  await expect(probe).toHaveAttribute('aria-valuetext', /^Elements 0 to /);
});

test('a worst element opens its instructions, and a value its bits', async ({ page }) => {
  await openSource(
    page,
    `${IMPORTS}const x = tensor([1, 8], 'float16');\ncompare(gelu(x, { highPerformance: true }), exact(x), { tolerance: { maxAbs: 0.01 } });`,
  );
  await expect(figure(page, 'compare')).toContainText('Outside tolerance');
  await page.getByRole('group', { name: 'Worst elements' }).getByRole('button').first().press('Enter');
  const panel = page.getByRole('group', { name: 'Element 1' });
  await expect(panel.locator('tr[data-marked]')).toContainText('Reciprocal');
  await expect(panel.getByRole('group', { name: 'The bits of 7.984' })).toContainText('0x47FC');
  await button(panel, '64').first().click();
  await expect(panel.getByRole('group', { name: 'The bits of 64' })).toContainText('0x5400');
  await button(panel, 'line 4').first().click();
  await expect(page.locator('.line-revealed')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('group', { name: 'Worst elements' }).getByRole('button').first()).toBeFocused();
});

test('NaN, infinity, exact results and tiny tensors all draw, on both kinds of axis', async ({ page }) => {
  const cases = [
    ['[1, NaN, Infinity, 4]', '[1, 2, 3, 4.5]'],
    ['[NaN, NaN]', '[NaN, 1]'],
    ['[0, 0]', '[0, 0]'],
    ['[-1e308, 1e308]', '[1e308, 5e-324]'],
    ['[7]', '[7]'],
    ['[]', '[]'],
  ];
  await openSource(
    page,
    IMPORTS + cases.map(([a, b]) => `compare(tensor(${a}, 'float64'), tensor(${b}, 'float64'));`).join('\n'),
  );
  const figures = figure(page, 'compare');
  await expect(figures).toHaveCount(cases.length);
  await expect(figures.locator('.d-chart .recharts-surface')).toHaveCount(4);
  for (const isLog of [true, false]) {
    for (const box of await figures.getByRole('checkbox', { name: 'Log' }).all()) await box.setChecked(isLog);
    await expect(figures.locator('[d*="NaN"], [d*="Infinity"], [y="NaN"], [x="NaN"], [role=alert]')).toHaveCount(0);
    await expect(figures.first().locator('svg text', { hasText: 'NaN, ∞' })).toBeVisible();
    await expect(figures.first().locator('.d-chart').getByText('0', { exact: true })).toHaveCount(2);
  }
});

test('a matrix gets a heat map, its mismatches in words, and a histogram', async ({ page }) => {
  await openSource(
    page,
    `${IMPORTS}const none = zeros([4, 10], 'int32');\ncompare(none.map((_, i) => (i % 10 === 9 ? 3 : 0)).astype('int32'), none);`,
  );
  await expect(figure(page, 'compare')).toContainText('the last column of every row');
  await page.mouse.click(...(await pointAt(page.getByRole('slider', { name: /row and column/ }), 0.95, 0.6)));
  await expect(page.getByRole('group', { name: 'Element [2, 9]' })).toBeVisible();
  await page.getByRole('radio', { name: 'ULP histogram' }).check();
  await expect(page.getByRole('row', { name: '2 to 4 4 10%' })).toBeVisible();
});

test('a pinned result outlasts an edit, and the change is put in words', async ({ page }) => {
  const source = (cores) =>
    `${IMPORTS}const x = linspace(-4, 4, 65536, 'float16');\ncompare(gelu(x, {}, { numBlocks: ${cores} }), exact(x));`;
  await openSource(page, source(1));
  await button(page, 'Pin').click();
  await runSource(page, source(4));
  await expect(figure(page, 'compare')).toContainText(/[\d.]+× faster, same error/);
  await button(page, 'Unpin').click();
  await expect(figure(page, 'compare')).not.toContainText('same error');
});

test('a sweep names its winner, lists refusals, and plots time by parameter', async ({ page }) => {
  await openSource(
    page,
    `${IMPORTS}const x = linspace(-6, 6, 32768, 'float16');
sweep({ device: ['atlas-a2', 'ascend-910'], cores: [1, 4], highPrecision: [false, true] },
  ({ device, cores, highPrecision }) => gelu(x, { highPrecision }, { device, numBlocks: cores }),
  exact(x), { x, budget: { maxAbs: 0.002 } });`,
  );
  const sweep = figure(page, 'tradeoff');
  await expect(sweep).toContainText(
    'device=atlas-a2, cores=4, highPrecision=true is the fastest run inside the budget',
  );
  await expect(sweep.getByRole('group', { name: 'Runs' }).getByRole('row')).toHaveCount(5);
  await expect(sweep.getByRole('group', { name: 'Refused combinations' })).toContainText('ascend-910');
  await probeOf(page, 'tradeoff').press('Home');
  await expect(probeOf(page, 'tradeoff')).toHaveAttribute(
    'aria-valuetext',
    /cores=4, highPrecision=false.*Budget missed/,
  );

  await sweep.getByRole('radio', { name: 'Time by parameter' }).check();
  await expect(sweep.getByRole('slider', { name: 'Modelled time against cores' })).toBeVisible();
  // One mark for each of the four runs, and a ring around the best.
  await expect(sweep.locator('.d-chart .recharts-line-dots > *')).toHaveCount(5);
  await sweep.getByRole('radio', { name: 'Error curves' }).check();
  const curves = sweep.getByRole('slider', { name: /Each run's error/ });
  await curves.press('End');
  await curves.press('Enter');
  await expect(sweep.getByRole('group', { name: 'Instructions' })).toContainText('Exp');
});

test("a notebook's titles, labels and values stay text", async ({ page }) => {
  const tag = '<img src=x>';
  await openSource(
    page,
    `${IMPORTS}const x = tensor([1, 2], 'float16');\ntradeoff({ '${tag}': gelu(x) }, exact(x), { title: '${tag}' });\nshow({ '${tag}': '${tag}' });`,
  );
  await expect(figure(page, 'tradeoff').locator('figcaption')).toContainText(tag);
  await expect(figure(page, 'show')).toContainText(tag + tag);
  await expect(page.locator('figure img')).toHaveCount(0);
});

const wave = (height) => `${IMPORTS}const flat = zeros(100000, 'float32');
compare(flat.map((_, i) => ${height} * (2 + Math.sin(i / 999))), flat.map(() => 1), { tolerance: { maxAbs: 99 } });`;

test('the tooltip follows the pointer and the keys, and leaves with them', async ({ page }) => {
  await openSource(page, SPIKE);
  const [probe, tip] = [probeOf(page), figure(page, 'compare').locator('.d-tip')];
  await page.mouse.move(...(await pointAt(probe, 0.745)));
  await expect(tip).toBeVisible();
  await expect(tip).toContainText(/^Elements 750,000 to .*Output0 to 3/);
  await page.mouse.move(0, 0);
  await expect(tip).toBeHidden();
  await probe.press('Home');
  await expect(tip).toContainText(/^Elements 0 to /);
  const start = await tip.boundingBox();
  await probe.press('End');
  await expect(tip).toContainText('to 999,999');
  await expect.poll(async () => (await tip.boundingBox()).x).toBeGreaterThan(start.x + 200);
  await probe.press('Escape');
  await expect(tip).toBeHidden();
  await probe.press('End');
  await expect(tip).toBeVisible();
});

test('a pinned curve stays through any zoom', async ({ page }) => {
  await openSource(page, wave(1));
  await button(page, 'Pin').click();
  await runSource(page, wave(2));
  const ghost = figure(page, 'compare').locator('.recharts-curve[name=Pinned]');
  await expect(ghost).toHaveCount(1);
  const probe = probeOf(page);
  await probe.press('Home');
  for (let i = 0; i < 3; i++) {
    const before = await probe.getAttribute('aria-valuetext');
    await page.mouse.move(...(await pointAt(probe, 0.4)));
    await page.mouse.down();
    await page.mouse.move(...(await pointAt(probe, 0.45)), { steps: 2 });
    await page.mouse.up();
    await probe.press('Home');
    await expect(probe).not.toHaveAttribute('aria-valuetext', before);
  }
  await expect(probe).toHaveAttribute('aria-valuetext', /^Element \d/);
  await expect.poll(() => ghost.evaluate((path) => path.getBBox().width)).toBeGreaterThan(400);
  await expect(figure(page, 'compare')).toContainText('The pinned curve gets no finer');
});

test('a zoom that holds no element says so, and can be left', async ({ page }) => {
  await openSource(page, `${IMPORTS}const x = tensor([0, 1, 7, 8], 'float16');\ncompare(gelu(x), exact(x), { x });`);
  await probeOf(page).press('+');
  await expect(figure(page, 'compare').getByRole('status')).toContainText(/^No element lies between 1\.9\d* and 6\.0/);
  await probeOf(page).press('-');
  await expect(figure(page, 'compare').getByRole('status')).toHaveCount(0);
});

test('a chart is not drawn again while it is unchanged or off screen', async ({ page }) => {
  const source = (height, note) => `${wave(1)}
for (let i = 0; i < 3; i++) compare(flat, flat.map(() => 1));
compare(flat.map(() => ${height}), flat.map(() => 1), { title: '${note}' });`;
  await openSource(page, source(2, 'Before'));
  const [first, last] = [figure(page, 'compare').first(), figure(page, 'compare').last()];
  const ticks = last.locator('.d-picture');
  await expect(ticks).toContainText('Element index');
  await first.locator('.d-picture').evaluate((picture) => {
    const changes = { subtree: true, childList: true, attributes: true };
    new MutationObserver(() => (window.wasRedrawn = true)).observe(picture, changes);
  });
  await runSource(page, source(800, 'After'));
  await expect(last).toContainText('After');
  await expect(ticks).toHaveAttribute('data-behind');
  await expect(ticks).not.toContainText('800');
  await last.scrollIntoViewIfNeeded();
  await expect(ticks).toContainText('800');
  expect(await page.evaluate(() => window.wasRedrawn)).toBeUndefined();
});

test("one element's tooltip has figures that subtract", async ({ page }) => {
  await openSource(page, `${IMPORTS}compare(tensor([2147483647, 1], 'int32'), tensor([2147483646, 1], 'int32'));`);
  await probeOf(page).press('Home');
  await expect(probeOf(page)).toHaveAttribute('aria-valuetext', /2147483647.*2147483646/);
});

test('charts that were drawn in a wide window are scaled to fit the paper', async ({ page }) => {
  await page.setViewportSize({ width: 1800, height: 900 });
  await page.goto('#example=gelu');
  await expect(figure(page, 'timeline').locator('canvas').first()).toBeVisible();
  const widths = await page.evaluate(() => {
    // Printing lays the page out anew, with no time for a chart to be drawn again.
    const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
    for (const rule of rules) if (rule.conditionText === 'print') rule.media.mediaText = 'all';
    const pictures = document.querySelectorAll('.d-picture, .d-lanes canvas');
    return [...pictures].map((picture) => picture.getBoundingClientRect().width);
  });
  expect(widths.length).toBeGreaterThan(3);
  expect(Math.max(...widths)).toBeCloseTo(600, -1);
});

test("an exact element's tooltip gives one figure for both sides", async ({ page }) => {
  await openSource(page, `${IMPORTS}compare(tensor([0.1, 1], 'float32'), tensor([0.1, 2], 'float32'));`);
  await probeOf(page).press('Home');
  await expect(figure(page, 'compare').locator('.d-tip')).toContainText(/Output0\.1Reference0\.1[A-Z]/);
});
