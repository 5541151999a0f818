import fc from 'fast-check';
import { it } from 'vitest';
import { uniform } from '../../../../src/api/index.ts';
import { DEVICES, expectAgreement, RUNS, SEED, shrinkChip } from './agree.ts';

const OPERATIONS = ['eq', 'ne', 'lt', 'gt', 'le', 'ge'];
const FOLDS = ['sum', 'mean', 'prod', 'min', 'max'];

const positive = (d, x) => d.clip(d.vabs(x), 1000, 0.01);
/** Keeps products finite, and leaves no zeros, whose sign in a maximum is the device's choice. */
const nearOne = (d, x) => d.vadds(d.vmuls(d.clip(x, 1, -1), 0.01), 1);

/** Each takes the DSL, a random number, and three nodes of one shape and type. */
const MAPS = [
  ...['vabs', 'vrelu'].map((call) => (d, n, x) => d[call](x)),
  ...['vadd', 'vsub', 'vmul', 'vmax', 'vmin'].map((call) => (d, n, x, y) => d[call](x, y)),
  ...['vadds', 'vmuls', 'vmaxs', 'vmins', 'vlrelu'].map((call) => (d, n, x) => d[call](x, (n % 41) / 10 - 2.05)),
  ...['vmla', 'vmadd'].map((call) => (d, n, x, y, z) => d[call](x, y, z)),
  ...['vrec', 'vsqrt'].map((call) => (d, n, x) => d[call](positive(d, x), { priority_flag: n % 2 })),
  ...['vrsqrt', 'vlog'].map((call) => (d, n, x) => d[call](positive(d, x))),
  ...['ceil', 'floor', 'round', 'trunc'].map((call) => (d, n, x) => d.cast_to(d.vmuls(d[call](x), 3), x.dtype)),
  (d, n, x) => d.vexp(d.vmins(x, 3)),
  (d, n, x, y) => d.vdiv(x, positive(d, y)),
  (d, n, x, y) => d.vaxpy(x, y, 0.3),
  (d, n, x) => d.cast_to(d.cast_to(x, x.dtype === 'float16' ? 'float32' : 'float16'), x.dtype),
  (d, n, x, y, z) => d.vsel(d.vcmp(x, n % 4 ? y : 0.5, OPERATIONS[n % 6]), z, n % 5 ? x : 1.5),
  (d, n, x, y, z) => d.vcmpsel(x, y, OPERATIONS[n % 6], n % 5 ? z : 2, y),
  (d, n, x) => d.vadd(x, d.broadcast(0.7, x.shape, x.dtype)),
];

function reduced(d, n, x, keepdims) {
  const axes = x.shape.map((_, axis) => axis).filter((axis) => (n >> (axis + 3)) & 1);
  const fold = FOLDS[n % 5];
  const input = fold === 'sum' || fold === 'mean' ? x : nearOne(d, x);
  return d[`reduce_${fold}`](input, axes.length > 0 ? axes : -1, { keepdims });
}

function segmented(d, n, x, count) {
  const ids = Array.from({ length: x.shape[0] }, (_, row) =>
    n % 3 ? ((((row + 1) * (n | 1) * 2654435761) % 1009) % (count + 1)) - 1 : Math.floor((row * count) / x.shape[0]),
  );
  const fold = FOLDS[n % 5];
  return d[`unsorted_segment_${fold}`](fold === 'prod' ? nearOne(d, x) : x, ids, count, { init_value: 2 });
}

const SHAPED = [
  (d, n, x, y) => d.vadd(y, d.broadcast(reduced(d, n, x, true), x.shape)),
  (d, n, x) => segmented(d, n, x, x.shape[0]),
];

const ENDINGS = [
  (d, n, x) => x,
  (d, n, x) => reduced(d, n, x, n % 2 === 0),
  (d, n, x) => segmented(d, n, x, 1 + (n % 7)),
  (d, n, x) => d.vcmp(x, 0.25, 'gt'),
  (d, n, x) => d.broadcast(x, [1 + (n % 3), ...x.shape]),
];

const number = fc.nat(2 ** 12);
const step = (calls) => fc.tuple(fc.nat(calls.length - 1), number, number, number, number);
const shapeOf = (most) =>
  fc
    .array(fc.constantFrom(1, 2, 3, 7, 16, 33, 64, 100, 257, 1000, 5003, 12000), { minLength: 1, maxLength: 4 })
    .filter((shape) => shape.reduce((a, b) => a * b) <= most);

function check(calls, most, seed) {
  const graphs = fc.record({
    device: fc.constantFrom(...DEVICES),
    dtype: fc.constantFrom('float16', 'float32'),
    shape: shapeOf(most),
    stretched: number,
    steps: fc.array(step(calls), { minLength: 1, maxLength: 8 }),
    endings: fc.array(step(ENDINGS), { minLength: 1, maxLength: 3 }),
  });
  const property = fc.property(graphs, ({ device, dtype, shape, stretched, steps, endings }) => {
    const small = shape.map((length, axis) => ((stretched >> axis) & 1 ? 1 : length)).slice(stretched % shape.length);
    const inputs = [shape, shape, small].map((axes, i) => uniform(axes, dtype, { seed: i, low: -2, high: 2 }));
    expectAgreement(device, inputs, (d, x, y, z) => {
      const pool = [x, y, d.broadcast(z, shape)];
      // Late nodes are picked most, which makes long chains with diamonds in them.
      const apply = (table, [call, n, ...picks]) =>
        table[call](d, n, ...picks.map((pick) => pool.at(-1 - (pick % 2 ? 0 : (pick >> 1) % pool.length))));
      for (const each of steps) pool.push(d.clip(apply(calls, each), 1e4, -1e4));
      return endings.map((ending) => apply(ENDINGS, ending));
    });
  });
  fc.assert(property, { seed: seed * SEED, numRuns: RUNS, unbiased: true, endOnFailure: true });
}

it('random element-wise graphs give the bits of an unscheduled evaluation', () => check(MAPS, 8000, 1));

const MIXED = [...MAPS.slice(0, 8), ...SHAPED, SHAPED[0], SHAPED[0], SHAPED[0]];

it('random graphs with reductions and segments inside them do too', () => check(MIXED, 12000, 2));

it('a UB of 8 KiB, in which small tensors split as huge ones would, changes no bit', () => {
  for (const device of DEVICES) shrinkChip(device, 8);
  check(MIXED, 12000, 3);
});

const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
const stretchesTo = (from, to) => from.every((length, i) => [1, to[to.length - from.length + i]].includes(length));

/** Each takes the DSL, a random number and two nodes of any shapes. It gives x where its call would not apply. */
const RESHAPING = [
  (d, n, x) => reduced(d, n, x, n % 2 === 0),
  (d, n, x) => d.reduce_sum(x, n % x.shape.length, { keepdims: false }),
  (d, n, x) => (sizeOf(x.shape.slice(1)) > 3000 ? x : segmented(d, n, x, 1 + (n % 7))),
  (d, n, x) => d.broadcast(x, [1, ...x.shape]),
  (d, n, x) => {
    const shape = x.shape.map((length, axis) => (length === 1 && (n >> axis) & 1 ? 2 + (n % 37) : length));
    return sizeOf(shape) > 20000 ? x : d.broadcast(x, shape);
  },
  (d, n, x, y) =>
    y.shape.length <= x.shape.length && stretchesTo(y.shape, x.shape)
      ? d.vadd(x, d.broadcast(d.cast_to(y, x.dtype), x.shape))
      : x,
  (d, n, x) => d.cast_to(x, x.dtype === 'float16' ? 'float32' : 'float16'),
];

it('so do graphs whose shape changes at every step, on chips of any size', () => {
  const graphs = fc.record({
    device: fc.constantFrom(...DEVICES),
    ubKiB: fc.constantFrom(4, 8, 32, 256),
    cores: fc.constantFrom(1, 2, 3, 7, 32),
    shape: shapeOf(12000),
    steps: fc.array(step(RESHAPING), { minLength: 2, maxLength: 8 }),
    outputs: fc.array(number, { maxLength: 2 }),
  });
  const property = fc.property(graphs, ({ device, ubKiB, cores, shape, steps, outputs }) => {
    shrinkChip(device, ubKiB, cores);
    expectAgreement(device, [uniform(shape, 'float16', { low: -2, high: 2 })], (d, x) => {
      const pool = [x];
      for (const [call, n, back, other] of steps) {
        pool.push(RESHAPING[call](d, n, pool.at(back % 3 ? -1 : back % pool.length), pool[other % pool.length]));
      }
      return [pool.at(-1), ...outputs.map((pick) => pool[pick % pool.length])];
    });
  });
  fc.assert(property, { seed: SEED, numRuns: 2 * RUNS, unbiased: true, endOnFailure: true });
});
