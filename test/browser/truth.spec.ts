// What the page says of results stays true while the notebook changes under them.
import { button, CHART, expect, figure, logs, openSource, ran, runSource, SLIDER, sourceOf, test } from './page.ts';

const status = (page) => page.locator('[data-run-state]');
const stale = (page) => page.locator('.output[data-stale]');
const caretLine = (page) =>
  sourceOf(page).evaluate(({ value, selectionStart }) => value.slice(0, selectionStart).split('\n').length);

async function stopClock(page, source) {
  await page.clock.install();
  await openSource(page, source);
  await page.clock.pauseAt(Date.now() + 600_000);
}

test('a pin stays with its display when one is added above, and goes to no other when it is deleted', async ({
  page,
}) => {
  const [head, sine] = CHART.split(/(?=compare\(exact)/);
  const coarse = "compare(exact.astype('bfloat16'), exact, { title: 'Coarse' });\n";
  const unpin = (title) => figure(page, 'compare').filter({ hasText: title }).getByRole('button', { name: 'Unpin' });
  await openSource(page, CHART);
  await button(page, 'Pin').click();
  await runSource(page, head + coarse + sine);
  await expect(figure(page, 'compare')).toHaveCount(2);
  await expect(unpin('Sine')).toBeVisible();
  await expect(unpin('Coarse')).toHaveCount(0);

  await runSource(page, head + coarse);
  await expect(page.getByText('The pinned “Sine” was not found')).toBeVisible();
  await expect(button(page, 'Unpin')).toHaveCount(0);
  await runSource(page, head + sine + coarse);
  await expect(unpin('Sine')).toBeVisible();
  await expect(page.getByText('was not found')).toHaveCount(0);
});

test('results are stale from the first keystroke, and current again once it is undone', async ({ page }) => {
  await stopClock(page, SLIDER);
  await sourceOf(page).press('/');
  await expect(stale(page)).toHaveCount(1);
  await expect(status(page)).toHaveText('Edited since the last run');
  await sourceOf(page).press('Backspace');
  await expect(stale(page)).toHaveCount(0);
  await expect(status(page)).toContainText('Done');
});

test("one slider value's result is stale beside another value, also after Stop", async ({ page }) => {
  await stopClock(
    page,
    `import { show, slider } from 'kernelscope';
    const n = slider('n', { min: 1, max: 9 });
    show('n is ' + n);
    if (n > 1) await new Promise(() => {});`,
  );
  await page.getByRole('slider').fill('5');
  await expect(stale(page)).toHaveCount(0);
  await page.getByRole('slider').fill('8');
  await expect(stale(page)).toHaveCount(1);
  await button(page, 'Stop').click();
  await ran(page, 'stopped');
  await page.clock.resume();
  await expect(stale(page)).toContainText('n is 5');
});

test.describe('with Run on edit off', () => {
  const KERNEL = `import { explain, linspace, timeline } from 'kernelscope';
import { Abs, elementwise } from 'kernelscope/ascendc';
const run = elementwise({ device: 'atlas-a2' }, [linspace(0, 1, 256, 'float16')], (dst, src, count) => {
  Abs(dst, src, count);
});
timeline(run);
explain(run, 3);
throw new RangeError('too far');
`;
  const ABOVE = '// one\n// two\n// three\n';

  test.beforeEach(async ({ page }) => {
    await openSource(page, KERNEL, 'error');
    await page.getByLabel('Run on edit').uncheck();
    await sourceOf(page).fill(ABOVE + KERNEL);
  });

  test('an error follows its line, and leaves the status when the line is gone', async ({ page }) => {
    await expect(status(page)).toContainText('RangeError on line 11');
    await page.getByRole('alert').getByRole('button', { name: 'line 11' }).click();
    expect(await caretLine(page)).toBe(11);
    await expect(page.locator('.line-error')).toHaveCSS('--line', '11');
    await expect(page.locator('.line-share').last()).toHaveCSS('--line', '7');
    await expect(figure(page, 'explain').getByRole('button', { name: 'line 7' })).toBeVisible();
    await sourceOf(page).fill(ABOVE + KERNEL.replace(/throw.*/, ''));
    await expect(status(page)).toHaveText(/^Edited since the last run(Show)?$/);
    await expect(page.getByRole('alert')).toContainText('on a line that is gone');
  });

  test('the links of a timeline and of explain lead to the call where it is now', async ({ page }) => {
    await figure(page, 'timeline').getByRole('radio', { name: 'Lines' }).check();
    for (const [kind, lines] of [
      ['timeline', 1],
      ['explain', 2],
    ]) {
      await sourceOf(page).fill(ABOVE.repeat(lines) + KERNEL);
      await figure(page, kind)
        .getByRole('row')
        .filter({ hasText: 'Abs' })
        .getByRole('button', { name: /^line/ })
        .first()
        .click();
      await expect(page.locator('.line-revealed')).toHaveCSS('--line', String(4 + 3 * lines));
    }
    await expect(figure(page, 'timeline').locator('tr[data-marked]')).toContainText('Abs');

    await sourceOf(page).fill(KERNEL.replace('  Abs(dst, src, count);\n', ''));
    await figure(page, 'explain')
      .getByRole('row')
      .filter({ hasText: 'Abs' })
      .getByRole('button', { name: 'old line 4' })
      .click();
    await expect(page.getByText('has since been deleted')).toBeVisible();
  });

  test('ticking it runs the edits that were waiting', async ({ page }) => {
    await sourceOf(page).fill('console.log("waited")');
    await page.getByLabel('Run on edit').check();
    await expect(logs(page)).toHaveText('waited');
  });
});

test('of moving a slider and editing its value in the code, the later one wins', async ({ page }) => {
  await openSource(page, SLIDER);
  await page.getByRole('slider').fill('5');
  await runSource(page, SLIDER.replace('n is', 'now'));
  await expect(logs(page)).toHaveText('now 5');
  await runSource(page, SLIDER.replace('value: 2', 'value: 7'));
  await expect(logs(page)).toHaveText('n is 7');
  await expect(page.getByRole('slider')).toHaveValue('7');

  await page.getByLabel('Run on edit').uncheck();
  await sourceOf(page).fill(SLIDER.replace('value: 2', 'value: 8'));
  await page.getByRole('slider').fill('3');
  await expect(logs(page)).toHaveText('n is 3');
  await ran(page);
  await expect(page.getByRole('slider')).toHaveValue('3');
});
