// Compare writes one bit for each element, lowest bit first, and Select chooses by those bits.
import type { Row } from '../../../machine/instruction.ts';
import { spansMeet, viewOf, writeValues, type View } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { type Block } from '../block.ts';
import { selectByBytes, type BytesMaskArguments } from '../calls/quantise/filters.ts';
import { Pipe } from '../pipes.ts';
import { vectorRow } from '../rows.ts';
import { compareIntoRegister, passThroughRegister, selectByRegister } from './compare-register.ts';
import type { CMPMODE, SELMODE } from './enums.ts';
import { Extent, type BinaryRepeatParams, type Mask, type MaskOptions, type UnaryRepeatParams } from './extent.ts';
import { checkScalar } from './issue.ts';
import type { LocalTensor } from './local-tensor.ts';
import { setsMask } from './mask-register.ts';
import { issueChecked } from './overlap.ts';
import { ELEMENTWISE_CALLS } from './table/elementwise.ts';
import { resolverOf, type Resolved } from './table/resolve.ts';

const resolve = resolverOf(ELEMENTWISE_CALLS);

const CLEAR_BITS: Omit<Row, 'name'> = { pipe: Pipe.V, ideal: () => 0, run: ({ dst }) => writeValues(dst, () => 0) };

function compare(call: Extract<Resolved<'Compare' | 'Compares'>, { dst: LocalTensor }>): void {
  const { block, dst, mode, scalar, constraints } = call;
  const name = `Compare ${mode}` as const;
  const inputs: Record<string, LocalTensor> = call.src ? { src: call.src } : { src0: call.src0, src1: call.src1 };
  const roles = Object.keys(inputs);
  const { dtype } = inputs[roles[0]];
  const extent = new Extent({ ...call, ignoresRegister: !block.profile.comparesByMask }, BYTES[dtype], [
    'dst',
    ...roles,
  ]);
  if (constraints.wholeRepeats && call.count !== undefined && extent.count % extent.lanes !== 0) {
    throw block.core.fault(
      'invalid-value',
      `${call.name} works on whole 256-byte groups, so its count must be a multiple of ${extent.lanes} for ${dtype}, but it ` +
        `is ${extent.count}. Round it up to ${roundUp(extent.count, extent.lanes)}: the extra bits do no harm.`,
    );
  }
  const asChipDoes = (view: View, tensor: LocalTensor, role: string): View =>
    block.profile.comparesByMask ? view : extent.withoutMask(view, tensor, role);
  const bits = extent.bits(dst, 'dst');
  issueChecked(block, call.name, vectorRow(block.profile, name), {
    dst: asChipDoes(bits, dst, 'dst'),
    sources: roles.map((role) => asChipDoes(extent.view(inputs[role], role), inputs[role], role)),
    scalar: scalar === undefined ? undefined : checkScalar(call, scalar, dtype),
  });
  const masked = block.profile.comparesByMask && extent.maskedBits(bits, dst, 'dst');
  if (masked) block.core.alsoIssue({ ...CLEAR_BITS, name }, { dst: masked, sources: [] });
}

/**
 * Sets a bit of `dst` for each lane where the relation holds. Each repeat's bits follow the last one's. Only the 950
 * and the 310B obey `mask`, and write 0 for the other lanes. The other chips compare whole repeats.
 */
export function Compare(
  dst: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor,
  mode: CMPMODE,
  mask: Mask,
  repeatTime: number,
  params: BinaryRepeatParams,
  options?: MaskOptions,
): void;
/** Sets bit i of the uint8 `dst` where the relation holds for element i. `count` is whole 256-byte groups. */
export function Compare(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, mode: CMPMODE, count: number): void;
/** Compares one repeat into the compare register, for GetCmpMask or for Select without a mask. */
export function Compare(
  src0: LocalTensor,
  src1: LocalTensor,
  mode: CMPMODE,
  mask: Mask,
  params: BinaryRepeatParams,
  options?: MaskOptions,
): void;
export function Compare(...args: unknown[]): void {
  const call = resolve('Compare', args);
  if (call.dst) compare(call);
  else compareIntoRegister(call);
}

export interface CompareWithScalar {
  (
    dst: LocalTensor,
    src: LocalTensor,
    scalar: number,
    mode: CMPMODE,
    mask: Mask,
    repeatTime: number,
    params: UnaryRepeatParams,
    options?: MaskOptions,
  ): void;
  (dst: LocalTensor, src: LocalTensor, scalar: number, mode: CMPMODE, count: number): void;
}

/** As Compare, against one value. A `count` is whole 256-byte groups. */
export const Compares: CompareWithScalar = (...args: unknown[]) => compare(resolve('Compares', args));

/** The older name of Compares. */
export const CompareScalar: CompareWithScalar = (...args: unknown[]) => compare(resolve('CompareScalar', args));

/**
 * Select passes its scalar, or its mask's address, through the end of UB. Data there is a finding. Otherwise this gives
 * the part of it that the kernel's buffers cover, so that a copy into it is seen to race.
 */
function scratchOf({ core, profile, ub, ubTop }: Block, mode: SELMODE, dst: View): View | undefined {
  const start = (profile.selectScratchKiB ?? Infinity) * 1024;
  if (mode === 'VSEL_CMPMASK_SPR' || ubTop <= start || dst.count === 0) return undefined;
  const scratch = viewOf(ub, start, 'uint8', ubTop - start);
  let holdsData = spansMeet(scratch, dst);
  ub.marks.forEach(start, ubTop, (unwritten) => (holdsData ||= !unwritten));
  if (!holdsData) return scratch;
  core.report({ code: 'select-scratch' }, () => {
    const uses = `In ${mode}, Select works in the 8 KiB of UB from ${profile.selectScratchKiB} KiB on ${profile.id}`;
    return `${uses}, and the kernel has data there. Its buffers end at byte ${ubTop}: keep them within ${start}.`;
  });
  return undefined;
}

/** For each masked lane, src0 where its bit of `selMask` is set, else src1. */
export function Select(
  dst: LocalTensor,
  selMask: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor | number,
  mode: SELMODE,
  mask: Mask,
  repeatTime: number,
  params: BinaryRepeatParams,
  options?: MaskOptions,
): void;
/** dst[i] is src0[i] where bit i of `selMask` is set, else src1[i], or src1 itself in VSEL_TENSOR_SCALAR_MODE. */
export function Select(
  dst: LocalTensor,
  selMask: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor | number,
  mode: SELMODE,
  count: number,
): void;
/** After SetVectorMask and SetCmpMask: src0 where the bit of `selMask` is set, else the scalar in the compare register. */
export function Select(
  dst: LocalTensor,
  selMask: LocalTensor,
  src0: LocalTensor,
  repeatTime: number,
  params: BinaryRepeatParams,
): void;
/** After SetVectorMask. The compare register holds the bits in VSEL_CMPMASK_SPR, and their address in VSEL_TENSOR_TENSOR_MODE. */
export function Select(
  dst: LocalTensor,
  src0: LocalTensor,
  src1: LocalTensor,
  repeatTime: number,
  params: BinaryRepeatParams,
  modes: { selMode: SELMODE },
): void;
/** The library's form: src0 where the element of `mask` is 0, else the scalar. See SelectWithBytesMask. */
export function Select(dst: LocalTensor, src0: LocalTensor, src1: number, ...rest: BytesMaskArguments): void;
/** The library's form: the scalar where the element of `mask` is 0, else src1. See SelectWithBytesMask. */
export function Select(dst: LocalTensor, src0: number, src1: LocalTensor, ...rest: BytesMaskArguments): void;
export function Select(...args: unknown[]): void {
  const call = resolve('Select', args);
  if (call.info) return selectByBytes(call);
  if (!call.mode) return selectByRegister(call);
  const { block, dst, selMask, src0, src1, mode } = call;
  if ((mode === 'VSEL_TENSOR_SCALAR_MODE') !== (typeof src1 === 'number')) {
    throw block.core.fault(
      'bad-arguments',
      `Select's src1 is a number in VSEL_TENSOR_SCALAR_MODE and a LocalTensor in the other modes, but the mode is ${mode}.` +
        (typeof src1 === 'number' ? '' : " The 950's form with the scalar in a tensor is not modelled."),
    );
  }
  const inputs: Record<string, LocalTensor> = typeof src1 === 'number' ? { src0 } : { src0, src1 };
  const alwaysSets = !block.emulatesMask;
  if (!setsMask(call) && alwaysSets) {
    block.core.report({ code: 'ignored-mode' }, () => {
      const fix = 'Pass the real mask, or use the form of Select that has no mask, after SetCmpMask.';
      return `Select ignores isSetMask on ${block.profile.id}, and always sets the mask that it is given. ${fix}`;
    });
  }
  const extent = new Extent({ ...call, alwaysSets }, BYTES[dst.dtype], ['dst', 'src0', 'src1']);
  const to = extent.view(dst, 'dst');
  const bits = extent.bits(selMask, 'selMask', mode === 'VSEL_CMPMASK_SPR');
  issueChecked(block, 'Select', vectorRow(block.profile, 'Select'), {
    dst: to,
    sources: [bits, ...Object.entries(inputs).map(([role, tensor]) => extent.view(tensor, role))],
    scalar: typeof src1 === 'number' ? checkScalar(call, src1, dst.dtype) : undefined,
    scratch: scratchOf(block, mode, to),
  });
  passThroughRegister(block, mode, bits);
}
