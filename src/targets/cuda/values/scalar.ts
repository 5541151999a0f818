// One component of any type: converted, read and written. 64-bit integers stay exact.
import { describe } from '../../../numeric/arguments.ts';
import { CODECS } from '../../../numeric/codec.ts';
import { isFloat, type DType } from '../../../numeric/dtype.ts';
import { ROUND } from '../../../numeric/rounding.ts';
import { runningThread } from '../threads/thread.ts';
import { toInteger } from './to-integer.ts';
import type { ElementType } from './types.ts';
import { plain, resultOf } from './undefined.ts';

export type Scalar = number | bigint;

/** A number that converts to `dtype` as the bigint itself would. */
function narrowed(value: bigint, dtype: DType): number {
  if (!isFloat(dtype)) return Number(BigInt.asIntN(32, value));
  const magnitude = value < 0n ? -value : value;
  if (dtype === 'float64' || magnitude < 2n ** 53n) return Number(value);
  // Folding the low bits into one keeps the number exact, so that it is rounded once.
  const folded = Number((magnitude >> 12n) | (magnitude & 0xfffn ? 1n : 0n)) * 4096;
  return value < 0n ? -folded : folded;
}

/** C's conversion to `dtype`. The result is a bigint for the 64-bit integers. `destination` is as for `toInteger`. */
export function convert(dtype: DType, given: unknown, what: string, destination: number): Scalar {
  const value = plain(given);
  if (typeof value === 'number') return isFloat(dtype) ? ROUND[dtype](value) : toInteger(dtype, value, destination);
  if (typeof value === 'boolean') return convert(dtype, Number(value), what, destination);
  if (typeof value !== 'bigint') throw new TypeError(`${what} must be a number, but it is ${describe(value)}.`);
  if (dtype === 'int64') return BigInt.asIntN(64, value);
  return dtype === 'uint64' ? BigInt.asUintN(64, value) : ROUND[dtype](narrowed(value, dtype));
}

/** `convert` for a member of a vector. The thread keeps that, so its type is noted and an undefined value stays so. */
export function convertMember(dtype: DType, given: unknown, what: string, position: number): Scalar {
  const value = convert(dtype, given, what, -1 - position);
  // An integer member is not noted: the same number may be given again, and be a float.
  if (isFloat(dtype)) runningThread()?.recent.add(value as number, dtype);
  return resultOf(value, given);
}

export function readScalar({ component, exact }: ElementType, view: DataView, at: number): Scalar {
  if (exact) return component === 'int64' ? view.getBigInt64(at, true) : view.getBigUint64(at, true);
  const value = component === 'float32' ? view.getFloat32(at, true) : CODECS[component].get(view, at);
  runningThread()?.recent.add(value, component);
  return value;
}

/** Writes a value of the type, or one that is to wrap or round to it. */
export function writeScalar(dtype: DType, view: DataView, at: number, value: Scalar): void {
  if (typeof value === 'bigint') view.setBigUint64(at, value, true);
  else CODECS[dtype].set(view, at, value);
}
