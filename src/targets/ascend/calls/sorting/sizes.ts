// The temporary space of the sorts, in the vendor's figures. A device's id stands for the vendor's platform object.
import { checkChoice, checkInteger } from '../../../../numeric/arguments.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { enumOf, type Enum } from '../../ascendc/enums.ts';
import { DEVICES, type AscendDevice, type Profile } from '../../devices.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { refuseProposals, sortsAs950 } from './chips.ts';
import { GROUP, PAIR_BYTES } from './pairs.ts';

export type TopKMode = 'TOPK_NORMAL' | 'TOPK_NSMALL';
/** TOPK_NSMALL is for rows of 32, which it sorts all at once. */
export const TopKMode: Enum<TopKMode> = enumOf(['TOPK_NORMAL', 'TOPK_NSMALL']);

/** @internal */
export const INDEX_BYTES = 4;
/** @internal A block for each of the small mode's two GatherMask patterns. */
export const PATTERN_BYTES = 64;

/** @internal */
export interface TopKShape {
  readonly inner: number;
  readonly outter: number;
  /** The bytes of a score. */
  readonly width: number;
  readonly isInitIndex: boolean;
  readonly isSmall: boolean;
  readonly isLargest: boolean;
}

/** @internal Where the parts of TopK's temporary space start, in bytes. The sorted pairs are at 0. */
export interface TopKSpace {
  /** The negated scores, and in the normal mode also the second list of pairs. */
  readonly second: number;
  readonly patterns: number;
  readonly indices: number;
  readonly end: number;
}

/** @internal */
export function topKSpace(
  profile: Profile,
  { inner, outter, width, isInitIndex, isSmall, isLargest }: TopKShape,
): TopKSpace {
  const count = isSmall ? inner * outter : inner;
  const second = count * PAIR_BYTES;
  const hasPatterns = isSmall && !sortsAs950(profile);
  const patterns = isSmall ? second + (hasPatterns && !isLargest ? count * width : 0) : 2 * second;
  const indices = patterns + (hasPatterns ? PATTERN_BYTES : 0);
  return { second, patterns, indices, end: indices + (isInitIndex ? 0 : count * INDEX_BYTES) };
}

/** @internal */
export function sortingProfile(device: AscendDevice, call: string, dataTypeSize: number): Profile {
  const profile = DEVICES[checkChoice(device, `${call}'s device`, Object.keys(DEVICES) as AscendDevice[])];
  checkChoice(dataTypeSize, `${call}'s dataTypeSize`, [2, 4]);
  refuseProposals(profile, call);
  return profile;
}

/** The bytes of temporary space for TopK. The two are equal: more does not make it faster. */
export function GetTopKMaxMinTmpSize(
  device: AscendDevice,
  inner: number,
  outter: number,
  isReuseSource: boolean,
  isInitIndex: boolean,
  mode: TopKMode,
  isLargest: boolean,
  dataTypeSize: number,
): TmpSizes {
  const call = 'GetTopKMaxMinTmpSize';
  const { end } = topKSpace(sortingProfile(device, call, dataTypeSize), {
    inner: checkInteger(inner, `${call}'s inner`),
    outter: checkInteger(outter, `${call}'s outter`),
    // The vendor allows for floats, whatever the type.
    width: 4,
    isInitIndex,
    isSmall: checkChoice(mode, `${call}'s mode`, Object.values(TopKMode)) === 'TOPK_NSMALL',
    isLargest,
  });
  return { maxValue: end, minValue: end };
}

/** The bytes of Sort's `tmp`: 8 for each score. */
export function GetSortTmpSize(device: AscendDevice, elemCount: number, dataTypeSize: number): number {
  sortingProfile(device, 'GetSortTmpSize', dataTypeSize);
  return checkInteger(elemCount, "GetSortTmpSize's elemCount") * PAIR_BYTES;
}

/** The bytes of Concat's `tmp`, which these chips do not use: 0. */
export function GetConcatTmpSize(device: AscendDevice, elemCount: number, dataTypeSize: number): number {
  sortingProfile(device, 'GetConcatTmpSize', dataTypeSize);
  checkInteger(elemCount, "GetConcatTmpSize's elemCount");
  return 0;
}

/** @internal GetSortMaxMinTmpSize, which is for the 950's Sort with a SortConfig. Other chips get no figure from it. */
export function radixSortBytes(
  device: AscendDevice,
  count: number,
  [valueBytes, indexBytes]: readonly number[],
  isReuseSource: boolean,
  config: Readonly<Record<'isMerge' | 'hasSrcIndex' | 'hasDstIndex', boolean>>,
): number {
  if (DEVICES[device].family !== '950') return 0;
  if (config.isMerge) return count * PAIR_BYTES;
  const makesIndices = config.hasDstIndex && !config.hasSrcIndex;
  const copies = isReuseSource ? 0 : valueBytes + (config.hasSrcIndex ? indexBytes : 0);
  const each = valueBytes === 1 ? (makesIndices ? 5 : 7) : 7 + copies + (makesIndices ? INDEX_BYTES : 0);
  return roundUp(count, GROUP) * each + 512;
}
