// %% [markdown]
// # Reset before or after the product?
// Two different cells are both called GRU, and weights trained for one
// are wrong for the other. The DSP library, like PyTorch, applies the
// reset gate after the recurrent product. The original paper applies it
// before.
//
// $$
// n_\text{after} =
//   \tanh(W_{in} x + b_{in} + r \odot (W_{hn} h + b_{hn}))
// $$
//
// $$
// n_\text{before} =
//   \tanh(W_{in} x + b_{in} + W_{hn} (r \odot h) + b_{hn})
// $$

// %%
import { compare, randn, reference, uniform } from 'kernelscope';
import { gru } from 'kernelscope/dsp';

const [T, B, I, H] = [8, 1, 8, 16];
const weights = (shape: number[], seed: number) =>
  uniform(shape, 'float32', { seed, low: -0.25, high: 0.25 });
const layer = {
  weightG: weights([1, 3 * H, I], 1),
  weightR: weights([1, 3 * H, H], 2),
  inputBias: weights([1, 3 * H], 3),
  stateBias: weights([1, 3 * H], 4),
};
const input = randn([T, B, I], 'float32');
const run = gru({ device: 'mt7004', dtype: 'float32' }, input, [layer]);

const after = reference.gru(input, [layer], { resetAfter: true });
compare(run, after.output, {
  title: 'Against reset after: rounding error only',
  tolerance: { maxAbs: 2e-5 },
});

// %% [markdown]
// ## The other cell
// The outputs still look plausible, which is why this mistake survives.
// An error of this size in fp32 is never rounding.

// %%
const before = reference.gru(input, [layer], { resetAfter: false });
compare(run, before.output, {
  title: 'Against reset before: another function',
});
