import { fillRow } from '../../../machine/instruction.ts';
import { mark } from '../../../machine/marks.ts';
import { rows, viewOf, type Stretch, type View } from '../../../machine/view.ts';
import { checkInteger, checkNumber } from '../../../numeric/arguments.ts';
import { decode, encode } from '../../../numeric/codec.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { currentBlock, type Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { Pipe } from '../pipes.ts';
import { copyIn, copyOut, copyRowOn } from '../transfer.ts';
import { checkAtomic, MOST_ROWS, operandOf, refuseGlobalToGlobal, rowFields } from './copy-arguments.ts';
import { GlobalTensor } from './global-tensor.ts';
import { LocalTensor } from './local-tensor.ts';
import { checkField, structOf, UINT32_MAX } from './parameters.ts';
import { SYSTEM_CALLS } from './table/system.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(SYSTEM_CALLS);

/** Rows to copy. A gap runs from one row's end to the next one's start. */
export interface DataCopyExtParams {
  /** Rows, at most 4095. */
  blockCount: number;
  /** A row's length in bytes. */
  blockLen: number;
  /** The gap in the source: bytes in global memory, 32-byte blocks in UB. Into UB, the 950 takes down to `-blockLen`. */
  srcStride: number;
  /** The gap in the destination: bytes in global memory, 32-byte blocks in UB. */
  dstStride: number;
  /** Reserved, and ignored. */
  rsv?: number;
}

/** What fills the rest of each row's slot in UB. */
export interface DataCopyPadExtParams {
  /** Whether `paddingValue` is used, and not the one from SetPadValue. Neither is when both paddings are 0: the row's first element fills the slot. */
  isPad: boolean;
  /** Elements before each row, at most 32 bytes. */
  leftPadding: number;
  /** Elements after each row, at most 32 bytes. */
  rightPadding: number;
  paddingValue: number;
}

/** DataCopyPadExtParams as a brace list. */
export type PadList = readonly [isPad: boolean, left: number, right: number, value: number];

const CALL = 'DataCopyPad';
const PAD = fillRow(CALL, Pipe.MTE2);

type Rows = Omit<DataCopyExtParams, 'rsv'>;

function rowsOf(block: Block, params: unknown, width: number, mayReread: boolean): Rows {
  const fields = rowFields(block, CALL, params, ['rsv']);
  const field = (key: keyof Rows, most: number = UINT32_MAX): number =>
    checkField(block, fields[key], `${CALL}'s ${key}`, most);
  const blockLen = field('blockLen');
  if (blockLen % width !== 0) {
    throw block.core.fault(
      'invalid-value',
      `${CALL}'s blockLen is in bytes, so it must be a multiple of ${width}, but it is ${blockLen}.`,
    );
  }
  return {
    blockCount: field('blockCount', MOST_ROWS),
    blockLen,
    srcStride:
      mayReread && Number(fields.srcStride) < 0
        ? checkInteger(fields.srcStride, `${CALL}'s srcStride`, -blockLen)
        : field('srcStride'),
    dstStride: field('dstStride'),
  };
}

function paddingOf(block: Block, pad: unknown, width: number): DataCopyPadExtParams {
  const fields = structOf(pad, `${CALL}'s pad`, ['isPad', 'leftPadding', 'rightPadding', 'paddingValue']);
  const side = (key: 'leftPadding' | 'rightPadding'): number =>
    checkField(block, fields[key] ?? 0, `${CALL}'s ${key}`, BLOCK_BYTES / width, 'Padding is at most 32 bytes a side.');
  return {
    isPad: Boolean(fields.isPad),
    leftPadding: side('leftPadding'),
    rightPadding: side('rightPadding'),
    paddingValue: checkNumber(fields.paddingValue ?? 0, `${CALL}'s paddingValue`),
  };
}

/** @internal The register holds bits, which a copy takes as its own type. */
export function setPadValue(block: Block, dtype: DType, value: number): void {
  block.padBytes = new Uint8Array(8);
  block.padBytes.set(encode(1, dtype, () => value));
}

function padIn(block: Block, dst: LocalTensor, src: GlobalTensor, params: Rows, pad: DataCopyPadExtParams): void {
  const { blockCount, blockLen, srcStride, dstStride } = params;
  const width = BYTES[dst.dtype];
  const length = blockLen / width;
  const slot = roundUp(pad.leftPadding + length + pad.rightPadding, BLOCK_BYTES / width);
  const pitch = slot * width + dstStride * BLOCK_BYTES;
  const slots = dst.view(block, CALL, 'dst', blockCount * slot, rows(slot, pitch));
  const from = operandOf(block, CALL, 'src', src, blockCount * length, rows(length, blockLen + srcStride));
  const inSlots = (...parts: Stretch[]): View => {
    const stretches = parts.filter(({ count }) => count > 0);
    const period = stretches.reduce((sum, { count }) => sum + count, 0);
    return viewOf(block.ub, slots.address, dst.dtype, blockCount * period, { period, stride: pitch, stretches });
  };
  if (pad.isPad && block.padBytes) setPadValue(block, dst.dtype, pad.paddingValue);
  const left = pad.leftPadding;
  copyIn(block, inSlots({ offset: left * width, count: length }), from, CALL);

  const filler = inSlots({ offset: 0, count: left }, { offset: (left + length) * width, count: slot - left - length });
  if (filler.count === 0) return;
  const asked = left + pad.rightPadding > 0;
  const scalar = pad.isPad ? pad.paddingValue : block.padBytes && decode(block.padBytes, dst.dtype)[0];
  if (asked && scalar !== undefined) return block.core.alsoIssue(PAD, { dst: filler, sources: [], scalar });
  const firsts = inSlots(...Array.from({ length: slot - length }, () => ({ offset: left * width, count: 1 })));
  block.core.alsoIssue(copyRowOn(block.core.route('GM', 'UB', CALL), CALL), {
    dst: filler,
    sources: [asked ? filler : firsts],
  });
  mark(filler, {
    what: `the filler after ${CALL}'s rows`,
    site: block.core.site,
    fix:
      `Each row of ${length} elements takes a slot of ${slot} in UB. Step through the rows by ${pitch / width} ` +
      `elements, and use only the ${length} that were copied. To compute on whole slots, keep that step and also ask ` +
      `for filler, with isPad and a rightPadding of ${Math.min(BLOCK_BYTES / width, slot - length - left)}.`,
  });
}

/** Copies rows of any byte length into UB. Each row takes a slot that is rounded up to 32 bytes. */
export function DataCopyPad(
  dst: LocalTensor,
  src: GlobalTensor,
  params: DataCopyExtParams | readonly number[],
  pad: DataCopyPadExtParams | PadList,
): void;
/** Copies rows of any byte length out of their 32-byte slots in UB, and writes exactly those bytes. */
export function DataCopyPad(dst: GlobalTensor, src: LocalTensor, params: DataCopyExtParams | readonly number[]): void;
export function DataCopyPad(...args: unknown[]): void {
  refuseGlobalToGlobal(CALL, args);
  if (LocalTensor.is(args[0]) && LocalTensor.is(args[1]) && !('ndNum' in Object(args[3]))) {
    throw currentBlock(CALL).core.fault(
      'no-copy-route',
      `${CALL} goes between global memory and UB. Inside UB, use DataCopy.`,
    );
  }
  const { block, constraints, dst, src, params, pad } = resolve(CALL, args);
  const width = BYTES[dst.dtype];
  if (GlobalTensor.is(dst)) checkAtomic(block, CALL, dst);
  const mayReread = GlobalTensor.is(src) && constraints.rereadsOn!.includes(block.profile.family);
  const copied = rowsOf(block, params, width, mayReread);
  const { blockCount, blockLen, srcStride, dstStride } = copied;
  const globalGap = GlobalTensor.is(src) ? srcStride : dstStride;
  if (blockCount > 1 && globalGap % width !== 0) {
    throw block.core.fault(
      'misaligned',
      `${CALL}'s gap in global memory is in bytes, so it must be a multiple of ${width}, but it is ${globalGap}.`,
    );
  }
  if (blockCount * blockLen === 0) return;
  if (GlobalTensor.is(src)) return padIn(block, dst as LocalTensor, src, copied, paddingOf(block, pad, width));
  const length = blockLen / width;
  const pitch = roundUp(blockLen, BLOCK_BYTES) + srcStride * BLOCK_BYTES;
  const to = operandOf(block, CALL, 'dst', dst, blockCount * length, rows(length, blockLen + dstStride));
  copyOut(block, to, operandOf(block, CALL, 'src', src, blockCount * length, rows(length, pitch)), CALL);
}
