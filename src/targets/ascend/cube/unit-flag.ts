// unitFlag: a full or empty state for each 512 bytes of L0C, by which Mmad and Fixpipe wait for each other with no events.
import type { Signal } from '../../../machine/core.ts';
import { onLine, type Site } from '../../../machine/site.ts';
import type { View } from '../../../machine/view.ts';
import type { Block } from '../block.ts';
import { perCore } from '../per-core.ts';
import { Pipe } from '../pipes.ts';
import { fractalsOf } from './operands.ts';

/** A mark covers 8 rows of 16 sums, which is half a fractal. */
const MARK_BYTES = 512;

/** The instruction that last flipped a mark. */
interface Flip {
  readonly isFull: boolean;
  /** For the rest of a fractal of which a copy has emptied the first half: it holds up neither call. */
  readonly isEither?: boolean;
  readonly signal: Signal;
  readonly site: Site;
}

const DRAIN = "Give Fixpipe a unitFlag of 3, and let it copy all of Mmad's rows and columns.";

const flipsOf = perCore((block) => {
  const flips: (Flip | undefined)[] = [];
  block.atEnd.push(() => {
    const full = flips.filter((flip) => flip?.isFull);
    if (full.length === 0) return;
    block.core.report({ code: 'unit-flag', site: full[0]!.site }, () => {
      const left = `Mmad's unitFlag of 3 leaves ${full.length * MARK_BYTES} bytes of L0C marked full when ${block.core.label} ends`;
      return `${left}, so the next kernel's Mmad may hang. ${DRAIN}`;
    });
  });
  return flips;
});

function flip(block: Block, sums: View, isFull: boolean): void {
  const flips = flipsOf(block);
  const own = { isFull, signal: block.core.signal(isFull ? Pipe.M : Pipe.FIX), site: block.core.site };
  const marks = fractalsOf(sums, MARK_BYTES);
  for (const mark of marks) flips[mark] = own;
  if (isFull) return;
  // The vendor's library drains one row of an Mmad of 16, so the rows that fill up the last fractal need no copy.
  const rest = { ...own, isEither: true };
  for (const mark of marks) if (mark % 2 === 0 && flips[mark + 1]?.isFull) flips[mark + 1] = rest;
}

export const markFull = (block: Block, sums: View): void => flip(block, sums, true);
export const markEmpty = (block: Block, sums: View): void => flip(block, sums, false);

/** `hang` says why a mark that is in the other state will stay so. */
function waitUntil(block: Block, sums: View, isFull: boolean, hang: (at: number, flip?: Flip) => string): void {
  const flips = flipsOf(block);
  let waited: Flip | undefined;
  for (const mark of fractalsOf(sums, MARK_BYTES)) {
    const last = flips[mark];
    // The copy that took the first half has waited for Mmad already, on this pipe.
    if (last?.isEither && isFull) continue;
    if (!!last?.isFull !== isFull) throw block.core.fault('unit-flag', hang(mark * MARK_BYTES, last));
    if (last && last !== waited) block.core.wait(isFull ? Pipe.FIX : Pipe.M, (waited = last).signal, 'unitFlag');
  }
}

export function waitUntilEmpty(block: Block, sums: View): void {
  waitUntil(block, sums, false, (at, last) => {
    const hangs = `Mmad hangs on ${block.core.label}: L0C at byte ${at} is still marked full by Mmad${onLine(last!.site)}`;
    return `${hangs}. Use a unitFlag of 2 for every slice of k but the last. ${DRAIN}`;
  });
}

export function waitUntilFull(block: Block, call: string, sums: View): void {
  waitUntil(block, sums, true, (at, last) => {
    const hangs = `${call} hangs on ${block.core.label}: its unitFlag waits until L0C at byte ${at} is marked full`;
    const since = last ? ` since the copy${onLine(last.site)} emptied it` : '';
    return `${hangs}, and no Mmad has done that${since}. Give the last Mmad of the sum a unitFlag of 3, and the others 2.`;
  });
}

export function clearUnitFlags(block: Block): void {
  const flips = flipsOf(block);
  const emptied = { isFull: false, signal: block.core.signal(Pipe.FIX), site: block.core.site };
  flips.forEach((_, mark) => (flips[mark] = emptied));
}
