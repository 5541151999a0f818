// Ascend C's helpers for whole numbers, which JavaScript's `/` is no substitute for.
import { checkInteger } from '../../../numeric/arguments.ts';

/** @internal */
export const roundedUp = (call: string, a: number, b: number): number =>
  Math.ceil(checkInteger(a, `${call}'s first argument`) / checkInteger(b, `${call}'s second argument`, 1));

/** `a / b`, rounded up. It is 0 where `b` is 0. */
export const CeilDivision = (a: number, b: number): number => (b === 0 ? 0 : roundedUp('CeilDivision', a, b));

/** `a / b`, rounded up. */
export const ConstCeil = (a: number, b: number): number => roundedUp('ConstCeil', a, b);

/** `a / b`, rounded up. */
export const DivCeil = (a: number, b: number): number => roundedUp('DivCeil', a, b);

/** `a`, rounded up to a multiple of `b`. */
export const AlignUp = (a: number, b: number): number => roundedUp('AlignUp', a, b) * b;
