// The norms, against float64 definitions and the examples in the vendor's manual (cann/asc-devkit).
import { full, tensor } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import {
  blank,
  CASES,
  cut,
  expectClose,
  laidOut,
  padded,
  randomRows,
  range,
  run,
  sizeOf,
  total,
} from './norms-runs.ts';

const FLOAT = 'float32';
const EPSILON = 2 ** -7;
const meanOf = (values) => total(values) / values.length;
const varianceOf = (values, mean = meanOf(values)) => meanOf(values.map((x) => (x - mean) ** 2));
const rstdOf = (values) => 1 / Math.sqrt(varianceOf(values) + EPSILON);
const standardised = (values, mean = meanOf(values), rstd = rstdOf(values)) => values.map((x) => (x - mean) * rstd);
const transposed = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));
const eachSize = ({ minValue, maxValue }, body) => [minValue, Math.min(maxValue, 2 ** 16), undefined].forEach(body);

function expectMoments(out, groups, dtype, findings = []) {
  expect([out.findings, out.unset]).toEqual([findings, []]);
  expectClose(out.mean, groups.map(meanOf), dtype);
  expectClose(
    out.variance,
    groups.map((group) => varianceOf(group)),
    dtype,
  );
}

describe.each(CASES)('%s, %i rows of %i', (dtype, m, k) => {
  const [pitch, size] = [padded(k, dtype), sizeOf(dtype)];
  const [x, g] = [1, 2].map((seed) => randomRows(m, k, dtype, seed, 1));
  const [gamma, beta] = randomRows(2, k, dtype, 3);
  const [shape, axes] = [{ bLength: 1, sLength: m, hLength: pitch, originalHLength: k }, [1, m, pitch]];
  const tensors = {
    ...{ src: laidOut(x, pitch, dtype), other: laidOut(g, pitch, dtype), dst: blank(m * pitch, dtype) },
    ...{ gamma: tensor(gamma, dtype), beta: tensor(beta, dtype), mean: blank(m, dtype), variance: blank(m, dtype) },
  };
  const layerNorm = (row) => standardised(row).map((y, j) => gamma[j] * y + beta[j]);
  const expectRows = (actual, expected, slack) => expectClose(cut(actual, pitch, k), expected, dtype, slack);

  it('RmsNorm', () => {
    const rms = (row, root = Math.sqrt(meanOf(row.map((v) => v * v)) + EPSILON)) =>
      row.map((v, j) => (gamma[j] * v) / root);
    eachSize(C.GetRmsNormMaxMinTmpSize(axes, size), (bytes) => {
      const out = run(tensors, bytes, (t, tmp) => C.RmsNorm(t.src, t.src, t.gamma, ...tmp, EPSILON, shape));
      expectRows(
        out.src,
        x.map((row) => rms(row)),
      );
    });
  });

  it.each([false, true])('LayerNorm and DeepNorm, with isReuseSource %s', (isReuseSource) => {
    const sums = x.map((row, i) => row.map((v, j) => 1.5 * v + g[i][j]));
    eachSize(C.GetDeepNormMaxMinTmpSize(axes, size, isReuseSource), (bytes) => {
      const dst = isReuseSource ? 'src' : 'dst';
      const layer = run(tensors, bytes, (t, tmp) =>
        C.LayerNorm(t[dst], t.mean, t.variance, t.src, t.gamma, t.beta, ...tmp, EPSILON, shape, { isReuseSource }),
      );
      const deep = run(tensors, bytes, (t, tmp) =>
        C.DeepNorm(t[dst], t.mean, t.variance, t.src, t.other, t.beta, t.gamma, ...tmp, 1.5, EPSILON, shape, {
          isReuseSource,
        }),
      );
      for (const [out, rows, findings] of [
        [layer, x, k < pitch ? [expect.stringMatching(/sums take in the padding/)] : []],
        [deep, sums],
      ]) {
        expectRows(out[dst], rows.map(layerNorm));
        expectMoments(out, rows, dtype, findings);
      }
    });
  });

  it('LayerNorm with rstd, and Normalize', () => {
    const para = { aLength: m, rLength: k, rLengthWithPadding: pitch };
    eachSize(C.GetLayerNormMaxMinTmpSize([m, k], size, false, true), (bytes) => {
      const out = run({ ...tensors, mean: blank(m), rstd: blank(m) }, bytes, (t, tmp) =>
        C.LayerNorm(t.dst, t.mean, t.rstd, t.src, t.gamma, t.beta, EPSILON, ...tmp, para),
      );
      expectRows(out.dst, x.map(layerNorm));
      expectClose([out.mean, out.rstd], [x.map(meanOf), x.map(rstdOf)], FLOAT);
    });
    const given = {
      gamma: tensor(gamma, FLOAT),
      mean: tensor(x.map(meanOf), FLOAT),
      variance: tensor(
        x.map((row) => varianceOf(row)),
        FLOAT,
      ),
      rstd: blank(m),
    };
    eachSize(C.GetNormalizeMaxMinTmpSize([m, k], 4, size), (bytes) => {
      const out = run({ ...tensors, ...given }, bytes, (t, tmp) =>
        C.Normalize(t.dst, t.rstd, t.mean, t.variance, t.src, t.gamma, t.gamma, ...tmp, EPSILON, para, {
          config: { isNoBeta: true },
        }),
      );
      expectRows(
        out.dst,
        x.map((row) => standardised(row).map((y, j) => gamma[j] * y)),
      );
      expectClose(out.rstd, x.map(rstdOf), FLOAT);
    });
  });

  it('LayerNormGrad and LayerNormGradBeta', () => {
    const gradient = (row, i) => {
      const [normal, scaled] = [standardised(row), g[i].map((dy, j) => dy * gamma[j])];
      const [shift, tilt, rstd] = [meanOf(scaled), meanOf(scaled.map((v, j) => v * normal[j])), rstdOf(row)];
      return scaled.map((v, j) => rstd * (v - shift - normal[j] * tilt));
    };
    const given = {
      mean: tensor(x.map(meanOf), dtype),
      variance: tensor(
        x.map((row) => varianceOf(row)),
        dtype,
      ),
    };
    eachSize(C.GetLayerNormGradMaxMinTmpSize([1, 1, pitch], size), (bytes) => {
      const out = run({ ...tensors, ...given }, bytes, (t, tmp) =>
        C.LayerNormGrad(t.other, t.dst, t.other, t.src, t.variance, t.mean, t.gamma, ...tmp, EPSILON, shape),
      );
      expectRows(out.other, x.map(gradient), 2);
      expectRows(
        out.dst,
        x.map((row) => standardised(row)),
        2,
      );
    });
    eachSize(C.GetLayerNormGradBetaMaxMinTmpSize(axes, size), (bytes) => {
      const out = run(tensors, bytes, (t, tmp) => C.LayerNormGradBeta(t.gamma, t.beta, t.src, t.other, ...tmp, shape));
      expectClose(out.gamma, transposed(x.map((row, i) => row.map((v, j) => v * g[i][j]))).map(total), dtype);
      expectClose(out.beta, transposed(g).map(total), dtype);
    });
  });

  it('BatchNorm', () => {
    const samples = randomRows(m + 3, pitch, dtype, 4, 1);
    const [scales, shifts] = randomRows(2, m + 3, dtype, 5);
    const own = {
      src: laidOut(samples, pitch, dtype),
      gamma: tensor(scales, dtype),
      beta: tensor(shifts, dtype),
      mean: blank(pitch, dtype),
      variance: blank(pitch, dtype),
    };
    eachSize(C.GetBatchNormMaxMinTmpSize([m + 3, 1, pitch], [m + 3, 1, pitch], size), (bytes) => {
      const out = run(own, bytes, (t, tmp) =>
        C.BatchNorm(t.src, t.mean, t.variance, t.src, t.gamma, t.beta, ...tmp, EPSILON, {
          originalBLength: m + 3,
          meanVarSize: pitch,
        }),
      );
      const columns = transposed(samples).map((column) =>
        standardised(column).map((y, i) => scales[i] * y + shifts[i]),
      );
      expectClose(out.src, transposed(columns), dtype, 4);
      expectMoments(out, transposed(samples), dtype);
    });
  });

  it.each([false, true])('Welford gives the moments of all rows, with isReuseSource %s', (isReuseSource) => {
    // The last row is short, so the lanes at the head have one value more than those of the tail.
    const [count, head] = [m + 1, pitch - 3];
    const rows = randomRows(count, pitch, dtype, 6, 1);
    const values = rows.flat().slice(0, -3);
    const own = {
      src: laidOut(rows, pitch, dtype),
      mean: blank(8),
      variance: blank(8),
      counts: tensor(
        range(pitch, (j) => (j < head ? count : m)),
        'int32',
      ),
    };
    for (const name of ['m0', 'v0', 'm1', 'v1']) own[name] = blank(pitch);
    const para = {
      rnLength: count,
      abLength: pitch,
      headCount: count,
      headCountLength: head,
      tailCount: m,
      tailCountLength: 3,
      abRec: 1 / pitch,
      rRec: 1 / values.length,
    };
    for (const withCounts of [false, true]) {
      const out = run(own, C.GetWelfordUpdateMaxMinTmpSize([1, pitch], size, 4, isReuseSource).minValue, (t, tmp) => {
        const state = (step) => [t[`m${step % 2}`], t[`v${step % 2}`]];
        rows.forEach((_, i) => {
          const update = { rnLength: 1, abLength: pitch, abComputeLength: i < m ? pitch : head, nRec: 1 / (i + 1) };
          C.WelfordUpdate(...state(i + 1), ...state(i), t.src.offset(i * pitch), ...tmp, update, {
            isReuseSource,
            config: { isInplace: true },
          });
        });
        C.WelfordFinalize(t.mean, t.variance, ...state(count), ...(withCounts ? [t.counts] : []), para);
      });
      expect(out.findings).toEqual([]);
      expectClose(
        [out.mean, out.variance],
        [meanOf(values), varianceOf(values)].map((value) => [value, ...Array(7).fill(0)]),
        FLOAT,
      );
    }
  });
});

it.each([
  ['float16', 2, 6, 21, 3],
  [FLOAT, 3, 4, 70, 2],
  [FLOAT, 1, 1, 8, 1],
])('GroupNorm of %s [%i, %i, %i] in %i groups', (dtype, n, c, hw, g) => {
  const [channels, pitch] = [randomRows(n * c, hw, dtype, 7, 1), padded(hw, dtype)];
  const [[gamma, beta], groups] = [randomRows(2, c, dtype, 8), cut(channels.flat(), (c / g) * hw)];
  const tensors = {
    ...{ src: laidOut(channels, pitch, dtype), dst: full(n * c * pitch, 9, dtype), gamma: tensor(gamma, dtype) },
    ...{ beta: tensor(beta, dtype), mean: blank(n * g, dtype), variance: blank(n * g, dtype) },
  };
  const expected = cut(
    groups.flatMap((group) => standardised(group)),
    hw,
  ).map((row, i) => range(pitch, (j) => (j < hw ? gamma[i % c] * row[j] + beta[i % c] : 0)));
  eachSize(C.GetGroupNormMaxMinTmpSize([n, c, hw, 1], sizeOf(dtype), true, g), (bytes) => {
    const out = run(tensors, bytes, (t, tmp) =>
      C.GroupNorm(
        t.dst,
        t.mean,
        t.variance,
        t.src,
        t.gamma,
        t.beta,
        ...tmp,
        EPSILON,
        { n, c, hw, g },
        { isReuseSource: true },
      ),
    );
    expectClose(out.dst, expected, dtype);
    expectMoments(out, groups, dtype);
  });
});

it('WelfordFinalize takes more than 64 chunks in its least space, and refuses less', () => {
  const [means, squares] = randomRows(2, 4224, FLOAT, 9, 5);
  const tensors = {
    inMean: tensor(means, FLOAT),
    inVariance: tensor(squares, FLOAT),
    mean: blank(8),
    variance: blank(8),
  };
  const finalize = (bytes, heads = 4224) =>
    run(tensors, bytes, (t, tmp) =>
      C.WelfordFinalize(t.mean, t.variance, t.inMean, t.inVariance, ...tmp, [
        3,
        4224,
        3,
        heads,
        0,
        0,
        1 / 4224,
        1 / 12672,
      ]),
    );
  const { mean, variance } = finalize(C.GetWelfordFinalizeMaxMinTmpSize([4224]).minValue);
  expectClose([mean[0], variance[0]], [meanOf(means), varianceOf(means) + meanOf(squares) / 3], FLOAT);
  expect(() => finalize(992)).toThrow('at least 1024 bytes');
  expect(finalize(1024, 8).findings).toEqual([expect.stringMatching(/must add up to abLength, 4224/)]);
});

describe("the manual's examples", () => {
  const ramp = (count) =>
    tensor(
      range(count, (i) => i),
      FLOAT,
    );
  const tensors = { x: ramp(128), w: ramp(16), ones: full(8, 1, FLOAT), y: blank(128), a: blank(8), b: blank(8) };
  const rows = { bLength: 1, sLength: 8, hLength: 8 };

  it.each([
    ['RmsNorm', (t) => C.RmsNorm(t.y, t.x, t.w, 1e-5, [1, 1, 16]), 1, [0.11359233, 0.4543693, 1.022331]],
    [
      'LayerNorm',
      (t) => C.LayerNorm(t.y, t.a, t.b, t.x, t.w, t.w, 1e-4, rows),
      1,
      [-0.09107912, 0.69070506, 2.3453526],
    ],
    [
      'Normalize',
      (t) => C.Normalize(t.y, t.a, t.w, t.w, t.x, t.ones, t.ones, 1e-3, [8, 8, 8]),
      7,
      [222.35942, 7.996503, 8.996003],
    ],
    [
      'GroupNorm',
      (t) => C.GroupNorm(t.y, t.a, t.b, t.x, t.w, t.w, 0, [2, 8, 8, 4]),
      8,
      [1.1084652, 1.3253956, 1.542326],
    ],
    ['BatchNorm', (t) => C.BatchNorm(t.y, t.a, t.b, t.x, t.w, t.w, 1e-2, [8, 8]), 15, [-0.091073155, 0.6907122]],
    ['LayerNormGradBeta', (t) => C.LayerNormGradBeta(t.y, t.a, t.x, t.x, rows), 0, [8960, 9416, 9888]],
    [
      'LayerNormGrad',
      (t) => (
        C.LayerNorm(t.y, t.a, t.b, t.x, t.w, t.w, 1e-4, rows),
        C.LayerNormGrad(t.y, t.y.offset(64), t.x, t.x, t.b, t.a, t.w, 1e-4, rows)
      ),
      0,
      [3.0548172, 0.4362857, -1.3093826],
    ],
  ])('%s', (_, body, from, expected) => {
    expectClose(run(tensors, undefined, body).y.slice(from, from + expected.length), expected, FLOAT, 0.25);
  });
});

it("rounds ε to the data's type", () => {
  const ofZeros = (dtype) =>
    run({ x: blank(16, dtype), gamma: full(16, 1, dtype) }, undefined, (t) =>
      C.RmsNorm(t.x, t.x, t.gamma, 1e-8, [1, 1, 16]),
    ).x[0];
  expect([ofZeros('float16'), ofZeros(FLOAT)]).toEqual([NaN, 0]);
});
