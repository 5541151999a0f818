// %% [markdown]
// # A kernel from its C++ source
// `compile` takes a kernel as you ship it, and `launch` runs it like
// a function. Here one template is built twice, to see what working
// in float costs and what it buys.

// %%
import {
  empty, explain, linspace, slider, timeline, tradeoff, type Run,
} from 'kernelscope';
import { compile, launch } from 'kernelscope/ascendc';

const device = 'atlas-a2';
const beta = slider('Beta', { min: 1, max: 3, step: 0.1, value: 1.7 });
const x = linspace(-4, 4, 100_003, 'float16');
const y = empty(x.size, 'float16');

// Tensors go to pointers, and objects to structs.
const tiling = { length: x.size, beta };
const runs: Record<string, Run> = {};
for (const work of ['half', 'float']) {
  const kernel = `swish<half, ${work}>`;
  const swish = await compile('swish.asc', { device, kernel });
  runs[work] = launch({ device, numBlocks: 4 }, swish, x, y, tiling);
}

const expected = x.map((v) => v / (1 + Math.exp(-beta * v)));
tradeoff(runs, expected, { x, budget: { maxUlp: 1 } });

// %% [markdown]
// Slices and steps link to their lines in `swish.asc`.

// %%
timeline(runs);
explain(runs.half, 1000);
