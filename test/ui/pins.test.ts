import { beforeEach, expect, it } from 'vitest';
import { execute } from '../../src/notebook/execute.ts';
import { clearResults, pinOn, recordRun, useResults } from '../../src/ui/state/results.ts';

const HEAD = `import { compare, slider, tensor, toggle } from 'kernelscope';
const exact = tensor([0], 'float32');
const off = (by) => tensor([by], 'float32');
`;

let runs = 0;
async function run(code, controls = {}) {
  const notebook = { source: HEAD + code.replaceAll('|', '\n'), controls, files: [] };
  await execute({ source: notebook.source, controls }, recordRun(++runs, notebook).record);
}

// Each compare is told from the others by its error.
const errorOf = ({ event }) => event.display.comparison.maxAbs;
const displays = () =>
  useResults
    .getState()
    .outputs.flat()
    .filter(({ event }) => event.type === 'display');
const pinnedOn = () => useResults.getState().pins.map(({ on }) => on && errorOf(on));
function pin(error) {
  const output = displays().find((shown) => errorOf(shown) === error);
  pinOn(output, output.event.display);
}

beforeEach(() => clearResults({ source: '', controls: {}, files: [] }));

const call = (by, title) => `compare(off(${by}), exact${title ? `, { title: '${title}' }` : ''});`;
const loop = (list, title = '') => `for (const by of [${list}])|compare(off(by), exact, { ${title} });`;
const TITLED = 'title: `by ${by}`';
const HELPER = 'const check = (by) => compare(off(by), exact);|';

it.each([
  ['a display is added above', [call(1), `${call(2)}|${call(1)}`], 1],
  ['one is added above in a cell of its own', [call(1), `${call(2)}|// %%|${call(1)}`], 1],
  ['the one above is deleted', [`${call(2)}|${call(1)}`, call(1)], 1],
  ['two change places', [`${call(1)}|${call(2)}`, `${call(2)}|${call(1)}`], 1],
  ['its arguments and its title are edited', [`${call(1, 'A')}|${call(2)}`, `${call(3, 'B')}|${call(2)}`], 3],
  ['it is edited while another is added', [call(1, 'A'), `${call(2, 'B')}|${call(3, 'A')}`], 3],
  ['it is rewritten under its title', [call(1, 'A'), `${call(2)}|const f = compare;|f(off(3),|exact,|{title:'A'})`], 3],
  ['its line is copied and the upper one edited', [call(1), `${call(1)}|${call(1)}`, `${call(2)}|${call(1)}`], 1],
  ['a run fails on the way', [call(1), `${call(2)}|throw 1;|${call(1)}`, 'oops(', `${call(2)}|${call(1)}`], 1],
  [
    'it is commented out and brought back',
    [`${call(1)}|${call(2)}`, `//${call(1)}|${call(2)}`, `${call(2)}|${call(1)}`],
    1,
  ],
  ['it is spread over lines while another is added above', [call(1), `${call(2)}|compare(|off(1),|exact,|);`], 1],
  ['it is edited while one with a title is added', [call(1), `${call(3)}|${call(2, 'B')}`], 3],
  ['it is edited along with its neighbour', [`${call(1)}|${call(2)}`, `${call(3)}|${call(4)}`], 3],
  ['its loop gets a turn in front', [loop('1', TITLED), loop('2, 1', TITLED)], 1],
  ['its loop has no titles, and gets a turn in front', [loop('3, 1'), loop('2, 3, 1')], 1],
  ['its helper is called once more above', [`${HELPER}check(1)`, `${HELPER}check(2)|check(1)`], 1],
  ['its call to a helper is edited', [`${HELPER}check(2)|check(1)`, `${HELPER}check(2)|check(3)`], 3],
])('a pin stays with its display when %s', async (_, [first, ...later], expected) => {
  await run(first);
  pin(1);
  for (const code of later) await run(code);
  expect(pinnedOn()).toEqual([expected]);
});

it.each([
  ['its call is deleted', [`${call(1)}|${call(2)}`, call(2)]],
  ['its call is deleted, and later another is written there', [call(1), '', call(2)]],
  ['it is edited while one like it is added', [call(1), `${call(2)}|${call('1 + 2')}`]],
  ['its loop has no titles, and its turn passes to the next', [loop('1, 2'), loop('2, 3')]],
  ['its turn of a loop is deleted', [loop('1, 2', TITLED), loop('2', TITLED)]],
  ['its turn of a loop is replaced', [loop('1, 2', TITLED), loop('3, 2', TITLED)]],
  ['its call to a helper is deleted', [`${HELPER}check(1)|check(2)`, `${HELPER}check(2)`]],
])('a pin goes to no other display when %s', async (_, [first, ...later]) => {
  await run(first);
  pin(1);
  for (const code of later) await run(code);
  expect(pinnedOn()).toEqual([undefined]);
});

it('pins follow titles that quote a control', async () => {
  const code = `const n = slider('n', { min: 1, max: 9 });|${loop('n, 10 * n', TITLED)}`;
  await run(code);
  pin(10);
  pin(1);
  await run(code, { n: 3 });
  expect(pinnedOn()).toEqual([30, 3]);
});

it('a pin stays with its call when a control gives its title to another', async () => {
  const code = `const t = toggle('t');|compare(off(1), exact, { title: String(t) });|compare(off(2), exact, { title: String(!t) });`;
  await run(code);
  pin(1);
  await run(code, { t: true });
  expect(pinnedOn()).toEqual([1]);
});

it("a sweep's pin stays when its kernel gets another last call", async () => {
  const code = (
    more,
  ) => `import { sweep } from 'kernelscope';|import { Abs, elementwise, Relu } from 'kernelscope/ascendc';
    sweep({ numBlocks: [1] }, ({ numBlocks }) => elementwise({ device: 'atlas-a2', numBlocks }, [exact], (dst, src, n) => {
      Abs(dst, src, n);|${more}|}), exact);`;
  await run(code(''));
  pinOn(displays()[0], displays()[0].event.display);
  await run(code('Relu(dst, dst, n);'));
  expect(useResults.getState().pins[0].on).toBe(displays()[0]);
});

it('a pin waits while a control shows another display in its place', async () => {
  const code = `if (toggle('t'))|${call(2)}|else|${call(1)}`;
  await run(code);
  pin(1);
  await run(code, { t: true });
  expect(pinnedOn()).toEqual([undefined]);
  await run(code);
  expect(pinnedOn()).toEqual([1]);
});
