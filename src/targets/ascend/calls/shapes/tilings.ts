// The vendor's tiling structs of Pad, UnPad and Transpose, and what its host functions put in them.
import { checkChoice } from '../../../../numeric/arguments.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { TransposeType } from './enums.ts';
import { UNIT_BYTES } from './pad.ts';
import { GetTransposeMaxMinTmpSize, sceneOf } from './scenes.ts';
import { axesOf, paddedLength } from './steps.ts';
import { SIDE } from './tiles.ts';

export const TILINGS = {
  PadTiling: `uint32_t srcHeight, srcWidth, srcOriWidth, widthWithoutLastBlock, blocksPerRow, heightTiling, heightFractal,
    heightFractalTail, mainLoopOffset, tailBlockOffset, tmpBuffer1BlockNum, tmpBuffer1RowNum, tmpBuffer2Offset,
    widthTiling, widthFractal, widthFractalTail, widthFractalTailAlingned, brcbTiling, brcbFractal, brcbFractalTail,
    maxRepeatTimes, brcbTilingRepeatTimes, brcbTilingRepeatTimesTail, brcbFractalTailRepeatTimes,
    brcbFractalTailRepeatTimesTail, reserved`,
  UnPadTiling: `uint32_t srcHeight, srcWidth, tmpBuffer1BlockNum, tmpBuffer1RowNum, tmpBuffer2Offset, widthTiling,
    widthFractal, widthFractalTail`,
  ConfusionTransposeTiling: `uint32_t ${Array.from({ length: 18 }, (_, i) => `param${i}`).join(', ')}`,
};

type Fields = Record<string, number>;

/** How many whole parts there are, as `name`, and what is left over, as its tail. */
const divided = (name: string, total: number, part: number): Fields => ({
  [name]: Math.floor(total / part),
  [`${name}Tail`]: total % part,
});

const shapeOf = (name: string, shape: unknown): number[] => axesOf(shape, `${name}'s shape`, '[rows, columns]', [2]);

/** The two buffers through which ragged rows go. */
function buffersIn(stackBufferSize: number, typeSize: number): Fields {
  const units = Math.floor(stackBufferSize / UNIT_BYTES);
  const [rows, offset] = [units * SIDE, (units * UNIT_BYTES) / 2 / typeSize];
  return { tmpBuffer1BlockNum: units, tmpBuffer1RowNum: rows, tmpBuffer2Offset: offset, widthTiling: rows };
}

function padTiling(shape: unknown, original: unknown, stackBufferSize: number, typeSize: number): Fields {
  const [srcHeight, srcWidth] = shapeOf('PadTilingFunc', shape);
  const perBlock = BLOCK_BYTES / checkChoice(typeSize, "PadTilingFunc's typeSize", [2, 4]);
  const [heightTiling, maxRepeatTimes] = [255, 254];
  const widthWithoutLastBlock = (srcWidth - perBlock) >>> 0;
  const ofRows = {
    ...{ srcHeight, srcWidth, srcOriWidth: shapeOf('PadTilingFunc', original)[1], widthWithoutLastBlock, heightTiling },
    ...divided('heightFractal', srcHeight, heightTiling),
    blocksPerRow: Math.floor(srcWidth / perBlock),
    mainLoopOffset: heightTiling * srcWidth,
    tailBlockOffset: ((srcHeight - (srcHeight % heightTiling)) * srcWidth + widthWithoutLastBlock) >>> 0,
  };
  const buffers = buffersIn(stackBufferSize, typeSize);
  const piece = buffers.widthTiling;
  if (piece === 0) return ofRows;
  return {
    ...{ ...ofRows, ...buffers, brcbTiling: piece, maxRepeatTimes },
    ...divided('widthFractal', srcWidth, piece),
    widthFractalTailAlingned: paddedLength(srcWidth % piece, typeSize),
    ...divided('brcbFractal', srcHeight * srcWidth, piece),
    ...divided('brcbTilingRepeatTimes', piece / 8, maxRepeatTimes),
    ...divided('brcbFractalTailRepeatTimes', Math.floor(((srcHeight * srcWidth) % piece) / 8), maxRepeatTimes),
  };
}

function unPadTiling(shape: unknown, stackBufferSize: number, typeSize: number): Fields {
  const [srcHeight, srcWidth] = shapeOf('UnPadTilingFunc', shape);
  const buffers = buffersIn(stackBufferSize, checkChoice(typeSize, "UnPadTilingFunc's typeSize", [2, 4]));
  const piece = buffers.widthTiling;
  const pieces = piece > 0 && {
    widthFractal: Math.ceil(srcWidth / piece),
    widthFractalTail: srcWidth % piece || piece,
  };
  return { srcHeight, srcWidth, ...buffers, ...pieces };
}

/** The host gives a TransposeType by its number. */
const typeAt = (index: number): TransposeType =>
  TransposeType[Object.getOwnPropertyNames(TransposeType)[index] as TransposeType];

/** The fields from param1 on. */
function transposeFields(shape: unknown, stackBufferSize: number, typeSize: number, type: number): number[] {
  const { does, toNz, batches, heads, height: s, length: d } = sceneOf('GetTransposeTilingInfo', typeAt(type), shape);
  const perBlock = BLOCK_BYTES / typeSize;
  if (does === 'matrix') return [s, d, Math.floor(s / SIDE), s, Math.floor(d / perBlock)];
  const [wideD, h, wideH] = [roundUp(d, SIDE), heads * d, roundUp(heads * d, SIDE)];
  const [across, down, column, blocks] = [wideD / SIDE, s / SIDE, s * SIDE, SIDE / perBlock];
  const [apart, merged] = [heads * s * wideD, s * wideH];
  if (does === 'swap') {
    const rows = Math.floor(stackBufferSize / typeSize / SIDE ** 2) * SIDE;
    if (rows === 0)
      throw new RangeError(
        `GetTransposeTilingInfo's stackBufferSize is ${stackBufferSize}. Give at least ${SIDE ** 2 * typeSize}.`,
      );
    const chunks = [rows * SIDE, rows, column, Math.floor(s / rows), (s % rows) * SIDE];
    return [
      batches,
      heads,
      wideD,
      s,
      across,
      ...chunks,
      s * wideD,
      apart,
      heads * wideD,
      heads * SIDE,
      (s - (s % rows)) * heads * wideD,
    ];
  }
  const [start, counts] = [
    [batches, heads, d],
    [h, wideH / SIDE, down],
  ];
  if (does === 'merge')
    return [...start, ...counts, across, wideH, column, wideH * SIDE, wideH * perBlock, apart, merged, blocks];
  const ofHeads = [across, wideD, wideD - d, column, heads * across];
  if (toNz) return [...start, blocks, ...counts, wideH, s, ...ofHeads, apart, merged];
  return [...start, ...counts, ...ofHeads, s * wideD, wideD * SIDE, wideD * perBlock, apart, merged, blocks];
}

function transposeTiling(shape: unknown, stackBufferSize: number, typeSize: number, type: number): Fields {
  const perBlock = BLOCK_BYTES / checkChoice(typeSize, "GetTransposeTilingInfo's typeSize", [2, 4]);
  const fields = [perBlock, ...transposeFields(shape, stackBufferSize, typeSize, type)];
  return Object.fromEntries(fields.map((value, i) => [`param${i}`, value]));
}

const transposeSizes = (shape: readonly number[], typeSize: number, type: number): TmpSizes =>
  GetTransposeMaxMinTmpSize(shape, typeSize, typeAt(type));

export const ANSWERS: object = { padTiling, unPadTiling, transposeTiling, transposeSizes };
