// Reductions of a whole tensor to one value.
import { partOf } from '../../../machine/view.ts';
import { checkInteger } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { reduceAlongAxis, type ReduceAlongAxis } from '../calls/shapes/along-axis.ts';
import { REPEAT_BYTES } from '../cost.ts';
import type { Reduction } from '../reduction.ts';
import { reduceRows, takesPasses } from '../vector.ts';
import { stridedLayout, type Mask, type MaskOptions } from './extent.ts';
import type { LocalTensor } from './local-tensor.ts';
import { activeLanes, countOfSum, needNormalMode } from './mask-register.ts';
import { checkField, UINT16_MAX } from './parameters.ts';
import { keepReduction, unsupportedStrides } from './reduction-registers.ts';
import { REDUCTION_CALLS } from './table/reductions.ts';
import { resolverOf, type Resolved } from './table/resolve.ts';

const resolve = resolverOf(REDUCTION_CALLS);

function reduce(reduction: Reduction, args: Resolved<'ReduceSum' | 'ReduceMax'>): void {
  if (args.pattern) return reduceAlongAxis(args);
  const { block, name: call, constraints, dst, src, tmp, mask } = args;
  const { dtype } = src;
  const width = BYTES[dtype];
  const masked = mask !== undefined;
  const withIndex = Boolean(args.calIndex);
  const lanes = masked ? activeLanes(block, call, mask, REPEAT_BYTES / width) : undefined;
  const count = lanes
    ? lanes.length * checkInteger(args.repeatTime, `${call}'s repeatTime`)
    : reduction === 'sum'
      ? countOfSum(args)
      : checkInteger(args.count, `${call}'s count`);
  if (masked || reduction !== 'sum') needNormalMode(args);
  const layout =
    lanes && stridedLayout(lanes, width, 1, checkField(block, args.srcRepStride, `${call}'s srcRepStride`, UINT16_MAX));
  if (count === 0) return;
  const repeats = lanes ? count / lanes.length : Math.ceil((count * width) / REPEAT_BYTES);
  if (withIndex && (repeats * REPEAT_BYTES) / width > 2 ** (8 * width)) {
    throw block.core.fault(
      'invalid-value',
      `${call}'s index has ${8 * width} bits, too few for ${count} elements. Reduce in parts.`,
    );
  }
  const parts = withIndex ? 2 : 1;
  const byLane = reduction === 'sum' && !masked && repeats <= block.profile.repeatsSummedByLane;
  const usesTmp = !constraints.ignoresTmpOn?.includes(block.profile.family);
  const scratch =
    usesTmp && takesPasses(block, reduction, repeats, { lanes, byLane })
      ? tmp.view(block, call, 'tmp', repeats * parts)
      : undefined;
  // Unlike other operands, the result need only be aligned to its own size.
  const [to, from] = [
    dst.view(block, call, 'dst', parts, undefined, dtype, parts * width),
    src.view(block, call, 'src', count, layout),
  ];
  reduceRows(block, reduction, to, from, { withIndex, lanes, byLane, scratch });
  const unsupported = masked ? unsupportedStrides(repeats, args.srcRepStride) : undefined;
  if (reduction !== 'sum' || !masked) keepReduction(block, reduction, partOf(to, 0, 1), { unsupported });
}

export interface ReduceSumCall extends ReduceAlongAxis {
  /** Sums the masked lanes of `repeatTime` repeats into dst[0], as one tree. `tmp` needs an element for each repeat. */
  (dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, mask: Mask, repeatTime: number, srcRepStride: number): void;
  (dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, count: number, options?: MaskOptions): void;
}

/**
 * Sums `count` elements into dst[0], rounding at each step: a tree of adjacent pairs inside each 256 bytes, and across
 * them in sequence on A2 and A3, else a tree. Up to 1024 bytes, the 950 first adds the repeats lane by lane. `tmp` needs
 * an element for each 256 bytes, and may overlap dst.
 *
 * With a pattern first, it is the library's form: it sums each row (`Pattern.Reduce.AR`) or each column (`RA`) of a
 * `[rows, columns]` matrix. On A2 and A3 each row is padded to 32 bytes, and `srcInnerPad` is true. On the 950 the rows
 * follow each other without a gap.
 */
export const ReduceSum: ReduceSumCall = (...args: unknown[]) => reduce('sum', resolve('ReduceSum', args));

export interface ReduceExtreme extends ReduceAlongAxis {
  (
    dst: LocalTensor,
    src: LocalTensor,
    tmp: LocalTensor,
    mask: Mask,
    repeatTime: number,
    srcRepStride: number,
    calIndex?: boolean,
  ): void;
  (dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, count: number, calIndex?: boolean): void;
}

/**
 * The largest element, into dst[0]. With `calIndex`, dst[1] holds the bits of its first index: use ReinterpretCast. With a
 * pattern first, it is the library's form: the largest of each row (`Pattern.Reduce.AR`) or column (`RA`), by A2's steps.
 */
export const ReduceMax: ReduceExtreme = (...args: unknown[]) => reduce('max', resolve('ReduceMax', args));

/**
 * The smallest element, into dst[0]. With `calIndex`, dst[1] holds the bits of its first index: use ReinterpretCast. With a
 * pattern first, it is the library's form: the smallest of each row (`Pattern.Reduce.AR`) or column (`RA`), by A2's steps.
 */
export const ReduceMin: ReduceExtreme = (...args: unknown[]) => reduce('min', resolve('ReduceMin', args));
