import type { CallGroup } from '../group.ts';
import * as exported from './index.ts';
import { radixSortBytes } from './sizes.ts';
import { TOP_K_TILING, topKTiling } from './top-k-tiling.ts';

export const SORTING: CallGroup = {
  exported,
  tilings: { TopkTiling: TOP_K_TILING },
  answers: { topKTiling, radixSortBytes },
};
