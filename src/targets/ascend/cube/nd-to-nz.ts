// The copy that turns row-major matrices in global memory into strips in L1.
import { grid, type Axis } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX } from '../ascendc/parameters.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { issueTransfer } from '../transfer.ts';
import { traitsOf } from './chip.ts';
import { structOfFields, upTo } from './fields.ts';
import { noteStrips, noteWrite } from './lineage.ts';
import { operand } from './operands.ts';
import { checkPitch } from './pitch.ts';
import { FILLED, rearrangingRow, type Arrangement } from './rearrange.ts';
import type { Dn2NzParams, Nd2NzParams } from './structs.ts';

type Params = Required<Nd2NzParams>;

const paramsUpTo = (wide: number): ((block: Block, call: string, given: unknown) => Params) =>
  structOfFields({
    ndNum: upTo(4095),
    nValue: upTo(16384),
    dValue: upTo(wide),
    srcNdMatrixStride: upTo(wide),
    srcDValue: upTo(wide),
    dstNzC0Stride: upTo(16384),
    dstNzNStride: upTo(16384),
    dstNzMatrixStride: upTo(wide),
  });
const [NARROW_PARAMS, WIDE_PARAMS] = [paramsUpTo(UINT16_MAX), paramsUpTo(2 ** 40)];

/** The destination's elements go by matrix, strip, row and column. A row's last block is filled up. */
function intoStrips(rows: number, columns: number, perBlock: number, isByColumn: boolean): Arrangement {
  const strips = Math.ceil(columns / perBlock);
  return {
    key: ['strips', rows, columns, perBlock, isByColumn],
    sourceOf(index) {
      const block = Math.floor(index / perBlock);
      const strip = Math.floor(block / rows);
      const [row, column] = [block % rows, (strip % strips) * perBlock + (index % perBlock)];
      if (column >= columns) return FILLED;
      return Math.floor(strip / strips) * rows * columns + (isByColumn ? column * rows + row : row * columns + column);
    },
  };
}

function checkOverlap({ core }: Block, { nValue, dstNzC0Stride, dstNzNStride }: Params, strips: number): void {
  const rowsCoincide = nValue > 1 && dstNzNStride === 0;
  const stripsMeet = strips > 1 && (dstNzC0Stride === 0 || (dstNzNStride === 1 && dstNzC0Stride < nValue));
  if (!rowsCoincide && !stripsMeet) return;
  core.report({ code: 'layout-mismatch' }, () =>
    rowsCoincide
      ? `DataCopy writes all ${nValue} rows to one place, since dstNzNStride is 0. Make it 1.`
      : `DataCopy's strips of ${nValue} rows overwrite each other, since dstNzC0Stride is ${dstNzC0Stride}. Make it ${roundUp(nValue, 16)}.`,
  );
}

function copyToStrips(block: Block, dst: LocalTensor, src: GlobalTensor, params: Params, isByColumn: boolean): void {
  const { ndNum, nValue, dValue, srcDValue, dstNzC0Stride, dstNzNStride } = params;
  if (ndNum * nValue * dValue === 0) return;
  const width = BYTES[dst.dtype];
  const perBlock = BLOCK_BYTES / width;
  const strips = Math.ceil(dValue / perBlock);
  const [lines, length] = isByColumn ? [dValue, nValue] : [nValue, dValue];
  checkOverlap(block, params, strips);

  const rows = grid(length, [lines, srcDValue * width], [ndNum, params.srcNdMatrixStride * width]);
  const from = operand(block, 'DataCopy', 'src', src, ndNum * nValue * dValue, rows);
  const across: Axis[] = [
    [strips, dstNzC0Stride * BLOCK_BYTES],
    [ndNum, params.dstNzMatrixStride * width],
  ];
  const blocks =
    dstNzNStride === 1
      ? grid(nValue * perBlock, ...across)
      : grid(perBlock, [nValue, dstNzNStride * BLOCK_BYTES], ...across);
  const to = operand(block, 'DataCopy', 'dst', dst, ndNum * strips * nValue * perBlock, blocks);

  const route = block.core.route('GM', 'L1', 'DataCopy');
  const row = rearrangingRow('DataCopy', route, intoStrips(nValue, dValue, perBlock, isByColumn));
  issueTransfer(block, row, { dst: to, sources: [from] });
  checkPitch(block, "DataCopy's srcDValue", src, from, { lines, length, pitch: srcDValue }, route.pipe);
  if (dstNzNStride !== 1) noteWrite(block, to);
  else
    noteStrips(block, 'DataCopy', to, {
      rows: nValue,
      strips,
      stripRows: dstNzC0Stride,
      matrices: ndNum,
      matrixBytes: across[1][1],
    });
}

export function copyNdToNz(block: Block, dst: LocalTensor, src: GlobalTensor, given: object): void {
  const params = (traitsOf(block.profile).hasNewerForms ? WIDE_PARAMS : NARROW_PARAMS)(block, 'DataCopy', given);
  copyToStrips(block, dst, src, params, false);
}

export function copyDnToNz(block: Block, dst: LocalTensor, src: GlobalTensor, given: Dn2NzParams): void {
  const { dnNum, srcDnMatrixStride, ...rest } = given;
  const params = WIDE_PARAMS(block, 'DataCopy', { ...rest, ndNum: dnNum, srcNdMatrixStride: srcDnMatrixStride });
  copyToStrips(block, dst, src, params, true);
}
