// When one Mmad has ended for the next. The pipe overlaps them, but only by a few fractals of sums.
import type { Signal } from '../../../machine/core.ts';
import type { Block } from '../block.ts';
import { perCore } from '../per-core.ts';
import { Pipe } from '../pipes.ts';
import type { ProductShape } from './product.ts';

/** The manual asks for a PipeBarrier between Mmads on the same sums when they have fewer whole fractals than this. */
export const FRACTALS_IN_FLIGHT = 10;

/** The Mmads that may still be running, oldest first, each with the fractals issued since it began. */
const inFlight = perCore((): { signal: Signal; fractals: number }[] => []);

/** Issues an Mmad after those earlier ones that must have ended by then. */
export function inTurn(block: Block, { m, n }: ProductShape, issue: () => void): void {
  const { core } = block;
  const running = inFlight(block);
  const [whole, padded] = [Math.floor(m / 16) * Math.floor(n / 16), Math.ceil(m / 16) * Math.ceil(n / 16)];
  while (running.length > 0 && Math.max(running[0].fractals, whole) >= FRACTALS_IN_FLIGHT) {
    core.wait(Pipe.M, running.shift()!.signal, 'Mmad');
  }
  issue();
  for (const each of running) each.fractals += padded;
  running.push({ signal: core.signal(Pipe.M), fractals: whole });
}
