// Issuing work that overlaps other work, on its own pipe or on another.
import type { Core, Signal } from './core.ts';
import type { Operands, Row } from './instruction.ts';
import { Pace } from './trace.ts';

/**
 * `Core.issue` for an instruction that ends `latency` whole cycles after its pipe is free again. It overlaps the work
 * before it, unless the program has put a barrier between them. Returns its event.
 */
export function issuePipelined(
  core: Core,
  row: Row,
  operands: Operands,
  cycles: number,
  amount: number,
  latency: number = 0,
): number {
  const { trace } = core.machine;
  const isFenced = core.order.knows(row.pipe, row.pipe, trace.lastWorkOn(core.id, row.pipe));
  core.issue(row, operands, cycles, amount);
  const event = trace.lastWorkOn(core.id, row.pipe);
  trace.latency[event] = latency;
  trace.pace[event] = isFenced ? Pace.Fenced : Pace.Pipelined;
  return event;
}

/**
 * `Core.wait` where the hardware hands data over piece by piece. The next work on `pipe` is ordered after the signal's,
 * but runs along behind it: it may start when that does, and cannot end before it.
 */
export function trail(core: Core, pipe: number, signal: Signal, name: string): void {
  const { trace } = core.machine;
  const event = trace.count;
  core.wait(pipe, signal, name);
  if (trace.count > event) trace.pace[event] = Pace.Trailing;
}
