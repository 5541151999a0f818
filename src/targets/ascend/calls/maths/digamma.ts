// Digamma: an asymptotic series at x + n, less 1/x to 1/(x + n − 1), and a reflection for negative x.
import { viewOf, type View } from '../../../../machine/view.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import type { CountedCall } from './forms.ts';
import { unary, type MathsCall, type Method } from './method.ts';
import { chooser, continueHorner, masksIn, retyped, subtractFrom, type Chooser, type Steps } from './steps.ts';
import { cosine, sine, tangent } from './trigonometry.ts';

/** The sizes of the series' coefficients, from the highest power of 1/z² down. Their signs alternate. */
const SERIES = [1 / 12, 691 / 32760, 1 / 132, 1 / 240, 1 / 252, 1 / 120, 1 / 12];
/** (tan r − r) / r³ in r², for |r| up to π/4. */
const TANGENT = [0.0093383789065, 0.00326538085938, 0.0242919921875, 0.053466796875, 0.13337790966, 0.333332300186];
/** From here down, every float is a whole number, and so a pole. */
const ALL_POLES = -(2 ** 23);

/** sum = NaN at the negative poles and for NaN, and 0 elsewhere. */
function startWithNans(
  v: Steps,
  { test, addWhere }: Chooser,
  sum: View,
  x: View,
  [nans, whole, bits]: readonly View[],
): void {
  const [mask, p, q] = masksIn(bits);
  v.fill(sum, 0);
  v.fill(nans, NaN);
  test(mask, x, 'LE', ALL_POLES);
  addWhere(mask, sum, nans);
  test(p, x, 'LT', 0);
  test(q, x, 'GT', ALL_POLES);
  v.logic('And', p, p, q);
  v.cast(whole, x, 'CAST_ROUND');
  v('Compare EQ', q, x, whole);
  v.logic('And', p, p, q);
  addWhere(p, sum, nans);
  test(p, x, 'LT', 0);
  test(q, x, 'GE', 0);
  v.logic('Not', p, p);
  v.logic('Not', q, q);
  v.logic('And', mask, p, q);
  addWhere(mask, sum, x);
}

/** dst = ψ(x). `subtractSeries` takes the higher terms off dst, given 1/z² in `a`. */
function positive(
  v: Steps,
  dst: View,
  x: View,
  [a, b, constant]: readonly View[],
  shift: number,
  subtractSeries: () => void,
): void {
  v('Adds', a, x, shift);
  v('Ln', dst, a);
  v.fill(constant, 1);
  v('Div', a, constant, a);
  v('Muls', b, a, 0.5);
  v('Sub', dst, dst, b);
  v('Mul', a, a, a);
  subtractSeries();
  v.fill(constant, 1);
  v('Div', a, constant, x);
  for (let step = 1; step < shift; step++) {
    v('Adds', b, x, step);
    v('Div', b, constant, b);
    v('Add', a, a, b);
  }
  v('Sub', dst, dst, a);
}

const floatSteps: Method['steps'] = (v, dst, [x], [term, a, b, c, constant, bits, cotangent]) => {
  const choices = chooser(v, c, constant);
  const { test, addWhere } = choices;
  const [mask, isEven, isOdd] = masksIn(bits);
  const termOf = (argument: View): void =>
    positive(v, term, argument, [a, b, constant], 10, () => {
      v.fill(b, SERIES[0]);
      for (const size of SERIES.slice(1)) {
        v.fill(constant, size);
        v('Mul', b, a, b);
        v('Sub', b, constant, b);
      }
      v('Mul', b, a, b);
      v('Sub', term, term, b);
    });
  startWithNans(v, choices, dst, x, [term, a, bits]);
  test(mask, x, 'GE', 0);
  termOf(x);
  addWhere(mask, dst, term);

  // ψ(x) = ψ(1 − x) − π cot πx, where πx is n quarter turns and a rest.
  test(mask, x, 'LT', 0);
  subtractFrom(v, c, 1, x);
  termOf(c);
  v('Add', a, x, x);
  v.cast(b, a, 'CAST_ROUND');
  v('Sub', a, a, b);
  v('Muls', a, a, Math.PI / 2);
  const [turns, ones] = [b, c].map((slice) => retyped(slice, 'int32'));
  v.cast(turns, b, 'CAST_ROUND');
  v.fill(ones, 1);
  v('And', turns, turns, ones);
  v.cast(b, turns);
  test(isEven, b, 'LT', 0.5);
  test(isOdd, b, 'GE', 0.5);
  v('Mul', b, a, a);
  v.fill(cotangent, TANGENT[0]);
  continueHorner(v, cotangent, b, TANGENT.slice(1));
  v('Mul', cotangent, cotangent, b);
  v('Mul', cotangent, cotangent, a);
  v('Add', a, cotangent, a);
  v.fill(cotangent, 0);
  addWhere(isOdd, cotangent, a);
  v.fill(constant, -1);
  v('Div', a, constant, a);
  addWhere(isEven, cotangent, a);
  v('Muls', cotangent, cotangent, Math.PI);
  v('Add', term, term, cotangent);
  addWhere(mask, dst, term);
};

const halfSteps: Method['steps'] = (v, dst, [src], [term, a, b, cotangent, sum, x, constant, bits]) => {
  const choices = chooser(v, a, constant);
  const { test, addWhere } = choices;
  const [mask, p, q] = masksIn(bits);
  const nearZero = -0.0001;
  // The series proper adds its second term. The vendor's steps take it off.
  const termOfX = (): void =>
    positive(v, term, x, [a, b, constant], 3, () =>
      [1 / 12, 1 / 120, 1 / 252].forEach((size, i) => {
        if (i > 0) v('Mul', b, i === 1 ? a : b, a);
        v('Muls', constant, i === 0 ? a : b, size);
        v('Sub', term, term, constant);
      }),
    );
  const angleInto = (angle: View): void => {
    v.cast(angle, x, 'CAST_FLOOR');
    v('Sub', angle, x, angle);
    v('Muls', angle, angle, Math.PI);
  };
  v.cast(x, src);
  angleInto(sum);
  tangent(v, constant, [sum], [term, a, b, cotangent]);
  v.fill(a, Math.PI);
  v('Div', cotangent, a, constant);
  startWithNans(v, choices, sum, x, [term, a, bits]);

  test(mask, x, 'GE', 0);
  termOfX();
  addWhere(mask, sum, term);

  // ψ(x) = ψ(1 − x) − π cot πx.
  test(mask, x, 'LT', nearZero);
  v.fill(constant, 1);
  v('Sub', x, constant, x);
  termOfX();
  v('Adds', b, term, 0);
  v('Sub', term, term, cotangent);
  addWhere(mask, sum, term);

  // Just below 0, x − ⌊x⌋ has lost the digits of x, so the sine is taken of x itself.
  v.cast(x, src);
  test(p, x, 'LT', 0);
  test(q, x, 'GE', nearZero);
  v.logic('And', mask, p, q);
  angleInto(constant);
  cosine(v, cotangent, [constant], [term, a, constant]);
  v('Muls', x, x, -Math.PI);
  sine(v, constant, [x], [term, a, x]);
  v('Muls', cotangent, cotangent, Math.PI);
  v('Div', cotangent, cotangent, constant);
  v('Sub', term, b, cotangent);
  addWhere(mask, sum, term);
  v.cast(dst, sum);
};

/** The vendor's steps round the count up to a multiple of 8, and so overwrite that much of `dst`. */
function spoilPadding({ block, name }: MathsCall, { memory, address, dtype, count }: View): void {
  if (block.profile.libraryInRegisters) return;
  const width = dtype === 'float16' ? 2 : 4;
  discard(block, name, viewOf(memory, address + count * width, dtype, roundUp(count, 8) - count));
}

/**
 * ψ(x) = Γ′(x) / Γ(x), in float. Half has shorter steps of its own. Not in place. It overwrites `dst` up to a multiple of
 * 8 elements. Every chip gets the A2's steps.
 */
export const Digamma: CountedCall = unary('Digamma', (isHalf, call) => ({
  slices: isHalf ? 8 : 7,
  inFloat: false,
  sliceType: 'float32',
  mayReuseSource: true,
  steps(v, dst, inputs, slices) {
    (isHalf ? halfSteps : floatSteps)(v, dst, inputs, slices);
    spoilPadding(call, dst);
  },
}));
