// The three Gelu calls, as the instruction sequences that the vendor's library issues.
import type { View } from '../../../machine/view.ts';
import { checkChoice, checkOptions } from '../../../numeric/arguments.ts';
import { checkShape, sizeOf, type Shape } from '../../../numeric/shape.ts';
import { checkFlag, runRecipe, type Issue } from './library.ts';
import type { LocalTensor } from './local-tensor.ts';
import { LIBRARY_CALLS } from './table/library.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(LIBRARY_CALLS);

export interface GeluModes {
  /** Half only: casts to float, does the same steps, and casts back. More accurate, and slower. */
  highPrecision?: boolean;
  /** Divides with the 9-bit Reciprocal estimate. Faster, and less accurate. No effect on the 950 and the Kirins. */
  highPerformance?: boolean;
}

export interface GeluCall {
  (dst: LocalTensor, src: LocalTensor, dataSize: number, modes?: GeluModes): void;
  (dst: LocalTensor, src: LocalTensor, sharedTmpBuffer: LocalTensor, dataSize: number, modes?: GeluModes): void;
}

/** It may overwrite `divisor`. */
type Divide = (dst: View, dividend: View, divisor: View) => void;
type Steps = (v: Issue, divide: Divide, dst: View, x: View, slices: readonly View[]) => void;

function geluCall(name: 'Gelu' | 'FasterGelu' | 'FasterGeluV2', sliceCount: number, steps: Steps): GeluCall {
  return (...args: unknown[]) => {
    const call = resolve(name, args);
    const { block, src, modes: given = {} } = call;
    const modes = checkOptions(given as GeluModes, `${name}'s modes`, ['highPrecision', 'highPerformance']);
    const flag = (key: keyof GeluModes): boolean => checkFlag(modes[key], `${name}'s ${key}`);
    const inRegisters = block.profile.libraryInRegisters;
    const estimates = flag('highPerformance') && !inRegisters;
    const dividerOf =
      (v: Issue): Divide =>
      (result, dividend, divisor) => {
        if (!estimates) return v('Div', result, dividend, divisor);
        v('Reciprocal', divisor, divisor);
        v('Mul', result, dividend, divisor);
      };
    runRecipe(
      call,
      {
        slices: sliceCount,
        inFloat: flag('highPrecision'),
        inRegisters,
        steps: (v, result, [x], slices) => steps(v, dividerOf(v), result, x, slices),
      },
      { src },
    );
  };
}

/**
 * GELU in its tanh form, for half and float. `dst` may be `src`. It works in `sharedTmpBuffer` (uint8), or else in the
 * UB that is left free; a small buffer costs time, since the data goes through in chunks.
 *
 * `Gelu(dst, src, [sharedTmpBuffer,] dataSize, { highPrecision, highPerformance })`
 * - `highPrecision`: half is cast to float and back. More accurate, and slower.
 * - `highPerformance`: divides with the 9-bit Reciprocal estimate. Faster, and less accurate.
 */
export const Gelu: GeluCall = geluCall('Gelu', 2, (v, divide, dst, x, [a, b]) => {
  // x·σ(y), written as x·e^min(y, 0) / (1 + e^−|y|) so that nothing overflows.
  v('Mul', a, x, x);
  v('Mul', a, x, a);
  v('Muls', a, a, 0.044715);
  v('Add', a, x, a);
  v('Muls', a, a, 1.5957691216057308);
  v('Mins', b, a, 0);
  v('Exp', b, b);
  v('Abs', a, a);
  v('Muls', a, a, -1);
  v('Exp', a, a);
  v('Adds', a, a, 1);
  divide(a, x, a);
  v('Mul', dst, a, b);
});

/** x / (1 + e^(−1.702x)): fewer instructions than Gelu, and up to 0.02 from GELU. It has Gelu's flags and buffer. */
export const FasterGelu: GeluCall = geluCall('FasterGelu', 1, (v, divide, dst, x, [a]) => {
  v('Muls', a, x, -1.702);
  v('Exp', a, a);
  v('Adds', a, a, 1);
  divide(dst, x, a);
});

/**
 * GELU from a clipped parabola, with no Exp. It has Gelu's flags and buffer. In half this model gives NaN at 0, because
 * its guard of 1e-12 rounds to zero; that is not confirmed on hardware.
 */
export const FasterGeluV2: GeluCall = geluCall('FasterGeluV2', 3, (v, divide, dst, x, [a, sign, size]) => {
  v('Muls', a, x, 0.7071);
  v('Abs', a, a);
  v('Mins', a, a, 1.769);
  v('Adds', a, a, -1.769);
  v('Mul', a, a, a);
  v('Muls', a, a, -0.1444);
  v('Adds', a, a, 0.5);
  v('Adds', sign, x, 1e-12);
  v('Abs', size, sign);
  divide(sign, sign, size);
  v('Mul', a, a, sign);
  v('Adds', a, a, 0.5);
  v('Mul', dst, x, a);
});

/** The bytes of `sharedTmpBuffer` with which Gelu needs only one chunk, and the fewest that the vendor advises. */
export function GetGeluMaxMinTmpSize(shape: Shape, typeSize: number): { maxValue: number; minValue: number } {
  checkChoice(typeSize, "GetGeluMaxMinTmpSize's typeSize", [2, 4]);
  return { maxValue: Math.max(768, 12 * sizeOf(checkShape(shape))), minValue: 768 };
}
