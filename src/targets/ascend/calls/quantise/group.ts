import type { CallGroup } from '../group.ts';
import * as exported from './index.ts';
import { antiQuantFactors, dequantFactors } from './sizes.ts';

export const QUANTISE: CallGroup = {
  exported,
  enums: { DeQuantMode: exported.DeQuantMode },
  answers: { antiQuantFactors, dequantFactors },
};
