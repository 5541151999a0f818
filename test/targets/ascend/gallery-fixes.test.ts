// Each fix that a bug notebook's finding offers, applied as it is worded, must clear the findings and give the right output.
import { expect, it } from 'vitest';
import { loadExample } from '../../../src/examples/index.ts';
import { run } from '../../notebook/run.ts';

const STEP_BY_8 = ['row * COLUMNS + column', 'row * 8 + column'];

it.each([
  ['bug-core-offset', /own share, from GetBlockIdx/, [['z.offset(GetBlockIdx())', 'z.offset(GetBlockIdx() * share)']]],
  ['bug-hanging-queue', /Call FreeTensor/, [['output.EnQue(dst);', 'output.EnQue(dst); input.FreeTensor(src);']]],
  [
    'bug-missing-flag',
    /SetFlag and WaitFlag with HardEvent.V_MTE3/,
    [['DataCopy(z,', 'SetFlag(HardEvent.V_MTE3, 0); WaitFlag(HardEvent.V_MTE3, 0); DataCopy(z,']],
  ],
  [
    'bug-lost-sums',
    /make cmatrixInitVal false after the first/,
    [['k: SLICE }', 'k: SLICE, cmatrixInitVal: k === 0 }']],
  ],
  [
    'bug-half-a-flag',
    /both vector cores of a group must set the flag/,
    [['else if (GetSubBlockIdx() === 0) {', 'else { if (GetSubBlockIdx() === 0)']],
  ],
  ['bug-padded-rows', /Step through the rows by 8 elements, and use only the 5/, [STEP_BY_8]],
  [
    'bug-padded-rows',
    /whole slots, keep that step and also ask for filler, with isPad and a rightPadding of 3/,
    [
      STEP_BY_8,
      ['isPad: false', 'isPad: true'],
      ['rightPadding: 0', 'rightPadding: 3'],
      ['column < COLUMNS', 'column < 8'],
    ],
  ],
])('%s: %s', async (id, advice, edits) => {
  const source = await loadExample(id);
  const faulty = await run(source);
  expect([...faulty.diagnostics, faulty.error].map((found) => found?.message).join()).toMatch(advice);

  const fixed = await run(edits.reduce((text, [from, to]) => text.replace(from, to), source));
  expect([fixed.error, fixed.diagnostics]).toEqual([undefined, []]);
  const { size, exact } = fixed.of('display')[0].display.comparison;
  expect(exact).toBe(size);
});
