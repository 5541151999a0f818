import type { Lane, Pipe, Slices, Timeline } from '../machine/timeline.ts';
import type { TimedRun } from './schema/time.ts';
import { coreIdentity, shortKind } from './words.ts';

/** The indices of each core's lanes, by core. */
export function lanesByCore(lanes: readonly Lane[]): Map<number, number[]> {
  const cores = new Map<number, number[]>();
  lanes.forEach(({ core }, index) => cores.set(core, [...(cores.get(core) ?? []), index]));
  return cores;
}

/**
 * Cycles in which at least one of the lanes has a slice of this kind. `onPiece` hears of that time in pieces, which
 * ascend and do not overlap.
 */
export function coveredCycles(
  { start, end, kind }: Slices,
  lanes: readonly Lane[],
  wanted: number,
  onPiece?: (from: number, to: number) => void,
): number {
  const next = lanes.map((lane) => lane.first);
  const stop = lanes.map((lane) => lane.first + lane.count);
  let covered = 0;
  for (let reached = 0; ;) {
    let earliest = -1;
    for (let n = 0; n < next.length; n++) {
      while (next[n] < stop[n] && kind[next[n]] !== wanted) next[n]++;
      if (next[n] < stop[n] && (earliest < 0 || start[next[n]] < start[next[earliest]])) earliest = n;
    }
    if (earliest < 0) return covered;
    const i = next[earliest]++;
    if (end[i] <= reached) continue;
    onPiece?.(Math.max(start[i], reached), end[i]);
    covered += end[i] - Math.max(start[i], reached);
    reached = end[i];
  }
}

export function shareOfRun(cycles: number, timeline: Timeline): number {
  return timeline.cycles > 0 ? cycles / timeline.cycles : 0;
}

/** The cycles before any core starts, which are the launch's own cost. */
export function launchCycles({ cycles, lanes, slices }: Timeline): number {
  const starts = lanes.filter(({ count }) => count > 0).map(({ first }) => slices.start[first]);
  return Math.min(cycles, ...starts);
}

/** The cores in the timeline, by their kind. */
export function coresByKind(timeline: Timeline): Map<string, number[]> {
  const kinds = new Map<string, number[]>();
  for (const core of new Set(timeline.lanes.map((lane) => lane.core))) {
    const { kind } = coreIdentity(timeline, core);
    kinds.set(kind, [...(kinds.get(kind) ?? []), core]);
  }
  return kinds;
}

export interface PipeUse {
  /** The pipe's name, after the kind of core where the run has several: "MTE2", "cube MTE2". */
  name: string;
  kind: string;
  pipe: Pipe;
  index: number;
  share: number;
}

/** For each pipe that worked, the part of the run for which it was busy, averaged over the cores of one kind. */
export function pipeUtilisation({ timeline, busy }: Pick<TimedRun, 'timeline' | 'busy'>): PipeUse[] {
  const kinds = coresByKind(timeline);
  return [...kinds].flatMap(([kind, cores]) => {
    const own = new Set(cores);
    return timeline.pipes.flatMap((pipe, index) => {
      const counts = (lane: Lane): boolean => lane.pipe === index && own.has(lane.core);
      const cycles = timeline.lanes.reduce((sum, lane, i) => sum + (counts(lane) ? busy[i] : 0), 0);
      const name = kinds.size > 1 ? `${shortKind(kind)} ${pipe.name}` : pipe.name;
      return cycles > 0 ? [{ name, kind, pipe, index, share: shareOfRun(cycles / cores.length, timeline) }] : [];
    });
  });
}
