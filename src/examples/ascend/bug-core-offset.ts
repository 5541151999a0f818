// %% [markdown]
// # Find the bug: three quarters of the output are missing
// This kernel passed its test on one core. On four, racecheck and
// initcheck both point at one expression.

// %%
import { compare, empty, linspace, slider } from 'kernelscope';
import {
  Abs, DataCopy, GetBlockIdx, GetBlockNum, launch, LocalMemAllocator,
  PIPE_ALL, PipeBarrier, type GlobalTensor,
} from 'kernelscope/ascendc';

const cores = slider('Cores', { min: 1, max: 4, value: 4 });
const N = 768;

function abs(x: GlobalTensor, z: GlobalTensor) {
  const share = N / GetBlockNum();
  const tile = new LocalMemAllocator().Alloc('float32', share);
  DataCopy(tile, x.offset(GetBlockIdx() * share), share);
  PipeBarrier(PIPE_ALL);
  Abs(tile, tile, share);
  PipeBarrier(PIPE_ALL);
  DataCopy(z.offset(GetBlockIdx()), tile, share);
}

const x = linspace(-1, 1, N, 'float32');
const run = launch(
  { device: 'atlas-a2', numBlocks: cores },
  abs,
  x,
  empty(N, 'float32'),
);
compare(run, x.map(Math.abs));
