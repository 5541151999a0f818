// %% [markdown]
// # A misaligned float4
// Rows of 30 floats start at multiples of 120 bytes, but a `float4`
// must start at a multiple of 16. Row 0 works, and row 1 ends the
// launch.
//
// **Try it.** Pad the rows to 32 floats.

// %%
import { compare, empty, full, select } from 'kernelscope';
import { blockIdx, launch, type Ptr } from 'kernelscope/cuda';

const rows = 64;
const pitch = select('Floats a row', [30, 32]);

function sumFirstFour(matrix: Ptr, sums: Ptr) {
  const row = matrix.offset(blockIdx.x * pitch);
  const { x, y, z, w } = row.as('float4').get(0);
  sums.set(blockIdx.x, x + y + z + w);
}

const matrix = full([rows, pitch], 1, 'float32');
const run = launch(
  { device: 'a100', grid: rows, block: 1 },
  sumFirstFour,
  matrix,
  empty(rows, 'float32'),
);
compare(run, full(rows, 4, 'float32'), { tolerance: { maxAbs: 0 } });
