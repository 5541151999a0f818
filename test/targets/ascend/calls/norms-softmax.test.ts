// The softmax family, against float64 definitions and the examples in the vendor's manual (cann/asc-devkit).
import { explain, full, linspace, tensor } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import {
  blank,
  CASES,
  cut,
  expectClose,
  inBlocks,
  laidOut,
  padded,
  randomRows,
  range,
  run,
  sizeOf,
  total,
} from './norms-runs.ts';

const [HALF, FLOAT] = ['float16', 'float32'];
const maxOf = (row) => Math.max(...row);
const exponentials = (row, max = maxOf(row)) => row.map((x) => Math.exp(x - max));
const sumOf = (row) => total(exponentials(row));
const softmax = (row, sum = sumOf(row)) => exponentials(row).map((e) => e / sum);
const float = (values) => tensor(values, FLOAT);
const NARROW = { mode: C.SoftmaxMode.SOFTMAX_OUTPUT_WITHOUT_BRC };

describe.each(CASES)('%s, %i rows of %i', (dtype, m, k) => {
  const [pitch, size] = [padded(k, dtype), sizeOf(dtype)];
  const [x, g] = [1, 2].map((seed) => randomRows(m, k, dtype, seed));
  const [shape, axes] = [{ srcM: m, srcK: pitch, oriSrcK: k }, [m, pitch]];
  const [src, dst] = [laidOut(x, pitch, dtype), blank(m * pitch, dtype)];
  const statistic = (type = dtype) => blank((m * 32) / sizeOf(type), type);
  const types = [...new Set([dtype, FLOAT])];

  it('SoftMax, SimpleSoftMax and LogSoftMax', () => {
    for (const bytes of [C.GetSoftMaxMinTmpSize(axes, size), undefined]) {
      for (const type of types) {
        const out = run({ src, dst, sum: statistic(type), max: statistic(type) }, bytes, (t, tmp) => {
          C.SoftMax(t.dst, t.sum, t.max, t.src, ...tmp, shape);
          C.SimpleSoftMax(t.src, t.sum, t.max, t.src, ...tmp, shape);
        });
        expect([out.findings, out.unset.length]).toEqual([[], k < pitch ? 1 : 0]);
        expect(out.max).toEqual(inBlocks(x.map(maxOf), type));
        expectClose(out.sum, inBlocks(x.map(sumOf), type), type);
        for (const y of [out.dst, out.src])
          expectClose(
            cut(y, pitch, k),
            x.map((row) => softmax(row)),
            dtype,
          );
      }
    }
    const out = run(
      { src, dst, sum: statistic(), max: statistic() },
      C.GetLogSoftMaxMinTmpSize(axes, size),
      (t, [tmp]) => C.LogSoftMax(t.dst, t.sum, t.max, t.src, tmp, shape),
    );
    expectClose(
      cut(out.dst, pitch, k),
      x.map((row) => softmax(row).map(Math.log10)),
      dtype,
    );
  });

  it('SoftmaxGrad and SoftmaxGradFront', () => {
    const sums = x.map((row, i) => total(row.map((y, j) => y * g[i][j])));
    const tensors = { src, grad: laidOut(g, pitch, dtype), front: statistic() };
    const [front, whole] = [true, false].map((isFront) =>
      run(tensors, C.GetSoftMaxGradMinTmpSize(axes, size, isFront), (t, tmp) =>
        isFront
          ? C.SoftmaxGradFront(t.front, t.grad, t.src, ...tmp, shape)
          : C.SoftmaxGrad(t.src, t.grad, t.src, ...tmp, false, shape),
      ),
    );
    expectClose(front.front, inBlocks(sums, dtype), dtype);
    expectClose(
      cut(whole.src, pitch, k),
      x.map((row, i) => row.map((y, j) => (g[i][j] - sums[i]) * y)),
      dtype,
    );
  });

  // The first block is masked in part, the second wholly, and the third holds the maximum of every other row.
  const blocks = [
    x.map((row) => row.map((value, j) => (j % 3 === 1 ? -Infinity : value))),
    x.map((row, i) => row.map(() => (i % 2 ? -Infinity : -60000))),
    g.map((row, i) => row.map((value) => (i % 2 ? value : 2 * value))),
  ];
  const wholeRows = range(m, (i) => blocks.flatMap((block) => block[i]));

  /** Runs `step` on each block in place, and rescales the earlier blocks by each one's factors. */
  function online(type, bytes, step, narrow = false) {
    const lanes = (of) => (narrow ? 1 : 32 / sizeOf(of));
    const tensors = { sum: blank(m * lanes(type), type), max: blank(m * lanes(type), type) };
    blocks.forEach((block, b) =>
      Object.assign(tensors, { [`x${b}`]: laidOut(block, pitch, dtype), [`f${b}`]: blank(m * lanes(dtype), dtype) }),
    );
    const out = run(tensors, bytes, (t, tmp) =>
      blocks.forEach((_, b) => step([t[`x${b}`], t.sum, t.max, t[`x${b}`], t[`f${b}`], t.sum, t.max, ...tmp], b > 0)),
    );
    expect(out.findings).toEqual([]);
    const rows = range(m, (i) =>
      blocks.reduce(
        (so, _, b) => [...so.map((y) => y * out[`f${b}`][i * lanes(dtype)]), ...cut(out[`x${b}`], pitch, k)[i]],
        [],
      ),
    );
    return { rows, sums: range(m, (i) => out.sum[i * lanes(type)]) };
  }

  it('SoftmaxFlashV2 over masked blocks is the softmax of the whole row', () => {
    for (const type of types) {
      for (const config of [{}, NARROW]) {
        for (const bytes of [C.GetSoftMaxFlashV2MinTmpSize(axes, size, sizeOf(type), true), undefined]) {
          const { rows, sums } = online(
            type,
            bytes,
            (args, isUpdate) => C.SoftmaxFlashV2(...args, shape, { isUpdate, config }),
            config === NARROW,
          );
          expectClose(
            rows.map((row, i) => row.map((y) => y / sums[i])),
            wholeRows.map((row) => softmax(row)),
            dtype,
            2,
          );
        }
      }
    }
  });

  it('SoftmaxFlash keeps its results divided', () => {
    blocks[1] = blocks[1].map((row) => row.map(() => -60000));
    const bytes = Math.max(...[true, false].map((isUpdate) => C.GetSoftMaxFlashMinTmpSize(axes, size, isUpdate)));
    for (const type of types) {
      const { rows } = online(type, bytes, (args, isUpdate) => C.SoftmaxFlash(...args, isUpdate, shape));
      expectClose(
        rows,
        wholeRows.map((row) => softmax(row)),
        dtype,
        2,
      );
    }
  });

  it('the format NZ gives what plain rows do', () => {
    const wide = 16 * Math.ceil(k / 16);
    const strips = range(wide / 16, (strip) => x.map((row) => row.slice(16 * strip, 16 * strip + 16))).flat();
    const [nz, nd] = [
      [laidOut(strips, 16, dtype), true],
      [laidOut(x, wide, dtype), false],
    ].map(([data, isDataFormatNZ]) =>
      run({ data, sum: statistic(), max: statistic() }, undefined, (t) =>
        C.SoftMax(t.data, t.sum, t.max, t.data, { ...shape, srcK: wide }, { isDataFormatNZ }),
      ),
    );
    expect(range(m, (i) => range(k, (j) => nz.data[(Math.floor(j / 16) * m + i) * 16 + (j % 16)]))).toEqual(
      cut(nd.data, wide, k),
    );
    expect([nz.sum, nz.unset.length]).toEqual([nd.sum, k < wide ? 1 : 0]);
  });
});

describe('SoftmaxFlashV2', () => {
  const one = { srcM: 1, srcK: 8 };
  const tensors = (x) => ({ x: float(x), own: blank(8), sum: blank(8), max: full(8, 9, FLOAT), factor: blank(8) });
  const withMax = (config) =>
    run(tensors(range(8, (i) => i)), undefined, (t) =>
      C.SoftmaxFlashV2(t.x, t.own, t.sum, t.max, t.x, t.factor, t.sum, t.max, one, { isUpdate: true, config }),
    );

  it("writes the block's own maximum, but only without the broadcast", () => {
    expect(withMax(NARROW)).toMatchObject({ own: [7, 0, 0, 0, 0, 0, 0, 0], max: Array(8).fill(9), findings: [] });
    expect(withMax({})).toMatchObject({ x: range(8, (i) => i), findings: [expect.stringMatching(/writes nothing/)] });
  });

  const first = (x, shape, modes) =>
    run(tensors(x), undefined, (t) => C.SoftmaxFlashV2(t.x, t.sum, t.max, t.x, t.factor, t.sum, t.max, shape, modes));

  it('gives NaN for a row that is all −∞ so far', () => expect(first(Array(8).fill(-Infinity), one).sum[0]).toBeNaN());
  it("takes the config's length", () =>
    expect(first(Array(8).fill(1), one, { config: { oriSrcM: 1, oriSrcK: 3 } }).sum[0]).toBe(3));
  it('reports a basic block that is none', () => {
    expect(first(Array(8).fill(1), one, { isBasicBlock: true }).findings).toEqual([
      expect.stringMatching(/multiple of 64.* have 8\./),
    ]);
  });
});

describe('SoftmaxFlashV3', () => {
  const statistics = (suffix, value) =>
    Object.fromEntries(['mean', 'sum', 'max'].map((name) => [name + suffix, full(64, value, FLOAT)]));

  it('undoes the shift of each part, over two blocks', () => {
    const alpha = 0.9375;
    const shifted = [1, 2].map((seed) => randomRows(8, 512, HALF, seed, seed / 16));
    // A part that lost alpha of its mean has kept 1 − alpha of it.
    const restored = (row) =>
      cut(row, 64).flatMap((part) => part.map((x) => x + (alpha / (1 - alpha)) * (total(part) / 64)));
    const [a, b] = shifted.map((rows) => laidOut(rows, 512, HALF));
    const tensors = { a, b, factor: blank(128, HALF), ...statistics(0, 0), ...statistics(1, 0) };
    const out = run(tensors, C.GetSoftMaxFlashV3MaxMinTmpSize([8, 512], 2, 4).minValue, (t, tmp) => {
      const [first, second] = [0, 1].map((i) => [t[`mean${i}`], t[`sum${i}`], t[`max${i}`]]);
      C.SoftmaxFlashV3(t.a, ...first, t.a, t.factor, ...first, ...tmp, { srcM: 8, srcK: 512 });
      C.SoftmaxFlashV3(
        t.b,
        ...second,
        t.b,
        t.factor,
        ...first,
        ...tmp,
        { srcM: 8, srcK: 512, loopCnt: 2, alpha },
        { isUpdate: true },
      );
    });
    const rows = range(8, (i) =>
      [...cut(out.a, 512)[i].map((y) => y * out.factor[16 * i]), ...cut(out.b, 512)[i]].map((y) => y / out.sum1[8 * i]),
    );
    expect(out.findings).toEqual([]);
    expectClose(
      rows,
      range(8, (i) => softmax(shifted.flatMap((block) => restored(block[i])))),
      HALF,
    );
  });

  it("matches the manual's example, whose statistics are updated in place", () => {
    const tensors = { x: linspace(0, 20, 16384, HALF), factor: blank(128, HALF), ...statistics('', 0.5) };
    const { x } = run(tensors, undefined, (t) =>
      C.SoftmaxFlashV3(
        t.x,
        t.mean,
        t.sum,
        t.max,
        t.x,
        t.factor,
        t.mean,
        t.sum,
        t.max,
        { srcM: 8, srcK: 2048, loopCnt: 2 },
        { isUpdate: true },
      ),
    );
    expectClose([x[0], x[1], x[2], x[2048], x[14336]], [0.0049, 0.004906, 0.004913, 0.00488, 0.004684], HALF);
  });
});

it('AdjustSoftMaxRes fills the rows whose maximum has the given bits', () => {
  const adjust = (max, from, modes) => {
    let found;
    const { y } = run(
      { y: full(48, 1, HALF), max },
      undefined,
      (t) => (found = C.AdjustSoftMaxRes(t.y, t.max, from, 0, { srcM: 3, srcK: 16 }, modes)),
    );
    return [found, cut(y, 16).map(total)];
  };
  expect(adjust(float(inBlocks([1, -Infinity, 2], FLOAT)), 0xff800000)).toEqual([true, [16, 0, 16]]);
  expect(adjust(float(inBlocks([1, 0, 2], FLOAT)), 0x80000000)).toEqual([false, [16, 16, 16]]);
  expect(adjust(tensor([1, 2, -65504], HALF), 0xfbff, { stepSizeMode: 1 })).toEqual([true, [16, 16, 0]]);
});

it("LogSoftMax and SoftmaxGrad match the manual's examples", () => {
  const [row, one] = [[-9, -8, -7, -6, -5, -4, -3, -2], { srcM: 1, srcK: 8 }];
  const out = run(
    { x: float(row), y: full(8, 2, FLOAT), log: blank(8), sum: blank(8), max: blank(8) },
    1024,
    (t, [tmp]) => {
      C.LogSoftMax(t.log, t.sum, t.max, t.x, tmp, one);
      C.SoftmaxGrad(t.y, t.x, t.y, false, one);
    },
  );
  expectClose(out.log.slice(0, 3), [-3.2391157, -2.8048213, -2.3705268], FLOAT, 0.1);
  expect(out.y).toEqual([158, 160, 162, 164, 166, 168, 170, 172]);
});

describe('SoftMax', () => {
  const shape = { srcM: 4, srcK: 128 };
  const plain = (dtype, bytes, given = shape, modes, device) =>
    run(
      { x: laidOut(randomRows(4, 128, dtype, 3), 128, dtype), y: blank(512, dtype) },
      bytes,
      (t, tmp) => C.SoftMax(t.y, t.x, ...tmp, given, modes),
      device,
    );

  it.each([
    [FLOAT, 288],
    [HALF, 800],
  ])('of %s needs %i bytes, which the 950 does without', (dtype, bytes) => {
    const { y } = plain(dtype, bytes);
    expect(plain(dtype, bytes - 32)).toMatchObject({
      y,
      findings: [expect.stringContaining(`at least ${bytes} bytes`)],
    });
    expectClose(plain(dtype, 32, shape, {}, 'ascend-950pr').y, y, dtype);
  });

  it('takes splitM rows at a time', () => {
    const [one, all] = [1, 4].map(
      (splitM) => plain(FLOAT, undefined, { ...shape, splitM }).launch.counters.vectorInstructions,
    );
    expect(one).toBe(4 * all);
  });

  it('leaves no data in a source that it may reuse', () => {
    expect(plain(FLOAT, undefined, shape, { isReuseSource: true }).unset).toEqual([
      expect.stringMatching(/src that SoftMax used/),
    ]);
  });

  it('can be explained through a long row', () => {
    const [x] = randomRows(1, 704, FLOAT, 4);
    const launch = C.elementwise({ device: 'atlas-a2', numBlocks: 1 }, [float(x)], (d, s, n) =>
      C.SoftMax(d, s, { srcM: 1, srcK: n }),
    );
    const { ideal, value } = explain(launch, 700).steps.at(-1);
    expect([ideal, value]).toEqual([expect.closeTo(softmax(x)[700], 12), launch.output.toArray()[700]]);
  });
});
