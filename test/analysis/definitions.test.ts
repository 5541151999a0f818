// compare works on chunks, with tables and shortcuts. Here its figures are worked out again, element by element.
import fc from 'fast-check';
import { compare, tensor, uniform } from 'kernelscope';
import { expect, test } from 'vitest';
import { ULP_EDGES } from '../../src/analysis/compare/histogram.ts';
import { BUCKETS, METRICS } from '../../src/analysis/schema/accuracy.ts';
import { BLOCK } from '../../src/numeric/blocks.ts';
import { isFloat } from '../../src/numeric/dtype.ts';
import { ROUND, roundHalfEven, spacing } from '../../src/numeric/rounding.ts';
import { displayed } from './runs.ts';

/** Ties, and the edges of each type's range. */
const EDGES = [0, 0.5, 2.5, 1 + 2 ** -11, 1 + 3 * 2 ** -8, 1 + 2 ** -24, 2 ** -25, 2 ** -150, 5e-324, 2 ** 52 + 1]
  .concat([65519.99, 65520, (2 - 2 ** -24) * 2 ** 127, Number.MAX_VALUE, Infinity, NaN])
  .flatMap((value) => [value, -value]);

const cases = fc
  .record({
    dtype: fc.constantFrom('float16', 'bfloat16', 'float32', 'float64', 'int8', 'int32'),
    size: fc.constantFrom(1, 40, 5000),
    seed: fc.nat(),
    decades: fc.constantFrom(1, 12, 100),
    noise: fc.constantFrom(0, 1e-7, 1e-3, 0.5),
    edges: fc.constantFrom(0, 0.0003, 0.3),
  })
  .map(({ dtype, size, seed, decades, noise, edges }) => {
    const draws = uniform(8 * size, 'float64', { seed }).toArray();
    const random = () => draws.pop();
    const orEdge = (value) => (random() < edges ? EDGES[Math.floor(random() * EDGES.length)] : value);
    const expected = Array.from({ length: size }, () => orEdge((random() - 0.5) * 10 ** (decades * (random() - 0.5))));
    const actual = expected.map((value) => ROUND[dtype](orEdge(value * (1 + noise * random()))));
    return { dtype, actual, expected, x: uniform(size, 'float32', { seed: seed + 1 }) };
  });

function elementsOf({ dtype, actual, expected }) {
  return actual.map((a, index) => {
    const e = expected[index];
    const isExact = a === (isFloat(dtype) ? ROUND[dtype] : roundHalfEven)(e) || (Number.isNaN(a) && Number.isNaN(e));
    const abs = Number.isFinite(a) && Number.isFinite(e) ? Math.abs(a - e) : NaN;
    return { index, a, e, isExact, abs, ulp: abs / spacing(dtype, e), rel: e === 0 ? NaN : abs / Math.abs(e) };
  });
}

function check(holds) {
  const property = fc.property(cases, (job) => {
    const draw = () => compare(tensor(job.actual, job.dtype), tensor(job.expected, 'float64'), { x: job.x });
    holds(displayed(draw).display, elementsOf(job), job);
  });
  fc.assert(property);
}

const largest = (values, start) => values.reduce((most, value) => (value > most ? value : most), start);
const column = (elements, name) => elements.map((element) => element[name]);

test('the figures and the histogram are those of the elements', () => {
  check(({ comparison, histogram }, elements) => {
    const ulps = column(elements, 'ulp').filter((ulp) => ulp >= 0);
    expect(comparison).toMatchObject({
      exact: elements.filter(({ isExact }) => isExact).length,
      nonFinite: elements.filter(({ isExact, abs }) => !isExact && Number.isNaN(abs)).length,
      maxAbs: largest(column(elements, 'abs'), 0),
      maxRel: largest(column(elements, 'rel'), 0),
      maxUlp: largest(ulps, 0),
    });
    const mean = ulps.reduce((sum, ulp) => sum + ulp, 0) / (ulps.length || 1);
    if (mean !== comparison.meanUlp) expect(comparison.meanUlp / mean).toBeCloseTo(1, 10);
    const upTo = ULP_EDGES.map((edge) => ulps.filter((ulp) => ulp <= edge).length);
    expect(histogram).toEqual(upTo.map((count, bin) => count - (upTo[bin - 1] ?? 0)));
  });
});

test('each bucket of the curves has the extremes of its elements', () => {
  check(({ curves, axis: { from, to } }, elements, { x }) => {
    const all = Array.from({ length: BUCKETS }, () => []);
    x.toArray().forEach((place, i) => {
      all[Math.min(BUCKETS - 1, Math.floor(((place - from) / (to - from || 1)) * BUCKETS))].push(elements[i]);
    });
    const buckets = all.filter(({ length }) => length > 0);
    expect([...curves.count]).toEqual(column(buckets, 'length'));
    for (const [side, name] of Object.entries({ actual: 'a', expected: 'e' })) {
      const finite = buckets.map((bucket) => column(bucket, name).filter(Number.isFinite));
      const sorted = finite.map((values) => values.sort((p, q) => p - q).map((value) => value + 0));
      expect([...curves[`${side}Low`]].map((value) => value + 0)).toEqual(sorted.map((each) => each[0] ?? NaN));
      expect([...curves[`${side}High`]].map((value) => value + 0)).toEqual(sorted.map((each) => each.at(-1) ?? NaN));
    }
    for (const metric of METRICS) {
      const peaks = buckets.map((bucket) => largest(column(bucket, metric), -1));
      const firsts = buckets.map((bucket, i) => bucket.find((element) => element[metric] === peaks[i])?.index ?? 0);
      expect([[...curves.peaks[metric].error], [...curves.peaks[metric].at]]).toEqual([peaks, firsts]);
    }
  });
});

test('the worst elements are the first of a full sort', () => {
  check(({ worst }, elements) => {
    const measured = elements.filter(({ ulp, isExact }) => ulp > 0 || (Number.isNaN(ulp) && !isExact));
    const rank = ({ ulp }) => (Number.isNaN(ulp) ? Infinity : ulp);
    const keyOf = ({ a, e }) => [a, 1 / a, e, 1 / e].join();
    const distinct = [...new Map(measured.toReversed().map((element) => [keyOf(element), element])).values()];
    distinct.sort((p, q) => rank(q) - rank(p) || p.index - q.index);
    expect(worst.ulp.map(rank)).toEqual(distinct.slice(0, 6).map(rank));
  });
});

test('without x, the curves of a long tensor are those along its indices', () => {
  const size = 2 * BUCKETS * BLOCK + 5;
  const [actual, expected] = [1, 2].map((seed) => uniform(size, 'float16', { seed, low: -100, high: 65_521 }));
  // The first buckets have no relative error to measure.
  const [left, right] = [actual, expected].map((side) => side.map((value, i) => (i < 5 * BLOCK ? 0 : value)));
  const [plain, alongIndices] = [undefined, left.map((_, i) => i)].map((x) =>
    displayed(() => compare(left, right, { x, tolerance: { maxAbs: Infinity } })),
  );
  expect(plain.display.curves).toEqual(alongIndices.display.curves);
});
