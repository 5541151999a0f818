// The single-precision library. NVIDIA publishes error bounds but not the last bits, so results are rounded correctly.
import { isNegative, roundHalfEven } from '../../../numeric/rounding.ts';
import { runningThread } from '../threads/thread.ts';
import { erf, erfc, fusedMultiplyAdd, maximum, minimum, power } from './ideal.ts';
import { rowsFor, type Binary, type Ternary, type Unary } from './instruction.ts';

const { unary, binary, ternary } = rowsFor('float32');

/** x · y + z in float with one rounding, which is what nvcc makes of `x * y + z`. */
export const fmaf: Ternary = ternary('fmaf', { float: 1 }, fusedMultiplyAdd);
/** The same as `fmaf`. */
export const __fmaf_rn: Ternary = ternary('__fmaf_rn', { float: 1 }, fusedMultiplyAdd);
/** x + y in float. JavaScript’s own + works in float64. */
export const __fadd_rn: Binary = binary('__fadd_rn', { float: 1 }, (x, y) => x + y);
/** x − y in float. */
export const __fsub_rn: Binary = binary('__fsub_rn', { float: 1 }, (x, y) => x - y);
/** x · y in float. */
export const __fmul_rn: Binary = binary('__fmul_rn', { float: 1 }, (x, y) => x * y);
/** x / y in float, rounded correctly: what nvcc makes of `/`. */
export const __fdiv_rn: Binary = binary('__fdiv_rn', { float: 8, special: 1 }, (x, y) => x / y);
/** 1 / x in float, rounded correctly. */
export const __frcp_rn: Unary = unary('__frcp_rn', { float: 5, special: 1 }, (x) => 1 / x);
/** The square root in float, rounded correctly. */
export const sqrtf: Unary = unary('sqrtf', { float: 6, special: 1 }, Math.sqrt);
/** 1 / √x in float. A GPU’s result may be 2 ULP from this one. */
export const rsqrtf: Unary = unary('rsqrtf', { float: 3, special: 1 }, (x) => 1 / Math.sqrt(x));
/** The cube root in float. A GPU’s result may be 1 ULP from this one. */
export const cbrtf: Unary = unary('cbrtf', { float: 12, special: 3 }, Math.cbrt);
/** √(x² + y²) in float, without overflow on the way. A GPU’s result may be 3 ULP from this one. */
export const hypotf: Binary = binary('hypotf', { float: 18, special: 1 }, Math.hypot);

/** e to the x in float. A GPU’s result may be 2 ULP from this one. */
export const expf: Unary = unary('expf', { float: 8, special: 1 }, Math.exp);
/** 2 to the x in float. A GPU’s result may be 2 ULP from this one. */
export const exp2f: Unary = unary('exp2f', { float: 3, special: 1 }, (x) => 2 ** x);
/** 10 to the x in float. A GPU’s result may be 2 ULP from this one. */
export const exp10f: Unary = unary('exp10f', { float: 9, special: 1 }, (x) => 10 ** x);
/** e to the x, minus 1, accurate near 0. A GPU’s result may be 1 ULP from this one. */
export const expm1f: Unary = unary('expm1f', { float: 22, special: 1 }, Math.expm1);
/** The natural logarithm in float. A GPU’s result may be 1 ULP from this one. */
export const logf: Unary = unary('logf', { float: 22 }, Math.log);
/** The base 2 logarithm in float. A GPU’s result may be 1 ULP from this one. */
export const log2f: Unary = unary('log2f', { float: 24 }, Math.log2);
/** The base 10 logarithm in float. A GPU’s result may be 2 ULP from this one. */
export const log10f: Unary = unary('log10f', { float: 23 }, Math.log10);
/** The logarithm of 1 + x, accurate near 0. A GPU’s result may be 1 ULP from this one. */
export const log1pf: Unary = unary('log1pf', { float: 24 }, Math.log1p);
/** x to the y in float. A GPU’s result may be 4 ULP from this one. */
export const powf: Binary = binary('powf', { float: 60, special: 2 }, power);

/** The sine in float. A GPU’s result may be 2 ULP from this one. */
export const sinf: Unary = unary('sinf', { float: 24 }, Math.sin);
/** The cosine in float. A GPU’s result may be 2 ULP from this one. */
export const cosf: Unary = unary('cosf', { float: 24 }, Math.cos);
/** The tangent in float. A GPU’s result may be 4 ULP from this one. */
export const tanf: Unary = unary('tanf', { float: 22, special: 1 }, Math.tan);
/** The arc sine in float. A GPU’s result may be 2 ULP from this one. */
export const asinf: Unary = unary('asinf', { float: 20, special: 1 }, Math.asin);
/** The arc cosine in float. A GPU’s result may be 2 ULP from this one. */
export const acosf: Unary = unary('acosf', { float: 22, special: 1 }, Math.acos);
/** The arc tangent in float. A GPU’s result may be 2 ULP from this one. */
export const atanf: Unary = unary('atanf', { float: 18, special: 1 }, Math.atan);
/** The angle of a point, given y first and x second. A GPU’s result may be 3 ULP from this one. */
export const atan2f: Binary = binary('atan2f', { float: 36, special: 2 }, Math.atan2);
/** The hyperbolic sine in float. A GPU’s result may be 3 ULP from this one. */
export const sinhf: Unary = unary('sinhf', { float: 22, special: 2 }, Math.sinh);
/** The hyperbolic cosine in float. A GPU’s result may be 2 ULP from this one. */
export const coshf: Unary = unary('coshf', { float: 14, special: 2 }, Math.cosh);
/** The hyperbolic tangent in float. A GPU’s result may be 2 ULP from this one. */
export const tanhf: Unary = unary('tanhf', { float: 14, special: 2 }, Math.tanh);
/** The error function in float. A GPU’s result may be 2 ULP from this one. */
export const erff: Unary = unary('erff', { float: 22, special: 1 }, erf);
/** 1 − erf(x), accurate for large x. A GPU’s result may be 4 ULP from this one. */
export const erfcf: Unary = unary('erfcf', { float: 42, special: 3 }, erfc);

/** The magnitude, as a float. */
export const fabsf: Unary = unary('fabsf', { float: 1 }, Math.abs);
/** The smaller float. A NaN loses to a number. */
export const fminf: Binary = binary('fminf', { float: 1 }, minimum);
/** The larger float. A NaN loses to a number. */
export const fmaxf: Binary = binary('fmaxf', { float: 1 }, maximum);
/** x with the sign of y. */
export const copysignf: Binary = binary('copysignf', { float: 1 }, (x, y) =>
  isNegative(x) === isNegative(y) ? x : -x,
);
/** The remainder of x / y, with the sign of x. */
export const fmodf: Binary = binary('fmodf', { float: 24, special: 1 }, (x, y) => x % y);
/** Rounds down to a whole number. */
export const floorf: Unary = unary('floorf', { special: 1 }, Math.floor);
/** Rounds up to a whole number. */
export const ceilf: Unary = unary('ceilf', { special: 1 }, Math.ceil);
/** Drops the fraction. */
export const truncf: Unary = unary('truncf', { special: 1 }, (x) => {
  const thread = runningThread();
  if (thread) thread.truncated = Math.trunc(x);
  return Math.trunc(x);
});
/** The nearest whole number, ties to even. */
export const rintf: Unary = unary('rintf', { special: 1 }, roundHalfEven);
/** The nearest whole number, ties away from zero. */
export const roundf: Unary = unary('roundf', { float: 3, special: 1 }, (x) => Math.sign(x) * Math.round(Math.abs(x)));
/** Clamps to [0, 1]. NaN gives 0. */
export const __saturatef: Unary = unary('__saturatef', { float: 1 }, (x) => (x > 0 ? Math.min(x, 1) : 0));
