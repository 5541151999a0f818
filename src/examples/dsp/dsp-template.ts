// %% [markdown]
// # Blank DSP kernel
// Each core copies its share to private memory, computes, and copies it
// back. Put your own work in the middle.
//
// `p[i]` is `p.get(i)` or `p.set(i, value)`. A kernel that waits for
// other cores is a `function*`, and writes
// `yield* sys_bar(0, core_num)`.

// %%
import { compare, empty, linspace, timeline } from 'kernelscope';
import {
  dmaCopy, dmaWait, get_core_id, GetCoreNum, GetLogicCoreId, launch,
  privateMemory, vecTanh, type Ptr,
} from 'kernelscope/dsp';

const mask = 0b1111;

function kernel(x: Ptr, y: Ptr, n: number) {
  const share = Math.ceil(n / GetCoreNum(mask));
  const first = share * GetLogicCoreId(mask, get_core_id());
  const count = Math.max(0, Math.min(share, n - first));
  const tile = privateMemory('float32');

  dmaWait(dmaCopy(tile, x.offset(first), count));
  vecTanh(tile, tile, count);
  dmaCopy(y.offset(first), tile, count);
}

const n = 10_000;
const x = linspace(-4, 4, n, 'float32');
const run = launch(
  { device: 'mt7004', coreMask: mask },
  kernel,
  x,
  empty(n, 'float32'),
  n,
);

compare(run, x.map(Math.tanh), { x, tolerance: { maxUlp: 1 } });
timeline(run);
