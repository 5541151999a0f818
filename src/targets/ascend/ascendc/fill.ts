import { BYTES } from '../../../numeric/dtype.ts';
import { REPEAT_BYTES } from '../cost.ts';
import { duplicate, fillBlocks } from '../vector.ts';
import { Extent, type Mask, type MaskOptions } from './extent.ts';
import { checkScalar } from './issue.ts';
import type { LocalTensor } from './local-tensor.ts';
import { setMask } from './mask-register.ts';
import { checkOverlap } from './overlap.ts';
import { ELEMENTWISE_CALLS } from './table/elementwise.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(ELEMENTWISE_CALLS);

/** Writes `scalar` to the masked lanes of each repeat. Strides are in 32-byte blocks; 1 and 8 are contiguous. */
export function Duplicate(
  dst: LocalTensor,
  scalar: number,
  mask: Mask,
  repeatTime: number,
  dstBlockStride: number,
  dstRepeatStride: number,
  options?: MaskOptions,
): void;
/** Writes `scalar` to `count` elements. */
export function Duplicate(dst: LocalTensor, scalar: number, count: number): void;
export function Duplicate(...args: unknown[]): void {
  const call = resolve('Duplicate', args);
  const { block, name, dst, scalar, count, mask, repeatTime, options } = call;
  const params = call.params ?? [call.dstBlockStride, call.dstRepeatStride];
  const extent = new Extent({ block, name, count, mask, repeatTime, params, options }, BYTES[dst.dtype], ['dst']);
  duplicate(block, extent.view(dst, 'dst'), checkScalar(call, scalar, dst.dtype));
}

/** Strides in 32-byte blocks: from block to block (default 1), and from repeat to repeat (default 8). */
export type BrcbRepeatParams = { dstBlkStride?: number; dstRepStride?: number } | readonly number[];

/** Each repeat takes the next 8 elements of `src`, and fills a 32-byte block of `dst` with each. */
export function Brcb(dst: LocalTensor, src: LocalTensor, repeatTime: number, params: BrcbRepeatParams): void;
export function Brcb(...args: unknown[]): void {
  const call = resolve('Brcb', args);
  const { block, name, dst, src, repeatTime, params } = call;
  const width = BYTES[dst.dtype];
  const to = new Extent({ block, name, mask: REPEAT_BYTES / width, repeatTime, params, ignoresRegister: true }, width, [
    'dst',
  ]).view(dst, 'dst');
  const from = src.view(block, 'Brcb', 'src', 8 * repeatTime);
  // As bytes, so that even the same start counts as an overlap in part.
  checkOverlap(block, 'Brcb', to, [{ ...from, dtype: 'uint8', count: from.count * width }]);
  if (block.mask && !block.emulatesMask) setMask(block);
  fillBlocks(block, to, from);
}
