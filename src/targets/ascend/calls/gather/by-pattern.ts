// GatherMask: the elements whose bit is set in a pattern are packed together.
import { rows, addressOf, bytesOf, spansMeet, widthOf, type Layout, type View } from '../../../../machine/view.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { LocalTensor } from '../../ascendc/local-tensor.ts';
import { setMask } from '../../ascendc/mask-register.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { checkField, structOf, UINT16_MAX, UINT32_MAX, UINT8_MAX } from '../../ascendc/parameters.ts';
import { resolverOf, type Call } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { chunkedRows } from '../../chunks.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import { notModelled } from '../../support.ts';
import { issuePicks, NO_CHOICE, pickRow, reportGuess, unsetIn, type Choice } from '../../picks.ts';
import { GATHER_CALLS } from './table.ts';

const resolve = resolverOf(GATHER_CALLS);

/** Strides in 32-byte blocks. `src1RepeatStride` is the pattern's, and a built-in pattern has none. */
export type GatherMaskParams =
  | { src0BlockStride?: number; repeatTimes?: number; src0RepeatStride?: number; src1RepeatStride?: number }
  | readonly number[];

/** Built-in pattern n is at n − 1. It keeps every `step`-th element of a repeat, from `first` on. */
const PATTERNS = [
  [0, 2],
  [1, 2],
  [0, 4],
  [1, 4],
  [2, 4],
  [3, 4],
  [0, 1],
] as const;

/** How many elements of a source are kept, and which. */
interface Kept extends Choice {
  readonly count: number;
}

/** `src` is cut into repeats of `length` elements. */
function keptBy(pattern: number, src: View, length: number): Kept {
  const [first, step] = PATTERNS[pattern - 1];
  const each = Math.ceil((length - first) / step);
  return {
    count: each * (src.count / length),
    pick: (index) => Math.floor(index / each) * length + first + (index % each) * step,
  };
}

/** `bits` is the instruction's second source. An uninitialised bit moves all that comes after it. */
function keptByBits(bits: View, length: number): Kept {
  const { layout, count } = bits;
  const rowBytes = Math.ceil(length / 8);
  const bytes = bytesOf({
    ...bits,
    dtype: 'uint8',
    count: (count / length) * rowBytes,
    layout: rows(rowBytes, layout!.stride),
  });
  const firstUnset = unsetIn(bits)?.findIndex(Boolean) ?? count;
  const elements: number[] = [];
  let certain = Infinity;
  for (let at = 0; at < count; at++) {
    if (at === firstUnset) certain = elements.length;
    const lane = at % length;
    if ((bytes[((at - lane) / length) * rowBytes + (lane >> 3)] >> (lane & 7)) & 1) elements.push(at);
  }
  const picks = Uint32Array.from(elements);
  return {
    count: picks.length,
    pick: (index) => picks[index],
    unsetInput: (index) => (index < certain ? undefined : [1, firstUnset]),
  };
}

/** @internal The pattern, if it is a tensor, is the second of `sources`. */
export function issueGatherMask(block: Block, dst: View, sources: readonly View[], kept: Choice, length: number): void {
  const [src] = sources;
  const repeats = (src.count / length) * Math.ceil((length * widthOf(src.dtype)) / REPEAT_BYTES);
  const cycles = (repeats * REPEAT_BYTES) / block.profile.pickRates.value.gatherMaskBytes;
  issuePicks(block, pickRow('GatherMask', [src], kept), { dst, sources }, cycles);
}

function sourceLayout(length: number, width: number, blockStride: number, repeatStride: number): Layout {
  if (blockStride === 1) return rows(length, repeatStride * BLOCK_BYTES);
  return chunkedRows(length, repeatStride * BLOCK_BYTES, BLOCK_BYTES / width, blockStride * BLOCK_BYTES);
}

function checkPattern({ block }: Call, pattern: number | LocalTensor, src: LocalTensor): void {
  if (LocalTensor.is(pattern)) {
    const dtype = `uint${8 * BYTES[src.dtype]}`;
    if (pattern.dtype === dtype) return;
    const needs = `GatherMask's src1Pattern must be ${dtype} for ${src.dtype} data, not ${pattern.dtype}`;
    throw block.core.fault('unsupported-type', `${needs}. Use ReinterpretCast('${dtype}').`);
  }
  const most = block.profile.family === '310P' ? 6 : 7;
  if (Number.isInteger(pattern) && pattern >= 1 && pattern <= most) return;
  throw block.core.fault(
    'invalid-value',
    `GatherMask's src1Pattern is ${pattern}, and ${block.profile.id} has the patterns 1 to ${most}. For other bits, pass a tensor.`,
  );
}

/** It may work in place, as long as its writes stay behind its reads. */
function checkBehind({ block, name }: Call, dst: View, src: View, { pick }: Choice): void {
  if (!spansMeet(dst, src)) return;
  for (let index = 0; index < dst.count; index++) {
    if (addressOf(dst, index) > addressOf(src, pick(index)))
      return checkApart(block, name, ['dst', dst], [['src0', src]]);
  }
}

/**
 * Packs the elements of `src0` that the pattern keeps into `dst`, and returns how many they are (`rsvdCnt` in C++).
 * - `src1Pattern`: a tensor with a bit for each element, such as Compare makes. Or 1 and 2 for the even and the odd
 *   elements, 3 to 6 for the first to the fourth of every four, and 7 for all.
 * - `reduceMode`: false for repeats of 256 bytes, and true for repeats of `mask` elements.
 * - `params`: `[src0BlockStride, repeatTimes, src0RepeatStride, src1RepeatStride]`.
 */
export function GatherMask(
  dst: LocalTensor,
  src0: LocalTensor,
  src1Pattern: LocalTensor | number,
  reduceMode: boolean,
  mask: number,
  params: GatherMaskParams,
): number;
export function GatherMask(...args: unknown[]): number {
  const call = resolve('GatherMask', args);
  const { block, name, src0, src1Pattern: pattern, reduceMode } = call;
  checkPattern(call, pattern, src0);
  const keys = ['src0BlockStride', 'repeatTimes', 'src0RepeatStride', 'src1RepeatStride'] as const;
  const params = structOf(call.params, "GatherMask's params", keys);
  const field = (key: (typeof keys)[number], usual: number, most: number): number =>
    checkField(block, params[key] ?? usual, `GatherMask's ${key}`, most);
  const width = BYTES[src0.dtype];
  const mask = checkField(block, call.mask, "GatherMask's mask", UINT32_MAX);
  if (reduceMode && mask === 0)
    throw block.core.fault('invalid-value', "GatherMask's mask is 0. With reduceMode, pass the elements in a repeat.");
  if (reduceMode && block.profile.family === '310P')
    throw block.core.fault('not-modelled', notModelled("The 310P's form of GatherMask with reduceMode"));
  const length = reduceMode ? mask : REPEAT_BYTES / width;
  const count = length * field('repeatTimes', 0, UINT16_MAX);
  const layout = sourceLayout(
    length,
    width,
    field('src0BlockStride', 1, UINT8_MAX),
    field('src0RepeatStride', 8, UINT16_MAX),
  );
  const sources = [src0.view(block, name, 'src0', count, layout)];
  if (count === 0 || !block.runs('vector', name)) return 0;

  const { computesValues } = block.core.machine;
  let kept: Kept;
  if (LocalTensor.is(pattern)) {
    const stride = field('src1RepeatStride', 8, UINT8_MAX) * BLOCK_BYTES;
    sources.push(pattern.view(block, name, 'src1Pattern', count, rows(length, stride), 'bit'));
    kept = computesValues
      ? keptByBits(sources[1], length)
      : { ...NO_CHOICE, count: Math.min(count, call.dst.GetSize()) };
    if (!computesValues) reportGuess(block, "GatherMask's rsvdCnt", 'the most that it could be');
  } else kept = keptBy(pattern, sources[0], length);
  const dst = call.dst.view(block, name, 'dst', kept.count);
  if (computesValues) checkBehind(call, dst, sources[0], kept);
  issueGatherMask(block, dst, sources, kept, length);
  // It ends counter mode, and leaves its `mask` in the register.
  block.restoreMask(name);
  if (!block.mask && !block.emulatesMask) setMask(block, BigInt(mask));
  return kept.count;
}
