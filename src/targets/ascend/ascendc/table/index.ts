// The one table of Ascend C's calls. Its facts are those of the vendor's manual, and each entry names its page.
import { FUSED_CALLS } from '../../calls/fused/table.ts';
import { GATHER_CALLS } from '../../calls/gather/table.ts';
import { MASKS_CALLS } from '../../calls/masks/table.ts';
import { MATHS_CALLS } from '../../calls/maths/table.ts';
import { NORMS_CALLS } from '../../calls/norms/table.ts';
import { QUANTISE_CALLS } from '../../calls/quantise/table.ts';
import { SHAPES_CALLS } from '../../calls/shapes/table.ts';
import { SORTING_CALLS } from '../../calls/sorting/table.ts';
import { UTILITIES_CALLS } from '../../calls/utilities/table.ts';
import { CROSS_CORE_CALLS } from './cross-core.ts';
import { CUBE_CALLS } from './cube.ts';
import { ELEMENTWISE_CALLS } from './elementwise.ts';
import { LIBRARY_CALLS } from './library.ts';
import { REDUCTION_CALLS } from './reductions.ts';
import { SYSTEM_CALLS } from './system.ts';

/** The calls that give the vector unit work. */
export const VECTOR_CALLS = {
  ...ELEMENTWISE_CALLS,
  ...FUSED_CALLS,
  ...REDUCTION_CALLS,
  ...GATHER_CALLS,
  ...SORTING_CALLS,
  ...LIBRARY_CALLS,
  ...MATHS_CALLS,
  ...NORMS_CALLS,
  ...SHAPES_CALLS,
  ...QUANTISE_CALLS,
};

export const CALLS = {
  ...VECTOR_CALLS,
  ...MASKS_CALLS,
  ...SYSTEM_CALLS,
  ...UTILITIES_CALLS,
  ...CROSS_CORE_CALLS,
  ...CUBE_CALLS,
};

export type CallName = keyof typeof CALLS;
