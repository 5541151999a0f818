// Issuing copies between global memory and a core, on operands that are already checked.
import { copyRow, type Operands, type Row } from '../../machine/instruction.ts';
import type { Route } from '../../machine/model.ts';
import { issuePipelined } from '../../machine/pipelining.ts';
import { Use } from '../../machine/transfers.ts';
import { isUnbroken, readValues, widthOf, writeValues, type View } from '../../machine/view.ts';
import type { DType } from '../../numeric/dtype.ts';
import { arithmeticOf } from './arithmetic.ts';
import type { AtomicMode, Block } from './block.ts';
import type { Profile } from './devices.ts';
import { INSTRUCTIONS } from './instructions.ts';

export type CopyName = 'DataCopy' | 'DataCopyPad';

const ROWS = new Map<Route, Partial<Record<CopyName, Row>>>();

/** The instruction that copies along a route. */
export function copyRowOn(route: Route, name: CopyName): Row {
  const rows = ROWS.get(route) ?? ROWS.set(route, {}).get(route)!;
  return (rows[name] ??= copyRow(name, route.pipe, route.bus));
}

function atomicRow(profile: Profile, { pipe, bus }: Route, name: CopyName, mode: AtomicMode): Row {
  const { ideal, nature } = INSTRUCTIONS[mode];
  return {
    name: `${name} (atomic ${mode.toLowerCase()})`,
    pipe,
    bus,
    atomic: mode,
    nature,
    ideal: ([value, there]) => ideal(value, there, 0),
    run({ dst, sources }) {
      const { round } = arithmeticOf(profile, dst.dtype as DType);
      const [values, there] = sources.map(readValues);
      writeValues(dst, (i) => round(ideal(values[i], there[i], 0)));
    },
  };
}

/**
 * Issues an instruction that has global memory on one side: its destination, or else its first source. That view comes
 * from a GlobalTensor, and its rows are those that cross the bus. What they cost depends on what L2 holds by then.
 */
export function issueTransfer({ core, profile }: Block, row: Row, operands: Operands): void {
  const { dst, sources } = operands;
  const isOut = dst.memory.info.shared;
  const global = isOut ? dst : sources[0];
  const bytes = global.count * widthOf(global.dtype);
  const use = (isOut ? Use.Writes : 0) | (!isOut || row.atomic ? Use.Reads : 0);
  // Adjacent rows still move one by one if the core spreads them out, as padding and the NZ layout do.
  const isOneRow = isUnbroken(dst) && isUnbroken(sources[0]) && dst.count === sources[0].count;
  const record = core.machine.trace.transfers!.add(global, use | (global.bypassesCache ? Use.Bypasses : 0), isOneRow);
  const event = issuePipelined(core, row, operands, profile.memory.setupCycles.value, bytes);
  core.machine.trace.target[event] = record;
  if (isOut) core.machine.counters.bytesOut += bytes;
  else core.machine.counters.bytesIn += bytes;
}

export function copyIn(block: Block, dst: View, src: View, name: CopyName = 'DataCopy'): void {
  if (dst.count === 0 || !block.runs('vector', name)) return;
  issueTransfer(block, copyRowOn(block.core.route('GM', 'UB', name), name), { dst, sources: [src] });
}

export function copyOut(block: Block, dst: View, src: View, name: CopyName = 'DataCopy'): void {
  if (dst.count === 0 || !block.runs('vector', name)) return;
  const { core, profile, atomic } = block;
  const route = core.route('UB', 'GM', name);
  if (atomic) issueTransfer(block, atomicRow(profile, route, name, atomic.mode), { dst, sources: [src, dst] });
  else issueTransfer(block, copyRowOn(route, name), { dst, sources: [src] });
}
