// The instructions on sorted lists. A list is a row of 8-byte pairs: a score in the low bytes, and a 32-bit index in the
// high ones. Its view has the score's type, so a pair is 2 floats or 4 halves.
import type { Row } from '../../../../machine/instruction.ts';
import { partOf, readValues, rows, viewOf, widthOf, type View } from '../../../../machine/view.ts';
import type { Block } from '../../block.ts';
import { issueVector, MOVE } from '../../vector.ts';
import { issueGatherMask } from '../gather/by-pattern.ts';
import { issuePicks, NO_CHOICE, pickRow, unsetIn, ZERO, type Choice } from '../../picks.ts';

export const PAIR_BYTES = 8;
/** What one repeat of Sort32 sorts. */
export const GROUP = 32;
/** The most lists that one MrgSort merges. */
export const WAYS = 4;

/** Elements in a pair. */
export const spanOf = ({ dtype }: Pick<View, 'dtype'>): number => PAIR_BYTES / widthOf(dtype);
export const pairsOf = (list: View, first: number, count: number): View =>
  partOf(list, first * spanOf(list), count * spanOf(list));

/** The same bytes, which are adjacent, as another type. */
const asType = (view: View, dtype: View['dtype']): View =>
  viewOf(view.memory, view.address, dtype, (view.count * widthOf(view.dtype)) / widthOf(dtype));

const indicesOf = (list: View, dtype: View['dtype']): View =>
  viewOf(list.memory, list.address + PAIR_BYTES / 2, dtype, list.count / spanOf(list), rows(1, PAIR_BYTES));

/** Orders scores as the device does: NaN comes before infinity. */
export const keyOf = (score: number): number => (Number.isNaN(score) ? Infinity : Math.min(score, Number.MAX_VALUE));

/** A row whose pair i has the index that `pick(i)` finds in `indices`, for `explain` to show as an integer. */
function withIndices<R extends Row>(row: R, indices: readonly View[], pick: Choice['pick']): R {
  return {
    ...row,
    retyped: ({ dst }) => ({
      row: pickRow(row.name, indices, { pick }),
      dst: indicesOf(dst, indices[0].dtype),
      sources: indices,
    }),
  };
}

/** For each place, the element that comes there when each group is sorted, descending and stable. */
function orderOfGroups(scores: View): Uint16Array {
  const keys = readValues(scores).map(keyOf);
  const order = new Uint16Array(keys.length);
  for (let next = 0; next < keys.length; next++) {
    let place = next;
    for (; place % GROUP > 0 && keys[order[place - 1]] < keys[next]; place--) order[place] = order[place - 1];
    order[place] = next;
  }
  return order;
}

/** Sort32. One uninitialised score makes its whole group uninitialised, since it could land anywhere. */
export function sortGroups(block: Block, dst: View, scores: View, indices: View): void {
  const sources = [scores, asType(indices, scores.dtype)];
  let row = pickRow('Sort32', sources, NO_CHOICE);
  if (block.core.machine.computesValues) {
    const order = orderOfGroups(scores);
    const span = spanOf(dst);
    const pick = (element: number): number => {
      const [pair, field] = [order[Math.floor(element / span)], element % span];
      if (field >= span / 2) return scores.count + (pair - 1) * (span / 2) + field;
      return field === 0 ? pair : ZERO;
    };
    const unsetInGroup: (readonly [number, number])[] = [];
    unsetIn(scores)?.forEach((mark, at) => mark && (unsetInGroup[Math.floor(at / GROUP)] ??= [0, at]));
    const unsetInput: Choice['unsetInput'] = (element) => unsetInGroup[Math.floor(element / span / GROUP)];
    row = withIndices(pickRow('Sort32', sources, { pick, unsetInput }), [indices], (place) => order[place]);
  }
  issuePicks(block, row, { dst, sources }, scores.count / block.profile.pickRates.value.sort);
}

export interface Merge {
  /** Counted through as one array, they hold the lists one after another, and then those of each further repeat. */
  readonly sources: readonly View[];
  /** In pairs. */
  readonly lengths: readonly number[];
  readonly repeats?: number;
  /** It stops when a list runs out. */
  readonly suspends?: boolean;
  /** How `explain` shows the indices. By default, as uint32. */
  readonly indexType?: View['dtype'];
}

/** The scores of a merge's sources, in one array. */
export interface Scores {
  readonly keys: Float64Array;
  /** For a pair whose score is uninitialised, its source and its element there. */
  readonly unset: ReadonlyMap<number, readonly [number, number]>;
}

export function scoresOf({ sources }: Merge): Scores {
  const span = spanOf(sources[0]);
  const keys = new Float64Array(sources.reduce((sum, { count }) => sum + count, 0) / span);
  const unset = new Map<number, readonly [number, number]>();
  let pair = 0;
  sources.forEach((list, source) => {
    const [values, marks] = [readValues(list), unsetIn(list)];
    for (let at = 0; at < values.length; at += span, pair++) {
      keys[pair] = keyOf(values[at]);
      if (marks?.[at]) unset.set(pair, [source, at]);
    }
  });
  return { keys, unset };
}

export interface Merged {
  /** The pairs that it took from each list, in its last repeat. */
  readonly taken: readonly number[];
  /** Absent in a launch that computes no values. */
  readonly order?: Uint16Array;
  /** For each place that was filled once an uninitialised score had come up, that score. */
  readonly unsetInputs?: readonly (readonly [number, number])[];
}

/** Takes the largest head again and again. Of equal ones it takes the earliest list's. */
export function merged({ lengths, repeats = 1, suspends }: Merge, { keys, unset }: Scores): Merged {
  const order = new Uint16Array(keys.length);
  const unsetInputs: (readonly [number, number])[] = [];
  let [place, end, taken] = [0, 0, lengths];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const ends = lengths.map((length) => (end += length));
    const heads = ends.map((last, list) => last - lengths[list]);
    let unsetInput: readonly [number, number] | undefined;
    let isStopped = suspends && lengths.includes(0);
    for (; place < end && !isStopped; place++) {
      let best = -1;
      for (let list = 0; list < heads.length; list++) {
        if (heads[list] === ends[list]) continue;
        if (unset.size > 0) unsetInput ??= unset.get(heads[list]);
        if (best < 0 || keys[heads[list]] > keys[heads[best]]) best = list;
      }
      order[place] = heads[best]++;
      if (unsetInput) unsetInputs[place] = unsetInput;
      isStopped = suspends && heads[best] === ends[best];
    }
    taken = lengths.map((length, list) => length - (ends[list] - heads[list]));
  }
  return { taken, order, unsetInputs };
}

export const totalOf = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);

/** MrgSort. It writes from the start of `dst`. */
export function mergeLists(block: Block, dst: View, merge: Merge, result?: Merged): void {
  const { sources, lengths, repeats = 1, indexType = 'uint32' } = merge;
  const { taken, order, unsetInputs } =
    result ?? (block.core.machine.computesValues ? merged(merge, scoresOf(merge)) : { taken: lengths });
  const span = spanOf(dst);
  let row = pickRow('MrgSort', sources, NO_CHOICE);
  if (order) {
    const choice: Choice = {
      pick: (element) => order[Math.floor(element / span)] * span + (element % span),
      unsetInput: (element) => unsetInputs![Math.floor(element / span)],
    };
    const indices = sources.map((list) => indicesOf(list, indexType));
    row = withIndices(pickRow('MrgSort', sources, choice), indices, (place) => order[place]);
  }
  const count = repeats * totalOf(taken);
  issuePicks(block, row, { dst: pairsOf(dst, 0, count), sources }, count / block.profile.pickRates.value.sort);
}

export function copyPairs(block: Block, dst: View, src: View, indexType: View['dtype'] = 'uint32'): void {
  issueVector(
    block,
    withIndices(MOVE, [indicesOf(src, indexType)], (place) => place),
    { dst, sources: [src] },
  );
}

/** GatherMask of the first `kept` scores, or indices, of every `length` pairs. */
export function extractField(
  block: Block,
  field: 'score' | 'index',
  dst: View,
  list: View,
  length: number,
  kept: number = length,
): void {
  const src = asType(list, dst.dtype);
  const span = spanOf(src);
  const pick = (at: number): number =>
    (Math.floor(at / kept) * length + (at % kept)) * span + (field === 'index' ? 1 : 0);
  issueGatherMask(block, dst, [src], { pick }, length * span);
}
