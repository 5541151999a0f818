// Gather, Gatherb and Scatter: a tensor of byte offsets says where each element comes from, or goes to.
import { partOf, type View } from '../../../../machine/view.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { Extent, type ExtentArguments, type Mask } from '../../ascendc/extent.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { setMask } from '../../ascendc/mask-register.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { checkField, structOf, UINT32_MAX, UINT8_MAX } from '../../ascendc/parameters.ts';
import { resolverOf, type Call } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import { blocksAt, placesOf, viewAt, type Addressing } from './offsets.ts';
import { issuePicks, NO_CHOICE, pickRow } from '../../picks.ts';
import { GATHER_CALLS } from './table.ts';

const resolve = resolverOf(GATHER_CALLS);

/** Strides in 32-byte blocks: from block to block (default 1), and from repeat to repeat (default 8). */
export type GatherRepeatParams = { dstBlkStride?: number; dstRepStride?: number } | readonly number[];

function checkBase({ block, name }: Call, value: number, role: string, { dtype }: LocalTensor): number {
  const base = checkField(block, value, `${name}'s ${role}`, UINT32_MAX);
  if (base % BYTES[dtype] === 0) return base;
  const fix = `It counts bytes: multiply the index of the ${dtype} element by ${BYTES[dtype]}.`;
  throw block.core.fault('misaligned', `${name}'s ${role} is ${base}, which is no multiple of ${BYTES[dtype]}. ${fix}`);
}

/** The operand that is walked in order, and an offset for each of its elements. A repeat has 128 lanes at most. */
function lanesOf(
  call: ExtentArguments,
  [role, tensor]: [string, LocalTensor],
  [offsetsRole, offsets]: [string, LocalTensor],
  repeatStride: number | undefined,
): [data: View, offsets: View] {
  const width = Math.max(2, BYTES[tensor.dtype]);
  const offsetBlocks = ((REPEAT_BYTES / width) * BYTES.uint32) / BLOCK_BYTES;
  const extent = new Extent({ ...call, params: [1, 1, repeatStride, offsetBlocks] }, width, [role, offsetsRole]);
  return [extent.view(tensor, role), extent.view(offsets, offsetsRole)];
}

function issueGather(call: Call, dst: View, addressing: Addressing, cycles: number): void {
  const { block, name } = call;
  const { tensor, role, offsets, unit } = addressing;
  if (dst.count === 0 || !block.runs('vector', name)) return;
  const first = tensor.view(block, name, role, 1);
  if (!block.core.machine.computesValues) {
    const whole = partOf(first, 0, tensor.GetSize());
    return issuePicks(block, pickRow(name, [whole], NO_CHOICE), { dst, sources: [whole, offsets] }, cycles);
  }
  const { addresses, unset } = placesOf(call, addressing);
  const { view: src, elements } = blocksAt(tensor, addresses);
  checkApart(block, name, ['dst', dst], [[role, src]]);
  const length = unit / BYTES[tensor.dtype];
  const offsetOf = (index: number): number => Math.floor(index / length);
  const row = pickRow(name, [src], {
    pick: length === 1 ? (index) => elements[index] : (index) => elements[offsetOf(index)] + (index % length),
    unsetInput: unset && ((index) => (unset[offsetOf(index)] ? [1, offsetOf(index)] : undefined)),
  });
  issuePicks(block, row, { dst, sources: [src, offsets] }, cycles);
}

/** The same for the masked lanes of each repeat. Each repeat takes an offset for every lane, masked or not. */
export function Gather(
  dst: LocalTensor,
  src: LocalTensor,
  srcOffset: LocalTensor,
  srcBaseAddr: number,
  mask: Mask,
  repeatTime: number,
  dstRepStride: number,
): void;
/**
 * `dst[i]` is the element that lies `srcBaseAddr + srcOffset[i]` **bytes** into `src`. The offsets are uint32, and `dst`
 * may not be `src`. It is slow: 5 elements a cycle on A2.
 */
export function Gather(
  dst: LocalTensor,
  src: LocalTensor,
  srcOffset: LocalTensor,
  srcBaseAddr: number,
  count: number,
): void;
export function Gather(...args: unknown[]): void {
  const call = resolve('Gather', args);
  const { block, src } = call;
  const base = checkBase(call, call.srcBaseAddr, 'srcBaseAddr', src);
  const [dst, offsets] = lanesOf(call, ['dst', call.dst], ['srcOffset', call.srcOffset], call.dstRepStride);
  if (call.count !== undefined && ['A2', '310P'].includes(block.profile.family)) {
    const most = ((UINT8_MAX + 1) * REPEAT_BYTES) / BYTES[src.dtype] - 1;
    checkField(
      block,
      call.count,
      "Gather's count",
      most,
      'Its repeats are counted in a uint8: gather in several calls.',
    );
  }
  const addressing = { tensor: src, role: 'src', base, offsets, offsetsRole: 'srcOffset', unit: BYTES[src.dtype] };
  issueGather(call, dst, addressing, dst.count / block.profile.pickRates.value.gather);
}

/** Each repeat fetches 8 blocks of 32 bytes. `offset` (uint32) says how many **bytes** into `src` each one lies. */
export function Gatherb(
  dst: LocalTensor,
  src: LocalTensor,
  offset: LocalTensor,
  repeatTime: number,
  params: GatherRepeatParams,
): void;
export function Gatherb(...args: unknown[]): void {
  const call = resolve('Gatherb', args);
  const { block, name, src, repeatTime } = call;
  const width = BYTES[src.dtype];
  const { dstBlkStride, dstRepStride } = structOf(call.params, "Gatherb's params", ['dstBlkStride', 'dstRepStride']);
  // The instruction takes a block stride of 0 for 1.
  const params = [dstBlkStride === 0 ? 1 : dstBlkStride, dstRepStride];
  const whole = { block, name, mask: REPEAT_BYTES / width, repeatTime, params, ignoresRegister: true };
  const dst = new Extent(whole, width, ['dst']).view(call.dst, 'dst');
  if (!block.emulatesMask) setMask(block);
  const offsets = call.offset.view(block, name, 'offset', (dst.count * width) / BLOCK_BYTES);
  const addressing = { tensor: src, role: 'src', base: 0, offsets, offsetsRole: 'offset', unit: BLOCK_BYTES };
  issueGather(call, dst, addressing, (dst.count * width) / block.profile.pickRates.value.gatherbBytes);
}

function checkDistinct({ block: { core } }: Call, addresses: Uint32Array, origin: number): void {
  if (new Set(addresses).size === addresses.length) return;
  core.report({ code: 'overlapping-operands', subject: 'offsets' }, () => {
    const later = addresses.findIndex((address, i) => addresses.indexOf(address) < i);
    const both = `Elements ${addresses.indexOf(addresses[later])} and ${later} of Scatter's dstOffset`;
    return `${both} are both ${addresses[later] - origin}, so what lands there is undefined. Give each element a place of its own.`;
  });
}

/** The same for the masked lanes of each repeat. Each repeat takes an offset for every lane, masked or not. */
export function Scatter(
  dst: LocalTensor,
  src: LocalTensor,
  dstOffset: LocalTensor,
  dstBaseAddr: number,
  mask: Mask,
  repeatTime: number,
  srcRepStride: number,
): void;
/** `src[i]` goes `dstBaseAddr + dstOffset[i]` **bytes** into `dst`. The offsets are uint32, and all differ. A2 and A3 lack it. */
export function Scatter(
  dst: LocalTensor,
  src: LocalTensor,
  dstOffset: LocalTensor,
  dstBaseAddr: number,
  count: number,
): void;
export function Scatter(...args: unknown[]): void {
  const call = resolve('Scatter', args);
  const { block, name, dst: tensor } = call;
  const base = checkBase(call, call.dstBaseAddr, 'dstBaseAddr', tensor);
  const [src, offsets] = lanesOf(call, ['src', call.src], ['dstOffset', call.dstOffset], call.srcRepStride);
  if (src.count === 0 || !block.runs('vector', name)) return;
  let dst = partOf(tensor.view(block, name, 'dst', 1), 0, tensor.GetSize());
  if (block.core.machine.computesValues) {
    const addressing = { tensor, role: 'dst', base, offsets, offsetsRole: 'dstOffset', unit: BYTES[tensor.dtype] };
    const { addresses, unset } = placesOf(call, addressing);
    if (unset) {
      const which = `Element ${unset.findIndex(Boolean)} of Scatter's dstOffset is uninitialised`;
      throw block.core.fault(
        'uninitialised-read',
        `${which}, so it could write anywhere. Set it, or use a smaller count.`,
      );
    }
    checkDistinct(call, addresses, tensor.GetPhyAddr() + base);
    dst = viewAt(tensor, addresses, 1);
    checkApart(block, name, ['dst', dst], [['src', src]]);
  }
  const row = pickRow(name, [src], { pick: (index) => index });
  issuePicks(block, row, { dst, sources: [src, offsets] }, src.count / block.profile.pickRates.value.gather);
}
