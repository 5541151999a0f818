import { detailsOf, type Share } from '../../machine/run.ts';
import { wideInteger } from '../../numeric/codec.ts';
import { isFloat } from '../../numeric/dtype.ts';
import { formatValue } from '../../numeric/format.ts';
import type { Tensor } from '../../numeric/tensor.ts';
import { UNBOUNDED, type Omission } from '../omissions.ts';
import { byMetric, METRICS, type ByMetric, type Element, type Metric } from '../schema/accuracy.ts';
import { coreName, formatBeside } from '../words.ts';
import { omissionAt, scan, type Chunk, type Collector, type Pair } from './pair.ts';

const WORST = 6;

/** An element as the shortest decimal that gives it back in its own type. */
export function textAt(tensor: Tensor, index: number): string {
  return wideInteger(tensor, index)?.toString() ?? formatValue(tensor.reader()(index), tensor.dtype);
}

/** A float64 reference has 17 digits, which are noise beside a large error. */
const REFERENCE_DIGITS = 6;

/**
 * The two values, written so that a reader who subtracts them gets the error. The shortest decimals will not do:
 * the half 2.9453125 is "2.945", which is not 0.00234 from 2.94297.
 */
function shownAt({ actual, expected }: Pair, index: number, error: number): Element['shown'] {
  if (error === 0) return { actual: textAt(actual, index), expected: textAt(actual, index) };
  function write(tensor: Tensor, fewest: number): string {
    const value = tensor.reader()(index);
    if (!isFloat(tensor.dtype) || !Number.isFinite(value) || value === 0) return textAt(tensor, index);
    return formatBeside(value, error, fewest);
  }
  const ownDigits = textAt(actual, index).replace(/^[-0.]+|e.*|\D/g, '').length || 1;
  return { actual: write(actual, ownDigits), expected: write(expected, Math.max(ownDigits, REFERENCE_DIGITS)) };
}

export function sharesOf({ run }: Pair): readonly Share[] {
  return (run && detailsOf(run).shares?.[0]) ?? [];
}

export function elementAt(pair: Pair, index: number): Element {
  let errors!: ByMetric<number> & { omission?: Omission };
  const add = (chunk: Chunk): void => {
    errors = {
      ...byMetric((metric) => (chunk[metric][0] < 0 ? NaN : chunk[metric][0])),
      omission: omissionAt(chunk, 0),
    };
  };
  scan(pair, [{ add }], index, index + 1);
  const share = sharesOf(pair).find(({ start, end }) => start <= index && index < end);
  return {
    index,
    x: pair.x && textAt(pair.x, index),
    actual: textAt(pair.actual, index),
    expected: textAt(pair.expected, index),
    shown: shownAt(pair, index, errors.abs),
    ...errors,
    nonFinite: errors.omission === 'nonFinite',
    writer: share && coreName(detailsOf(pair.run!), share.core),
  };
}

interface Candidate {
  index: number;
  error: number;
  actual: number;
  expected: number;
}

function admit(ranked: Candidate[], candidate: Candidate): void {
  const { actual, expected, error } = candidate;
  if (ranked.some((known) => Object.is(known.actual, actual) && Object.is(known.expected, expected))) return;
  let place = Math.min(ranked.length, WORST - 1);
  for (; place > 0 && ranked[place - 1].error < error; place--) ranked[place] = ranked[place - 1];
  ranked[place] = candidate;
}

/** An unbounded error ranks above the measured ones, and a stray NaN or infinity above all. */
function omittedRank(kind: Omission, metric: Metric): number {
  if (kind === 'nonFinite') return Infinity;
  return UNBOUNDED[metric].includes(kind) ? Number.MAX_VALUE : 0;
}

function rank(ranked: Candidate[], metric: Metric, chunk: Chunk): void {
  const { first, count, actual, expected, omissions, [metric]: errors } = chunk;
  let least = ranked[WORST - 1]?.error ?? 0;
  if (chunk.largest[metric] <= least && !chunk.hasOmissions) return;
  for (let i = 0; i < count; i++) {
    const error = errors[i] < 0 && omissions[i] > 0 ? omittedRank(omissionAt(chunk, i)!, metric) : errors[i];
    if (error <= least || (i > 0 && actual[i] === actual[i - 1] && expected[i] === expected[i - 1])) continue;
    admit(ranked, { index: first + i, error, actual: actual[i], expected: expected[i] });
    least = ranked[WORST - 1]?.error ?? 0;
  }
}

/** The largest errors by each metric, the unbounded ones first. Of elements with equal values, the first. */
export function collectWorst(pair: Pair): Collector<ByMetric<Element[]>> {
  const ranked = byMetric((): Candidate[] => []);
  return {
    add: (chunk) => METRICS.forEach((metric) => rank(ranked[metric], metric, chunk)),
    result: () => byMetric((metric) => ranked[metric].map(({ index }) => elementAt(pair, index))),
  };
}
