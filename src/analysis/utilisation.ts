import type { Lane, Pipe, Timeline } from '../machine/timeline.ts';
import type { TimedRun } from './schema/time.ts';
import { coreIdentity, shortKind } from './words.ts';

/** The indices of each core's lanes, by core. */
export function lanesByCore(lanes: readonly Lane[]): Map<number, number[]> {
  const cores = new Map<number, number[]>();
  lanes.forEach(({ core }, index) => cores.set(core, [...(cores.get(core) ?? []), index]));
  return cores;
}

export function shareOfRun(cycles: number, timeline: Timeline): number {
  return timeline.cycles > 0 ? cycles / timeline.cycles : 0;
}

/** The cycles before any core starts, which are the launch's own cost. */
export function launchCycles({ lanes, slices }: Timeline): number {
  const starts = lanes.filter(({ count }) => count > 0).map(({ first }) => slices.start[first]);
  return starts.length > 0 ? Math.min(...starts) : 0;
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
