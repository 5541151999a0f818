// The temporary space that the vendor advises for the norms on A2. Inside, sizes are in floats.
import { checkInteger, describe } from '../../../../numeric/arguments.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { checkShape, sizeOf, type Shape } from '../../../../numeric/shape.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { gradientBuffers } from './norm-grads.ts';
import { BLOCK, REPEAT } from './row-wise.ts';
import { isHalfSize, perBlock } from './softmax-sizes.ts';
import { updateBuffers } from './welford.ts';

const sizes = (most: number, least: number): TmpSizes => ({ maxValue: 4 * most, minValue: 4 * least });
const blocks = (floats: number): number => roundUp(floats, BLOCK);

/** @internal `names` has a letter for each axis that the shape must have. */
export function axesOf(shape: Shape, names: string): number[] {
  const axes = checkShape(shape);
  if (axes.length >= names.length) return axes;
  throw new RangeError(`The shape must be [${[...names].join(', ')}], but it is ${describe(axes)}.`);
}

/** @internal Of [B, S, H]. A fourth axis is the length of a row without its padding. */
export function rowsOf(shape: Shape, typeSize: number): { rows: number; pitch: number } {
  const axes = checkShape(shape).slice(0, 3);
  return { rows: sizeOf(axes.slice(0, -1)), pitch: roundUp(axes.at(-1) ?? 1, perBlock(typeSize)) };
}

/** @internal Float copies of the data. */
export const momentBuffers = (typeSize: number, isReuseSource?: boolean): number =>
  isReuseSource && !isHalfSize(typeSize) ? 2 : 3;

const momentSizes = (buffers: number, moments: number, all: number, chunk: number): TmpSizes =>
  sizes(buffers * all + 2 * blocks(moments), buffers * chunk + 2 * blocks(moments));

/** The range of bytes for RmsNorm's `sharedTmpBuffer`. The shape is [B, S, H]. */
export function GetRmsNormMaxMinTmpSize(shape: Shape, typeSize: number): TmpSizes {
  const { rows, pitch } = rowsOf(shape, typeSize);
  const perRow = (isHalfSize(typeSize) ? 2 : 1) * pitch;
  return sizes(rows * perRow + roundUp(rows, perBlock(typeSize)), perRow + BLOCK);
}

/** The range of bytes for LayerNorm's `sharedTmpBuffer`. The shape is [B, S, H], or with `isComputeRstd` [A, R]. */
export function GetLayerNormMaxMinTmpSize(
  shape: Shape,
  typeSize: number,
  isReuseSource?: boolean,
  isComputeRstd?: boolean,
): TmpSizes {
  const { rows, pitch } = rowsOf(shape, typeSize);
  if (isComputeRstd === undefined)
    return momentSizes(momentBuffers(typeSize, isReuseSource), rows, rows * pitch, pitch);
  const { maxValue, minValue } = GetNormalizeMaxMinTmpSize(shape, typeSize, typeSize);
  return sizes(maxValue / 4 + blocks(rows), minValue / 4 + blocks(rows));
}

/** The range of bytes for Normalize's `sharedTmpBuffer`, from the shape [A, R] and the type sizes of γ and of the data. */
export function GetNormalizeMaxMinTmpSize(shape: Shape, gammaSize: number, dataSize: number): TmpSizes {
  const { rows, pitch } = rowsOf(shape, dataSize);
  return sizes(2 * pitch * (blocks(rows) + 1), Math.max(blocks(rows), (isHalfSize(gammaSize) ? 4 : 2) * pitch));
}

/** The range of bytes for DeepNorm's `sharedTmpBuffer`. The shape is [B, S, H]. */
export function GetDeepNormMaxMinTmpSize(shape: Shape, typeSize: number, isReuseSource?: boolean): TmpSizes {
  return GetLayerNormMaxMinTmpSize(shape, typeSize, isReuseSource);
}

/** The range of bytes for LayerNormGrad's `sharedTmpBuffer`. The shape is [B, S, H]. */
export function GetLayerNormGradMaxMinTmpSize(shape: Shape, typeSize: number, isReuseSource?: boolean): TmpSizes {
  const { rows, pitch } = rowsOf(shape, typeSize);
  const perRow = (gradientBuffers(isHalfSize(typeSize), !!isReuseSource) * pitch * typeSize) / 4;
  return sizes(Math.max(rows, pitch) * perRow, Math.min(rows, pitch) * perRow);
}

/** The range of bytes for LayerNormGradBeta's `sharedTmpBuffer`. The shape is [B, S, H]. */
export function GetLayerNormGradBetaMaxMinTmpSize(shape: Shape, typeSize: number): TmpSizes {
  const { rows, pitch } = rowsOf(shape, typeSize);
  const perRow = (isHalfSize(typeSize) ? 4 : 2) * pitch;
  return sizes(rows * perRow, perRow);
}

/** The range of bytes for GroupNorm's `sharedTmpBuffer`. The shape is [N, C, H, W]. */
export function GetGroupNormMaxMinTmpSize(
  shape: Shape,
  typeSize: number,
  isReuseSource: boolean,
  groupNum: number,
): TmpSizes {
  const [n, c, h, w] = axesOf(shape, 'NCHW');
  const [channels, pitch] = [Math.floor(c / checkInteger(groupNum, 'groupNum', 1)), roundUp(h * w, perBlock(typeSize))];
  return momentSizes(momentBuffers(typeSize, isReuseSource), n * groupNum, n * c * pitch, channels * pitch);
}

/** The range of bytes for BatchNorm's `sharedTmpBuffer`. Both shapes are [B, S, H], and the second has no padding. */
export function GetBatchNormMaxMinTmpSize(
  shape: Shape,
  originalShape: Shape,
  typeSize: number,
  isReuseSource?: boolean,
  isBasicBlock?: boolean,
): TmpSizes {
  const [[, s, h], [samples]] = [axesOf(shape, 'BSH'), axesOf(originalShape, 'BSH')];
  return momentSizes(3, s * h, blocks(samples * s * h), samples * (isBasicBlock ? REPEAT : perBlock(typeSize)));
}

/** The range of bytes for WelfordUpdate's `sharedTmpBuffer`, from the shape [1, abLength] and the sizes of its two types. */
export function GetWelfordUpdateMaxMinTmpSize(
  shape: Shape,
  dataSize: number,
  statisticSize?: number,
  isReuseSource?: boolean,
): TmpSizes {
  const buffers = updateBuffers(isHalfSize(dataSize), !!isReuseSource);
  return sizes(buffers * roundUp(sizeOf(checkShape(shape)), REPEAT), buffers * REPEAT);
}

/** The range of bytes for WelfordFinalize's `sharedTmpBuffer`. The shape is [abLength]. */
export function GetWelfordFinalizeMaxMinTmpSize(shape: Shape): TmpSizes {
  return sizes(2 * REPEAT + 2 * Math.max(REPEAT, axesOf(shape, 'A')[0]), 4 * REPEAT);
}
