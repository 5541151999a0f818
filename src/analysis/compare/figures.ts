import { byOmission } from '../omissions.ts';
import type { Accuracy } from '../schema/accuracy.ts';
import { omissionAt, type Chunk, type Collector } from './pair.ts';

/**
 * How far a result is from what was expected. +0 equals -0. NaN against NaN, and an infinity that equals the rounded
 * expected value, are exact and stay out of the maxima and the mean. No elements give 0.
 */
export interface Comparison {
  /** The number of elements. */
  size: number;
  /** Elements equal to the expected value rounded to the actual's dtype. */
  exact: number;
  /** The largest |actual - expected|. */
  maxAbs: number;
  /** The largest |actual - expected| / |expected|, over the elements whose expected value is not zero. */
  maxRel: number;
  /**
   * The largest |actual - expected| over the actual dtype's spacing at expected: correct rounding gives at most 0.5.
   * The spacing is the smallest subnormal at and near zero, and 1 for integers.
   */
  maxUlp: number;
  /** The mean of the same errors. */
  meanUlp: number;
  /** Elements where the two sides disagree on NaN or infinity. Left out of the maxima; fails every tolerance. */
  nonFinite: number;
  /** Infinities that are the correct rounding of a finite expected value. */
  overflowed: number;
  /** Elements that are NaN on both sides. */
  bothNaN: number;
  /** Present when a tolerance with at least one bound was given. */
  passed?: boolean;
}

/** @internal */
export function collectFigures(): Collector<Accuracy> {
  const total = { size: 0, exact: 0, maxAbs: 0, maxRel: 0, maxUlp: 0, meanUlp: 0 };
  const omitted = byOmission(() => 0);
  let ulpSum = 0;
  let measured = 0;
  return {
    add(chunk: Chunk) {
      const { count, abs, omissions, largest } = chunk;
      total.size += count;
      total.exact += chunk.exact;
      total.maxAbs = Math.max(total.maxAbs, largest.abs);
      total.maxRel = Math.max(total.maxRel, largest.rel);
      total.maxUlp = Math.max(total.maxUlp, largest.ulp);
      ulpSum += chunk.ulpSum;
      measured += count;
      if (!chunk.hasOmissions) return;
      for (let i = 0; i < count; i++) {
        if (omissions[i] > 0) omitted[omissionAt(chunk, i)!]++;
        if (abs[i] < 0) measured--;
      }
    },
    result() {
      const { nonFinite, overflowed, bothNaN } = omitted;
      const meanUlp = measured === 0 ? 0 : ulpSum / measured;
      return { comparison: { ...total, meanUlp, nonFinite, overflowed, bothNaN }, omitted };
    },
  };
}
