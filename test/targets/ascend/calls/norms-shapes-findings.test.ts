// Where the vendor's softmax, norms and changes of shape go wrong in silence.
import { full, tensor } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { A2 } from '../kernels.ts';
import { blank, range, run } from './norms-runs.ts';

const [HALF, FLOAT] = ['float16', 'float32'];
const float = (values) => tensor(values, FLOAT);
const only = (pattern) => (pattern ? [expect.stringMatching(pattern)] : []);
const row = (hLength, more) => ({ bLength: 1, sLength: 1, hLength, ...more });

describe('too little space', () => {
  it('is reported by SoftMax and LayerNorm, which keep their results', () => {
    const soft = run({ x: blank(16) }, 256, (t, tmp) => C.SoftMax(t.x, t.x, ...tmp, { srcM: 1, srcK: 16 }));
    expect(soft).toMatchObject({ x: Array(16).fill(1 / 16), findings: only(/needs at least 288 bytes.* has 256/) });
    const x = range(64, (i) => (i % 2 ? 1 : -1));
    const tensors = { x: float(x), g: full(64, 1, FLOAT), b: blank(64), m: blank(8), v: blank(8) };
    const layer = run(tensors, 640, (t, tmp) => C.LayerNorm(t.x, t.m, t.v, t.x, t.g, t.b, ...tmp, 0, row(64)));
    expect(layer).toMatchObject({ x, findings: only(/needs at least 768 bytes.* has 640/) });
  });

  it.each([[4], [5, /tiling takes 1440 bytes.* has 1152/]])('for a split of %i rows', (splitM, message) => {
    const body = (t, tmp) => C.SoftMax(t.x, t.x, ...tmp, { srcM: 8, srcK: 64, splitM });
    expect(run({ x: blank(512) }, 4 * 288, body).findings).toEqual(only(message));
  });
});

describe('a basic block', () => {
  const [basic, constant] = [{ isBasicBlock: true }, { config: { oriSrcM: 24, oriSrcK: 64 } }];
  it.each([
    [FLOAT, { srcM: 16, srcK: 64, splitM: 8 }, basic],
    [FLOAT, { srcM: 12, srcK: 64, splitM: 12 }, basic],
    [FLOAT, { srcM: 12, srcK: 64 }, basic, /multiple of 8 rows, but there are 12/],
    [FLOAT, { srcM: 12, srcK: 64, splitM: 8 }, basic, /never writes the last 4/],
    [FLOAT, { srcM: 24, srcK: 64, splitM: 16 }, constant, /never writes the last 8/],
    [HALF, { srcM: 8, srcK: 64 }, basic, /from 128 .* have 64/],
    [HALF, { srcM: 8, srcK: 128 }, basic],
  ])('of %s %j', (dtype, shape, modes, message) => {
    const tensors = { x: blank(1536, dtype), sum: blank(384, dtype), max: blank(384, dtype) };
    const body = (t) => C.SoftMax(t.x, t.sum, t.max, t.x, shape, modes);
    expect(run(tensors, undefined, body).findings).toEqual(only(message));
  });

  it("of RmsNorm's has a multiple of 8 rows", () => {
    const body = (t) => C.RmsNorm(t.x, t.x, t.g, 1, row(64, { sLength: 3 }), basic);
    expect(run({ x: blank(192), g: blank(64) }, undefined, body).findings).toEqual(only(/8 rows, but there are 3/));
  });

  it.each([
    [false, true, /the src that SoftmaxFlashV2 used/],
    [true, true, /the inExpSum that SoftmaxFlashV2 used/],
    [true, false],
  ])('of narrow statistics spoils an input: isUpdate %s, isBasicBlock %s', (isUpdate, isBasicBlock, message) => {
    const tensors = { x: blank(512), y: blank(512), sum: blank(8), max: blank(8), e: blank(8), before: blank(8) };
    const modes = { isUpdate, isBasicBlock, config: { mode: 'SOFTMAX_OUTPUT_WITHOUT_BRC' } };
    const body = (t) => C.SoftmaxFlashV2(t.y, t.sum, t.max, t.x, t.e, t.before, t.max, { srcM: 8, srcK: 64 }, modes);
    expect(run(tensors, undefined, body)).toMatchObject({ findings: [], unset: only(message) });
  });
});

describe('padding', () => {
  const shape = row(8, { originalHLength: 4 });
  const tensors = (x) => ({ x: float(x), g: full(8, 1, FLOAT), b: blank(8), y: blank(8), m: blank(8), v: blank(8) });
  it.each([
    [[101, 99, 101, 99, 0, 0, 0, 0], 'atlas-a2', /the variance is 1 here and 10001 on a device/],
    [[1, -1, 1, -1, NaN, 0, 0, 0], 'atlas-a2', /the padding of src holds NaN/],
    [[1, -1, 1, -1, 0, 0, 0, 0], 'atlas-a2'],
    [[101, 99, 101, 99, 0, 0, 0, 0], 'ascend-950pr'],
  ])("in LayerNorm's row %j on %s", (x, device, message) => {
    const out = run(tensors(x), undefined, (t) => C.LayerNorm(t.y, t.m, t.v, t.x, t.g, t.b, 0, shape), device);
    expect([out.v[0], out.findings]).toEqual([1, only(message)]);
  });

  // The padding adds 4 · −2 · (0 − mean) / 4 · pdVariance / 4 to each element, and pdVariance is −0.5.
  it.each([[0], [100, /pdX is 0.5 here and -24.5 on a device/]])(
    'in LayerNormGrad, at a mean of %i',
    (mean, message) => {
      const x = range(8, (i) => (i < 4 ? mean + (-1) ** i : 0));
      const given = { ...tensors(x), m: full(8, mean, FLOAT), v: full(8, 1, FLOAT), dy: float(range(8, (i) => +!i)) };
      const out = run(given, undefined, (t) => C.LayerNormGrad(t.y, t.b, t.dy, t.x, t.v, t.m, t.g, 0, shape));
      expect([out.y[0], out.findings]).toEqual([0.5, only(message)]);
    },
  );

  it.each([
    [5, true, /ignores srcInnerPad.* 5 elements apart, not 8/],
    [5, false],
    [8, true],
  ])('of rows of %i on the 950, with srcInnerPad %s', (length, isPadded, message) => {
    const body = (t) => C.ReduceSum(C.Pattern.Reduce.AR, t.y, t.x, [3, length], isPadded);
    expect(run({ x: blank(24), y: blank(8) }, undefined, body, 'ascend-950pr').findings).toEqual(only(message));
  });
});

it.each([[[1, 8]], [[8, 1], /axis 0.* is \[8, 1\]/], [[2, 4], /axis 0.* is \[2, 4\]/]])(
  'Broadcast of %j along axis 0',
  (shape, message) => {
    const body = (t) => C.Broadcast(t.y, t.x, [8, 8], shape, { axis: 0 });
    expect(run({ x: blank(8), y: blank(64) }, undefined, body).findings).toEqual(only(message));
  },
);

it('WelfordUpdate may work in place, unless it reads the old mean again', () => {
  const update = (isReuseSource) =>
    run({ x: full(8, 4, FLOAT), m: full(8, 2, FLOAT), v: full(8, 1, FLOAT) }, undefined, (t) =>
      C.WelfordUpdate(t.m, t.v, t.m, t.v, t.x, [1, 8, 8, 0.5], { isReuseSource, config: { isInplace: true } }),
    );
  expect(update(false)).toMatchObject({ m: Array(8).fill(3), v: Array(8).fill(3), findings: [] });
  expect(update(true).findings).toEqual(only(/its mean .* over its inMean/));
});

describe('with autoSync off', () => {
  const shape = { srcM: 8, srcK: 64 };
  function races(body) {
    const kernel = () => {
      const ub = new C.LocalMemAllocator();
      const tensors = range(4, () => ub.Alloc(FLOAT, 1024));
      for (const local of tensors) C.Duplicate(local, 1, 1024);
      C.PipeBarrier('PIPE_V');
      body(...tensors);
    };
    return C.launch({ ...A2, autoSync: false }, kernel).diagnostics.some(({ code }) => code === 'race-between-pipes');
  }
  const flash = (mode) => (y, x, max, e) =>
    C.SoftmaxFlashV2(x, y, max, x, e, y, max, shape, { isUpdate: true, config: { mode } });

  it.each([
    ['SoftMax', true, (y, x) => C.SoftMax(y, x, shape)],
    ['SoftmaxFlashV2', true, flash('SOFTMAX_NORMAL')],
    ['narrow SoftmaxFlashV2', false, flash('SOFTMAX_OUTPUT_WITHOUT_BRC')],
    ['SoftmaxGrad', true, (y, x, dy) => C.SoftmaxGrad(y, dy, x, false, shape)],
    ['SoftmaxGradFront', false, (y, x, dy) => C.SoftmaxGradFront(y, dy, x, shape)],
    ['RmsNorm', false, (y, x, g) => C.RmsNorm(y, x, g, 0, row(64))],
    ['Sum of one repeat', true, (y, x) => C.Sum(y, x, [8, 64, 64])],
    ['Sum of two', false, (y, x) => C.Sum(y, x, [8, 128, 128])],
    ['Mean', true, (y, x) => C.Mean(y, x, [8, 128, 128])],
    ['Pad', true, (y, x) => C.Pad(y, x, [0, 1, 0], { srcHeight: 8, srcWidth: 8, srcOriWidth: 7 })],
    ['ReduceMax', true, (y, x) => C.ReduceMax(C.Pattern.Reduce.AR, y, x, [8, 64], true)],
    ['ReduceSum', false, (y, x) => C.ReduceSum(C.Pattern.Reduce.AR, y, x, [8, 64], true)],
  ])('%s needs a barrier after it: %s', (_, needs, call) => {
    expect(races((y, ...rest) => (call(y, ...rest), C.Muls(y, y, 2, 1024)))).toBe(needs);
  });

  it('a softmax needs none before it', () => {
    expect(races((y, x) => (C.Muls(x, x, 2, 512), C.SoftMax(y, x, shape), C.SoftMax(y, y, shape)))).toBe(false);
  });
});
