// From scores and indices to sorted pairs, and back: Sort32, and the library's Concat, Sort and Extract.
import { mark } from '../../../../machine/marks.ts';
import { endOf, partOf, rows, spansMeet, type View } from '../../../../machine/view.ts';
import { checkChoice, checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../../numeric/dtype.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import { checkLocal, type LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { checkField, UINT8_MAX } from '../../ascendc/parameters.ts';
import { resolverOf, type Call } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { refuseProposals } from './chips.ts';
import { copyPairs, extractField, GROUP, mergeLists, PAIR_BYTES, pairsOf, sortGroups, spanOf, WAYS } from './pairs.ts';
import { SORTING_CALLS } from './table.ts';

const resolve = resolverOf(SORTING_CALLS);

export interface SortModes {
  /** All of the input becomes one list. Otherwise each 32 are sorted apart. */
  isFullSort: boolean;
}

function repeatsOf({ block, name, repeatTime }: Call & { readonly repeatTime: number }): number {
  refuseProposals(block.profile, name);
  const fix = `It counts groups of ${GROUP} elements. Work on more in parts, and merge them with MrgSort.`;
  return checkField(block, repeatTime, `${name}'s repeatTime`, UINT8_MAX, fix);
}

/** The operands of a sort, named as the call names them. No repeat may write where a later one reads. */
function operandsOf(
  call: Call,
  count: number,
  dst: LocalTensor,
  inputs: Record<string, LocalTensor>,
): [View, View, View] {
  const { block, name } = call;
  const to = dst.view(block, name, 'dst', count * spanOf(dst));
  const [scores, indices] = Object.entries(inputs).map(([role, tensor]) => {
    const view = tensor.view(block, name, role, count);
    for (let at = GROUP; at < count && spansMeet(to, view); at += GROUP)
      checkApart(block, name, ['dst', pairsOf(to, 0, at)], [[role, partOf(view, at, GROUP)]]);
    return view;
  });
  return [to, scores, indices];
}

/**
 * Each repeat sorts 32 scores of `src0`, descending, and writes each with its index from `src1` (uint32) as a pair of 8
 * bytes. Equal scores keep their order, and NaN comes first.
 */
export function Sort32(dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, repeatTime: number): void;
export function Sort32(...args: unknown[]): void {
  const call = resolve('Sort32', args);
  const { block, name, dst, src0, src1 } = call;
  const operands = operandsOf(call, GROUP * repeatsOf(call), dst, { src0, src1 });
  if (operands[0].count > 0 && block.runs('vector', name)) sortGroups(block, ...operands);
}

/** The scores as Sort takes them (`concat` in C++). On these chips that is `src` itself, and `tmp` is not used. */
export function Concat(src: LocalTensor, tmp: LocalTensor | undefined, repeatTime: number): LocalTensor;
export function Concat(...args: unknown[]): LocalTensor {
  const call = resolve('Concat', args);
  refuseProposals(call.block.profile, call.name);
  checkInteger(call.repeatTime, "Concat's repeatTime");
  return call.src;
}

/** Each pass merges four lists at a time from `tmp` into `dst`, and copies them back. */
function mergeAll(block: Block, dst: View, tmp: View): void {
  const count = dst.count / spanOf(dst);
  copyPairs(block, tmp, dst);
  for (let length = GROUP; length < count; length *= WAYS) {
    const repeats = Math.floor(count / length / WAYS);
    const done = repeats * WAYS * length;
    if (repeats > 0)
      mergeLists(block, dst, { sources: [pairsOf(tmp, 0, done)], lengths: Array(WAYS).fill(length), repeats });
    const [to, from] = [dst, tmp].map((list) => pairsOf(list, done, count - done));
    const lengths: number[] = [];
    for (let at = done; at < count; at += length) lengths.push(Math.min(length, count - at));
    if (lengths.length > 1) mergeLists(block, to, { sources: [from], lengths });
    else copyPairs(block, to, from);
    copyPairs(block, tmp, dst);
  }
}

/**
 * Sorts 32 · `repeatTime` scores, descending, into (score, index) pairs of 8 bytes, for Extract to take apart. A full
 * sort needs a `tmp` as large as `dst`. Every chip runs A2's steps here: Sort32, then passes of MrgSort.
 */
export function Sort(
  dst: LocalTensor,
  concat: LocalTensor,
  index: LocalTensor,
  tmp: LocalTensor | undefined,
  repeatTime: number,
  modes: SortModes,
): void;
export function Sort(...args: unknown[]): void {
  const call = resolve('Sort', args);
  const { block, name, concat, index } = call;
  const modes = checkOptions(call.modes as SortModes, "Sort's modes", ['isFullSort']);
  const isFull = checkChoice(modes.isFullSort, "Sort's isFullSort", [true, false]);
  const operands = operandsOf(call, GROUP * repeatsOf(call), call.dst, { concat, index });
  const [dst] = operands;
  if (dst.count === 0 || !block.runs('vector', name)) return;
  if (!isFull) return block.call(name, () => sortGroups(block, ...operands), true);

  const given = checkLocal(block, call.tmp, name, 'tmp');
  const [has, needs] = [given.region.end - given.GetPhyAddr(), dst.count * BYTES[given.dtype]];
  if (has < needs) {
    const message = `Sort needs ${needs} bytes of temporary space, 8 for each score, and its tmp has ${has}. Give it a larger one.`;
    throw block.core.fault('too-little-temporary-space', message);
  }
  const tmp = given.view(block, name, 'tmp', dst.count);
  checkApart(block, name, ['tmp', tmp], [['dst', dst]]);
  block.call(name, () => {
    sortGroups(block, ...operands);
    mergeAll(block, dst, tmp);
  });
  discard(block, name, tmp);
}

/** Extract makes one result and then the other. Only the later may lie over the pairs, and only behind its own reads. */
function checkExtract({ core }: Block, list: View, [earlier, later]: readonly (readonly [string, View])[]): void {
  const check = ([role, written]: readonly [string, View], otherRole: string, other: View): void => {
    if (!spansMeet(written, other)) return;
    core.report({ code: 'overlapping-operands', subject: `${role} ${otherRole}` }, () => {
      const [here, there] = [written, other].map((view) => view.memory.info.locate(view.address, endOf(view)));
      const writes = `Extract on ${core.label} writes its ${role} (${here}) over its ${otherRole} (${there})`;
      return `${writes}, which is still needed. Give ${role} a buffer of its own.`;
    });
  };
  check(earlier, 'sorted', list);
  check(later, ...earlier);
  if (later[1].address > list.address && later[1].count > GROUP) check(later, 'sorted', list);
}

/**
 * Takes 32 · `repeatTime` pairs apart into scores and uint32 indices, with two GatherMasks. For half, the vendor's code
 * before the 950 writes twice that many indices, so `dstIndex` needs the room, and `dstValue` cannot be `sorted`.
 */
export function Extract(dstValue: LocalTensor, dstIndex: LocalTensor, sorted: LocalTensor, repeatTime: number): void;
export function Extract(...args: unknown[]): void {
  const call = resolve('Extract', args);
  const { block, name, dstValue, dstIndex, sorted } = call;
  const count = GROUP * repeatsOf(call);
  const list = sorted.view(block, name, 'sorted', count * spanOf(sorted));
  const [values, indices] = [
    dstValue.view(block, name, 'dstValue', count),
    dstIndex.view(block, name, 'dstIndex', count),
  ];
  if (count === 0 || !block.runs('vector', name)) return;
  const written = sorted.dtype === 'float16' && block.profile.family !== '950' ? 2 * count : count;
  dstIndex.widen(indices, written, rows(written, 0), "Extract's dstIndex", 'writes 64 indices for every 32 halves');
  const results = [['dstValue', values] as const, ['dstIndex', indices] as const];
  const steps = [
    () => extractField(block, 'score', values, list, GROUP),
    () => extractField(block, 'index', partOf(indices, 0, written), pairsOf(list, 0, written), GROUP),
  ];
  // The 950 loads both fields before it stores either, so either result may take the pairs' place.
  if (block.profile.family === '950' && spansMeet(values, list)) [results, steps].forEach((both) => both.reverse());
  checkExtract(block, list, results);
  block.call(name, () => steps.forEach((step) => step()), true);
  const fix = 'For half it writes twice as many indices as there are pairs: keep no data behind them.';
  mark(partOf(indices, count, written - count), { what: "Extract's surplus indices", site: block.core.site, fix });
}

function elementsFor({ block, name }: Call, dtype: DType, pairs: number): number {
  refuseProposals(block.profile, name);
  return (checkInteger(pairs, `${name}'s argument`) * PAIR_BYTES) / BYTES[dtype];
}

/** How many elements of `dtype` that many pairs take. The manual says bytes, and the vendor's code gives elements. */
export function GetSortLen(dtype: DType, elemCount: number): number;
export function GetSortLen(...args: unknown[]): number {
  const call = resolve('GetSortLen', args);
  return elementsFor(call, call.dtype, call.elemCount);
}

/** The element of a `dtype` tensor at which that pair starts. */
export function GetSortOffset(dtype: DType, elemOffset: number): number;
export function GetSortOffset(...args: unknown[]): number {
  const call = resolve('GetSortOffset', args);
  return elementsFor(call, call.dtype, call.elemOffset);
}
