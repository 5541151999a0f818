// The ways in which A2's library reduces a matrix along one axis.
import { widthOf, type View } from '../../../../machine/view.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import type { VectorName } from '../../instructions.ts';
import { convert, duplicate, fillBlocks, vector } from '../../vector.ts';
import {
  at,
  blockOf,
  columnsOf,
  combine,
  foldOf,
  lanesOf,
  matrixAt,
  pack,
  paddedLength,
  perBlockOf,
  reduceGroups,
  type Matrix,
} from './steps.ts';

export interface Fold {
  /** The temporary space that it works in. */
  bytes(height: number, length: number, width: number, inSource: boolean): number;
  /** `space` has the type of `src`. With `inSource`, it may overwrite `src`. */
  run(block: Block, dst: View, src: Matrix, space: View, inSource: boolean): void;
  /** Whether the vendor's code has no PipeBarrier after its last step. */
  lacksLastBarrier?(height: number, length: number, width: number): boolean;
}

/** Folds the later half of the rows onto the earlier half, until one is left. */
export const foldColumns = (instruction: VectorName): Fold => ({
  bytes: (height, length, width, inSource) => (inSource ? 0 : foldOf(height) * paddedLength(length, width) * width),
  run(block, dst, src, space, inSource) {
    const pitch = paddedLength(src.length, widthOf(dst.dtype));
    const work = inSource ? src : { ...src, first: space, pitch };
    const rowsOf = (matrix: Matrix, row: number, height: number): View => blockOf(matrix, row, height, 0, src.length);
    let from = src;
    for (let height = src.height; height > 1; from = work, height = foldOf(height)) {
      const kept = foldOf(height);
      const folded = height - kept;
      const isCopied = from !== work && folded < kept;
      if (isCopied) combine(block, 'Adds', kept * pitch, rowsOf(work, 0, kept), rowsOf(from, 0, kept), 0);
      const earlier = rowsOf(isCopied ? work : from, 0, folded);
      combine(block, instruction, folded * pitch, rowsOf(work, 0, folded), earlier, rowsOf(from, kept, folded));
    }
    combine(block, 'Adds', pitch, dst, rowsOf(from, 0, 1), 0);
  },
});

/** A row of more than one repeat is folded to a power of two, whose adjacent pairs are then added. */
export const SUM_ROWS: Fold = {
  bytes: (height, length, width, inSource) =>
    inSource || length * width <= REPEAT_BYTES ? 0 : height * foldOf(length) * width,
  run(block, dst, src, space, inSource) {
    const { height, length } = src;
    const perBlock = perBlockOf(dst);
    if (length <= lanesOf(dst)) {
      return reduceGroups(block, 'sum', length > perBlock ? 'Whole' : 'Block', dst, columnsOf(src), length);
    }
    const kept = foldOf(length);
    const work = inSource ? src : matrixAt(space, 0, height, kept);
    const packed = (columns: number): View => at(work.first, 0, height * columns);
    if (!inSource) convert(block, packed(kept), columnsOf(src, 0, kept));
    const head = columnsOf(work, 0, length - kept);
    vector(block, 'Add', head, head, columnsOf(src, kept, length - kept));
    if (inSource) convert(block, packed(kept), columnsOf(src, 0, kept));
    for (let columns = kept; columns > perBlock ** 2; columns /= 2) {
      reduceGroups(block, 'sum', 'Pair', packed(columns / 2), packed(columns), 2);
    }
    reduceGroups(block, 'sum', 'Block', packed(perBlock), packed(perBlock ** 2), perBlock);
    reduceGroups(block, 'sum', 'Block', dst, packed(perBlock), perBlock);
  },
};

/** The bytes of each row that the rest of the row is folded onto. */
const headBytes = (rowBytes: number): number => (rowBytes < REPEAT_BYTES ? BLOCK_BYTES : REPEAT_BYTES);
/** A repeat stride has 8 bits, so longer rows take instructions of their own. */
const LONGEST_STRIDE = 255 * BLOCK_BYTES;

/** Each further block of the rows, or each further repeat, is folded onto their first. */
export const extremeRows = (instruction: 'Max' | 'Min'): Fold => ({
  bytes: (height, length, width, inSource) =>
    inSource || length * width <= BLOCK_BYTES ? 0 : height * headBytes(length * width),
  lacksLastBarrier: (height, length, width) =>
    length * width < BLOCK_BYTES ? height > 8 && height % 8 !== 0 : length * width < REPEAT_BYTES || width === 4,
  run(block, dst, src, space, inSource) {
    const { height, length } = src;
    const reduction = instruction === 'Max' ? 'max' : 'min';
    const [width, perBlock] = [widthOf(dst.dtype), perBlockOf(dst)];
    if (length <= perBlock) return reduceGroups(block, reduction, 'Block', dst, columnsOf(src), length);
    const head = headBytes(length * width) / width;
    const work = inSource ? src : matrixAt(space, 0, height, head);
    const together = length * width > LONGEST_STRIDE ? 1 : height;
    for (let row = 0; row < height; row += together) {
      for (let column = inSource ? head : 0; column < length; column += head) {
        const count = Math.min(head, length - column);
        const [to, from] = [blockOf(work, row, together, 0, count), blockOf(src, row, together, column, count)];
        if (column === 0) combine(block, 'Adds', to.count, to, from, 0);
        else combine(block, instruction, together * (count < head ? lanesOf(dst) : head), to, to, from);
      }
    }
    const heads = columnsOf(work, 0, head);
    if (head === perBlock) return reduceGroups(block, reduction, 'Block', dst, heads, head);
    if (width < 4) return reduceGroups(block, reduction, 'Whole', dst, heads, head);
    const blocks = at(work.first, 0, height * perBlock);
    reduceGroups(block, reduction, 'Block', blocks, heads, perBlock);
    reduceGroups(block, reduction, 'Block', dst, blocks, perBlock);
  },
});

/** Folds the later half of `count` units onto the earlier half, until `least` are left. */
function halve(block: Block, instruction: VectorName, data: View, count: number, least: number, unit = 1): void {
  for (; count > least; count = foldOf(count)) {
    const head = at(data, 0, (count - foldOf(count)) * unit);
    vector(block, instruction, head, head, at(data, foldOf(count) * unit, head.count));
  }
}

/** No instruction multiplies across lanes. So a row is halved down to one block, and that is spread over blocks. */
export const MULTIPLY_ROWS: Fold = {
  bytes: (height, length, width, inSource) =>
    REPEAT_BYTES + (inSource ? 0 : (height - 1) * BLOCK_BYTES + Math.max(BLOCK_BYTES, foldOf(length) * width)),
  lacksLastBarrier: () => true,
  run(block, dst, src, space, inSource) {
    const { height, length } = src;
    const perBlock = perBlockOf(dst);
    const left = Math.min(length, perBlock);
    const results = matrixAt(inSource ? src.first : space, inSource ? 0 : lanesOf(dst), height, 1, perBlock);
    for (let row = 0; row < height; row++) {
      const from = blockOf(src, row, 1, 0, length);
      const result = blockOf(results, row, 1, 0, perBlock);
      const kept = inSource || length <= perBlock ? length : foldOf(length);
      const work = inSource ? from : at(result, 0, kept);
      if (!inSource) {
        const isCopied = length < 2 * kept;
        const head = at(work, 0, length - kept);
        if (isCopied) vector(block, 'Adds', work, at(from, 0, kept), 0);
        vector(block, 'Mul', head, at(isCopied ? work : from, 0, head.count), at(from, kept, head.count));
      }
      halve(block, 'Mul', work, kept, perBlock);
      fillBlocks(block, at(space, 0, left * perBlock), at(work, 0, left));
      halve(block, 'Mul', space, left, 1, perBlock);
      vector(block, 'Adds', result, at(space, 0, perBlock), 0);
    }
    // The pattern with which GatherMask takes the first element of each block.
    duplicate(block, { ...at(space, 0, lanesOf(dst)), dtype: 'uint32' }, 1);
    pack(block, dst, results);
  },
};

/** Halves in one block. */
const HALVES = BLOCK_BYTES / 2;

/** Bytes are cast to half row by row, and halved down to one block. */
export const byteRows = (instruction: 'Max' | 'Min'): Fold => ({
  bytes: (height, length) => 2 * roundUp(length, BLOCK_BYTES) + height * BLOCK_BYTES,
  run(block, dst, src, space) {
    const { height, length } = src;
    const halves: View = { ...space, dtype: 'float16' };
    const left = Math.min(length, HALVES);
    const heads = matrixAt(halves, roundUp(length, BLOCK_BYTES), height, left, HALVES);
    const dropsTail = length > HALVES && length < BLOCK_BYTES && !block.profile.mathsInRegisters;
    if (dropsTail) {
      block.core.report({ code: 'invalid-value', subject: 'short rows' }, () => {
        const fix = `Pad each row to 32 with ${instruction === 'Max' ? 0 : 1} and give 32 as its length, or use float.`;
        return `The vendor's code for ${block.profile.id} looks at only the first 16 of these rows' ${length} bytes, and so does this model. ${fix}`;
      });
    }
    for (let row = 0; row < height; row++) {
      convert(block, at(halves, 0, length), blockOf(src, row, 1, 0, length));
      if (!dropsTail) halve(block, instruction, halves, length, HALVES);
      vector(block, 'Adds', blockOf(heads, row, 1, 0, left), at(halves, 0, left), 0);
    }
    const results = at(halves, 0, height);
    reduceGroups(block, instruction === 'Max' ? 'max' : 'min', 'Block', results, columnsOf(heads), left);
    convert(block, dst, results);
  },
});
