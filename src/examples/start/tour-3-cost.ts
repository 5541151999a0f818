// %% [markdown]
// # Tour 3: what does accuracy cost?
// `sweep` runs a kernel in every mode, plots error against
// modelled time, and names the fastest mode inside your budget.

// %%
import { linspace, reference, select, sweep } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';

const maxAbs = select(
  'Largest error allowed',
  [0.002, 0.003, 0.02],
  0.003,
);

const x = linspace(-6, 6, 65536, 'float16');
const exact = reference.gelu(x, { approximate: 'tanh' });

const MODES = {
  default: {},
  precise: { highPrecision: true },
  fast: { highPerformance: true },
};

const gelu = (mode: keyof typeof MODES) =>
  elementwise(
    { device: 'atlas-a2', numBlocks: 2 },
    [x],
    (dst, src, n) => {
      Gelu(dst, src, n, MODES[mode]);
    },
  );

sweep(
  { mode: ['default', 'precise', 'fast'] },
  ({ mode }) => gelu(mode),
  exact,
  {
    title: 'Three modes of Gelu',
    x,
    budget: { maxAbs },
  },
);

// %% [markdown]
// Values and times come from the same executed instructions. The
// times are a model's, and were not measured on a device.
//
// **Try it.** Loosen and tighten the budget, and see the winner
// change.
//
// Next: [why is a core idle?](#example=tour-4-time)
