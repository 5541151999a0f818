// %% [markdown]
// # Your own kernel: a dense layer with overlapped DMA
// `tanh(x · Wᵀ + b)` from the operations that the GRU is made of. Each
// core takes some rows and brings them to its private memory tile by
// tile. Fetching the next tile before computing this one hides the
// transfer.

// %%
import { compare, empty, randn, tensor, timeline } from 'kernelscope';
import {
  dmaCopy, dmaWait, get_core_id, GetCoreNum, GetLogicCoreId, launch,
  matMul, privateMemory, vecTanh, type Ptr,
} from 'kernelscope/dsp';

const [rows, k, n] = [256, 64, 64];
const m = 16; // Rows in a tile.
const mask = 0b0011;

function dense(y: Ptr, x: Ptr, w: Ptr, b: Ptr, overlap: boolean) {
  const tiles = rows / m / GetCoreNum(mask);
  const first = tiles * GetLogicCoreId(mask, get_core_id());

  const weights = privateMemory('float32');
  const bias = weights.offset(n * k);
  // Two slots, so that one can be filled or emptied while the other is
  // in use.
  const tileIn = (i: number) => bias.offset(n + (i % 2) * m * (k + n));
  const tileOut = (i: number) => tileIn(i).offset(m * k);
  const fetch = (i: number) =>
    dmaCopy(tileIn(i), x.offset((first + i) * m * k), m * k);

  dmaCopy(weights, w, n * k);
  dmaCopy(bias, b, n);
  let arriving = fetch(0);
  for (let i = 0; i < tiles; i++) {
    dmaWait(arriving);
    if (overlap && i + 1 < tiles) arriving = fetch(i + 1);
    matMul(tileOut(i), tileIn(i), weights, {
      m,
      n,
      k,
      transposeB: true,
      bias,
    });
    vecTanh(tileOut(i), tileOut(i), m * n);
    dmaCopy(y.offset((first + i) * m * n), tileOut(i), m * n);
    if (!overlap && i + 1 < tiles) arriving = fetch(i + 1);
  }
}

const x = randn([rows, k], 'float32');
const w = randn([n, k], 'float32', { seed: 1, std: 0.1 });
const b = randn(n, 'float32', { seed: 2 });
const run = (overlap: boolean) =>
  launch(
    { device: 'mt7004', coreMask: mask },
    dense,
    empty([rows, n], 'float32'),
    x,
    w,
    b,
    overlap,
  );

const overlapped = run(true);
timeline({ 'in turns': run(false), overlapped });

// %%
const [xs, ws, bs] = [x, w, b].map((values) => values.toArray());
const expected = Array.from({ length: rows }, (_, i) =>
  bs.map((sum, j) => {
    for (let p = 0; p < k; p++) sum += xs[i * k + p] * ws[j * k + p];
    return Math.tanh(sum);
  }),
);
compare(overlapped, tensor(expected, 'float64'), {
  tolerance: { maxAbs: 2e-6 },
});
