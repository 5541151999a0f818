// Holds one case's output against its expected value.
import type { Run } from '../../machine/run.ts';
import type { DType } from '../../numeric/dtype.ts';
import { spacing } from '../../numeric/rounding.ts';
import type { Tensor } from '../../numeric/tensor.ts';
import { elementAt } from '../compare/elements.ts';
import { pairOf, scan, type Chunk, type Collector, type Pair } from '../compare/pair.ts';
import { boundsOf, collectJudgement, outsideOf, type Tolerance } from '../compare/tolerance.ts';
import { missOf } from '../display.ts';
import { isAllNaN } from '../omissions.ts';
import { formatPosition } from '../words.ts';

export interface Compared {
  pair: Pair;
  tolerance: Tolerance;
  /** The tolerance in words. Those of a default are the same for all values of one dtype. */
  heldTo: string;
  isMissed: boolean;
  /** Why a pass says little. */
  doubt?: 'all-nan' | 'zeros-pass';
}

/** For `rtol`, and for `atol` at most. They are loose, to tell a wrong element from a rounded one. */
const DEFAULT_BOUNDS: Partial<Record<DType, number>> = { float16: 1e-2, bfloat16: 5e-2, float32: 1e-4, float64: 1e-9 };

/** Fewer elements than this may all be near 0 by cancellation, and so say nothing of the output's scale. */
const MANY_ELEMENTS = 16;

/** Among the finite ones. */
function largestExpected(pair: Pair): number {
  let largest = 0;
  const add = ({ expected, count }: Chunk): void => {
    for (let i = 0; i < count; i++)
      if (Number.isFinite(expected[i])) largest = Math.max(largest, Math.abs(expected[i]));
  };
  scan(pair, [{ add }]);
  return largest;
}

/** `atol` goes down with an output that is small throughout, as a long softmax is, or zeros would pass for it. */
function defaultFor(pair: Pair): Pick<Compared, 'tolerance' | 'heldTo'> {
  const { dtype, size } = pair.actual;
  const rtol = DEFAULT_BOUNDS[dtype];
  if (rtol === undefined) return { tolerance: { maxAbs: 0 }, heldTo: `exact values, the default for ${dtype}` };
  const scale = size < MANY_ELEMENTS ? 1 : Math.min(1, largestExpected(pair) || 1);
  return {
    tolerance: { atol: Math.max(rtol * scale, spacing(dtype, 0)), rtol },
    heldTo: `an rtol of ${rtol} and an atol of at most that, the default for ${dtype}`,
  };
}

/** Whether the tolerance is so loose for these values that a kernel which wrote only zeros would pass. */
function collectZerosPass({ actual }: Pair, tolerance: Tolerance): Collector<boolean> {
  const isOutside = outsideOf(tolerance, actual.dtype);
  let passes = tolerance.maxRel === undefined && tolerance.maxUlp === undefined;
  let hasValues = false;
  return {
    add(chunk) {
      if (!passes) return;
      const ofZeros = { ...chunk, actual: new Float64Array(chunk.count), abs: chunk.expected.map(Math.abs) };
      for (let i = 0; i < chunk.count && passes; i++) {
        passes = Number.isFinite(chunk.expected[i]) && !isOutside(ofZeros, i);
        hasValues ||= Math.abs(chunk.expected[i]) > 0;
      }
    },
    result: () => passes && hasValues,
  };
}

/** The largest error may be inside a relative bound, so this names an element that is not. */
function firstOutside(pair: Pair, tolerance: Tolerance): string {
  const isOutside = outsideOf(tolerance, pair.actual.dtype);
  let index: number | undefined;
  const add = (chunk: Chunk): void => {
    for (let i = 0; i < chunk.count && index === undefined; i++) if (isOutside(chunk, i)) index = chunk.first + i;
  };
  scan(pair, [{ add }]);
  if (index === undefined) return '';
  const { actual, expected } = elementAt(pair, index).shown;
  return ` Element ${formatPosition(index, pair.shape)} is ${actual}, expected ${expected}.`;
}

/** There is nothing compared where the shapes disagree. */
export function compareOutput(
  run: Run,
  expected: Tensor | Run,
  given: Tolerance | undefined,
): { miss?: { kind: string; message: string }; compared?: Compared } {
  let pair: Pair;
  try {
    pair = pairOf(run, expected, undefined, 'The output');
  } catch (error) {
    return { miss: { kind: 'shape', message: (error as Error).message } };
  }
  const { tolerance, heldTo } = given ? { tolerance: given, heldTo: boundsOf(given).text } : defaultFor(pair);
  const [judge, zeros] = [collectJudgement(pair.actual.dtype, tolerance, false), collectZerosPass(pair, tolerance)];
  scan(pair, [judge, zeros]);
  const { comparison, checks } = judge.result();
  // The smallest cases have an element or two, which may well all lie outside a function's domain.
  if (isAllNaN(comparison)) return { compared: { pair, tolerance, heldTo, isMissed: false, doubt: 'all-nan' } };
  if (comparison.passed !== false)
    return { compared: { pair, tolerance, heldTo, isMissed: false, doubt: zeros.result() ? 'zeros-pass' : undefined } };
  return {
    miss: {
      kind: comparison.nonFinite > 0 ? 'non-finite' : 'tolerance',
      message: missOf({ checks }) + firstOutside(pair, tolerance),
    },
    compared: { pair, tolerance, heldTo, isMissed: true },
  };
}
