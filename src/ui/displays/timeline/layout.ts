// Where each core's lanes lie on the canvas, in CSS pixels.
import type { TimedRun } from '../../../analysis/schema/time.ts';
import { lanesByCore } from '../../../analysis/utilisation.ts';
import { allocateSlices, groupOf, hasGroups, type Slices, type Timeline } from '../../../machine/timeline.ts';

/** One row: a pipe of a core, or with no `pipe` that core's library calls. */
export interface Track {
  readonly run: TimedRun;
  readonly core: number;
  readonly pipe?: number;
  readonly slices: Slices;
  readonly first: number;
  readonly count: number;
  /** Busy cycles. */
  readonly busy: number;
  readonly top: number;
  readonly height: number;
}

export interface Layout {
  readonly height: number;
  readonly laneHeight: number;
  /** Between two cores. */
  readonly gap: number;
  /** Lanes would be hairlines, so each core is one row, shared at each moment by the pipes that work. */
  readonly isMerged: boolean;
  readonly tracks: readonly Track[];
  readonly cores: readonly { run: TimedRun; core: number; top: number; height: number; tracks: readonly Track[] }[];
  readonly runs: readonly { run: TimedRun; top: number; bottom: number }[];
}

/** The first and last group on show. A core that works alone is a group of its own. */
export type CoreRange = readonly [number, number];

export const RUN_HEADING = 22;
/** Lanes this tall have room for text. */
export const LABELLED = 11;
const TALLEST = 18;
/** Room for a rule between two groups of cores. */
const GROUP_GAP = 3;
/** Fits a laptop's screen, with the figure's heading. */
const SCREEN = 630;

const CALLS = new WeakMap<Timeline, { slices: Slices; cores: Map<number, { first: number; count: number }> }>();

/** Library calls in the form of slices, so that they are drawn and picked alike. One that overlaps the last is cut. */
function callsOf(timeline: Timeline): NonNullable<ReturnType<typeof CALLS.get>> {
  if (CALLS.has(timeline)) return CALLS.get(timeline)!;
  const { spans } = timeline;
  const order = Uint32Array.from(spans.start.keys()).sort(
    (a, b) => spans.core[a] - spans.core[b] || spans.start[a] - spans.start[b],
  );
  const slices = allocateSlices(order.length);
  const cores = new Map<number, { first: number; count: number }>();
  order.forEach((span, i) => {
    const own = cores.get(spans.core[span]) ?? { first: i, count: 0 };
    cores.set(spans.core[span], own);
    slices.start[i] = Math.max(spans.start[span], own.count++ > 0 ? slices.end[i - 1] : 0);
    slices.end[i] = Math.max(spans.end[span], slices.start[i]);
    slices.name[i] = spans.name[span];
    slices.line[i] = spans.line[span];
    slices.file[i] = spans.file[span];
    slices.span[i] = span;
  });
  CALLS.set(timeline, { slices, cores });
  return { slices, cores };
}

export function isInRange(timeline: Timeline, core: number, range: CoreRange | undefined): boolean {
  const group = groupOf(timeline, core);
  return !range || (group >= range[0] && group <= range[1]);
}

/** Whether a core is the first of a group of several. */
export function leadsGroup(timeline: Timeline, core: number): boolean {
  return hasGroups(timeline) && groupOf(timeline, core) !== groupOf(timeline, core - 1);
}

export function layoutOf(runs: readonly TimedRun[], range: CoreRange | undefined): Layout {
  const shown = runs.map((run) =>
    [...lanesByCore(run.timeline.lanes)].filter(([core]) => isInRange(run.timeline, core, range)),
  );
  const coreCount = shown.flat().length;
  const laneCount = shown.flat().reduce((sum, [, lanes]) => sum + lanes.length, 0);
  const heading = runs.length > 1 || runs[0].label ? RUN_HEADING : 0;
  const isRuled = (i: number, n: number): boolean => n > 0 && leadsGroup(runs[i].timeline, shown[i][n][0]);
  const rules = shown.flatMap((own, i) => own.filter((_, n) => isRuled(i, n))).length;
  const room = SCREEN - heading * runs.length - Math.min(SCREEN / 4, GROUP_GAP * rules);
  const callRows = runs.reduce((sum, run, i) => sum + (run.timeline.spans.start.length > 0 ? shown[i].length : 0), 0);
  const heightFor = (rows: number, gap: number): number =>
    Math.min(TALLEST, Math.floor((room - gap * coreCount) / rows));
  const hasCalls = heightFor(laneCount + callRows, 6) >= LABELLED;
  const isMerged = heightFor(laneCount, 1) < 2;
  // Past two screens of one-pixel cores, neighbours share a row of pixels.
  const pitch = Math.min(5, Math.floor(room / coreCount)) || Math.min(1, (2 * SCREEN) / coreCount);
  const gap = isMerged ? Number(pitch >= 4) : hasCalls ? 6 : heightFor(laneCount, 4) >= 5 ? 4 : 1;
  const laneHeight = isMerged ? 1 : heightFor(laneCount + (hasCalls ? callRows : 0), gap);

  const tracks: Track[] = [];
  const cores: Layout['cores'][number][] = [];
  let top = 0;
  const add = (track: Omit<Track, 'top' | 'height'>): void => {
    tracks.push({ ...track, top, height: isMerged ? pitch - gap : laneHeight });
    if (!isMerged) top += laneHeight;
  };
  const blocks = runs.map((run, i) => {
    const { timeline } = run;
    const runTop = top;
    top += heading;
    for (const [n, [core, lanes]] of shown[i].entries()) {
      if (isRuled(i, n)) top += GROUP_GAP;
      const [coreTop, firstTrack] = [top, tracks.length];
      const calls = hasCalls ? callsOf(timeline) : undefined;
      const own = calls?.cores.get(core);
      if (calls && own) add({ run, core, slices: calls.slices, ...own, busy: 0 });
      for (const lane of lanes) add({ run, ...timeline.lanes[lane], slices: timeline.slices, busy: run.busy[lane] });
      if (isMerged) top += pitch - gap;
      cores.push({ run, core, top: coreTop, height: top - coreTop, tracks: tracks.slice(firstTrack) });
      top += gap;
    }
    return { run, top: runTop, bottom: top };
  });
  return { height: Math.max(1, Math.ceil(top)), laneHeight, gap, isMerged, tracks, cores, runs: blocks };
}

/** The track at a height, or all of a merged core's. */
export function tracksAt({ cores, isMerged }: Layout, y: number): readonly Track[] {
  const core = cores.findLast(({ top }) => top <= y);
  if (!core || y > core.top + core.height + 1) return [];
  return isMerged ? core.tracks : core.tracks.filter(({ top }) => top <= y).slice(-1);
}

/** The first of a track's slices that ends after `cycle`, or one past its last. */
export function firstAfter({ slices, first, count }: Track, cycle: number): number {
  let [low, high] = [first, first + count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (slices.end[middle] > cycle) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The slice at `cycle`, or else the nearest within `reach` cycles. */
export function sliceAt(track: Track, cycle: number, reach: number): number | undefined {
  const { start, end } = track.slices;
  const next = firstAfter(track, cycle);
  const ahead = next < track.first + track.count ? start[next] - cycle : Infinity;
  const behind = next > track.first ? cycle - end[next - 1] : Infinity;
  if (Math.min(ahead, behind) > reach || track.count === 0) return undefined;
  return ahead <= behind ? next : next - 1;
}
