// Instructions that only move elements about. Each is given by one formula, from which come its bytes, its marks of
// uninitialised data, and the way back that `explain` follows.
import { LimitError } from '../../../limits.ts';
import type { Row } from '../../../machine/instruction.ts';
import type { Route } from '../../../machine/model.ts';
import { gather, readValues, scatter, widthOf, writeValues, type View } from '../../../machine/view.ts';
import { CODECS, dataViewOf } from '../../../numeric/codec.ts';
import type { DType } from '../../../numeric/dtype.ts';
import { AREA_BYTES, cubeStage } from '../../../numeric/simd/cube.ts';
import { BLOCK_BYTES } from '../cost.ts';

/** Stands for an element that comes from no source, and is filled in. */
export const FILLED = -1;

export interface Arrangement {
  /** Whatever the formula depends on. Arrangements with one key and one size share a table. */
  readonly key: readonly unknown[];
  /** The source's element that goes to this one of the destination, or FILLED. */
  sourceOf(index: number): number;
}

/** Where each piece of the destination starts in the source, in bytes. A piece is an element, or else a whole block. */
interface Table {
  readonly starts: Int32Array;
  readonly pieceBytes: number;
}

const MOST_TABLED = 2 ** 22;
const tables = new Map<string, Table>();
let tabled = 0;

function tabulate(arrangement: Arrangement, count: number, width: number): Table {
  const starts = new Int32Array(count);
  const perBlock = BLOCK_BYTES / width;
  let isInBlocks = count % perBlock === 0;
  for (let i = 0; i < count; i++) {
    starts[i] = arrangement.sourceOf(i) * width;
    if (starts[i] < 0 || (i % perBlock > 0 && starts[i] !== starts[i - 1] + width)) isInBlocks = false;
  }
  if (!isInBlocks) return { starts, pieceBytes: width };
  return {
    starts: Int32Array.from({ length: count / perBlock }, (_, i) => starts[i * perBlock]),
    pieceBytes: BLOCK_BYTES,
  };
}

/** A kernel moves tiles of a few shapes many times, and a table is far quicker than the formula. */
function tableOf(arrangement: Arrangement, count: number, width: number): Table {
  const key = JSON.stringify([count, width, arrangement.key]);
  let table = tables.get(key);
  if (table) return table;
  table = tabulate(arrangement, count, width);
  if ((tabled += table.starts.length) > MOST_TABLED) {
    tables.clear();
    tabled = table.starts.length;
  }
  tables.set(key, table);
  return table;
}

/** The bytes of `count` elements taken from `src`. They lie in the loops' area `b`, until its next use. */
export function rearranged(src: View, arrangement: Arrangement, count: number, filler: number = 0): Uint8Array {
  const width = widthOf(src.dtype);
  if (Math.max(src.count, count) * width > AREA_BYTES) {
    // No memory of a core is that large, so only strides that visit the same bytes again can get here.
    throw new LimitError(`One copy on a cube core may move ${AREA_BYTES} bytes. Check its strides, or split it.`);
  }
  const { loops, bytes, words, floats, a, b } = cubeStage();
  const { starts, pieceBytes } = tableOf(arrangement, count, width);
  // The filler lies just before the first element, where FILLED points.
  if (filler === 0) bytes.fill(0, floats - width, floats);
  else CODECS[src.dtype as DType].set(dataViewOf(bytes), floats - width, filler);
  gather(src, bytes, floats);
  for (let done = 0; done < starts.length; done += AREA_BYTES / 4) {
    const part = starts.length > AREA_BYTES / 4 ? starts.subarray(done, done + AREA_BYTES / 4) : starts;
    words.set(part, a / 4);
    loops.pick(b + done * pieceBytes, floats, a, part.length, pieceBytes);
  }
  return bytes.subarray(b, b + count * width);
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
      const values = readValues(src);
      writeValues(dst, (i) => values[arrangement.sourceOf(i)] ?? filler);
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
