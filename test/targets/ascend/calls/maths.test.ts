// The maths library against float64 definitions. The temporary space is the vendor's, from its tiling code and its steps.
import { cast, compare, empty, everyValue, explain, full, reference, tensor, uniform, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { A2, codesOf, differences, inUb, range } from '../kernels.ts';

/** Stirling's series at 20 or more, the recurrence down from there, and the reflection formula. */
function lgamma(x) {
  if (x <= 0 && Number.isInteger(x)) return Infinity;
  if (x < 0) return Math.log(Math.PI / Math.abs(Math.sin(Math.PI * (x - Math.round(x))))) - lgamma(1 - x);
  if (x < 20) return lgamma(x + 1) - Math.log(x);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + 1 / (12 * x) - 1 / (360 * x ** 3);
}

function digamma(x) {
  if (x < 0) return Number.isInteger(x) ? NaN : digamma(1 - x) - Math.PI / Math.tan(Math.PI * (x - Math.round(x)));
  if (x < 20) return digamma(x + 1) - 1 / x;
  return Math.log(x) - 1 / (2 * x) - 1 / (12 * x ** 2) + 1 / (120 * x ** 4);
}

const erfc = (x) => 1 - reference.erf(tensor([x], 'float64')).toArray()[0];
const toEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** The function, the range of the floats tried, and the largest error over max(1, |f|) in half and in float. */
const UNARY = {
  Sin: [Math.sin, -65504, 65504, 2.5e-4, 2e-7],
  Cos: [Math.cos, -65504, 65504, 2.5e-4, 2e-7],
  Tan: [Math.tan, -65504, 65504, 5e-4, 6e-7],
  Asin: [Math.asin, -1, 1, 6e-4, 6e-5],
  Acos: [Math.acos, -1, 1, 1e-3, 6e-5],
  Atan: [Math.atan, -65504, 65504, 5e-4, 6e-5],
  Sinh: [Math.sinh, -88, 88, 5e-4, 3e-6],
  Cosh: [Math.cosh, -88, 88, 5e-4, 3e-6],
  Asinh: [Math.asinh, -65504, 65504, 5e-4, 2e-7],
  Acosh: [Math.acosh, 1, 65504, 5e-4, 2e-6],
  Atanh: [Math.atanh, -0.99, 0.99, 5e-4, 2e-7],
  Log: [Math.log, 0, 1e30, 5e-4, 1e-7],
  Log2: [Math.log2, 0, 1e30, 5e-4, 2e-7],
  Log10: [Math.log10, 0, 1e30, 1e-3, 2e-7],
  Erfc: [erfc, -9, 9, 5e-4, 3e-7],
  Lgamma: [lgamma, -1000, 65504, 2.5e-2, 5e-5],
  Digamma: [digamma, -1000, 65504, 1.1e-3, 2e-6],
  Ceil: [Math.ceil, -1e9, 1e9, 0, 0],
  Floor: [Math.floor, -1e9, 1e9, 0, 0],
  Round: [toEven, -1e9, 1e9, 0, 0],
  Trunc: [Math.trunc, -1e9, 1e9, 0, 0],
  Frac: [(x) => x % 1, -1e9, 1e9, 0, 0],
  Sign: [Math.sign, -1e9, 1e9, 0, 0],
};

/** Half of them are spread evenly, and half by their logarithm. */
function floatsIn(low, high, count) {
  const values = uniform(count, 'float64', { seed: 1 }).toArray();
  const spread = (r, i) => {
    const size = 1e-6 * (high / 1e-6) ** r;
    return i % 2 ? low + r * (high - low) : low < 0 && i % 4 ? Math.max(low, -size) : Math.max(low, 0) + size;
  };
  return tensor(values.map(spread), 'float32');
}

/** Infinite where the result and the rounded truth are not both finite, and are not the same. */
function largestError(actual, expected, dtype) {
  return actual.reduce((largest, value, i) => {
    const rounded = cast(dtype, expected[i]);
    if (!Number.isFinite(value + rounded)) return Object.is(value, rounded) ? largest : Infinity;
    return Math.max(largest, Math.abs(value - expected[i]) / Math.max(1, Math.abs(expected[i])));
  }, 0);
}

const apply = (name, inputs, options = {}) =>
  C.elementwise({ device: 'atlas-a2', tileLength: 2048, ...options }, inputs, (...args) => C[name](...args));

it.each(Object.entries(UNARY))('%s is near its definition, for every half and for floats', (name, row) => {
  const [f, low, high, ...bounds] = row;
  [everyValue('float16'), floatsIn(low, high, 4000)].forEach((x, i) => {
    const run = apply(name, [x]);
    expect(largestError(run.output.toArray(), x.toArray().map(f), x.dtype)).toBeLessThanOrEqual(bounds[i]);
    expect(codesOf(run)).toEqual(name === 'Atanh' ? ['outside-domain'] : []);
  });
});

it('Erfc keeps its digits far out, where 1 − Erf has none', () => {
  const [five, nine] = apply('Erfc', [tensor([5, 9], 'float32')]).output.toArray();
  expect(five / 1.537459794428035e-12).toBeCloseTo(1, 4);
  expect(nine / 4.13703174651381e-37).toBeCloseTo(1, 4);
});

describe.each(['float16', 'float32'])('in %s', (dtype) => {
  const tolerance = dtype === 'float16' ? 5e-4 : 3e-6;
  const [x, y] = [1, 2].map((seed) => uniform(999, dtype, { seed, low: -6, high: 6 }));
  const pairs = (f) => y.toArray().map((b, i) => f(xs[i], b));
  const xs = x.toArray();

  it.each([
    ['Fmod', (a, b) => a % b],
    ['ReGlu', (a, b) => a * Math.max(b, 0)],
    ['Power', Math.pow],
  ])('%s is near its definition', (name, f) => {
    expect(largestError(apply(name, [x, y]).output.toArray(), pairs(f), dtype)).toBeLessThan(tolerance);
  });

  it.each([
    ['Power with a scalar exponent', (d, s) => C.Power(d, s, -3), (a) => a ** -3],
    ['Power with a scalar base', (d, s) => C.Power(d, 1.5, s), (a) => 1.5 ** a],
    ['ClampMax', (d, s) => C.ClampMax(d, s, 2, 999), (a) => Math.min(a, 2)],
    ['ClampMin', (d, s, ub) => C.ClampMin(d, s, ub.Alloc('uint8', 32), 2, 999), (a) => Math.max(a, 2)],
  ])('%s is near its definition', (_, body, f) => {
    expect(largestError(inUb([zeros(999, dtype), x], body).values[0], xs.map(f), dtype)).toBeLessThan(tolerance);
  });

  it("Power has the special cases of C's pow", () => {
    const values = [-Infinity, -2, -1, -0.5, -0, 0, 0.5, 1, 2, 3, Infinity, NaN];
    const cases = values.flatMap((a) => values.map((b) => [a, b]));
    const pow = ([a, b]) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);
    const inputs = [0, 1].map((side) =>
      tensor(
        cases.map((pair) => pair[side]),
        dtype,
      ),
    );
    expect(largestError(apply('Power', inputs).output.toArray(), cases.map(pow), dtype)).toBeLessThan(tolerance);
  });
});

it('ReGlu takes bfloat16, and Xor both 16-bit types', () => {
  const [x, y] = [1, 2].map((seed) => uniform(100, 'bfloat16', { seed, low: -4, high: 4 }));
  const product = x.map((a, i) => a * Math.max(y.toArray()[i], 0)).astype('bfloat16');
  expect(apply('ReGlu', [x, y]).output.toArray()).toEqual(product.toArray());
  for (const dtype of ['int16', 'uint16']) {
    const [a, b] = [x, y].map((each) => each.view(dtype));
    expect(apply('Xor', [a, b]).output.toArray()).toEqual(a.toArray().map((value, i) => value ^ b.toArray()[i]));
  }
});

describe('Power of int32', () => {
  const power = (a, b) => (b >= 0 ? Number(BigInt.asIntN(32, BigInt(a) ** BigInt(b))) : Math.abs(a) === 1 ? a ** b : 0);
  const bases = range(300, (i) => (i % 15) - 7);
  const exponents = range(300, (i) => 2 * Math.floor(i / 15) - 5 + (i % 2));
  const [x, y] = [bases, exponents].map((values) => tensor(values, 'int32'));

  it('wraps, and cuts a reciprocal to a whole number', () => {
    const { values } = inUb([x, x, x, x, y], (d, e, f, a, b) => {
      C.Power(d, a, b);
      C.Power(e, a, 5);
      C.Power(f, -3, b);
    });
    expect(values.slice(0, 3)).toEqual([
      bases.map((a, i) => power(a, exponents[i])),
      bases.map((a) => power(a, 5)),
      exponents.map((b) => power(-3, b)),
    ]);
  });

  it('takes a pass for each unit above a power of two, and refuses to simulate thousands', () => {
    const steps = (exponent) => inUb([x, x], (d, s) => C.Power(d, s, exponent)).run.counters.vectorInstructions;
    expect(steps(15) - steps(8)).toBe(7 * (steps(9) - steps(8)));
    expect(steps(16)).toBeLessThan(steps(15));
    expect(() => steps(1e6)).toThrow(/exponents within ±8191, and one is 1000000/);
  });
});

describe('temporary space', () => {
  const COUNT = 200;
  const call = (name) => (d, s, t, tmp, modes) => C[name](d, s, tmp, COUNT, modes);
  const withTwo = (name) => (d, s, t, tmp) => C[name](d, s, t, tmp, COUNT);
  /** The least bytes that the vendor's steps work with, and its helper's minValue: for half, then for float. */
  const NEEDS = {
    Sin: [512, 2048, 384, 768],
    Cos: [512, 2048, 384, 768],
    Tan: [640, 2560, 512, 1024],
    Asin: [384, 1536, 512, 512],
    Acos: [384, 1536, 512, 512],
    Atan: [768, 3072, 640, 1280],
    Sinh: [256, 1024, 128, 256],
    Cosh: [384, 1536, 256, 512],
    Tanh: [256, 1024, 128, 256],
    Asinh: [384, 768, 384, 768],
    Acosh: [256, 512, 128, 256],
    Atanh: [256, 1024, 128, 256],
    Log2: [128, 256, 0, 0],
    Ceil: [128, 512, 128, 256],
    Floor: [128, 512, 0, 0],
    Round: [128, 256, 0, 0],
    Trunc: [128, 512, 128, 256],
    Frac: [256, 1024, 0, 0],
    Sign: [192, 768, 384, 768],
    Erf: [512, 2048, 384, 768],
    Erfc: [768, 4096, 640, 1792],
    Lgamma: [1664, 6656, 1024, 2048],
    Digamma: [1024, 4096, 896, 1792],
    Sigmoid: [64, 256, 128, 256],
    Fmod: [512, 2048, 128, 256, withTwo('Fmod')],
    GeGLU: [128, 1024, 0, 0, withTwo('GeGLU')],
    ReGlu: [384, 1536, 0, 256, withTwo('ReGlu')],
    SwiGLU: [192, 1536, 0, 0, (d, s, t, tmp) => C.SwiGLU(d, s, t, 1, tmp, COUNT)],
    Axpy: [256, 1024, 0, 0, (d, s, t, tmp) => C.Axpy(d, s, 2, tmp, COUNT)],
    Exp: [512, 1024, 384, 768, (d, s, t, tmp) => C.Exp(d, s, tmp, COUNT, { taylorExpandLevel: 4 })],
    Power: [1152, 2048, 768, 1280, withTwo('Power')],
  };
  const inputsOf = (dtype) => [
    zeros(COUNT, dtype),
    ...[1, 2].map((seed) => uniform(COUNT, dtype, { seed, low: 0.1, high: 0.9 })),
  ];
  const runWith = (bytes, body, dtype, device) =>
    inUb(inputsOf(dtype), (d, s, t, ub) => body(d, s, t, ub.Alloc('uint8', bytes || 32)), device);

  it.each(Object.entries(NEEDS))('%s gives the same with the least, and refuses less', (name, row) => {
    const body = row[4] ?? call(name);
    ['float16', 'float32'].forEach((dtype, i) => {
      const [least, advised, typeSize] = [row[2 * i], row[2 * i + 1], 2 + 2 * i];
      const sizes =
        name === 'Power'
          ? C.GetPowerMaxMinTmpSize(COUNT, COUNT, false, typeSize)
          : C[`Get${name}MaxMinTmpSize`](COUNT, typeSize);
      expect(sizes.minValue).toBe(advised);
      const [tight, roomy] = [least, sizes.maxValue].map((bytes) => runWith(bytes, body, dtype));
      expect(differences(tight.values.flat(), roomy.values.flat())).toEqual([]);
      expect(codesOf(tight.run)).toEqual([]);
      if (least > 0) expect(() => runWith(least - 32, body, dtype)).toThrow(`at least ${least} bytes`);
      expect(codesOf(runWith(name === 'Exp' ? 256 : 32, body, dtype, 'ascend-950pr').run)).toEqual([]);
    });
  });

  it.each([
    ['Sin', 256],
    ['Cos', 256],
    ['Lgamma', 896],
    ['Digamma', 768],
  ])('%s with isReuseSource needs %i bytes, and spends its source', (name, least) => {
    const reusing = runWith(least, (...args) => call(name)(...args, { isReuseSource: true }), 'float32');
    expect(reusing.values[0]).toEqual(runWith(4096, call(name), 'float32').values[0]);
    expect(reusing.run.diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining(`${name}'s temporary space`),
    ]);
  });

  it('is left alone where the vendor only makes room, and else holds no data', () => {
    const x = full(64, 0.5, 'float32');
    const after = (name) => inUb([x, x, full(2048, 7, 'uint8')], (d, s, tmp) => C[name](d, s, tmp, 64));
    expect([codesOf(after('Ceil').run), after('Ceil').values[2]]).toEqual([[], range(2048, () => 7)]);
    expect(after('Asin').values[2].slice(1024)).toEqual(range(1024, () => 7));
    expect(codesOf(after('Asin').run)).toHaveLength(1);
  });

  it('has sizes that grow with the shape', () => {
    expect(C.GetSinMaxMinTmpSize([4, 256], 4, true)).toEqual({ maxValue: 8192, minValue: 512 });
    expect(C.GetClampMaxMinTmpSize(1024, 2)).toEqual({ maxValue: 1024, minValue: 128 });
    expect(C.GetPowerMaxMinTmpSize([1], [1024], true, 4)).toEqual({ maxValue: 28672, minValue: 1792 });
    expect(C.GetErfcTmpBufferFactorSize(2)).toEqual({ maxLiveNodeCount: 16, extraBuffer: 0 });
    expect(() => C.GetTanhMaxMinTmpSize(8, 1)).toThrow(/typeSize for Tanh/);
  });
});

describe('the checks', () => {
  const messagesOf = (name, values, options) =>
    apply(name, [tensor(values, 'float32')], options).diagnostics.map(({ message }) => message);

  it('report an input outside the domain only where its result is wrong', () => {
    expect(messagesOf('Sin', [1, 1e8])).toEqual([
      expect.stringMatching(/from -65504 to 65504, and element 1 is 100000000. It gives .* for 0.931639/),
    ]);
    expect(messagesOf('Acosh', [1e20])).toHaveLength(1);
    expect(messagesOf('Floor', [3e9], { device: 'ascend-310p' })).toHaveLength(1);
    expect([messagesOf('Floor', [3e9]), messagesOf('Atanh', [0, 1, 2]), messagesOf('Acosh', [0.5, 1e6])]).toEqual([
      [],
      [],
      [],
    ]);
  });

  it.each([
    ['Sin', 'float32'],
    ['Lgamma', 'float32'],
    ['Power', 'float32'],
    ['Power', 'int32'],
  ])('let %s of %s work on padding, beside elements that stay clean', (name, dtype) => {
    const kernel = (x, z) => {
      const ub = new C.LocalMemAllocator();
      const [dst, src] = [0, 1].map(() => ub.Alloc(dtype, 64));
      C.DataCopy(src, x, 8);
      C.PipeBarrier('PIPE_ALL');
      C[name](dst, src, ...(name === 'Power' ? [src] : []), 64);
      C.PipeBarrier('PIPE_ALL');
      C.DataCopy(z, dst, z.GetSize());
    };
    const codes = (count) => codesOf(C.launch(A2, kernel, full(8, 3, dtype), empty(count, dtype)));
    expect([codes(8), codes(16).length]).toEqual([[], 1]);
  });

  it('know which calls may work in place, and that Digamma writes whole blocks', () => {
    const x = full(16, 1.5, 'float32');
    expect(['Trunc', 'Round', 'Sin'].map((name) => codesOf(inUb([x], (d) => C[name](d, d, 16)).run))).toEqual([
      [],
      [],
      ['overlapping-operands'],
    ]);
    expect([8, 9].map((count) => inUb([x, x], (d, s) => C.Digamma(d, s, count)).run.diagnostics.length)).toEqual([
      0, 1,
    ]);
  });

  it('pass with no automatic synchronisation, and the time needs no values', () => {
    for (const [dtype, body] of [
      ['int32', (d, s) => C.Power(d, s, 5, 512)],
      ['float32', (d, s) => C.Sin(d, s, 512)],
    ]) {
      const kernel = () => {
        const ub = new C.LocalMemAllocator();
        const [dst, src] = [0, 1].map(() => ub.Alloc(dtype, 512));
        C.Duplicate(src, 3, 512);
        C.PipeBarrier('PIPE_V');
        body(dst, src);
      };
      const [plain, timed] = [{ autoSync: false }, { values: false }].map((options) =>
        C.launch({ ...A2, ...options }, kernel),
      );
      expect([codesOf(plain), codesOf(timed)]).toEqual([[], []]);
      expect(timed.counters.vectorInstructions).toBe(plain.counters.vectorInstructions);
    }
  });

  it('leave a cube core alone', () => {
    const kernel = () => {
      const [dst, src, tmp] = ['float32', 'float32', 'uint8'].map(
        (dtype, i) => new C.LocalTensor(dtype, 'VECCALC', 256 * i, 32),
      );
      if (C.ASCEND_IS_AIC()) C.Sin(dst, src, tmp, 32);
    };
    expect(codesOf(C.launch({ ...A2, kernelType: 'mix(1,2)' }, kernel))).toEqual([]);
  });
});

it.each(['Sin', 'Asin', 'Lgamma', 'Digamma', 'Power'])('explain walks through %s', (name) => {
  const x = tensor([-0.25, 0.5], 'float32');
  const run = apply(name, name === 'Power' ? [x, full(2, 3, 'float32')] : [x]);
  const f = name === 'Power' ? (a) => a ** 3 : UNARY[name][0];
  expect(explain(run, 0).steps.at(-1).ideal).toBeCloseTo(f(-0.25), 5);
});

// From the examples on these calls' pages in Huawei's Ascend C manual, with the distance in ULP that is allowed.
it.each([
  ['Digamma', [5.3675685, 0.26528683, -2.872628, 9.001339], [1.5843406, -3.978809, -6.2081366, 2.1407988], 0],
  ['Erfc', [0, 1, 2, 3], [1, 1.5729921e-1, 4.6777348e-3, 2.2090497e-5], 0],
  ['Log2', [6299.54, 2.853525, 5752.1323], [12.621031, 1.5127451, 12.4898815], 1],
  ['Log10', [712.7535, 78.36265], [2.8529394, 1.8941091], 1],
  ['Lgamma', [0, 0.01, 0.02], [Infinity, 4.59948, 3.900805], 2],
  ['Cos', [0, 0.01, 5.1], [1, 0.999949992, 0.377977639], 1],
  ['Acosh', [-1, 0, 1], [NaN, NaN, 0], 0],
  ['Sign', [-Infinity, -2, -0, NaN, 2, Infinity], [-1, -1, 0, 0, 1, 1], 0],
])("%s gives the manual's example", (name, inputs, outputs, maxUlp) => {
  const run = apply(name, [tensor(inputs, 'float32')]);
  expect(compare(run, tensor(outputs, 'float32'), { tolerance: { maxUlp } }).passed).toBe(true);
});
