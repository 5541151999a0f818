// What explain says when rounding is not the cause, or not the only one.
import { describe, expect, it } from 'vitest';
import { compare, empty, explain, full, linspace, randn, reference, tensor, uniform } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { gru } from 'kernelscope/dsp';
import { evaluate, tbe } from 'kernelscope/tbe';
import { displayed } from './runs.ts';

const on = (values, compute, dtype = 'float16', device = 'atlas-a2') =>
  C.elementwise({ device }, [tensor(values, dtype)], compute);

/** Explains the first element, after a compare with `expected`. */
function against(run, expected, dtype = 'float64') {
  compare(run, tensor(expected, dtype));
  return explain(run, 0);
}

describe('an element that nothing wrote', () => {
  function firstEight(x, z) {
    const tile = new C.LocalMemAllocator().Alloc('float32', 8);
    C.DataCopy(tile, x, 8);
    C.PipeBarrier('PIPE_ALL');
    C.DataCopy(z, tile, 8);
  }

  it.each([
    [empty(16, 'float32'), /^Nothing wrote this element, so it is uninitialised/],
    [full(16, 3, 'float32'), /^Nothing wrote this element, so it still has the value that it had at the launch/],
  ])('is said to be so: %#', (z, summary) => {
    const run = C.launch({ device: 'atlas-a2', numBlocks: 1 }, firstEight, full(8, 1, 'float32'), z);
    expect(explain(run, 8)).toEqual({ steps: [], cause: 'unwritten', summary: expect.stringMatching(summary) });
    expect(explain(run, 7).cause).toBe('none');
  });

  it('is the cause of a result that depends on it', () => {
    const run = on([1], (dst, src, n) => [C.Add(dst, src, C.scratch('float16'), n), C.Muls(dst, dst, 0.3, n)]);
    const { steps, worst, summary } = explain(run, 0);
    expect([steps[worst.step].instruction, worst.cause]).toEqual(['Add', 'uninitialised']);
    expect(summary).toMatch(/^Add reads memory that nothing had written.* Rounding is not the cause/);
  });
});

describe('with a reference', () => {
  const double = (dst, src, n) => C.Muls(dst, src, 2, n);

  it.each([3, 3.1])('a wrong constant is a different calculation, and no step is marked: %d', (x) => {
    const run = on([x], (dst, src, n) => C.Muls(dst, src, x - 1, n));
    const { cause, worst, summary } = against(run, [3 * x]);
    expect([cause, worst]).toEqual(['different calculation', undefined]);
    expect(summary).toMatch(/^Rounding is not the cause: the kernel computes something other than the reference/);
  });

  it('the last compare counts, and one that agrees raises nothing', () => {
    const run = on([3], double);
    expect(against(run, [9]).summary).toMatch(/it gives 6, and the reference has 9\./);
    expect(against(run, [6])).toMatchObject({ cause: 'none', summary: 'No step lost any accuracy.' });
  });

  it('an output that was compared as a tensor has its reference too', () => {
    const run = on([3], double);
    expect(explain(run, 0).summary).toMatch(/^No step lost any accuracy\.\nNo reference is known/);
    compare(run.output, tensor([9], 'float64'));
    expect(explain(run, 0).cause).toBe('different calculation');
  });

  it('each output has its own reference', () => {
    const run = evaluate({ device: 'ascend-910' }, [tensor([3], 'float16')], (t) =>
      [2, 4].map((factor) => tbe.dsl.vmuls(t, factor)),
    );
    compare(run, tensor([6], 'float64'));
    compare(run.outputs[1], tensor([6], 'float64'));
    expect([0, 1].map((output) => explain(run, 0, { output }).cause)).toEqual(['none', 'different calculation']);
  });

  it('a reference that is NaN is itself doubted', () => {
    expect(against(on([3], double), [NaN]).summary).toMatch(/The reference is NaN, so check it first/);
  });

  describe('a cast to whole numbers', () => {
    const { vmuls, round, cast_to } = tbe.dsl;
    const quantised = (x, dtype, back = 0.125) =>
      evaluate({ device: 'ascend-910' }, [tensor([x], dtype)], (t) =>
        vmuls(cast_to(round(vmuls(t, 8)), 'float32'), back),
      );

    it.each(['float32', 'float16'])('is marked where the reference keeps the fraction: %s', (dtype) => {
      const { steps, worst, cause, summary } = against(quantised(1.3, dtype), [1.3]);
      expect([cause, steps[worst.step].call]).toEqual(['quantisation', 'round']);
      expect(summary).toMatch(/^Cast in round rounds 10\.4\d* to the whole number 10\..* 1\.3;.* 1\.25\.$/);
    });

    it('is not blamed where the reference rounds too, or a constant is wrong', () => {
      expect(against(quantised(1.3, 'float32'), [1.25]).cause).toBe('none');
      expect(against(quantised(1.3, 'float32', 0.25), [1.3]).cause).toBe('different calculation');
    });
  });

  it('a click on an element uses the reference of its own display', () => {
    const run = on([3], double);
    const [wrong, right] = [9, 6].map((value) => displayed(() => compare(run, tensor([value], 'float64'))));
    const causeIn = ({ ask }) => ask({ kind: 'element', index: 0 }).explanation.cause;
    expect([causeIn(wrong), causeIn(right)]).toEqual(['different calculation', 'none']);
  });

  it("Gelu's rounding is never taken for another formula, and its formula is told from erf's", () => {
    const x = linspace(-6, 6, 200, 'float16');
    const run = C.elementwise({ device: 'atlas-a2' }, [x], (dst, src, n) => C.Gelu(dst, src, n));
    compare(run, reference.gelu(x, { approximate: 'tanh' }));
    for (let i = 0; i < x.size; i++) expect(explain(run, i).summary).not.toMatch(/reference/);
    compare(run, reference.gelu(x, { approximate: 'none' }));
    expect(explain(run, 36).cause).toBe('different calculation');
  });

  it('inputs that the reference had unrounded are not called a different calculation', () => {
    const x = uniform([20, 100], 'float64', { low: -1, high: 1 });
    const run = evaluate({ device: 'ascend-910' }, [x.astype('float16')], (t) =>
      tbe.dsl.reduce_sum(tbe.dsl.vexp(tbe.dsl.cast_to(t, 'float32')), 1),
    );
    const terms = x.toArray().map(Math.exp);
    const sums = Array.from({ length: 20 }, (_, i) => terms.slice(100 * i, 100 * i + 100).reduce((a, b) => a + b));
    compare(run, tensor(sums, 'float64'));
    expect(sums.map((_, i) => explain(run, i).cause)).toEqual(sums.map(() => 'rounded inputs'));
  });

  it('a reference that is itself rounded is said to be', () => {
    const { summary } = against(on([3], C.Reciprocal, 'float32'), [1 / 3], 'float16');
    expect(summary).toMatch(/The reference is itself rounded to float16/);
  });

  it('a scalar that the kernel read back may hide an error, so the formula is not blamed for certain', () => {
    const run = on([1.001], (dst, src, n) => {
      C.Mul(dst, src, src, n);
      C.Muls(dst, src, dst.GetValue(0) - 1, n);
    });
    expect(against(run, [1]).cause).toBe('untraced step');
  });

  it('a mean that went through scalar code is not put down to the inputs alone', () => {
    // The mean is 1000.25, which float16 cannot hold. The inputs are exact.
    const run = on([1000, 1000.5], (dst, src, n) => {
      C.ReduceSum(dst, src, C.scratch('float16'), 2);
      C.Adds(dst, src, -dst.GetValue(0) / 2, n);
    });
    const { cause, summary } = against(run, [-0.25, 0.25]);
    expect(cause).toBe('untraced step');
    expect(summary).toMatch(/before they were rounded to float16, or an error came through scalar code/);
  });

  it("an int8 gru's two figures add up, and the rounded inputs are named", () => {
    const [T, B, I, H] = [20, 4, 16, 32];
    const weights = (shape, seed) => uniform(shape, 'float32', { seed, low: -0.17, high: 0.17 });
    const layer = {
      weightG: weights([1, 3 * H, I], 1),
      weightR: weights([1, 3 * H, H], 2),
      inputBias: weights([1, 3 * H], 3),
      stateBias: weights([1, 3 * H], 4),
    };
    const input = randn([T, B, I], 'float32');
    const run = gru({ device: 'ft78ne', dtype: 'int8' }, input, [layer]);
    compare(run, reference.gru(input, [layer]).output);
    const { summary } = explain(run, 12 * B * H);
    expect(summary).toMatch(/inputs were rounded to int8/);
    expect(summary).toMatch(/0\.0155 from the reference: 0\.00845 comes from the steps, and 0\.007 from this/);
  });
});

function newtonRsqrt(dst, x, n) {
  const [y, t] = [C.scratch('float16'), C.scratch('float16')];
  C.Rsqrt(y, x, n);
  C.Mul(t, x, y, n);
  C.Mul(t, t, y, n);
  C.Muls(t, t, -0.5, n);
  C.Adds(t, t, 1.5, n);
  C.Mul(dst, t, y, n);
}
const squaredThen = (call) => (dst, src, n) => [C.Mul(dst, src, src, n), call(dst, dst, dst, n)];
const overInput = (dst, src, n) => [C.Adds(dst, src, 1, n), C.Div(dst, dst, src, n)];
const twoSquares = (dst, src, n) => [C.Mul(dst, src, src, n), C.Mul(src, src, src, n), C.Mul(dst, dst, src, n)];

it.each([
  [-6, C.Gelu, 'Exp', 'underflow', /^Exp in Gelu underflows: 1\.41\d+e-11 is too small for float16, and becomes 0/],
  [0, newtonRsqrt, 'Mul', 'invalid operation', /^Rsqrt is given 0, .* Mul meets 0 × Infinity, .* Rounding is not/],
  [300, squaredThen(C.Sub), 'Mul', 'overflow', /^Mul overflows.* Sub meets Infinity − Infinity, and gives NaN/],
  [300, squaredThen(C.Div), 'Mul', 'overflow', /^Mul overflows.* Div meets Infinity \/ Infinity/],
  [1e-4, squaredThen(C.Div), 'Mul', 'underflow', /^Mul underflows.* Div meets 0 \/ 0.* where float64 gives 1\.$/m],
  [1e-4, twoSquares, 'Mul', 'underflow', /^Mul underflows: 1\.0\d+e-8/],
  [0, overInput, 'Div', 'division by zero', /^Div divides 1 by 0, and gives Infinity\. Rounding is not the cause/],
  [1000, C.Exp, 'Exp', 'overflow', /^Exp overflows: float16 ends at 65504/],
  [-1, C.Ln, 'Ln', 'invalid operation', /^Ln is given -1, for which it is not defined, and gives NaN/],
  [NaN, C.Abs, 'DataCopy', 'non-finite input', /^DataCopy reads NaN from an input/],
])('names the step and the event for %d: %#', (x, compute, instruction, cause, summary) => {
  const found = explain(on([x], compute), 0);
  expect([found.steps[found.worst.step].instruction, found.cause]).toEqual([instruction, cause]);
  expect(found.summary).toMatch(summary);
});

it('names the sum that magnifies a rounding, and the floor that one tips over', () => {
  expect(explain(on([1e-4], C.Tanh, 'float32'), 0).summary).toMatch(/^Exp in Tanh rounds .* Then Adds in Tanh cancels/);
  const run = evaluate({ device: 'ascend-910' }, [tensor([0.3333], 'float16')], (t) =>
    tbe.dsl.floor(tbe.dsl.vmuls(t, 3)),
  );
  expect(explain(run, 0).summary).toMatch(
    /^Muls in vmuls rounds 0\.9997\d+ to 1,.* changes the outcome of Cast in floor/,
  );
});
