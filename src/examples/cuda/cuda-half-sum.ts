// %% [markdown]
// # Half against float
// Halves are half the bytes to load, but a sum kept in half stalls
// at 2048. Load halves, and add in float.
//
// Thread $i$ adds up the first $64i$ elements, all of them ones. From
// 2048 up, neighbouring halves lie 2 apart, so adding 1 changes
// nothing. No check can object to that: only the comparison shows it.

// %%
import { compare, empty, full, linspace, tradeoff } from 'kernelscope';
import {
  __fadd_rn, __hadd, launch, threadIdx, type Ptr,
} from 'kernelscope/cuda';

const threads = 64;
const step = 64;

function prefixSums(values: Ptr, sums: Ptr, add: typeof __hadd) {
  let sum = 0;
  for (let k = 0; k < step * threadIdx.x; k++)
    sum = add(sum, values.get(k));
  sums.set(threadIdx.x, sum);
}

const options = { device: 'a100', grid: 1, block: threads } as const;
const run = (dtype: 'float16' | 'float32', add: typeof __hadd) =>
  launch(
    options,
    prefixSums,
    full(step * threads, 1, dtype),
    empty(threads, 'float32'),
    add,
  );

const runs = {
  float: run('float32', __fadd_rn),
  half: run('float16', __hadd),
  'half, added in float': run('float16', __fadd_rn),
};

const counts = linspace(0, step * (threads - 1), threads, 'float64');
compare(runs.half, counts, {
  title: 'A sum of ones, kept in half',
  x: counts,
  xLabel: 'Ones added',
});
tradeoff(runs, counts, {
  x: counts,
  xLabel: 'Ones added',
  budget: { maxAbs: 0.5 },
});
