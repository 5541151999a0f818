// The acceptance criteria of Huawei's CANN operator guides. Each compares with the golden value g, which is the
// expected value rounded to the actual's dtype.
import type { DType } from '../../numeric/dtype.ts';
import { isAllNaN } from '../omissions.ts';
import type { Check } from '../schema/accuracy.ts';
import { formatFigure, formatShare } from '../words.ts';
import { omissionAt, type Chunk, type Collector } from './pair.ts';

export const CRITERIA = ['dual', 'mere-mare', 'mixed'] as const;
export type Criterion = (typeof CRITERIA)[number];

interface Thresholds {
  readonly dual?: number;
  readonly mere: number;
  readonly rtol: number;
  readonly atol: number;
  readonly cap: number;
}

const THRESHOLDS: Partial<Record<DType, Thresholds>> = {
  float16: { dual: 1e-3, mere: 2 ** -10, rtol: 2 ** -9, atol: 2 ** -9, cap: 0.1 },
  bfloat16: { mere: 2 ** -7, rtol: 2 ** -6, atol: 2 ** -6, cap: 1 },
  float32: { dual: 1e-4, mere: 2 ** -13, rtol: 2 ** -10, atol: 2 ** -16, cap: 0.01 },
};

/** Keeps the relative error finite at g = 0. */
const MERE_FLOOR = 1e-7;

/** The outcome of any bound or criterion when every element is NaN. */
export const NOTHING_MEASURED = { found: 'every element is NaN', passed: false } as const;

export function typesWith(criterion: Criterion): DType[] {
  return (Object.keys(THRESHOLDS) as DType[]).filter((dtype) => criterion !== 'dual' || THRESHOLDS[dtype]?.dual);
}

/** Whether one element counts against a criterion, given its |a - g| and |g|. */
export function breachOf(criterion: Criterion, dtype: DType): (error: number, golden: number) => boolean {
  const { dual = 0, mere, rtol, atol } = THRESHOLDS[dtype]!;
  if (criterion === 'dual') return (error, golden) => !(error / golden <= dual) && error > 0;
  if (criterion === 'mixed') return (error, golden) => error === Infinity || error > atol + rtol * golden;
  return (error, golden) => !(error / (golden + MERE_FLOOR) < mere);
}

/** The verdict of each criterion that exists for `dtype`. */
export function collectCriteria(dtype: DType): Collector<Partial<Record<Criterion, Check>>> {
  const thresholds = THRESHOLDS[dtype];
  if (!thresholds) return { add: () => {}, result: () => ({}) };
  const { dual, mere, rtol, atol, cap } = thresholds;
  const tally = { size: 0, bothNaN: 0, pastDual: 0, pastMixed: 0, sum: 0, largestRatio: 0, largestError: 0 };

  function add(chunk: Chunk): void {
    const { count, actual, rounded, abs } = chunk;
    let { pastDual, pastMixed, sum, largestRatio, largestError } = tally;
    const dualBound = dual ?? 0;
    // An exact element adds nothing, and passing it by would be a branch that the processor cannot predict.
    for (let i = 0; i < count; i++) {
      let error = Math.abs(actual[i] - rounded[i]);
      let golden = Math.abs(rounded[i]);
      if (!(abs[i] >= 0 && golden < Infinity)) {
        if (actual[i] === rounded[i]) continue;
        if (omissionAt(chunk, i) === 'bothNaN') {
          tally.bothNaN++;
          continue;
        }
        // A NaN or an infinity on one side, the golden value's overflow included, is as far off as can be.
        error = Infinity;
        golden = 0;
      }
      const ratio = error / (golden + MERE_FLOOR);
      pastDual += Number(error > dualBound * golden);
      pastMixed += Number(error > atol + rtol * golden);
      if (ratio > largestRatio) largestRatio = ratio;
      if (error > largestError) largestError = error;
      sum += ratio;
    }
    Object.assign(tally, { size: tally.size + count, pastDual, pastMixed, sum, largestRatio, largestError });
  }

  function result(): Partial<Record<Criterion, Check>> {
    const { pastDual, pastMixed, sum, largestRatio, largestError } = tally;
    const size = Math.max(1, tally.size);
    const finite = largestError < Infinity;
    const checks = {
      ...(dual && {
        dual: {
          name: `Dual ${formatShare(dual)}`,
          rule: `at most ${formatShare(dual)} of the elements may be off by more than ${formatShare(dual)}`,
          found: `${formatShare(pastDual / size)} are${finite ? '' : ', some by NaN or infinity'}`,
          passed: finite && pastDual / size <= dual,
        },
      }),
      'mere-mare': {
        name: 'MERE / MARE',
        rule: `the mean relative error must be under ${formatFigure(mere)} and the largest under ${formatFigure(10 * mere)}`,
        found: `they are ${formatFigure(sum / size)} and ${formatFigure(largestRatio)}`,
        passed: sum / size < mere && largestRatio < 10 * mere,
      },
      mixed: {
        name: 'Mixed tolerance',
        rule: `99% must be within ${formatFigure(atol)} + ${formatFigure(rtol)}·|expected| and every error under ${cap}`,
        found: `${formatShare(1 - pastMixed / size)} are, and the largest is ${formatFigure(largestError)}`,
        passed: 100 * pastMixed <= size && largestError < cap,
      },
    };
    if (isAllNaN(tally)) for (const check of Object.values(checks)) Object.assign(check, NOTHING_MEASURED);
    return checks;
  }

  return { add, result };
}
