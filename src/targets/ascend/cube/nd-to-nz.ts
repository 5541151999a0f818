// The copy that turns row-major matrices in global memory into strips in L1.
import { grid } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX } from '../ascendc/parameters.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { issueTransfer } from '../transfer.ts';
import { traitsOf } from './chip.ts';
import { structOfFields, upTo } from './fields.ts';
import { operand } from './operands.ts';
import { FILLED, rearrangingRow, type Arrangement } from './rearrange.ts';

const paramsUpTo = (wide: number) =>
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
function intoStrips(rows: number, columns: number, perBlock: number): Arrangement {
  const strips = Math.ceil(columns / perBlock);
  return {
    key: ['strips', rows, columns, perBlock],
    sourceOf(index) {
      const block = Math.floor(index / perBlock);
      const strip = Math.floor(block / rows);
      const column = (strip % strips) * perBlock + (index % perBlock);
      return column < columns ? (Math.floor(strip / strips) * rows + (block % rows)) * columns + column : FILLED;
    },
  };
}

export function copyNdToNz(block: Block, dst: LocalTensor, src: GlobalTensor, given: object): void {
  const params = (traitsOf(block.profile).hasNewerForms ? WIDE_PARAMS : NARROW_PARAMS)(block, 'DataCopy', given);
  const { ndNum, nValue, dValue, srcDValue, dstNzC0Stride, dstNzNStride } = params;
  if (ndNum * nValue * dValue === 0) return;
  const width = BYTES[dst.dtype];
  const perBlock = BLOCK_BYTES / width;
  const strips = Math.ceil(dValue / perBlock);

  const rows = grid(dValue, [nValue, srcDValue * width], [ndNum, params.srcNdMatrixStride * width]);
  const from = operand(block, 'DataCopy', 'src', src, ndNum * nValue * dValue, rows);
  const across = [
    [strips, dstNzC0Stride * BLOCK_BYTES],
    [ndNum, params.dstNzMatrixStride * width],
  ] as const;
  const blocks =
    dstNzNStride === 1
      ? grid(nValue * perBlock, ...across)
      : grid(perBlock, [nValue, dstNzNStride * BLOCK_BYTES], ...across);
  const to = operand(block, 'DataCopy', 'dst', dst, ndNum * strips * nValue * perBlock, blocks);

  const row = rearrangingRow(
    'DataCopy',
    block.core.route('GM', 'L1', 'DataCopy'),
    intoStrips(nValue, dValue, perBlock),
  );
  issueTransfer(block, row, { dst: to, sources: [from] });
}
