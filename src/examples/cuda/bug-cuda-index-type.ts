// %% [markdown]
// # An index in an unsigned char
// Right up to 256 blocks, and wrong beyond: block 256 takes itself for
// block 0, so the tail is never written.
//
// **Try it.** Move the slider down to 256, where every test passes.
// That only hides it: the fix is to make the index an `int32`.

// %%
import { cast, compare, linspace, slider, zeros } from 'kernelscope';
import {
  blockDim, blockIdx, launch, threadIdx, type Ptr,
} from 'kernelscope/cuda';

const grid = slider('Blocks', {
  min: 64,
  max: 512,
  step: 32,
  value: 384,
});
const block = 32;

function double(x: Ptr, y: Ptr) {
  // unsigned char row = blockIdx.x;
  const row = cast('uint8', blockIdx.x);
  const i = row * blockDim.x + threadIdx.x;
  y.set(i, 2 * x.get(i));
}

const n = grid * block;
const x = linspace(1, n, n, 'float32');
const run = launch(
  { device: 'a100', grid, block },
  double,
  x,
  zeros(n, 'float32'),
);

const expected = x.map((value) => 2 * value);
compare(run, expected, {
  title: `2x over ${grid} blocks`,
  tolerance: { maxAbs: 0 },
});
