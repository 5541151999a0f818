// Elements gathered into buckets along x. A bucket keeps its extremes, so no spike is lost.
import { BLOCK, readBlock } from '../../numeric/blocks.ts';
import type { Tensor } from '../../numeric/tensor.ts';
import { byOmission } from '../omissions.ts';
import { BUCKETS, byMetric, METRICS, type Axis, type Curves } from '../schema/accuracy.ts';
import { toSymlog } from '../symlog.ts';
import { omissionAt, UNMEASURED, type Chunk, type Collector } from './pair.ts';

const SAMPLES = 512;
const AXES = new WeakMap<Tensor, Axis>();

/** Logarithmic when most values would crowd into a sliver of a linear axis, as every half value does. */
function kneeOf(x: Tensor, reach: number): number {
  const read = x.reader();
  const count = Math.min(SAMPLES, x.size);
  const magnitudes = Float64Array.from({ length: count }, (_, i) => Math.abs(read(Math.floor((i * x.size) / count))))
    .filter((magnitude) => magnitude > 0 && magnitude < Infinity)
    .sort();
  return magnitudes.length >= 8 && magnitudes[magnitudes.length >> 1] < reach / 50 ? magnitudes[0] : 0;
}

function axisOfTensor(x: Tensor): Axis {
  const values = new Float64Array(Math.min(x.size, 4096));
  let from = Infinity;
  let to = -Infinity;
  for (let first = 0; first < x.size; first += values.length) {
    const count = Math.min(values.length, x.size - first);
    readBlock(values, x, first, count);
    for (let i = 0; i < count; i++) {
      if (values[i] < from && values[i] > -Infinity) from = values[i];
      if (values[i] > to && values[i] < Infinity) to = values[i];
    }
  }
  if (from > to) return { dtype: x.dtype, from: 0, to: 0, knee: 0 };
  return { dtype: x.dtype, from, to, knee: kneeOf(x, Math.max(-from, to)) };
}

export function axisOf(x: Tensor | undefined, size: number): Axis {
  if (!x) return { from: 0, to: Math.max(0, size - 1), knee: 0 };
  if (!AXES.has(x)) AXES.set(x, axisOfTensor(x));
  return AXES.get(x)!;
}

/** A bucket's figures lie side by side, since neighbouring elements may fall into buckets that are far apart. */
const Field = {
  Count: 0,
  ActualLow: 1,
  ActualHigh: 2,
  ExpectedLow: 3,
  ExpectedHigh: 4,
  Ulp: 5,
  Abs: 6,
  Rel: 7,
} as const;
const EMPTY_BUCKET = [0, Infinity, -Infinity, Infinity, -Infinity, UNMEASURED, UNMEASURED, UNMEASURED];
const FIELDS = 8;
const PEAK_FIELDS = { ulp: Field.Ulp, abs: Field.Abs, rel: Field.Rel } as const;

/** The highest value lies just after the lowest. */
function widen(figures: Float64Array, low: number, value: number): void {
  if (value < figures[low] && value > -Infinity) figures[low] = value;
  if (value > figures[low + 1] && value < Infinity) figures[low + 1] = value;
}

function raise(figures: Float64Array, peakAt: Uint32Array, peak: number, error: number, index: number): void {
  if (error <= figures[peak]) return;
  figures[peak] = error;
  peakAt[peak] = index;
}

/** Where one of `figures` is a peak error, the same place of `peakAt` has its element. */
function addToBuckets(figures: Float64Array, peakAt: Uint32Array, buckets: Int32Array, chunk: Chunk): void {
  const { first, count, actual, expected, ulp, abs, rel } = chunk;
  for (let i = 0; i < count; i++) {
    const at = buckets[i] * FIELDS;
    if (at < 0) continue;
    figures[at + Field.Count]++;
    widen(figures, at + Field.ActualLow, actual[i]);
    widen(figures, at + Field.ExpectedLow, expected[i]);
    raise(figures, peakAt, at + Field.Ulp, ulp[i], first + i);
    raise(figures, peakAt, at + Field.Abs, abs[i], first + i);
    raise(figures, peakAt, at + Field.Rel, rel[i], first + i);
  }
}

function widenToAll(figures: Float64Array, low: number, values: Float64Array, count: number): void {
  let lowest = figures[low];
  let highest = figures[low + 1];
  for (let i = 0; i < count; i++) {
    const value = values[i];
    if (value < lowest && value > -Infinity) lowest = value;
    if (value > highest && value < Infinity) highest = value;
  }
  figures.set([lowest, highest], low);
}

/** The same for a chunk that lies in one bucket. It is searched for an error only if that raises a peak. */
function addToOneBucket(figures: Float64Array, peakAt: Uint32Array, bucket: number, chunk: Chunk): void {
  const { first, count, largest } = chunk;
  const at = bucket * FIELDS;
  figures[at + Field.Count] += count;
  widenToAll(figures, at + Field.ActualLow, chunk.actual, count);
  widenToAll(figures, at + Field.ExpectedLow, chunk.expected, count);
  for (const metric of METRICS) {
    const peak = at + PEAK_FIELDS[metric];
    const place = largest[metric] > figures[peak] ? chunk[metric].subarray(0, count).indexOf(largest[metric]) : -1;
    if (place >= 0) raise(figures, peakAt, peak, largest[metric], first + place);
  }
}

function countFrom(into: Float64Array, first: number): void {
  for (let i = 0; i < into.length; i++) into[i] = first + i;
}

/** Finds each element's bucket, or -1, and widens that bucket's range of x. */
function sortIntoBuckets(
  buckets: Int32Array,
  x: Float64Array,
  count: number,
  { from, to, knee }: Axis,
  lows: Float64Array,
  highs: Float64Array,
): void {
  // Halved, so that the width of an axis over all of float64 is finite.
  const origin = toSymlog(from, knee) / 2;
  const width = toSymlog(to, knee) / 2 - origin || 1;
  for (let i = 0; i < count;) {
    const value = x[i];
    if (!(value >= from && value <= to)) {
      buckets[i++] = -1;
      continue;
    }
    const bucket = Math.min(BUCKETS - 1, (((toSymlog(value, knee) / 2 - origin) / width) * BUCKETS) | 0);
    const low = value < lows[bucket] ? (lows[bucket] = value) : lows[bucket];
    const high = value > highs[bucket] ? (highs[bucket] = value) : highs[bucket];
    buckets[i++] = bucket;
    // An x within the range that the bucket already has is in it, which spares the logarithm.
    while (knee !== 0 && i < count && x[i] >= low && x[i] <= high) buckets[i++] = bucket;
  }
}

/** Without `x`, an element's place is its index. Those whose x is outside the axis, or not finite, are left out. */
export function collectCurves(axis: Axis, x: Tensor | undefined): Collector<Curves> {
  const filled = (value: number): Float64Array => new Float64Array(BUCKETS).fill(value);
  const [xLow, xHigh] = [Infinity, -Infinity].map(filled);
  const omittedAt = byOmission(() => filled(-1));
  const [figures, peakAt] = [new Float64Array(BUCKETS * FIELDS), new Uint32Array(BUCKETS * FIELDS)];
  for (let bucket = 0; bucket < BUCKETS; bucket++) figures.set(EMPTY_BUCKET, bucket * FIELDS);
  const [places, buckets] = [new Float64Array(BLOCK), new Int32Array(BLOCK)];

  function add(chunk: Chunk): void {
    const { first, count, hasOmissions } = chunk;
    if (!x && !hasOmissions) {
      // Indices ascend, so where the two ends share a bucket, all of the chunk does.
      places.set([first, first + count - 1]);
      sortIntoBuckets(buckets, places, 2, axis, xLow, xHigh);
      if (buckets[0] >= 0 && buckets[0] === buckets[1]) return addToOneBucket(figures, peakAt, buckets[0], chunk);
    }
    if (x) readBlock(places, x, first, count);
    else countFrom(places, first);
    sortIntoBuckets(buckets, places, count, axis, xLow, xHigh);
    addToBuckets(figures, peakAt, buckets, chunk);
    for (let i = 0; hasOmissions && i < count; i++) {
      const kind = buckets[i] >= 0 && omissionAt(chunk, i);
      if (kind && omittedAt[kind][buckets[i]] < 0) omittedAt[kind][buckets[i]] = first + i;
    }
  }

  function result(): Curves {
    const used = [...xLow.keys()].filter((bucket) => figures[bucket * FIELDS + Field.Count] > 0);
    const pick = (from: ArrayLike<number>, step: number, offset: number): number[] =>
      used.map((bucket) => from[bucket * step + offset]);
    const finite = (values: number[]): Float64Array =>
      new Float64Array(values.map((value) => (Number.isFinite(value) ? value : NaN)));
    const column = (values: Float64Array): Float64Array => finite(pick(values, 1, 0));
    const field = (offset: number): Float64Array => finite(pick(figures, FIELDS, offset));
    const peaks = (offset: number): Curves['peaks']['ulp'] => ({
      error: new Float64Array(pick(figures, FIELDS, offset)),
      at: new Uint32Array(pick(peakAt, FIELDS, offset)),
    });
    return {
      count: field(Field.Count),
      xLow: column(xLow),
      xHigh: column(xHigh),
      actualLow: field(Field.ActualLow),
      actualHigh: field(Field.ActualHigh),
      expectedLow: field(Field.ExpectedLow),
      expectedHigh: field(Field.ExpectedHigh),
      omittedAt: byOmission((kind) => column(omittedAt[kind])),
      peaks: byMetric((metric) => peaks(PEAK_FIELDS[metric])),
    };
  }

  return { add, result };
}
