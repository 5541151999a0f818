import { isFloat, type DType } from './dtype.ts';
import { ROUND } from './rounding.ts';

/** A decimal of so many digits that rounds to `value`, if there is one. */
function decimalFor(value: number, dtype: DType, digits: number): number | undefined {
  const text = value.toExponential(digits - 1);
  if (ROUND[dtype](Number(text)) === value) return Number(text);
  // At a power of two the values above lie twice as far apart, so the next decimal out can fit when the nearest fails.
  if (Math.abs(Math.abs(value) / 2 ** Math.round(Math.log2(Math.abs(value))) - 1) > 1e-12) return undefined;
  const [significand, exponent] = text.split('e');
  const next = Number(`${Number(significand.replace('.', '')) + Math.sign(value)}e${Number(exponent) - digits + 1}`);
  return ROUND[dtype](next) === value ? next : undefined;
}

/** The shortest decimal that gives `value` back in its own type: float32's 0.1 is "0.1". Whole numbers stay whole. */
export function formatValue(value: number, dtype: DType): string {
  if (Object.is(value, -0)) return '-0';
  const whole = Number.isInteger(value) && Math.abs(value) < 1e7;
  if (!isFloat(dtype) || dtype === 'float64' || !Number.isFinite(value) || whole) return String(value);
  // If some number of digits is enough, so is any larger number, and nine always are.
  let decimal = value;
  for (let fewest = 1, most = 9; fewest <= most;) {
    const digits = (fewest + most) >> 1;
    const found = decimalFor(value, dtype, digits);
    if (found === undefined) fewest = digits + 1;
    else [decimal, most] = [found, digits - 1];
  }
  return Math.abs(decimal) < 1e7 ? String(decimal) : decimal.toExponential();
}

export function formatShape(shape: readonly number[]): string {
  return `[${shape.join(', ')}]`;
}

/** "element 7", "elements 0 to 15". */
export function elementRange(first: number, end: number, noun: string = 'element'): string {
  return end - first === 1 ? `${noun} ${first}` : `${noun}s ${first} to ${end - 1}`;
}

/** Stands for an element that is uninitialised, or not computed. */
export const NO_VALUE = '?';
