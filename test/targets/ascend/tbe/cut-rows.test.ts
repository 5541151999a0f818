// Random graphs for each kind of pass, on shapes whose rows are cut across tiles and cores. Each test reads the plans
// that its graphs got, and fails if they did not reach those cuts.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { reference, uniform } from '../../../../src/api/index.ts';
import { evaluate, te, tvm } from '../../../../src/api/tbe.ts';
import { BYTES } from '../../../../src/numeric/dtype.ts';
import { CHIPS } from '../../../../src/targets/ascend/tbe/chips.ts';
import { launchPlan } from '../../../../src/targets/ascend/tbe/launch.ts';
import { coresOf, planFor } from '../../../../src/targets/ascend/tbe/planning/plan.ts';
import { DEVICES, expectAgreement, RUNS, SEED, shrinkChip } from './agree.ts';

const FOLDS = ['sum', 'mean', 'prod', 'min', 'max'];
const TYPES = ['float16', 'float32', 'int32', 'int8', 'uint8'];

const size = (shape) => shape.reduce((a, b) => a * b, 1);

/** Near 1, so that a product stays finite and no zero's sign matters. Odd integers never multiply to zero. */
function data(shape, dtype, seed = 0) {
  if (dtype.startsWith('float')) return uniform(shape, dtype, { seed, low: 0.9, high: 1.1 });
  const odd = uniform(shape, 'float64', { seed, low: dtype === 'uint8' ? 0 : -60, high: 60 });
  return odd.map((value) => 2 * Math.floor(value) + 1).astype(dtype);
}

/** Short axes, and one long one anywhere among them. */
const ANY_SHAPE = fc
  .tuple(
    fc.array(fc.constantFrom(1, 2, 3, 3, 5, 7, 10, 16, 33), { minLength: 1, maxLength: 3 }),
    fc.integer({ min: 500, max: 6000 }),
    fc.nat(7),
    fc.constantFrom(1, 1, 1, 32),
  )
  .filter(([short]) => size(short) <= 100)
  .map(([short, elements, place, unit]) =>
    short.toSpliced(Math.min(place, short.length), 0, unit * Math.ceil(elements / size(short) / unit)),
  );

/** A few rows of odd length, wide enough for a real chip to cut. */
const WIDE_ROWS = fc
  .tuple(fc.constantFrom([3], [5], [1, 3], [3, 1]), fc.integer({ min: 8000, max: 20000 }))
  .map(([short, half]) => [...short, 2 * half + 1]);

const cases = (shape) =>
  fc.record({
    shape,
    dtype: fc.constantFrom('float16', 'float16', 'float32', 'int32'),
    floatType: fc.constantFrom('float16', 'float32'),
    types: fc.array(fc.constantFrom(...TYPES), { minLength: 3, maxLength: 3 }),
    fold: fc.constantFrom(...FOLDS),
    operation: fc.constantFrom('eq', 'ne', 'lt', 'gt', 'le', 'ge'),
    // Which axes are reduced or stretched.
    chosen: fc.array(fc.boolean(), { minLength: 4, maxLength: 4 }),
    segments: fc.constantFrom(1, 2, 2, 3, 5, 40),
    variant: fc.nat(59),
  });

const reductionAlong =
  (axesOf) =>
  ({ shape, dtype, fold, chosen, variant }) => {
    const axes = axesOf(shape, chosen);
    const reduced = (d, x, keepdims) => d[`reduce_${fold}`](x, axes, { keepdims });
    const graph = (d, x) =>
      variant % 3 ? reduced(d, x, variant % 2 === 0) : d.vsub(x, d.broadcast(reduced(d, x, true), shape));
    return [[data(shape, dtype)], graph];
  };

function idsOf({ shape: [rows], segments, variant }) {
  const scattered = uniform(rows, 'float64', { seed: variant, low: -1, high: segments }).toArray().map(Math.floor);
  return [scattered, scattered.toSorted((a, b) => a - b), scattered.map((_, row) => row % segments)][variant % 3];
}

const segmentsOf = (inputShapeOf, rowsOf) => (drawn) => {
  const { dtype, fold, segments } = drawn;
  const graph = (d, x) => d[`unsorted_segment_${fold}`](rowsOf(d, x, drawn), idsOf(drawn), segments, { init_value: 2 });
  return [[data(inputShapeOf(drawn), dtype)], graph];
};

const shrunk = ({ shape, chosen }) => shape.map((length, axis) => (chosen[axis] ? 1 : length));

/** From a drawn case to the inputs and the graph. */
const PASSES = {
  'fused element-wise calls': ({ shape, dtype }) => [
    [data(shape, dtype), data(shape, dtype, 1)],
    (d, x, y) => [d.vadd(d.vmul(x, y), x), d.vmax(x, y)],
  ],
  casts: ({ shape, types: [from, by, to] }) => [
    [from.startsWith('float') ? uniform(shape, from, { low: -300, high: 300 }) : data(shape, from)],
    (d, x) => [d.cast_to(x, by), d.cast_to(d.cast_to(x, by), to)],
  ],
  compares: ({ shape, floatType, operation, variant }) => [
    [data(shape, floatType), data(shape, floatType, 1), uniform(shape, 'float32', { high: 3 }).astype('uint8')],
    (d, x, y, given) => [
      d.vcmp(x, y, operation),
      variant % 2 ? d.vsel(given, x, y) : d.vcmpsel(x, y, operation, y, 2),
      d.vsel(d.vcmp(x, 1, operation), y, 3),
    ],
  ],
  broadcasts: (drawn) => [
    [data(shrunk(drawn).slice(drawn.variant % 2), drawn.types[0])],
    (d, x) => d.broadcast(x, drawn.shape),
  ],
  'reductions along the first axis': reductionAlong(() => [0]),
  'reductions along a middle axis': reductionAlong((shape) => [Math.max(0, shape.length - 2)]),
  'reductions along the last axis': reductionAlong((shape) => [shape.length - 1]),
  'reductions along several axes': reductionAlong((shape, chosen) =>
    [...shape.keys()].filter((axis) => chosen[axis] || axis === shape.length - 2),
  ),
  // Rows that need no work in UB leave no work space to spare.
  'segments of an input': segmentsOf(
    ({ shape }) => shape,
    (d, x) => x,
  ),
  'segments of computed rows': segmentsOf(shrunk, (d, x, { shape }) => d.vadds(d.broadcast(x, shape), 2)),
  // The rows are then along the second axis of the tensor that is read.
  'segments after an axis was dropped': segmentsOf(
    ({ shape, variant }) => [variant % 4 ? 1 : 2, ...shape],
    (d, x) => d.reduce_max(x, 0),
  ),
};

/** How a plan cuts rows, which are the runs along the last axis of the widest tensor of each pass. */
function cutsOf(plan) {
  const cuts = [];
  for (const pass of plan.passes) {
    const { tiling, written, region } = pass;
    const nodes = [...region.loaded, ...region.computed, ...written];
    const widest = nodes.reduce((a, b) => (size(b.shape) > size(a.shape) ? b : a));
    const rowLength = written[0].shape.findLast((length) => length > 1) ?? 1;
    const cores = coresOf(plan.chip, pass);
    for (let core = 0; core < cores; core++) {
      const [from, to] = tiling.shareOf(core, cores);
      for (let index = from; index < to; index++) {
        const { first } = tiling.tile(index);
        if (first % rowLength === 0) continue;
        const where = index === from ? 'cores' : 'tiles';
        if ((rowLength * BYTES[written[0].dtype]) % 32) cuts.push(`a ragged row cut across ${where}`);
        if ((first * BYTES[written[0].dtype]) % 32) cuts.push('a cut inside a 32-byte block');
      }
    }
    const { kind, group, axis } = written[0];
    if (kind === 'reduce' && widest.shape[axis] % group > 0 && group < Infinity) cuts.push('a short last group');
  }
  return cuts;
}

/** Runs one case against the oracle, and gives the cuts that it reached. */
function check(device, [inputs, graph]) {
  let outputs;
  expectAgreement(device, inputs, (d, ...xs) => {
    const results = [graph(d, ...xs)].flat();
    outputs ??= results;
    return results;
  });
  return cutsOf(
    planFor(
      CHIPS[device],
      outputs.map(({ node }) => node),
    ),
  );
}

describe.each(DEVICES)('on %s', (device) => {
  describe.each(Object.keys(PASSES))('%s give the bits of an unscheduled evaluation', (name) => {
    function cutsReached(arbitrary, numRuns) {
      const reached = new Set();
      const property = fc.property(arbitrary, (drawn) => {
        for (const cut of check(device, PASSES[name](drawn))) reached.add(cut);
      });
      fc.assert(property, { seed: SEED, numRuns: Math.ceil(numRuns), unbiased: true, endOnFailure: true });
      return [...reached];
    }

    it('with 4 KiB of UB and 3 cores, where rows are cut in every way', () => {
      shrinkChip(device, 4, 3);
      expect(cutsReached(cases(ANY_SHAPE), RUNS / 2)).toEqual(
        expect.arrayContaining([
          'a ragged row cut across tiles',
          'a ragged row cut across cores',
          // Casts leave room for tiles so long that they are always cut between blocks.
          ...(name === 'casts' ? [] : ['a cut inside a 32-byte block']),
          ...(name.startsWith('reductions') ? ['a short last group'] : []),
        ]),
      );
    });

    it('on the chip as it is, where rows are cut across cores', () => {
      const wide = cases(WIDE_ROWS).filter(({ segments }) => segments < 5);
      expect(cutsReached(wide, RUNS / 24)).toContain('a ragged row cut across cores');
    });
  });

  it('sums ten rows of 40,003 halves into two segments', () => {
    const x = uniform([10, 40003], 'float64', { low: 0, high: 9 }).map(Math.floor).astype('float16');
    const ids = Array.from({ length: 10 }, (_, row) => row % 2);
    const run = evaluate({ device }, [x], (rows) => te.lang.cce.unsorted_segment_sum(rows, ids, 2));
    const expected = reference.unsortedSegmentSum(x, ids, 2).toArray();
    expect(run.output.toArray().filter((value, i) => value !== expected[i])).toHaveLength(0);
    expect(run.diagnostics).toEqual([]);
  });
});

it.each(['input', 'output', 'work'])('a plan that reserves too little %s space stops, and gives no values', (area) => {
  const x = tvm.placeholder([64], { dtype: 'float16' });
  const plan = planFor(CHIPS['ascend-310'], [te.lang.cce.vabs(te.lang.cce.vadds(x, 1)).node]);
  plan.passes[0].bytes[area] -= 32;
  const launch = () => launchPlan(plan, new Map([[x.node, data([64], 'float16')]]), [[64]], () => []);
  expect(launch).toThrow(`needs 128 bytes of ${area} space in UB, but its pass reserved 96`);
});
