// Reading and checking the arguments that every kind of copy shares.
import { rows, type Layout, type View } from '../../../machine/view.ts';
import { plural } from '../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import { currentBlock, type Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { Pipe } from '../pipes.ts';
import type { CopyName } from '../transfer.ts';
import { GlobalTensor, type AnyTensor } from './global-tensor.ts';
import { LocalTensor } from './local-tensor.ts';
import { checkField, structOf, UINT16_MAX } from './parameters.ts';
import { cacheOf } from './scalar-cache.ts';
import { checkSupport } from './table/chip-support.ts';
import { SYSTEM_CALLS } from './table/system.ts';

export const MOST_ROWS = 4095;
const ROW_FIELDS = ['blockCount', 'blockLen', 'srcStride', 'dstStride'] as const;

export function refuseGlobalToGlobal(call: CopyName, args: readonly unknown[]): void {
  if (!(GlobalTensor.is(args[0]) && GlobalTensor.is(args[1]))) return;
  const message = `${call} cannot go from global memory to global memory. Copy through a LocalTensor.`;
  throw currentBlock(call).core.fault('no-copy-route', message);
}

/** Holds a copy out to the type that atomics were switched on for, or else to one that they take. */
export function checkAtomic(block: Block, call: string, { dtype }: GlobalTensor): void {
  const { core, atomic } = block;
  if (!atomic || atomic.dtype === dtype) return;
  const set = `SetAtomic${atomic.mode}` as const;
  if (atomic.dtype) {
    const message = `${set} was given ${atomic.dtype}, but ${call} copies ${dtype}. Use one type, or call SetAtomicNone first.`;
    throw core.fault('type-mismatch', message);
  }
  checkSupport(block, `An atomic ${call}`, SYSTEM_CALLS[set], dtype);
}

export function operandOf(
  block: Block,
  call: CopyName,
  role: 'dst' | 'src',
  tensor: AnyTensor,
  count: number,
  layout?: Layout,
): View {
  if (LocalTensor.is(tensor)) return tensor.view(block, call, role, count, layout);
  const view = tensor.view(block, `${call}'s ${role}`, count, layout, role === 'dst');
  if (tensor.allocation.stores) cacheOf(block).bypass(tensor.allocation, view, call, role === 'dst');
  return view;
}

function reportDroppedTail({ core }: Block, count: number, tail: number, dtype: DType, blockBytes: number): void {
  core.report({ code: 'dropped-tail' }, () => {
    const asked = `DataCopy of ${plural(count, `${dtype} element`)} is ${count * BYTES[dtype]} bytes`;
    return (
      `${asked}, which rounds down to a multiple of ${blockBytes}: it copies ${count - tail} and drops the last ${tail}. ` +
      `${core.kind.pipes.includes(Pipe.V) ? 'Use DataCopyPad, or round' : 'Round'} the count up and pad the tensors.`
    );
  });
}

export function wholeBlocks(block: Block, count: number, dtype: DType, blockBytes: number = BLOCK_BYTES): number {
  const tail = count % (blockBytes / BYTES[dtype]);
  if (tail > 0) reportDroppedTail(block, count, tail, dtype, blockBytes);
  return count - tail;
}

/** A copy's struct, with each gap under its older name, and 0 where it is left out. */
export function rowFields(
  block: Block,
  call: CopyName,
  params: unknown,
  reserved: readonly string[] = [],
): Partial<Record<(typeof ROW_FIELDS)[number], unknown>> {
  const keys = [...ROW_FIELDS, ...reserved, ...(Array.isArray(params) ? [] : ['srcGap', 'dstGap'])];
  const fields = structOf(params, `${call}'s params`, keys);
  const gapOf = (side: 'src' | 'dst'): unknown => {
    const [gap, stride] = [fields[`${side}Gap`], fields[`${side}Stride`]];
    if (gap === undefined || stride === undefined) return gap ?? stride ?? 0;
    throw block.core.fault('bad-arguments', `${call}'s ${side}Gap and ${side}Stride are one field. Give only one.`);
  };
  return { ...fields, srcStride: gapOf('src'), dstStride: gapOf('dst') };
}

export function stridedRows(block: Block, params: unknown, dtype: DType): [count: number, dst: Layout, src: Layout] {
  const fields = { blockCount: 1, ...rowFields(block, 'DataCopy', params) };
  const field = (key: keyof typeof fields, most: number = UINT16_MAX): number =>
    checkField(block, fields[key], `DataCopy's ${key}`, most);
  const blocks = field('blockLen');
  const length = (blocks * BLOCK_BYTES) / BYTES[dtype];
  const layout = (gap: number): Layout => rows(length, (blocks + gap) * BLOCK_BYTES);
  return [field('blockCount', MOST_ROWS) * length, layout(field('dstStride')), layout(field('srcStride'))];
}
