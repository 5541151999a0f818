// %% [markdown]
// # A missing \_\_syncthreads
// Each thread reads what its left neighbour stored. The answer comes
// out right here, by luck, and the race is still found.
//
// The simulator happens to run lower threads first. A GPU promises no
// such order.
//
// **Try it.** Switch the barrier on.

// %%
import { compare, empty, linspace, toggle } from 'kernelscope';
import {
  launch, shared, __syncthreads, threadIdx, type Ptr,
} from 'kernelscope/cuda';

const barrier = toggle('Barrier', false);
const n = 256;

function* difference(x: Ptr, y: Ptr) {
  const tile = shared('float32', n);
  const t = threadIdx.x;
  tile.set(t, x.get(t));
  if (barrier) yield* __syncthreads();
  y.set(t, tile.get(t) - (t > 0 ? tile.get(t - 1) : 0));
}

// Squares differ by the odd numbers.
const roots = linspace(1, n, n, 'float32');
const squares = roots.map((root) => root * root).astype('float32');
const run = launch(
  { device: 'a100', grid: 1, block: n },
  difference,
  squares,
  empty(n, 'float32'),
);
compare(run, linspace(1, 2 * n - 1, n, 'float32'), {
  title: 'Differences of squares',
  tolerance: { maxAbs: 0 },
});
