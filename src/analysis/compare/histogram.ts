import type { Collector } from './pair.ts';

/** Bin i holds the errors above edge i - 1, up to and including edge i. The first is correct rounding. */
export const ULP_EDGES: readonly number[] = [0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2 ** 16, Infinity];

/** Elements by ULP error. One with a NaN or an infinity on either side is in no bin. */
export function collectHistogram(): Collector<number[]> {
  const counts = ULP_EDGES.map(() => 0);
  return {
    add({ count, ulp }) {
      for (let i = 0; i < count; i++) {
        let bin = 0;
        while (ulp[i] > ULP_EDGES[bin]) bin++;
        if (ulp[i] >= 0) counts[bin]++;
      }
    },
    result: () => counts,
  };
}
