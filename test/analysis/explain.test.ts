import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { empty, explain, full, linspace, randn, reference, tensor, workspace } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { LIMITS } from '../../src/limits.ts';
import { gru } from 'kernelscope/dsp';
import { run as runNotebook } from '../notebook/run.ts';
import { modelOf } from '../targets/dsp/models.ts';

const on = (values, dtype, compute) => C.elementwise({ device: 'atlas-a2' }, [tensor(values, dtype)], compute);
const blamed = (run) => {
  const { steps, worst } = explain(run, 0);
  return worst && [steps[worst.step].instruction, worst.cause];
};
const fastGelu = (dst, src, count) => C.Gelu(dst, src, count, { highPerformance: true });

it('lists the instructions of Gelu(8) in order, and marks Reciprocal', () => {
  const run = on([8], 'float16', fastGelu);
  const { steps, worst } = explain(run, 0);
  expect(steps.map(({ instruction }) => instruction).join(' ')).toBe(
    'DataCopy Mul Mul Muls Add Muls Mins Exp Abs Muls Exp Adds Reciprocal Mul Mul DataCopy',
  );
  expect(steps[worst.step]).toMatchObject({
    instruction: 'Reciprocal',
    value: 0.998046875,
    ideal: 1,
    ulp: 2,
    call: 'Gelu',
  });
  expect([steps.at(-1).value, run.output.toArray()[0]]).toEqual([7.984375, 7.984375]);
});

it("ends in the output's value and the reference's, for any element, tiling and chip", () => {
  const x = linspace(-5, 5, 1000, 'float16');
  const expected = reference.gelu(x, { approximate: 'tanh' }).toArray();
  const devices = fc.constantFrom('atlas-a2', 'ascend-950pr');
  fc.assert(
    fc.property(
      fc.nat(999),
      fc.integer({ min: 1, max: 9 }),
      devices,
      fc.boolean(),
      (index, numBlocks, device, highPrecision) => {
        const run = C.elementwise({ device, numBlocks, tileLength: 96 }, [x], (dst, src, count) =>
          C.Gelu(dst, src, C.scratch('uint8', 384), count, { highPrecision }),
        );
        const last = explain(run, index).steps.at(-1);
        expect(last.value).toBe(run.output.toArray()[index]);
        expect(last.ideal).toBeCloseTo(expected[index], 12);
      },
    ),
    { numRuns: 25 },
  );
});

describe('the marked step', () => {
  it('is not an overflow or underflow that did no harm', () => {
    expect(blamed(on([100], 'float16', fastGelu))).toEqual(['Reciprocal', 'estimate']);
    expect(blamed(on([8], 'float16', C.Gelu))).toBeUndefined();
  });

  it.each([
    ['Mul', 'overflow', [300], 'float16', (d, s, n) => [C.Mul(d, s, s, n), C.Sqrt(d, d, n)]],
    ['Mul', 'underflow', [1e-4], 'float16', (d, s, n) => [C.Mul(d, s, s, n), C.Sqrt(d, d, n)]],
    ['Adds', 'underflow', [0], 'float16', (d, s, n) => [C.Adds(d, s, 1e-12, n), C.Rsqrt(d, d, n)]],
    ['Exp', 'cancellation', [1e-4], 'float32', C.Tanh],
    ['Muls', 'overflow', [30000], 'int16', (d, s, n) => C.Muls(d, s, 2, n)],
  ])('is %s for a harmful %s', (instruction, cause, values, dtype, compute) => {
    expect(blamed(on(values, dtype, compute))).toEqual([instruction, cause]);
  });

  it.each([
    ['ascend-950pr', C.Sqrt, 2 ** -17, 'underflow', /^Sqrt flushes the subnormal .* so it gives 0 for 0.00276/],
    ['ascend-950pr', C.Ln, 2 ** -17, 'underflow', /^Ln flushes the subnormal .* -Infinity for -11.78/],
    ['ascend-950pr', C.Exp, -12, 'underflow', /^Exp flushes its subnormal result .*6.*14.* to 0/],
    ['atlas-a2', C.Reciprocal, 2 ** -17, 'overflow', /^Reciprocal overflows/],
    ['ascend-910', C.Sqrt, -1, 'invalid operation', /^Sqrt is given -1, .* gives 0 in place of NaN/],
    ['atlas-a2', (d, s, n) => C.Muls(d, s, 1e5, n), 0.001, 'overflow', /scalar .* too large for float16/],
  ])('names what %s really did with the value: %#', (device, compute, value, cause, message) => {
    const { worst } = explain(C.elementwise({ device }, [tensor([value], 'float16')], compute), 0);
    expect(worst).toMatchObject({ cause, message: expect.stringMatching(message) });
  });

  it('is a reduction that drifts upwards, told as many roundings', () => {
    const run = C.elementwise({ device: 'atlas-a2', tileLength: 16384 }, [full(16384, 0.1, 'float16')], (d, s, n) =>
      C.ReduceSum(d, s, C.scratch('float16', 128), n),
    );
    expect(explain(run, 0).worst.message).toMatch(/rounds at each step: its 16384 terms .* 1638 in float64/);
  });

  it('is the add of a stalled sum, whose steps are summarised', () => {
    const run = on([1], 'float16', (dst, src, count) => {
      C.Duplicate(dst, 0, count);
      for (let i = 0; i < 4096; i++) C.Add(dst, dst, src, count);
    });
    const { steps, worst } = explain(run, 0);
    expect(steps.length).toBeLessThan(10);
    expect(steps.reduce((sum, step) => sum + (step.instruction === 'Add' ? step.count : 0), 0)).toBe(4096);
    expect([steps.at(-1).value, steps.at(-1).ideal, worst.cause]).toEqual([2048, 4096, 'stalled sum']);
  });
});

it("shows an element's own lane through a softmax, and counts the rest", () => {
  const x = randn(512, 'float32');
  const { steps } = explain(
    C.elementwise({ device: 'atlas-a2' }, [x], (d, s, n) => C.SoftMax(d, s, { srcM: 2, srcK: n / 2 })),
    300,
  );
  expect(steps[0]).toMatchObject({ instruction: 'DataCopy', value: x.toArray()[300] });
  expect(steps.find(({ instruction }) => instruction === 'BlockReduceSum').operandCount).toBe(8);
  expect(steps.at(-1).ideal).toBeCloseTo(reference.softmax(x.reshape([2, 256])).toArray()[300], 14);
});

it('follows masks, other cores and atomics, and never runs the kernel again', () => {
  let calls = 0;
  function* kernel(x, shared, z) {
    calls++;
    const me = C.GetBlockIdx();
    const tile = new C.LocalMemAllocator().Alloc('float32', 8);
    C.DataCopy(tile, x, 8);
    C.PipeBarrier('PIPE_ALL');
    C.Muls(tile, tile, 10 + me, [0b10, 0], 1, {});
    C.PipeBarrier('PIPE_ALL');
    C.DataCopy(shared.offset(8 * me), tile, 8);
    yield* C.SyncAll();
    C.DataCopy(tile, shared.offset(8 * (1 - me)), 8);
    C.PipeBarrier('PIPE_ALL');
    C.SetAtomicAdd('float32');
    C.DataCopy(z, tile, 8);
  }
  const run = C.launch(
    { device: 'atlas-a2', numBlocks: 2 },
    kernel,
    full(8, 2, 'float32'),
    workspace(16, 'float32'),
    full(8, 100, 'float32'),
  );
  const products = (index) => explain(run, index).steps.filter(({ instruction }) => instruction === 'Muls');
  expect([products(0), products(1)]).toMatchObject([
    [],
    [
      { core: 0, value: 20 },
      { core: 1, value: 22 },
    ],
  ]);
  expect([explain(run, 1).steps.at(-1).ideal, calls]).toEqual([142, 2]);
});

it('stops at a scalar store, naming its line', async () => {
  const { of } = await runNotebook(`import { explain, zeros } from 'kernelscope';
    import { elementwise, Exp } from 'kernelscope/ascendc';
    explain(elementwise({ device: 'atlas-a2' }, [zeros(1, 'float16')], (dst, src) => {
      src.SetValue(0, src.GetValue(0) + 0.1);
      Exp(dst, src, 1);
    }), 0);`);
  const [store, exp] = of('display')[0].display.explanation.steps;
  expect(store).toMatchObject({
    instruction: 'SetValue',
    line: 4,
    ideal: 0.1,
    note: expect.stringMatching(/trail ends/),
  });
  expect(exp).toMatchObject({ instruction: 'Exp', line: 5 });
});

it('has no steps for an element that nothing wrote, and says where memory was unwritten', () => {
  expect(
    explain(
      C.launch({ device: 'atlas-a2', numBlocks: 1 }, () => {}, empty(1, 'int8')),
      0,
    ).steps,
  ).toEqual([]);
  expect(
    explain(
      on([1], 'float16', (d, _, n) => C.Abs(d, C.scratch('float16'), n)),
      0,
    ).steps[0].note,
  ).toMatch(/nothing had written/);
});

it('refuses an element that depends on more values than the limit', () => {
  const run = on(Array(100).fill(1), 'float32', (dst, src, count) => C.ReduceSum(dst, src, src, count));
  // The output's element, the sum that was copied to it, its 100 terms, and the 100 inputs that were copied to those.
  const values = 202;
  const limit = vi.spyOn(LIMITS, 'explainedOperations', 'get');
  onTestFinished(() => limit.mockRestore());
  limit.mockReturnValue(values);
  expect(explain(run, 0).steps.at(-1).value).toBe(100);
  limit.mockReturnValue(values - 1);
  expect(() => explain(run, 0)).toThrow(/more than 201 values, which is the limit for explain/);
});

it('gives a small error in ULP, and a large one as a size and a percentage', () => {
  const told = (run) => explain(run, 0).worst.message;
  // The estimate of 1 / 1 is 1 - 2^-9. That is 2 ULP in half, and 16,384 in float.
  expect(told(on([1], 'float16', C.Reciprocal))).toMatch(
    / 2 ULP off\. The result is 2 ULP off what exact steps give\.$/,
  );
  expect(told(on([1], 'float32', C.Reciprocal))).toMatch(
    / 0\.00195 \(0\.2%\) off\. The result is 0\.00195 \(0\.2%\) off what exact steps give\.$/,
  );
});

it("does not count an int8 gru's error in float32's ULP", () => {
  const { input, layers } = modelOf({ T: 3, B: 1, I: 4, H: 5 });
  const { steps, worst } = explain(gru({ device: 'ft78ne', dtype: 'int8' }, input, layers), 14);
  const [, size] = /The result is ([\d.]+)( \([\d.]+%\))? off what exact steps give\.$/.exec(worst.message);
  expect(Number(size)).toBeCloseTo(Math.abs(steps.at(-1).value - steps.at(-1).ideal), 3);
});
