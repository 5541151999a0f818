// What the reductions of a whole tensor take from the mask register, and leave for scalar code.
import { tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { expect, it } from 'vitest';
import { codesOf, inUb, range } from '../kernels.ts';

const inputs = [zeros(8, 'float32'), tensor(range(200), 'float32'), zeros(64, 'float32')];

it('scalar code reads the last sum and the last extreme', () => {
  const found = [];
  const { run } = inUb(inputs, (dst, src, _, ub) => {
    const tmp = ub.Alloc('float32', 64);
    C.SetMaskCount();
    C.SetVectorMask('float32', 0, 100);
    C.ReduceSum(dst, src, tmp, 1, { isSetMask: false });
    C.InitSocState();
    C.ReduceMax(dst, src, tmp, 150);
    found.push(C.GetAccVal('float32'), C.GetReduceMaxMinCount('float32').maxMinValue);
  });
  expect([found, codesOf(run)]).toEqual([[4950, 149], []]);
});

it('ReduceMax needs normal mode, which ReduceSum with a count brings back', () => {
  const after = (first) =>
    codesOf(inUb(inputs, (...all) => (C.SetMaskCount(), first(...all), C.ReduceMax(...all.slice(0, 3), 64))).run);
  expect(after(() => {})).toEqual(['invalid-value']);
  expect(after((dst, src, tmp) => C.ReduceSum(dst, src, tmp, 64))).toEqual([]);
});

it.each([
  ['counter mode', (dst, src) => (C.SetMaskCount(), C.WholeReduceMax(dst, src, [100], 1, 1, 1, 8))],
  ['srcRepStride is 16', (dst, src) => C.WholeReduceMax(dst, src, 64, 2, 1, 1, 16)],
  ['srcBlkStride is 2', (dst, src) => C.WholeReduceMin(dst, src, 64, 1, 1, 2, 8)],
  ['srcRepStride is 9', (dst, src, _, ub) => C.ReduceMax(dst, src, ub.Alloc('float32', 64), 64, 2, 9)],
])('the extreme is not supported where the manual says so: %s', (why, reduce) => {
  const { run } = inUb(inputs, (...all) => (reduce(...all), C.GetReduceMaxMinCount('float32')));
  expect(run.diagnostics).toMatchObject([{ code: 'outside-domain', message: expect.stringContaining(why) }]);
});

it.each([1, 2, 5])('a repeat reduction runs with %i surplus arguments, and a finding', (count) => {
  const { run, values } = inUb(inputs, (dst, src) => C.WholeReduceSum(dst, src, 64, 1, 1, 1, 8, ...range(count)));
  expect([values[0][0], codesOf(run)]).toEqual([2016, ['bad-arguments']]);
});
