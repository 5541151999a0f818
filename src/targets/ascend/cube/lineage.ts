// Remembers what the copies into L1 and the loads of L0 did, so that an element of an operand can be traced to its row
// and column in the matrix that was copied in.
import type { Memory } from '../../../machine/memory.ts';
import type { Site } from '../../../machine/site.ts';
import { addressOf, endOf, widthOf, type View } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { FRACTAL_BYTES, fractalsOf } from './operands.ts';
import { FILLED, type Arrangement } from './rearrange.ts';
import { perCore } from './state.ts';

export interface Place {
  readonly matrix: number;
  readonly row: number;
  /** In bytes. */
  readonly column: number;
}

/** What one copy put into L1. */
export interface Tile {
  readonly start: number;
  readonly end: number;
  readonly site: Site;
  /** From one strip to the next. Undefined where the copy kept the layout. */
  readonly stripRows: number | undefined;
  /** Undefined for bytes that the copy did not write. */
  placeOf(address: number): Place | undefined;
}

interface Loaded {
  readonly name: string;
  readonly site: Site;
  readonly tile: Tile;
  readonly src: View;
  readonly arrangement: Arrangement | undefined;
}

/** For each fractal of an L0: the load that wrote it, and which of that load's fractals it is. */
type Slots = ({ readonly load: Loaded; readonly index: number } | undefined)[];

/** Beyond this many, the oldest are forgotten. */
const MOST_TILES = 64;

const lineageOf = perCore(() => ({ tiles: [] as Tile[], slots: new Map<Memory, Slots>() }));

/** For any write to L1: it ends the tiles that it reaches into. */
export function noteWrite(block: Block, dst: View, tile?: Pick<Tile, 'stripRows' | 'placeOf'>): void {
  if (!block.core.machine.computesValues) return;
  const lineage = lineageOf(block);
  const [start, end] = [dst.address, endOf(dst)];
  lineage.tiles = lineage.tiles.filter((other) => other.end <= start || other.start >= end).slice(-MOST_TILES);
  if (tile) lineage.tiles.push({ start, end, site: block.core.site, ...tile });
}

type Strips = Readonly<Record<'rows' | 'strips' | 'stripRows' | 'matrices' | 'matrixBytes', number>>;

export function noteStrips(block: Block, dst: View, { rows, strips, stripRows, matrices, matrixBytes }: Strips): void {
  // Strips that overlap, and matrices that interleave, are not followed.
  if ((strips > 1 && stripRows < rows) || (matrices > 1 && matrixBytes < strips * stripRows * BLOCK_BYTES)) {
    return noteWrite(block, dst);
  }
  const stripBytes = Math.max(rows, stripRows) * BLOCK_BYTES;
  noteWrite(block, dst, {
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
    stripRows: undefined,
    placeOf(address) {
      const at = addressOf(src, (address - dst.address) / width);
      return { matrix: 0, row: Math.floor(at / rowBytes), column: at % rowBytes };
    },
  });
}

/** For any write to L0A or L0B. `src` is left out where the elements are not meant to stay a matrix. */
export function noteLoad(block: Block, name: string, dst: View, src?: View, arrangement?: Arrangement): void {
  if (!block.core.machine.computesValues) return;
  const { tiles, slots: all } = lineageOf(block);
  const slots = all.get(dst.memory) ?? all.set(dst.memory, []).get(dst.memory)!;
  const isFromL1 = src && src.count > 0 && !src.memory.info.shared;
  const tile = isFromL1 && tiles.find(({ start, end }) => start <= src.address && src.address < end);
  const load = tile && { name, site: block.core.site, tile, src, arrangement };
  fractalsOf(dst, FRACTAL_BYTES).forEach((fractal, index) => (slots[fractal] = load ? { load, index } : undefined));
}

export interface Traced extends Place {
  readonly load: Loaded;
}

/** Gives the function that says where the element at an address of this L0 came from, if that is known. */
export function tracerOf(block: Block, memory: Memory): (address: number) => Traced | undefined {
  const slots = lineageOf(block).slots.get(memory) ?? [];
  return (address) => {
    const slot = slots[Math.floor(address / FRACTAL_BYTES)];
    if (!slot) return undefined;
    const { load } = slot;
    const { src, arrangement, tile } = load;
    const width = widthOf(src.dtype);
    const offset = slot.index * FRACTAL_BYTES + (address % FRACTAL_BYTES);
    const element = arrangement?.sourceOf(Math.floor(offset / width)) ?? Math.floor(offset / width);
    if (element === FILLED) return undefined;
    const at = addressOf(src, element) + (offset % width);
    const place = at < tile.end ? tile.placeOf(at) : undefined;
    return place && { matrix: place.matrix, row: place.row, column: place.column, load };
  };
}
