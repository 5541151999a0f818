// Reductions inside each repeat: of the whole repeat, of each 32-byte block, or of each pair.
import type { Layout } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { BLOCK_BYTES, REPEAT_BYTES, walkOf } from '../cost.ts';
import { reductionRow, type Reduction, type ReductionPlan } from '../reduction.ts';
import { issueVector } from '../vector.ts';
import type { ReduceOrder, ReduceType } from './enums.ts';
import { laneLayout, stridedLayout, type Mask, type MaskOptions } from './extent.ts';
import type { LocalTensor } from './local-tensor.ts';
import { firstLanes, takeRepeats } from './mask-register.ts';
import { checkField, UINT16_MAX } from './parameters.ts';
import { keepReduction, unsupportedStrides } from './reduction-registers.ts';
import { REPEAT_REDUCTION_CALLS } from './table/repeat-reductions.ts';
import { resolverOf, type Resolved } from './table/resolve.ts';

const resolve = resolverOf(REPEAT_REDUCTION_CALLS);

/** `dstRepStride` counts whole results of one repeat, so 1 is contiguous. The source's strides are in 32-byte blocks. */
type Strides = [dstRepStride: number, srcBlkStride: number, srcRepStride: number];
export type MaskFirst = [
  dst: LocalTensor,
  src: LocalTensor,
  mask: Mask,
  repeatTime: number,
  ...Strides,
  options?: MaskOptions,
];
export type RepeatsFirst = [
  dst: LocalTensor,
  src: LocalTensor,
  repeatTime: number,
  mask: Mask,
  ...Strides,
  options?: MaskOptions,
];
export type WithOrder = [
  dst: LocalTensor,
  src: LocalTensor,
  mask: Mask,
  repeatTime: number,
  ...Strides,
  order?: ReduceOrder,
  options?: MaskOptions,
];

const PARTS: Record<ReduceOrder, ReductionPlan['parts']> = {
  ORDER_VALUE_INDEX: ['value', 'index'],
  ORDER_INDEX_VALUE: ['index', 'value'],
  ORDER_ONLY_VALUE: ['value'],
  ORDER_ONLY_INDEX: ['index'],
};

type InRepeats = Resolved<'WholeReduceMax' | 'BlockReduceMax'>;

type Over = 'repeat' | 'block' | 'pair';

/** Reduces `repeats` repeats of these lanes, from repeat `first` on. */
function reduceRepeats(
  reduction: Reduction,
  over: Over,
  call: InRepeats,
  lanes: readonly number[],
  first: number,
  repeats: number,
): void {
  const { block, name, dst, src, dstRepStride, srcBlkStride, srcRepStride } = call;
  const { dtype } = src;
  const width = BYTES[dtype];
  const stride = (value: number, key: string): number => checkField(block, value, `${name}'s ${key}`, UINT16_MAX);
  const asked =
    over === 'repeat' && reduction !== 'sum' ? PARTS[call.order ?? 'ORDER_VALUE_INDEX'] : PARTS.ORDER_ONLY_VALUE;
  // An index on its own is a uint32, whatever the data's type.
  const parts = asked === PARTS.ORDER_ONLY_INDEX && width === 2 ? [...asked, 'zero' as const] : asked;

  const groupLanes = { repeat: REPEAT_BYTES / width, block: BLOCK_BYTES / width, pair: 2 }[over];
  const groupsPerRepeat = REPEAT_BYTES / width / groupLanes;
  const groupOf = lanes.map((lane) => Math.floor(lane / groupLanes));
  const occupied = [...new Set(groupOf)];
  const fills = block.profile.fillsEmptyGroups && lanes.length > 0;
  const places = fills ? Array.from({ length: groupsPerRepeat }, (_, place) => place) : occupied;
  const groups = places.map((place) => ({
    first: Math.max(0, groupOf.indexOf(place)),
    count: groupOf.filter((group) => group === place).length,
  }));

  const srcLayout = stridedLayout(
    lanes,
    width,
    stride(srcBlkStride, 'srcBlkStride'),
    stride(srcRepStride, 'srcRepStride'),
  );
  const from = src
    .offset((first * srcLayout.stride) / width)
    .view(block, name, 'src', repeats * lanes.length, srcLayout);
  const resultsAt = (written: readonly number[], { length }: ReductionPlan['parts']): Layout =>
    laneLayout(
      written.flatMap((place) => Array.from({ length }, (_, part) => place * length + part)),
      width,
      groupsPerRepeat * length * width * stride(dstRepStride, 'dstRepStride'),
      (element) => element * width,
    );
  const [least, all] = [resultsAt(occupied, asked), resultsAt(places, parts)];
  const alignment = over === 'pair' ? BLOCK_BYTES : groupsPerRepeat * asked.length * width;
  const to = dst.widen(
    dst.offset((first * all.stride) / width).view(block, name, 'dst', repeats * least.period, least, dtype, alignment),
    repeats * all.period,
    all,
    `${name}'s dst`,
    parts === asked ? 'also writes a result for each group that the mask leaves out' : 'writes each index as a uint32',
  );
  const cost = over === 'repeat' || (over === 'block' && dtype === 'float16') ? 'sum' : 'basic';
  const position = (element: number): number => lanes[element];
  const row = reductionRow(block.profile, {
    name,
    reduction,
    dtype,
    cost,
    period: lanes.length,
    groups,
    position,
    treeWidth: Infinity,
    parts,
  });
  if (over === 'repeat' && reduction !== 'sum') {
    const counts = block.mask?.countsFrom !== undefined;
    keepReduction(block, reduction, from, {
      indexOf: (i) => Math.floor(i / lanes.length) * groupLanes + lanes[i % lanes.length],
      unsupported: counts ? 'in counter mode' : unsupportedStrides(repeats, srcRepStride, srcBlkStride),
    });
  }
  issueVector(block, row, { dst: to, sources: [from] }, { walk: walkOf(from), continues: first > 0 });
}

function reduce(reduction: Reduction, over: Over, call: InRepeats): void {
  const { active, repeats, tail } = takeRepeats(call, REPEAT_BYTES / BYTES[call.src.dtype]);
  reduceRepeats(reduction, over, call, active, 0, repeats);
  if (tail > 0) reduceRepeats(reduction, over, call, firstLanes(tail), repeats, 1);
}

const reductionOf = (type: ReduceType): Reduction => type.toLowerCase() as Reduction;

/** The sum of each repeat, as a tree of adjacent pairs. `dstRepStride` is in elements. */
export function WholeReduceSum(...args: MaskFirst): void {
  reduce('sum', 'repeat', resolve('WholeReduceSum', args));
}

/** The largest of each repeat, by default followed by the bits of its lane. `dstRepStride` counts such results. */
export function WholeReduceMax(...args: WithOrder): void {
  reduce('max', 'repeat', resolve('WholeReduceMax', args));
}

/** The smallest of each repeat, by default followed by the bits of its lane. `dstRepStride` counts such results. */
export function WholeReduceMin(...args: WithOrder): void {
  reduce('min', 'repeat', resolve('WholeReduceMin', args));
}

/** The sum of each 32-byte block: 8 results a repeat, which `dstRepStride` counts as one. */
export function BlockReduceSum(...args: RepeatsFirst): void {
  reduce('sum', 'block', resolve('BlockReduceSum', args));
}

/** The largest of each 32-byte block: 8 results a repeat, which `dstRepStride` counts as one. */
export function BlockReduceMax(...args: RepeatsFirst): void {
  reduce('max', 'block', resolve('BlockReduceMax', args));
}

/** The smallest of each 32-byte block: 8 results a repeat, which `dstRepStride` counts as one. */
export function BlockReduceMin(...args: RepeatsFirst): void {
  reduce('min', 'block', resolve('BlockReduceMin', args));
}

/** The sum of each two adjacent elements: 128 bytes of results a repeat, which `dstRepStride` counts as one. */
export function PairReduceSum(...args: RepeatsFirst): void {
  reduce('sum', 'pair', resolve('PairReduceSum', args));
}

/** The newer name of WholeReduceSum, WholeReduceMax and WholeReduceMin. */
export function ReduceRepeat(type: ReduceType, ...args: WithOrder): void {
  const call = resolve('ReduceRepeat', [type, ...args]);
  reduce(reductionOf(call.type), 'repeat', call);
}

/**
 * The newer name of BlockReduceSum, BlockReduceMax and BlockReduceMin. Here the mask comes before repeatTime. For a block
 * that the mask leaves out, the 950 and the 310B write 0, −inf or inf; other chips leave dst as it was.
 */
export function ReduceDataBlock(type: ReduceType, ...args: MaskFirst): void {
  const call = resolve('ReduceDataBlock', [type, ...args]);
  reduce(reductionOf(call.type), 'block', call);
}

/** The newer name of PairReduceSum. Here the mask comes before repeatTime. */
export function ReducePairElem(type: 'SUM', ...args: MaskFirst): void {
  reduce('sum', 'pair', resolve('ReducePairElem', [type, ...args]));
}
