// The logarithms, the hyperbolic functions and their inverses: short formulas around the instructions Exp and Ln.
import type { View } from '../../../../machine/view.ts';
import { between } from './domain.ts';
import type { LogarithmCall, UnaryCall } from './forms.ts';
import { unary, type Method } from './method.ts';
import { clip, signByDivision, subtractFrom } from './steps.ts';

const LARGEST_HALF = 65504;

const scaledLogarithm =
  (scale: number): Method['steps'] =>
  (v, dst, [x]) => {
    v('Ln', dst, x);
    v('Muls', dst, dst, scale);
  };

/** ln x: the instruction Ln. Not in place. */
export const Log: LogarithmCall = unary('Log', () => ({
  slices: 0,
  inFloat: false,
  lacksLastBarrier: true,
  steps: (v, dst, [x]) => v('Ln', dst, x),
}));

/** ln x times 1 / ln 2, in float. Not in place. Every chip gets the A2's steps. */
export const Log2: UnaryCall = unary('Log2', (isHalf) => ({
  slices: 0,
  lacksLastBarrier: !isHalf,
  steps: scaledLogarithm(Math.LOG2E),
}));

/** ln x times 1 / ln 10, in the data's own type. Not in place. Every chip gets the A2's steps. */
export const Log10: LogarithmCall = unary('Log10', () => ({
  slices: 0,
  inFloat: false,
  lacksLastBarrier: true,
  steps: scaledLogarithm(Math.LOG10E),
}));

/** e^(x − ln 2) − e^(−x − ln 2) in float. Near 0 the subtraction cancels. Not in place. Every chip gets the A2's steps. */
export const Sinh: UnaryCall = unary('Sinh', () => ({
  slices: 1,
  steps(v, dst, [x], [falling]) {
    subtractFrom(v, falling, -Math.LN2, x);
    v('Exp', falling, falling);
    v('Adds', dst, x, -Math.LN2);
    v('Exp', dst, dst);
    v('Sub', dst, dst, falling);
  },
}));

/** p + 0.25 / p with p = e^(x − ln 2), in float. Not in place. Every chip gets the A2's steps. */
export const Cosh: UnaryCall = unary('Cosh', () => ({
  slices: 2,
  narrowing: 'CAST_ROUND',
  steps(v, dst, [x], [rising, falling]) {
    v('Adds', falling, x, -Math.LN2);
    v('Exp', rising, falling);
    v.fill(dst, 0.25);
    v('Div', falling, dst, rising);
    v('Add', dst, rising, falling);
  },
}));

/** (e^2x − 1) / (e^2x + 1) in float, with x clamped to ±8.8, not in place. Near 0 the subtraction cancels. */
export const Tanh: UnaryCall = unary('Tanh', () => ({
  slices: 1,
  steps(v, dst, [x], [power]) {
    clip(v, power, x, 8.8);
    v('Muls', power, power, 2);
    v('Exp', power, power);
    v('Adds', dst, power, -1);
    v('Adds', power, power, 1);
    v('Div', dst, dst, power);
  },
}));

/** ±ln(|x| + √(x² + 1)) in float, for |x| up to 65504. Near 0 it loses digits. Not in place. Every chip gets the A2's steps. */
export const Asinh: UnaryCall = unary('Asinh', (isHalf) => ({
  slices: 3,
  inFloat: false,
  sliceType: 'float32',
  domain: between(-LARGEST_HALF, LARGEST_HALF, Math.asinh),
  steps(v, dst, [x], [a, scratch, size]) {
    // Half has no slice of its own, so it is cast twice.
    const inFloat = (): View => {
      if (isHalf) v.cast(a, x);
      return isHalf ? a : x;
    };
    v('Abs', a, inFloat());
    v('Mul', size, a, a);
    v('Adds', size, size, 1);
    v('Sqrt', size, size);
    v('Add', size, size, a);
    v('Ln', size, size);
    signByDivision(v, a, inFloat(), scratch);
    v('Mul', isHalf ? size : dst, size, a);
    if (isHalf) v.cast(dst, size);
  },
}));

/** ln(x + √(x² − 1)) in float, for x from 1 to 65504. Not in place. Every chip gets the A2's steps. */
export const Acosh: UnaryCall = unary('Acosh', () => ({
  slices: 1,
  domain: between(1, LARGEST_HALF, Math.acosh),
  steps(v, dst, [x], [sum]) {
    v('Mul', sum, x, x);
    v('Adds', sum, sum, -1);
    v('Sqrt', sum, sum);
    v('Add', sum, x, sum);
    // This factor is 1, or NaN where the sum is 0 or infinite.
    v('Div', dst, sum, sum);
    v('Mul', sum, sum, dst);
    v('Ln', dst, sum);
  },
}));

/** ln((1 + x) / (1 − x)) / 2 in float, for |x| between 0.001 and 0.99. Not in place. Every chip gets the A2's steps. */
export const Atanh: UnaryCall = unary('Atanh', (isHalf) => ({
  slices: 1,
  lacksLastBarrier: isHalf,
  domain: {
    text: 'between 0.001 and 0.99 in size',
    holds: (x) => Math.abs(x) > 0.001 && Math.abs(x) < 0.99,
    exact: Math.atanh,
  },
  steps(v, dst, [x], [above]) {
    v('Adds', above, x, 1);
    subtractFrom(v, dst, 1, x);
    v('Div', dst, above, dst);
    v('Ln', dst, dst);
    v('Muls', dst, dst, 0.5);
  },
}));
