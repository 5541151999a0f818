// Timelines in the Trace Event Format, which Perfetto and chrome://tracing open. Each core is a process, and each of
// its pipes a thread.
import type { TimedRun } from '../analysis/schema/time.ts';
import { capitalise, coreName, workUnit } from '../analysis/words.ts';
import { groupOf, hasGroups, laneOf, lineAt, SliceKind, type Timeline } from '../machine/timeline.ts';

type TracedRun = Pick<TimedRun, 'label' | 'timeline'>;

const CATEGORIES = { [SliceKind.Work]: 'work', [SliceKind.Wait]: 'wait', [SliceKind.Barrier]: 'barrier' } as const;
const EVENTS_A_PIECE = 8192;

/**
 * `ts` and `dur` are microseconds. Perfetto works in nanoseconds and drops slices that overlap, so both ends are
 * rounded to a nanosecond before one is taken from the other.
 */
function interval(start: number, end: number, clockMHz: number): { ts: number; dur: number } {
  const [from, to] = [start, end].map((cycles) => Math.round((1000 * cycles) / clockMHz));
  return { ts: from / 1000, dur: (to - from) / 1000 };
}

function* named(kind: 'process' | 'thread', ids: { pid: number; tid?: number }, name: string): Generator<object> {
  yield { ph: 'M', name: `${kind}_name`, ...ids, args: { name } };
  yield { ph: 'M', name: `${kind}_sort_index`, ...ids, args: { sort_index: ids.tid ?? ids.pid } };
}

/** Calls on one core may overlap without nesting, which a thread cannot show, so each takes the first free thread. */
function* callEvents(timeline: Timeline, pids: Map<number, number>, newId: () => number): Generator<object> {
  const { spans, names, clockMHz } = timeline;
  const threads = new Map<number, { tid: number; freeAt: number }[]>([...pids.keys()].map((core) => [core, []]));
  for (const i of [...spans.start.keys()].sort((a, b) => spans.start[a] - spans.start[b])) {
    const [pid, own] = [pids.get(spans.core[i]), threads.get(spans.core[i])];
    if (pid === undefined || !own) continue;
    let thread = own.find(({ freeAt }) => freeAt <= spans.start[i]);
    if (!thread) {
      own.push((thread = { tid: newId(), freeAt: 0 }));
      yield* named('thread', { pid, tid: thread.tid }, 'Library calls');
    }
    thread.freeAt = spans.end[i];
    const time = interval(spans.start[i], spans.end[i], clockMHz);
    const args = { ...lineAt(timeline, spans, i), line: spans.line[i] || undefined };
    yield { ph: 'X', name: names[spans.name[i]], cat: 'call', pid, tid: thread.tid, ...time, args };
  }
}

function processName(timeline: Timeline, core: number): string {
  const name = capitalise(coreName(timeline, core));
  return hasGroups(timeline) ? `${name} (group ${groupOf(timeline, core)})` : name;
}

/** For a wait for other cores, the work that ended it. */
function awaitedText(timeline: Timeline, slice: number): string | undefined {
  const { slices, names, pipes } = timeline;
  const cause = slices.cause[slice];
  const lane = slices.kind[slice] === SliceKind.Barrier ? laneOf(timeline, cause) : undefined;
  return lane && `${names[slices.name[cause]]} (${coreName(timeline, lane.core)}, ${pipes[lane.pipe].name})`;
}

function* runEvents({ label, timeline }: TracedRun, newId: () => number): Generator<object> {
  const { lanes, pipes, names, slices, clockMHz } = timeline;
  const pids = new Map<number, number>();
  for (const { core, pipe, first, count } of lanes) {
    if (!pids.has(core)) {
      pids.set(core, newId());
      yield* named('process', { pid: pids.get(core)! }, `${label ? `${label}: ` : ''}${processName(timeline, core)}`);
    }
    const ids = { pid: pids.get(core)!, tid: newId() };
    yield* named('thread', ids, pipes[pipe].name);
    const unit = `${workUnit(pipes[pipe])}s`;
    for (let i = first; i < first + count; i++) {
      const cat = CATEGORIES[slices.kind[i] as keyof typeof CATEGORIES];
      const name = cat === 'work' ? names[slices.name[i]] : `wait: ${names[slices.name[i]]}`;
      const args = {
        ...lineAt(timeline, slices, i),
        line: slices.line[i] || undefined,
        [unit]: slices.amount[i] || undefined,
        waitsFor: awaitedText(timeline, i),
      };
      yield { ph: 'X', name, cat, ...ids, ...interval(slices.start[i], slices.end[i], clockMHz), args };
    }
  }
  yield* callEvents(timeline, pids, newId);
}

/** The file's bytes. They are built in pieces, since millions of events are longer than a string may be. */
export function chromeTrace(runs: readonly TracedRun[]): Uint8Array {
  const encoder = new TextEncoder();
  const pieces = [
    encoder.encode('{"displayTimeUnit":"ns","otherData":{"times":"modelled by Kernelscope"},"traceEvents":['),
  ];
  let lines: string[] = [];
  // Trace viewers take a thread id to be unique over all processes, as an operating system's is.
  let id = 0;
  let separator = '\n';
  for (const run of runs) {
    for (const event of runEvents(run, () => ++id)) {
      lines.push(separator, JSON.stringify(event));
      separator = ',\n';
      if (lines.length < 2 * EVENTS_A_PIECE) continue;
      pieces.push(encoder.encode(lines.join('')));
      lines = [];
    }
  }
  pieces.push(encoder.encode(`${lines.join('')}\n]}\n`));
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
  return bytes;
}
