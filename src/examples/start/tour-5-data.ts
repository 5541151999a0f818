// %% [markdown]
// # Tour 5: your own data
// Hold a dump from a real device against both the simulator and
// the reference, then send the notebook as a link.
//
// Drop a `.npy`, `.npz`, `.safetensors`, `.bin` or CSV file
// anywhere on the page, or paste an array as NumPy or PyTorch
// prints it. It appears under the source with its type and
// shape, and **Insert** writes the `load` call. The other way,
// `save('input_x.bin', x)` gives your own kernel the same input.

// %%
import { compare, linspace, reference } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';

const x = linspace(-4, 4, 2048, 'float16');
const gelu = (highPerformance: boolean) =>
  elementwise({ device: 'atlas-a2' }, [x], (dst, src, count) =>
    Gelu(dst, src, count, { highPerformance }),
  );

// A stand-in for the device's output. Load your own instead.
const dump = gelu(true).output;

compare(dump, gelu(false), {
  title: 'The dump against the simulator',
  x,
});
compare(dump, reference.gelu(x, { approximate: 'tanh' }), {
  title: 'The dump against float64',
  x,
});

// %% [markdown]
// **Share** makes a link that holds the source, the controls and
// small files, and gives the code to embed the notebook in a
// manual. Nothing is uploaded.
//
// Next: [your own source](#example=tour-6-source)
