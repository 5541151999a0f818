// Issuing work that overlaps the work before it on its pipe.
import type { Core } from './core.ts';
import type { Operands, Row } from './instruction.ts';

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
  trace.isFenced[event] = isFenced ? 1 : 0;
  return event;
}
