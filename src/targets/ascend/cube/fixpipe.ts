// Fixpipe, and the DataCopy that does the same with its settings in registers.
import type { View } from '../../../machine/view.ts';
import { checkChoice, checkOptions, listOf } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { checkAtomic } from '../ascendc/copy.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX, UINT32_MAX } from '../ascendc/parameters.ts';
import { resolve } from '../ascendc/table/resolve.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { issueTransfer } from '../transfer.ts';
import { issueInside } from './cost.ts';
import { drainRow, sourceExtent, targetExtent, type Drain } from './drain.ts';
import { flag, oneOf, structOfFields, upTo, WORD } from './fields.ts';
import { checkSpace, operand, spaceOf, SUM_FRACTAL_BYTES, type AnyTensor } from './operands.ts';
import { CONVERSIONS, converts, scaleOf } from './quantise.ts';
import type { BraceList, FixpipeConfig, FixpipeParamsV220, QuantMode_t } from './structs.ts';

const MODES = Object.keys(CONVERSIONS) as QuantMode_t[];

const PARAMS = structOfFields({
  nSize: upTo(4095),
  mSize: upTo(UINT16_MAX),
  srcStride: upTo(UINT16_MAX),
  dstStride: upTo(UINT32_MAX),
  reluEn: flag(),
  quantPre: oneOf(...MODES),
  deqScalar: WORD,
  ndNum: upTo(UINT16_MAX, 1),
  srcNdStride: upTo(UINT16_MAX),
  dstNdStride: upTo(UINT16_MAX),
  unitFlag: oneOf(0, 2, 3),
  isChannelSplit: flag(),
});

export function copyOutOfL0C(block: Block, dst: AnyTensor, src: LocalTensor, given: object): void {
  throw block.core.fault('not-modelled', `DataCopy from L0C is not modelled. ${[dst, src, given].length}`);
}

/** Copies sums from L0C to global memory, as a row-major matrix unless `config` says otherwise, and converts them. */
export function Fixpipe(
  dst: GlobalTensor,
  src: LocalTensor,
  params: FixpipeParamsV220 | BraceList,
  config?: FixpipeConfig,
): void;
/** Copies sums from L0C to L1, and converts them. */
export function Fixpipe(
  dst: LocalTensor,
  src: LocalTensor,
  params: FixpipeParamsV220 | BraceList,
  config?: FixpipeConfig,
): void;
/** To global memory, with a 64-bit scale word for each column. `scales` lies in L1. */
export function Fixpipe(
  dst: GlobalTensor,
  src: LocalTensor,
  scales: LocalTensor,
  params: FixpipeParamsV220 | BraceList,
  config?: FixpipeConfig,
): void;
/** To L1, with a 64-bit scale word for each column. `scales` lies in L1. */
export function Fixpipe(
  dst: LocalTensor,
  src: LocalTensor,
  scales: LocalTensor,
  params: FixpipeParamsV220 | BraceList,
  config?: FixpipeConfig,
): void;
export function Fixpipe(...args: unknown[]): void {
  const { block, dst, src, scales, params, config } = resolve('Fixpipe', args);
  if (!block.runs('cube', 'Fixpipe')) return;
  checkSpace(block, 'Fixpipe', 'src', src, 'L0C');
  checkSpace(block, 'Fixpipe', 'dst', dst, 'GM', 'L1');
  const { format = 'ROW_MAJOR' } = checkOptions<FixpipeConfig>(config ?? {}, "Fixpipe's config", ['format']);
  checkChoice(format, "Fixpipe's format", ['ROW_MAJOR', 'NZ']);
  const p = PARAMS(block, 'Fixpipe', params);
  const conversion = CONVERSIONS[p.quantPre];
  if (!converts(conversion, src.dtype, dst.dtype)) {
    const fitting = MODES.filter((mode) => converts(CONVERSIONS[mode], src.dtype, dst.dtype));
    throw block.core.fault('type-mismatch', `Fixpipe needs quantPre ${listOf(fitting)}.`);
  }
  const width = BYTES[dst.dtype];
  const drain: Drain = {
    format,
    m: p.mSize,
    n: p.nSize,
    matrices: format === 'NZ' ? 1 : p.ndNum,
    srcStrip: p.srcStride * 64,
    srcMatrix: p.srcNdStride * SUM_FRACTAL_BYTES,
    dstLine: p.dstStride * (format === 'NZ' ? BLOCK_BYTES : width),
    dstMatrix: p.dstNdStride * width,
    stripColumns: p.isChannelSplit ? 8 : width === 1 ? 32 : 16,
    relu: p.reluEn,
  };
  if (drain.m * drain.n * drain.matrices === 0) return;
  const isOut = GlobalTensor.is(dst);
  if (isOut) checkAtomic(block, 'Fixpipe', dst);
  const atomic = isOut ? block.atomic?.mode : undefined;
  const to = operand(block, 'Fixpipe', 'dst', dst, ...targetExtent(drain, dst.dtype));
  const sources: View[] = [operand(block, 'Fixpipe', 'src', src, ...sourceExtent(drain))];
  if (conversion.scale === 'each column') sources.push(operand(block, 'Fixpipe', 'scales', scales!, drain.n));
  if (atomic) sources.push(to);
  const scale = conversion.scale === 'one' ? scaleOf(p.deqScalar) : conversion.scale;
  const row = drainRow('Fixpipe', block.core.route('L0C', spaceOf(dst), 'Fixpipe'), drain, {
    to: dst.dtype,
    scale,
    atomic,
  });
  if (isOut) issueTransfer(block, row, { dst: to, sources });
  else issueInside(block, row, { dst: to, sources }, 'L1');
}
