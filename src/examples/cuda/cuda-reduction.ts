// %% [markdown]
// # A reduction, step by step
// Four ways for a block to sum its elements, each faster than the last:
// end the bank conflicts, add while loading, and trade barriers for
// warp shuffles.

// %%
import { compare, empty, randn, show, timeline } from 'kernelscope';
import {
  blockIdx, launch, shared, __shfl_down_sync, __syncthreads, threadIdx,
  type Ptr,
} from 'kernelscope/cuda';

const block = 256;

// Neighbouring threads reach further and further apart, and so into the
// same banks.
function* strided(values: Ptr, sums: Ptr) {
  const partial = shared('float32', block);
  const t = threadIdx.x;
  partial.set(t, values.get(blockIdx.x * block + t));
  for (let stride = 1; stride < block; stride *= 2) {
    yield* __syncthreads();
    const at = 2 * stride * t;
    if (at < block)
      partial.set(at, partial.get(at) + partial.get(at + stride));
  }
  if (t === 0) sums.set(blockIdx.x, partial.get(0));
}

// Neighbouring threads read neighbouring words.
function* fold(value: number, sums: Ptr) {
  const partial = shared('float32', block);
  const t = threadIdx.x;
  partial.set(t, value);
  for (let stride = block / 2; stride >= 1; stride /= 2) {
    yield* __syncthreads();
    if (t < stride)
      partial.set(t, partial.get(t) + partial.get(t + stride));
  }
  if (t === 0) sums.set(blockIdx.x, partial.get(0));
}

function* sequential(values: Ptr, sums: Ptr) {
  yield* fold(values.get(blockIdx.x * block + threadIdx.x), sums);
}

// Half of the threads had nothing to do after loading, so half as many
// blocks will do.
function loadTwo(values: Ptr) {
  const i = blockIdx.x * 2 * block + threadIdx.x;
  return values.get(i) + values.get(i + block);
}

function* addOnLoad(values: Ptr, sums: Ptr) {
  yield* fold(loadTwo(values), sums);
}

// Lanes of a warp pass values in registers, which leaves one barrier.
function* warpSum(value: number, lanes: number) {
  for (let delta = lanes / 2; delta >= 1; delta /= 2)
    value += yield* __shfl_down_sync(0xffffffff, value, delta);
  return value;
}

function* shuffles(values: Ptr, sums: Ptr) {
  const warps = block / 32;
  const partial = shared('float32', warps);
  const t = threadIdx.x;
  const ofWarp = yield* warpSum(loadTwo(values), 32);
  if (t % 32 === 0) partial.set(t / 32, ofWarp);
  yield* __syncthreads();
  if (t >= 32) return;
  const ofBlock = yield* warpSum(t < warps ? partial.get(t) : 0, warps);
  if (t === 0) sums.set(blockIdx.x, ofBlock);
}

// %%
const n = 216 * block;
const values = randn(n, 'float32');
const sum = (kernel: typeof strided, grid: number) =>
  launch(
    { device: 'a100', grid, block },
    kernel,
    values,
    empty(grid, 'float32'),
  );

const runs = {
  strided: sum(strided, n / block),
  sequential: sum(sequential, n / block),
  'add on load': sum(addOnLoad, n / block / 2),
  shuffles: sum(shuffles, n / block / 2),
};

show(
  Object.entries(runs).map(([step, { counters, cycles }]) => ({
    step,
    'bank conflicts': counters.sharedBankConflicts,
    barriers: counters.barriers,
    'cycles, modelled': cycles,
  })),
);
timeline(runs);

const all = values.toArray();
const exact = runs.shuffles.output.map((_, i) =>
  all.slice(2 * block * i, 2 * block * (i + 1)).reduce((a, b) => a + b),
);
compare(runs.shuffles, exact, {
  title: 'Each block’s sum, by shuffles',
  tolerance: { maxAbs: 1e-4 },
});
