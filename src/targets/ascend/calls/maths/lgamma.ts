// Lgamma. Every range's formula is worked out for every element, and masks pick the one that counts.
import type { View } from '../../../../machine/view.ts';
import type { CountedCall } from './forms.ts';
import { unary, type Method } from './method.ts';
import { chooser, masksIn, polynomial, subtractFrom, type Steps } from './steps.ts';
import { sine } from './trigonometry.ts';

/** For x below 0.7: (1/Γ(x) − x) / x². */
const SMALL = [
  0.00358751555905, -0.00547128543258, -0.0446271263063, 0.167317703366, -0.0421359799802, -0.655867278576,
  0.577215373516,
];
/** ln Γ(x) / t, where t is 1 − x, and then x − 2. */
const NEAR_ONE = [
  0.0458826646209, 0.103739671409, 0.122803635895, 0.127524212003, 0.143216684461, 0.169343575835, 0.207407936454,
  0.27058750391, 0.400685429573, 0.82246696949, 0.577215671539,
];
const NEAR_TWO = [
  4.95984932058e-5, -0.000220894842641, 0.000541314249858, -0.00120451697148, 0.00288425176404, -0.00738275796175,
  0.0205813199282, -0.067352488637, 0.322467029095, 0.422784328461,
];
/** ln Γ(x) − t, in t = x − 3. */
const NUMERATOR = [-748.890319824, -12349.7421875, -41061.375, -48310.6640625, -143033.40625];
const DENOMINATOR = [-259.250976562, -10777.1796875, -92685.046875, -206353.578125];
/** x times the tail of Stirling's series, in 1/x². */
const STIRLING = [0.000777830660809, -0.00277765537612, 0.0833332762122];
/** (sin r − r) / r³ and cos r, in r², for |r| up to π/4. */
const SINE = [-0.00019574658654164523, 0.00833270326256752, -0.16666662693023682];
const COSINE = [0.000024279579520225525, -0.0013887860113754869, 0.04166672751307487, -0.4999999701976776, 1];
/** Below this size, Γ(x) is 1/x. */
const TINY = 9.99999968266e-20;

/** sum = ln Γ(x), for x of 0 or more. */
function positiveFloat(
  v: Steps,
  sum: View,
  x: View,
  [a, b, c, d]: readonly View[],
  [mask, other]: readonly View[],
): void {
  const { test, addWhere } = chooser(v, a);
  const within = (low: number, high: number): void => {
    test(mask, x, 'LT', high);
    test(other, x, 'GE', low);
    v.logic('And', mask, other, mask);
  };
  const addNear = (coefficients: readonly number[]): void => {
    polynomial(v, b, a, coefficients);
    v('Mul', b, b, a);
    addWhere(mask, sum, b);
  };
  v.fill(sum, 0);

  test(mask, x, 'LT', 0.7);
  polynomial(v, a, x, SMALL);
  v('Mul', a, a, x);
  v('Mul', a, a, x);
  v('Add', a, a, x);
  v('Ln', a, a);
  v('Muls', a, a, -1);
  addWhere(mask, sum, a);

  within(0.7, 1.5);
  subtractFrom(v, a, 1, x);
  addNear(NEAR_ONE);

  within(1.5, 3);
  v('Adds', a, x, -2);
  addNear(NEAR_TWO);

  within(3, 5.8);
  v('Adds', a, x, -3);
  polynomial(v, b, a, NUMERATOR);
  polynomial(v, c, a, DENOMINATOR);
  v('Div', c, b, c);
  v('Add', c, c, a);
  addWhere(mask, sum, c);

  // (x − ½) ln x is added in two halves, so that it does not overflow before x is taken off.
  within(5.8, Infinity);
  v('Ln', a, x);
  v('Muls', a, a, 0.5);
  v('Adds', b, x, -0.5);
  v('Mul', b, b, a);
  v('Reciprocal', c, x);
  v('Mul', d, c, c);
  polynomial(v, a, d, STIRLING);
  v('Mul', a, a, c);
  v('Adds', a, a, 0.91893851757);
  v('Add', a, a, b);
  v('Add', a, a, b);
  v('Sub', a, a, x);
  addWhere(mask, sum, a);

  test(mask, x, 'GE', Infinity);
  addWhere(mask, sum, x);
}

/** sum = ln |Γ(−x)| = ln π − ln(x |sin πx|) − ln Γ(x), where `positive` holds the last term. */
function reflectedFloat(
  v: Steps,
  sum: View,
  x: View,
  [a, b, c, positive]: readonly View[],
  [mask, other]: readonly View[],
): void {
  const { test, addWhere } = chooser(v, a);
  v.fill(sum, 0);
  test(mask, x, 'LT', TINY);
  v('Ln', a, x);
  v('Muls', a, a, -1);
  addWhere(mask, sum, a);

  // πx is n quarter turns and a rest, of which an odd n takes the cosine and an even one the sine.
  v('Add', b, x, x);
  v('Adds', b, b, 0.5);
  v.cast(b, b, 'CAST_FLOOR');
  v('Muls', c, b, 0.5);
  v.cast(c, c, 'CAST_FLOOR');
  v('Muls', c, c, 2);
  v('Sub', c, b, c);
  test(mask, c, 'GE', 0.5);
  v.logic('Not', other, mask);
  v('Muls', b, b, -0.5);
  v('Add', b, b, x);
  v('Muls', b, b, Math.PI);
  v('Mul', c, b, b);
  polynomial(v, a, c, SINE);
  v('Mul', a, a, c);
  v('Mul', a, a, b);
  v('Add', a, a, b);
  v.fill(b, 0);
  addWhere(other, b, a);
  polynomial(v, a, c, COSINE);
  addWhere(mask, b, a);

  v('Abs', a, b);
  v('Mul', c, a, x);
  v('Ln', a, c);
  subtractFrom(v, a, Math.log(Math.PI), a);
  v('Muls', b, positive, -1);
  v('Add', b, a, b);

  // That holds away from the poles, where the result is infinite.
  v.cast(a, x, 'CAST_FLOOR');
  v('Compare NE', mask, a, x);
  test(other, c, 'LT', Infinity);
  v.logic('And', mask, other, mask);
  test(other, x, 'GE', TINY);
  v.logic('And', mask, other, mask);
  addWhere(mask, sum, b);
  v.logic('Not', other, mask);
  test(mask, x, 'GE', TINY);
  v.logic('And', other, other, mask);
  v.fill(b, Infinity);
  addWhere(other, sum, b);
}

/** Sets `mask` where neither of two others is set. It overwrites the second. */
function neither(v: Steps, mask: View, first: View, second: View): void {
  v.logic('Not', mask, first);
  v.logic('Not', second, second);
  v.logic('And', mask, mask, second);
}

const FLOAT: Method = {
  slices: 8,
  mayReuseSource: true,
  steps(v, dst, [x], [a, b, c, negative, positive, size, bits, zeros]) {
    const masks = masksIn(bits);
    const [isNan, , isPositive, isNegative] = masks;
    const { test, addWhere } = chooser(v, a);
    test(isPositive, x, 'GE', 0);
    test(isNegative, x, 'LT', 0);
    v('Abs', size, x);
    v.fill(zeros, 0);
    positiveFloat(v, positive, size, [a, b, c, negative], masks);
    v.fill(dst, 0);
    addWhere(isPositive, dst, positive);
    reflectedFloat(v, negative, size, [a, b, c, positive], masks);
    addWhere(isNegative, dst, negative);
    neither(v, isNan, isPositive, isNegative);
    addWhere(isNan, dst, size);
  },
};

/** ln Γ(z) = ln(2π/z) / 2 + z (ln(z + 1/(12z − 0.1/z)) − 1) at z = x + 4, less ln x to ln(x + 3). */
function positiveHalf(v: Steps, dst: View, x: View, [z, a, b, c]: readonly View[]): void {
  v('Adds', z, x, 4);
  v.fill(dst, 1);
  v('Div', dst, dst, z);
  v('Muls', a, dst, Math.PI);
  v('Muls', a, a, 2);
  v('Ln', a, a);
  v('Muls', a, a, 0.5);
  v('Muls', b, dst, -0.1);
  v('Muls', c, z, 12);
  v('Add', c, c, b);
  v.fill(dst, 1);
  v('Div', c, dst, c);
  v('Add', c, c, z);
  v('Ln', c, c);
  v('Adds', c, c, -1);
  v('Mul', c, c, z);
  v('Add', dst, c, a);
  v('Ln', b, x);
  for (const step of [1, 2, 3]) {
    v('Adds', a, x, step);
    v('Ln', a, a);
    v('Add', b, b, a);
  }
  v('Sub', dst, dst, b);
}

/** ln(π / |sin πx|) − ln Γ(1 − x). */
function reflectedHalf(v: Steps, dst: View, x: View, [a, b, ...rest]: readonly View[]): void {
  subtractFrom(v, a, 1, x);
  positiveHalf(v, dst, a, rest);
  v('Muls', dst, dst, -1);
  v.cast(a, x, 'CAST_FLOOR');
  v('Sub', a, x, a);
  v('Muls', a, a, Math.PI);
  sine(v, b, [a], rest);
  v('Abs', b, b);
  v.fill(a, Math.PI);
  v('Div', b, a, b);
  v('Ln', b, b);
  v('Add', dst, dst, b);
}

const HALF: Method = {
  lacksLastBarrier: true,
  slices: 11,
  resultApart: true,
  steps(v, dst, [x], [positive, negative, scratch, constant, bits, ...rest]) {
    const [isPositive, isNegative, mask] = masksIn(bits);
    const { test, addWhere } = chooser(v, scratch);
    v.fill(dst, 0);
    v.fill(constant, 0);
    positiveHalf(v, positive, x, rest);
    test(isPositive, x, 'GE', 0);
    addWhere(isPositive, dst, positive);
    reflectedHalf(v, negative, x, rest);
    test(isNegative, x, 'LT', 0);
    addWhere(isNegative, dst, negative);
    neither(v, mask, isPositive, isNegative);
    addWhere(mask, dst, x);
    // From the largest half on, the result is a number that overflows it.
    const overflowing = 655040;
    v('Abs', x, x);
    test(mask, x, 'GE', 65504);
    v.logic('Not', mask, mask);
    v.fill(constant, overflowing);
    v('Select', dst, mask, dst, overflowing);
  },
};

/** ln |Γ(x)|, in float. Half has shorter steps of its own. Not in place. Every chip gets the A2's steps. */
export const Lgamma: CountedCall = unary('Lgamma', (isHalf) => (isHalf ? HALF : FLOAT));
