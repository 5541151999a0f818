// A device profile as the machine takes it.
import type { AccessCost, CacheModel, Model } from '../../machine/model.ts';
import type { Figure } from '../../machine/profile.ts';
import { cardOf } from './card.ts';
import type { Profile } from './devices.ts';
import { coreGBps, LINE_BYTES, ROW_CYCLES, SECTOR_BYTES, type AccessTimes } from './memory-system.ts';
import { pipesOf } from './pipes.ts';
import { raceFix } from './race-advice.ts';

/** Between L2 and memory. */
export const GLOBAL_BUS = 0;
const L2_BUS = 1;

function nanosecondsToCycles(profile: Profile, nanoseconds: number): number {
  return (nanoseconds * profile.clockMHz.value) / 1000;
}

const bytesPerCycle = (profile: Profile, GBps: Figure): number => GBps.value / nanosecondsToCycles(profile, 1);

/** For a planner: about how many cycles a run of copies takes, while `cores` cores do the same and L2 has none of it. */
export function estimateCopies(
  profile: Profile,
  way: 'in' | 'out',
  copies: number,
  bytes: number,
  cores: number,
): number {
  const { memory } = profile;
  const [access, shared] = way === 'in' ? (['miss', memory.readGBps] as const) : (['write', memory.l2GBps] as const);
  const streaming = bytes / Math.min(coreGBps(memory, access), shared.value / cores);
  const waiting = memory[access].value.latencyNs;
  return copies * memory.setupCycles.value + nanosecondsToCycles(profile, waiting + streaming);
}

function cacheOf(profile: Profile): CacheModel {
  const { memory } = profile;
  const costOf = ({ value }: Figure<AccessTimes>): AccessCost => ({
    cycles: nanosecondsToCycles(profile, value.eachNs),
    latency: nanosecondsToCycles(profile, value.latencyNs),
  });
  return {
    bytes: memory.l2MiB.value * 2 ** 20,
    lineBytes: LINE_BYTES,
    sectorBytes: SECTOR_BYTES,
    bus: L2_BUS,
    read: costOf(memory.read),
    miss: costOf(memory.miss),
    write: costOf(memory.write),
    rowCycles: ROW_CYCLES,
    portBytesPerCycle: bytesPerCycle(profile, memory.portGBps),
    writeWeight: memory.readGBps.value / memory.writeGBps.value,
    widensSplitRows: memory.widensSplitRows.value,
  };
}

export function modelOf(profile: Profile, autoSync: boolean = true, hasCube: boolean = false): Model {
  const { fixedNs, perCoreNs } = profile.launch.value;
  const { readGBps, l2GBps } = profile.memory;
  return {
    card: cardOf(profile),
    clockMHz: profile.clockMHz.value,
    pipes: pipesOf(profile, autoSync, hasCube),
    buses: [readGBps, l2GBps].map((GBps) => ({ bytesPerCycle: bytesPerCycle(profile, GBps) })),
    cache: cacheOf(profile),
    launchCycles: (cores) => Math.round(nanosecondsToCycles(profile, fixedNs + cores * perCoreNs)),
    trailingWait: 'unitFlag',
    barrierCycles: profile.syncAllCycles.value,
    raceFix: (earlier, later) => raceFix(profile, hasCube, earlier, later),
  };
}
