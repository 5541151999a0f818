// %% [markdown]
// # expf, \_\_expf or half?
// A sum of sixteen exponentials, three ways. The fast intrinsic saves
// time for a few ULP, and half costs thousands.
//
// `__expf` multiplies by $\log_2 e$ in float before it takes a power of
// two, so its error grows with its argument. NVIDIA does not publish
// the last bits of either function: a GPU may add up to 2 ULP to what
// you see here.

// %%
import { empty, linspace, timeline, tradeoff } from 'kernelscope';
import {
  blockDim, blockIdx, __expf, expf, __fadd_rn, __hadd, hexp, launch,
  threadIdx, type Ptr,
} from 'kernelscope/cuda';

const terms = 16;

function decays(
  x: Ptr,
  y: Ptr,
  exp: typeof expf,
  add: typeof __fadd_rn,
) {
  const i = blockIdx.x * blockDim.x + threadIdx.x;
  const at = x.get(i);
  let sum = 0;
  for (let k = terms; k >= 1; k--) sum = add(sum, exp(-k * at));
  y.set(i, sum);
}

// Steps of 1/512 keep every argument exact in float.
const n = 4096;
const x = linspace(1 / 512, 8, n, 'float32');
const options = {
  device: 'a100',
  grid: n / 1024,
  block: 1024,
} as const;
const runs = {
  expf: launch(
    options,
    decays,
    x,
    empty(n, 'float32'),
    expf,
    __fadd_rn,
  ),
  __expf: launch(
    options,
    decays,
    x,
    empty(n, 'float32'),
    __expf,
    __fadd_rn,
  ),
  'hexp in half': launch(
    options,
    decays,
    x,
    empty(n, 'float32'),
    hexp,
    __hadd,
  ),
};

// A geometric series.
const expected = x.map(
  (at) => -Math.expm1(-terms * at) / Math.expm1(at),
);
tradeoff(runs, expected, { x, budget: { maxUlp: 16 } });
timeline({ expf: runs.expf, __expf: runs.__expf });
