// TopK's instructions, in the order of the vendor's code for A2. The smallest are found as the largest of the negated.
import { partOf, rows, viewOf, type View } from '../../../../machine/view.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import type { Block } from '../../block.ts';
import { handOver } from '../../picks.ts';
import { Pipe } from '../../pipes.ts';
import { convert, duplicate, vector } from '../../vector.ts';
import { progression } from '../gather/progressions.ts';
import { sortsAs950 } from './chips.ts';
import { copyPairs, extractField, GROUP, mergeLists, pairsOf, sortGroups, spanOf, WAYS } from './pairs.ts';
import type { TopKShape, TopKSpace } from './sizes.ts';

export interface TopKWork extends TopKShape {
  readonly block: Block;
  readonly k: number;
  readonly n: number;
  readonly src: View;
  readonly srcIndex?: View;
  readonly finish?: View;
  /** Their rows lie `valuePitch` and `indexPitch` elements apart. */
  readonly values: View;
  readonly indices: View;
  readonly valuePitch: number;
  readonly indexPitch: number;
  /** What the last Muls works on: `values`, and more where the tiling was made for more rows. */
  readonly negated: View;
  readonly tmp: View;
  readonly space: TopKSpace;
}

const inTmp = ({ tmp }: TopKWork, byte: number, dtype: View['dtype'], count: number): View =>
  viewOf(tmp.memory, tmp.address + byte, dtype, count);

/** 0 to inner − 1, for each of `copies` rows. */
function makeIndices(work: TopKWork, copies: number): View {
  const { block, inner } = work;
  const indices = inTmp(work, work.space.indices, 'int32', copies * inner);
  progression(block, partOf(indices, 0, inner), 0);
  const rest = partOf(indices, inner, (copies - 1) * inner);
  convert(block, rest, { ...indices, count: rest.count, layout: rows(inner, 0) });
  return indices;
}

/** From sorted groups in `front` to a list that starts with the best k, in `front` or in `back`. */
function mergeRow({ block, inner, k }: TopKWork, front: View, back: View): View {
  const indexType = 'int32';
  copyPairs(block, back, front, indexType);
  let [from, to] = [front, back];
  let length = GROUP;
  for (; length * WAYS <= inner; length *= WAYS, [from, to] = [to, from]) {
    const repeats = Math.floor(inner / length / WAYS);
    const sources = [pairsOf(from, 0, repeats * WAYS * length)];
    mergeLists(block, to, { sources, lengths: Array(WAYS).fill(length), repeats, indexType });
    copyPairs(block, from, to, indexType);
  }
  // What is left is a few lists, the longest first. They join two at a time, and only the best k of each matter.
  for (let done = length; done < inner; done += length, [from, to] = [to, from]) {
    while (done + length > inner) length /= WAYS;
    const lengths = [Math.min(done, k), Math.min(length, k)];
    mergeLists(block, to, {
      sources: [pairsOf(from, 0, lengths[0]), pairsOf(from, done, lengths[1])],
      lengths,
      indexType,
    });
  }
  return from;
}

function isFinished({ block }: TopKWork, finish: View, row: number): boolean {
  const cycles = block.profile.getValueCycles.value;
  const value = block.core.load('GetValue', finish.memory, finish.address + row, finish.dtype as DType, cycles);
  handOver(block, Pipe.S, Pipe.V);
  return value !== 0;
}

function rowByRow(work: TopKWork): void {
  const { block, src, inner, k, finish } = work;
  const indices = work.srcIndex ?? makeIndices(work, 1);
  const [front, back] = [0, work.space.second].map((byte) => inTmp(work, byte, src.dtype, inner * spanOf(src)));
  for (let row = 0; row < work.outter; row++) {
    const given = partOf(src, row * inner, inner);
    const scores = work.isLargest ? given : partOf(back, 0, inner);
    if (!work.isLargest) vector(block, 'Muls', scores, given, -1);
    sortGroups(block, front, scores, indices);
    const best = pairsOf(mergeRow(work, front, back), 0, k);
    const bestIndices = partOf(work.indices, row * work.indexPitch, k);
    extractField(block, 'score', partOf(work.values, row * work.valuePitch, k), best, k);
    extractField(block, 'index', bestIndices, best, k);
    if (finish && isFinished(work, finish, row)) duplicate(block, bestIndices, work.n);
  }
}

function allRowsAtOnce(work: TopKWork): void {
  const { block, src, k, isLargest } = work;
  const indices = work.srcIndex ?? makeIndices(work, work.outter);
  // The 950 has no room for the negated scores, so it negates its source and then puts it back.
  const isTight = sortsAs950(block.profile);
  const scores = isLargest || isTight ? src : inTmp(work, work.space.second, src.dtype, src.count);
  if (!isLargest) vector(block, 'Muls', scores, src, -1);
  const pairs = inTmp(work, 0, src.dtype, src.count * spanOf(src));
  sortGroups(block, pairs, scores, indices);
  if (!isTight) {
    // Scalar code writes the words of the two patterns.
    handOver(block, Pipe.V, Pipe.S);
    block.core.spend('Scalar code', (work.width === 4 ? 4 : 10) * block.profile.setValueCycles.value);
    handOver(block, Pipe.S, Pipe.V);
  }
  extractField(block, 'score', work.values, pairs, GROUP, k);
  extractField(block, 'index', work.indices, pairs, GROUP, k);
  if (!isLargest && isTight) vector(block, 'Muls', src, src, -1);
}

export function topKSteps(work: TopKWork): void {
  (work.isSmall ? allRowsAtOnce : rowByRow)(work);
  if (!work.isLargest) vector(work.block, 'Muls', work.negated, work.negated, -1);
}
