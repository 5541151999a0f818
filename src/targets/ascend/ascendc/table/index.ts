// The one table of Ascend C's calls. Its facts are those of the vendor's manual, and each entry names its page.
import { CROSS_CORE_CALLS } from './cross-core.ts';
import { CUBE_CALLS } from './cube.ts';
import { ELEMENTWISE_CALLS } from './elementwise.ts';
import { LIBRARY_CALLS } from './library.ts';
import { REDUCTION_CALLS } from './reductions.ts';
import { SYSTEM_CALLS } from './system.ts';

export const CALLS = {
  ...ELEMENTWISE_CALLS,
  ...REDUCTION_CALLS,
  ...LIBRARY_CALLS,
  ...SYSTEM_CALLS,
  ...CROSS_CORE_CALLS,
  ...CUBE_CALLS,
};

export type CallName = keyof typeof CALLS;
