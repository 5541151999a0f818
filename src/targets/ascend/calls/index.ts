// Every group of calls. Only compiled source needs them all.
import type { CallGroup } from './group.ts';
import { FUSED } from './fused/group.ts';
import { GATHER } from './gather/group.ts';
import { MASKS } from './masks/group.ts';
import { MATHS } from './maths/group.ts';
import { NORMS } from './norms/group.ts';
import { QUANTISE } from './quantise/group.ts';
import { SHAPES } from './shapes/group.ts';
import { SORTING } from './sorting/group.ts';
import { UTILITIES } from './utilities/group.ts';

export const GROUPS: readonly CallGroup[] = [FUSED, GATHER, MASKS, MATHS, NORMS, QUANTISE, SHAPES, SORTING, UTILITIES];

/** One field of all the groups, as one object. */
export const ofAllGroups = <K extends keyof CallGroup>(field: K): NonNullable<CallGroup[K]> =>
  Object.assign({}, ...GROUPS.map((group) => group[field]));
