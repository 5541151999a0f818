// What the tests of the softmax family and the norms share.
import { randn, tensor, zeros } from 'kernelscope';
import { expect } from 'vitest';
import { inUb } from '../kernels.ts';

export const range = (count, valueAt) => Array.from({ length: count }, (_, i) => valueAt(i));
export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const sizeOf = (dtype) => (dtype === 'float16' ? 2 : 4);
export const padded = (length, dtype) => Math.ceil((length * sizeOf(dtype)) / 32) * (32 / sizeOf(dtype));
export const cut = (values, pitch, length = pitch) =>
  range(values.length / pitch, (row) => values.slice(row * pitch, row * pitch + length));

/** Seeded rows whose values the type holds exactly. */
export const randomRows = (count, length, dtype, seed, mean = 0) =>
  cut(randn(count * length, dtype, { seed, mean }).toArray(), length);
export const laidOut = (rows, pitch, dtype) =>
  tensor(
    rows.flatMap((row) => range(pitch, (i) => row[i] ?? 0)),
    dtype,
  );
/** A 32-byte block for each value. */
export const inBlocks = (values, dtype) => values.flatMap((value) => Array(32 / sizeOf(dtype)).fill(value));

/** Within a few roundings of the type, relative to each value and to the largest. */
export function expectClose(actual, expected, dtype, slack = 1) {
  const [got, wanted] = [actual.flat(), expected.flat()];
  const unit = slack * (dtype === 'float16' ? 2 ** -10 : 2 ** -19);
  const floor = Math.max(...wanted.map(Math.abs)) / 4;
  expect(got.length).toBe(wanted.length);
  const at = wanted.findIndex((value, i) => !(Math.abs(got[i] - value) <= unit * (Math.abs(value) + floor) + 1e-7));
  if (at >= 0) expect(got[at], `element ${at}`).toBe(wanted[at]);
}

/**
 * Runs `body` on named tensors, with a temporary buffer of `bytes` or else none, and gives what each then holds.
 * Copying out is part of the run, so the findings that it causes are apart, in `unset`.
 */
export function run(tensors, bytes, body, device) {
  const names = Object.keys(tensors);
  const named = (values) => Object.fromEntries(names.map((name, i) => [name, values[i]]));
  const kernel = (...locals) => body(named(locals), bytes === undefined ? [] : [locals.at(-1).Alloc('uint8', bytes)]);
  const { run: launch, values } = inUb(Object.values(tensors), kernel, device);
  const messages = (isUnset) =>
    launch.diagnostics
      .filter(({ code }) => (code === 'uninitialised-output') === isUnset)
      .map(({ message }) => message);
  return { ...named(values), findings: messages(false), unset: messages(true), launch };
}

export const blank = (count, dtype = 'float32') => zeros(count, dtype);

/** Rows and their length: one row, ragged ones, whole repeats, long ones, and many. */
export const SHAPES = [
  [1, 5],
  [3, 37],
  [8, 64],
  [5, 200],
  [2, 512],
  [3, 715],
  [41, 16],
];
export const CASES = ['float16', 'float32'].flatMap((dtype) => SHAPES.map(([m, k]) => [dtype, m, k]));
