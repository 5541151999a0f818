// %% [markdown]
// # A square-root operator, step by step
// Placeholder, compute, schedule, build, run: the five steps of a TBE
// operator, for $\sqrt{x} = e^{\ln(x)/2}$.

// %%
import { compare, linspace, show, timeline } from 'kernelscope';
import { tbe, tvm } from 'kernelscope/tbe';

const data = tvm.placeholder([262144], {
  name: 'data',
  dtype: 'float16',
});
const log = tbe.dsl.vlog(data);
const halved = tbe.dsl.vmuls(log, 0.5);
const root = tbe.dsl.vexp(halved);

const schedule = tbe.dsl.auto_schedule(root);
const kernel = tbe.dsl.build(schedule, {
  name: 'sqrt_cce',
  tensor_list: [data, root],
});
show(kernel);

// %% [markdown]
// ## One pass, two buffers
// The data is twice the size of UB, so it goes through in tiles. The
// three calls are fused: only `data` and `root` touch global memory.
// While V works on one tile, MTE2 fetches the next.

// %%
const x = linspace(0.25, 64, 262144, 'float16');
const run = kernel.run({ device: 'ascend-310' }, x);
timeline(run);

// %% [markdown]
// ## Three roundings
// `vexp` magnifies the rounding error of the logarithm, so the error
// grows with $|\ln x|$.

// %%
compare(run, x.map(Math.sqrt), { x, tolerance: { maxUlp: 3 } });
