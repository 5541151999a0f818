// One slice of a timeline, as facts for a tooltip or a sentence.
import type { TimedRun } from '../../../analysis/schema/time.ts';
import { capitalise, coreName, counted, formatFigure, formatTime, workUnit } from '../../../analysis/words.ts';
import { formatBytes } from '../../../limits.ts';
import type { SourceLine } from '../../../machine/source-line.ts';
import { laneOf, lineAt, SliceKind } from '../../../machine/timeline.ts';
import type { TipContent } from '../parts/Tip.tsx';
import type { Layout, Track } from './layout.ts';
import type { View } from './view.ts';

/** It outlives a layout, so it names its track instead of holding it. */
export interface Slice extends Pick<Track, 'run' | 'core' | 'pipe' | 'slices'> {
  readonly index: number;
}

export function trackOf({ tracks }: Layout, slice: Slice): Track | undefined {
  return tracks.find(({ run, core, pipe }) => run === slice.run && core === slice.core && pipe === slice.pipe);
}

/** In cycles. A library call's are its own, even where it is drawn cut. */
function cyclesOf({ run, pipe, slices, index }: Slice): [start: number, end: number] {
  const [table, i] = pipe === undefined ? [run.timeline.spans, slices.span[index]] : [slices, index];
  return [table.start[i], table.end[i]];
}

export function timeOf(slice: Slice): View {
  const [from, to] = cyclesOf(slice).map((cycles) => cycles / slice.run.timeline.clockMHz);
  return { from, to };
}

export function nameOf({ run, slices, index }: Slice): string {
  const name = run.timeline.names[slices.name[index]];
  if (slices.kind[index] === SliceKind.Work) return name;
  const waiting = slices.kind[index] === SliceKind.Wait ? 'Waiting' : 'Waiting for other cores';
  // A wait is named after its call, such as DeQue. Where the kernel made no call, the name is a phrase.
  return name.includes(' ') ? `${waiting} (${name[0].toLowerCase()}${name.slice(1)})` : `${waiting} in ${name}`;
}

export const sourceOf = ({ run, slices, index }: Slice): SourceLine => lineAt(run.timeline, slices, index);

export function placeOf({ run: { timeline }, core, pipe }: Slice): string {
  return `${capitalise(coreName(timeline, core))}, ${pipe === undefined ? 'library call' : timeline.pipes[pipe].name}`;
}

function sliceOf(run: TimedRun, index: number): Slice | undefined {
  const { slices } = run.timeline;
  const lane = laneOf(run.timeline, index);
  return lane && { run, core: lane.core, pipe: lane.pipe, slices, index };
}

/** What a wait waited for. */
export function causeOf({ run, slices, index }: Slice): Slice | undefined {
  return sliceOf(run, slices.cause[index]);
}

export function factsOf(slice: Slice): TipContent['rows'] {
  const { run, pipe, slices, index } = slice;
  const { pipes, names, spans, clockMHz } = run.timeline;
  const [start, end] = cyclesOf(slice);
  const microseconds = (end - start) / clockMHz;
  const facts = [
    { name: 'Starts at', value: formatTime(start / clockMHz, 6) },
    { name: 'Takes', value: `${formatTime(microseconds)}, ${counted(Math.round(end - start), 'cycle')}` },
  ];
  if (pipe === undefined) return facts;
  const amount = slices.amount[index];
  if (amount > 0 && pipes[pipe].role === 'memory') {
    facts.push({ name: 'Moves', value: `${formatBytes(amount)}, ${formatFigure(amount / microseconds / 1000)} GB/s` });
  } else if (amount > 0) facts.push({ name: 'Works on', value: counted(amount, workUnit(pipes[pipe])) });
  if (slices.span[index] >= 0) facts.push({ name: 'Part of', value: names[spans.name[slices.span[index]]] });
  return facts;
}

export function tipOf(slice: Slice): TipContent {
  const cause = causeOf(slice);
  const { file, line } = sourceOf(slice);
  return {
    title: nameOf(slice),
    rows: [
      { name: 'On', value: placeOf(slice) },
      ...factsOf(slice),
      ...(cause ? [{ name: 'Waits for', value: `${nameOf(cause)} (${placeOf(cause)})` }] : []),
      ...(line > 0 ? [{ name: 'Line', value: file ? `${line} of ${file}` : String(line) }] : []),
    ],
  };
}
