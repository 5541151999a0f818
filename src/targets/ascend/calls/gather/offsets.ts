// From a tensor of byte offsets to the places in UB that they name.
import { onLine } from '../../../../machine/site.ts';
import { bytesOf, viewOf, type Stretch, type View } from '../../../../machine/view.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import type { Call } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { unsetIn } from '../../picks.ts';

export interface Addressing {
  /** The tensor that the offsets point into, and its name in the call. */
  readonly tensor: LocalTensor;
  readonly role: string;
  /** Added to every offset. */
  readonly base: number;
  readonly offsets: View;
  readonly offsetsRole: string;
  /** The bytes that one offset names: an element or a block. */
  readonly unit: number;
}

export interface Places {
  readonly addresses: Uint32Array;
  /** The offsets that are uninitialised. They stand for the tensor's start. */
  readonly unset: readonly unknown[] | undefined;
}

function badOffset({ block, name }: Call, addressing: Addressing, element: number, offset: number): Error {
  const { tensor, role, base, offsetsRole, unit } = addressing;
  const { end, sizedBy, site } = tensor.region;
  const is = `Element ${element} of ${name}'s ${offsetsRole} is ${offset}`;
  if (offset % unit !== 0) {
    const thing = unit === BLOCK_BYTES ? 'block' : `${tensor.dtype} element`;
    const fix = `Offsets count bytes: multiply each ${thing}'s index by ${unit}.`;
    return block.core.fault('misaligned', `${is}, which is no multiple of ${unit}. ${fix}`);
  }
  const signed = offset >= 2 ** 31 ? ` (${offset | 0} as an int32)` : '';
  const room = `${role} has ${end - tensor.GetPhyAddr()} bytes in the buffer from ${sizedBy}${onLine(site)}`;
  const fix = `Offsets count bytes from the start of ${role}${base > 0 ? ` plus the base address of ${base}` : ''}`;
  const most = end - tensor.GetPhyAddr() - base - unit;
  return block.core.fault('out-of-bounds', `${is}${signed}, and ${room}. ${fix}: keep them from 0 to ${most}.`);
}

/** It throws at the first offset that is misaligned or leaves the tensor's buffer. */
export function placesOf(call: Call, addressing: Addressing): Places {
  const { tensor, base, offsets, unit } = addressing;
  const { start, end } = tensor.region;
  const origin = tensor.GetPhyAddr();
  const unset = unsetIn(offsets);
  const addresses = new Uint32Array(bytesOf(offsets).buffer);
  for (let i = 0; i < addresses.length; i++) {
    const offset = addresses[i];
    // The sum wraps at 32 bits, so a negative int32 reaches back.
    addresses[i] = unset?.[i] ? origin : origin + base + offset;
    if (addresses[i] % unit !== 0 || addresses[i] < start || addresses[i] + unit > end)
      throw badOffset(call, addressing, i, offset);
  }
  return { addresses, unset };
}

/** Runs of `length` elements at these addresses, in this order. */
export function viewAt(tensor: LocalTensor, addresses: Iterable<number>, length: number): View {
  const { dtype, region } = tensor;
  const stretches: { -readonly [K in keyof Stretch]: number }[] = [];
  let period = 0;
  for (const address of addresses) {
    const [last, offset] = [stretches.at(-1), address - region.start];
    if (last && last.offset + last.count * BYTES[dtype] === offset) last.count += length;
    else stretches.push({ offset, count: length });
    period += length;
  }
  // A view starts at its lowest byte.
  const lowest = stretches.reduce((least, { offset }) => Math.min(least, offset), Infinity);
  for (const stretch of stretches) stretch.offset -= lowest;
  const layout = stretches.length > 1 ? { period, stride: 0, stretches } : undefined;
  return viewOf(region.block.ub, region.start + lowest, dtype, period, layout);
}

/** `explain` keeps each instruction's elements, and a kernel mostly gathers every tile alike. So equal ones are shared. */
let lastElements: Uint32Array = new Uint32Array();

/** UB is read in whole blocks. Gives those that hold the addresses, and the element of that view at each address. */
export function blocksAt(tensor: LocalTensor, addresses: Uint32Array): { view: View; elements: Uint32Array } {
  const { start, end } = tensor.region;
  const width = BYTES[tensor.dtype];
  const blockOf = (address: number): number => ((address - start) / BLOCK_BYTES) | 0;
  const rank = new Uint16Array(blockOf(end) + 1);
  for (let i = 0; i < addresses.length; i++) rank[blockOf(addresses[i])] = 1;
  const blocks: number[] = [];
  for (let at = 0; at < rank.length; at++) if (rank[at]) rank[at] = blocks.push(start + at * BLOCK_BYTES) - 1;
  const elements = new Uint32Array(addresses.length);
  let isSame = elements.length === lastElements.length;
  for (let i = 0; i < elements.length; i++) {
    elements[i] = (rank[blockOf(addresses[i])] * BLOCK_BYTES + (addresses[i] % BLOCK_BYTES)) / width;
    isSame &&= elements[i] === lastElements[i];
  }
  if (!isSame) lastElements = elements;
  return { view: viewAt(tensor, blocks, BLOCK_BYTES / width), elements: lastElements };
}
