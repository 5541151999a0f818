// %% [markdown]
// # Vector add: float against float4
// Both move the same bytes, but `float4` asks for them in a quarter of
// the requests and keeps more on their way.
//
// Both are bound by DRAM, so the gain is modest.
//
// **Try it.** With 32 threads a block, the scalar kernel has too few
// loads under way and falls far behind.

// %%
import {
  compare, empty, linspace, select, show, timeline,
} from 'kernelscope';
import {
  blockDim, blockIdx, launch, make_float4, threadIdx, type Ptr,
} from 'kernelscope/cuda';

const device = select('Device', ['h100', 'a100']);
const block = select('Threads a block', [32, 64, 256, 1024], 256);

function add(a: Ptr, b: Ptr, c: Ptr) {
  const i = blockIdx.x * blockDim.x + threadIdx.x;
  c.set(i, a.get(i) + b.get(i));
}

function add4(a: Ptr, b: Ptr, c: Ptr) {
  const i = blockIdx.x * blockDim.x + threadIdx.x;
  const p = a.as('float4').get(i);
  const q = b.as('float4').get(i);
  c.as('float4').set(
    i,
    make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w),
  );
}

const n = 320 * 1024;
const a = linspace(0, 1, n, 'float32');
const b = linspace(1, 3, n, 'float32');
const runs = {
  float: launch(
    { device, grid: n / block, block },
    add,
    a,
    b,
    empty(n, 'float32'),
  ),
  float4: launch(
    { device, grid: n / 4 / block, block },
    add4,
    a,
    b,
    empty(n, 'float32'),
  ),
};

show(
  Object.entries(runs).map(([type, { counters, microseconds }]) => ({
    type,
    'load requests': counters.globalLoadRequests,
    'sectors loaded': counters.globalLoadSectors,
    'GB/s, modelled': Math.round((12 * n) / microseconds / 1000),
  })),
);
timeline(runs);
compare(runs.float4, runs.float, {
  title: 'float4 against float',
  tolerance: { maxAbs: 0 },
});
