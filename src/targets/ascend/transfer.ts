// Issuing copies between global memory and UB, on operands that are already checked.
import { copyRow, type Row } from '../../machine/instruction.ts';
import { readValues, widthOf, writeValues, type View } from '../../machine/view.ts';
import type { DType } from '../../numeric/dtype.ts';
import { roundUp } from '../../numeric/partition.ts';
import { arithmeticOf } from './arithmetic.ts';
import type { AtomicMode, Block } from './block.ts';
import { BLOCK_BYTES } from './cost.ts';
import type { Profile } from './devices.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { GLOBAL_BUS, nanosecondsToCycles, Pipe } from './model.ts';

export type CopyName = 'DataCopy' | 'DataCopyPad';

const rowsOn = (pipe: number): Record<CopyName, Row> => ({
  DataCopy: copyRow('DataCopy', pipe, GLOBAL_BUS),
  DataCopyPad: copyRow('DataCopyPad', pipe, GLOBAL_BUS),
});

export const INBOUND = rowsOn(Pipe.MTE2);
const OUTBOUND = rowsOn(Pipe.MTE3);

function atomicRow(profile: Profile, name: CopyName, mode: AtomicMode): Row {
  const { ideal, nature } = INSTRUCTIONS[mode];
  return {
    name: `${name} (atomic ${mode.toLowerCase()})`,
    pipe: Pipe.MTE3,
    bus: GLOBAL_BUS,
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

/** Each row crosses the bus in whole blocks. */
function busBytes({ dtype, count, layout }: View): number {
  const period = layout?.period ?? count;
  return (count / period) * roundUp(period * widthOf(dtype), BLOCK_BYTES);
}

export function copyIn({ core, profile }: Block, dst: View, src: View, name: CopyName = 'DataCopy'): void {
  if (dst.count === 0) return;
  const latency = nanosecondsToCycles(profile, profile.copyInNs.value);
  core.issue(INBOUND[name], { dst, sources: [src] }, latency, busBytes(src));
  core.machine.counters.bytesIn += src.count * widthOf(src.dtype);
}

export function copyOut({ core, profile, atomic }: Block, dst: View, src: View, name: CopyName = 'DataCopy'): void {
  if (dst.count === 0) return;
  const latency = nanosecondsToCycles(profile, profile.copyOutNs.value);
  if (atomic) core.issue(atomicRow(profile, name, atomic.mode), { dst, sources: [src, dst] }, latency, busBytes(dst));
  else core.issue(OUTBOUND[name], { dst, sources: [src] }, latency, busBytes(dst));
  core.machine.counters.bytesOut += dst.count * widthOf(dst.dtype);
}
