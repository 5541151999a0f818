// Pad and UnPad: between packed rows and rows of whole 32-byte blocks.
import { checkChoice, checkInteger } from '../../../../numeric/arguments.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart, checkOverlap } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf, type Call, type Resolved } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { convert, duplicate } from '../../vector.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { axesOf, columnsOf, inTemporarySpace, matrixAt, move, pack, paddedLength, timeOfMoves } from './steps.ts';
import { SHAPES_CALLS } from './table.ts';
import { SIDE } from './tiles.ts';

const resolve = resolverOf(SHAPES_CALLS);

/** The columns to add on each side, and the integer that fills them. Each is 0 by default. */
export type PadParams = { leftPad?: number; rightPad?: number; padValue?: number } | readonly number[];
/** The columns to drop. Only `rightPad` has an effect. */
export type UnPadParams = { leftPad?: number; rightPad?: number } | readonly number[];
/**
 * Stands for the vendor's tiling struct. `srcOriWidth` is the columns that hold data, by default all. By default
 * `stackBufferSize` is all the temporary space that is of use.
 */
export type PadTiling = { srcHeight: number; srcWidth: number; srcOriWidth?: number; stackBufferSize?: number };
/** Stands for the vendor's tiling struct. */
export type UnPadTiling = { srcHeight: number; srcWidth: number };

/** @internal Ragged rows go through two buffers, with a block for each element, in units of 16 elements. */
export const UNIT_BYTES: number = 2 * SIDE * BLOCK_BYTES;

interface Padding {
  readonly height: number;
  readonly length: number;
  readonly left: number;
  readonly right: number;
  readonly value: number;
}

function reportLeft({ block, name }: Call, left: number, where: string): void {
  if (left > 0)
    block.core.report({ code: 'ignored-mode' }, () => `${name} ignores its leftPad of ${left}${where}. Pass 0.`);
}

/** The rows stay where they are, and the columns that follow their data are filled. */
function padWholeBlocks(
  call: Resolved<'Pad'>,
  { height, length, left, right, value }: Padding,
  original: number,
): void {
  const { block, name } = call;
  const [dst, src] = (['dst', 'src'] as const).map((role) => call[role].view(block, name, role, height * length));
  if (original + right > length || (length - original) * BYTES[call.src.dtype] > BLOCK_BYTES) {
    const has = `${name} is to fill ${right} columns after ${original}, in rows of ${length}`;
    throw block.core.fault(
      'invalid-value',
      `${has}. It fills only the last 32-byte block of such rows: check srcOriWidth and rightPad.`,
    );
  }
  reportLeft(call, left, ' for rows that are whole 32-byte blocks');
  checkOverlap(block, name, dst, [src]);
  const steps = (): void => {
    convert(block, dst, src);
    duplicate(block, columnsOf(matrixAt(dst, 0, height, length), original, right), value);
  };
  block.call(name, steps, right > 0);
}

function padRagged(
  call: Resolved<'Pad'>,
  { height, length, left, right, value }: Padding,
  stackBufferSize: unknown,
): void {
  const { block, name } = call;
  const width = BYTES[call.src.dtype];
  const pitch = paddedLength(length, width);
  if (left + length + right !== pitch) {
    const fix = `leftPad and rightPad must add up to ${pitch - length}, which reaches the next multiple of 32 bytes`;
    throw block.core.fault(
      'invalid-value',
      `${name} is to add ${left} and ${right} columns to rows of ${length}. ${fix}.`,
    );
  }
  const [dst, src] = [
    call.dst.view(block, name, 'dst', height * pitch),
    call.src.view(block, name, 'src', height * length),
  ];
  if (paddedLength(src.count, width) !== src.count) {
    block.core.report({ code: 'invalid-value' }, () => {
      const has = `${name}'s src has ${height} × ${length} elements, and must be whole 32-byte blocks`;
      return `${has}, or the device may lose its end. Add rows.`;
    });
  }
  checkApart(block, name, ['dst', dst], [['src', src]]);
  const unitsIn = (bytes: number): number => Math.floor(bytes / UNIT_BYTES);
  const planned =
    stackBufferSize === undefined ? 0 : unitsIn(checkInteger(stackBufferSize, `${name}'s stackBufferSize`, UNIT_BYTES));
  const use = { bytes: Math.max(1, planned) * UNIT_BYTES, operands: { dst, src }, lacksLastBarrier: true };
  inTemporarySpace(call, use, (space) => {
    const units = planned || Math.min(unitsIn(space.count), Math.ceil(src.count / SIDE));
    // The vendor's code fills a block with each element. For each piece of a row it copies those, transposes them and copies them out.
    const [fills, pieces] = [Math.ceil(src.count / (SIDE * units)), height * Math.ceil(length / (SIDE * units))];
    const sides = Number(left > 0) + Number(right > 0);
    const instructions = 2 * fills + 3 * pieces + (height - 1) * sides - 2;
    const extraCycles = timeOfMoves(block, instructions, src.count / 4 + pieces * (2 * units + 1));
    const rows = matrixAt(dst, 0, height, pitch);
    duplicate(block, columnsOf(rows, 0, left), value);
    duplicate(block, columnsOf(rows, left + length, right), value);
    move(block, 'TransDataTo5HD', columnsOf(rows, left, length), src, { slots: 0, extraCycles });
    return units * UNIT_BYTES;
  });
}

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function Pad(
  dst: LocalTensor,
  src: LocalTensor,
  params: PadParams,
  sharedTmpBuffer: LocalTensor,
  tiling: PadTiling,
): void;
/**
 * Pads packed rows on either side, up to the next multiple of 32 bytes. There one step of ours moves the data, and takes
 * the time of A2's steps. Rows that are whole blocks already are copied, and filled from `srcOriWidth` on.
 */
export function Pad(dst: LocalTensor, src: LocalTensor, params: PadParams, tiling: PadTiling): void;
export function Pad(...args: unknown[]): void {
  const call = resolve('Pad', args);
  const { block, name, src } = call;
  if (!block.runs('vector', name)) return;
  const {
    leftPad = 0,
    rightPad = 0,
    padValue = 0,
  } = structOf(call.params, `${name}'s params`, ['leftPad', 'rightPad', 'padValue']);
  const tiling = structOf(call.tiling, `${name}'s tiling`, ['srcHeight', 'srcWidth', 'srcOriWidth', 'stackBufferSize']);
  const length = checkInteger(tiling.srcWidth, `${name}'s srcWidth`, 1);
  const padding = {
    height: checkInteger(tiling.srcHeight, `${name}'s srcHeight`, 1),
    length,
    left: checkInteger(leftPad, `${name}'s leftPad`),
    right: checkInteger(rightPad, `${name}'s rightPad`),
    value: checkInteger(padValue, `${name}'s padValue`, -(2 ** 31), 2 ** 31 - 1),
  };
  if (paddedLength(length, BYTES[src.dtype]) !== length) padRagged(call, padding, tiling.stackBufferSize);
  else padWholeBlocks(call, padding, checkInteger(tiling.srcOriWidth ?? length, `${name}'s srcOriWidth`));
}

/** As the plain form. It does not touch `sharedTmpBuffer`. */
export function UnPad(
  dst: LocalTensor,
  src: LocalTensor,
  params: UnPadParams,
  sharedTmpBuffer: LocalTensor,
  tiling: UnPadTiling,
): void;
/** Drops the last `rightPad` columns of rows that are whole 32-byte blocks, and packs the rest. It is A2's one GatherMask on every chip. */
export function UnPad(dst: LocalTensor, src: LocalTensor, params: UnPadParams, tiling: UnPadTiling): void;
export function UnPad(...args: unknown[]): void {
  const call = resolve('UnPad', args);
  const { block, name } = call;
  if (!block.runs('vector', name)) return;
  const { leftPad = 0, rightPad = 0 } = structOf(call.params, `${name}'s params`, ['leftPad', 'rightPad']);
  const tiling = structOf(call.tiling, `${name}'s tiling`, ['srcHeight', 'srcWidth']);
  const [height, pitch] = (['srcHeight', 'srcWidth'] as const).map((field) =>
    checkInteger(tiling[field], `${name}'s ${field}`, 1),
  );
  const length = pitch - checkInteger(rightPad, `${name}'s rightPad`, 0, pitch - 1);
  if (paddedLength(pitch, BYTES[call.src.dtype]) !== pitch)
    throw block.core.fault(
      'misaligned',
      `${name}'s srcWidth is ${pitch}, and its rows must be whole 32-byte blocks. Give their padded width.`,
    );
  reportLeft(call, checkInteger(leftPad, `${name}'s leftPad`), '');
  const [dst, src] = [
    call.dst.view(block, name, 'dst', height * length),
    call.src.view(block, name, 'src', height * pitch),
  ];
  // Packing never catches up with the reads, so dst may start where src does.
  if (dst.address !== src.address) checkApart(block, name, ['dst', dst], [['src', src]]);
  block.call(name, () => pack(block, dst, matrixAt(src, 0, height, length, pitch)), true);
}

/** The vendor's sizes of Pad's `sharedTmpBuffer`, which only ragged rows use. UnPad needs none. */
export function GetPadMaxMinTmpSize(srcShape: readonly number[], typeSize: number): TmpSizes {
  const [height, length] = axesOf(srcShape, "GetPadMaxMinTmpSize's srcShape", '[rows, columns]', [2]);
  checkChoice(typeSize, "GetPadMaxMinTmpSize's typeSize", [2, 4]);
  return { maxValue: Math.ceil((height * length) / SIDE) * UNIT_BYTES, minValue: UNIT_BYTES };
}
