// TopkTiling, which only C++ has: the vendor's layout, and the values that TopKTilingFunc gives it.
import { roundUp } from '../../../../numeric/partition.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import type { AscendDevice, Profile } from '../../devices.ts';
import { sortsAs950 } from './chips.ts';
import { GROUP, PAIR_BYTES, WAYS } from './pairs.ts';
import { sortingProfile, topKSpace, type TopKShape } from './sizes.ts';

export const TOP_K_TILING = `int32_t tmpLocalSize, allDataSize, innerDataSize; uint32_t sortRepeat; int32_t mrgSortRepeat,
  kAlignFourBytes, kAlignTwoBytes, maskOffset, maskVreducev2FourBytes, maskVreducev2TwoBytes, mrgSortSrc1offset,
  mrgSortSrc2offset, mrgSortSrc3offset, mrgSortTwoQueueSrc1Offset, mrgFourQueueTailPara1, mrgFourQueueTailPara2,
  srcIndexOffset; uint32_t copyUbToUbBlockCount; int32_t topkMrgSrc1MaskSizeOffset, topkNSmallSrcIndexOffset; uint32_t
  vreduceValMask0, vreduceValMask1, vreduceIdxMask0, vreduceIdxMask1; uint16_t vreducehalfValMask0, vreducehalfValMask1,
  vreducehalfValMask2, vreducehalfValMask3, vreducehalfValMask4, vreducehalfValMask5, vreducehalfValMask6,
  vreducehalfValMask7`;

export type Fields = Record<string, number>;

/** The words of a GatherMask pattern that keeps element `field` of each of the first `k` pairs. */
function patternWords(name: string, width: number, field: number, k: number): Fields {
  const [span, bits] = [PAIR_BYTES / width, 8 * width];
  const words: Fields = {};
  for (let bit = field; bit < k * span; bit += span) {
    const word = name + Math.floor(bit / bits);
    words[word] = (words[word] ?? 0) + 2 ** (bit % bits);
  }
  return words;
}

/** A field that is left out is 0. Offsets and sizes count elements of the scores' type. */
export function tilingFor(profile: Profile, shape: TopKShape, k: number): Fields {
  const { inner, outter, width, isInitIndex, isSmall } = shape;
  const space = topKSpace(profile, shape);
  const span = PAIR_BYTES / width;
  const indices = isInitIndex ? 0 : space.indices / width;
  const kAlignFourBytes = roundUp(k, 8);
  const common = { tmpLocalSize: space.end / width, allDataSize: inner * outter, innerDataSize: space.second / width };
  if (isSmall) {
    if (sortsAs950(profile)) return { ...common, maskOffset: outter * k };
    return {
      ...common,
      maskOffset: outter * k,
      kAlignFourBytes,
      topkMrgSrc1MaskSizeOffset: space.patterns / width,
      topkNSmallSrcIndexOffset: indices,
      ...patternWords('vreduceIdxMask', 4, 1, k),
      ...patternWords(width === 4 ? 'vreduceValMask' : 'vreducehalfValMask', width, 0, k),
    };
  }
  const normal = {
    ...common,
    sortRepeat: Math.floor(inner / GROUP),
    kAlignFourBytes,
    kAlignTwoBytes: roundUp(k, 16),
    maskOffset: outter * roundUp(k, BLOCK_BYTES / width),
    maskVreducev2FourBytes: 2 * k,
    maskVreducev2TwoBytes: 4 * k,
    srcIndexOffset: indices,
  };
  if (sortsAs950(profile)) return normal;
  return {
    ...normal,
    mrgSortRepeat: Math.floor(inner / WAYS),
    mrgSortSrc1offset: span,
    mrgSortSrc2offset: 2 * span,
    mrgSortSrc3offset: 3 * span,
    mrgSortTwoQueueSrc1Offset: span,
    mrgFourQueueTailPara1: 2 * inner,
    mrgFourQueueTailPara2: span / 2,
    copyUbToUbBlockCount: space.second / BLOCK_BYTES,
  };
}

export const topKTiling = (device: AscendDevice, shape: TopKShape, k: number): Fields =>
  tilingFor(sortingProfile(device, 'TopKTilingFunc', shape.width), shape, k);
