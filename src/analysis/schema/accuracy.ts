// What compare, tradeoff and sweep send to the page.
import * as v from 'valibot';
import { LIMITS } from '../../limits.ts';
import { byOmission, OMISSIONS } from '../omissions.ts';
import { column, count, dtype, finite, list, real, shape, text } from './basics.ts';

export const METRICS = ['ulp', 'abs', 'rel'] as const;
export type Metric = (typeof METRICS)[number];
export type ByMetric<T> = Record<Metric, T>;
export const MAXIMUM = { ulp: 'maxUlp', abs: 'maxAbs', rel: 'maxRel' } as const;

export function byMetric<T>(make: (metric: Metric) => T): ByMetric<T> {
  return { ulp: make('ulp'), abs: make('abs'), rel: make('rel') };
}

/** About one for every two pixels of a chart. */
export const BUCKETS = 320;
export const HEAT_ROWS = 96;
export const HEAT_COLUMNS = 192;
/** As many as there are colours to tell them apart. */
export const MOST_CURVES = 8;

const metric = v.picklist(METRICS);

const comparison = v.object({
  size: count,
  exact: count,
  maxAbs: real,
  maxRel: real,
  maxUlp: real,
  meanUlp: real,
  nonFinite: count,
  overflowed: count,
  bothNaN: count,
  passed: v.optional(v.boolean()),
});

/** A comparison's figures, and how many elements of each kind they leave out. */
export const accuracy = v.object({ comparison, omitted: v.object(byOmission(() => count)) });
export type Accuracy = v.InferOutput<typeof accuracy>;

/** Sentences on what the figures and the verdict do not cover. */
const notes = list(text, 8);

/** One bound or criterion: what it asks, and what was found. */
const check = v.object({ name: text, rule: text, found: text, passed: v.boolean() });
export type Check = v.InferOutput<typeof check>;

/** A tolerance, as words and as lines for the charts. */
const bounds = v.object({ text, ulp: v.optional(real), abs: v.optional(real), rel: v.optional(real) });
export type Bounds = v.InferOutput<typeof bounds>;

/** The largest error of each group of elements, and the flat index at which it lies. -1 where none was measured. */
function peaks(most: number): v.GenericSchema<{ error: Float64Array; at: Uint32Array }> {
  return v.object({ error: column(Float64Array, most), at: column(Uint32Array, most) });
}

const perBucket = column(Float64Array, BUCKETS);

/** Elements gathered into buckets along x. Empty buckets are left out. A side with no finite value has NaN. */
export const curves = v.object({
  count: perBucket,
  xLow: perBucket,
  xHigh: perBucket,
  actualLow: perBucket,
  actualHigh: perBucket,
  expectedLow: perBucket,
  expectedHigh: perBucket,
  /** The bucket's first element of each kind, or -1. */
  omittedAt: v.object(byOmission(() => perBucket)),
  peaks: v.object(byMetric(() => peaks(BUCKETS))),
});
export type Curves = v.InferOutput<typeof curves>;

const axis = v.object({
  /** The type of the x tensor. Absent when elements are drawn by index. */
  dtype: v.optional(dtype),
  label: v.optional(text),
  from: finite,
  to: finite,
  /** 0 for a linear axis. Otherwise the axis is logarithmic on both sides beyond this magnitude. */
  knee: finite,
});
export type Axis = v.InferOutput<typeof axis>;

/** Values are text, which keeps 64-bit integers whole. An error is NaN where it has no meaning. */
export const element = v.object({
  index: count,
  x: v.optional(text),
  actual: text,
  expected: text,
  /** The two values with the digits that it takes for their difference to be `abs`. */
  shown: v.object({ actual: text, expected: text }),
  ...byMetric(() => real),
  nonFinite: v.boolean(),
  omission: v.optional(v.picklist(OMISSIONS)),
  /** Who wrote it last: "core 5", "SM 12". */
  writer: v.optional(text),
});
export type Element = v.InferOutput<typeof element>;

/** Leading axes are folded into rows. A cell covers `rowStep` by `columnStep` elements; unbounded is Infinity. */
const heat = v.object({
  rows: count,
  columns: count,
  rowStep: v.pipe(count, v.minValue(1)),
  columnStep: v.pipe(count, v.minValue(1)),
  peaks: v.object(byMetric(() => peaks(HEAT_ROWS * HEAT_COLUMNS))),
});
export type Heat = v.InferOutput<typeof heat>;

export const compareDisplay = v.object({
  kind: v.literal('compare'),
  title: v.optional(text),
  dtype,
  shape,
  run: v.optional(v.object({ device: text, microseconds: real })),
  ...accuracy.entries,
  notes,
  tolerance: v.optional(bounds),
  /** One for each bound of the tolerance. */
  checks: list(check, 8),
  /** The Ascend acceptance criteria that exist for this dtype: for an Ascend run, or when the tolerance names one. */
  criteria: list(check, 8),
  /** Which elements are wrong, in a sentence. */
  mismatches: v.optional(text),
  axis,
  curves,
  worst: v.object(byMetric(() => list(element, 16))),
  /** Counts by ULP error. See `ULP_EDGES`. */
  histogram: list(count, 32),
  heat: v.optional(heat),
});
export type CompareDisplay = v.InferOutput<typeof compareDisplay>;

/** A sweep's parameter values, in the order of `parameters`. */
const settings = list(v.union([finite, text]), LIMITS.parameters);

const tradeoffRow = v.object({
  label: text,
  settings,
  device: text,
  dtype,
  cycles: real,
  microseconds: real,
  ...accuracy.entries,
  /** The pipe that works longest on any one core. */
  busiest: v.optional(v.object({ pipe: text, role: v.picklist(['scalar', 'compute', 'memory']), microseconds: real })),
  diagnostics: count,
  /** Those of the diagnostics that are errors. */
  errorFindings: count,
  /** The first bound of the budget that the run misses, in words. */
  miss: v.optional(text),
  curves: v.optional(curves),
});
export type TradeoffRow = v.InferOutput<typeof tradeoffRow>;

export const tradeoffDisplay = v.object({
  kind: v.literal('tradeoff'),
  title: v.optional(text),
  /** The names of a sweep's parameters. None for a plain tradeoff. */
  parameters: list(text, LIMITS.parameters),
  rows: list(tradeoffRow, LIMITS.sweepRuns),
  refused: list(v.object({ label: text, settings, reason: text }), LIMITS.sweepRuns),
  budget: v.optional(bounds),
  /** The error that the budget bounds first, and so the one that the Pareto front uses. */
  metric,
  /** Index into `rows` of the fastest run inside the budget. */
  best: v.optional(count),
  verdict: text,
  notes,
  shape,
  axis,
});
export type TradeoffDisplay = v.InferOutput<typeof tradeoffDisplay>;
