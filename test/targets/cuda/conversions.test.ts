import fc from 'fast-check';
import { cast, empty, tensor, zeros } from 'kernelscope';
import * as cuda from 'kernelscope/cuda';
import { describe, expect, test } from 'vitest';
import { inBlock, line, range } from './helpers.ts';

const { make_float2, make_int1, make_uchar4, threadIdx, truncf } = cuda;
const [INT_MAX, INT_MIN, UINT_MAX] = [2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1];
const [LONG_MAX, LONG_MIN, ULONG_MAX] = [2n ** 63n - 1n, -(2n ** 63n), 2n ** 64n - 1n];

// Worked out from the PTX that nvcc 13.0 emits for each cast, and from the PTX manual's rules for `cvt.rzi`.
const FLOATS = [1.9, -1.5, -1, 300.5, -200.5, 3e9, 1e10, -1e10, 1e30, -Infinity, NaN];
const FROM_FLOAT = {
  char: [1, -1, -1, 44, 56, -1, -1, 0, -1, 0, 0],
  uchar: [1, 0, 0, 44, 0, 0, 255, 0, 255, 0, 0],
  short: [1, -1, -1, 300, -200, -1, -1, 0, -1, 0, 0],
  ushort: [1, 0, 0, 300, 0, 24064, 65535, 0, 65535, 0, 0],
  int: [1, -1, -1, 300, -200, INT_MAX, INT_MAX, INT_MIN, INT_MAX, INT_MIN, 0],
  uint: [1, 0, 0, 300, 0, 3e9, UINT_MAX, 0, UINT_MAX, 0, 0],
  long: [1, -1, -1, 300, -200, 3e9, 1e10, -1e10, LONG_MAX, LONG_MIN, LONG_MIN].map(BigInt),
  ulong: [1, 0, 0, 300, 0, 3e9, 1e10, 0, ULONG_MAX, 0, 2n ** 63n].map(BigInt),
};

/** What `convert` makes of each value, read from a tensor of `dtype`. */
function converted(values, dtype, convert) {
  const results = [];
  const kernel = (from, scratch) =>
    void (results[threadIdx.x] = convert(from.get(threadIdx.x), scratch.offset(threadIdx.x)));
  const run = inBlock(values.length, kernel, tensor(values, dtype), zeros(values.length, 'int64'));
  expect(run.diagnostics).toEqual([]);
  return results;
}

const stored = (type) => (value, slot) => (slot.as(type).set(0, value), slot.as(type).get(0));

describe.each(Object.entries(FROM_FLOAT))('a float becomes a %s', (type, expected) => {
  test('in a store', () => expect(converted(FLOATS, 'float32', stored(type))).toEqual(expected));

  test('in a constructor, an assignment to a member and a stored plain object', () => {
    const make = cuda[`make_${type}1`];
    const assign = (x) => Object.assign(make(0), { x }).x;
    expect(converted(FLOATS, 'float32', (x) => make(x).x)).toEqual(expected);
    expect(converted(FLOATS, 'float32', assign)).toEqual(expected);
    expect(converted(FLOATS, 'float32', (x, slot) => stored(`${type}1`)({ x }, slot).x)).toEqual(expected);
  });
});

test.each(['int', 'uint', 'ulong'])('a float operand of an atomic becomes a %s', (type) => {
  for (const atomic of [cuda.atomicAdd, cuda.atomicExch, cuda.atomicOr, (p, x) => cuda.atomicCAS(p, 0, x)]) {
    const update = (x, slot) => (atomic(slot.as(type), x), slot.as(type).get(0));
    expect(converted(FLOATS, 'float32', update)).toEqual(FROM_FLOAT[type]);
  }
});

test('a double NaN sets the top bit of 32, and a half saturates at 8 and 16 bits', () => {
  expect(converted([NaN, 2 ** 31 + 1], 'float64', stored('int'))).toEqual([INT_MIN, INT_MAX]);
  expect(converted([NaN, -7], 'float64', stored('uint'))).toEqual([2 ** 31, 0]);
  for (const dtype of ['float16', 'bfloat16']) {
    expect(converted([300, -200, NaN], dtype, stored('char'))).toEqual([127, -128, 0]);
    expect(converted([300, -200], dtype, stored('uchar'))).toEqual([255, 0]);
    expect(converted([40000], dtype, stored('short'))).toEqual([32767]);
  }
  expect(converted([300], 'float16', (x, slot) => stored('uchar')(cuda.__half2float(x), slot))).toEqual([44]);
});

test('a whole float stays a float through calls, vectors, shared memory and shuffles', () => {
  function* kernel(from, to) {
    const tile = cuda.shared('float32', 1);
    const own = threadIdx.x === 1 ? from.as('float2').get(0).y : 0;
    const shuffled = yield* cuda.__shfl_sync(0b11, own, 1);
    if (threadIdx.x === 1) return;
    tile.set(0, -4);
    [shuffled, tile.get(0), cuda.roundf(-5.2), make_float2(-6, 0).x].forEach((value, i) => to.set(i, value));
  }
  const run = inBlock(2, kernel, tensor([1, -3], 'float32'), empty(4, 'uint32'));
  expect([run.output.toArray(), run.diagnostics]).toEqual([[0, 0, 0, 0], []]);
});

test('a fraction is a float on the host too', () => {
  expect({ ...make_uchar4(-1.5, 300.5, Infinity, NaN) }).toEqual({ x: 0, y: 44, z: 255, w: 0 });
  expect([1e10, 2 ** 31, 2 ** 32, 2 ** 32 + 1].map((x) => make_int1(x).x)).toEqual([INT_MAX, INT_MIN, 0, 1]);
});

describe('integers still wrap, with no finding', () => {
  test('from a tensor of any integer type to any other', () => {
    const types = {
      int8: Int8Array,
      uint8: Uint8Array,
      int16: Int16Array,
      uint16: Uint16Array,
      int32: Int32Array,
      uint32: Uint32Array,
    };
    const dtype = fc.constantFrom(...Object.keys(types));
    const property = fc.property(fc.integer(), dtype, dtype, (value, from, to) => {
      const source = types[from].of(value)[0];
      expect(converted([source], from, stored(to))).toEqual([types[to].of(source)[0]]);
    });
    fc.assert(property);
    expect(converted([1e10], 'int64', stored('int'))).toEqual([1410065408]);
  });

  test('in hashes, sums and atomics', () => {
    expect(converted([7, 12345], 'int32', (x, slot) => stored('uint')(x * 2654435761, slot))).toEqual(
      [7, 12345].map((x) => Math.imul(x, 2654435761) >>> 0),
    );
    expect(converted([2e9], 'int32', (x, slot) => stored('int')(5 * x, slot))).toEqual([1410065408]);
  });

  test('beside floats: packed bytes, a sentinel, and an explicit conversion', () => {
    const packed = (x, slot) => stored('uint')((x * 255) << 24, slot);
    expect(converted([1], 'float32', packed)).toEqual([0xff000000]);
    expect(converted([0.5], 'float32', () => ({ ...make_uchar4(256, 257, -1, 300) }))).toEqual([
      { x: 0, y: 1, z: 255, w: 44 },
    ]);
    expect(converted([-3], 'float32', (x, slot) => stored('uchar')(cuda.__float2int_rz(x), slot))).toEqual([253]);
  });
});

test.each([
  ['a literal', 1, () => 1e10, 'int32', INT_MAX, INT_MAX, 1410065408],
  ['a large float, scaled', 2e9, (x) => 2 * x, 'int32', INT_MAX, INT_MAX, 4e9 - 2 ** 32],
  ['a small float, scaled', -1, (x) => 255 * x, 'uint8', 0, 0, 1],
  ['a small float, shifted', 1, (x) => x - 256, 'uint8', 1, 0, 1],
  ['a hash beside floats', 1, () => 2 ** 32 + 5, 'uint32', 5, UINT_MAX, 5],
])(
  '%s could be either, so it is reported, and both fixes settle it',
  (_, input, compute, dtype, guess, float, integer) => {
    const [plain, ...fixed] = [(x) => x, truncf, (x) => cast(dtype, x)].map((fix) =>
      inBlock(1, (from, to) => to.set(0, fix(compute(from.get(0)))), tensor([input], 'float32'), empty(1, dtype)),
    );
    expect(plain.output.toArray()).toEqual([guess]);
    expect(plain.diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringMatching(/truncf.*cast/) }]);
    expect(fixed.map((run) => [...run.output.toArray(), ...run.diagnostics])).toEqual([[float], [integer]]);
  },
);

describe('the threads that share a conversion settle its type together', () => {
  const mapped = (values, from, to, body) =>
    inBlock(
      values.length,
      (x, out) => body(x.get(threadIdx.x), out, threadIdx.x),
      tensor(values, from),
      zeros(values.length, to),
    );
  const outcome = (run) => [run.output.toArray(), run.diagnostics];

  test.each([
    ['uint32', UINT_MAX],
    ['uint8', 255],
  ])('a sentinel for %s is an integer in a thread that has loaded -1.0', (dtype, ones) => {
    const run = mapped([-1, -0.5, 2, -1], 'float32', dtype, (x, out, t) => out.set(t, x < 0 ? -1 : t));
    expect(outcome(run)).toEqual([[ones, ones, 2, ones], []]);
  });

  test('so is the step of a counter', () => {
    const run = mapped([-1, -2, 3], 'float32', 'uint32', (x, out) => cuda.atomicAdd(out, x < 0 ? -1 : 10));
    expect(outcome(run)).toEqual([[8, 0, 0], []]);
  });

  test('a sentinel stays an integer beside fractions that fit', () => {
    const run = mapped([-1, -3, 1], 'float32', 'uint8', (x, out, t) => (x < 0 ? out.set(t, -1) : out.set(t, 2.5 * x)));
    expect(outcome(run)).toEqual([[255, 255, 2], []]);
  });

  test('a -1 that always equals a loaded float is reported, and both fixes settle it', () => {
    const [plain, ...fixed] = [(x) => x, truncf, (x) => cast('uint8', x)].map((fix) =>
      mapped([-1, 1], 'float32', 'uint8', (x, out, t) => out.set(t, fix(x < 0 ? -1 : 1))),
    );
    expect(plain.diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('-1 to uint8') }]);
    expect(fixed.map(outcome)).toEqual([
      [[0, 1], []],
      [[255, 1], []],
    ]);
  });

  test('a filter’s negative results saturate, whole or not, and the member beside them wraps', () => {
    const pixels = [0, 1, 2, 3, 4, 5, 200];
    const filtered = (x) => 1.5 * x - 7;
    const run = mapped(pixels, 'uint8', 'uint8', (x, out, t) => out.set(t, filtered(x)));
    expect(outcome(run)).toEqual([[0, 0, 0, 0, 0, 0, 293 - 256], []]);
    const packed = mapped(pixels, 'uint8', 'uint32', (x, out, t) =>
      out.as('uchar4').set(t, make_uchar4(filtered(x), 0, 0, -1)),
    );
    expect(packed.output.toArray().slice(0, 6)).toEqual(new Array(6).fill(0xff000000));
  });

  test('packed nibbles wrap even when the byte equals a loaded float, and the warning stays', () => {
    const run = mapped([-1, -2, -8], 'float32', 'uint8', (x, out, t) => out.set(t, (x << 4) | (x & 15)));
    expect(outcome(run)).toMatchObject([[0xff, 0xee, 0x88], [{ message: expect.stringContaining('for an integer') }]]);
  });

  test('a generator seeded by the thread’s index wraps, even where float32 holds its product', () => {
    const next = (t) => (t + 4000) * 1664525 + 1013904223;
    const run = inBlock(1024, (out) => out.set(threadIdx.x, next(threadIdx.x)), empty(1024, 'uint32'));
    expect(outcome(run)).toEqual([range(1024, (t) => Number(BigInt(next(t)) % 2n ** 32n)), []]);
  });

  test('full scale saturates in fixed point, but the constant 0x80000000 wraps', () => {
    const samples = [1, -1, 0.75];
    const scaled = mapped(samples, 'float32', 'int32', (x, out, t) => out.set(t, x * 2 ** 31));
    expect(outcome(scaled)).toMatchObject([[INT_MAX, INT_MIN, 0x60000000], [{ severity: 'warning' }]]);
    const constant = mapped(samples, 'float32', 'int32', (_, out, t) => out.set(t, 0x80000000));
    expect(outcome(constant)).toEqual([[INT_MIN, INT_MIN, INT_MIN], []]);
  });

  test.each([
    ['int32', [0.25, 1.125, -1.25], (x) => Math.round(x * INT_MAX), [2 ** 29, INT_MAX, INT_MIN]],
    ['int32', [3.5, -2.25], (x) => x * 1e9, [INT_MAX, INT_MIN]],
    ['uint32', [-0.25, 0.5, -2.75], (x) => x * 100, [0, 50, 0]],
    ['uint32', [-0.25, 0.5, -2.25], Math.floor, [0, 0, 0]],
    ['uint32', [0.25, 1, -0.375], (x) => x * 2 ** 32, [2 ** 30, UINT_MAX, 0]],
    ['uint8', [0.5, -0.003, -0.25], (x) => Math.round(x * 255), [128, 0, 0]],
  ])('a float that was scaled or rounded saturates as %s, with a warning: %j', (dtype, values, scale, expected) => {
    const run = mapped(values, 'float32', dtype, (x, out, t) => (line(1), out.set(t, scale(x))));
    line(0);
    expect(outcome(run)).toMatchObject([expected, [{ message: expect.stringContaining('taken for a float') }]]);
  });

  test.each([0, 1])('two statements keep their own types, with line numbers or without (%i)', (numbered) => {
    const run = inBlock(
      1,
      (out) => [-1.5, -2, -3].forEach((value, i) => (line(numbered * (i + 1)), out.set(i, value))),
      empty(3, 'uint8'),
    );
    line(0);
    expect(run.output.toArray()).toEqual([0, 254, 253]);
  });
});
