// DumpTensor, `show` and the console, in the middle of a kernel.
import { expect, it } from 'vitest';
import { displayText } from '../../../../src/analysis/display.ts';
import { run } from '../../../notebook/run.ts';

/** `a` has room for 24 floats. The first 16 hold 1 to 16, and the rest is uninitialised. */
const inKernel = (body, options = '', after = '') =>
  run(`import { linspace, show } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
let kept;
const result = C.launch({ device: 'atlas-a2', numBlocks: 1, ${options} }, (x) => {
  const a = (kept = new C.LocalTensor('float32', 'VECIN', 64, 24));
  C.DataCopy(a, x, 16);
  ${body}
}, linspace(1, 16, 16, 'float32'));
${after}`);
const shown = ({ of }) =>
  of('display').map(({ display }) =>
    displayText(display)
      .split('\n')
      .slice(1)
      .map((line) => line.trim().replace(/ +/g, ' ')),
  );

it('show draws what a LocalTensor holds at that point', async () => {
  const [before, after] = shown(await inKernel('show(a); a.SetValue(16, -3); show(a.offset(16));'));
  expect(before).toEqual([
    'float32 [24] at UB byte 64 of core 0: min 1, max 16, mean 8.5, 8 with no value (?)',
    '+0 +1 +2 +3 +4 +5 +6 +7',
    '[0] 1 2 3 4 5 6 7 8',
    '[8] 9 10 11 12 13 14 15 16',
    '[16] ? ? ? ? ? ? ? ?',
  ]);
  expect(after.at(-1)).toBe('[0] -3 ? ? ? ? ? ? ?');
});

it('looking costs no time and hides no race, unlike DumpTensor', async () => {
  const racy = (look) =>
    inKernel(`${look}; C.Abs(a, a, 16);`, '', 'console.log(result.cycles, result.diagnostics.length);');
  const [plain, looked, dumped] = [
    await racy(''),
    await racy('show(a); console.log(a)'),
    await racy('C.DumpTensor(a, 0, 1)'),
  ];
  expect(plain.logs.at(-1)).toMatch(/ 2$/);
  expect(looked.logs.at(-1)).toBe(plain.logs.at(-1));
  expect(dumped.logs.at(-1)).toMatch(/ 0$/);
});

it('the console prints values, of global memory too', async () => {
  expect((await inKernel('console.log(a.offset(14), { x: x.offset(15) }, new C.LocalTensor("int8"));')).logs).toEqual([
    'float32 [10] at UB byte 120 of core 0 [15, 16, ?, ?, ?, ?, ?, ?, ?, ?] ' +
      '{ x: float32 [1] from element 15 of argument 1 [16] } int8 [0] that points nowhere []',
  ]);
});

it('shows no values that were not computed, or are gone', async () => {
  expect(shown(await inKernel('show(a);', 'values: false'))[0][0]).toMatch(/24 with no value/);
  expect(shown(await inKernel('', '', 'show(kept);'))[0][0]).toMatch(/has ended: show it inside the kernel/);
});

// The formats are those of the examples on the call's page in the manual.
it.each([
  [
    'a.offset(8), 5, 10',
    ['[9.000000, 10.000000, 11.000000, 12.000000, 13.000000, 14.000000, 15.000000, 16.000000, ?, ?]'],
  ],
  ['a, 5, 4, [2, 2]', ['[[1.000000,2.000000],', '[3.000000,4.000000]]']],
  [
    'x, 5, 3, [2, 2]',
    ['shape is [2, 2], dumpSize is 3, data is not enough.', '[[1.000000,2.000000],', '[3.000000,-]]'],
  ],
  ['a, 5, 3, [2]', ['shape is [2], dumpSize is 3, dumpSize is greater than shapeSize.', '[1.000000,2.000000]']],
])('DumpTensor(%s)', async (args, lines) => {
  const { logs } = await inKernel(`C.DumpTensor(${args});`);
  expect(logs[0]).toMatch(/^DumpTensor: desc=5, addr=\d+, data_type=float32, position=(UB|GM), dump_size=\d+$/);
  expect(logs.slice(1)).toEqual(lines);
});

it('DumpTensor says where a device would print nothing', async () => {
  const { logs, of } = await inKernel("C.DumpTensor(new C.LocalTensor('float32', 'VECIN', 0, 8000), 0, 8000);");
  expect([logs, of('diagnostic').map(({ diagnostic }) => diagnostic.code)]).toEqual([[], ['outside-domain']]);
});
