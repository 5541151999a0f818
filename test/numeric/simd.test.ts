import { f16round, Float16Array } from '@petamoriken/float16';
import { expect, it } from 'vitest';
import { loops } from '../../src/numeric/simd/module.ts';
import { Lanes, Operation } from '../../src/numeric/simd/operations.ts';
import { stage } from '../../src/numeric/simd/stage.ts';

const COUNT = 2 ** 16;
const { bytes, a, b, dst } = stage();
const data = new DataView(bytes.buffer);
const HALVES = Float64Array.from(new Float16Array(Uint16Array.from({ length: COUNT }, (_, bits) => bits).buffer));

const isRounded = (bits, value) => (Number.isNaN(value) ? bits === 0x7e00 : Object.is(HALVES[bits], f16round(value)));

/** The first element of the result that is not `valueAt`'s, or -1. */
const firstWrong = (valueAt) =>
  new Uint16Array(bytes.buffer, dst, COUNT).findIndex((bits, i) => !isRounded(bits, valueAt(i)));

it.each([
  ['Add', (x, y) => x + y],
  ['Mul', (x, y) => x * y],
  ['Div', (x, y) => x / y],
  ['Min', Math.min],
  ['Max', Math.max],
])('%s rounds every half as another library does', (name, formula) => {
  for (const shift of [0, 0x8000, 0x3c01, 0xb7e3]) {
    for (let i = 0; i < COUNT; i++) {
      data.setUint16(a + 2 * i, i, true);
      data.setUint16(b + 2 * i, i + shift, true);
    }
    loops().binary(Operation[name], Lanes.Half, dst, a, b, COUNT);
    expect(firstWrong((i) => formula(HALVES[i], HALVES[(i + shift) % COUNT]))).toBe(-1);
  }
});

it('floats of every exponent become halves as in another library, at ties and beside them', () => {
  for (const lower of [0, 1, 0x0fff, 0x1000, 0x1001, 0x3000, 0x8000, 0xefff, 0xf000]) {
    for (let upper = 0; upper < COUNT; upper++) data.setUint32(a + 4 * upper, upper * 2 ** 16 + lower, true);
    loops().unary(Operation.Copy, Lanes.Half, Lanes.Float, dst, a, 0, COUNT);
    expect(firstWrong((i) => data.getFloat32(a + 4 * i, true))).toBe(-1);
  }
});
