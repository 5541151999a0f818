// %% [markdown]
// # Vector types
// The bytes of `ulong4`, `float3` and `uchar4`, a `float4` load, and a
// dot product in shared memory.
//
// Members convert as they do in C, and 64-bit ones are exact.

// %%
import {
  compare, empty, randn, show, tensor, timeline, zeros,
} from 'kernelscope';
import {
  alignof, atomicAdd, blockDim, blockIdx, launch, make_float3,
  make_float4, make_uchar4, make_ulong4, shared, sizeof, __syncthreads,
  threadIdx, type Ptr,
} from 'kernelscope/cuda';

const wide = make_ulong4(1, 2, 3, 4);
wide.w = -1;
show({
  wide,
  point: make_float3(1, 0.1, -2),
  wrapped: make_uchar4(256, 257, -1, 300),
});

const types = [
  'float',
  'float2',
  'float3',
  'float4',
  'half2',
  'ulong4',
  'ulong4_32a',
];
show(
  types.map((type) => ({
    type,
    size: sizeof(type),
    alignment: alignof(type),
  })),
);

// %% [markdown]
// ## Four floats in one load
// `as` reinterprets a pointer. A `float4` is aligned to 16 bytes and
// takes one load, where a `float3` takes three.

// %%
const n = 65536;
const a = randn(n, 'float32', { seed: 1 });
const b = randn(n, 'float32', { seed: 2 });
const bs = b.toArray();

function add4(a: Ptr, b: Ptr, c: Ptr) {
  const i = blockIdx.x * blockDim.x + threadIdx.x;
  const p = a.as('float4').get(i);
  const q = b.as('float4').get(i);
  c.as('float4').set(
    i,
    make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w),
  );
}

const added = launch(
  { device: 'a100', grid: n / 4 / 256, block: 256 },
  add4,
  a,
  b,
  empty(n, 'float32'),
);
const sums = a.map((value, i) => value + bs[i]);
compare(added, sums, { title: 'a + b', tolerance: { maxUlp: 0.5 } });

// %% [markdown]
// ## A dot product in shared memory
// Each block folds its products in half eight times, and one of its
// threads adds the result to the total.

// %%
function* dot(a: Ptr, b: Ptr, total: Ptr) {
  const partial = shared('float32', 256);
  const t = threadIdx.x;
  const i = blockIdx.x * blockDim.x + t;
  partial.set(t, a.get(i) * b.get(i));
  for (let stride = blockDim.x / 2; stride >= 1; stride /= 2) {
    yield* __syncthreads();
    if (t < stride)
      partial.set(t, partial.get(t) + partial.get(t + stride));
  }
  if (t === 0) atomicAdd(total, partial.get(0));
}

const reduced = launch(
  { device: 'a100', grid: n / 256, block: 256 },
  dot,
  a,
  b,
  zeros(1, 'float32'),
);
const exact = a
  .toArray()
  .reduce((sum, value, i) => sum + value * bs[i], 0);
compare(reduced, tensor([exact], 'float64'), {
  title: 'a · b',
  tolerance: { maxAbs: 0.01 },
});
timeline(reduced);
