// Broadcast, as the instructions that A2's library issues.
import { rows, widthOf, type View } from '../../../../machine/view.ts';
import { checkChoice, checkOptions } from '../../../../numeric/arguments.ts';
import { formatShape } from '../../../../numeric/format.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { sizeOf } from '../../../../numeric/shape.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { resolverOf, type Resolved } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { inChunks } from '../../chunks.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { convert, duplicate, fillBlocks } from '../../vector.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import { at, axesOf, inTemporarySpace, lanesOf, matrixAt, move, pack, paddedLength, perBlockOf } from './steps.ts';
import { SHAPES_CALLS } from './table.ts';

const resolve = resolverOf(SHAPES_CALLS);

export interface BroadcastModes {
  /** The number of axes, 1 or 2. By default, that of the shapes. */
  dim?: number;
  /** The axis along which `src` is repeated. By default, the one whose length is 1. */
  axis?: number;
  /** It has no effect. */
  isReuseSource?: boolean;
}

export interface BroadcastCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    dstShape: readonly number[],
    srcShape: readonly number[],
    sharedTmpBuffer: LocalTensor,
    modes?: BroadcastModes,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    dstShape: readonly number[],
    srcShape: readonly number[],
    modes?: BroadcastModes,
  ): void;
}

/** What is repeated to fill `height` rows of `length`. */
interface Spread {
  readonly of: 'nothing' | 'element' | 'row' | 'column';
  readonly height: number;
  readonly length: number;
  readonly srcCount: number;
}

/** Brcb takes this many elements in a repeat, and Or writes this many rows in an instruction. */
const GROUP = 8;

function spreadOf(name: string, dstShape: unknown, srcShape: unknown, modes: BroadcastModes = {}): Spread {
  const to = axesOf(dstShape, `${name}'s dstShape`, '[length] or [rows, columns]', [1, 2]);
  const from = axesOf(srcShape, `${name}'s srcShape`, 'as long as dstShape', [to.length]);
  checkChoice(modes.dim ?? to.length, `${name}'s dim`, [to.length]);
  const axis = checkChoice(modes.axis ?? Number(from[1] === 1), `${name}'s axis`, [0, 1]);
  const [height, length] = [1, ...to].slice(-2);
  const srcCount = sizeOf(from);
  if (srcCount === height * length) return { of: 'nothing', height, length, srcCount };
  if (srcCount === 1) return { of: 'element', height, length, srcCount };
  // The vendor's code looks only at the number of elements in srcShape.
  if (to.length === 2 && srcCount === to[1 - axis])
    return { of: axis === 0 ? 'row' : 'column', height, length, srcCount };
  throw new RangeError(
    `${name} cannot repeat ${formatShape(from)} along axis ${axis} to make ${formatShape(to)}. ` +
      'srcShape has 1 on that axis, and the length of dstShape on the other.',
  );
}

function checkAxis({ block, name, srcShape }: Resolved<'Broadcast'>, { of, srcCount }: Spread): void {
  const axis = ['row', 'column'].indexOf(of);
  if (axis < 0 || (srcShape as number[])[axis] === 1) return;
  block.core.report({ code: 'invalid-value', subject: 'srcShape' }, () => {
    const has = `${name} repeats along axis ${axis}, where srcShape must have 1, but that is ${formatShape(srcShape as number[])}`;
    return `${has}. The call takes src as one ${of} of ${srcCount}. Check the axis and the shape.`;
  });
}

/** Bytes go through half: this is the space for both tensors, and the width of the elements that are spread. */
function castOf({ height, length, srcCount }: Spread, width: number): [bytes: number, width: number] {
  return width > 1 ? [0, width] : [2 * (paddedLength(srcCount, 2) + paddedLength(height * length, 2)), 2];
}

/** What each row of a column needs: a block, and a padded row if rows are not whole blocks. */
const raggedBytes = (length: number, width: number): number =>
  (length * width) % BLOCK_BYTES === 0 ? 0 : paddedLength(length, width) * width;

function leastBytes({ of, length }: Spread, width: number): number {
  if (of === 'column') return (BLOCK_BYTES / width) * (BLOCK_BYTES + raggedBytes(length, width));
  return of === 'row' ? BLOCK_BYTES : 0;
}

/** Brcb, Copy and, for ragged rows, GatherMask, on as many rows at a time as fit. Returns the bytes that it used. */
function spreadColumn(block: Block, dst: View, src: View, spread: Spread, space: View): number {
  const { height, length } = spread;
  const [width, perBlock] = [widthOf(dst.dtype), perBlockOf(dst)];
  const ragged = raggedBytes(length, width);
  const pitch = paddedLength(length, width);
  const chunk = Math.min(height, Math.floor(space.count / leastBytes(spread, width)) * perBlock);
  const work = { ...space, dtype: dst.dtype };
  const sourceOf = (i: number): number => Math.floor(i / pitch) * perBlock + ((i % pitch) % perBlock);
  inChunks(height, chunk, (row, count) => {
    const [blocks, result] = [at(work, 0, count * perBlock), at(dst, row * length, count * length)];
    const padded = ragged ? at(work, blocks.count, count * pitch) : result;
    const slots = count * roundUp(length, lanesOf(dst));
    fillBlocks(block, blocks, at(src, row, count));
    move(block, 'Copy', padded, blocks, { sourceOf, slots });
    if (ragged) pack(block, result, matrixAt(padded, 0, count, length, pitch));
  });
  return Math.max(roundUp(chunk, GROUP) * BLOCK_BYTES, chunk * (BLOCK_BYTES + ragged));
}

/** An Or with a block of zeros, which writes one block of each of 8 rows in a repeat. */
function spreadRow(block: Block, dst: View, src: View, { height, length }: Spread, space: View): number {
  duplicate(block, at({ ...space, dtype: 'uint16' }, 0, BLOCK_BYTES / 2), 0);
  const together = length >= 255 * perBlockOf(dst) ? 1 : GROUP;
  for (let row = 0; row < height; row += together) {
    const count = Math.min(together, height - row) * length;
    move(
      block,
      'Or',
      at(dst, row * length, count),
      { ...src, count, layout: rows(length, 0) },
      { slots: together * length },
    );
  }
  return BLOCK_BYTES;
}

function spreadOver(block: Block, dst: View, src: View, spread: Spread, space: View): number {
  if (spread.of === 'column') return spreadColumn(block, dst, src, spread, space);
  if (spread.of === 'row') return spreadRow(block, dst, src, spread, space);
  if (spread.of === 'nothing') move(block, 'Copy', dst, src);
  else move(block, 'Duplicate', dst, src, { sourceOf: () => 0, extraCycles: block.profile.getValueCycles.value });
  return 0;
}

function broadcast(call: Resolved<'Broadcast'>): void {
  const { block, name, dst, src, modes = {} } = call;
  const flags = checkOptions<BroadcastModes>(modes, `${name}'s modes`, ['dim', 'axis', 'isReuseSource']);
  if (!block.runs('vector', name)) return;
  const spread = spreadOf(name, call.dstShape, call.srcShape, flags);
  checkAxis(call, spread);
  const { of, height, length, srcCount } = spread;
  const [to, from] = [dst.view(block, name, 'dst', height * length), src.view(block, name, 'src', srcCount)];
  const operands = { dst: to, src: from };
  checkApart(block, name, ['dst', to], [['src', from]]);
  if (block.profile.libraryInRegisters) {
    const sourceOf = (i: number): number => (of === 'column' ? Math.floor(i / length) : i % srcCount);
    return inTemporarySpace(call, { bytes: 0, operands }, () => move(block, 'Copy', to, from, { sourceOf }));
  }

  const [castBytes, width] = castOf(spread, widthOf(to.dtype));
  const whole = of === 'row' ? length : of === 'column' && block.profile.family === '310P' ? height : 0;
  if ((whole * width) % BLOCK_BYTES !== 0) {
    const has = `${name}'s src has ${whole} elements, and on ${block.profile.id} a ${of} must be whole 32-byte blocks`;
    throw block.core.fault('misaligned', `${has}. Pad it to ${paddedLength(whole, width)}.`);
  }
  inTemporarySpace(call, { bytes: castBytes + leastBytes(spread, width), operands }, (space) => {
    if (castBytes === 0) return spreadOver(block, to, from, spread, space);
    const halves: View = { ...space, dtype: 'float16' };
    const [narrow, wide] = [at(halves, 0, srcCount), at(halves, paddedLength(srcCount, 2), to.count)];
    convert(block, narrow, from);
    const used = spreadOver(block, wide, narrow, spread, at(space, castBytes, space.count - castBytes));
    convert(block, to, wide);
    return castBytes + used;
  });
}

/**
 * Repeats `src` until it has `dstShape`: a column `[m, 1]`, a row `[1, n]` of whole 32-byte blocks, or one element. The
 * rows of `dst` have no padding. A column goes through Brcb and Copy, in chunks that fit `sharedTmpBuffer` or the free UB.
 * The 310P runs A2's steps here. On the 950 and the Kirins it is one copy, whose time is our assumption.
 */
export const Broadcast: BroadcastCall = (...args: unknown[]) => broadcast(resolve('Broadcast', args));

/** The older name of Broadcast. */
export const BroadCast: BroadcastCall = (...args: unknown[]) => broadcast(resolve('BroadCast', args));

/**
 * The vendor's sizes of Broadcast's `sharedTmpBuffer` on A2, with no platform argument. For a column of a few rows
 * `maxValue` is less than `minValue`, and too little.
 */
export function GetBroadCastMaxMinTmpSize(
  srcShape: readonly number[],
  dstShape: readonly number[],
  typeSize: number,
): TmpSizes {
  const name = 'GetBroadCastMaxMinTmpSize';
  const spread = spreadOf(name, dstShape, srcShape);
  const { of, height, length } = spread;
  const [castBytes, width] = castOf(spread, checkChoice(typeSize, `${name}'s typeSize`, [1, 2, 4, 8]));
  const minValue = castBytes + Math.max(leastBytes(spread, width), castBytes > 0 ? BLOCK_BYTES : 0);
  const whole = castBytes + roundUp(height, GROUP) * BLOCK_BYTES + height * raggedBytes(length, width);
  return { maxValue: of === 'column' ? whole : minValue, minValue };
}
