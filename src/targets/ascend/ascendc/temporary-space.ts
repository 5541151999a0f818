// The temporary space that a library call works in, and how much of the data fits into it at a time.
import { mark } from '../../../machine/marks.ts';
import { endOf, spansMeet, viewOf, type View } from '../../../machine/view.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { ONE_BUFFER } from './allocator.ts';
import type { LocalTensor } from './local-tensor.ts';

/** Chunks are multiples of this many elements, unless a call says otherwise. */
export const CHUNK_UNIT = 32;

/** A library call that is under way. */
export interface Caller {
  readonly block: Block;
  readonly name: string;
  readonly sharedTmpBuffer?: LocalTensor;
}

/** The bytes that a call may work in: the buffer that it was given, or else the UB above every tensor. */
export function temporarySpace({ block, name, sharedTmpBuffer }: Caller, operands: Record<string, View> = {}): View {
  if (!sharedTmpBuffer) {
    const start = roundUp(block.ubTop, BLOCK_BYTES);
    return viewOf(block.ub, start, 'uint8', block.ubBytes - start);
  }
  const space = sharedTmpBuffer.view(block, name, 'sharedTmpBuffer', sharedTmpBuffer.GetSize());
  for (const [role, view] of Object.entries(operands)) {
    if (!spansMeet(space, view)) continue;
    const [here, there] = [space, view].map((part) => block.ub.info.locate(part.address, endOf(part)));
    throw block.core.fault(
      'overlapping-operands',
      `${name}'s sharedTmpBuffer (${here}) overlaps its ${role} (${there}). Give it a buffer of its own.`,
    );
  }
  return space;
}

/** Stands in for temporary space, where a chip works in registers. */
export const registerSpace = ({ block, name }: Caller, bytes: number): View =>
  viewOf(block.core.memory('registers', name), 0, 'uint8', bytes);

export function tooLittleSpace(
  { block, name, sharedTmpBuffer }: Caller,
  { count: bytes }: View,
  needed: number,
): Error {
  const oneBufferWillDo = bytes + block.extraBufferBytes >= needed;
  const has = sharedTmpBuffer
    ? `its sharedTmpBuffer has ${bytes}. Give it a larger one`
    : `the kernel's buffers leave ${bytes} of UB free. Use smaller tiles${oneBufferWillDo ? `, or ${ONE_BUFFER}` : ''}`;
  return block.core.fault(
    'too-little-temporary-space',
    `${name} needs at least ${needed} bytes of temporary space, and ${has}.`,
  );
}

/** The elements that fit in `space` at a time, after its first `reserved` bytes. */
export function chunkOf(
  call: Caller,
  space: View,
  elementBytes: number,
  reserved: number = 0,
  unit: number = CHUNK_UNIT,
): number {
  const chunk = Math.floor((space.count - reserved) / elementBytes / unit) * unit;
  if (chunk <= 0) throw tooLittleSpace(call, space, reserved + unit * elementBytes);
  return chunk;
}

/** What a call leaves in its temporary space is no data of the user's. */
export function discard({ core }: Block, call: string, used: View): void {
  mark(used, { what: `${call}'s temporary space`, site: core.site, fix: 'Keep no data there across the call.' });
}
