import fc from 'fast-check';
import { cast, empty, full, tensor, zeros } from 'kernelscope';
import * as cuda from 'kernelscope/cuda';
import { describe, expect, test } from 'vitest';
import { inBlock, range } from './helpers.ts';

const { __shfl_down_sync, __shfl_sync, __syncthreads, fmaxf, shared, threadIdx } = cuda;
const ALL = 0xffffffff;
const WARNING = [{ check: 'initcheck', severity: 'warning', message: expect.stringMatching(/^Undefined value/) }];

const sum = (values) => values.reduce((a, b) => a + b);
const most = (values) => Math.max(...values);
const bits = (values) => values.reduce((a, b) => a | b);

/** The name, the tensor's type, one step, the value that changes nothing, and the right result. */
const ROUTES = [
  ['+', 'float32', (v, o) => v + o, 0, sum],
  ['a sum of casts', 'float32', (v, o) => v + cast('float32', o), 0, sum],
  ['__fadd_rn', 'float32', cuda.__fadd_rn, 0, sum],
  ['a sum through | 0', 'int32', (v, o) => (v + o) | 0, 0, sum],
  ['fmaxf', 'float32', fmaxf, -Infinity, most],
  ['fmaxf of a sum', 'float32', (v, o) => fmaxf(v, o + 0), -Infinity, most],
  ['__hmax', 'float16', cuda.__hmax, -Infinity, most],
  ['__hmax2', 'float16', (v, o) => cuda.__hmax2(cuda.make_half2(v, v), cuda.make_half2(o, o)).y, -Infinity, most],
  ['Math.max', 'int32', Math.max, -1000, most],
  ['a comparison', 'float32', (v, o) => (o > v ? o : v), -Infinity, most],
  ['the opposite comparison', 'int32', (v, o) => (v > o ? v : o), -1000, most],
  ['|', 'int32', (v, o) => v | o, 0, bits],
];

describe.each(ROUTES)('a reduction by %s', (_, dtype, combine, neutral, right) => {
  function reduce(count, firstDelta, { guarded = false, padded = false } = {}) {
    const values = range(count, (i) => -1 - ((7 * i + 3) % 13));
    function* kernel(from, to, copy) {
      const t = threadIdx.x;
      let v = t < count ? from.get(t) : neutral;
      for (let d = firstDelta; d >= 1; d /= 2) {
        const other = yield* __shfl_down_sync(ALL, v, d);
        if (!guarded || t + d < count) v = combine(v, other);
      }
      if (t === 0) to.set(0, v);
      if (t < count) copy.set(t, from.get(t));
    }
    const run = inBlock(padded ? 32 : count, kernel, tensor(values, dtype), empty(1, dtype), empty(count, dtype));
    return { diagnostics: run.diagnostics, isRight: run.output.toArray()[0] === right(values) };
  }

  test('is reported exactly when lane 0’s tree reaches past the last thread', () => {
    for (const count of range(32, (i) => i + 1)) {
      for (const firstDelta of [1, 2, 4, 8, 16]) {
        expect(reduce(count, firstDelta).diagnostics, `${count} ${firstDelta}`).toMatchObject(
          2 * firstDelta > count ? WARNING : [],
        );
      }
    }
  });

  test('is clean and right after either fix that the warning offers', () => {
    const property = fc.property(fc.integer({ min: 1, max: 31 }), (count) => {
      for (const fix of [{ guarded: true }, { padded: true }]) {
        expect(reduce(count, 16, fix)).toEqual({ diagnostics: [], isRight: true });
      }
    });
    fc.assert(property, { numRuns: 8 });
  });

  function* tree(v, firstDelta) {
    for (let d = firstDelta; d >= 1; d /= 2) v = combine(v, yield* __shfl_down_sync(ALL, v, d));
    return v;
  }

  test.each([
    [16, 8, []],
    [20, 16, WARNING],
  ])('of %i threads from %i is followed through broadcasts, barriers and a second reduction', (count, first, found) => {
    function* broadcast(from, to) {
      const total = yield* __shfl_sync(ALL, yield* tree(from.get(threadIdx.x), first), 0);
      to.set(threadIdx.x, from.get(threadIdx.x) - total);
    }
    function* throughShared(from, to) {
      const slot = shared('float32', 1);
      const total = yield* tree(from.get(threadIdx.x), first);
      yield* __syncthreads();
      if (threadIdx.x === 0) slot.set(0, 2 * total);
      yield* __syncthreads();
      to.set(threadIdx.x, slot.get(0));
    }
    function* twice(from, to) {
      const own = from.get(threadIdx.x);
      const [a, b] = [yield* tree(own, first), yield* tree(own, first)];
      if (threadIdx.x === 0) to.set(0, a + b);
    }
    for (const kernel of [broadcast, throughShared, twice]) {
      const run = inBlock(count, kernel, full(count, 1, dtype), zeros(count, 'float32'));
      expect(run.diagnostics, kernel.name).toMatchObject(found);
    }
  });
});

test.each([
  ['an integer vector', (v) => cuda.make_int2(1, v), (o, to) => to.as('int2').set(0, o)],
  ['a member', (v) => cuda.make_int2(1, v), (o, to) => to.set(0, o.y)],
  ['a constructor', (v) => v, (o, to) => to.as('int2').set(0, cuda.make_int2(0, o))],
  ['a 64-bit integer', BigInt, (o, to) => to.as('long').set(0, o + 1n)],
  ['an atomic', (v) => v, (o, to) => cuda.atomicMax(to, o)],
  ['a conversion', (v) => v, (o, to) => to.set(0, cuda.__float2int_rn(o))],
  ['a branch', (v) => v, (o, to) => to.set(0, o < 0 ? 1 : 2)],
  ['an index', (v) => v, (o, to) => to.set(fmaxf(o, 1), 5)],
])('an absent lane’s value is followed through %s', (_, make, use) => {
  function* kernel(to, source) {
    const other = yield* __shfl_sync(ALL, make(threadIdx.x), source);
    if (threadIdx.x === 0) use(other, to);
  }
  expect(inBlock(2, kernel, zeros(2, 'int32'), 1).diagnostics).toEqual([]);
  expect(inBlock(2, kernel, zeros(2, 'int32'), 2).diagnostics).toMatchObject(WARNING);
});

test('a vote on an absent lane’s value reaches the lane that stores it', () => {
  function* kernel(to) {
    const sorted = yield* cuda.__all_sync(ALL, (yield* __shfl_down_sync(ALL, threadIdx.x, 1)) >= threadIdx.x);
    if (threadIdx.x === 0) to.set(0, sorted);
  }
  expect([20, 32].map((count) => inBlock(count, kernel, empty(1, 'int32')).diagnostics)).toMatchObject([WARNING, []]);
});

test('lanes that have returned, or that the mask leaves out, are absent too', () => {
  function* kernel(to, mask) {
    if (threadIdx.x >= 20) return;
    to.set(threadIdx.x, fmaxf(1, yield* __shfl_down_sync(mask, 1, 1)));
  }
  for (const mask of [ALL, 0xfffff])
    expect(inBlock(32, kernel, empty(20, 'float32'), mask).diagnostics).toMatchObject(WARNING);
});

test('a NaN in the data, and another variable of a lane that holds an undefined one, are not reported', () => {
  function* kernel(from, to) {
    const t = threadIdx.x;
    const own = from.get(t);
    let [total, largest] = [own, own];
    for (let d = 4; d >= 1; d /= 2) {
      total += yield* __shfl_down_sync(ALL, total, d);
      largest = fmaxf(largest, yield* __shfl_down_sync(ALL, largest, d));
    }
    to.set(t, t === 0 ? total + largest : own);
  }
  const run = inBlock(8, kernel, tensor([NaN, 1, 2, 3, 4, 5, 6, 7], 'float32'), empty(8, 'float32'));
  expect([run.output.toArray(), run.diagnostics]).toEqual([[NaN, 1, 2, 3, 4, 5, 6, 7], []]);
});
