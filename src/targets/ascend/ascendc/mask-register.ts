// The mask register, which tells each vector instruction its elements: a bit for each lane, or in counter mode a count.
import { onLine, type Site } from '../../../machine/site.ts';
import { checkInteger, checkOptions, describe } from '../../../numeric/arguments.ts';
import type { Block } from '../block.ts';
import { checkFlag } from './library.ts';
import { remembered } from './remembered.ts';
import { checkField, fitsField, UINT8_MAX } from './parameters.ts';

/** The lanes that each 256-byte repeat works on: how many from the first, or two 64-bit words with a bit for each. */
export type Mask = number | readonly (number | bigint)[];

export interface MaskOptions {
  /** With false, the call ignores its own mask or count, and takes what SetVectorMask has left in the register. */
  isSetMask?: boolean;
}

/** @internal */
export interface MaskRegister {
  /** Both words. By default every bit is set. */
  readonly bits?: bigint;
  /** What the bits were written as, where the kernel has said so. */
  readonly meant?: 'lanes' | 'a count';
  /** SetVectorMask has written the bits, and no call has used them yet. */
  readonly isUnused?: boolean;
  /** The site of the SetMaskCount that is in force. Undefined in normal mode. */
  readonly countsFrom?: Site;
  /** The call that ended counter mode, where the kernel did not ask for that. */
  readonly endedBy?: { readonly call: string; readonly site: Site };
}

/** @internal */
export interface MaskArguments {
  readonly block: Block;
  readonly name: string;
  readonly mask?: Mask;
  readonly repeatTime?: number;
  readonly options?: object;
  /** The call writes its mask whatever isSetMask says. */
  readonly alwaysSets?: boolean;
}

const ALL_BITS = 2n ** 128n - 1n;
/** @internal A count beyond this is a pattern of bits. It is more than 255 repeats of anything, and more than UB holds. */
export const MOST_COUNT = 2n ** 20n;

/** @internal */
export function maskWord(word: unknown, what: string): bigint {
  const exact = typeof word === 'bigint' || Number.isSafeInteger(word);
  if (exact && BigInt.asUintN(64, BigInt(word as bigint)) === BigInt(word as bigint)) return BigInt(word as bigint);
  throw new RangeError(
    `${what} needs words from 0 to UINT64_MAX, but one is ${describe(word)}. A number has only 53 bits: ` +
      'write wide words as bigints, such as 0x5555555555555555n.',
  );
}

function wordsOf(mask: readonly unknown[], what: string): bigint {
  if (mask.length > 2) throw new RangeError(`${what} has two words at most, but it is ${describe(mask)}.`);
  return mask.reduce<bigint>((all, word, i) => all | (maskWord(word, what) << BigInt(64 * i)), 0n);
}

/** @internal */
export const firstBits: (count: number) => bigint = remembered((count) =>
  count >= 128 ? ALL_BITS : (1n << BigInt(count)) - 1n,
);

const lanesUpTo = (count: number): readonly number[] => Array.from({ length: count }, (_, lane) => lane);
const lanesOfRepeat = remembered(lanesUpTo);

/** @internal */
export const firstLanes = (count: number): readonly number[] => (count <= 256 ? lanesOfRepeat : lanesUpTo)(count);

const lanesOf = remembered((bits: bigint): readonly number[] =>
  [...bits.toString(2)].reverse().flatMap((bit, lane) => (bit === '1' ? [lane] : [])),
);

/** @internal The lanes that a mask switches on, ascending. */
export function activeLanes(block: Block, call: string, mask: unknown, lanes: number): readonly number[] {
  if (fitsField(mask, lanes)) return firstLanes(mask);
  const what = `${call}'s mask`;
  const fix = `A repeat is 256 bytes, which is ${lanes} of these elements.`;
  if (!Array.isArray(mask)) return firstLanes(checkField(block, mask, what, lanes, fix));
  const bits = wordsOf(mask, what);
  if (bits >> BigInt(lanes) > 0n)
    throw block.core.fault('invalid-value', `${what} has bits past lane ${lanes - 1}. ${fix}`);
  return lanesOf(bits);
}

/** @internal */
export function checkRepeats(block: Block, call: string, repeatTime: unknown): number {
  const fix = 'It is a uint8: split the work into several calls, or use the count form.';
  return checkField(block, repeatTime, `${call}'s repeatTime`, UINT8_MAX, fix);
}

/** @internal Writes the bits, and leaves the mode. */
export function setMask(block: Block, bits?: bigint, meant?: MaskRegister['meant'], isUnused?: boolean): void {
  block.mask = { bits, meant, isUnused, countsFrom: block.mask?.countsFrom };
}

/** @internal Whether a call writes the register before it works. */
export function setsMask({ name, options, alwaysSets }: MaskArguments): boolean {
  if (!options || alwaysSets) return true;
  const { isSetMask = true } = checkOptions(options as MaskOptions, `${name}'s options`, ['isSetMask']);
  return checkFlag(isSetMask, `${name}'s isSetMask`);
}

function countIn(call: MaskArguments, countsFrom: Site): number {
  const { block, name, mask } = call;
  const what = `${name}'s mask`;
  const sets = setsMask(call);
  if (sets && Array.isArray(mask)) setMask(block, wordsOf(mask, what));
  else if (sets && block.emulatesMask) setMask(block, BigInt(checkInteger(mask, what)));
  else if (sets) setMask(block, firstBits(checkInteger(mask, what)), 'lanes');
  const { bits = ALL_BITS, meant } = block.mask!;
  const count = BigInt.asUintN(64, bits);
  if (count <= MOST_COUNT && meant !== 'lanes') return Number(count);
  const fix = sets
    ? `Call SetMaskNorm first, or ${call.alwaysSets ? 'use the count form' : 'pass isSetMask = false to use the count from SetVectorMask'}.`
    : 'Give SetVectorMask the count with MaskMode.COUNTER, or call SetMaskNorm first.';
  const message = `${name} runs in counter mode, which SetMaskCount${onLine(countsFrom)} began. So it takes the bits of its mask for a count of ${count} elements, and ignores repeatTime. ${fix}`;
  if (count > MOST_COUNT) throw block.core.fault('invalid-value', message);
  block.core.report({ code: 'invalid-value' }, () => message);
  return Number(count);
}

function lanesInRegister({ block, name }: MaskArguments, lanes: number): readonly number[] {
  const { bits = ALL_BITS, meant, endedBy } = block.mask ?? {};
  if (meant === 'a count') {
    block.core.report({ code: 'invalid-value' }, () => {
      const taken = `${name} runs in normal mode, so it takes the count of ${bits} from SetVectorMask for a bit for each lane`;
      return `${taken}. Call SetMaskCount first, or ResetMask if the count is an old one.`;
    });
  } else if (endedBy) {
    block.core.report({ code: 'ignored-mode' }, () => {
      const ended = `${endedBy.call}${onLine(endedBy.site)} has ended counter mode and reset the mask`;
      return `${name} works on whole repeats, since ${ended}. Call SetMaskCount and SetVectorMask again after it, or SetMaskNorm if that is meant.`;
    });
  }
  return bits === ALL_BITS ? firstLanes(lanes) : lanesOf(BigInt.asUintN(lanes, bits));
}

/** An empty mask is a way to do nothing, but straight after SetVectorMask it is MASK_PLACEHOLDER without its flag. */
function checkPlaceholder(call: MaskArguments): void {
  const { block, name, mask } = call;
  const { bits, countsFrom } = block.mask!;
  block.mask = { ...block.mask, isUnused: false };
  const countInReportsIt = countsFrom !== undefined && !block.emulatesMask;
  if (countInReportsIt || bits === ALL_BITS || !bits || call.alwaysSets || !setsMask(call)) return;
  if ([mask].flat().some(Boolean)) return;
  block.core.report({ code: 'ignored-mode' }, () => {
    const replaces = `${name} replaces the mask from SetVectorMask with its own, which is 0, and so does nothing`;
    return `${replaces}. MASK_PLACEHOLDER needs isSetMask = false.`;
  });
}

/** @internal What a call's mask form works on: the lanes of each repeat, or in counter mode a count of elements. */
export function takeMask(call: MaskArguments, lanes: number): readonly number[] | number {
  const { block, name, mask } = call;
  if (block.mask?.isUnused) checkPlaceholder(call);
  const countsFrom = block.mask?.countsFrom;
  if (countsFrom !== undefined) return countIn(call, countsFrom);
  if (!setsMask(call)) return lanesInRegister(call, lanes);
  const active = activeLanes(block, name, mask, lanes);
  setMask(block, Array.isArray(mask) ? wordsOf(mask, name) : firstBits(active.length), 'lanes');
  return active;
}

/** @internal `repeats` repeats of the `active` lanes, and after them the first `tail` lanes of one more. */
export interface Repeats {
  readonly active: readonly number[];
  readonly repeats: number;
  readonly tail: number;
}

/** @internal */
export function repeatsOfCount(count: number, lanes: number): Repeats {
  if (count < lanes) return { active: firstLanes(count), repeats: 1, tail: 0 };
  return { active: firstLanes(lanes), repeats: Math.floor(count / lanes), tail: count % lanes };
}

/** @internal */
export function takeRepeats(call: MaskArguments, lanes: number): Repeats {
  const taken = takeMask(call, lanes);
  if (typeof taken === 'number') return repeatsOfCount(taken, lanes);
  return { active: taken, repeats: checkRepeats(call.block, call.name, call.repeatTime ?? 1), tail: 0 };
}

type Counted = MaskArguments & { readonly count?: number };

/** @internal Whether a count form goes by its own count. Where the register is software, it never reads that. */
export function usesOwnCount(call: Counted): boolean {
  if (setsMask(call)) return true;
  const { block, name, count } = call;
  if (count === undefined || !block.emulatesMask) return false;
  const { bits, countsFrom } = block.mask ?? {};
  if (countsFrom !== undefined && bits !== undefined && Number(bits) !== count) {
    block.core.report({ code: 'ignored-mode' }, () => {
      const ignores = `${name}'s count form ignores isSetMask on ${block.profile.id}`;
      return `${ignores}, so it takes its own count of ${count}, and not the ${bits} from SetVectorMask. Pass the real count.`;
    });
  }
  return true;
}

/** @internal ReduceSum's count form, which with isSetMask = false takes its count from the register. */
export function countOfSum(call: Counted): number {
  const { block, name } = call;
  if (usesOwnCount(call)) {
    block.restoreMask(name);
    return checkInteger(call.count, `${name}'s count`);
  }
  const countsFrom = block.mask?.countsFrom;
  if (countsFrom !== undefined) return countIn(call, countsFrom);
  throw block.core.fault(
    'not-modelled',
    `${name} with isSetMask = false is modelled only in counter mode. Call SetMaskCount first.`,
  );
}

/** @internal For a call that is made of several instructions with masks of their own. What they leave is not modelled. */
export function needNormalMode({ block, name }: MaskArguments): void {
  const countsFrom = block.mask?.countsFrom;
  if (countsFrom === undefined || block.emulatesMask) return;
  const runs = `${name} runs in counter mode, which SetMaskCount${onLine(countsFrom)} began, and so takes its masks for counts`;
  block.core.report(
    { code: 'invalid-value' },
    () => `${runs}. The result shown is that of normal mode. Call SetMaskNorm first.`,
  );
}
