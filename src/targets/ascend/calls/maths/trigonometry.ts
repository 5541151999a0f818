// Sin, Cos and Tan: take whole multiples of π off the argument, then use a polynomial.
import type { View } from '../../../../machine/view.ts';
import { between } from './domain.ts';
import type { UnaryCall } from './forms.ts';
import { unary } from './method.ts';
import { clip, polynomial, type Steps } from './steps.ts';

const LARGEST_ANGLE = 65504;
/** They add up to π. The leading ones have so few bits that a whole multiple is exact in float. */
const PI_PARTS = [3.140625, 0.0009670257568359375, 6.277114152908325e-7, 1.2164491636212915e-10];
/** What π/2 exceeds its nearest float by. */
const HALF_PI_REST = -4.371139000189375e-8;
/** sin(r) / r, in r². */
const SINE = [2.604926501e-6, -0.0001980894471, 0.00833304934, -0.1666665792, 1];

/** Gives a function that takes k times each of some parts of π off an angle, into `r`. */
const reducer =
  (v: Steps, r: View, k: View, product: View) =>
  (angle: View, parts: readonly number[]): void =>
    parts.forEach((part, i) => {
      v('Muls', product, k, part);
      v('Sub', r, i === 0 ? angle : r, product);
    });

/** dst = (−1)^k · sin r. It overwrites `k`. */
function signedSine(v: Steps, dst: View, r: View, k: View, square: View): void {
  v('Mul', square, r, r);
  // (−1)^k = 4⌊k/2⌋ − 2k + 1.
  v('Muls', dst, k, 0.5);
  v.cast(dst, dst, 'CAST_FLOOR');
  v('Muls', dst, dst, 4);
  v('Muls', k, k, -2);
  v('Add', dst, dst, k);
  v('Adds', dst, dst, 1);
  const sine = k;
  polynomial(v, sine, square, SINE);
  v('Mul', sine, sine, r);
  v('Mul', dst, sine, dst);
}

/** @internal `dst` or `r` may be `x`. */
export function sine(v: Steps, dst: View, [x]: readonly View[], [k, product, r]: readonly View[]): void {
  v('Muls', k, x, 1 / Math.PI);
  v.cast(k, k, 'CAST_ROUND');
  reducer(v, r, k, product)(x, PI_PARTS);
  signedSine(v, dst, r, k, product);
}

/** @internal The sine of x + π/2, which is added once the angle is small. `dst` or `r` may be `x`. */
export function cosine(v: Steps, dst: View, [x]: readonly View[], [k, product, r]: readonly View[]): void {
  const reduce = reducer(v, r, k, product);
  v('Muls', k, x, 1 / Math.PI);
  v('Adds', k, k, 0.5);
  v.cast(k, k, 'CAST_RINT');
  reduce(x, PI_PARTS.slice(0, 2));
  v('Adds', r, r, Math.PI / 2);
  reduce(r, [...PI_PARTS.slice(2), -1.0290623200529979e-13]);
  v('Adds', r, r, HALF_PI_REST);
  signedSine(v, dst, r, k, product);
  clip(v, dst, dst, 1);
}

/** @internal A ratio whose divisor has the factors r ± π/2, each reduced on its own. Without a slice `r`, it works in `x`. */
export function tangent(v: Steps, dst: View, [x]: readonly View[], [k, above, below, r = x]: readonly View[]): void {
  const reduce = reducer(v, r, k, dst);
  const reduceAll = (part: number): void => {
    reduce(r, [part]);
    for (const distance of [above, below]) v('Sub', distance, distance, dst);
  };
  if (r !== x) v('Adds', r, x, 0);
  v('Muls', k, r, 1 / Math.PI);
  v.cast(k, k, 'CAST_RINT');
  reduce(r, PI_PARTS.slice(0, 2));
  v('Adds', above, r, Math.PI / 2);
  v('Adds', below, r, -Math.PI / 2);
  reduceAll(PI_PARTS[2]);
  v('Adds', above, above, HALF_PI_REST);
  v('Adds', below, below, -HALF_PI_REST);
  reduceAll(PI_PARTS[3]);
  reduceAll(-1.0291767438275201e-13);

  const divisor = k;
  v('Mul', divisor, r, r);
  polynomial(v, dst, divisor, [0.06985208315519988, -6.87115736516342, 61.2036257281109]);
  v('Mul', dst, dst, r);
  v('Adds', divisor, divisor, -24.804892886112675);
  v('Mul', divisor, divisor, above);
  v('Mul', divisor, divisor, below);
  v('Div', dst, dst, divisor);
}

/** sin x in float, for |x| up to 65504. Not in place. Every chip gets the A2's steps. */
export const Sin: UnaryCall = unary('Sin', () => ({
  slices: 3,
  mayReuseSource: true,
  domain: between(-LARGEST_ANGLE, LARGEST_ANGLE, Math.sin),
  steps: sine,
}));

/** cos x in float, for |x| up to 65504. Not in place. Every chip gets the A2's steps. */
export const Cos: UnaryCall = unary('Cos', () => ({
  slices: 3,
  mayReuseSource: true,
  domain: between(-LARGEST_ANGLE, LARGEST_ANGLE, Math.cos),
  steps: cosine,
}));

/** tan x in float, for |x| below 65504. Not in place. Every chip gets the A2's steps. */
export const Tan: UnaryCall = unary('Tan', (isHalf) => ({
  slices: isHalf ? 3 : 4,
  resultApart: true,
  domain: { text: `below ${LARGEST_ANGLE} in size`, holds: (x) => Math.abs(x) < LARGEST_ANGLE, exact: Math.tan },
  steps: tangent,
}));
