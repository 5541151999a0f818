import { wordsOf } from '../../numeric/blocks.ts';
import { exponentOf } from '../../numeric/rounding.ts';
import type { Collector } from './pair.ts';

/** Bin i holds the errors above edge i - 1, up to and including edge i. Each is a power of two, and the first is correct rounding. */
export const ULP_EDGES: readonly number[] = [0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2 ** 16, Infinity];

/** Elements by ULP error. One with a NaN or an infinity on either side is in no bin. */
export function collectHistogram(): Collector<number[]> {
  // Counted by the exponent of the float64 just below each error, which takes no search among the edges.
  const byExponent = new Int32Array(2048);
  return {
    add({ count, ulp }) {
      const words = wordsOf(ulp);
      for (let i = 0; i < count; i++) {
        const high = words[2 * i + 1];
        const borrow = Number(words[2 * i] === 0) & Number(high !== 0);
        if (high >= 0) byExponent[(high - borrow) >> 20]++;
      }
    },
    result() {
      const ends = ULP_EDGES.map((edge) => exponentOf(edge) + 1023);
      return ends.map((end, bin) => byExponent.subarray(ends[bin - 1] ?? 0, end).reduce((sum, count) => sum + count));
    },
  };
}
