// Instructions that only move elements about. Each is given by one formula, from which come its bytes, its marks of
// uninitialised data, and the way back that `explain` follows.
import type { Row } from '../../../machine/instruction.ts';
import type { Route } from '../../../machine/model.ts';
import { gather, readValues, scatter, widthOf, writeValues, type View } from '../../../machine/view.ts';
import { CODECS } from '../../../numeric/codec.ts';
import type { DType } from '../../../numeric/dtype.ts';

/** Stands for an element that comes from no source, and is filled in. */
export const FILLED = -1;

export interface Arrangement {
  /** Whatever the formula depends on. Arrangements with one key and one size share a table. */
  readonly key: readonly unknown[];
  /** The source's element that goes to this one of the destination, or FILLED. */
  sourceOf(index: number): number;
}

const MOST_TABLED = 2 ** 22;
const tables = new Map<string, Int32Array>();
let tabled = 0;

/** A kernel moves tiles of a few shapes many times, and a table is far quicker than the formula. */
function tableOf(arrangement: Arrangement, count: number): Int32Array {
  const key = `${count} ${JSON.stringify(arrangement.key)}`;
  let table = tables.get(key);
  if (table) return table;
  if ((tabled += count) > MOST_TABLED) {
    tables.clear();
    tabled = count;
  }
  table = new Int32Array(count);
  for (let i = 0; i < count; i++) table[i] = arrangement.sourceOf(i);
  tables.set(key, table);
  return table;
}

/** A buffer that grows, as an array of each width. */
class Transit {
  bytes = new Uint8Array(0);
  shorts = new Uint16Array(0);
  words = new Int32Array(0);

  reserve(length: number): void {
    if (length <= this.bytes.length) return;
    const buffer = new ArrayBuffer(8 * Math.ceil(length / 4));
    [this.bytes, this.shorts, this.words] = [new Uint8Array(buffer), new Uint16Array(buffer), new Int32Array(buffer)];
  }
}

const [from, to] = [new Transit(), new Transit()];

/** The bytes of `count` elements taken from `src`, which last until the next call. */
export function rearranged(src: View, arrangement: Arrangement, count: number, filler: number = 0): Uint8Array {
  const width = widthOf(src.dtype);
  const table = tableOf(arrangement, count);
  from.reserve((src.count + 1) * width);
  to.reserve(count * width);
  // The filler lies just before the first element, where FILLED points.
  if (filler === 0) from.bytes.fill(0, 0, width);
  else CODECS[src.dtype as DType].set(new DataView(from.bytes.buffer), 0, filler);
  gather(src, from.bytes, width);
  // A loop for each width keeps each to one kind of array.
  if (width === 2) for (let i = 0, a = from.shorts, b = to.shorts; i < count; i++) b[i] = a[table[i] + 1];
  else if (width === 4) for (let i = 0, a = from.words, b = to.words; i < count; i++) b[i] = a[table[i] + 1];
  else {
    const [a, b] = [from.bytes, to.bytes];
    for (let i = 0, at = 0; i < count; i++) for (let j = 0; j < width; j++) b[at++] = a[(table[i] + 1) * width + j];
  }
  return to.bytes;
}

export function rearrangingRow(name: string, { pipe, bus }: Route, arrangement: Arrangement, filler: number = 0): Row {
  return {
    name,
    pipe,
    bus,
    feeds(index, visit) {
      const source = arrangement.sourceOf(index);
      if (source !== FILLED) visit(0, source);
    },
    ideal: ([value = filler]) => value,
    run({ dst, sources: [src] }) {
      if (src.dtype !== 'int4') return scatter(dst, rearranged(src, arrangement, dst.count, filler), 0);
      const [values, table] = [readValues(src), tableOf(arrangement, dst.count)];
      writeValues(dst, (i) => values[table[i]] ?? filler);
    },
  };
}

/** Moves each element into a type that holds it exactly. */
export function convertingRow(name: string, pipe: number): Row {
  return {
    name,
    pipe,
    ideal: ([value]) => value,
    run({ dst, sources }) {
      const values = readValues(sources[0]);
      writeValues(dst, (i) => values[i]);
    },
  };
}
