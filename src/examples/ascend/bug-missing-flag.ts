// %% [markdown]
// # Find the bug: right here, wrong on the device
// The values below are right, because the simulator runs one call at a
// time. On the device the pipes run side by side. One pair of flags is
// missing, and racecheck names the two lines that it belongs between.

// %%
import { compare, empty, linspace } from 'kernelscope';
import {
  DataCopy, HardEvent, launch, LocalMemAllocator, Relu, SetFlag,
  WaitFlag, type GlobalTensor,
} from 'kernelscope/ascendc';

const N = 1024;

function relu(x: GlobalTensor, z: GlobalTensor) {
  const tile = new LocalMemAllocator().Alloc('float16', N);
  DataCopy(tile, x, N);
  SetFlag(HardEvent.MTE2_V, 0);
  WaitFlag(HardEvent.MTE2_V, 0);
  Relu(tile, tile, N);
  DataCopy(z, tile, N);
}

const x = linspace(-1, 1, N, 'float16');
const run = launch(
  { device: 'atlas-a2', numBlocks: 1 },
  relu,
  x,
  empty(N, 'float16'),
);
const expected = x.map((value) => Math.max(value, 0));
compare(run, expected, { x });
