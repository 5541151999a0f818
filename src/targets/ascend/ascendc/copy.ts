import { checkInteger } from '../../../numeric/arguments.ts';
import type { DType } from '../../../numeric/dtype.ts';
import type { AtomicMode } from '../block.ts';
import type { DataCopyCO12DstParams, Dn2NzParams, Nd2NzParams } from '../cube/structs.ts';
import { copyIn, copyOut } from '../transfer.ts';
import { issueVector, MOVE } from '../vector.ts';
import { checkAtomic, operandOf, refuseGlobalToGlobal, stridedRows, wholeBlocks } from './copy-arguments.ts';
import { copyOnCube, isCubeCopy } from './cube-link.ts';
import { GlobalTensor } from './global-tensor.ts';
import type { LocalTensor } from './local-tensor.ts';
import { checkOverlap } from './overlap.ts';
import { SYSTEM_CALLS } from './table/system.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(SYSTEM_CALLS);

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
  const rows = params && stridedRows(block, params, dst.dtype);
  const count = rows ? rows[0] : wholeBlocks(block, checkInteger(call.count, "DataCopy's count"), dst.dtype);
  const to = operandOf(block, 'DataCopy', 'dst', dst, count, rows?.[1]);
  const from = operandOf(block, 'DataCopy', 'src', src, count, rows?.[2]);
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
