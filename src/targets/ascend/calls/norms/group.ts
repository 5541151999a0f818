import type { CallGroup } from '../group.ts';
import * as exported from './index.ts';
import { NORM_ANSWERS } from './norm-splits.ts';
import { SOFTMAX_ANSWERS } from './softmax-sizes.ts';
import { TILINGS } from './tilings.ts';

export const NORMS: CallGroup = {
  exported,
  enums: { SoftmaxMode: exported.SoftmaxMode },
  tilings: TILINGS,
  answers: { ...SOFTMAX_ANSWERS, ...NORM_ANSWERS },
};
