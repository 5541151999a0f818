// The image-to-column matrix: a row for each place of a filter on an image, and a column for each value under the filter.
import { FILLED } from './rearrange.ts';
import type { FeatureMap } from './state.ts';

/** One direction of an image and of the filter on it. */
interface Direction {
  readonly size: number;
  readonly before: number;
  readonly filter: number;
  readonly stride: number;
  readonly dilation: number;
  /** Of the filter. */
  readonly places: number;
}

export type Filter = Readonly<Record<`${'filter' | 'stride' | 'dilationFilter'}${'W' | 'H'}`, number>>;

function directionOf(
  size: number,
  before: number,
  after: number,
  filter: number,
  stride: number,
  dilation: number,
): Direction {
  const room = before + size + after - (filter - 1) * dilation;
  return { size, before, filter, stride, dilation, places: Math.max(0, Math.ceil(room / Math.max(1, stride))) };
}

/** The image lies in strips of `group` channels, pixel by pixel. Columns go by strip, filter row, filter column and channel. */
export class Columns {
  readonly rows: number;
  readonly columns: number;
  /** Row r is pixel r and nothing else, as when the image is a matrix. */
  readonly isPlain: boolean;
  readonly #across: Direction;
  readonly #down: Direction;
  readonly #group: number;

  constructor({ l1H, l1W, padList }: FeatureMap, filter: Filter, channels: number, group: number) {
    const [left, right, top, bottom] = padList;
    this.#across = directionOf(l1W, left, right, filter.filterW, filter.strideW, filter.dilationFilterW);
    this.#down = directionOf(l1H, top, bottom, filter.filterH, filter.strideH, filter.dilationFilterH);
    this.#group = group;
    this.rows = this.#across.places * this.#down.places;
    this.columns = channels * filter.filterW * filter.filterH;
    this.isPlain = [this.#across, this.#down].every(
      ({ size, before, filter, stride, places }) => before === 0 && filter === 1 && stride === 1 && places === size,
    );
  }

  stripOf(column: number): number {
    return Math.floor(column / (this.#group * this.#across.filter * this.#down.filter));
  }

  /** FILLED in the padding. */
  pixelOf(row: number, column: number): number {
    const [across, down] = [this.#across, this.#down];
    const tap = Math.floor(column / this.#group) % (across.filter * down.filter);
    const x = (row % across.places) * across.stride + (tap % across.filter) * across.dilation - across.before;
    const y =
      Math.floor(row / across.places) * down.stride + Math.floor(tap / across.filter) * down.dilation - down.before;
    return x >= 0 && x < across.size && y >= 0 && y < down.size ? y * across.size + x : FILLED;
  }

  /** A range of pixels that holds all which these rows take. */
  pixelsOf(firstRow: number, lastRow: number): [start: number, end: number] {
    if (this.isPlain) return [firstRow, lastRow + 1];
    const { size, before, filter, stride, dilation } = this.#down;
    const topOf = (row: number): number => Math.floor(row / this.#across.places) * stride - before;
    const within = (y: number): number => Math.min(Math.max(y, 0), size) * this.#across.size;
    return [within(topOf(firstRow)), within(topOf(lastRow) + (filter - 1) * dilation + 1)];
  }
}
