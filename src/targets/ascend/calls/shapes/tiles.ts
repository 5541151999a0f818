// The TransDataTo5HD instruction, from which the library builds every transposition.
import { widthOf, type View } from '../../../../machine/view.ts';
import { UINT8_MAX } from '../../ascendc/parameters.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { issueVector } from '../../vector.ts';
import { pickRow } from '../../picks.ts';
import { at, perBlockOf, walkOver, type Matrix } from './steps.ts';

/** A repeat reads this many blocks, and writes as many. It is also the side of a fractal. */
export const SIDE = 16;

/** Where the rows of a tile start, and the elements from one repeat's tile to the next. */
export interface Tiles {
  readonly rows: readonly View[];
  readonly step: number;
}

export const tilesOf = (count: number, rowAt: (row: number) => View, step: number): Tiles => ({
  rows: Array.from({ length: count }, (_, row) => rowAt(row)),
  step,
});

/** Tiles of `count` rows, of which the first starts at element `first`. */
export const evenTiles = (view: View, first: number, count: number, pitch: number, step: number = 0): Tiles =>
  tilesOf(count, (row) => at(view, first + row * pitch, 0), step);

/** The first `length` elements of each row, tile after tile. */
export function viewOfTiles({ rows, step }: Tiles, length: number, repeats: number): View {
  const address = Math.min(...rows.map((row) => row.address));
  const stretches = rows.map((row) => ({ offset: row.address - address, count: length }));
  const period = rows.length * length;
  const layout = { period, stride: step * widthOf(rows[0].dtype), stretches };
  return { ...rows[0], address, count: repeats * period, layout };
}

/** Each repeat transposes `height` rows of the first source. The other sources are only read. */
export function issueTiles(block: Block, name: string, dst: View, sources: readonly View[], height: number): void {
  const { period } = dst.layout!;
  const length = period / height;
  const pick = (index: number): number => {
    const within = index % period;
    return index - within + (within % height) * length + Math.floor(within / height);
  };
  // The manual gives 256 bytes a cycle. Of 8-bit data a repeat moves only half of each block.
  const slots = ((dst.count / period) * SIDE * BLOCK_BYTES) / Math.max(2, widthOf(dst.dtype));
  issueVector(
    block,
    { ...pickRow(name, [sources[0]], { pick }), cost: 'basic' },
    { dst, sources },
    { walk: walkOver(dst, slots) },
  );
}

/** One step of a library call: column i of each tile of `from` becomes row i of `to`. */
export function flip(block: Block, to: Tiles, from: Tiles, repeats: number): void {
  if (repeats > UINT8_MAX && !block.profile.mathsInRegisters) {
    block.core.report({ code: 'invalid-value', subject: 'repeatTimes' }, () => {
      const wraps = `For this shape the vendor's code gives TransDataTo5HD ${repeats} repeats, and its count is a uint8`;
      return `${wraps}, so the device leaves part of the work undone. Use a smaller shape.`;
    });
  }
  const src = viewOfTiles(from, to.rows.length, repeats);
  issueTiles(block, 'TransDataTo5HD', viewOfTiles(to, from.rows.length, repeats), [src], from.rows.length);
}

/**
 * The instructions that pair `matrix`, whose rows are whole blocks, with its transpose. Each takes a strip of 16 rows,
 * or with `byColumns` a strip one block wide, for which the height is a multiple of 16.
 */
function stripsOf(
  matrix: Matrix,
  transpose: Pick<Matrix, 'first' | 'pitch'>,
  byColumns: boolean,
): { plain: Tiles; flipped: Tiles; repeats: number }[] {
  const { height, length, pitch } = matrix;
  const perBlock = perBlockOf(matrix.first);
  const [down, across] = [Math.ceil(height / SIDE), length / perBlock];
  return Array.from({ length: byColumns ? across : down }, (_, strip) => {
    const [row, column] = byColumns ? [0, strip * perBlock] : [strip * SIDE, 0];
    const [step, flippedStep] = byColumns ? [SIDE * pitch, SIDE] : [perBlock, perBlock * transpose.pitch];
    return {
      plain: evenTiles(matrix.first, row * pitch + column, Math.min(SIDE, height - row), pitch, step),
      flipped: evenTiles(transpose.first, column * transpose.pitch + row, perBlock, transpose.pitch, flippedStep),
      repeats: byColumns ? down : across,
    };
  });
}

export function transposeInto(
  block: Block,
  dst: Pick<Matrix, 'first' | 'pitch'>,
  src: Matrix,
  byColumns: boolean,
): void {
  for (const { plain, flipped, repeats } of stripsOf(src, dst, byColumns)) flip(block, flipped, plain, repeats);
}

export function transposeBack(
  block: Block,
  dst: Matrix,
  src: Pick<Matrix, 'first' | 'pitch'>,
  byColumns: boolean,
): void {
  for (const { plain, flipped, repeats } of stripsOf(dst, src, byColumns)) flip(block, plain, flipped, repeats);
}
