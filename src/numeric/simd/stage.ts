// The loops' memory: three operand buffers, then the tables. Its upper half is for pages of device memory. An operand
// that does not lie whole in one of those is copied to a buffer.
import { encode, shortValues } from '../codec.ts';
import { roundUp } from '../partition.ts';
import { loops } from './module.ts';

/** An operand's largest size: twice the largest on-chip buffer, for a widened copy, with room for the loops' overrun. */
const BUFFER_BYTES = 2 ** 20;
const TABLE_BYTES = 2 ** 17;

export interface Stage {
  readonly bytes: Uint8Array;
  /** Byte addresses. */
  readonly a: number;
  readonly b: number;
  readonly dst: number;
}

let staged: Stage | undefined;

export function stage(): Stage {
  if (staged) return staged;
  const a = roundUp(loops().heapBase(), 64);
  // The odd gaps keep the three buffers out of each other's cache sets.
  const b = a + BUFFER_BYTES + 1344;
  return (staged = { bytes: new Uint8Array(loops().memory.buffer), a, b, dst: b + BUFFER_BYTES + 1344 });
}

const tables = new Map<string, number>();

/** The address of `f` on all 65,536 halves, for `lookUp`. It is built once for each `key`. */
export function halfTable(key: string, f: (value: number) => number): number {
  let address = tables.get(key);
  if (address === undefined) {
    const { bytes, dst } = stage();
    address = dst + BUFFER_BYTES + tables.size * TABLE_BYTES;
    const halves = shortValues('float16');
    bytes.set(
      encode(halves.length, 'float16', (bits) => f(halves[bits])),
      address,
    );
    tables.set(key, address);
  }
  return address;
}
