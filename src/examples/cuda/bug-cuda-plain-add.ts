// %% [markdown]
// # A histogram without atomicAdd
// Two threads that read a bin together both write back the same count,
// and on a GPU one of them is lost.
//
// Threads run one at a time here, so the counts are right. The race is
// found all the same.
//
// **Try it.** Switch to `atomicAdd`.

// %%
import { compare, randn, tensor, toggle, zeros } from 'kernelscope';
import {
  atomicAdd, blockDim, blockIdx, launch, threadIdx, type Ptr,
} from 'kernelscope/cuda';

const atomic = toggle('atomicAdd', false);

function histogram(values: Ptr, bins: Ptr) {
  const bin = values.get(blockIdx.x * blockDim.x + threadIdx.x);
  if (atomic) atomicAdd(bins.offset(bin), 1);
  else bins.set(bin, bins.get(bin) + 1);
}

const values = randn(8192, 'uint8', { mean: 32, std: 6 });
const run = launch(
  { device: 'a100', grid: values.size / 256, block: 256 },
  histogram,
  values,
  zeros(64, 'int32'),
);

const counts = new Array<number>(64).fill(0);
for (const value of values.toArray()) counts[value]++;
compare(run, tensor(counts, 'int32'), {
  title: 'Counts by bin',
  tolerance: { maxAbs: 0 },
});
