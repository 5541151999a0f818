// Transpose: of 16×16 elements, and of images between NCHW and NHWC. `scenes.ts` has the library's form.
import { BYTES } from '../../../../numeric/dtype.ts';
import { checkEnum } from '../../ascendc/enums.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart, checkOverlap } from '../../ascendc/overlap.ts';
import { checkField, structOf, UINT16_MAX } from '../../ascendc/parameters.ts';
import { checkSupport } from '../../ascendc/table/chip-support.ts';
import { aiCores } from '../../ascendc/table/chips.ts';
import { resolverOf, type Resolved } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { TransposeType } from './enums.ts';
import { transposeScene, type TransposeTiling } from './scenes.ts';
import { at, inTemporarySpace, move, paddedLength, timeOfMoves } from './steps.ts';
import { SHAPES_CALLS } from './table.ts';
import { evenTiles, issueTiles, SIDE, viewOfTiles } from './tiles.ts';

const resolve = resolverOf(SHAPES_CALLS);

/** By default the type is TRANSPOSE_ND2ND_B16, for which `hSize` and `wSize` are 16. */
export type TransposeParamsExt =
  | { nSize?: number; cSize?: number; hSize?: number; wSize?: number; transposeType?: TransposeType }
  | readonly (number | TransposeType)[];

const SIZES = ['nSize', 'cSize', 'hSize', 'wSize'] as const;
/** The manual's limit for the channels, and for the pixels of an image. */
const MOST = 4095;
/** The types of TRANSPOSE_ND2ND_B16. */
const SQUARE = {
  chips: aiCores(['uint16'], { 950: SHAPES_CALLS.Transpose.chips[950], Kirin: false, 910: false }),
  tolerated: SHAPES_CALLS.Transpose.tolerated,
};

function transposeSquare({ block, name, dst, src }: Resolved<'Transpose'>): void {
  const [to, from] = [dst.view(block, name, 'dst', SIDE ** 2), src.view(block, name, 'src', SIDE ** 2)];
  checkOverlap(block, name, to, [from]);
  issueTiles(block, name, viewOfTiles(evenTiles(to, 0, SIDE, SIDE), SIDE, 1), [from], SIDE);
}

function transposeImages(
  call: Resolved<'Transpose'>,
  images: number,
  channels: number,
  pixels: number,
  toNhwc: boolean,
): void {
  const { block, name, dst, src } = call;
  const [width, size] = [BYTES[src.dtype], channels * pixels];
  const [to, from] = [dst.view(block, name, 'dst', images * size), src.view(block, name, 'src', images * size)];
  if (to.count === 0) return;
  if (paddedLength(pixels, width) !== pixels || Math.max(channels, pixels) > MOST) {
    const rule = `hSize × wSize must be a multiple of ${BLOCK_BYTES / width}, and it and cSize at most ${MOST}`;
    const message = `${name} is given ${channels} channels of ${pixels} pixels. ${rule}.`;
    if (channels > 1) throw block.core.fault('invalid-value', message);
    block.core.report({ code: 'invalid-value' }, () => message);
  }
  checkApart(block, name, ['dst', to], [['src', from]]);
  if (channels === 1) return move(block, 'DataCopy', to, from);

  const [height, length] = toNhwc ? [channels, pixels] : [pixels, channels];
  const sourceOf = (i: number): number => (i % height) * length + Math.floor(i / height);
  const side = width === 1 ? 2 * SIDE : SIDE;
  const bytes = block.profile.family === '310P' ? 0 : (toNhwc ? channels + 2 : 2 * channels + 1) * side * BLOCK_BYTES;
  // The vendor's code spreads each element over a block, copies the blocks one by one, and transposes them back.
  const [blocks, groups, quarters] = [(size * width) / BLOCK_BYTES, size / side, width === 1 ? 4 : 1];
  const spreads = toNhwc ? blocks / channels : blocks;
  const copiesOut = toNhwc ? groups : groups / channels;
  const instructions = size + quarters * (spreads + groups) + copiesOut;
  const extraCycles = timeOfMoves(block, instructions - 1, size + 2 * quarters * (blocks + groups) + copiesOut);
  inTemporarySpace(call, { bytes, operands: { dst: to, src: from } }, () => {
    for (let first = 0; first < to.count; first += size)
      move(block, 'TransDataTo5HD', at(to, first, size), at(from, first, size), { sourceOf, slots: 0, extraCycles });
  });
}

function transposeByParams(call: Resolved<'Transpose'>, given: object): void {
  const { block, name, src } = call;
  const params = structOf(given, `${name}'s params`, [...SIZES, 'transposeType']);
  const [n, c, h, w] = SIZES.map((field) => checkField(block, params[field] ?? 0, `${name}'s ${field}`, UINT16_MAX));
  const type = checkEnum(params.transposeType ?? 'TRANSPOSE_ND2ND_B16', `${name}'s transposeType`, TransposeType);
  if (type === 'TRANSPOSE_NCHW2NHWC' || type === 'TRANSPOSE_NHWC2NCHW') {
    checkSupport(
      block,
      `${name} with ${type}`,
      { chips: { ...SHAPES_CALLS.Transpose.overloads[1].support!.chips, '310B': undefined } },
      src.dtype,
    );
    transposeImages(call, n, c, h * w, type === 'TRANSPOSE_NCHW2NHWC');
  } else if (type === 'TRANSPOSE_ND2ND_B16' && h === SIDE && w === SIDE) {
    checkSupport(block, `${name} with ${type}`, SQUARE, src.dtype);
    transposeSquare(call);
  } else if (type !== 'TRANSPOSE_TYPE_NONE') {
    block.core.report({ code: 'invalid-value' }, () => {
      const takes = 'With TransposeParamsExt it takes NCHW2NHWC, NHWC2NCHW, or ND2ND_B16 with an hSize and wSize of 16';
      return `${name} does nothing for ${type} of ${h} × ${w}. ${takes}.`;
    });
  }
}

/** Transposes 16 × 16 elements of 16 bits. `dst` may be `src`. */
export function Transpose(dst: LocalTensor, src: LocalTensor): void;
/**
 * Converts images between NCHW and NHWC, where an image's plane is whole 32-byte blocks. It is slow, since the vendor's
 * code copies each element apart. Here one step of ours moves each image, and takes the time of A2's steps.
 */
export function Transpose(
  dst: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  params: TransposeParamsExt,
): void;
/** As the library's plain form, working in `sharedTmpBuffer` (uint8). */
export function Transpose(
  dst: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  transposeType: TransposeType,
  tiling: TransposeTiling,
): void;
/** The library's form: transposes a matrix, or splits, merges or moves the heads of an NZ tensor. A2's steps run on every chip. */
export function Transpose(
  dst: LocalTensor,
  src: LocalTensor,
  transposeType: TransposeType,
  tiling: TransposeTiling,
): void;
export function Transpose(...args: unknown[]): void {
  const call = resolve('Transpose', args);
  if (!call.block.runs('vector', call.name)) return;
  if (call.tiling) transposeScene(call);
  else if (call.params) transposeByParams(call, call.params);
  else transposeSquare(call);
}

/** The older name of the library's Transpose, working in `sharedTmpBuffer` (uint8). */
export function ConfusionTranspose(
  dst: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  transposeType: TransposeType,
  tiling: TransposeTiling,
): void;
/** The older name of the library's Transpose. */
export function ConfusionTranspose(
  dst: LocalTensor,
  src: LocalTensor,
  transposeType: TransposeType,
  tiling: TransposeTiling,
): void;
export function ConfusionTranspose(...args: unknown[]): void {
  const call = resolve('ConfusionTranspose', args);
  if (call.block.runs('vector', call.name)) transposeScene(call);
}
