// Correct kernels on random sizes that leave the last tile, block and warp partly filled, against plain loops.
import fc from 'fast-check';
import { empty, tensor, zeros } from 'kernelscope';
import * as cuda from 'kernelscope/cuda';
import { expect, test } from 'vitest';
import { range } from './helpers.ts';
import { globalIndex } from './kernels.js';

const { __syncthreads, atomicAdd, blockDim, blockIdx, gridDim, shared, threadIdx } = cuda;
const upTo = (max) => fc.integer({ min: 1, max });
const sum = (values) => values.reduce((a, b) => a + b, 0);
/** Small whole numbers, so that sums are exact in any order. */
const data = (count, seed = 0) => range(count, (i) => ((i * i + 31 * i + seed) % 23) - 11);
const laneMask = (lanes) => 2 ** lanes - 1;

function check(numRuns, ...parts) {
  fc.assert(fc.property(...parts), { numRuns });
}

function cleanRun(grid, block, kernel, ...args) {
  const run = cuda.launch({ device: 'h100', grid, block }, kernel, ...args);
  expect(run.diagnostics).toEqual([]);
  return run;
}

test('each thread of a grid in three dimensions has its own place, and warps follow x, then y, then z', () => {
  const extent = (max) => fc.record({ x: upTo(max), y: upTo(4), z: upTo(3) });
  const volume = ({ x, y, z }) => x * y * z;
  const flat = (place, size) => (place.z * size.y + place.y) * size.x + place.x;
  function* kernel(to) {
    const t = flat(threadIdx, blockDim);
    to.set(flat(blockIdx, gridDim) * volume(blockDim) + t, yield* cuda.__reduce_max_sync(-1, t));
  }
  check(20, extent(3), extent(13), (grid, block) => {
    const threads = volume(block);
    const { output } = cleanRun(grid, block, kernel, empty(volume(grid) * threads, 'int32'));
    expect(output.toArray()).toEqual(range(output.size, (i) => Math.min((i % threads) | 31, threads - 1)));
  });
});

test('a copy in vectors with a scalar tail moves every element', () => {
  const types = fc.constantFrom(
    ['uint8', 'uchar4', 4],
    ['float16', 'half2', 2],
    ['float32', 'float3', 3],
    ['float64', 'double4', 4],
  );
  const count = fc.oneof(
    upTo(300),
    upTo(700).map((more) => 4096 + more),
  );
  check(20, types, count, upTo(5), upTo(100), ([dtype, type, width], n, grid, block) => {
    function kernel(from, to) {
      const whole = Math.floor(n / width);
      for (let i = globalIndex(); i < whole; i += grid * block) to.as(type).set(i, from.as(type).get(i));
      for (let i = whole * width + globalIndex(); i < n; i += grid * block) to.set(i, from.get(i));
    }
    const values = data(n).map(Math.abs);
    expect(cleanRun(grid, block, kernel, tensor(values, dtype), empty(n, dtype)).output.toArray()).toEqual(values);
  });
});

test('one wrong index near the end is found, on any of the checker’s pages', () => {
  check(12, fc.integer({ min: 1900, max: 7000 }), upTo(200), fc.integer({ min: 2, max: 90 }), (n, block, back) => {
    const wrong = n - back;
    function kernel(to) {
      const i = globalIndex();
      if (i < n) to.set(i === wrong ? n - 1 : i, i);
    }
    const run = cuda.launch({ device: 'h100', grid: Math.ceil(n / block), block }, kernel, empty(n, 'float64'));
    expect(run.diagnostics.map(({ message }) => message)).toEqual([
      expect.stringContaining(`Race on element ${n - 1} `),
      expect.stringMatching(`left 1 of .* element ${wrong}\\.`),
    ]);
  });
});

test('a tiled matrix product', () => {
  check(15, upTo(20), upTo(20), upTo(20), fc.integer({ min: 2, max: 9 }), (m, n, k, tile) => {
    function* kernel(a, b, c) {
      const [left, right] = [shared('float32', tile * tile), shared('float32', tile * tile)];
      const { x, y } = threadIdx;
      const [row, column] = [blockIdx.y * tile + y, blockIdx.x * tile + x];
      let total = 0;
      for (let p = 0; p < k; p += tile) {
        left.set(y * tile + x, row < m && p + x < k ? a.get(row * k + p + x) : 0);
        right.set(y * tile + x, column < n && p + y < k ? b.get((p + y) * n + column) : 0);
        yield* __syncthreads();
        for (let q = 0; q < tile; q++) total = cuda.fmaf(left.get(y * tile + q), right.get(q * tile + x), total);
        yield* __syncthreads();
      }
      if (row < m && column < n) c.set(row * n + column, total);
    }
    const [a, b] = [data(m * k), data(k * n, 5)];
    const grid = { x: Math.ceil(n / tile), y: Math.ceil(m / tile) };
    const run = cleanRun(
      grid,
      { x: tile, y: tile },
      kernel,
      tensor(a, 'float32'),
      tensor(b, 'float32'),
      empty(m * n, 'float32'),
    );
    const expected = range(m * n, (i) => sum(range(k, (p) => a[Math.floor(i / n) * k + p] * b[p * n + (i % n)])));
    expect(run.output.toArray()).toEqual(expected);
  });
});

test('a sum by shuffles, shared memory and a last block', () => {
  check(20, upTo(900), upTo(6), upTo(130), (n, grid, block) => {
    function* kernel(from, total, parts, tickets) {
      const warps = Math.ceil(block / 32);
      const partial = shared('float32', warps);
      const t = threadIdx.x;
      const lanes = Math.min(32, block - (t & ~31));
      let v = 0;
      for (let i = globalIndex(); i < n; i += grid * block) v += from.get(i);
      for (let d = 16; d >= 1; d /= 2) {
        const other = yield* cuda.__shfl_down_sync(laneMask(lanes), v, d);
        if ((t % 32) + d < lanes) v += other;
      }
      if (t % 32 === 0) partial.set(t / 32, v);
      yield* __syncthreads();
      if (t > 0) return;
      parts.set(blockIdx.x, sum(range(warps, (i) => partial.get(i))));
      cuda.__threadfence();
      if (cuda.atomicInc(tickets, grid) === grid - 1) total.set(0, sum(range(grid, (i) => parts.get(i))));
    }
    const values = data(n);
    const outputs = [empty(1, 'float32'), empty(grid, 'float32'), zeros(1, 'uint32')];
    expect(cleanRun(grid, block, kernel, tensor(values, 'float32'), ...outputs).output.toArray()).toEqual([
      sum(values),
    ]);
  });
});

test('a scan within groups of lanes, from which the spare threads have returned', () => {
  check(20, upTo(400), upTo(4), fc.constantFrom(2, 8, 32), (n, warps, width) => {
    function* kernel(from, to) {
      const i = globalIndex();
      if (i >= n) return;
      let v = from.get(i);
      for (let d = 1; d < width; d *= 2) {
        const other = yield* cuda.__shfl_up_sync(-1, v, d, width);
        if (i % width >= d) v += other;
      }
      to.set(i, v);
    }
    const values = data(n);
    const run = cleanRun(Math.ceil(n / 32 / warps), 32 * warps, kernel, tensor(values, 'int32'), empty(n, 'int32'));
    expect(run.output.toArray()).toEqual(range(n, (i) => sum(values.slice(i - (i % width), i + 1))));
  });
});

test('a compaction by ballots keeps every positive element once', () => {
  check(20, upTo(500), upTo(100), (n, block) => {
    function* kernel(from, to, count) {
      const lane = threadIdx.x % 32;
      const v = globalIndex() < n ? from.get(globalIndex()) : 0;
      const kept = yield* cuda.__ballot_sync(-1, v > 0);
      const first = yield* cuda.__shfl_sync(-1, lane === 0 ? atomicAdd(count, cuda.__popc(kept)) : 0, 0);
      if (v > 0) to.set(first + cuda.__popc(kept & laneMask(lane)), v);
    }
    const values = data(n, 15);
    const run = cleanRun(
      Math.ceil(n / block),
      block,
      kernel,
      tensor(values, 'int32'),
      zeros(n, 'int32'),
      zeros(1, 'int32'),
    );
    const positive = values.filter((value) => value > 0);
    expect(run.outputs[1].toArray()).toEqual([positive.length]);
    expect(run.output.toArray().slice(0, positive.length).sort()).toEqual(positive.sort());
  });
});

test('a request is counted for each warp that has work, with the sectors that it touches', () => {
  check(20, upTo(700), upTo(100), upTo(9), (n, block, shift) => {
    const kernel = (from) => void (globalIndex() < n && from.get(globalIndex() + shift));
    const { counters } = cleanRun(Math.ceil(n / block), block, kernel, zeros(n + shift, 'float32'));
    const warpOf = (i) => `${Math.floor(i / block)} ${(i % block) >> 5}`;
    expect(counters.globalLoadRequests).toBe(new Set(range(n, warpOf)).size);
    expect(counters.globalLoadSectors).toBe(new Set(range(n, (i) => `${warpOf(i)} ${(i + shift) >> 3}`)).size);
  });
});
