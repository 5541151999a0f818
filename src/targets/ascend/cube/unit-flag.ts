// unitFlag: a full or empty state for each fractal of L0C, by which Mmad and Fixpipe wait for each other with no events.
import type { Signal } from '../../../machine/core.ts';
import { onLine, type Site } from '../../../machine/site.ts';
import type { View } from '../../../machine/view.ts';
import type { Block } from '../block.ts';
import { Pipe } from '../pipes.ts';
import { fractalsOf, SUM_FRACTAL_BYTES } from './operands.ts';
import { perCore } from './state.ts';

/** The instruction that last flipped a fractal's state. */
interface Flip {
  readonly isFull: boolean;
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
      const left = `Mmad's unitFlag of 3 leaves ${full.length} of L0C's fractals marked full when ${block.core.label} ends`;
      return `${left}, so the next kernel's Mmad may hang. ${DRAIN}`;
    });
  });
  return flips;
});

function flip(block: Block, sums: View, isFull: boolean): void {
  const flips = flipsOf(block);
  const own = { isFull, signal: block.core.signal(isFull ? Pipe.M : Pipe.FIX), site: block.core.site };
  for (const fractal of fractalsOf(sums, SUM_FRACTAL_BYTES)) flips[fractal] = own;
}

export const markFull = (block: Block, sums: View): void => flip(block, sums, true);
export const markEmpty = (block: Block, sums: View): void => flip(block, sums, false);

/** `hang` says why a fractal that is in the other state will stay so. */
function waitUntil(block: Block, sums: View, isFull: boolean, hang: (at: number, flip?: Flip) => string): void {
  const flips = flipsOf(block);
  let waited: Flip | undefined;
  for (const fractal of fractalsOf(sums, SUM_FRACTAL_BYTES)) {
    const last = flips[fractal];
    if (!!last?.isFull !== isFull) throw block.core.fault('unit-flag', hang(fractal * SUM_FRACTAL_BYTES, last));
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
  flips.forEach((_, fractal) => (flips[fractal] = emptied));
}
