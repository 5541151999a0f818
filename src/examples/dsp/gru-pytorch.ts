// %% [markdown]
// # A PyTorch model from a file
// A trained two-layer, bidirectional GRU goes from its state dict to
// the DSP, and is held to PyTorch's output.
//
// The file comes with the gallery: a small model that takes the noise
// out of a sine, with one input `x` and the output `y` that PyTorch
// 2.10 gave for it. For your own model, save a file like this, drop it
// on the page, and change the name.
//
// ```python
// from safetensors.torch import save_file
// y, _ = model.gru(x)  # x is [T, B, I]
// tensors = {**model.state_dict(), 'x': x, 'y': y.contiguous()}
// save_file(tensors, 'model.safetensors')
// ```

// %%
import { compare, loadAll, tradeoff } from 'kernelscope';
import { gru, gruLayersFromPyTorch } from 'kernelscope/dsp';

const file = loadAll('gru-denoiser.safetensors');
// This also turns PyTorch's gate order r, z, n into the library's z, r,
// n.
const layers = gruLayersFromPyTorch(file, { prefix: 'gru.' });

// PyTorch's output is [T, B, D·H] and the library's is [T, D, B, H]. A
// reshape alone would mix the sequences up.
const [T, B] = file.x.shape;
const D = layers[0].weightR.shape[0];
const expected = file.y.reshape([T, B, D, -1]).transpose([0, 2, 1, 3]);

const fp32 = gru(
  { device: 'mt7004', dtype: 'float32', storage: 'private' },
  file.x,
  layers,
);
compare(fp32, expected, {
  title: 'fp32 on the DSP against PyTorch',
  tolerance: { maxAbs: 2e-5 },
});

// %% [markdown]
// ## Does it survive a narrower type?
// int8 holds weights up to ±1 and sums up to ±4. A trained model can
// pass both, so look at its saturations.

// %%
const fp16 = gru(
  { device: 'mt7004', dtype: 'float16', storage: 'private' },
  file.x,
  layers,
);
const int8 = gru(
  { device: 'ft78ne', dtype: 'int8', storage: 'private' },
  file.x,
  layers,
);
tradeoff(
  { 'MT7004 fp32': fp32, 'MT7004 fp16': fp16, 'FT78NE int8': int8 },
  expected,
  { budget: { maxAbs: 0.02 } },
);

const { saturations, conversionSaturations } = int8.counters;
console.log(
  `int8 saturated ${saturations} times, ${conversionSaturations} of`,
  'them in converting weights and inputs.',
);
