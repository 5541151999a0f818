// Where a mistake and a correct kernel look much alike.
import { empty, explain, full, randn, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codes, draining, faultOf, local, loadOperand, matmul, multiply, onCube, settle } from './kernels.ts';

const A2 = 'atlas-a2';
const textOf = ({ diagnostics }) => diagnostics.map(({ code, message }) => `${code}: ${message}`).join('\n');
const SQUARE = { m: 32, n: 32, k: 32 };
const WHOLE = { nSize: 32, mSize: 32, srcStride: 32, dstStride: 32 };

/** Runs `body` with 32×32 operands in L0A and L0B. */
function withOperands(body, target = zeros([64, 32], 'float32')) {
  const kernel = (a, b, c) => {
    const [left, right] = [loadOperand(A2, 'A', 'float16', a, 32, 32), loadOperand(A2, 'B', 'float16', b, 32, 32)];
    const sums = local('float32', 'CO1');
    body({ mmad: (more) => C.Mmad(sums, left.l0, right.l0, { ...SQUARE, ...more }), sums, a2: left.l0, c });
  };
  return onCube(A2, kernel, randn([32, 32], 'float16', { seed: 1 }), randn([32, 32], 'float16', { seed: 2 }), target);
}

describe('srcDValue', () => {
  const copying = (shape, pitch, start = 0) =>
    onCube(
      A2,
      (x) => C.DataCopy(local('float16', 'A1'), x.offset(start), [1, 32, 32, 0, pitch, 32, 1, 0]),
      zeros(shape, 'float16'),
    );

  it.each([
    ['a few matrices, one to a row', [2, 1024], 32],
    ['many matrices, one to a row', [64, 1024], 32, 1024],
    ['a tile of such a matrix', [64, 4096], 64, 32],
    ['every second row', [64, 48], 96],
    ['more rows than the tensor has', [4, 256], 32],
  ])('is right for %s', (_, ...args) => expect(codes(copying(...args))).toEqual([]));

  it.each([
    ['the other side of the matrix', [48, 72], 48],
    ['the width of the last tile in a long row', [64, 4096], 32, 4064],
  ])('is wrong as %s', (_, shape, ...args) => {
    expect(textOf(copying(shape, ...args))).toContain(`make it ${shape[1]}, unless`);
  });
});

it('says that a running sum may go on from what was copied out', () => {
  const run = withOperands(({ mmad, sums, c }) => {
    for (const step of [0, 1]) {
      mmad({ cmatrixInitVal: step === 0 });
      settle();
      C.Fixpipe(c.offset(1024 * step), sums, WHOLE);
      settle();
    }
  });
  expect(textOf(run)).toMatch(/^wrong-start.*unless this is a running sum/);
});

it('follows a product through L1 into the next', () => {
  const chained = (load) =>
    withOperands(({ mmad, sums, a2, c }) => {
      const l1 = local('float16', 'A1');
      mmad();
      settle();
      C.Fixpipe(l1, sums, { ...WHOLE, quantPre: 'F322F16' }, { format: 'NZ' });
      settle();
      load(a2, l1);
      settle();
      mmad();
      settle();
      C.Fixpipe(c, sums, WHOLE);
    });
  const byRows = (a2, l1) => [0, 1].forEach((r) => C.LoadData(a2.offset(512 * r), l1.offset(256 * r), [0, 2, 2]));
  expect(codes(chained(byRows))).toEqual([]);
  expect(textOf(chained((a2, l1) => C.LoadData(a2, l1, [0, 4, 1])))).toMatch(
    /what Fixpipe brought in.*one load for each 16 rows/,
  );
});

describe('unitFlag', () => {
  const inPieces = (starts, mSize) =>
    withOperands(({ mmad, sums, c }) => {
      for (const pass of [0, 1]) {
        mmad({ unitFlag: 3 });
        C.PipeBarrier(C.PIPE_M);
        for (const row of starts)
          C.Fixpipe(c.offset(1024 * pass + 32 * row), sums.offset(16 * row), { ...WHOLE, mSize, unitFlag: 3 });
      }
    });

  it('marks each 8 rows, in any order', () => {
    expect(codes(inPieces([0, 8, 16, 24], 8))).toEqual([]);
    expect(codes(inPieces([24, 16, 8, 0], 8))).toEqual([]);
    expect(faultOf(() => inPieces([0, 4], 4)).message).toMatch(/Fixpipe hangs/);
  });

  it('needs no copy of the rows that fill up the last fractal', () => {
    expect(codes(inPieces([0], 17))).toEqual([]);
    expect(faultOf(() => inPieces([0], 16)).message).toMatch(/Mmad hangs/);
    expect(faultOf(() => inPieces([8], 24)).message).toMatch(/Mmad hangs/);
  });

  it('of 2 on Mmad alone does nothing', () => {
    const run = withOperands(({ mmad, sums, c }) => {
      mmad({ unitFlag: 2 });
      settle();
      C.Fixpipe(c, sums, WHOLE);
    });
    expect(textOf(run)).toMatch(/^ignored-mode: Fixpipe has no unitFlag/);
  });
});

it.each([
  [17, 65, true],
  [2, 160, true],
  [47, 79, true],
  [32, 80, false],
  [33, 81, false],
])('counts whole fractals for the barrier between Mmads of %i×%i', (m, n, races) => {
  const run = onCube(A2, () => {
    const [a, b, sums] = [local('float16', 'A2'), local('float16', 'B2'), local('float32', 'CO1')];
    for (const cmatrixInitVal of [true, false]) C.Mmad(sums, a, b, { m, n, k: 16, cmatrixInitVal });
  });
  expect(codes(run).includes('race-between-pipes')).toBe(races);
});

describe('a scale', () => {
  const scaled = (deqScalar, device = A2) =>
    draining(device, full([16, 32], 3, 'int8'), 512, 'float16', (out, sums, whole) =>
      C.Fixpipe(out, sums, { ...whole, quantPre: 'DEQF16', deqScalar }),
    );

  it.each([
    ['2 as a number', 2],
    ['0.5 as a number', 0],
    ["a double's bits", 0x4000000000000000n],
    ['infinity', 0x7f800000],
    ['NaN', 0x7fc00000],
  ])('cannot be %s', (_, word) => expect(textOf(scaled(word))).toMatch(/^outside-domain.*a float's bits/));

  it('of −2 may have its sign extended only on the 950', () => {
    expect(scaled(0xffffffffc0000000n, 'ascend-950pr').output.reader()(0)).toBe(-6);
    expect(faultOf(() => scaled(0xffffffffc0000000n)).message).toContain('use uint32');
    expect(codes(scaled(0xc0000000))).toEqual([]);
  });
});

it("explains HF32's error by its factors, and only then", () => {
  const shape = { type: 'float32', m: 16, n: 16, k: 64 };
  const summaryOf = (a, b) => {
    const kernel = (a, b, c) => {
      C.SetHF32Mode(true);
      const { sums, whole } = multiply(A2, a, b, shape);
      C.Fixpipe(c, sums, whole);
    };
    return explain(onCube(A2, kernel, a, b, empty([16, 16], 'float32')), 5).summary;
  };
  const [a, b] = [randn([16, 64], 'float32', { seed: 1 }), randn([64, 16], 'float32', { seed: 2 })];
  expect(summaryOf(a, b)).toContain("rounds its factors to HF32's 11 fraction bits");
  // Halves have 10 fraction bits, so HF32 keeps them as they are.
  expect(summaryOf(...[a, b].map((x) => x.astype('float16').astype('float32')))).toContain(
    'rounds its sum of products',
  );
  expect(explain(matmul(A2, a, b, shape), 5).summary).toContain('rounds its sum of products');
});
