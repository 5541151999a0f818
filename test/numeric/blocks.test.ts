// Whole tensors are converted, generated and mapped a block at a time. Each is held here to its definition by element.
import fc from 'fast-check';
import { randn, reference, tensor, uniform } from 'kernelscope';
import { expect, test } from 'vitest';
import { BLOCK } from '../../src/numeric/blocks.ts';
import { decode, encode, shortValues } from '../../src/numeric/codec.ts';
import { BYTES, DTYPES, isFloat } from '../../src/numeric/dtype.ts';
import { loops } from '../../src/numeric/simd/module.ts';
import { Tensor } from '../../src/numeric/tensor.ts';

const dtypes = fc.constantFrom(...DTYPES);
const sizes = fc.constantFrom(0, 1, 2, 7, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK + 3);
const firstDifference = (a, b) => (a.length === b.length ? a.findIndex((value, i) => !Object.is(value, b[i])) : 0);

/** Bytes that start `offset` into their buffer, as those of a loaded file may. */
function tensorAt(offset, dtype, bytes) {
  const buffer = new Uint8Array(offset + bytes.length);
  buffer.set(bytes, offset);
  return new Tensor(dtype, [bytes.length / BYTES[dtype]], buffer.subarray(offset));
}

test('a tensor has the bytes that converting each value gives', () => {
  const values = fc.array(fc.oneof(fc.double(), fc.float(), fc.double({ min: -7e4, max: 7e4 })), { minLength: 1 });
  const property = fc.property(dtypes, sizes, values, (dtype, size, some) => {
    const valueAt = (i) => some[i % some.length];
    expect(firstDifference(Tensor.build(dtype, [size], valueAt).bytes, encode(size, dtype, valueAt))).toBe(-1);
  });
  fc.assert(property, { numRuns: 200 });
});

test.each(['float16', 'bfloat16'])('%s rounds every value, midpoint and near miss as one value does', (dtype) => {
  const all = shortValues(dtype);
  const values = [...all].flatMap((value, i) => {
    const middle = Number.isFinite(all[i + 1]) ? (value + all[i + 1]) / 2 : value + (value - all[i - 1]) / 2;
    return [value, middle, middle * (1 + 2 ** -52), middle * (1 - 2 ** -52)];
  });
  const expected = encode(values.length, dtype, (i) => values[i]);
  expect(firstDifference(tensor(values, dtype).bytes, expected)).toBe(-1);
});

test('map and astype see each value with its index, wherever the bytes lie', () => {
  const property = fc.property(dtypes, sizes, fc.nat(8), fc.integer(), (dtype, size, offset, seed) => {
    const x = tensorAt(offset, dtype, uniform(size * BYTES[dtype], 'uint8', { seed, high: 256 }).bytes);
    const values = decode(x.bytes, dtype);
    const expected = values.map((value, i) => value - i);
    expect(firstDifference(x.map((value, i) => value - i).toArray(), expected)).toBe(-1);
    expect(firstDifference(x.astype('float64').toArray(), values)).toBe(-1);
  });
  fc.assert(property);
});

test.each(['float16', 'bfloat16', 'int16', 'uint16', 'float32'])('a reference of much %s is its formula', (dtype) => {
  const [bytes, gate] = [1, 2].map((seed) => uniform(70_001 * BYTES[dtype], 'uint8', { seed, high: 256 }).bytes);
  for (const offset of [0, 1, 2]) {
    const expected = decode(bytes, dtype).map((value) => 1 / (1 + Math.exp(-value)));
    expect(firstDifference(reference.sigmoid(tensorAt(offset, dtype, bytes)).toArray(), expected)).toBe(-1);
  }
  const [x, gates] = [bytes, gate].map((each) => tensorAt(0, dtype, each));
  const gelus = reference.gelu(gates, { approximate: 'tanh' }).toArray();
  const products = x.toArray().map((value, i) => value * gelus[i]);
  expect(firstDifference(reference.geglu(x, gates).toArray(), products)).toBe(-1);
});

/** sfc32, one value at a time. */
function sfc32(seed) {
  const state = Int32Array.of(0, seed, Math.floor(seed / 2 ** 32), 1);
  const next = () => {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result;
  };
  for (let i = 0; i < 12; i++) next();
  return () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
}

/** Marsaglia's polar method. */
function* normals(random) {
  for (;;) {
    const [u, v] = [2 * random() - 1, 2 * random() - 1];
    const square = u * u + v * v;
    if (square < 1 && square > 0) yield* [u, v].map((w) => w * Math.sqrt((-2 * loops().log(square)) / square));
  }
}

test('randn and uniform give the numbers of their generator, drawn one by one', () => {
  const property = fc.property(dtypes, sizes, fc.maxSafeInteger(), (dtype, size, seed) => {
    const [random, normal] = [sfc32(seed), normals(sfc32(seed))];
    const bell = encode(size, dtype, () => 3 + 40 * normal.next().value);
    expect(firstDifference(randn(size, dtype, { seed, mean: 3, std: 40 }).bytes, bell)).toBe(-1);
    const flat = encode(size, dtype, () => (isFloat(dtype) ? Number : Math.floor)(-9 + 100 * random()));
    expect(firstDifference(uniform(size, dtype, { seed, low: -9, high: 91 }).bytes, flat)).toBe(-1);
  });
  fc.assert(property);
});
