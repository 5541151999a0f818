// Ragged tails in buffers that are used again, where a mistake reads the tile before and nothing is uninitialised.
import { empty, randn } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { expect, it } from 'vitest';
import { local, onCube, settle, up, valuesOf } from './kernels.ts';

const TILE = 32;

/**
 * [M, K] by [N, K] transposed, in tiles of 32. `change` gives other values for a step's names, from the right ones.
 * `buffers` is how many L1 and L0 have, and `zeroesB` clears L0B before each load.
 */
function tiled([M, N, K], change = () => ({}), { buffers: [inL1, inL0] = [1, 1], zeroesB = false } = {}) {
  const kernel = (a, b, c) => {
    const [l1, l0a, l0b] = ['A1', 'A2', 'B2'].map((position) => local('float16', position));
    const sums = local('float32', 'CO1');
    let turn = 0;
    for (let i = 0; i < M; i += TILE) {
      for (let j = 0; j < N; j += TILE) {
        const [m, n] = [Math.min(TILE, M - i), Math.min(TILE, N - j)];
        let step;
        for (let p = 0; p < K; p += TILE, turn++) {
          const k = Math.min(TILE, K - p);
          const [down, across, along] = [m, n, k].map((size) => Math.ceil(size / 16));
          const right = {
            m,
            n,
            k,
            rowsA: 16 * down,
            rowsB: 16 * across,
            down,
            strideA: down,
            along,
            countB: across * along,
          };
          step = { ...right, ...change(right) };
          const [a1, b1] = [0, 8192].map((start) => l1.offset(start + 1024 * (turn % inL1)));
          const [a2, b2] = [l0a, l0b].map((l0) => l0.offset(1024 * (turn % inL0)));
          C.DataCopy(a1, a.offset(i * K + p), [1, m, k, 0, K, step.rowsA, 1, 0]);
          C.DataCopy(b1, b.offset(j * K + p), [1, n, k, 0, K, step.rowsB, 1, 0]);
          if (zeroesB) C.Fill(b2, [1, 4, 0, 0]);
          settle();
          for (let r = 0; r < step.down; r++) {
            C.LoadData(a2.offset(r * step.along * 256), a1.offset(r * 256), [0, step.along, step.strideA]);
          }
          C.LoadData(b2, b1, [0, step.countB, 1]);
          settle();
          C.Mmad(sums, a2, b2, { m: step.m, n: step.n, k: step.k, cmatrixInitVal: p === 0 });
          settle();
        }
        C.Fixpipe(c.offset(i * N + j), sums, { nSize: n, mSize: m, srcStride: up(step.m, 16), dstStride: N });
        settle();
      }
    }
  };
  const operands = [randn([M, K], 'float16', { seed: 1 }), randn([N, K], 'float16', { seed: 2 })];
  const run = onCube('atlas-a2', kernel, ...operands, empty([M, N], 'float32'));
  const [a, b] = operands.map(valuesOf);
  const isRight = valuesOf(run.output).every((value, at) => {
    let sum = 0;
    for (let p = 0; p < K; p++) sum += a[Math.floor(at / N) * K + p] * b[(at % N) * K + p];
    return Math.abs(value - sum) < 1e-3;
  });
  return { isRight, messages: run.diagnostics.map(({ code, message }) => `${code}: ${message}`) };
}

const BUFFERS = [
  [1, 1],
  [2, 1],
  [1, 2],
  [2, 2],
];
const WHOLE_ROWS = { m: 32, rowsA: 32, down: 2, strideA: 2 };

it.each([
  ['tails of their own size', [72, 88, 104], undefined],
  ["the whole tile's m, of which the tail's rows are copied out", [72, 64, 96], () => WHOLE_ROWS],
  ["the whole tile's m, with only the tail's rows loaded", [72, 64, 96], () => ({ m: 32 })],
  [
    "the whole tile's n, of which the tail's columns are copied out",
    [64, 72, 96],
    () => ({ n: 32, rowsB: 32, countB: 4 }),
  ],
  ["the whole tile's k, where zeros in B meet A's leftovers", [32, 32, 112], () => ({ k: 32, along: 2 }), true],
])('finds nothing with %s', (_, sizes, change, zeroesB = false) => {
  for (const buffers of BUFFERS)
    expect(tiled(sizes, change, { buffers, zeroesB })).toEqual({ isRight: true, messages: [] });
});

it.each([
  [
    "A's dstNzC0Stride not rounded up",
    [72, 32, 64],
    ({ m }) => ({ rowsA: m }),
    /reads A.*left over.*round it up to 16/,
  ],
  [
    "B's dstNzC0Stride not rounded up",
    [32, 72, 64],
    ({ n }) => ({ rowsB: n }),
    /reads B.*left over.*round it up to 16/,
  ],
  ["the whole tile's dstNzC0Stride", [80, 32, 64], () => ({ rowsA: 32 }), /A\[0, 16\] is left over.*32 rows apart/],
  ["the whole tile's srcStride", [80, 32, 64], () => ({ strideA: 2 }), /A\[0, 16\] is left over.*16 rows apart/],
  ["the whole tile's k", [16, 32, 80], () => ({ k: 32 }), /A\[0, 16\] is left over.*in L0A.*own m and k/],
  ["the whole tile's k, after many slices", [16, 16, 32 * 70 + 16], () => ({ k: 32 }), /left over/],
  ["the whole tile's k in the loads too", [32, 32, 80], () => ({ k: 32, along: 2, countB: 4 }), /left over.*in L1/],
  ["the whole tile's k with two rows of fractals", [32, 32, 80], () => ({ k: 32 }), /laid it out for k ≤ 16/],
  ["A's rows of fractals rounded down", [88, 32, 64], ({ m }) => ({ down: m >> 4 }), /A\[16, 0\] is left over/],
  ["B's fractals rounded down to none", [32, 72, 32], ({ n }) => ({ countB: 2 * (n >> 4) }), /nothing has replaced it/],
])('names %s, which gives a wrong product', (_, sizes, change, message) => {
  for (const buffers of BUFFERS) {
    const { isRight, messages } = tiled(sizes, change, { buffers });
    expect(isRight).toBe(false);
    expect(messages.join('\n')).toMatch(message);
    expect(messages.join('\n')).not.toMatch(/ifTranspose|950/);
  }
});

it('finds nothing where an operand grows, and starts again', () => {
  const kernel = (a, b, c) => {
    const [a1, b1] = [local('float16', 'A1'), local('float16', 'B1', 65536)];
    const [a2, b2, sums] = [local('float16', 'A2'), local('float16', 'B2'), local('float32', 'CO1')];
    C.DataCopy(a1, a, [1, 16, 16, 0, 16, 16, 1, 0]);
    settle();
    C.LoadData(a2, a1, [0, 1, 1]);
    for (let step = 0; step < 6; step++) {
      const at = 256 * (step % 3);
      const n = 16 + at / 16;
      C.DataCopy(b1.offset(at), b.offset(256 * step), [1, 16, 16, 0, 16, 16, 1, 0]);
      settle();
      C.LoadData(b2.offset(at), b1.offset(at), [0, 1, 1]);
      settle();
      C.Mmad(sums, a2, b2, { m: 16, n, k: 16 });
      settle();
      C.Fixpipe(c, sums, { nSize: n, mSize: 16, srcStride: 16, dstStride: 48 });
      settle();
    }
  };
  const operands = [randn([16, 16], 'float16', { seed: 1 }), randn([96, 16], 'float16', { seed: 2 })];
  expect(onCube('atlas-a2', kernel, ...operands, empty([16, 48], 'float32')).diagnostics).toEqual([]);
});
