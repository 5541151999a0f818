// Asin, Acos and Atan, from short Taylor series.
import type { View } from '../../../../machine/view.ts';
import type { UnaryCall } from './forms.ts';
import { unary, type Method } from './method.ts';
import { clip, continueHorner, polynomial, retyped, signByDivision, subtractFrom, type Steps } from './steps.ts';

/** asin(x) / x and atan(x) / x, in x². */
const ARCSINE = [143 / 10240, 231 / 13312, 63 / 2816, 35 / 1152, 5 / 112, 3 / 40, 1 / 6, 1];
const ARCTANGENT = [1 / 13, -1 / 11, 1 / 9, -1 / 7, 1 / 5, -1 / 3, 1];

/** x times a polynomial in x². */
function oddSeries(v: Steps, dst: View, x: View, square: View, [first, second, ...rest]: readonly number[]): void {
  v('Mul', square, x, x);
  v('Mul', dst, x, x);
  v('Muls', dst, dst, first);
  v('Adds', dst, dst, second);
  continueHorner(v, dst, square, rest);
  v('Mul', dst, dst, x);
}

/** The series for the arcsine of √square. It leaves that root in `square`. */
function arcsineOfRoot(v: Steps, dst: View, square: View): void {
  const [first, second, ...rest] = ARCSINE;
  v('Muls', dst, square, 1);
  v('Muls', dst, dst, first);
  v('Adds', dst, dst, second);
  continueHorner(v, dst, square, rest);
  v('Sqrt', square, square);
  v('Mul', dst, dst, square);
}

/** Zeroes `near` where `size` is 1/√2 or more, and turns `size` into 1 there and 0 elsewhere. */
function splitAtDiagonal(v: Steps, near: View, size: View, whole: View): void {
  v('Mins', size, size, Math.SQRT1_2);
  v('Adds', size, size, -Math.SQRT1_2);
  v.cast(whole, size, 'CAST_FLOOR');
  v.cast(size, whole);
  v('Muls', size, size, -1);
  v('Mul', near, near, size);
  subtractFrom(v, size, 1, size);
}

/** Up to 1/√2 it is the series of |x|, and from there π/2 less the series of √(1 − x²). */
function floatArcsine(v: Steps, dst: View, x: View, [size, far]: readonly View[]): void {
  v('Mul', far, x, x);
  subtractFrom(v, far, 1, far);
  v('Sqrt', dst, far);
  oddSeries(v, far, dst, size, ARCSINE);
  subtractFrom(v, far, Math.PI / 2, far);
  v('Mul', size, x, x);
  arcsineOfRoot(v, dst, size);
  splitAtDiagonal(v, dst, size, retyped(size, 'int32'));
  v('Mul', far, far, size);
  v('Add', dst, dst, far);
  const sign = far;
  signByDivision(v, sign, x, size);
  v('Mul', dst, dst, sign);
}

/** The same, with the series of |x| in half. The result also stays in the first slice, as float. */
function halfArcsine(v: Steps, dst: View, x: View, [sum, wide, halves]: readonly View[]): void {
  const [scratch, size] = [0, 2 * x.count].map((offset) => retyped(halves, 'float16', offset));
  v.cast(wide, x);
  v('Mul', wide, wide, wide);
  subtractFrom(v, wide, 1, wide);
  arcsineOfRoot(v, sum, wide);
  subtractFrom(v, sum, Math.PI / 2, sum);
  v('Abs', size, x);
  oddSeries(v, dst, size, scratch, ARCSINE);
  splitAtDiagonal(v, dst, size, retyped(scratch, 'int8'));
  v.cast(wide, size);
  v('Mul', sum, sum, wide);
  v.cast(wide, dst);
  v('Add', sum, wide, sum);
  signByDivision(v, scratch, x, size);
  v.cast(wide, scratch);
  v('Mul', sum, sum, wide);
  v.cast(dst, sum);
}

/** Past ±1 the root makes the result NaN, which is right, so no domain is checked. */
const arcsine = (isHalf: boolean): Method => ({
  slices: isHalf ? 3 : 2,
  spareSlices: isHalf ? 0 : 2,
  inFloat: false,
  sliceType: 'float32',
  steps: (v, dst, [x], slices) => (isHalf ? halfArcsine : floatArcsine)(v, dst, x, slices),
});

/** asin x, from a series that is 6e-5 off near ±0.707. Not in place. Every chip gets the A2's steps. */
export const Asin: UnaryCall = unary('Asin', arcsine);

/** π/2 − Asin(x), with its error. Not in place. Every chip gets the A2's steps. */
export const Acos: UnaryCall = unary('Acos', (isHalf) => ({
  ...arcsine(isHalf),
  lacksLastBarrier: true,
  steps(v, dst, inputs, slices) {
    arcsine(isHalf).steps(v, dst, inputs, slices);
    const angle = isHalf ? slices[0] : dst;
    v('Adds', angle, angle, -Math.PI / 2);
    v('Muls', angle, angle, -1);
    if (isHalf) v.cast(dst, angle);
  },
}));

/** dst = |tan(atan x − π/8)|. */
function turnByEighth(v: Steps, dst: View, x: View, scratch: View): void {
  const tangent = Math.SQRT2 - 1;
  polynomial(v, dst, x, [tangent, 1]);
  v('Adds', scratch, x, -tangent);
  v('Div', dst, scratch, dst);
  v('Abs', dst, dst);
}

/** atan x in float, with x clamped to ±10000, so it ends 1e-4 short of π/2. Not in place. Every chip gets the A2's steps. */
export const Atan: UnaryCall = unary('Atan', () => ({
  slices: 5,
  steps(v, dst, [x], [a, clamped, size, b, square]) {
    // The series starts from 0, π/8, π/4 and 3π/8. Each errs upwards, so the least is the best.
    const short = ARCTANGENT.slice(2);
    clip(v, clamped, x, 10000);
    v('Abs', size, clamped);
    oddSeries(v, dst, size, square, short);

    turnByEighth(v, a, size, b);
    oddSeries(v, b, a, square, short);
    v('Adds', b, b, Math.PI / 8);
    v('Min', dst, dst, b);

    v('Adds', b, size, 1);
    v('Adds', a, size, -1);
    v('Div', a, a, b);
    v('Abs', a, a);
    oddSeries(v, b, a, square, short);
    v('Adds', b, b, Math.PI / 4);
    v('Min', dst, dst, b);

    turnByEighth(v, b, a, square);
    oddSeries(v, a, b, square, ARCTANGENT);
    v('Adds', a, a, Math.PI / 8);
    v('Adds', a, a, Math.PI / 4);
    v('Min', dst, dst, a);

    signByDivision(v, a, clamped, b);
    v('Mul', dst, dst, a);
  },
}));
