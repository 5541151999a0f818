// %% [markdown]
// # Transpose: naive, tiled, padded
// A tile in shared memory turns scattered stores into whole sectors,
// and one extra column ends its bank conflicts.
//
// The naive kernel writes down a column, so a warp's store touches 32
// sectors where 4 would do. The tiled one reads down a column of shared
// memory instead, but with rows of 32 all of that column lies in one
// bank.

// %%
import {
  compare, empty, linspace, select, show, timeline,
} from 'kernelscope';
import {
  blockIdx, dim3, launch, shared, __syncthreads, threadIdx, type Ptr,
} from 'kernelscope/cuda';

const device = select('Device', ['a100', 'h100']);
const n = select('Rows', [128, 384, 1024], 384);

// A block of 32 × 8 threads moves a tile of 32 × 32.
function naive(from: Ptr, to: Ptr) {
  const x = blockIdx.x * 32 + threadIdx.x;
  const y = blockIdx.y * 32 + threadIdx.y;
  for (let j = 0; j < 32; j += 8) {
    to.set(x * n + y + j, from.get((y + j) * n + x));
  }
}

function* tiled(from: Ptr, to: Ptr, row: number) {
  const tile = shared('float32', 32 * row);
  const { x, y } = threadIdx;
  for (let j = y; j < 32; j += 8) {
    tile.set(
      j * row + x,
      from.get((blockIdx.y * 32 + j) * n + blockIdx.x * 32 + x),
    );
  }
  yield* __syncthreads();
  for (let j = y; j < 32; j += 8) {
    to.set(
      (blockIdx.x * 32 + j) * n + blockIdx.y * 32 + x,
      tile.get(x * row + j),
    );
  }
}

// %%
const ramp = linspace(1, n * n, n * n, 'float32').reshape([n, n]);
const matrix = ramp.transpose();
const result = empty([n, n], 'float32');
const options = {
  device,
  grid: dim3(n / 32, n / 32),
  block: dim3(32, 8),
};

const runs = {
  naive: launch(options, naive, matrix, result),
  tiled: launch(options, tiled, matrix, result, 32),
  padded: launch(options, tiled, matrix, result, 33),
};

show(
  Object.entries(runs).map(([kernel, { counters, microseconds }]) => ({
    kernel,
    'sectors a store':
      counters.globalStoreSectors / counters.globalStoreRequests,
    'bank conflicts': counters.sharedBankConflicts,
    'GB/s, modelled': Math.round((8 * n * n) / microseconds / 1000),
  })),
);
timeline(runs);
compare(runs.padded, ramp, {
  title: 'Transposed back into order',
  tolerance: { maxAbs: 0 },
});
