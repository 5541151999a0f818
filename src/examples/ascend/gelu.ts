// %% [markdown]
// # Which Gelu mode should I use?
// Ascend C's `Gelu` has two flags. Each combination runs here on the
// same half-precision input, on a simulated device.
//
// $$
// \mathrm{Gelu}(x) = \frac{x}{1 + e^{-1.59577\,(x + 0.044715\,x^3)}}
// $$

// %%
import {
  compare, linspace, reference, select, slider, timeline, tradeoff,
} from 'kernelscope';
import { elementwise, Gelu, type GeluModes } from 'kernelscope/ascendc';

const device = select('Device', [
  'atlas-a2',
  'ascend-950pr',
  'kirin-9030',
]);
const cores = slider('Cores', { min: 1, max: 8, value: 4 });

const x = linspace(-6, 6, 65536, 'float16');
const expected = reference.gelu(x, { approximate: 'tanh' });

// elementwise splits x over the cores and into tiles.
const gelu = (modes: GeluModes) =>
  elementwise({ device, numBlocks: cores }, [x], (dst, src, count) => {
    Gelu(dst, src, count, modes);
  });

const standard = gelu({});
compare(standard, expected, {
  title: 'Gelu in half precision',
  x,
  tolerance: { maxAbs: 0.003 },
});

// %% [markdown]
// ## Accuracy against time
// `highPrecision` works in float. `highPerformance` swaps the division
// for a 9-bit estimate.

// %%
tradeoff(
  {
    default: standard,
    highPrecision: gelu({ highPrecision: true }),
    highPerformance: gelu({ highPerformance: true }),
    both: gelu({ highPrecision: true, highPerformance: true }),
  },
  expected,
  { x, budget: { maxAbs: 0.003 } },
);

// %% [markdown]
// ## Where the time goes
// Each core copies a tile in (MTE2), computes (V) and copies it out
// (MTE3).

// %%
timeline(standard);
