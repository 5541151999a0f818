// %% [markdown]
// # Blank Ascend C notebook
// One vector call on an Atlas A2, checked against float64. Change the
// call and the reference to start.

// %%
import { compare, linspace, timeline } from 'kernelscope';
import { elementwise, Exp } from 'kernelscope/ascendc';

const x = linspace(-4, 4, 32768, 'float16');

const run = elementwise(
  { device: 'atlas-a2', numBlocks: 2 },
  [x],
  (dst, src, count) => {
    Exp(dst, src, count);
  },
);

compare(run, x.map(Math.exp), { x });
timeline(run);
