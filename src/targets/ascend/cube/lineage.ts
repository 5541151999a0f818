// Remembers what the copies into L1 and the loads of L0 did, so that an element of an operand can be traced to its row
// and column in the matrix that was copied in.
import type { Memory } from '../../../machine/memory.ts';
import type { Site } from '../../../machine/site.ts';
import { addressOf, endOf, widthOf, type View } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { perCore } from '../per-core.ts';
import { FRACTAL_BYTES, fractalsOf } from './operands.ts';
import { FILLED, type Arrangement } from './rearrange.ts';

export interface Place {
  readonly matrix: number;
  readonly row: number;
  /** In bytes. */
  readonly column: number;
}

/** What one call put into L1. Its times count the core's writes of L1, loads and Mmads. */
export interface Tile {
  readonly name: string;
  readonly site: Site;
  readonly start: number;
  readonly end: number;
  readonly bytes: number;
  readonly writtenAt: number;
  /** Infinite until a load takes from it. */
  firstReadAt: number;
  /** From one strip to the next. Undefined where the copy kept the layout. */
  readonly stripRows?: number;
  /** Undefined for bytes that the copy did not write. Left out where what it wrote is not followed. */
  placeOf?(this: void, address: number): Place | undefined;
}

/** What one call put into L0A or L0B. */
export interface Loaded {
  readonly name: string;
  readonly site: Site;
  /** Those that lay where it read, oldest first. */
  readonly tiles: readonly Tile[];
  readonly src: View | undefined;
  readonly arrangement: Arrangement | undefined;
  readonly writtenAt: number;
  /** Infinite until an Mmad takes from it. */
  firstReadAt: number;
  lastReadAt: number;
  /** The operand that the first Mmad read it in. */
  readAs?: readonly [address: number, rows: number, k: number];
}

/** A fractal of an L0: the load that wrote it, which of that load's fractals it is, and the load that was there before. */
export interface Slot {
  readonly load: Loaded;
  readonly index: number;
  readonly replaced: Loaded | undefined;
}

/** Beyond this many, the oldest are forgotten. */
const MOST_TILES = 64;

const lineageOf = perCore(() => ({ time: 0, tiles: [] as Tile[], slots: new Map<Memory, (Slot | undefined)[]>() }));

/** Whether it leaves nothing of the older one. */
function hides({ start, end, bytes, stripRows }: Tile, older: Tile): boolean {
  if (bytes === end - start) return start <= older.start && older.end <= end;
  return start === older.start && end === older.end && bytes === older.bytes && stripRows === older.stripRows;
}

/** For any write to L1. */
export function noteWrite(block: Block, dst: View, known?: Pick<Tile, 'name' | 'stripRows' | 'placeOf'>): void {
  if (!block.core.machine.computesValues) return;
  const lineage = lineageOf(block);
  const tile: Tile = {
    name: known?.name ?? '',
    site: block.core.site,
    start: dst.address,
    end: endOf(dst),
    bytes: dst.count * widthOf(dst.dtype),
    writtenAt: ++lineage.time,
    firstReadAt: Infinity,
    stripRows: known?.stripRows,
    placeOf: known?.placeOf,
  };
  lineage.tiles = lineage.tiles.filter((older) => !hides(tile, older)).slice(-MOST_TILES);
  lineage.tiles.push(tile);
}

type Strips = Readonly<Record<'rows' | 'strips' | 'stripRows' | 'matrices' | 'matrixBytes', number>>;

export function noteStrips(
  block: Block,
  name: string,
  dst: View,
  { rows, strips, stripRows, matrices, matrixBytes }: Strips,
): void {
  // Strips that overlap, and matrices that interleave, are not followed.
  if ((strips > 1 && stripRows < rows) || (matrices > 1 && matrixBytes < strips * stripRows * BLOCK_BYTES)) {
    return noteWrite(block, dst);
  }
  const stripBytes = Math.max(rows, stripRows) * BLOCK_BYTES;
  noteWrite(block, dst, {
    name,
    stripRows,
    placeOf(address) {
      const matrix = matrices > 1 ? Math.floor((address - dst.address) / matrixBytes) : 0;
      const within = address - dst.address - matrix * matrixBytes;
      const [strip, row] = [Math.floor(within / stripBytes), Math.floor((within % stripBytes) / BLOCK_BYTES)];
      if (strip >= strips || row >= rows) return undefined;
      const column = strip * BLOCK_BYTES + (within % BLOCK_BYTES);
      // Matrices of 16 rows are how one matrix is copied in ZZ order.
      return rows === 16 ? { matrix: 0, row: 16 * matrix + row, column } : { matrix, row, column };
    },
  });
}

/** The bytes in a row of the tensor argument, if it is a matrix of this type. Other shapes say nothing certain. */
export function rowBytesOf({ allocation: { tensor }, dtype }: GlobalTensor): number | undefined {
  const isMatrix = tensor.shape.length === 2 && tensor.shape[0] > 1 && tensor.dtype === dtype;
  return isMatrix && tensor.role !== 'workspace' ? tensor.shape[1] * BYTES[dtype] : undefined;
}

export function notePlainCopy(block: Block, tensor: GlobalTensor, dst: View, src: View): void {
  const rowBytes = rowBytesOf(tensor);
  const width = widthOf(dst.dtype);
  if (!rowBytes || endOf(dst) - dst.address !== dst.count * width) return noteWrite(block, dst);
  noteWrite(block, dst, {
    name: 'DataCopy',
    placeOf(address) {
      const at = addressOf(src, (address - dst.address) / width);
      return { matrix: 0, row: Math.floor(at / rowBytes), column: at % rowBytes };
    },
  });
}

/** For any write to L0A or L0B. `src` is left out where the elements are not meant to stay a matrix. */
export function noteLoad(block: Block, name: string, dst: View, src?: View, arrangement?: Arrangement): void {
  if (!block.core.machine.computesValues) return;
  const lineage = lineageOf(block);
  const slots = lineage.slots.get(dst.memory) ?? lineage.slots.set(dst.memory, []).get(dst.memory)!;
  const writtenAt = ++lineage.time;
  const [from, to] = src && src.count > 0 && !src.memory.info.shared ? [src.address, endOf(src)] : [0, 0];
  const tiles = lineage.tiles.filter(({ start, end }) => start < to && from < end);
  for (const tile of tiles) tile.firstReadAt = Math.min(tile.firstReadAt, writtenAt);
  const { site } = block.core;
  const load: Loaded = {
    name,
    site,
    tiles,
    src,
    arrangement,
    writtenAt,
    firstReadAt: Infinity,
    lastReadAt: 0,
    readAs: undefined,
  };
  fractalsOf(dst, FRACTAL_BYTES).forEach((fractal, index) => {
    slots[fractal] = { load, index, replaced: slots[fractal]?.load };
  });
}

/** For an Mmad that reads `view` as `rows` by `k`. Gives the fractals in it that a load has written. */
export function noteRead(block: Block, view: View, rows: number, k: number): Slot[] {
  const lineage = lineageOf(block);
  const all = lineage.slots.get(view.memory) ?? [];
  const time = ++lineage.time;
  const slots = all
    .slice(view.address / FRACTAL_BYTES, Math.ceil(endOf(view) / FRACTAL_BYTES))
    .filter((slot) => !!slot);
  for (const { load } of slots) {
    load.firstReadAt = Math.min(load.firstReadAt, time);
    load.lastReadAt = time;
    load.readAs ??= [view.address, rows, k];
  }
  return slots;
}

export interface Traced extends Place {
  readonly load: Loaded;
  readonly tile: Tile;
}

/** Says where the element at an address of an L0 came from, if that is known. */
export type Tracer = (address: number) => Traced | undefined;

export function tracerOf(block: Block, memory: Memory): Tracer {
  const slots = lineageOf(block).slots.get(memory) ?? [];
  return (address) => {
    const slot = slots[Math.floor(address / FRACTAL_BYTES)];
    if (!slot?.load.src) return undefined;
    const { load } = slot;
    const { src, arrangement, tiles } = slot.load;
    const width = widthOf(src.dtype);
    const offset = slot.index * FRACTAL_BYTES + (address % FRACTAL_BYTES);
    const element = arrangement?.sourceOf(Math.floor(offset / width)) ?? Math.floor(offset / width);
    if (element === FILLED) return undefined;
    const at = addressOf(src, element) + (offset % width);
    for (let i = tiles.length - 1; i >= 0; i--) {
      const tile = tiles[i];
      if (at < tile.start || at >= tile.end) continue;
      if (!tile.placeOf) return undefined;
      const place = tile.placeOf(at);
      if (place) return { matrix: place.matrix, row: place.row, column: place.column, load, tile };
    }
    return undefined;
  };
}
