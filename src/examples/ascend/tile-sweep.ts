// %% [markdown]
// # Which tile size and mode?
// `sweep` runs every combination and names the fastest one inside the
// error budget. Small tiles pay each instruction's fixed cost too
// often, and the largest do not fit in UB.

// %%
import { linspace, reference, sweep } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';

const x = linspace(-6, 6, 131072, 'float16');

sweep(
  {
    tileLength: [256, 1024, 4096, 16384, 32768],
    mode: ['default', 'highPrecision', 'highPerformance'],
  },
  ({ tileLength, mode }) =>
    elementwise(
      { device: 'atlas-a2', numBlocks: 2, tileLength },
      [x],
      (dst, src, count) => {
        Gelu(
          dst,
          src,
          count,
          mode === 'default' ? {} : { [mode]: true },
        );
      },
    ),
  reference.gelu(x, { approximate: 'tanh' }),
  { budget: { maxAbs: 0.003 } },
);
