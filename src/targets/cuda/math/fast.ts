// The fast intrinsics, as the steps that NVIDIA describes: float multiplies around the special function unit. That
// unit's bits are unpublished and it is rounded correctly here, so a GPU's error can be larger, up to the bound.
import { exponentOf, powerOfTwo, roundHalfEven } from '../../../numeric/rounding.ts';
import { rowsFor, type Binary, type Unary } from './instruction.ts';

const { unary, binary } = rowsFor('float32');
const float = Math.fround;

const exp2Of = (x: number, y: number): number => 2 ** float(x * float(y));
const log2 = (x: number): number => float(Math.log2(x));
/** The unit takes its angle in whole turns, and drops the integer part. */
const angle = (x: number): number => 2 * Math.PI * (float(x * float(0.5 / Math.PI)) % 1);
const sin = (x: number): number => float(Math.sin(angle(x)));
const cos = (x: number): number => float(Math.cos(angle(x)));

function divide(x: number, y: number): number {
  if (Math.abs(y) > 2 ** 126) return x * (Math.sign(y) * 0);
  // A subnormal divisor is scaled up first, or its reciprocal would overflow.
  const scale = Math.abs(y) < 2 ** -126 ? 2 ** 24 : 1;
  return x * scale * float(1 / (y * scale));
}

/** All that is known of the instruction is a relative error of 2^-11, which is that of 11 significant bits. */
function coarseTanh(x: number): number {
  const exact = Math.tanh(x);
  if (!(Math.abs(exact) >= 2 ** -126)) return exact;
  const step = powerOfTwo(exponentOf(exact) - 10);
  return roundHalfEven(exact / step) * step;
}

/** Fast e to the x. Its error grows with x, up to 2 + floor(|1.173 x|) ULP. */
export const __expf: Unary = unary('__expf', { float: 1, special: 1 }, (x) => exp2Of(x, Math.LOG2E));
/** Fast 10 to the x, within 2 + floor(|2.97 x|) ULP. */
export const __exp10f: Unary = unary('__exp10f', { float: 1, special: 1 }, (x) => exp2Of(x, Math.log2(10)));
/** Fast base 2 logarithm: within 2^-22 on [0.5, 2], and 2 ULP elsewhere. */
export const __log2f: Unary = unary('__log2f', { special: 1 }, log2);
/** Fast natural logarithm: within 2^-21.41 on [0.5, 2], and 3 ULP elsewhere. */
export const __logf: Unary = unary('__logf', { float: 1, special: 1 }, (x) => log2(x) * float(Math.LN2));
/** Fast base 10 logarithm: within 2^-24 on [0.5, 2], and 3 ULP elsewhere. */
export const __log10f: Unary = unary('__log10f', { float: 1, special: 1 }, (x) => log2(x) * float(Math.log10(2)));
/** Fast x to the y, as exp2(y · log2 x), so a negative x gives NaN. */
export const __powf: Binary = binary('__powf', { float: 1, special: 2 }, (x, y) => exp2Of(y, log2(x)));
/** Fast sine: within 2^-21.41 on [−π, π], and worse further out. */
export const __sinf: Unary = unary('__sinf', { float: 1, special: 1 }, sin);
/** Fast cosine: within 2^-21.19 on [−π, π], and worse further out. */
export const __cosf: Unary = unary('__cosf', { float: 1, special: 1 }, cos);
/** Fast tangent: `__sinf(x)` times the reciprocal of `__cosf(x)`. */
export const __tanf: Unary = unary('__tanf', { float: 2, special: 3 }, (x) => sin(x) * float(1 / cos(x)));
/** Fast hyperbolic tangent, with a relative error of up to 2^-11. */
export const __tanhf: Unary = unary('__tanhf', { special: 1 }, coarseTanh);
/** Fast x / y, within 2 ULP. It gives 0 once |y| is above 2^126. */
export const __fdividef: Binary = binary('__fdividef', { float: 1, special: 1 }, divide);
