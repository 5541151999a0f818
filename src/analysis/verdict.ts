// What a run is bound by, read from its trace.
import { SliceKind, type Pipe, type Timeline } from '../machine/timeline.ts';
import { listOf } from '../numeric/arguments.ts';
import type { TimedRun } from './schema/time.ts';
import { coveredCycles, lanesByCore, shareOfRun } from './utilisation.ts';
import { coreName, coreNoun, formatShare, formatTime } from './words.ts';

type Role = Pipe['role'];
const ROLES: readonly Role[] = ['memory', 'compute', 'scalar'];
const ROLE_NAMES: Readonly<Record<Role, string>> = { memory: 'memory', compute: 'compute', scalar: 'scalar work' };

/** The split is uneven when the average core works less than this part of the busiest one's time. */
const EVEN = 0.75;
/** Or when the others work less than this part of it, which is the test that two or three cores can fail. */
const EVEN_OTHERS = 0.65;
/** Below this part of the time, even the busiest kind of work is not the whole story. */
export const DOMINANT = 0.5;
/** A second cause is named from this part of the time. */
export const NOTABLE = 0.15;

export type CoreTimes = Record<Role | 'work' | 'barrier', number> & { core: number };

export function coreTimes({ lanes, pipes, slices }: Timeline): CoreTimes[] {
  return [...lanesByCore(lanes)].map(([core, indices]) => {
    const own = indices.map((index) => lanes[index]);
    const busy = (role: Role): number =>
      coveredCycles(
        slices,
        own.filter((lane) => pipes[lane.pipe].role === role),
        SliceKind.Work,
      );
    return {
      core,
      memory: busy('memory'),
      compute: busy('compute'),
      scalar: busy('scalar'),
      work: coveredCycles(slices, own, SliceKind.Work),
      barrier: coveredCycles(slices, own, SliceKind.Barrier),
    };
  });
}

export type Verdict = Pick<TimedRun, 'bound' | 'boundPipe' | 'verdict'>;

export const IDLE: Verdict = { bound: 'idle', verdict: 'No core did any work that takes modelled time.' };

export function meanOf(cores: readonly CoreTimes[], key: keyof CoreTimes): number {
  return cores.reduce((sum, core) => sum + core[key], 0) / cores.length;
}

/** The verdict, if these cores, which are all of one kind, share their work unevenly. */
export function unevenSplit(timeline: Timeline, cores: readonly CoreTimes[]): Verdict | undefined {
  const busiest = cores.reduce((a, b) => (b.work > a.work ? b : a));
  const mean = meanOf(cores, 'work');
  const rest = (mean * cores.length - busiest.work) / (cores.length - 1);
  if (!(mean < EVEN * busiest.work || rest < EVEN_OTHERS * busiest.work)) return undefined;
  const time = (cycles: number): string => formatTime(cycles / timeline.clockMHz);
  const kind = timeline.cores ? ` ${timeline.cores[busiest.core].kind}` : '';
  const others = cores.length === 2 ? `the other${kind} for` : `the other${kind}s on average for`;
  return {
    bound: 'uneven',
    verdict: `Unevenly split: ${coreName(timeline, busiest.core)} works for ${time(busiest.work)}, and ${others} ${time(rest)}.`,
  };
}

/** For a run whose cores are all alike. */
export function verdictOf(timeline: Timeline): Verdict {
  const cores = coreTimes(timeline);
  const mean = (key: keyof CoreTimes): number => meanOf(cores, key);
  if (!(mean('work') > 0)) return IDLE;
  const share = (key: keyof CoreTimes): string => formatShare(shareOfRun(mean(key), timeline));
  const noun = coreNoun(timeline.coreLabel);

  const busiest = cores.reduce((a, b) => (b.work > a.work ? b : a));
  const uneven = unevenSplit(timeline, cores);
  if (uneven) return uneven;

  const [first, second] = ROLES.toSorted((a, b) => mean(b) - mean(a));
  // A pipe may sit at a barrier while another still works, and that time is not lost.
  const stalled =
    cores.reduce((sum, core) => sum + Math.min(core.barrier, timeline.cycles - core.work), 0) / cores.length;
  const waiting = formatShare(shareOfRun(stalled, timeline));
  if (stalled > mean(first)) {
    return {
      bound: 'barriers',
      verdict: `Bound by barriers: the ${noun}s wait for each other ${waiting} of the time, and work ${share('work')} of it.`,
    };
  }

  const used = new Set(timeline.lanes.map((lane) => timeline.pipes[lane.pipe]));
  const pipesOf = (role: Role): string =>
    listOf(timeline.pipes.filter((pipe) => pipe.role === role && used.has(pipe)).map((pipe) => pipe.name));
  const clauses = [`${pipesOf(first)} is busy ${share(first)} of the time`];
  if (mean(second) > 0) clauses.push(`${pipesOf(second)} ${share(second)}`);
  const overlap = mean('memory') + mean('compute') + mean('scalar') - mean('work');
  const idlest = cores.reduce((a, b) => (b.work < a.work ? b : a));
  let tail = '';
  if (stalled > NOTABLE * timeline.cycles) tail = `; barriers take ${waiting}`;
  else if (idlest.work < DOMINANT * busiest.work) {
    tail = `; ${noun} ${idlest.core} works only ${formatShare(shareOfRun(idlest.work, timeline))} of the time`;
  } else if (mean('work') < DOMINANT * timeline.cycles) tail = '; the rest is launch time and waiting';
  else if (mean(second) > NOTABLE * timeline.cycles && overlap < 0.1 * mean(second)) tail = ', and they take turns';
  return { bound: first, verdict: `Bound by ${ROLE_NAMES[first]}: ${clauses.join(', ')}${tail}.` };
}
