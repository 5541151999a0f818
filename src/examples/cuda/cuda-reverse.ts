// %% [markdown]
// # Reverse through shared memory
// Each thread stores one element, waits for the block, and fetches the
// element that its opposite number stored.
//
// **Try it.** Delete the line with `__syncthreads`, and read what the
// checks say.

// %%
import { compare, empty, linspace, slider } from 'kernelscope';
import {
  blockDim, blockIdx, gridDim, launch, shared, __syncthreads, threadIdx,
  type Ptr,
} from 'kernelscope/cuda';

const block = 256;
const grid = slider('Blocks', { min: 1, max: 16, value: 4 });

function* reverse(from: Ptr, to: Ptr) {
  const tile = shared('int32', block);
  const t = threadIdx.x;
  tile.set(t, from.get(blockIdx.x * blockDim.x + t));
  yield* __syncthreads();
  to.set(
    (gridDim.x - 1 - blockIdx.x) * blockDim.x + t,
    tile.get(blockDim.x - 1 - t),
  );
}

const n = grid * block;
const run = launch(
  { device: 'a100', grid, block },
  reverse,
  linspace(1, n, n, 'int32'),
  empty(n, 'int32'),
);
compare(run, linspace(n, 1, n, 'int32'), {
  title: `1 to ${n}, reversed`,
  tolerance: { maxAbs: 0 },
});
