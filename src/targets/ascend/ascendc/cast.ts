import { listOf } from '../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import type { Block } from '../block.ts';
import { castRow, COMMON_CASTS, dequantiseRow, int4Row } from '../conversion.ts';
import type { Family } from '../devices.ts';
import type { RoundMode } from './enums.ts';
import { Extent, type Mask, type MaskOptions, type UnaryRepeatParams } from './extent.ts';
import type { LocalTensor } from './local-tensor.ts';
import { issueChecked } from './overlap.ts';
import { CASTS_BY_CHIP, INT4_CASTS, WITH_DEQ_SCALE } from './table/casts.ts';
import { devicesWhere, refuseOrReport } from './table/chip-support.ts';
import { ELEMENTWISE_CALLS } from './table/elementwise.ts';
import { resolverOf, type Resolved } from './table/resolve.ts';

const resolve = resolverOf(ELEMENTWISE_CALLS);

function checkPair(block: Block, to: DType, from: DType, mode: RoundMode): void {
  const { id, family } = block.profile;
  const casts = CASTS_BY_CHIP[family] ?? COMMON_CASTS;
  const modes = casts[from]?.[to];
  const lacksBfloat = [to, from].includes('bfloat16') && !CASTS_BY_CHIP[family]?.bfloat16;
  if (modes?.includes(mode) && !lacksBfloat) return;
  const has = (other: Family): unknown => CASTS_BY_CHIP[other]?.[from]?.[to]?.includes(mode);
  const isTolerated = !lacksBfloat && !!COMMON_CASTS[from]?.[to]?.includes(mode);
  refuseOrReport(block, modes ? 'unsupported-mode' : 'unsupported-type', `${from} ${to}`, isTolerated, () => {
    const elsewhere = devicesWhere(has) && ` It works on ${devicesWhere(has)}.`;
    if (modes && !lacksBfloat)
      return `Cast from ${from} to ${to} takes ${listOf(modes)}, not ${mode}, on ${id}.${elsewhere}`;
    const fix = casts[from]
      ? `It goes from ${from} to ${listOf(Object.keys(casts[from]))}: cast in two steps.`
      : `It starts from ${listOf(Object.keys(casts))}.`;
    return `Cast cannot go from ${from} to ${to} on ${id}. ${fix}${elsewhere}`;
  });
}

/** @internal */
export function deqScaleOf({ core, profile, deqScale }: Block, call: string): number {
  if (typeof deqScale === 'number') return deqScale;
  if (profile.family in WITH_DEQ_SCALE) {
    core.report({ code: 'no-deq-scale' }, () => {
      const fix = `The result shown takes it for 1. Call SetDeqScale(1) before the ${call}.`;
      return `On ${profile.id}, ${call} from int32 to float16 multiplies by a scale, which this kernel ${deqScale ? 'has replaced with another form of SetDeqScale' : 'never set'}. ${fix}`;
    });
  }
  return 1;
}

function castInt4(call: Resolved<'Cast'>): void {
  const { block, dst, src, mode } = call;
  const { id, family } = block.profile;
  const [to, from] = [dst.element, src.element];
  const casts = INT4_CASTS[family] ?? {};
  const modes = casts[`${from} to ${to}`];
  if (!modes) {
    const has = Object.keys(casts).length > 0 ? ` With int4 it goes from ${listOf(Object.keys(casts))}.` : '';
    throw block.core.fault('unsupported-type', `Cast cannot go from ${from} to ${to} on ${id}.${has}`);
  }
  if (!modes.includes(mode))
    throw block.core.fault(
      'unsupported-mode',
      `Cast from ${from} to ${to} takes ${listOf(modes)}, not ${mode}, on ${id}.`,
    );
  const extent = new Extent(call, 2, ['dst', 'src']);
  const operands = { dst: extent.view(dst, 'dst', to), sources: [extent.view(src, 'src', from)] };
  const packed = to === 'int4' ? operands.dst : operands.sources[0];
  if (
    extent.count % 2 !== 0 ||
    packed.layout?.stretches.some(({ offset, count }) => offset % 1 !== 0 || count % 2 !== 0)
  ) {
    const fix = 'Use an even count or mask, or a mask whose bits are equal in pairs.';
    throw block.core.fault('invalid-value', `Cast works on whole bytes of int4, and is given half of one. ${fix}`);
  }
  issueChecked(block, 'Cast', int4Row(to, mode), operands);
}

/** Converts the masked lanes. A repeat is 256 bytes of the wider type, so the narrower one's contiguous stride is below 8. */
export function Cast(
  dst: LocalTensor,
  src: LocalTensor,
  mode: RoundMode,
  mask: Mask,
  repeatTime: number,
  params: UnaryRepeatParams,
  options?: MaskOptions,
): void;
/**
 * Converts `count` elements to dst's type. Integer results saturate, and so does int4. From float to float it rounds to whole numbers.
 * From int32 to half it ignores `mode`, and multiplies by the scale from SetDeqScale.
 */
export function Cast(dst: LocalTensor, src: LocalTensor, mode: RoundMode, count: number): void;
export function Cast(...args: unknown[]): void {
  const call = resolve('Cast', args);
  const { block, dst, src, mode } = call;
  if (dst.element === 'int4' || src.element === 'int4') return castInt4(call);
  const [to, from] = [dst.dtype, src.dtype];
  checkPair(block, to, from, mode);
  if (call.mask !== undefined && (to === 'float64' || from === 'float64')) {
    throw block.core.fault('unsupported-type', 'Cast takes float64 only with a count, and not with a mask.');
  }
  const extent = new Extent(call, Math.max(BYTES[to], BYTES[from]), ['dst', 'src']);
  const operands = { dst: extent.view(dst, 'dst'), sources: [extent.view(src, 'src')] };
  if (from === 'int32' && to === 'float16') {
    issueChecked(block, 'Cast', dequantiseRow(block.profile), { ...operands, scalar: deqScaleOf(block, 'Cast') });
  } else issueChecked(block, 'Cast', castRow(block.profile, to, from, mode), operands);
}
