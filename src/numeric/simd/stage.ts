// The loops' memory: three operand buffers, the tables, and then room for pages of device memory. An operand that does
// not lie whole in one of those pages is copied to a buffer.
import { encode, shortValues } from '../codec.ts';
import { roundUp } from '../partition.ts';
import { loops, type Loops } from './module.ts';

/** An operand's largest size: twice the largest on-chip buffer, for a widened copy, with room for the loops' overrun. */
const BUFFER_BYTES = 2 ** 20;
const TABLE_BYTES = 2 ** 17;
/** More than all chips have together. */
const MOST_TABLES = 36;

export interface Stage {
  readonly bytes: Uint8Array;
  /** Byte addresses. */
  readonly a: number;
  readonly b: number;
  readonly dst: number;
}

/** The three buffers, after a module's own data. */
export function stageIn({ memory, heapBase }: Pick<Loops, 'memory' | 'heapBase'>): Stage {
  const a = roundUp(heapBase(), 64);
  // The odd gaps keep the three buffers out of each other's cache sets.
  const b = a + BUFFER_BYTES + 1344;
  return { bytes: new Uint8Array(memory.buffer), a, b, dst: b + BUFFER_BYTES + 1344 };
}

let staged: Stage | undefined;

export function stage(): Stage {
  return (staged ??= stageIn(loops()));
}

const tableAt = (index: number): number => stage().dst + BUFFER_BYTES + index * TABLE_BYTES;

/** The address from which the rest of the memory is free. */
export function endOfTables(): number {
  return tableAt(MOST_TABLES);
}

const tables = new Map<string, number>();

/** The address of `f` on all 65,536 halves, for `lookUp`. It is built once for each `key`. */
export function halfTable(key: string, f: (value: number) => number): number {
  let address = tables.get(key);
  if (address === undefined) {
    if (tables.size === MOST_TABLES) throw new Error(`There is no room for a table of ${key}.`);
    address = tableAt(tables.size);
    const halves = shortValues('float16');
    stage().bytes.set(
      encode(halves.length, 'float16', (bits) => f(halves[bits])),
      address,
    );
    tables.set(key, address);
  }
  return address;
}
