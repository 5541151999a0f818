// The softmax family's host functions, with the vendor's figures for A2. Inside, sizes are in floats.
import { checkChoice } from '../../../../numeric/arguments.ts';
import { checkShape, sizeOf, type Shape } from '../../../../numeric/shape.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { BLOCK, REPEAT } from './row-wise.ts';
import { gradientSpace } from './softmax-grad.ts';

const FLOAT = 4;
/** An instruction of the basic block's steps has fewer than 256 repeats. */
const BASIC_BLOCK_LIMIT = 256 * REPEAT;

/** @internal */
export const isHalfSize = (typeSize: number): boolean => checkChoice(typeSize, 'typeSize', [2, 4]) === 2;
/** @internal */
export const perBlock = (typeSize: number): number => (isHalfSize(typeSize) ? 2 * BLOCK : BLOCK);

interface Need {
  readonly m: number;
  readonly k: number;
  readonly perRow: number;
}

function need(shape: Shape, perRow: (k: number) => number): Need {
  const axes = checkShape(shape);
  const k = axes.at(-1) ?? 1;
  return { m: sizeOf(axes.slice(0, -1)), k, perRow: perRow(k) };
}

const least = ({ perRow }: Need): number => FLOAT * perRow;
const most = ({ m, perRow }: Need): number => FLOAT * m * perRow;
const suitsBasicBlock = ({ m, k }: Need): boolean => m % 8 === 0 && k % REPEAT === 0;

const plain = (shape: Shape, typeSize: number): Need => need(shape, (k) => perBlock(typeSize) + k + REPEAT);
const gradient = (shape: Shape, typeSize: number, isFront: boolean): Need =>
  need(shape, (k) => gradientSpace(k, isHalfSize(typeSize), isFront));
const flash = (shape: Shape, typeSize: number, isUpdate: boolean): Need =>
  isUpdate ? need(shape, (k) => 4 * perBlock(typeSize) + 2 * k) : plain(shape, typeSize);
const flashV3 = (shape: Shape, typeSize: number): Need => need(shape, (k) => 5 * perBlock(typeSize) + 2 * k + REPEAT);

function flashV2(shape: Shape, typeSize1: number, typeSize2: number, isBasic: boolean): Need {
  const [block, half] = [perBlock(typeSize2), isHalfSize(typeSize1)];
  return need(shape, (k) => block + REPEAT + (half ? k : 0) + (isBasic ? (k === 1024 ? REPEAT : 0) : half ? block : 0));
}

function halved(rows: number, k: number): number {
  return rows * k >= BASIC_BLOCK_LIMIT ? halved(Math.floor(rows / 2), k) : rows;
}

/** The bytes of `sharedTmpBuffer` with which SoftMax and SimpleSoftMax take all rows at once. */
export function GetSoftMaxMaxTmpSize(shape: Shape, typeSize: number, isReuseSource?: boolean): number;
export function GetSoftMaxMaxTmpSize(shape: Shape, typeSize: number): number {
  return most(plain(shape, typeSize));
}

/** The fewest bytes of `sharedTmpBuffer` that the vendor advises for SoftMax and SimpleSoftMax. */
export function GetSoftMaxMinTmpSize(shape: Shape, typeSize: number, isReuseSource?: boolean): number;
export function GetSoftMaxMinTmpSize(shape: Shape, typeSize: number): number {
  return least(plain(shape, typeSize));
}

/** The bytes of `sharedTmpBuffer` with which LogSoftMax takes all rows at once. */
export const GetLogSoftMaxMaxTmpSize: typeof GetSoftMaxMaxTmpSize = GetSoftMaxMaxTmpSize;
/** The fewest bytes of `sharedTmpBuffer` that the vendor advises for LogSoftMax. */
export const GetLogSoftMaxMinTmpSize: typeof GetSoftMaxMinTmpSize = GetSoftMaxMinTmpSize;

type SwitchedSize = (shape: Shape, typeSize: number, mode: boolean, isReuseSource?: boolean) => number;

/** The bytes of `sharedTmpBuffer` with which SoftmaxGrad takes all rows at once. `mode` is `isFront`. */
export const GetSoftMaxGradMaxTmpSize: SwitchedSize = (shape, size, isFront) => most(gradient(shape, size, isFront));
/** The fewest bytes of `sharedTmpBuffer` for SoftmaxGrad. `mode` is `isFront`. */
export const GetSoftMaxGradMinTmpSize: SwitchedSize = (shape, size, isFront) => least(gradient(shape, size, isFront));
/** The bytes of `sharedTmpBuffer` with which SoftmaxFlash takes all rows at once. `mode` is `isUpdate`. */
export const GetSoftMaxFlashMaxTmpSize: SwitchedSize = (shape, size, isUpdate) => most(flash(shape, size, isUpdate));
/** The fewest bytes of `sharedTmpBuffer` for SoftmaxFlash. `mode` is `isUpdate`. */
export const GetSoftMaxFlashMinTmpSize: SwitchedSize = (shape, size, isUpdate) => least(flash(shape, size, isUpdate));

type FlashV2Size = (
  shape: Shape,
  dataSize: number,
  statisticSize: number,
  isUpdate: boolean,
  isBasicBlock?: boolean,
  isFlashOutputBrc?: boolean,
) => number;

/** The most bytes of `sharedTmpBuffer` that the vendor advises for SoftmaxFlashV2, from the sizes of its two types. */
export const GetSoftMaxFlashV2MaxTmpSize: FlashV2Size = (shape, dataSize, statisticSize, _, isBasicBlock) => {
  const isBasic = !!isBasicBlock && suitsBasicBlock(plain(shape, dataSize));
  const rows = flashV2(shape, dataSize, statisticSize, isBasic);
  return least(rows) * (isBasic ? halved(rows.m, rows.k) : rows.m);
};

/** The fewest bytes of `sharedTmpBuffer` for SoftmaxFlashV2. `isFlashOutputBrc` is for `SOFTMAX_OUTPUT_WITHOUT_BRC`. */
export const GetSoftMaxFlashV2MinTmpSize: FlashV2Size = (
  shape,
  dataSize,
  statisticSize,
  _,
  isBasicBlock,
  isFlashOutputBrc,
) => {
  const isBasic = !!isBasicBlock && plain(shape, dataSize).k % REPEAT === 0;
  const rows = flashV2(shape, dataSize, statisticSize, isBasic);
  return least(rows) * (isFlashOutputBrc ? Math.min(BLOCK_BYTES / dataSize, rows.m) : isBasic ? 8 : 1);
};

/** The range of bytes for SoftmaxFlashV3's `sharedTmpBuffer`, from the sizes of its two types. */
export function GetSoftMaxFlashV3MaxMinTmpSize(shape: Shape, dataSize: number, statisticSize: number): TmpSizes {
  checkChoice(dataSize, 'typeSize', [2, 4]);
  return { maxValue: most(flashV3(shape, statisticSize)), minValue: least(flashV3(shape, statisticSize)) };
}

type Tiling = Record<string, number>;

const fitting = ({ m, perRow }: Need, bytes: number): number => Math.min(m, Math.floor(bytes / FLOAT / perRow));
const inWholeUnits = ({ m }: Need, rows: number, unit: number = 8): number =>
  rows < m && rows > unit ? rows - (rows % unit) : rows;

/** Where the shape allows it, the basic block's split: a multiple of 8 rows that leaves no tail. */
function withoutTail(all: Need, rows: number): number {
  if (rows <= 8 || !suitsBasicBlock(all)) return rows;
  let split = rows - (rows % 8);
  while (all.m % split !== 0) split -= 8;
  return halved(split, all.k);
}

function tilingOf({ m, k }: Need, typeSize: number, split: number): Tiling {
  const [block, tailM] = [perBlock(typeSize), split && m % split];
  return {
    ...{ srcM: m, srcK: k, srcSize: m * k, outMaxM: m, outMaxK: block, outMaxSize: m * block },
    ...{ splitM: split, splitK: k, splitSize: split * k, reduceM: split, reduceK: block, reduceSize: split * block },
    ...{ rangeM: split && Math.floor(m / split), tailM, tailSplitSize: tailM * k, tailReduceSize: tailM * block },
  };
}

const usualTiling = (all: Need, typeSize: number, bytes: number): Tiling =>
  tilingOf(all, typeSize, withoutTail(all, inWholeUnits(all, fitting(all, bytes))));

/** @internal For compiled host code. */
export const SOFTMAX_ANSWERS: object = {
  SoftMaxTilingFunc: (shape: Shape, size: number, bytes: number) => usualTiling(plain(shape, size), size, bytes),
  SoftMaxGradTilingFunc: (shape: Shape, size: number, bytes: number, isFront: boolean) =>
    usualTiling(gradient(shape, size, isFront), size, bytes),
  SoftMaxFlashTilingFunc: (shape: Shape, size: number, bytes: number, isUpdate: boolean) =>
    usualTiling(flash(shape, size, isUpdate), size, bytes),
  SoftMaxFlashV2TilingFunc(
    shape: Shape,
    size1: number,
    size2: number,
    bytes: number,
    isBasicBlock: boolean,
    isNarrow: boolean,
  ) {
    const isBasic = isBasicBlock && suitsBasicBlock(plain(shape, size1));
    const all = flashV2(shape, size1, size2, isBasic);
    const rows = isBasic ? withoutTail(all, fitting(all, bytes)) : fitting(all, bytes);
    return tilingOf(all, size2, inWholeUnits(all, rows, isNarrow ? perBlock(size1) : 8));
  },
  SoftMaxFlashV3TilingFunc(shape: Shape, size: number, bytes: number) {
    const all = flashV3(shape, size);
    return tilingOf(all, size, inWholeUnits(all, fitting(all, bytes)));
  },
  IsBasicBlockInSoftMax: (srcK: number, tailM: number, size: number) =>
    tailM === 0 && srcK * size >= 256 && srcK < 2048 && srcK % REPEAT === 0,
};
