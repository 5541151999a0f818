// What timeline sends to the page. The arrays are those of machine/timeline.ts.
import * as v from 'valibot';
import { LIMITS } from '../../limits.ts';
import type { Timeline } from '../../machine/timeline.ts';
import { accuracy } from './accuracy.ts';
import { card, column, count, counters, file, finite, list, real, text } from './basics.ts';

const MOST_LANES = 4096;
const MOST_SLICES = 2 ** 25;

const float64 = column(Float64Array, MOST_SLICES);
const uint32 = column(Uint32Array, MOST_SLICES);
const int32 = column(Int32Array, MOST_SLICES);
const uint16 = column(Uint16Array, MOST_SLICES);

function hasEqualColumns(table: object): boolean {
  return new Set(Object.values(table).map((values: ArrayLike<number>) => values.length)).size === 1;
}

/** Drawing loops over each lane's slices, so the lanes must lie inside the arrays and not repeat them. */
function isConsistent({ lanes, pipes, slices, spans }: Timeline): boolean {
  const total = slices.start.length;
  return (
    hasEqualColumns(slices) &&
    hasEqualColumns(spans) &&
    lanes.every((lane) => lane.pipe < pipes.length && lane.first + lane.count <= total) &&
    lanes.reduce((sum, lane) => sum + lane.count, 0) <= total
  );
}

const timeline: v.GenericSchema<Timeline> = v.pipe(
  v.object({
    clockMHz: v.pipe(finite, v.gtValue(0)),
    cycles: v.pipe(finite, v.minValue(0)),
    coreLabel: text,
    cores: v.optional(list(v.object({ kind: text, number: count, group: count }), MOST_LANES)),
    pipes: list(v.object({ name: text, role: v.picklist(['scalar', 'compute', 'memory']), description: text }), 16),
    lanes: list(v.object({ core: count, pipe: count, first: count, count }), MOST_LANES),
    names: list(text, 2 ** 16),
    files: v.optional(list(text, 2 ** 16)),
    slices: v.object({
      start: float64,
      end: float64,
      kind: column(Uint8Array, MOST_SLICES),
      name: uint16,
      line: uint32,
      file: uint16,
      amount: uint32,
      cause: int32,
      span: int32,
    }),
    spans: v.object({ start: float64, end: float64, core: uint32, name: uint16, line: uint32, file: uint16 }),
  }) as v.GenericSchema<Timeline>,
  v.check(isConsistent),
);

export const MOST_WAITS = 100;

/** The waits of one kind of core, at one line, for one call on other cores. */
const wait = v.object({
  kind: text,
  call: text,
  file,
  line: count,
  /** Absent where no work came before the signal. */
  awaited: v.optional(v.object({ kind: text, pipe: text, call: text, file, line: count })),
  /** The part of the run in which none of the core's pipes worked meanwhile, averaged over the cores of `kind`. */
  share: real,
});
export type CoreWait = v.InferOutput<typeof wait>;

const timedRun = v.object({
  label: text,
  card,
  counters,
  timeline,
  bound: v.picklist(['memory', 'compute', 'scalar', 'barriers', 'uneven', 'launch', 'idle']),
  /** Where cores have kinds: the pipe that bounds the run, as its utilisation is named. */
  boundPipe: v.optional(text),
  verdict: text,
  /** Busy cycles of each lane. */
  busy: list(real, MOST_LANES),
  /** Busy cycles by line over all cores and pipes, the largest first. */
  lines: list(v.object({ file, line: count, cycles: real, names: list(text, 8) }), 1000),
  /** A hash of the outputs' bits, by which a pinned run is known to give the same result. */
  fingerprint: v.optional(count),
  isTimeOnly: v.optional(v.boolean()),
  /** Who waits for whom, the longest first. Empty unless cores have kinds. */
  waits: list(wait, MOST_WAITS),
  /** From the last `compare` or `tradeoff` of this run. */
  error: v.optional(accuracy),
});
export type TimedRun = v.InferOutput<typeof timedRun>;

export const timelineDisplay = v.object({
  kind: v.literal('timeline'),
  title: v.optional(text),
  runs: v.pipe(list(timedRun, LIMITS.timelineRuns), v.minLength(1)),
});
export type TimelineDisplay = v.InferOutput<typeof timelineDisplay>;
