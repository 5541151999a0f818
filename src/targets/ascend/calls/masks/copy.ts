import { BYTES } from '../../../../numeric/dtype.ts';
import { stridedLayout, type Mask, type MaskOptions } from '../../ascendc/extent.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkRepeats, firstLanes, takeMask } from '../../ascendc/mask-register.ts';
import { issueChecked } from '../../ascendc/overlap.ts';
import { checkField, structOf, UINT16_MAX } from '../../ascendc/parameters.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { checkInteger } from '../../../../numeric/arguments.ts';
import { REPEAT_BYTES } from '../../cost.ts';
import { MOVE } from '../../vector.ts';
import { MASKS_CALLS } from './table.ts';

const resolve = resolverOf(MASKS_CALLS);

/** Strides in 32-byte blocks: from block to block (default 1), and from repeat to repeat (default 8, at most 4095). */
export type CopyRepeatParams =
  { dstStride?: number; srcStride?: number; dstRepeatSize?: number; srcRepeatSize?: number } | readonly number[];

const COPY = { ...MOVE, name: 'Copy' };
const MOST_REPEAT_STRIDE = 4095;

/** Copies the masked lanes inside UB. In counter mode the count is for each repeat, and `repeatTime` still applies. */
export function Copy(
  dst: LocalTensor,
  src: LocalTensor,
  mask: Mask,
  repeatTime: number,
  params: CopyRepeatParams,
  options?: MaskOptions,
): void;
/** On the 950: copies `count` elements inside UB. */
export function Copy(dst: LocalTensor, src: LocalTensor, count: number): void;
export function Copy(...args: unknown[]): void {
  const call = resolve('Copy', args);
  const { block, name } = call;
  const roles = ['dst', 'src'] as const;
  if (!call.params) {
    const [dst, src] = roles.map((role) =>
      call[role].view(block, name, role, checkInteger(call.count, "Copy's count")),
    );
    return issueChecked(block, name, COPY, { dst, sources: [src] });
  }
  const width = BYTES[call.dst.dtype];
  const taken = takeMask(call, REPEAT_BYTES / width);
  const lanes = typeof taken === 'number' ? firstLanes(taken) : taken;
  const count = lanes.length * checkRepeats(block, name, call.repeatTime);
  const fields = structOf(call.params, "Copy's params", ['dstStride', 'srcStride', 'dstRepeatSize', 'srcRepeatSize']);
  const [dst, src] = roles.map((role) => {
    const blockStride = checkField(block, fields[`${role}Stride`] ?? 1, `Copy's ${role}Stride`, UINT16_MAX);
    const repeatStride = checkField(
      block,
      fields[`${role}RepeatSize`] ?? 8,
      `Copy's ${role}RepeatSize`,
      MOST_REPEAT_STRIDE,
    );
    return call[role].view(block, name, role, count, stridedLayout(lanes, width, blockStride, repeatStride));
  });
  if (count > 0) issueChecked(block, name, COPY, { dst, sources: [src] });
}
