// The library's copies from global memory into L1.
import { roundUp } from '../../../numeric/partition.ts';
import { DataCopy } from '../ascendc/copy.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX } from '../ascendc/parameters.ts';
import type { Block } from '../block.ts';
import { asAsked } from './askers.ts';
import type { Operand } from './job.ts';
import { perBlock, type MatmulType } from './types.ts';

/** A part of a stored matrix. */
export interface Window {
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

/** The most rows that one copy from ND takes. */
const MOST_ROWS = 16384;

/** `count` elements, with zeros up to the next 32 bytes. */
export function copyRowIn(block: Block, dst: LocalTensor, src: GlobalTensor, count: number): void {
  const dValue = src.element === 'int4' ? Math.ceil(count / 2) : count;
  const params = { ndNum: 1, nValue: 1, dValue, srcDValue: dValue, dstNzC0Stride: 1, dstNzNStride: 1 };
  asAsked(block, 'read', src, { start: 0, count: 1, length: count, pitch: 0 }, () => DataCopy(dst, src, params));
}

function fromNd(
  dst: LocalTensor,
  src: GlobalTensor,
  pitch: number,
  window: Window,
  dstRows: number,
  byRow: boolean,
): void {
  const { row, column, rows, columns } = window;
  // The instruction counts int4 in bytes.
  const perUnit = src.element === 'int4' ? 2 : 1;
  const dValue = Math.ceil(columns / perUnit);
  const [srcDValue, atOnce] = byRow ? [dValue, 1] : [pitch / perUnit, MOST_ROWS];
  for (let done = 0; done < rows; done += atOnce) {
    const nValue = Math.min(atOnce, rows - done);
    const to = done === 0 ? dst : dst.offset(done * perBlock(src.element as MatmulType['dtype']));
    DataCopy(to, src.offset((row + done) * pitch + column), {
      ndNum: 1,
      nValue,
      dValue,
      srcDValue,
      dstNzC0Stride: dstRows,
      dstNzNStride: 1,
    });
  }
}

function fromNz(
  dst: LocalTensor,
  src: GlobalTensor,
  srcRows: number,
  window: Window,
  dstRows: number,
  width: number,
): void {
  const blockLen = Math.min(dstRows, srcRows - window.row);
  const [strips, srcStride] = [Math.ceil(window.columns / width), srcRows - blockLen];
  const start = window.column * srcRows + window.row * width;
  if (srcStride <= UINT16_MAX)
    return DataCopy(dst, src.offset(start), { blockCount: strips, blockLen, srcStride, dstStride: dstRows - blockLen });
  for (let i = 0; i < strips; i++)
    DataCopy(dst.offset(i * dstRows * width), src.offset(start + i * srcRows * width), { blockCount: 1, blockLen });
}

/** Leaves the window in `dst` as strips whose rows are padded to a multiple of `rowUnit`. `byRow` is for a pitch that the instruction cannot take. */
export function copyIn(
  block: Block,
  dst: LocalTensor,
  type: MatmulType,
  operand: Operand,
  window: Window,
  rowUnit: number,
  byRow: boolean,
): void {
  const src = operand.tensor as GlobalTensor;
  const dstRows = roundUp(window.rows, rowUnit);
  const { row, column, rows, columns } = window;
  if (type.format === 'VECTOR') return copyRowIn(block, dst, src.offset(column), columns);
  if (type.format === 'ND') {
    const pitch = operand.columns;
    const runs = { start: row * pitch + column, count: rows, length: columns, pitch };
    return asAsked(block, 'read', src, runs, () => fromNd(dst, src, pitch, window, dstRows, byRow));
  }
  const [srcRows, width] = [roundUp(operand.rows, rowUnit), perBlock(type.dtype)];
  const [start, count] = [column * srcRows + row * width, Math.ceil(columns / width)];
  const runs = { start, count, length: rows * width, pitch: srcRows * width };
  asAsked(block, 'read', src, runs, () => fromNz(dst, src, srcRows, window, dstRows, width));
}
