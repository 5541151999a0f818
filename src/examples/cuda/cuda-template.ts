// %% [markdown]
// # Blank CUDA kernel
// One thread for each element, with a test for the last block. Put your
// own work in `kernel`.
//
// `p[i]` is `p.get(i)` or `p.set(i, value)`. A kernel that waits is a
// `function*`, and writes `yield* __syncthreads()`.

// %%
import { compare, empty, randn, timeline } from 'kernelscope';
import {
  blockDim, blockIdx, fmaf, launch, threadIdx, type Ptr,
} from 'kernelscope/cuda';

function kernel(x: Ptr, y: Ptr, n: number) {
  const i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y.set(i, fmaf(2, x.get(i), 1));
}

const n = 50_000;
const block = 256;
const x = randn(n, 'float32');
const run = launch(
  { device: 'a100', grid: Math.ceil(n / block), block },
  kernel,
  x,
  empty(n, 'float32'),
  n,
);

const expected = x.map((value) => 2 * value + 1);
compare(run, expected, { x, tolerance: { maxUlp: 0.5 } });
timeline(run);
