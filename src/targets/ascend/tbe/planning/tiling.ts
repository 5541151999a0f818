// Cutting a tensor into tiles of adjacent elements: one index along the outer axes, a piece of one, and all of the rest.
import { evenShare } from '../../../../numeric/partition.ts';
import { sizeOf, stridesOf } from '../../../../numeric/shape.ts';
import type { Box } from '../lowering/region.ts';

/** Whole 32-byte blocks in every type. */
const ALIGNED_ELEMENTS = 32;
/** Pieces keep to block boundaries when that makes them differ by no more than one part in this many. */
const ALIGNED_UNITS = 4;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

export interface Tile extends Box {
  /** Its first element's flat index. */
  readonly first: number;
  /** Tiles with one key run one program: they have the same extents, and reach the ends of the same axes. */
  readonly key: string;
  /** It may run on into the tensor's padding. */
  readonly endsTensor: boolean;
}

export class Tiling {
  readonly shape: readonly number[];
  readonly axis: number;
  readonly pieces: number;
  readonly count: number;
  readonly #unit: number;
  readonly #strides: number[];

  /** At least `wanted` tiles, or one for each element. */
  constructor(shape: readonly number[], wanted: number) {
    const found = shape.findIndex((_, axis) => sizeOf(shape.slice(0, axis + 1)) >= wanted);
    this.shape = shape;
    this.axis = found < 0 ? shape.length - 1 : found;
    const outer = sizeOf(shape.slice(0, this.axis));
    this.pieces = Math.min(shape[this.axis], Math.ceil(wanted / outer));
    this.count = outer * this.pieces;
    this.#strides = stridesOf(shape);
    const unit = ALIGNED_ELEMENTS / gcd(ALIGNED_ELEMENTS, this.#strides[this.axis]);
    this.#unit = shape[this.axis] >= ALIGNED_UNITS * unit * this.pieces ? unit : 1;
  }

  tile(index: number): Tile {
    const { shape, axis, pieces } = this;
    const piece = index % pieces;
    const [from, to] = [this.#startOf(piece), this.#startOf(piece + 1)];
    const first = (Math.floor(index / pieces) * shape[axis] + from) * this.#strides[axis];
    const start = shape.map((length, i) => Math.floor(first / this.#strides[i]) % length);
    const extent = shape.map((length, i) => (i < axis ? 1 : i === axis ? to - from : length));
    const key = `${extent} ${shape.map((length, i) => start[i] + extent[i] === length)}`;
    return { first, start, extent, key, endsTensor: index === this.count - 1 };
  }

  /**
   * A tile for each key that occurs, so that UB can be sized for every program that will run. The longer pieces come
   * first and the last takes what is left over. Along each outer axis, only the last index differs from the first.
   */
  kinds(): Tile[] {
    const { shape, axis, pieces } = this;
    const outers = shape
      .slice(0, axis)
      .reduce((found, length) => found.flatMap((i) => [...new Set([i * length, (i + 1) * length - 1])]), [0]);
    const inner = [0, Math.max(0, pieces - 2), pieces - 1];
    const tiles = outers.flatMap((outer) => inner.map((piece) => this.tile(outer * pieces + piece)));
    return [...new Map(tiles.map((tile) => [tile.key, tile])).values()];
  }

  /** The tiles of one of `cores` cores: from the first number up to the second. */
  shareOf(core: number, cores: number): [number, number] {
    return evenShare(this.count, core, cores);
  }

  #startOf(piece: number): number {
    if (piece === this.pieces) return this.shape[this.axis];
    const units = Math.floor(this.shape[this.axis] / this.#unit);
    return this.#unit * (piece * Math.floor(units / this.pieces) + Math.min(piece, units % this.pieces));
  }
}

/** Ever finer: powers of two up to the core count, then multiples of it, and each axis cut into single indices. */
export function tilingsOf(shape: readonly number[], cores: number): Tiling[] {
  const counts = new Set([1, ...shape.map((_, axis) => sizeOf(shape.slice(0, axis + 1)))]);
  for (let count = 2; count < cores; count *= 2) counts.add(count);
  for (let rounds = 1; rounds * cores < sizeOf(shape); rounds = Math.ceil(rounds * 1.25)) counts.add(rounds * cores);
  const tilings = [...counts].filter((count) => count <= sizeOf(shape)).map((count) => new Tiling(shape, count));
  return [...new Map(tilings.map((tiling) => [tiling.count, tiling])).values()].sort((a, b) => a.count - b.count);
}
