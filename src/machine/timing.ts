// From a trace to a Run's time: each core's totals, and the timeline.
import type { CoreKind, Model } from './model.ts';
import type { Run, RunDetails } from './run.ts';
import { schedule, type Schedule } from './scheduler.ts';
import { positionOf, type Site } from './site.ts';
import { allocateSlices, allocateSpans, setLine, SliceKind, type Lane, type Spans, type Timeline } from './timeline.ts';
import type { Trace } from './trace.ts';

/** More than rounding can move a time by, in cycles. */
const BLUR = 1e-4;

function coreTotals(trace: Trace, { start, end }: Schedule, model: Model, kinds: readonly CoreKind[]): Run['cores'] {
  const busy = new Float64Array(trace.first.length);
  for (let event = 0; event < trace.count; event++) {
    if (trace.kind[event] !== SliceKind.Work) continue;
    // Subtracting two times would blur a whole number of cycles.
    const whole = trace.cycles[event] + trace.latency[event];
    const taken = end[event] - start[event];
    busy[trace.lane[event]] += trace.bus[event] < 0 && Math.abs(taken - whole) < BLUR ? whole : taken;
  }
  const cores = [];
  for (let id = 0, lane = 0; lane < busy.length; id++, lane += trace.pipes) {
    const lasts = [...trace.last.subarray(lane, lane + trace.pipes)].filter((event) => event >= 0);
    if (lasts.length === 0) continue;
    cores.push({
      id,
      cycles: Math.max(...lasts.map((event) => end[event])),
      busy: Object.fromEntries(kinds[id].pipes.map((pipe) => [model.pipes[pipe].name, busy[lane + pipe]])),
    });
  }
  return cores;
}

/** Calls that did no work are left out, so `indexOf` maps a trace's span to its place in the result. */
function spansOf(trace: Trace, schedule: Schedule, files: string[]): { spans: Spans; indexOf: Int32Array } {
  const indexOf = new Int32Array(trace.spans.length).fill(-1);
  const isWork = (event: number): boolean => trace.span[event] >= 0 && trace.kind[event] === SliceKind.Work;
  let count = 0;
  for (let event = 0; event < trace.count; event++) {
    if (isWork(event) && indexOf[trace.span[event]] < 0) indexOf[trace.span[event]] = count++;
  }
  const spans = allocateSpans(count);
  spans.start.fill(Infinity);
  trace.spans.forEach(({ name, site, core }, span) => {
    if (indexOf[span] < 0) return;
    spans.name[indexOf[span]] = trace.nameIndex(name);
    setLine(spans, indexOf[span], positionOf(site), files);
    spans.core[indexOf[span]] = core;
  });
  for (let event = 0; event < trace.count; event++) {
    if (!isWork(event)) continue;
    const at = indexOf[trace.span[event]];
    spans.start[at] = Math.min(spans.start[at], schedule.start[event]);
    spans.end[at] = Math.max(spans.end[at], schedule.end[event]);
  }
  return { spans, indexOf };
}

function drawingOf(trace: Trace, schedule: Schedule): Pick<Timeline, 'lanes' | 'names' | 'files' | 'slices' | 'spans'> {
  const sliceOf = new Int32Array(trace.count).fill(-1);
  const lanes: Lane[] = [];
  let count = 0;
  trace.first.forEach((head, lane) => {
    const first = count;
    for (let event = head; event >= 0; event = trace.next[event]) {
      if (schedule.end[event] > schedule.start[event]) sliceOf[event] = count++;
    }
    const core = Math.floor(lane / trace.pipes);
    if (count > first) lanes.push({ core, pipe: lane % trace.pipes, first, count: count - first });
  });

  const files: string[] = [];
  const { spans, indexOf } = spansOf(trace, schedule, files);
  const slices = allocateSlices(count);
  sliceOf.forEach((slice, event) => {
    if (slice < 0) return;
    slices.start[slice] = schedule.start[event];
    slices.end[slice] = schedule.end[event];
    slices.kind[slice] = trace.kind[event];
    slices.name[slice] = trace.name[event];
    setLine(slices, slice, positionOf(trace.site[event] as Site), files);
    slices.amount[slice] = trace.amount[event];
    const cause = schedule.cause[event];
    if (cause >= 0 && cause !== event) slices.cause[slice] = sliceOf[cause];
    if (trace.span[event] >= 0) slices.span[slice] = indexOf[trace.span[event]];
  });
  return { lanes, names: [...trace.names], files, slices, spans };
}

/** Apart from the machine, so that a Run keeps no more alive than its displays need. */
export function timeTrace(
  trace: Trace,
  model: Model,
  kinds: readonly CoreKind[],
  names?: Timeline['cores'],
): Pick<Run, 'cores' | 'cycles'> & { details: RunDetails; times: Schedule } {
  const times = schedule(trace, model);
  const cores = coreTotals(trace, times, model, kinds);
  const cycles = Math.max(times.launched, ...cores.map((core) => core.cycles));
  const pipes = model.pipes.map(({ name, role, description }) => ({ name, role, description }));
  const device = { clockMHz: model.clockMHz, coreLabel: 'Core', pipes, ...(names && { cores: names }) };
  const timeline = (): Timeline => ({ ...device, cycles, ...drawingOf(trace, times) });
  return { cores, cycles, times, details: { ...device, card: model.card, timeline } };
}
