import {
  button,
  CHART,
  expect,
  figure,
  hashOf,
  logs,
  openSource,
  ran,
  runSource,
  SLIDER,
  sourceOf,
  test,
} from './page.ts';

test('an edit runs by itself, unless that is turned off, and Ctrl+Enter always runs', async ({ page }) => {
  await openSource(page, 'console.log(1 + 1)');
  await sourceOf(page).fill('console.log(2 + 2)');
  await expect(logs(page)).toHaveText('4');

  await page.getByLabel('Run on edit').uncheck();
  await page.clock.install();
  await sourceOf(page).fill('console.log(3 + 3)');
  await page.clock.fastForward(3000);
  await expect(page.locator('[data-run-state]')).toHaveText('Edited since the last run');
  await expect(page.locator('[data-stale]')).toHaveText(/4Stale/);
  await page.keyboard.press('Control+Enter');
  await expect(logs(page)).toHaveText('6');
  await expect(page.locator('[data-stale]')).toHaveCount(0);

  await page.reload();
  await expect(page.getByLabel('Run on edit')).not.toBeChecked();
});

test('controls run the notebook again, and can be put back', async ({ page }) => {
  await openSource(
    page,
    `import { select, slider, toggle } from 'kernelscope';
    console.log(slider('n', { min: 0, max: 1, step: 0.1 }), select('tile', [128, 256]) + 1, toggle('__proto__'));`,
  );
  await page.getByRole('slider', { name: 'n' }).fill('0.3');
  await page.getByLabel('tile').selectOption('256');
  await page.getByLabel('__proto__').check();
  await expect(logs(page)).toHaveText('0.3 257 true');
  await button(page, 'Reset').click();
  await expect(logs(page)).toHaveText('0 129 false');
});

test('results arrive cell by cell, an endless loop is stopped, and the next run works', async ({ page }) => {
  await page.goto(hashOf(`${CHART}// %%\nwhile (true) {}`));
  await expect(figure(page, 'compare')).toBeVisible();
  await ran(page, 'running');
  await button(page, 'Stop').click();
  await ran(page, 'stopped');
  await expect(figure(page, 'compare')).toBeVisible();

  await runSource(page, 'console.log("alive")');
  await expect(logs(page)).toHaveText('alive');
  await expect(figure(page, 'compare')).toHaveCount(0);
});

test('a notebook whose last run never ended is not started by a reload', async ({ page }) => {
  await openSource(page, 'console.log("fine")');
  await runSource(page, 'console.log("looping"); while (true) {}');
  await expect(logs(page)).toHaveText('looping');
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('never ended');
  await ran(page, 'idle');

  await runSource(page, 'console.log("mended")');
  await expect(logs(page)).toHaveText('mended');
  await ran(page);
  await page.reload();
  await expect(logs(page)).toHaveText('mended');
});

test('a run is stopped at 30 seconds and not before, and the limit can be lifted', async ({ page }) => {
  await page.clock.install();
  await openSource(page, 'console.log("quick")');
  await page.clock.pauseAt(Date.now() + 600_000);
  const loop = async (start) => {
    await start();
    await expect(figure(page, 'show')).toBeVisible();
  };
  await loop(() => runSource(page, 'import { show } from "kernelscope"; show(1); await new Promise(() => {});'));
  await page.clock.fastForward(29_900);
  await ran(page, 'running');
  await page.clock.fastForward(200);
  await ran(page, 'stopped');
  await expect(page.getByRole('alert')).toContainText('limit of 30 seconds');

  await loop(() => button(page, 'Run without the limit').click());
  await page.clock.fastForward(60_000);
  await page.clock.fastForward(60_000);
  await ran(page, 'running');
});

test("an older run's result never replaces a newer one's", async ({ page }) => {
  await page.goto(
    hashOf(`import { slider } from 'kernelscope';
    const n = slider('n', { min: 1, max: 9 });
    while (n === 1) { console.log('old'); for (const until = Date.now() + 20; Date.now() < until; ); }
    console.log('new', n);`),
  );
  await expect(logs(page)).toContainText('old');
  await page.getByRole('slider').fill('5');
  await expect(logs(page)).toHaveText('new 5');
  // Chromium lets the old worker go on posting for two seconds.
  await page.waitForTimeout(500);
  expect(await logs(page).innerText()).toBe('new 5');
});

test('a dragged slider ends on its last value', async ({ page }) => {
  await openSource(page, SLIDER);
  await page.getByRole('slider').focus();
  for (let step = 0; step < 6; step++) await page.keyboard.press('ArrowRight');
  await expect(logs(page)).toHaveText('n is 8');
  await ran(page);
  await expect(page.getByRole('slider')).toBeFocused();
});

/** Moves the slider to each value as soon as the run before has ended, and gives what each run logged. */
const dragThrough = (page, values) =>
  page.evaluate(async (values) => {
    const status = document.querySelector('[data-run-state]');
    const logged = [];
    for (const value of values) {
      const ended = new Promise((resolve) => {
        const observer = new MutationObserver(() => status.dataset.runState === 'running' || resolve(observer));
        observer.observe(status, { attributeFilter: ['data-run-state'] });
      });
      const slider = document.querySelector('input[type=range]');
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(slider, value);
      slider.dispatchEvent(new Event('input', { bubbles: true }));
      (await ended).disconnect();
      logged.push(document.querySelector('.logs').innerText.trim());
    }
    return logged;
  }, values);

const withSlider = (code) => `import * as ks from 'kernelscope';
import * as C from 'kernelscope/ascendc';
const n = ks.slider('n', { min: 1, max: 9, value: 1 });
${code}`;

test('a dragged slider keeps its worker, whose displays answer for the last run, and Run takes a new one', async ({
  page,
}) => {
  await openSource(
    page,
    withSlider(`const x = ks.full(64, 1, 'float16');
    ks.compare(C.elementwise({ device: 'atlas-a2' }, [x], (dst, src, count) => C.Muls(dst, src, 111 * n, count)), x, { tolerance: { maxAbs: 1 } });
    console.log(performance.timeOrigin);`),
  );
  const started = await dragThrough(page, [2, 3, 4, 5]);
  expect(new Set(started).size).toBe(1);
  await button(page, 'Run').click();
  await expect(logs(page)).not.toHaveText(started[0]);
  await dragThrough(page, [6, 7]);
  await page.getByRole('group', { name: 'Worst elements' }).getByRole('button').first().press('Enter');
  await expect(page.getByRole('group', { name: 'Instructions' })).toContainText('777');
});

test('a dragged slider never shows what an earlier run left behind', async ({ page }) => {
  const owners = ['globalThis', 'Math', '[].map', 'performance', 'ks.compare', 'ks.reference.gelu', 'C.TQue', 'C.Add'];
  const counts = owners.map((owner) => `console.log(n, ${owner}.runs = (${owner}.runs ?? 0) + 1);`);
  const others = [
    `const { abs } = Math; Math.abs = (x) => abs(x) + 1; console.log(n, Math.abs(0));`,
    `console.log(n, Number('hypot' in Math)); delete Math.hypot;`,
    `const all = Object.getPrototypeOf(ks.zeros(1, 'float32')); console.log(n, all.runs = (all.runs ?? 0) + 1);`,
  ];
  for (const code of [...counts, ...others]) {
    await page.goto(hashOf(withSlider(code)));
    await expect(sourceOf(page)).toHaveValue(withSlider(code));
    await ran(page);
    expect(await dragThrough(page, [2, 3]), code).toEqual(['2 1', '3 1']);
  }
});

test('a dragged slider leaves a worker in which a timer is still set', async ({ page }) => {
  await openSource(page, withSlider('setTimeout(() => {}, 1e6); console.log(performance.timeOrigin);'));
  expect(new Set(await dragThrough(page, [2, 3, 4])).size).toBe(3);
});

test('a flood of logs is cut off, and Stop still works', async ({ page }) => {
  await page.goto(hashOf('for (let i = 0; ; i++) console.log(i);'));
  await expect(logs(page)).toContainText('the limit is 1000 lines');
  await button(page, 'Stop').click();
  await ran(page, 'stopped');
  await expect(logs(page).locator('div')).toHaveCount(1001);
});

test('an error appears in its cell with its line, and the earlier results stay, marked stale', async ({ page }) => {
  const notebook = (line) => `console.log('first');\n// %%\n${line}\n${CHART}console.log('last');`;
  await openSource(page, notebook(''));
  const secondCell = page.locator('[data-cell="1"]');

  await runSource(page, notebook('throw new RangeError("too far");'));
  await ran(page, 'error');
  await expect(secondCell.getByRole('alert')).toContainText(/RangeError line 3\s*too far/);
  await expect(page.locator('.output[data-stale]')).toHaveText([/Sine.*Stale/, /lastStale/]);

  await runSource(page, notebook('const = 3;'));
  await expect(secondCell.getByRole('alert')).toContainText('SyntaxError line 3');
  await expect(page.getByRole('alert')).toHaveCount(1);
  await button(page, 'line 3').click();
  await page.keyboard.type('//');
  await ran(page);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(page.locator('[data-stale]')).toHaveCount(0);
});

test('whatever a notebook throws, logs or tampers with costs only that run', async ({ page }) => {
  await openSource(page, 'console.log("start")');
  const mischief = [
    ['throw { toString() { throw 1; } };', 'error'],
    ['throw null;', 'error'],
    ['const a = {}; a.a = a; console.log(a);', 'done'],
    ['close();', 'error'],
    ['for (;;) postMessage(1);', 'error'],
    ['Promise.reject(new Error("forgotten"));', 'error'],
    ['const f = () => f() + 1; f();', 'error'],
    ['MessagePort.prototype.postMessage = () => {}; Math.sqrt = () => 0;', 'done'],
    ['Array.prototype.map = Array.prototype.push = Array.prototype.join = null; console.log([1]);', /done|error/],
    ['Object.defineProperty(Object.prototype, "then", { get() { throw 1; } });', /done|error/],
  ];
  for (const [index, [source, state]] of mischief.entries()) {
    await runSource(page, source);
    await test.step(source, () => ran(page, state));
    await runSource(page, `console.log(${index}, Math.sqrt(16), [1].map((n) => n + 1));`);
    await expect(logs(page), source).toHaveText(`${index} 4 [2]`);
  }
});

test('a result that does not fit its schema is refused', async ({ page }) => {
  await openSource(
    page,
    `import { slider } from 'kernelscope';
    Object.hasOwn = () => true;
    Object.prototype.n = '5';
    const boxed = new Number(5);
    globalThis.Number = Object.setPrototypeOf(() => boxed, Number);
    slider('n', { min: 1, max: 9 });`,
    'error',
  );
  await expect(page.getByRole('alert')).toContainText('no result');
  await runSource(page, SLIDER);
  await expect(logs(page)).toHaveText('n is 2');
});

test('the watchdog notices a sandbox that has died, and the next run gets a new one', async ({ page }) => {
  await page.clock.install();
  await page.goto(hashOf('console.log("waiting"); await new Promise(() => {});'));
  await expect(logs(page)).toHaveText('waiting');
  // Running out of memory ends the frame as silently as this.
  await page.locator('iframe').evaluate((frame) => frame.remove());
  await page.clock.runFor(12_000);
  await expect(page.getByRole('alert')).toContainText('sandbox has died');
  await runSource(page, 'console.log("again")');
  await expect(logs(page)).toHaveText('again');
});

test("the vendors' names are fetched only after a run has missed a name, and the run ends without them", async ({
  page,
}) => {
  const NAMES = '**/assets/answer-*.js';
  const source = "import * as AscendC from 'kernelscope/ascendc'; console.log(1);";
  let requests = 0;
  await page.route(NAMES, (route) => (requests++, route.abort()));
  await openSource(page, source);
  expect(requests).toBe(0);

  await runSource(page, `${source} AscendC.RpSort16();`);
  await ran(page, 'error');
  await expect(page.getByRole('alert')).toContainText('AscendC.RpSort16 is not a function');
  expect(requests).toBe(1);

  await page.unroute(NAMES);
  await page.goto('about:blank');
  await openSource(page, `${source} AscendC.RpSort16();`, 'error');
  await expect(page.getByRole('alert')).toContainText("RpSort16 belongs to Ascend C's basic API, and is not modelled");
});
