// The DSL evaluated at once, element by element, on plain arrays. It knows nothing of tiles, cores or instructions.
import { cast, tensor } from '../../../../src/api/index.ts';

const size = (shape) => shape.reduce((a, b) => a * b, 1);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const ROUND = {
  float16: (value) => (Number.isNaN(value) ? 0 : clamp(cast('float16', value), -65504, 65504)),
  float32: Math.fround,
  int32: (value) => value | 0,
  int8: (value) => value | 0,
  uint8: (value) => value | 0,
};
const RANGES = { int32: [-(2 ** 31), 2 ** 31 - 1], int8: [-128, 127], uint8: [0, 255] };

export const arrayOf = (t) => ({ dtype: t.dtype, shape: t.shape, values: t.toArray() });
export const tensorOf = ({ dtype, shape, values }) => tensor(values, dtype, shape);

/** |x| = m·2^e with m in [0.5, 1). */
function split(x) {
  let [m, e] = [Math.abs(x), 0];
  for (; m >= 1; e++) m /= 2;
  for (; m < 0.5; e--) m *= 2;
  return [m, e];
}

function estimateReciprocal(x) {
  if (x === 0 || !Number.isFinite(x)) return 1 / x;
  const [m, e] = split(x);
  return ((Math.sign(x) * Math.round(256 / ((Math.floor(512 * m) + 0.5) / 512))) / 256) * 2 ** -e;
}

function estimateRsqrt(x) {
  if (!(x > 0 && x < Infinity)) return 1 / Math.sqrt(x);
  let [m, e] = split(x);
  m = (Math.floor(256 * m) + 0.5) / 256;
  if (e % 2 !== 0) [m, e] = [m / 2, e + 1];
  return (Math.round(256 / Math.sqrt(m)) / 256) * 2 ** (-e / 2);
}

function newton(r, x, steps) {
  let y = r(estimateReciprocal(x));
  for (let i = 0; i < steps; i++) y = r(r(2 - r(x * y)) * y);
  return y;
}

function heron(r, x) {
  const half = ROUND.float16;
  let s = half(Math.exp(half(0.5 * half(Math.log(half(x))))));
  for (let i = 0; i < 3; i++) s = r(r(r(x * newton(r, s, 1)) + s) * 0.5);
  return s;
}

const times = (dtype) => (dtype === 'int32' ? Math.imul : (a, b) => a * b);
const COMBINE = { sum: () => (a, b) => a + b, prod: times, min: () => Math.min, max: () => Math.max };
const HOLDS = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  gt: (a, b) => a > b,
  le: (a, b) => a <= b,
  ge: (a, b) => a >= b,
};

/** `f` gets the rounding, then each argument's element. Numbers are rounded to the type. */
function each(f, args, dtype = undefined) {
  const { dtype: working, shape, values } = args.findLast((arg) => typeof arg !== 'number');
  const at = (arg, i) => (typeof arg === 'number' ? cast(working, arg) : arg.values[i]);
  const result = values.map((_, i) => ROUND[dtype ?? working](f(ROUND[working], ...args.map((arg) => at(arg, i)))));
  return { dtype: dtype ?? working, shape, values: result };
}

function pairwise(values, f) {
  while (values.length > 1) {
    values = values.flatMap((value, i, all) => (i % 2 ? [] : [i + 1 < all.length ? f(value, all[i + 1]) : value]));
  }
  return values[0];
}

const averaged = (dtype, sum, n) =>
  dtype === 'int32' ? Math.trunc(sum / n) | 0 : ROUND[dtype](sum * cast(dtype, 1 / n));

const reduce =
  (name) =>
  (x, axis, { keepdims = false } = {}) => {
    const axes = [axis].flat().map((a) => (a + x.shape.length) % x.shape.length);
    const combine = COMBINE[name === 'mean' ? 'sum' : name](x.dtype);
    let { shape, values } = x;
    for (const along of axes.toSorted((a, b) => b - a)) {
      const [n, inner, from] = [shape[along], size(shape.slice(along + 1)), values];
      shape = shape.with(along, 1);
      values = Array.from({ length: size(shape) }, (_, i) => {
        const line = Array.from({ length: n }, (_, j) => from[(Math.floor(i / inner) * n + j) * inner + (i % inner)]);
        return pairwise(line, (a, b) => ROUND[x.dtype](combine(a, b)));
      });
    }
    if (name === 'mean') values = values.map((sum) => averaged(x.dtype, sum, size(x.shape) / size(shape)));
    const kept = shape.filter((_, i) => keepdims || !axes.includes(i));
    return { dtype: x.dtype, shape: kept.length > 0 ? kept : [1], values };
  };

const segment =
  (name) =>
  (x, ids, count, { init_value = 0 } = {}) => {
    const length = size(x.shape.slice(1));
    const combine = COMBINE[name === 'mean' ? 'sum' : name](x.dtype);
    const members = Array.from({ length: count }, () => []);
    ids.forEach((id, row) => members[id]?.push(row));
    const values = Array.from({ length: count * length }, (_, i) => {
      const column = members[Math.floor(i / length)].map((row) => x.values[row * length + (i % length)]);
      if (column.length === 0) return init_value;
      const total = column.reduce((a, b) => ROUND[x.dtype](combine(a, b)));
      return name === 'mean' ? averaged(x.dtype, total, column.length) : total;
    });
    return { dtype: x.dtype, shape: x.shape.with(0, count), values };
  };

function broadcast(x, shape, dtype = 'float16') {
  if (typeof x === 'number') return { dtype, shape, values: new Array(size(shape)).fill(cast(dtype, x)) };
  const from = [...new Array(shape.length - x.shape.length).fill(1), ...x.shape];
  const values = Array.from({ length: size(shape) }, (_, i) => {
    let source = 0;
    for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= from[axis], i = Math.floor(i / shape[axis--])) {
      source += ((i % shape[axis]) % from[axis]) * stride;
    }
    return x.values[source];
  });
  return { dtype: x.dtype, shape, values };
}

/** The calls of te.lang.cce. */
export function oracle(device) {
  const is310 = device === 'ascend-310';
  const plain =
    (f) =>
    (...args) =>
      each((_, ...values) => f(...values), args);
  const castTo = (x, dtype) =>
    each((_, v) => (dtype in RANGES ? clamp(Math.trunc(v), ...RANGES[dtype]) : v), [x], dtype);
  const halfOn310 = (x) => (is310 && typeof x !== 'number' ? castTo(x, 'float16') : x);
  const moded =
    (f, usual = 0) =>
    (x, { priority_flag = usual } = {}) =>
      each((r, v) => f(r, v, priority_flag), [x]);
  const rounding = (f) => (x) =>
    castTo(
      each((_, v) => f(v), [halfOn310(x)]),
      'int32',
    );
  const multiply = (a, b) => plain(times(a.dtype))(a, b);
  // In half the product is rounded first; in float it is not.
  const fused = (a, b, c) => each((r, x, y, z) => (a.dtype === 'float16' ? r(x * y) : x * y) + z, [a, b, c]);
  const names = ['sum', 'mean', 'prod', 'min', 'max'];
  return {
    vabs: plain(Math.abs),
    vrelu: plain((v) => Math.max(v, 0)),
    vlrelu: plain((v, alpha) => (v > 0 ? v : v * alpha)),
    vexp: (x) => castTo(plain(Math.exp)(halfOn310(x)), x.dtype),
    vlog: (x) => castTo(plain(Math.log)(halfOn310(x)), x.dtype),
    vadd: plain((a, b) => a + b),
    vadds: plain((a, b) => a + b),
    vsub: plain((a, b) => a - b),
    vmul: multiply,
    vmuls: multiply,
    vmax: plain(Math.max),
    vmaxs: plain(Math.max),
    vmin: plain(Math.min),
    vmins: plain(Math.min),
    clip: plain((v, high, low) => clamp(v, low, high)),
    vaxpy: (x, y, scalar) => fused(x, scalar, y),
    vmla: fused,
    vmadd: (a, b, c) => fused(a, c, b),
    vdiv: (a, b) => each((r, x, y) => (is310 ? x * newton(r, y, 1) : x / y), [a, b]),
    vrec: moded((r, v, precise) => newton(r, v, precise ? (is310 ? 1 : 2) : 0), 1),
    vrsqrt: moded((r, v, precise) => (precise && is310 ? newton(r, heron(r, v), 1) : estimateRsqrt(v))),
    vsqrt: moded((r, v, precise) =>
      !is310 ? Math.sqrt(v) : precise ? heron(r, v) : newton(r, r(estimateRsqrt(v)), 1),
    ),
    vcmp: (a, b, operation) => each((_, x, y) => Number(HOLDS[operation](x, y)), [a, b].map(halfOn310), 'uint8'),
    vsel: (condition, a, b) =>
      castTo(
        each((_, c, x, y) => (c ? x : y), [condition, halfOn310(a), halfOn310(b)]),
        a.dtype,
      ),
    vcmpsel: (a, b, operation, yes, no) =>
      castTo(
        each((_, x, y, p, q) => (HOLDS[operation](x, y) ? p : q), [a, b, yes, no].map(halfOn310)),
        a.dtype,
      ),
    cast_to: castTo,
    ceil: rounding(Math.ceil),
    floor: rounding(Math.floor),
    trunc: rounding(Math.trunc),
    round: rounding((v) => (Math.abs(v % 1) === 0.5 ? 2 * Math.round(v / 2) : Math.round(v))),
    broadcast,
    ...Object.fromEntries(names.map((name) => [`reduce_${name}`, reduce(name)])),
    ...Object.fromEntries(names.map((name) => [`unsorted_segment_${name}`, segment(name)])),
  };
}
