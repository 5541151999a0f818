// When one Mmad has ended for the next. The pipe overlaps them, but only by a few fractals of sums.
import type { Signal } from '../../../machine/core.ts';
import type { View } from '../../../machine/view.ts';
import type { Block } from '../block.ts';
import { Pipe } from '../pipes.ts';
import { perCore } from './state.ts';

/** The manual asks for a PipeBarrier between Mmads on the same sums when they have fewer fractals than this. */
const FRACTALS_IN_FLIGHT = 10;

/** The Mmads that may still be running, oldest first, each with the fractals issued since it began. */
const inFlight = perCore((): { signal: Signal; fractals: number }[] => []);

/** Issues an Mmad that writes `sums`, after those earlier ones that must have ended by then. */
export function inTurn(block: Block, sums: View, issue: () => void): void {
  const { core } = block;
  const running = inFlight(block);
  const fractals = sums.count / 256;
  while (running.length > 0 && Math.max(running[0].fractals, fractals) >= FRACTALS_IN_FLIGHT) {
    core.wait(Pipe.M, running.shift()!.signal, 'Mmad');
  }
  issue();
  running.push({ signal: core.signal(Pipe.M), fractals: 0 });
  for (const each of running) each.fractals += fractals;
}
