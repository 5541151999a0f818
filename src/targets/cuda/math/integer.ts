// Integer intrinsics, and floats as integers. Arguments wrap to 32 bits, as they would in a call in C.
import { checkNumber } from '../../../numeric/arguments.ts';
import { reinterpret } from '../../../numeric/codec.ts';
import type { DType } from '../../../numeric/dtype.ts';
import { roundHalfEven } from '../../../numeric/rounding.ts';
import { plain, resultOf } from '../values/undefined.ts';
import { rowsFor, typedResult, type Binary, type Unary } from './instruction.ts';

const { unary, binary } = rowsFor('uint32');

function countBits(x: number): number {
  let count = 0;
  for (let rest = x; rest !== 0; rest &= rest - 1) count++;
  return count;
}

function reverseBits(x: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((x >>> bit) & 1);
  return reversed;
}

/** How many bits are set. */
export const __popc: Unary = unary('__popc', { special: 1 }, countBits);
/** How many zero bits lead: 32 for 0. */
export const __clz: Unary = unary('__clz', { special: 1 }, Math.clz32);
/** The position of the lowest set bit, counted from 1. It is 0 for 0. */
export const __ffs: Unary = unary('__ffs', { special: 2 }, (x) => 32 - Math.clz32(x & -x));
/** The 32 bits in reverse order. */
export const __brev: Unary = unary('__brev', { special: 1 }, reverseBits);
/** The upper 32 bits of the unsigned product. */
export const __umulhi: Binary = binary('__umulhi', { float: 1 }, (x, y) => Number((BigInt(x) * BigInt(y)) >> 32n));

function saturating(name: string, round: Unary): Unary {
  const clamp: Unary = (x) => Math.min(Math.max(round(x), -(2 ** 31)), 2 ** 31 - 1);
  return rowsFor('float32', 'int32').unary(name, { special: 1 }, clamp);
}

/** The nearest int, ties to even. Like every float to int conversion on a GPU it saturates, and NaN gives 0. */
export const __float2int_rn: Unary = saturating('__float2int_rn', roundHalfEven);
/** Drops the fraction and saturates: what `(int)x` does on a GPU. */
export const __float2int_rz: Unary = saturating('__float2int_rz', Math.trunc);
/** Rounds down to an int, and saturates. */
export const __float2int_rd: Unary = saturating('__float2int_rd', Math.floor);
/** Rounds up to an int, and saturates. */
export const __float2int_ru: Unary = saturating('__float2int_ru', Math.ceil);

function sameBits(from: DType, to: DType): Unary {
  return (x) => typedResult(reinterpret(checkNumber(plain(x), 'The value to reinterpret'), from, to), to, x);
}

/** A float's bits as an int. */
export const __float_as_int: Unary = sameBits('float32', 'int32');
/** A float's bits as an unsigned int. */
export const __float_as_uint: Unary = sameBits('float32', 'uint32');
/** The float that has this int's bits. */
export const __int_as_float: Unary = sameBits('int32', 'float32');
/** The float that has this unsigned int's bits. */
export const __uint_as_float: Unary = sameBits('uint32', 'float32');

const cell = new DataView(new ArrayBuffer(8));

/** A double's bits as a signed 64-bit integer. */
export function __double_as_longlong(x: number): bigint {
  cell.setFloat64(0, checkNumber(plain(x), 'The value to reinterpret'));
  return resultOf(cell.getBigInt64(0), x);
}

/** The double that has this 64-bit integer's bits. */
export function __longlong_as_double(x: bigint): number {
  cell.setBigInt64(0, BigInt(plain(x)));
  return typedResult(cell.getFloat64(0), 'float64', x);
}
