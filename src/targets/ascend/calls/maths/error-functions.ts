// Erf and Erfc, each from a ratio of two polynomials.
import type { UnaryCall } from './forms.ts';
import { unary } from './method.ts';
import { clip, monicPolynomial, polynomial, subtractFrom } from './steps.ts';

/** erf(x) / x, in x². */
const ERF_NUMERATOR = [0.053443748819, 7.5517016694, 101.62808918, 1393.8061484, 5063.791506, 29639.384698];
const ERF_DENOMINATOR = [31.212858877, 398.56963806, 3023.124815, 13243.365831, 26267.224157];

/** erfc(x) · e^(x²), in x. */
const ERFC_NUMERATOR = [
  1.73531368e-8, -9.856738394e-7, 2.517003236e-5, -3.848015171e-4, 0.5681528564, 5.245623129, 21.0774071, 42.12761755,
  43.80524149,
];
const ERFC_DENOMINATOR = [9.349684299, 37.56930664, 80.58268949, 91.55653738, 43.80524152];

/** The error function, as a ratio of two polynomials in float, with x clamped to ±3.92. Not in place. */
export const Erf: UnaryCall = unary('Erf', () => ({
  slices: 3,
  narrowing: 'CAST_ROUND',
  steps(v, dst, [x], [square, p, q]) {
    clip(v, dst, x, 3.92);
    v('Mul', square, dst, dst);
    polynomial(v, p, square, ERF_NUMERATOR);
    v('Mul', p, p, dst);
    monicPolynomial(v, q, square, ERF_DENOMINATOR);
    v('Div', dst, p, q);
  },
}));

/** 1 − erf x in float, without that subtraction, and with x clamped to ±10. Not in place. Every chip gets the A2's steps. */
export const Erfc: UnaryCall = unary('Erfc', () => ({
  slices: 5,
  narrowing: 'CAST_ROUND',
  steps(v, dst, [x], [size, offset, tail, p, q]) {
    const sign = dst;
    clip(v, dst, x, 10);
    v('Abs', size, dst);
    v('Adds', size, size, 2 ** -62);
    v('Div', sign, dst, size);
    // The vendor's steps clamp the size again, and never read that.
    v('Mins', offset, size, 10);
    polynomial(v, p, size, ERFC_NUMERATOR);
    monicPolynomial(v, q, size, ERFC_DENOMINATOR);
    v('Div', tail, p, q);
    v('Mul', size, size, size);
    v('Muls', size, size, -1);
    v('Exp', size, size);
    v('Mul', tail, size, tail);
    // erfc(−x) = 2 − erfc(x).
    subtractFrom(v, offset, 1, sign);
    v('Mul', tail, tail, sign);
    v('Add', dst, tail, offset);
  },
}));
