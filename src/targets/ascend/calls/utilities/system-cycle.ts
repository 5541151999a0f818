import { Clock } from '../../../../machine/clock.ts';
import type { Schedule } from '../../../../machine/scheduler.ts';
import { onLine } from '../../../../machine/site.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import type { Family } from '../../devices.ts';
import { perCore } from '../../per-core.ts';
import { UTILITIES_CALLS } from './table.ts';

const resolve = resolverOf(UTILITIES_CALLS);

/** From the call's page in the manual. */
const TICKS_PER_MICROSECOND: Partial<Record<Family, number>> = { A2: 50, 950: 1000 };

/** How far the time between two readings may be from the timeline's before that is reported: a share of it, and one tick. */
const TOLERANCE = 0.05;

const clockOf = perCore((block) => {
  const clock = new Clock(block.core);
  block.core.machine.atEnd.push((times) => checkReadings(block, clock, times));
  return clock;
});

const ticksOf = ({ profile }: Block, cycles: number): number =>
  (cycles / profile.clockMHz.value) * TICKS_PER_MICROSECOND[profile.family]!;

function checkReadings(block: Block, clock: Clock, times: Schedule): void {
  const { core } = block;
  for (const { from, to, ...cycles } of clock.intervals(times)) {
    const [read, scheduled] = [ticksOf(block, cycles.read), ticksOf(block, cycles.scheduled)];
    if (Math.abs(read - scheduled) <= 1 + TOLERANCE * scheduled) continue;
    core.report({ code: 'clock-differs', site: to, otherSite: from }, () => {
      const since = from === undefined ? 'the launch began' : `its reading${onLine(from)}`;
      const counts = `GetSystemCycle on ${core.label} counts ${Math.round(read)} ticks since ${since}`;
      const cause = 'A reading knows nothing of the other cores, nor of what earlier copies have left in L2.';
      return `${counts}, and the timeline has ${Math.round(scheduled)}. ${cause} Take the time from the timeline.`;
    });
  }
}

/**
 * The modelled time since the launch began, in ticks: 50 to a microsecond on A2 and A3, and 1000 on the 950. It is read on
 * the scalar pipe, so put `PipeBarrier(PIPE_ALL)` before it. It times the core as if it were alone, and warns where the
 * time between its readings is not the timeline's. Do not compare the readings of different cores.
 */
export function GetSystemCycle(...args: []): number {
  const { block, name } = resolve('GetSystemCycle', args);
  return Math.floor(ticksOf(block, clockOf(block).read(name, block.profile.getValueCycles.value)));
}
