import { rows, type Layout, type View } from '../../../machine/view.ts';
import { checkInteger, plural } from '../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import { currentBlock, type AtomicMode, type Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import type { DataCopyCO12DstParams, Dn2NzParams, Nd2NzParams } from '../cube/structs.ts';
import { Pipe } from '../pipes.ts';
import { copyIn, copyOut, type CopyName } from '../transfer.ts';
import { issueVector, MOVE } from '../vector.ts';
import { copyOnCube, isCubeCopy } from './cube-link.ts';
import { GlobalTensor } from './global-tensor.ts';
import { LocalTensor } from './local-tensor.ts';
import { checkOverlap } from './overlap.ts';
import { checkField, structOf, UINT16_MAX } from './parameters.ts';
import { cacheOf } from './scalar-cache.ts';
import { checkSupport } from './table/chip-support.ts';
import { CALLS } from './table/index.ts';
import { resolve } from './table/resolve.ts';

/** Rows to copy. Lengths and gaps are in 32-byte blocks; a gap runs from one row's end to the next one's start. */
export interface DataCopyParams {
  /** Rows, at most 4095. By default 1. */
  blockCount?: number;
  blockLen: number;
  /** By default 0. */
  srcGap?: number;
  /** By default 0. */
  dstGap?: number;
  /** The older name of `srcGap`. */
  srcStride?: number;
  /** The older name of `dstGap`. */
  dstStride?: number;
}

type AnyTensor = LocalTensor | GlobalTensor;

/** @internal */
export const MOST_ROWS = 4095;
const ROW_FIELDS = ['blockCount', 'blockLen', 'srcStride', 'dstStride'] as const;

/** @internal */
export function refuseGlobalToGlobal(call: CopyName, [dst, src]: readonly unknown[]): void {
  if (!(GlobalTensor.is(dst) && GlobalTensor.is(src))) return;
  const message = `${call} cannot go from global memory to global memory. Copy through a LocalTensor.`;
  throw currentBlock(call).core.fault('no-copy-route', message);
}

/** @internal Holds a copy out to the type that atomics were switched on for, or else to one that they take. */
export function checkAtomic(block: Block, call: string, { dtype }: GlobalTensor): void {
  const { core, atomic } = block;
  if (!atomic || atomic.dtype === dtype) return;
  const set = `SetAtomic${atomic.mode}` as const;
  if (atomic.dtype) {
    const message = `${set} was given ${atomic.dtype}, but ${call} copies ${dtype}. Use one type, or call SetAtomicNone first.`;
    throw core.fault('type-mismatch', message);
  }
  checkSupport(block, `An atomic ${call}`, CALLS[set], dtype);
}

/** @internal */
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
  cacheOf(block).bypass(tensor.allocation, view, call, role === 'dst');
  return view;
}

/** @internal */
export function wholeBlocks({ core }: Block, count: number, dtype: DType, blockBytes: number = BLOCK_BYTES): number {
  const tail = count % (blockBytes / BYTES[dtype]);
  if (tail > 0) {
    core.report({ code: 'dropped-tail' }, () => {
      const asked = `DataCopy of ${plural(count, `${dtype} element`)} is ${count * BYTES[dtype]} bytes`;
      return (
        `${asked}, which rounds down to a multiple of ${blockBytes}: it copies ${count - tail} and drops the last ${tail}. ` +
        `${core.kind.pipes.includes(Pipe.V) ? 'Use DataCopyPad, or round' : 'Round'} the count up and pad the tensors.`
      );
    });
  }
  return count - tail;
}

/** @internal A copy's struct, with each gap under its older name, and 0 where it is left out. */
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

/** @internal */
export function stridedRows(block: Block, params: unknown, dtype: DType): [count: number, dst: Layout, src: Layout] {
  const fields = { blockCount: 1, ...rowFields(block, 'DataCopy', params) };
  const field = (key: keyof typeof fields, most: number = UINT16_MAX): number =>
    checkField(block, fields[key], `DataCopy's ${key}`, most);
  const blocks = field('blockLen');
  const length = (blocks * BLOCK_BYTES) / BYTES[dtype];
  const layout = (gap: number): Layout => rows(length, (blocks + gap) * BLOCK_BYTES);
  return [field('blockCount', MOST_ROWS) * length, layout(field('dstStride')), layout(field('srcStride'))];
}

/** Copies `count` elements into UB or L1, or from L1 to C2 or C2PIPE2GM. The byte count silently rounds down to a multiple of 32. */
export function DataCopy(dst: LocalTensor, src: LocalTensor | GlobalTensor, count: number): void;
/** Copies `count` elements out of UB or L1. The byte count silently rounds down to a multiple of 32. */
export function DataCopy(dst: GlobalTensor, src: LocalTensor, count: number): void;
/** Copies rows of whole 32-byte blocks into UB or L1, with gaps between them. Into C2 on A2, blockLen counts 64 bytes. */
export function DataCopy(
  dst: LocalTensor,
  src: LocalTensor | GlobalTensor,
  params: DataCopyParams | readonly number[],
): void;
/** Copies rows of whole 32-byte blocks out of UB or L1, with gaps between them. */
export function DataCopy(dst: GlobalTensor, src: LocalTensor, params: DataCopyParams | readonly number[]): void;
/** Copies row-major matrices from global memory into L1, as strips that are 32 bytes wide: the NZ layout. */
export function DataCopy(dst: LocalTensor, src: GlobalTensor, nd2nzParams: Nd2NzParams | readonly number[]): void;
/** On the 950: the same from column-major matrices. */
export function DataCopy(dst: LocalTensor, src: GlobalTensor, dn2nzParams: Dn2NzParams): void;
/** Copies sums from L0C into L1, as Fixpipe does. Its scales come from the SetFixpipe calls. */
export function DataCopy(dst: LocalTensor, src: LocalTensor, intriParams: DataCopyCO12DstParams): void;
/** Copies sums from L0C to global memory, as Fixpipe does. Its scales and matrices come from the SetFixpipe calls. */
export function DataCopy(dst: GlobalTensor, src: LocalTensor, intriParams: DataCopyCO12DstParams): void;
export function DataCopy(...args: unknown[]): void {
  refuseGlobalToGlobal('DataCopy', args);
  const call = resolve('DataCopy', args);
  if (isCubeCopy(call)) return copyOnCube(call);
  const { block, dst, src, params } = call;
  if (GlobalTensor.is(dst)) checkAtomic(block, 'DataCopy', dst);
  const [count, dstLayout, srcLayout] = params
    ? stridedRows(block, params, dst.dtype)
    : [wholeBlocks(block, checkInteger(call.count, "DataCopy's count"), dst.dtype)];
  const to = operandOf(block, 'DataCopy', 'dst', dst, count, dstLayout);
  const from = operandOf(block, 'DataCopy', 'src', src, count, srcLayout);
  if (GlobalTensor.is(dst)) copyOut(block, to, from);
  else if (GlobalTensor.is(src)) copyIn(block, to, from);
  else {
    checkOverlap(block, 'DataCopy', to, [from]);
    issueVector(block, MOVE, { dst: to, sources: [from] });
  }
}

function setAtomic(mode: AtomicMode, args: readonly unknown[]): void {
  const { block, dtype } = resolve(`SetAtomic${mode}`, args);
  block.atomic = { mode, dtype };
}

/** Until DisableDmaAtomic, copies to global memory add to what is there, and cores may share a destination. */
export function SetAtomicAdd(...args: [dtype?: DType]): void {
  setAtomic('Add', args);
}

/** Until DisableDmaAtomic, copies to global memory keep the larger value, and cores may share a destination. */
export function SetAtomicMax(...args: [dtype?: DType]): void {
  setAtomic('Max', args);
}

/** Until DisableDmaAtomic, copies to global memory keep the smaller value, and cores may share a destination. */
export function SetAtomicMin(...args: [dtype?: DType]): void {
  setAtomic('Min', args);
}

/** Copies to global memory overwrite again. */
export function DisableDmaAtomic(...args: []): void {
  resolve('DisableDmaAtomic', args).block.atomic = undefined;
}

/** The older name of DisableDmaAtomic. */
export function SetAtomicNone(...args: []): void {
  resolve('SetAtomicNone', args).block.atomic = undefined;
}
