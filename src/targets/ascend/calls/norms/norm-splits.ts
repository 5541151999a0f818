// The norms' tiling functions for compiled host code, as the vendor's are on A2. Each returns the fields of its struct.
import { reinterpret } from '../../../../numeric/codec.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import type { Shape } from '../../../../numeric/shape.ts';
import { gradientBuffers } from './norm-grads.ts';
import {
  axesOf,
  GetBatchNormMaxMinTmpSize,
  GetDeepNormMaxMinTmpSize,
  GetRmsNormMaxMinTmpSize,
  momentBuffers,
  rowsOf,
} from './norm-sizes.ts';
import { BLOCK, REPEAT } from './row-wise.ts';
import { isHalfSize, perBlock } from './softmax-sizes.ts';

/** `succeeds` is what the function returns in C++. One that fails leaves every field 0. */
type Tiling = Record<string, number>;

const floorTo = (value: number, unit: number): number => unit * Math.floor(value / unit);
const floatsIn = (bytes: number): number => Math.floor(bytes / 4);

function shapeFields(shape: Shape, typeSize: number, length?: number): Tiling {
  const [bLength, sLength, h, originalHLength = length ?? h] = axesOf(shape, 'BSH');
  return { bLength, sLength, hLength: rowsOf(shape, typeSize).pitch, originalHLength, succeeds: 1 };
}

interface Chunking {
  /** Items, such as rows, and the floats in each. */
  readonly items: number;
  readonly size: number;
  readonly bytes: number;
  readonly buffers: number;
  /** How many arrays of one float for each item come before the buffers. */
  readonly moments: number;
  /** The items in a chunk, from the most that fit. */
  readonly limit?: (fit: number) => number;
}

/** The fields that the tilings of the calls with a mean and a variance have in common. */
function chunkFields({ items, size, bytes, buffers, moments, limit = (fit) => fit }: Chunking): Tiling {
  const padded = roundUp(items, BLOCK);
  const start = moments * padded;
  const chunk = limit(Math.max(0, Math.min(items, Math.floor((floatsIn(bytes) - start) / buffers / size))));
  const [floats, tail] = [chunk * size, chunk && items % chunk];
  return {
    ...{ inputXSize: items * size, meanVarSize: items, numberOfTmpBuf: buffers, tmpBufSize: floatsIn(bytes) },
    ...{ meanTmpTensorSize: padded, varianceTmpTensorPos: padded, varianceTmpTensorSize: padded, oneTmpSize: floats },
    ...{ firstTmpStartPos: start, secondTmpStartPos: start + floats, thirdTmpStartPos: start + 2 * floats },
    ...{ loopRound: chunk && Math.floor(items / chunk), inputRoundSize: floats, meanVarRoundSize: chunk },
    ...{ inputTailSize: tail * size, inputTailPos: (items - tail) * size, meanVarTailSize: tail },
    ...{ meanVarTailPos: items - tail, bshCurLength: floats, bsCurLength: chunk },
  };
}

const momentsOf = (typeSize: number): number => (isHalfSize(typeSize) ? 2 : 0);
const inEights = (rows: number): number => (rows < 8 ? rows : floorTo(rows, 8));

function layerNorm(
  shape: Shape,
  bytes: number,
  typeSize: number,
  reuses: boolean,
  length?: number,
  limit?: Chunking['limit'],
): Tiling {
  const [{ rows, pitch }, fields] = [rowsOf(shape, typeSize), shapeFields(shape, typeSize, length)];
  const buffers = momentBuffers(typeSize, reuses);
  const chunks = chunkFields({ items: rows, size: pitch, bytes, buffers, moments: momentsOf(typeSize), limit });
  return { ...fields, ...chunks, lastDimValueBack: 1 / fields.originalHLength };
}

function suitsBasicBlock(shape: Shape): boolean {
  const [b, s, h] = axesOf(shape, 'BSH');
  return h % REPEAT === 0 && (b * s) % 8 === 0;
}

/** Whether `shape` is `original` with its rows padded to whole blocks. */
function isPaddingOf(shape: readonly number[], original: readonly number[], typeSize: number): boolean {
  const [[b, s, h], length] = [shape, original[2]];
  const agree = shape.length === 3 && original.length === 3 && b === original[0] && s === original[1];
  return agree && length > 0 && length <= h && h % perBlock(typeSize) === 0;
}

const suitsRmsNorm = (shape: number[]): boolean => suitsBasicBlock(shape) && shape[2] < 2048;
const suitsBatchNorm = ([, s, h]: number[], [samples]: number[]): boolean =>
  (s * h) % REPEAT === 0 && samples % 8 === 0;

export const NORM_ANSWERS: object = {
  suitsBasicBlock,
  suitsRmsNorm,
  suitsBatchNorm,
  GetLayerNormNDTilingInfo: layerNorm,

  GetRmsNormTilingInfo(shape: number[], original: number[], bytes: number, typeSize: number, isBasic: boolean): Tiling {
    if (!isPaddingOf(shape, original, typeSize) || (isBasic && !suitsRmsNorm(shape))) return {};
    if (bytes < GetRmsNormMaxMinTmpSize(shape, typeSize).minValue) return {};
    const { rows, pitch } = rowsOf(shape, typeSize);
    const perRow = (isHalfSize(typeSize) ? 2 : 1) * pitch;
    let fit = 1;
    while (fit < rows && (fit + 1) * perRow + roundUp(fit + 1, BLOCK) <= floatsIn(bytes)) fit++;
    const chunk = isBasic ? inEights(fit) : Math.min(fit, 255);
    const tail = rows % chunk;
    return {
      ...shapeFields(shape, typeSize, original[2]),
      ...{ reciprocalOfHLength: 1 / original[2], loopRound: Math.floor(rows / chunk) },
      ...{ mainBshLength: chunk * pitch, mainBsLength: chunk, mainBsLengthAlign: roundUp(chunk, BLOCK) },
      ...{ inputTailPos: (rows - tail) * pitch, tailBshLength: tail * pitch, tailBsLength: tail },
    };
  },

  GetLayerNormSeparateTiling(shape: Shape, bytes: number, typeSize: number): Tiling {
    const [aLength, rLength] = axesOf(shape, 'AR');
    const chunks = chunkFields({
      items: aLength,
      size: roundUp(rLength, perBlock(typeSize)),
      bytes,
      buffers: 2,
      moments: 1,
    });
    const own = {
      aLength,
      rLength,
      arCurLength: chunks.bshCurLength,
      aCurLength: chunks.bsCurLength,
      rValueBack: 1 / rLength,
    };
    return { ...chunks, ...own, varianceTmpTensorPos: 0, thirdTmpStartPos: 0 };
  },

  GetDeepNormTilingInfo(
    shape: number[],
    original: number[],
    bytes: number,
    typeSize: number,
    reuses: boolean,
    isBasic: boolean,
  ): Tiling {
    if (!isPaddingOf(shape, original, typeSize) || shape[2] > 255 * BLOCK) return {};
    if (isBasic && (!suitsBasicBlock(shape) || original[2] !== shape[2])) return {};
    if (bytes < GetDeepNormMaxMinTmpSize(shape, typeSize, reuses).minValue) return {};
    return layerNorm(shape, bytes, typeSize, reuses, original[2], isBasic ? inEights : undefined);
  },

  GetLayerNormGradNDTilingInfo(shape: Shape, bytes: number, typeSize: number, reuses: boolean): Tiling {
    const [{ rows, pitch }, fields] = [rowsOf(shape, typeSize), shapeFields(shape, typeSize)];
    const fit = Math.floor(floatsIn(bytes) / gradientBuffers(isHalfSize(typeSize), reuses) / pitch);
    const chunk = roundUp(fit, perBlock(typeSize));
    const tail = chunk && rows % chunk;
    const bitsOf = (numerator: number): number => reinterpret(numerator / fields.originalHLength, 'float32', 'uint32');
    return {
      ...fields,
      ...{
        stackBufferSize: bytes,
        oneCalSize: chunk * pitch,
        nohCalSize: chunk,
        loopNum: chunk && Math.floor(rows / chunk),
      },
      ...{ tailSize: tail * pitch, nohTailSize: tail, lastDimValueBack: bitsOf(1), lastDimValueBackMulTwo: bitsOf(2) },
    };
  },

  GetLayerNormGradBetaNDTilingInfo(shape: Shape, bytes: number, typeSize: number): Tiling {
    const { rows, pitch } = rowsOf(shape, typeSize);
    const [sums, buffers] = isHalfSize(typeSize) ? [pitch, 2] : [0, 1];
    const chunks = chunkFields({ items: rows, size: pitch, bytes: bytes - 8 * sums, buffers, moments: 0 });
    return {
      ...shapeFields(shape, typeSize),
      ...chunks,
      ...{ stackBufferSize: floatsIn(bytes), bshLength: rows * pitch, bsLength: rows, oneCalSize: chunks.oneTmpSize },
      ...{ bsTailSize: chunks.meanVarTailSize, betaTempTensorPos: sums, inputDyTmpTensorPos: 2 * sums },
      resForGammaTmpTensorPos: sums && 2 * sums + chunks.oneTmpSize,
    };
  },

  GetGroupNormNDTilingInfo(shape: Shape, bytes: number, typeSize: number, reuses: boolean, g: number): Tiling {
    const [n, c, h, w] = axesOf(shape, 'NCHW');
    const [d, hwAlignSize] = [Math.floor(c / g), roundUp(h * w, perBlock(typeSize))];
    const [size, buffers] = [d * hwAlignSize, momentBuffers(typeSize, reuses)];
    const chunks = chunkFields({
      items: n * g,
      size,
      bytes: floorTo(bytes, 32),
      buffers,
      moments: momentsOf(typeSize),
    });
    return { ...chunks, n, c, hw: h * w, g, d, hwAlignSize, dhwAlignSize: size, factor: 1 / (d * h * w) };
  },

  GetBatchNormNDTilingInfo(
    shape: number[],
    original: number[],
    bytes: number,
    typeSize: number,
    isBasic: boolean,
  ): Tiling {
    if (shape.length !== 3 || original.length !== 3 || (isBasic && !suitsBatchNorm(shape, original))) return {};
    const [items, samples] = [shape[1] * shape[2], original[0]];
    const { minValue } = GetBatchNormMaxMinTmpSize(shape, original, typeSize, false, isBasic);
    if (items % perBlock(typeSize) !== 0 || bytes < minValue) return {};
    const limit = (fit: number): number => floorTo(fit, isBasic ? REPEAT : perBlock(typeSize));
    const chunks = chunkFields({ items, size: samples, bytes, buffers: 3, moments: momentsOf(typeSize), limit });
    return {
      ...chunks,
      ...{ originalBLength: samples, inputTailPos: chunks.meanVarTailPos, firstDimValueBack: 1 / samples, succeeds: 1 },
      ...{ shCurLength: chunks.bsCurLength, shCurLengthBlockNum: chunks.bsCurLength / BLOCK },
      ...{ castHalfRepStride: 4, castHalfOutRepStride: Math.floor(items / 16) },
    };
  },
};
