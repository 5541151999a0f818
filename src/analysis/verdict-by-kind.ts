// What bounds a run that has cube cores. Kinds of core do different work, so each is compared only with its own kind.
// And a cube core's copies go between different memories at once, so each pipe is judged by itself.
import { listOf } from '../numeric/arguments.ts';
import type { CoreWait, TimedRun } from './schema/time.ts';
import { coresByKind, launchCycles, pipeUtilisation, shareOfRun, type PipeUse } from './utilisation.ts';
import { coreTimes, DOMINANT, IDLE, meanOf, NOTABLE, unevenSplit, type CoreTimes, type Verdict } from './verdict.ts';
import { capitalise, formatShare } from './words.ts';

type Measured = Pick<TimedRun, 'timeline' | 'busy' | 'waits'>;

/** What a run is bound by when this pipe is its busiest. */
const BOUNDS: Readonly<Record<string, string>> = {
  S: 'scalar work',
  MTE2: 'reading global memory',
  MTE3: 'writing global memory',
  MTE1: 'copies from L1 to L0',
  FIX: 'copies out of L0C',
  M: 'the cube',
  V: 'vector work',
};

const PIPES_NAMED = 4;
/** A part of the run below this is not worth a clause. */
const SLIGHT = 0.02;
/** Pipes take turns when together they are busy for no more than this multiple of the time in which any works. */
const NO_OVERLAP = 1.1;

/** The cores of one kind. `work` and `stalled` are parts of the run, averaged over them. */
interface Side {
  kind: string;
  cores: CoreTimes[];
  work: number;
  stalled: number;
  /** The busiest first. */
  pipes: PipeUse[];
}

const total = (parts: readonly { share: number }[]): number => parts.reduce((sum, { share }) => sum + share, 0);

/** The side with the busiest core comes first. */
function sidesOf(run: Measured): Side[] {
  const { timeline } = run;
  const [times, uses] = [coreTimes(timeline), pipeUtilisation(run)];
  const most = ({ cores }: Side): number => Math.max(...cores.map((core) => core.work));
  return [...coresByKind(timeline)]
    .map(([kind, ids]) => {
      const cores = times.filter(({ core }) => ids.includes(core));
      return {
        kind,
        cores,
        work: shareOfRun(meanOf(cores, 'work'), timeline),
        stalled: total(run.waits.filter((wait) => wait.kind === kind)),
        pipes: uses.filter((use) => use.kind === kind).sort((a, b) => b.share - a.share),
      };
    })
    .sort((a, b) => most(b) - most(a));
}

/** "for the cube cores", or "for each other": whichever a side waits for longer. */
function whom({ kind }: Side, waits: readonly CoreWait[]): string {
  const own = waits.filter((wait) => wait.kind === kind && wait.awaited);
  const across = own.filter((wait) => wait.awaited!.kind !== kind);
  if (own.length === 0) return 'for other cores';
  return total(across) >= total(own) / 2 ? `for the ${across[0].awaited!.kind}s` : 'for each other';
}

function sideText(side: Side, waits: readonly CoreWait[]): string {
  const waiting = side.stalled > SLIGHT ? `, and wait ${formatShare(side.stalled)} ${whom(side, waits)}` : '';
  return `the ${side.kind}s work ${formatShare(side.work)} of the time${waiting}`;
}

/** "M is busy 87% of the time, MTE2 60% and MTE1 35%". */
function pipesText({ pipes: [first, ...rest] }: Side): string {
  const others = rest
    .filter(({ share }) => share > SLIGHT)
    .slice(0, PIPES_NAMED - 1)
    .map(({ pipe, share }) => `${pipe.name} ${formatShare(share)}`);
  const lead = `${first.pipe.name} is busy ${formatShare(first.share)} of the time`;
  return others.length > 0 ? `${lead}, ${listOf(others, 'and')}` : lead;
}

function takesTurns({ pipes, work }: Side): boolean {
  const units = pipes.filter(({ pipe }) => pipe.role !== 'scalar');
  return total(units.slice(1)) > NOTABLE * work && total(units) < NO_OVERLAP * work;
}

/** The launch's cores of this kind that have no slice at all. */
function idleCores({ cores: names = [] }: Measured['timeline'], { kind, cores }: Side): CoreTimes[] {
  const isIdle = (core: number): boolean => names[core].kind === kind && !cores.some((each) => each.core === core);
  return [...names.keys()]
    .filter(isIdle)
    .map((core) => ({ core, memory: 0, compute: 0, scalar: 0, work: 0, barrier: 0 }));
}

export function verdictByKind(run: Measured): Verdict {
  const { timeline, waits } = run;
  const sides = sidesOf(run);
  const [lead, ...others] = sides;
  if (!(lead?.work > 0)) return IDLE;
  const uneven = unevenSplit(timeline, [...lead.cores, ...idleCores(timeline, lead)]);
  if (uneven) return uneven;

  const launch = shareOfRun(launchCycles(timeline), timeline);
  const [busiest] = lead.pipes;
  const launchText = `the launch takes ${formatShare(launch)}`;
  const sentences = (...all: (string | false)[]): string =>
    all.flatMap((text) => (text ? `${capitalise(text)}.` : [])).join(' ');
  const rest = others.map((side) => sideText(side, waits));
  const where = others.length > 0 ? `on the ${lead.kind}s ` : '';
  if (launch > DOMINANT) {
    const cause = `bound by the launch, which takes ${formatShare(launch)} of so short a run`;
    return { bound: 'launch', verdict: sentences(cause, where + pipesText(lead), ...rest) };
  }
  if (lead.stalled > busiest.share) {
    const cause = `bound by waiting: ${sideText(lead, waits)}`;
    return { bound: 'barriers', verdict: sentences(cause, ...rest, launch > NOTABLE && launchText) };
  }
  const turns = takesTurns(lead) ? ', and they take turns' : '';
  const isDominant = busiest.share >= DOMINANT * (1 - launch);
  const cause = isDominant ? (BOUNDS[busiest.pipe.name] ?? busiest.pipe.description) : 'no one pipe';
  return {
    bound: busiest.pipe.role,
    boundPipe: busiest.name,
    verdict: sentences(
      `bound by ${cause}: ${where}${pipesText(lead)}${turns}`,
      lead.stalled > NOTABLE && `the ${lead.kind}s wait ${formatShare(lead.stalled)} ${whom(lead, waits)}`,
      ...rest,
      launch > NOTABLE && launchText,
    ),
  };
}
