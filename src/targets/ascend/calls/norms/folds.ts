// The instructions with which the library sums along rows and spreads the results, in the orders that its code has.
import { bytesOf, scatter, viewOf, widthOf, type View } from '../../../../machine/view.ts';
import type { Block } from '../../block.ts';
import { walkOf, type Walk } from '../../cost.ts';
import { Pipe } from '../../pipes.ts';
import type { VectorRow } from '../../rows.ts';
import { duplicate, issueVector, MOVE, vector } from '../../vector.ts';
import { BLOCK, columnsOf, floatsIn, REPEAT, stretched } from './row-wise.ts';

export type Fold = 'sum' | 'max';

/** From this length on, the softmax family first reduces this many columns by blocks. */
export const LONG_ROW = BLOCK * REPEAT;

const COMBINE: Record<Fold, (a: number, b: number) => number> = { sum: (a, b) => a + b, max: (a, b) => Math.max(a, b) };

/** A row's `run` on arrays of floats, which round each value that is stored in them. */
const onFloats =
  (compute: (results: Float32Array, ...sources: Float32Array[]) => void): VectorRow['run'] =>
  ({ dst, sources }) => {
    const results = new Float32Array(dst.count);
    compute(results, ...sources.map((source) => new Float32Array(bytesOf(source).buffer)));
    scatter(dst, new Uint8Array(results.buffer), 0);
  };

function foldRow(prefix: string, fold: Fold): Pick<VectorRow, 'name' | 'pipe' | 'nature' | 'ideal'> {
  const name = fold === 'max' ? `${prefix}Max` : prefix ? `${prefix}Sum` : 'Add';
  return {
    name,
    pipe: Pipe.V,
    nature: fold === 'sum' ? 'sum' : undefined,
    ideal: (values) => values.reduce(COMBINE[fold]),
  };
}

const walkOfRows = (count: number, length: number): Walk => ({
  lanes: REPEAT,
  period: length,
  rows: count,
  repeats: count * Math.ceil(length / REPEAT),
});

/** Each float of `src` fills an equal share of `dst`. */
export function broadcast(block: Block, dst: View, src: View): void {
  const share = dst.count / src.count;
  const row: VectorRow = {
    ...MOVE,
    name: 'Brcb',
    feeds: (index, visit) => visit(0, Math.floor(index / share)),
    run: onFloats((results, values) =>
      values.forEach((value, at) => results.fill(value, at * share, (at + 1) * share)),
    ),
  };
  issueVector(block, row, { dst, sources: [src] }, { walk: walkOf(dst) });
}

/**
 * Add or Max with a repeat stride of 0. Both views are cut into `groups`, and each group of `src` goes round and round
 * the lanes of its group of `dst`. With `continues`, it starts from what `dst` holds.
 */
export function accumulate(block: Block, fold: Fold, dst: View, src: View, groups: number, continues: boolean): void {
  const [lanes, length, combine] = [dst.count / groups, src.count / groups, COMBINE[fold]];
  const row: VectorRow = {
    ...foldRow('', fold),
    cost: 'basic',
    feeds(index, visit) {
      if (continues) visit(1, index);
      for (let at = index % lanes; at < length; at += lanes) visit(0, Math.floor(index / lanes) * length + at);
    },
    run: onFloats((results, terms, before) => {
      if (continues) results.set(before);
      for (let group = 0; group < groups; group++) {
        for (let at = 0; at < length; at++) {
          const [lane, term] = [group * lanes + (at % lanes), terms[group * length + at]];
          results[lane] = continues || at >= lanes ? combine(results[lane], term) : term;
        }
      }
    }),
  };
  issueVector(block, row, { dst, sources: continues ? [src, dst] : [src] }, { walk: walkOfRows(groups, length) });
}

/** One result for each equal share of `src`, from a tree of adjacent pairs. Shares of one block cost no more than an Add. */
export function reduceTree(block: Block, fold: Fold, dst: View, src: View): void {
  const [length, combine] = [src.count / dst.count, COMBINE[fold]];
  const byBlock = length === BLOCK;
  const row: VectorRow = {
    ...foldRow(byBlock ? 'BlockReduce' : 'WholeReduce', fold),
    cost: byBlock ? 'basic' : 'sum',
    feeds(index, visit) {
      for (let at = 0; at < length; at++) visit(0, index * length + at);
    },
    run: onFloats((results, terms) => {
      for (let index = 0, start = 0; index < results.length; index++, start += length) {
        for (let span = 1; span < length; span *= 2) {
          for (let at = start; at + span < start + length; at += 2 * span)
            terms[at] = combine(terms[at], terms[at + span]);
        }
        results[index] = terms[start];
      }
    }),
  };
  issueVector(block, row, { dst, sources: [src] }, { walk: byBlock ? walkOf(src) : walkOfRows(dst.count, length) });
}

/** LayerNorm's sum of each row: its repeats one after another, and then a tree of the lanes. It overwrites `src`. */
export function sumByLane(block: Block, dst: View, src: View): void {
  if (src.count <= dst.count * REPEAT) return reduceTree(block, 'sum', dst, src);
  const lanes = floatsIn(src, dst.count * REPEAT);
  accumulate(block, 'sum', lanes, src, dst.count, false);
  reduceTree(block, 'sum', dst, lanes);
}

/** Some columns of the rows of `view`, which may be in the format NZ. Both ends are multiples of 16, or the row's end. */
function sliceColumns(view: View, length: number, from: number, to: number): View {
  const { memory, address, dtype, count, layout } = view;
  if (!layout || layout.stretches.length === 1) {
    return columnsOf({ ...view, address: address + from * widthOf(dtype) }, length, to - from);
  }
  const each = layout.stretches[0].count;
  const stretches = layout.stretches.slice(from / each, Math.ceil(to / each));
  return viewOf(memory, address, dtype, (count / length) * (to - from), { ...layout, period: to - from, stretches });
}

/** The softmax family's first step for rows of more than a repeat: it folds each onto 64 floats of `lanes`. */
export function foldOntoRepeat(block: Block, fold: Fold, lanes: View, src: View): void {
  const count = lanes.count / REPEAT;
  const length = src.count / count;
  if (length < LONG_ROW) return accumulate(block, fold, lanes, src, count, false);
  reduceTree(block, fold, lanes, sliceColumns(src, length, 0, LONG_ROW));
  if (length > LONG_ROW) accumulate(block, fold, lanes, sliceColumns(src, length, LONG_ROW, length), count, true);
}

/** The softmax family's reduction of each row. `room` has 64 floats for each, unless the rows are shorter than that. */
export function reduceLikeSoftMax(block: Block, fold: Fold, dst: View, src: View, room: View): void {
  if (src.count < dst.count * REPEAT) return reduceTree(block, fold, dst, src);
  const [lanes, blocks] = [REPEAT, BLOCK].map((each) => floatsIn(room, dst.count * each));
  foldOntoRepeat(block, fold, lanes, src);
  reduceTree(block, fold, blocks, lanes);
  reduceTree(block, fold, dst, blocks);
}

/** 1 / √x in place, by Sqrt and Div. `room` is a block for the ones. */
export function invertRoot(block: Block, values: View, room: View): void {
  vector(block, 'Sqrt', values, values);
  duplicate(block, floatsIn(room, BLOCK), 1);
  vector(block, 'Div', values, stretched(room, 1, values.count), values);
}

/** The same as e^(−0.5 · ln x). */
export function invertRootByLogarithm(block: Block, values: View): void {
  vector(block, 'Ln', values, values);
  vector(block, 'Muls', values, values, -0.5);
  vector(block, 'Exp', values, values);
}
