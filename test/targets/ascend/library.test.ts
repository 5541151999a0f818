import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compare, full, linspace, randn, reference, tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { inUb, range } from './kernels.ts';

const TOLERANCE = { float16: { atol: 4e-3, rtol: 4e-3 }, float32: { atol: 2e-6, rtol: 4e-6 } };

describe.each(['float16', 'float32'])('in %s', (dtype) => {
  const [x, gate] = [linspace(-6, 6, 3000, dtype), randn(3000, dtype, { std: 2 })];
  const tolerance = TOLERANCE[dtype];

  describe.each(['atlas-a2', 'ascend-950pr'])('on %s', (device) => {
    it.each([
      ['Silu', C.Silu, reference.silu(x)],
      ['Swish', (d, s, n) => C.Swish(d, s, n, 0.5), reference.swish(x, { beta: 0.5 })],
      ['Sigmoid', C.Sigmoid, reference.sigmoid(x)],
      ['Tanh', C.Tanh, reference.tanh(x)],
      ['Erf', C.Erf, reference.erf(x)],
      ['Erf in chunks', (d, s, n) => C.Erf(d, s, C.scratch('uint8', 1024), n), reference.erf(x)],
      ['FasterGelu', C.FasterGelu, reference.fasterGelu(x)],
      ['FasterGeluV2', C.FasterGeluV2, reference.fasterGeluV2(x)],
    ])('%s follows its reference', (_, compute, expected) => {
      const run = C.elementwise({ device }, [x], compute);
      expect([compare(run, expected, { tolerance }).passed, run.diagnostics]).toEqual([true, []]);
    });
  });

  it.each([
    ['GeGLU', C.GeGLU, reference.geglu(x, gate)],
    [
      'SwiGLU',
      (d, a, b, n) => C.SwiGLU(d, a, b, 1.5, C.scratch('uint8', 2048), n),
      reference.swiglu(x, gate, { beta: 1.5 }),
    ],
  ])('%s follows its reference', (_, compute, expected) => {
    expect(compare(C.elementwise({ device: 'atlas-a2' }, [x, gate], compute), expected, { tolerance }).passed).toBe(
      true,
    );
  });

  it('the calls along rows follow their references, for any shape, padding and buffer', () => {
    const shapes = fc.tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 2, max: 300 }), fc.boolean());
    fc.assert(
      fc.property(shapes, ([rows, length, small]) => {
        const pitch = Math.ceil(length / 16) * 16;
        const padded = randn([rows, pitch], dtype, { seed: length, std: 3 });
        const weights = [1, 2].map((seed) => randn(length, dtype, { seed }));
        const data = padded.slice(0, length, 1);
        const shape = { bLength: 1, sLength: rows, hLength: pitch, originalHLength: length };
        const check = (body, expected, findings = []) => {
          const { run } = inUb(
            [zeros(rows * pitch, dtype), padded, ...weights, zeros(rows, dtype), zeros(rows, dtype)],
            (...t) => body(t, small ? [t[6].Alloc('uint8', 24 * pitch + 256)] : []),
          );
          const actual = run.output.reshape([rows, pitch]).slice(0, length, 1);
          expect([
            compare(actual, expected, { tolerance: { ...tolerance, atol: 10 * tolerance.atol } }).passed,
            run.diagnostics.map(({ code }) => code),
          ]).toEqual([true, findings]);
          return run;
        };
        check(
          ([d, s], tmp) => C.SoftMax(d, s, ...tmp, { srcM: rows, srcK: pitch, oriSrcK: length }),
          reference.softmax(data),
          // SoftMax overwrites the padding, which is copied out here.
          length < pitch ? ['uninitialised-output'] : [],
        );
        check(
          ([d, s, g], tmp) => C.RmsNorm(d, s, g, ...tmp, 0.01, shape),
          reference.rmsNorm(data, weights[0], { epsilon: 0.01 }),
        );
        const run = check(
          ([d, s, g, b, m, v], tmp) => C.LayerNorm(d, m, v, s, g, b, ...tmp, 0.01, shape),
          reference.layerNorm(data, ...weights, { epsilon: 0.01 }),
          // A device would sum the padding.
          length < pitch ? ['outside-domain'] : [],
        );
        for (let row = 0; row < rows; row++) {
          const values = data.slice(row, row + 1).toArray();
          const mean = values.reduce((a, b) => a + b) / length;
          expect(run.outputs[4].toArray()[row]).toBeCloseTo(mean, 2);
          expect(run.outputs[5].toArray()[row]).toBeCloseTo(
            values.reduce((sum, v) => sum + (v - mean) ** 2, 0) / length,
            1,
          );
        }
      }),
      { numRuns: 15 },
    );
  });
});

it('Sigmoid works in half, except on the 950', () => {
  const x = linspace(-8, 8, 999, 'float16');
  const sigmoid = (device) => C.elementwise({ device }, [x], C.Sigmoid);
  expect(sigmoid('atlas-a2').output.toArray()).toEqual(
    x.toArray().map((v) => f16round(1 / f16round(f16round(Math.exp(-v)) + 1))),
  );
  expect(compare(sigmoid('ascend-950pr'), reference.sigmoid(x)).maxUlp).toBeLessThan(0.501);
});

it('FasterGeluV2 gives NaN at 0 in half, and 0 with highPrecision', () => {
  const atZero = (modes) =>
    C.elementwise({ device: 'atlas-a2' }, [zeros(1, 'float16')], (d, s, n) => C.FasterGeluV2(d, s, n, modes));
  expect([atZero({}), atZero({ highPrecision: true })].map((run) => run.output.toArray()[0])).toEqual([NaN, 0]);
});

it("SoftMax fills a block with each row's sum and maximum, and refuses unaligned rows", () => {
  const inputs = [zeros(32, 'float16'), zeros(32, 'float16'), full(64, 3, 'float16')];
  const { values } = inUb(inputs, (sum, max, x) => C.SoftMax(x, sum, max, x, { srcM: 2, srcK: 32 }));
  expect(values).toEqual([range(32, () => 32), range(32, () => 3), range(64, () => 1 / 32)]);
  expect(() => inUb(inputs, (_, __, x) => C.SoftMax(x, x, { srcM: 2, srcK: 10 }))).toThrow(/Pad each to 16.*oriSrcK/);
});

describe('the calls along rows', () => {
  const [soft, norm] = [
    { srcM: 2, srcK: 32 },
    { bLength: 1, sLength: 2, hLength: 32 },
  ];
  const tensors = range(6, () => full(64, 1, 'float32'));
  const findings = (body) => inUb(tensors, body).run.diagnostics.map(({ check, message }) => `${check}: ${message}`);

  it.each([
    ['sum', 'src', (d, s, a) => C.SoftMax(d, s, a, s, soft)],
    ['max', 'dst', (d, s, a) => C.SoftMax(d, a, d.offset(48), s, soft)],
    ['max', 'sum', (d, s, a) => C.SoftMax(d, a, a.offset(8), s, soft)],
    ['dst', 'gamma', (d, s) => C.RmsNorm(d, s, d.offset(32), 0.01, norm)],
    ['dst', 'beta', (d, s, g, _, m, v) => C.LayerNorm(d, m, v, s, g, d, 0.01, norm)],
    ['mean', 'gamma', (d, s, g, b, _, v) => C.LayerNorm(d, g, v, s, g, b, 0.01, norm)],
    ['variance', 'mean', (d, s, g, b, m) => C.LayerNorm(d, m, m, s, g, b, 0.01, norm)],
  ])('report a %s that lies over %s', (written, other, body) => {
    const message = new RegExp(`^usage: .* writes its ${written} \\(UB bytes .*\\) over its ${other} \\(UB bytes`);
    expect(findings(body)).toEqual([expect.stringMatching(message)]);
  });

  it('accept work in place, and inputs that share bytes', () => {
    expect(findings((x, g, m) => C.LayerNorm(x, m, m.offset(8), x, g, g, 0.01, norm))).toEqual([]);
    expect(findings((d, s) => C.RmsNorm(d, s, s, 0.01, norm))).toEqual([]);
  });

  it("lose statistics that lie in a row's padding", () => {
    expect(findings((d, s, a) => C.SoftMax(d, d.offset(16), a, s, { ...soft, oriSrcK: 16 }))).toEqual([
      expect.stringMatching(/^initcheck: .*padding of SoftMax's dst/),
    ]);
  });
});

it.each([
  ['Tanh(dst, src, [count], [modes])', (d, s) => C.Tanh(d, s, 32, {}, true)],
  [
    'Erf(dst, src, sharedTmpBuffer, [count], [modes])',
    (d, s, _, ub) => C.Erf(d, s, ub.Alloc('uint8', 1024), 32, {}, 1),
  ],
  ['Silu(dst, src, dataSize)', (d, s) => C.Silu(d, s, 32, 1.5)],
  ['Swish(dst, src, dataSize, beta)', (d, s) => C.Swish(d, s, 32, 1.5, true)],
  ['Gelu(dst, src, dataSize, [modes])', (d, s) => C.Gelu(d, s, 32, {}, true)],
  ['GeGLU(dst, src0, src1, [count], [modes])', (d, s, g) => C.GeGLU(d, s, g, 32, {}, 1)],
  ['SwiGLU(dst, src0, src1, beta, [count], [modes])', (d, s, g) => C.SwiGLU(d, s, g, 1, 32, {}, 1)],
])('%s refuses a further argument', (form, body) => {
  const tensors = range(3, () => zeros(32, 'float32'));
  expect(() => inUb(tensors, body)).toThrow(/is given 1 argument too many\. Write /);
  expect(() => inUb(tensors, body)).toThrow(form);
});

it.each(['atlas-a2', 'ascend-950pr'])('GeGLU in place on %s is a finding, and keeps its result', (device) => {
  const [x, gate] = [1, 2].map((seed) => randn(64, 'float32', { seed }));
  const { run, values } = inUb([x, gate], (a, b) => C.GeGLU(a, a, b, 64), device);
  expect(run.diagnostics.map(({ code }) => code)).toEqual(['overlapping-operands']);
  expect(compare(tensor(values[0], 'float32'), reference.geglu(x, gate)).maxAbs).toBeLessThan(1e-5);
});
