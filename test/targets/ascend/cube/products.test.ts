// Mmad's values: against the float64 reference, and against the rounding that the manual states.
import { empty, explain, full, randn, reference, tensor } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codes, loadOperand, local, matmul, matrixOf, onCube, settle, toStrips, valuesOf } from './kernels.ts';

const [A2, NEWER] = ['atlas-a2', 'ascend-950pr'];

/** Integers from `least` to `most`. */
function seeded(seed) {
  return (least, most) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return least + Math.floor((seed / 2 ** 32) * (most - least + 1));
  };
}

const packed = (matrix) => {
  const values = valuesOf(matrix);
  const [rows, columns] = [matrix.shape[0], matrix.shape[1] / 2];
  return matrixOf(
    rows,
    columns,
    'int8',
    (r, c) => (values[2 * (r * columns + c) + 1] << 4) | (values[2 * (r * columns + c)] & 15),
  );
};

const CASES = [A2, NEWER].flatMap((device) =>
  ['float16', 'bfloat16', 'float32', 'int8', ...(device === A2 ? ['int4'] : [])].map((type) => [device, type]),
);

describe.each(CASES)('on %s in %s', (device, type) => {
  it('agrees with reference.matmul for random shapes and every transpose', () => {
    const next = seeded(device.length + 100 * type.length);
    for (let round = 0; round < 16; round++) {
      const [m, n, k] = [70, 100, 100].map((most) => (type === 'int4' ? 2 * next(1, most * 0.7) : next(1, most)));
      const [transposeA, transposeB] = [round % 2 === 1 && type !== 'int4', round % 4 >= 2];
      const most = type === 'int4' ? 7 : 127;
      const random = (rows, columns) =>
        type.startsWith('int')
          ? matrixOf(rows, columns, 'int8', () => next(-most - 1, most))
          : randn([rows, columns], type, { seed: next(0, 1e6) });
      const [a, b] = [random(m, k), random(k, n)];
      const stored = [transposeA ? a.transpose() : a, transposeB ? b.transpose() : b];
      const shape = { type, m, n, k, transposeA, transposeB };
      const run = matmul(device, ...(type === 'int4' ? stored.map(packed) : stored), shape);
      const [got, wanted] = [valuesOf(run.output), valuesOf(reference.matmul(a, b))];
      const worst = Math.max(...got.map((value, i) => Math.abs(value - wanted[i])));
      expect(run.diagnostics, JSON.stringify(shape)).toEqual([]);
      expect(worst, JSON.stringify(shape)).toBeLessThanOrEqual(type.startsWith('int') ? 0 : 2e-5);
    }
  });
});

describe('rounding', () => {
  it.each([
    ['float16', 16],
    ['float32', 8],
  ])('of %s comes once for each %i terms', (type, group) => {
    const [m, n, k] = [5, 7, 75];
    const [a, b] = [randn([m, k], type, { seed: 1 }), randn([k, n], type, { seed: 2 })];
    const [x, y] = [valuesOf(a), valuesOf(b)];
    const wanted = Array.from({ length: m * n }, (_, at) => {
      let sum = 0;
      for (let p = 0; p < k; p++) {
        sum += x[Math.floor(at / n) * k + p] * y[p * n + (at % n)];
        if ((p + 1) % group === 0) sum = Math.fround(sum);
      }
      return Math.fround(sum);
    });
    expect(valuesOf(matmul(A2, a, b, { type, m, n, k }).output)).toEqual(wanted);
  });

  // With u for HF32's last place: a quarter, a tie above an even number, a tie above an odd one, and three quarters.
  it.each([
    [A2, 2 ** -11, 'NEAREST_EVEN', [0, 0, 2, 1]],
    [A2, 2 ** -11, 'NEAREST_ZERO', [0, 0, 1, 1]],
    [NEWER, 2 ** -10, 'NEAREST_EVEN', [0, 0, 2, 1]],
  ])('under HF32 on %s keeps steps of %f, with ties %s', (device, u, mode, steps) => {
    const a = tensor(
      [0.25, 0.5, 1.5, 0.75].map((part) => [-(1 + part * u)]),
      'float32',
    );
    const kernel = (a, b, c) => {
      C.SetHF32Mode(C.HF32Mode.ENABLE);
      C.SetHF32TransMode(mode);
      const [left, right] = [
        loadOperand(device, 'A', 'float32', a, 4, 1),
        loadOperand(device, 'B', 'float32', b, 1, 1),
      ];
      C.Mmad(local('float32', 'CO1'), left.l0, right.l0, { m: 4, n: 1, k: 1 });
      settle();
      C.Fixpipe(c, local('float32', 'CO1'), [1, 4, 16, 1]);
    };
    const run = onCube(device, kernel, a, full([1, 1], 1, 'float32'), empty(4, 'float32'));
    expect(valuesOf(run.output)).toEqual(steps.map((step) => -(1 + step * u)));
  });
});

describe('the start of a sum', () => {
  const withBias = (device, type, bias, blockLen) => {
    const sums = type === 'int8' ? 'int32' : 'float32';
    const kernel = (a, b, bias, c) => {
      const [left, right] = [loadOperand(device, 'A', type, a, 3, 4), loadOperand(device, 'B', type, b, 32, 4)];
      const [staged, table] = [local(bias.dtype, 'C1', 131072, 128), local(sums, 'C2', 64, 128)];
      C.DataCopy(staged, bias, 32);
      settle();
      C.DataCopy(table, staged, { blockLen });
      settle();
      C.Mmad(local(sums, 'CO1'), left.l0, right.l0, table, { m: 3, n: 32, k: 4, cmatrixInitVal: false });
      settle();
      C.Fixpipe(c, local(sums, 'CO1'), [32, 3, 16, 32]);
    };
    return onCube(
      device,
      kernel,
      matrixOf(3, 4, type, (r) => r),
      full([32, 4], 2, type),
      bias,
      empty([3, 32], sums),
    );
  };

  it.each([
    [A2, 'float16', 'float32', 2],
    [A2, 'float16', 'float16', 1],
    [A2, 'int8', 'int32', 2],
    [NEWER, 'bfloat16', 'bfloat16', 2],
  ])('on %s, %s takes a %s bias', (device, type, biasType, blockLen) => {
    const run = withBias(
      device,
      type,
      matrixOf(1, 32, biasType, (_, c) => c - 5),
      blockLen,
    );
    expect(valuesOf(run.output)).toEqual(valuesOf(matrixOf(3, 32, 'float64', (r, c) => 8 * r + c - 5)));
    expect(codes(run)).toEqual([]);
  });

  it('saturates in int32', () => {
    const run = withBias(A2, 'int8', full(32, 2 ** 31 - 10, 'int32'), 2);
    expect([0, 32, 64].map((at) => valuesOf(run.output)[at])).toEqual([2 ** 31 - 10, 2 ** 31 - 2, 2 ** 31 - 1]);
  });
});

it('reads A as adjacent elements where m is 1', () => {
  const [a, b] = [matrixOf(1, 256, 'float16', (_, p) => p % 7), matrixOf(256, 20, 'float16', (p, j) => (p + j) % 5)];
  const kernel = (a, b, c) => {
    const right = loadOperand(A2, 'B', 'float16', b, 20, 256, true);
    C.LoadData(local('float16', 'A2'), a, { repeatTimes: 1 });
    settle();
    C.Mmad(local('float32', 'CO1'), local('float16', 'A2'), right.l0, { m: 1, n: 20, k: 256 });
    settle();
    C.Fixpipe(c, local('float32', 'CO1'), [20, 1, 16, 20]);
  };
  const run = onCube(A2, kernel, a, b, empty([1, 20], 'float32'));
  expect([valuesOf(run.output), codes(run)]).toEqual([valuesOf(reference.matmul(a, b)), []]);
});

it('multiplies by a sparse B as by the matrix that it stands for', () => {
  const next = seeded(5);
  const [m, n, k] = [20, 16, 64];
  const a = matrixOf(m, k, 'int8', () => next(-9, 9));
  const kept = matrixOf(n, k / 2, 'int8', () => next(-9, 9));
  // In each four terms, the places of the two that are kept.
  const places = Array.from({ length: (n * k) / 4 }, () => [next(0, 2)]).map(([first]) => [first, next(first + 1, 3)]);
  const values = valuesOf(kept);
  const dense = matrixOf(k, n, 'int8', (p, j) => {
    const four = (j * k + p) >> 2;
    return places[four].includes(p % 4) ? values[2 * four + places[four].indexOf(p % 4)] : 0;
  });
  const nibbles = places.map(([first, second]) => first | ((second - 1) << 2));
  const indices = tensor(
    Array.from({ length: 128 }, (_, i) => nibbles[2 * i] | (nibbles[2 * i + 1] << 4)),
    'uint8',
  );
  const kernel = (a, kept, indices, c) => {
    const left = loadOperand(A2, 'A', 'int8', a, m, k);
    const [b1, i1] = [local('int8', 'B1', 65536), local('uint8', 'B1', 131072)];
    toStrips(b1, kept, n, k / 2);
    C.DataCopy(i1, indices, 128);
    settle();
    C.LoadDataWithSparse(local('int8', 'B2'), b1, i1, { repeatTimes: 1 });
    settle();
    C.MmadWithSparse(local('int32', 'CO1'), left.l0, local('int8', 'B2'), { m, n, k });
    settle();
    C.Fixpipe(c, local('int32', 'CO1'), [n, m, 32, n]);
  };
  const run = onCube(A2, kernel, a, kept, indices, empty([m, n], 'int32'));
  expect([valuesOf(run.output), codes(run)]).toEqual([valuesOf(reference.matmul(a, dense)), []]);
});

describe('explain', () => {
  it('follows an element through every slice of k to the inputs', () => {
    const [k, slice] = [2048, 64];
    const [a, b] = [randn([16, k], 'float16', { seed: 3 }), randn([16, k], 'float16', { seed: 4 })];
    const kernel = (a, b, c) => {
      const [a1, b1, sums] = [local('float16', 'A1'), local('float16', 'B1', 65536), local('float32', 'CO1')];
      toStrips(a1, a, 16, k);
      toStrips(b1, b, 16, k);
      for (let p = 0; p < k; p += slice) {
        const row = { startIndex: p / 16, repeatTimes: slice / 16, srcStride: 1 };
        settle();
        C.LoadData(local('float16', 'A2'), a1, row);
        C.LoadData(local('float16', 'B2'), b1, row);
        settle();
        C.Mmad(sums, local('float16', 'A2'), local('float16', 'B2'), {
          m: 16,
          n: 16,
          k: slice,
          cmatrixInitVal: p === 0,
        });
      }
      settle();
      C.Fixpipe(c, sums, { nSize: 16, mSize: 16, srcStride: 16, dstStride: 16, quantPre: 'F322F16' });
    };
    const { steps, worst } = explain(onCube(A2, kernel, a, b, empty([16, 16], 'float16')), 37);
    expect(steps.map(({ instruction }) => instruction).join()).toBe('DataCopy,DataCopy,LoadData,Mmad,Fixpipe');
    expect(steps.at(-1).ideal).toBeCloseTo(valuesOf(reference.matmul(a, b.transpose()))[37], 10);
    expect(steps.at(-2)).toMatchObject({ count: 32, operandCount: 129, note: expect.stringContaining('64 pairs') });
    expect(worst.step).toBe(steps.length - 1);
  });

  it('follows 4-bit factors', () => {
    const [a, b] = [matrixOf(2, 4, 'int8', (r, c) => r - 2 * c), matrixOf(4, 2, 'int8', (r, c) => 7 - 3 * r - c)];
    const { steps } = explain(matmul(A2, packed(a), packed(b), { type: 'int4', m: 2, n: 2, k: 4 }), 3);
    const product = steps.find(({ instruction }) => instruction === 'Mmad');
    expect(product.operands.map(({ value }) => value)).toEqual([1, 6, -1, 3, -3, 0, -5, -3]);
    expect(product.ideal).toBe(18);
  });
});
