// A number as one of C's integer types. An integer wraps. A float saturates, as the PTX manual says of `cvt.rzi`,
// which is what nvcc emits. A JavaScript number does not say which of the two it is, so that has to be worked out.
import { ambient } from '../../../machine/ambient.ts';
import { atLine } from '../../../machine/diagnostic.ts';
import { BYTES, isFloat, type DType } from '../../../numeric/dtype.ts';
import { ROUND } from '../../../numeric/rounding.ts';
import { runningThread, type Thread } from '../threads/thread.ts';

/** A whole number is seldom a multiple of one this large by chance. */
const LARGE_FACTOR = 2 ** 16;

const isUnsigned = (dtype: DType): boolean => dtype.startsWith('u');

/** The result is a bigint for the 64-bit types. */
function wrap(dtype: DType, whole: number | bigint): number | bigint {
  if (BYTES[dtype] < 8) return ROUND[dtype](Number(whole));
  return isUnsigned(dtype) ? BigInt.asUintN(64, BigInt(whole)) : BigInt.asIntN(64, BigInt(whole));
}

/** A float or double reaches a char or short through 32 bits, so 300.5 is the uchar 44. A half goes there directly. */
function saturate(dtype: DType, value: number, from: DType): number | bigint {
  const bits = 8 * (BYTES[from] === 2 ? BYTES[dtype] : Math.max(4, BYTES[dtype]));
  if (Number.isNaN(value)) return wrap(dtype, from === 'float64' || bits === 64 ? 2 ** (bits - 1) : 0);
  const [least, end] = isUnsigned(dtype) ? [0, 2 ** bits] : [-(2 ** (bits - 1)), 2 ** (bits - 1)];
  return wrap(dtype, value >= end ? BigInt(end) - 1n : Math.trunc(Math.max(value, least)));
}

function reportGuess({ grid, index }: Thread, dtype: DType, value: number, takenForFloat: boolean): void {
  grid.findings.add(`conversion ${dtype} ${ambient.line}`, () => ({
    check: 'usage',
    severity: 'warning',
    message:
      `Float or integer? ${grid.nameOf(index)} converts ${value} to ${dtype}. On a GPU a float would give ` +
      `${saturate(dtype, value, 'float32')} and an integer ${wrap(dtype, value)}. A number here does not say which ` +
      `it is, and it was taken for ${takenForFloat ? 'a float' : 'an integer'}. Write truncf(value) if it is a ` +
      `float, or cast('${dtype}', value) if it is an integer.`,
    ...atLine(ambient.line),
  }));
}

/** For a whole number that came from a literal or from JavaScript's operators. A doubtful guess is reported. */
function guessIsFloat(thread: Thread | undefined, dtype: DType, value: number): boolean {
  const float = thread?.recent.find((_, type) => isFloat(type))?.value;
  const huge = BYTES[dtype] < 8 && Math.abs(value) > 2 ** 32;
  const scaled = float !== undefined && Math.abs(float) >= LARGE_FACTOR && value % float === 0;
  // 1e10 fits a float's 24 bits. A product that overflowed, as in a hash, hardly ever does.
  const round = huge && Math.fround(value) === value && !thread?.recent.find((_, type) => !isFloat(type));
  // Bit operations give either sign, and -1 stands for all ones, so those are ordinary even among floats.
  const unusual = huge || (BYTES[dtype] < 4 && isUnsigned(dtype) && value < -1);
  const guess = scaled || round;
  if (thread && (guess || (unusual && float !== undefined))) reportGuess(thread, dtype, value, guess);
  return guess;
}

/** The result is a bigint for the 64-bit types. */
export function toInteger(dtype: DType, value: number): number | bigint {
  if (ROUND[dtype](value) === value) return BYTES[dtype] < 8 ? value + 0 : BigInt(value);
  const thread = runningThread();
  const known = thread?.recent.typeOf(value);
  if (known) return isFloat(known) ? saturate(dtype, value, known) : wrap(dtype, value);
  const asFloat = saturate(dtype, value, 'float32');
  if (!Number.isInteger(value) || Math.abs(value) >= 2 ** 64) return asFloat;
  const asInteger = wrap(dtype, value);
  return asFloat !== asInteger && guessIsFloat(thread, dtype, value) ? asFloat : asInteger;
}
