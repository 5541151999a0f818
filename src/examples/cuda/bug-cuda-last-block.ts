// %% [markdown]
// # Spare threads in the last block
// With 1000 elements, the last of four blocks has 24 threads to spare.
// They must stay out of global memory, and still fill their slots in
// shared memory.
//
// **Try it.** Go through the three ways to load. Only the last is
// right.

// %%
import { compare, full, select, tensor, zeros } from 'kernelscope';
import {
  atomicAdd, blockIdx, launch, shared, __syncthreads, threadIdx,
  type Ptr,
} from 'kernelscope/cuda';

const spare = select(
  'Spare threads',
  ['load anyway', 'skip the load', 'store 0'],
  'skip the load',
);
const n = 1000;
const block = 256;

function* sum(values: Ptr, total: Ptr) {
  const partial = shared('float32', block);
  const t = threadIdx.x;
  const i = blockIdx.x * block + t;
  if (i < n || spare === 'load anyway') partial.set(t, values.get(i));
  else if (spare === 'store 0') partial.set(t, 0);
  for (let stride = block / 2; stride >= 1; stride /= 2) {
    yield* __syncthreads();
    if (t < stride)
      partial.set(t, partial.get(t) + partial.get(t + stride));
  }
  if (t === 0) atomicAdd(total, partial.get(0));
}

const ones = full(n, 1, 'float32');
const run = launch(
  { device: 'a100', grid: Math.ceil(n / block), block },
  sum,
  ones,
  zeros(1, 'float32'),
);
compare(run, tensor([n], 'float32'), {
  title: `The sum of ${n} ones`,
  tolerance: { maxAbs: 0 },
});
