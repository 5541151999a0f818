// LoadData's two-dimensional forms, which move whole fractals.
import { copyRow } from '../../../machine/instruction.ts';
import { grid } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX, UINT8_MAX } from '../ascendc/parameters.ts';
import { resolve } from '../ascendc/table/resolve.ts';
import { issueTransfer } from '../transfer.ts';
import { issueInside } from './cost.ts';
import { flag, IGNORED, structOfFields, upTo } from './fields.ts';
import { FRACTAL_BYTES, operand, spaceOf } from './operands.ts';
import { rearrangingRow, type Arrangement } from './rearrange.ts';
import type { BraceList, LoadData2DParams } from './structs.ts';
import { widthOf } from '../../../machine/view.ts';

const PARAMS = structOfFields({
  startIndex: upTo(UINT16_MAX),
  repeatTimes: upTo(UINT8_MAX),
  srcStride: upTo(UINT16_MAX),
  sid: IGNORED,
  dstGap: upTo(UINT16_MAX),
  ifTranspose: flag(),
  addrMode: upTo(1),
});

const TRANSPOSED: Arrangement = { key: ['T'], sourceOf: (i) => (i & ~255) | ((i & 15) << 4) | ((i >> 4) & 15) };

/** Moves 512-byte fractals from L1 into L0A or L0B. */
export function LoadData(dst: LocalTensor, src: LocalTensor, params: LoadData2DParams | BraceList): void;
/** Moves 512-byte fractals from global memory into L1, or on A2 straight into L0A or L0B. */
export function LoadData(dst: LocalTensor, src: GlobalTensor, params: LoadData2DParams | BraceList): void;
export function LoadData(...args: unknown[]): void {
  const { block, dst, src, params } = resolve('LoadData', args);
  if (!block.runs('cube', 'LoadData')) return;
  const { startIndex, repeatTimes, srcStride, dstGap, ifTranspose } = PARAMS(block, 'LoadData', params);
  if (repeatTimes === 0) return;
  const route = block.core.route(spaceOf(src), dst.space, 'LoadData');
  const size = FRACTAL_BYTES / BYTES[dst.dtype];
  const start = src.offset((startIndex * FRACTAL_BYTES) / widthOf(src.element));
  const from = operand(
    block,
    'LoadData',
    'src',
    start,
    repeatTimes * size,
    grid(size, [repeatTimes, srcStride * FRACTAL_BYTES]),
  );
  const to = operand(
    block,
    'LoadData',
    'dst',
    dst,
    repeatTimes * size,
    grid(size, [repeatTimes, (1 + dstGap) * FRACTAL_BYTES]),
  );
  const row = ifTranspose ? rearrangingRow('LoadData', route, TRANSPOSED) : copyRow('LoadData', route.pipe, route.bus);
  if (GlobalTensor.is(src)) issueTransfer(block, row, { dst: to, sources: [from] });
  else issueInside(block, row, { dst: to, sources: [from] }, dst.space);
}
