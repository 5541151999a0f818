// MrgSort as a kernel calls it, and the register in which it leaves how far it got.
import type { View } from '../../../../machine/view.ts';
import { checkInteger, checkOptions, describe } from '../../../../numeric/arguments.ts';
import { checkFlag } from '../../ascendc/library.ts';
import { checkLocal, type LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { checkField, structOf, UINT8_MAX } from '../../ascendc/parameters.ts';
import { resolverOf, type Call } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { Pipe } from '../../pipes.ts';
import { handOver, reportGuess } from '../../picks.ts';
import { refuseProposals } from './chips.ts';
import { merged, mergeLists, PAIR_BYTES, scoresOf, spanOf, totalOf, WAYS, type Merge, type Scores } from './pairs.ts';
import { SORTING_CALLS } from './table.ts';

const resolve = resolverOf(SORTING_CALLS);

/** Two to four sorted lists of pairs, each of which starts on a multiple of 8 bytes. */
export type MrgSortSrcList =
  | { src1: LocalTensor; src2: LocalTensor; src3?: LocalTensor; src4?: LocalTensor }
  | readonly (LocalTensor | undefined)[];

export type MrgSort4Info =
  | {
      /** Each list's pairs, up to 4095. */
      elementLengths: readonly number[];
      /** It stops when a list runs out. GetMrgSortResult then says how far it got. */
      ifExhaustedSuspension?: boolean;
      /** 0b11, 0b111 or 0b1111, for two, three or four lists. */
      validBit: number;
      /** More than 1 needs four adjacent lists of one length, and no suspension. */
      repeatTimes?: number;
    }
  | readonly [elementLengths: readonly number[], ifExhaustedSuspension: boolean, validBit: number, repeatTimes: number];

export interface MrgSortModes {
  /** It stops when a list runs out. */
  isExhaustedSuspension?: boolean;
}

const ROLES = ['src1', 'src2', 'src3', 'src4'] as const;
const INFO = ['elementLengths', 'ifExhaustedSuspension', 'validBit', 'repeatTimes'] as const;
const LONGEST_LIST = 4095;

/** What each core's last MrgSort took from each list, if it was one that suspends. */
const TAKEN = new WeakMap<Block, readonly number[] | undefined>();

function lengthsOf({ block }: Call, lengths: unknown, validBit: unknown): number[] {
  const lists = [0b11, 0b111, 0b1111].indexOf(validBit as number) + 2;
  if (lists < 2) {
    const fix = 'It has a bit for each list: pass 3 for two lists, 7 for three or 15 for four.';
    throw block.core.fault('invalid-value', `MrgSort's validBit is ${describe(validBit)}. ${fix}`);
  }
  if (!Array.isArray(lengths))
    throw new TypeError(`MrgSort needs an array of lengths, but it is given ${describe(lengths)}.`);
  const fix = 'It counts pairs of 8 bytes. Merge a longer list in parts, with suspension.';
  return ROLES.slice(0, lists).map((role, at) =>
    checkField(block, lengths[at], `The length of MrgSort's ${role}`, LONGEST_LIST, fix),
  );
}

/** Repeats run on through memory, so the lists and all that follows them become one source. */
function mergeOf(
  call: Call,
  dst: LocalTensor,
  given: object,
  lengths: number[],
  repeats: number,
  suspends: boolean,
): Merge {
  const { block, name } = call;
  const fields = structOf(given, "MrgSort's src", ROLES);
  const viewOfList = (at: number, pairs: number): View => {
    if (pairs === 0) return dst.view(block, name, 'dst', 0);
    const tensor = checkLocal(block, fields[ROLES[at]], name, ROLES[at]);
    if (tensor.dtype === dst.dtype)
      return tensor.view(block, name, ROLES[at], pairs * spanOf(dst), undefined, undefined, PAIR_BYTES);
    const types = `dst is ${dst.dtype} and ${ROLES[at]} is ${tensor.dtype}`;
    throw block.core.fault(
      'type-mismatch',
      `MrgSort needs one type, but ${types}. Use ReinterpretCast('${dst.dtype}').`,
    );
  };
  const sources = lengths.map((length, at) => viewOfList(at, length));
  if (repeats === 1) return { sources, lengths, suspends };
  const follows = ({ address }: View, at: number): boolean =>
    lengths[at] === lengths[0] && address === sources[0].address + at * lengths[0] * PAIR_BYTES;
  if (sources.length === WAYS && sources.every(follows) && !suspends)
    return { sources: [viewOfList(0, repeats * totalOf(lengths))], lengths, repeats };
  block.core.report({ code: 'ignored-mode' }, () => {
    const needs = 'which counts only for four adjacent lists of one length, without suspension';
    return `MrgSort is asked for ${repeats} repeats, ${needs}. It ran once: call it for each set of lists.`;
  });
  return { sources, lengths, suspends };
}

function checkSorted({ core }: Block, { lengths, repeats = 1 }: Merge, { keys, unset }: Scores): void {
  for (let list = 0, start = 0; list < repeats * lengths.length; start += lengths[list++ % lengths.length]) {
    for (let at = start + 1; at < start + lengths[list % lengths.length]; at++) {
      if (keys[at] <= keys[at - 1] || unset.has(at) || unset.has(at - 1)) continue;
      return core.report({ code: 'outside-domain' }, () => {
        const which = `${ROLES[list % lengths.length]}${repeats > 1 ? ` in repeat ${Math.floor(list / WAYS)}` : ''}`;
        const rises = `pair ${at - start} has a higher score than pair ${at - start - 1}`;
        const fix = 'Sort each list first, and count its length in pairs and its start with GetSortOffset.';
        return `MrgSort's ${which} is not in descending order: ${rises}. So the result is not sorted. ${fix}`;
      });
    }
  }
}

/** Merges up to four lists of (score, index) pairs, each descending, into `dst`. Equal scores keep the order of the lists. */
export function MrgSort(dst: LocalTensor, src: MrgSortSrcList, params: MrgSort4Info): void;
/** The library's form. It returns how many pairs it took from each list (`sortedNum` in C++). */
export function MrgSort(
  dst: LocalTensor,
  src: MrgSortSrcList,
  elementCountList: readonly number[],
  validBit: number,
  repeatTime: number,
  modes?: MrgSortModes,
): number[];
export function MrgSort(...args: unknown[]): number[] | void {
  const call = resolve('MrgSort', args);
  const { block, name, dst, params } = call;
  refuseProposals(block.profile, name);
  const { isExhaustedSuspension } = checkOptions((call.modes ?? {}) as MrgSortModes, "MrgSort's modes", [
    'isExhaustedSuspension',
  ]);
  const info = structOf(
    params ?? [call.elementCountList, isExhaustedSuspension, call.validBit, call.repeatTime],
    "MrgSort's params",
    INFO,
  );
  const lengths = lengthsOf(call, info.elementLengths, info.validBit);
  const suspends = checkFlag(info.ifExhaustedSuspension, "MrgSort's suspension");
  const repeats = checkField(block, info.repeatTimes ?? 1, "MrgSort's repeatTimes", UINT8_MAX);
  let taken: readonly number[] = [];
  if (repeats > 0 && block.runs('vector', name)) {
    const merge = mergeOf(call, dst, call.src, lengths, repeats, suspends);
    const scores = block.core.machine.computesValues ? scoresOf(merge) : undefined;
    if (scores) checkSorted(block, merge, scores);
    const result = scores ? merged(merge, scores) : { taken: lengths };
    ({ taken } = result);
    const to = dst.view(block, name, 'dst', (merge.repeats ?? 1) * totalOf(taken) * spanOf(dst));
    checkApart(
      block,
      name,
      ['dst', to],
      merge.sources.map((list, at) => [ROLES[at], list]),
    );
    mergeLists(block, to, merge, result);
    TAKEN.set(block, suspends ? taken : undefined);
  }
  if (!params) return suspends ? GetMrgSortResult() : ROLES.map((_, at) => taken[at] ?? 0);
}

/** How many pairs the last MrgSort took from each of its four lists, before one ran out. Scalar code waits for that MrgSort. */
export function GetMrgSortResult(): number[];
/** The same for one list, from 0 to 3. */
export function GetMrgSortResult(list: number): number;
export function GetMrgSortResult(...args: unknown[]): number[] | number {
  const { block, name, list } = resolve('GetMrgSortResult', args);
  const taken = TAKEN.get(block);
  if (block.runs('vector', name)) {
    handOver(block, Pipe.V, Pipe.S);
    if (!taken) {
      const fix = 'Set ifExhaustedSuspension in the MrgSort before it.';
      block.core.report(
        { code: 'invalid-value' },
        () => `${name} follows no MrgSort that suspends, so its counts are undefined. ${fix}`,
      );
    } else if (!block.core.machine.computesValues) reportGuess(block, name, 'the whole of each list');
  }
  const counts = ROLES.map((_, at) => taken?.[at] ?? 0);
  return list === undefined ? counts : counts[checkInteger(list, `${name}'s list`, 0, WAYS - 1)];
}
