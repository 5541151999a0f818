import type { CallGroup } from '../group.ts';
import { CumSumAlgorithm, TransposeType } from './enums.ts';
import * as exported from './index.ts';
import { ANSWERS, TILINGS } from './tilings.ts';

export const SHAPES: CallGroup = {
  exported,
  enums: { CumSumAlgorithm, TransposeType },
  tilings: TILINGS,
  answers: ANSWERS,
};
