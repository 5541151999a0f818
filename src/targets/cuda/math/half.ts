// Half arithmetic. A half is a number that the type can hold: arguments are rounded to it, and so is the result.
import type { DType } from '../../../numeric/dtype.ts';
import { fusedMultiplyAdd, maximum, minimum } from './ideal.ts';
import { rowsFor, type Binary, type Ternary, type Unary } from './instruction.ts';

const { unary, binary, ternary } = rowsFor('float16');
const same: Unary = (x) => x;

const narrowing = (name: string, to: DType): Unary => rowsFor('float32', to).unary(name, { float: 1 }, same);

/** A float rounded to the nearest half. From 65520 up it is infinity. */
export const __float2half: Unary = narrowing('__float2half', 'float16');
/** The same as `__float2half`. */
export const __float2half_rn: Unary = narrowing('__float2half_rn', 'float16');
/** A float rounded to the nearest bfloat16. */
export const __float2bfloat16: Unary = narrowing('__float2bfloat16', 'bfloat16');
/** A bfloat16 as a float, which loses nothing. */
export const __bfloat162float: Unary = rowsFor('bfloat16', 'float32').unary('__bfloat162float', { float: 1 }, same);
/** A half as a float, which loses nothing. */
export const __half2float: Unary = rowsFor('float16', 'float32').unary('__half2float', { half: 1 }, same);

/** x + y in half. */
export const __hadd: Binary = binary('__hadd', { half: 1 }, (x, y) => x + y);
/** x − y in half. */
export const __hsub: Binary = binary('__hsub', { half: 1 }, (x, y) => x - y);
/** x · y in half. */
export const __hmul: Binary = binary('__hmul', { half: 1 }, (x, y) => x * y);
/** x / y in half. */
export const __hdiv: Binary = binary('__hdiv', { half: 2, float: 4, special: 1 }, (x, y) => x / y);
/** x · y + z in half, with one rounding. */
export const __hfma: Ternary = ternary('__hfma', { half: 1 }, fusedMultiplyAdd);
/** −x in half. */
export const __hneg: Unary = unary('__hneg', { half: 1 }, (x) => -x);
/** The magnitude of a half. */
export const __habs: Unary = unary('__habs', { half: 1 }, Math.abs);
/** The smaller half. A NaN loses to a number. */
export const __hmin: Binary = binary('__hmin', { half: 1 }, minimum);
/** The larger half. A NaN loses to a number. */
export const __hmax: Binary = binary('__hmax', { half: 1 }, maximum);

/** e to the x in half. */
export const hexp: Unary = unary('hexp', { half: 5, float: 2, special: 1 }, Math.exp);
/** The natural logarithm in half. */
export const hlog: Unary = unary('hlog', { half: 5, float: 2, special: 1 }, Math.log);
/** The square root in half. */
export const hsqrt: Unary = unary('hsqrt', { half: 1, float: 1, special: 1 }, Math.sqrt);
/** 1 / √x in half. */
export const hrsqrt: Unary = unary('hrsqrt', { half: 1, float: 1, special: 1 }, (x) => 1 / Math.sqrt(x));
/** 1 / x in half. */
export const hrcp: Unary = unary('hrcp', { half: 1, float: 1, special: 1 }, (x) => 1 / x);
/** The sine in half. */
export const hsin: Unary = unary('hsin', { half: 3, float: 14 }, Math.sin);
/** The cosine in half. */
export const hcos: Unary = unary('hcos', { half: 3, float: 14 }, Math.cos);
