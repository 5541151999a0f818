// %% [markdown]
// # A matmul, tuned step by step
// The cube multiplies **fractals** of 16 × 16 halves, so a matrix must
// be cut up on its way in: DataCopy turns its rows into the NZ layout
// in L1, and LoadData moves whole fractals on to L0A and L0B. Point at
// an element to see where it lies.

// %%
import {
  compare, empty, randn, reference, select, show, timeline,
} from 'kernelscope';
import {
  DataCopy, Fixpipe, fractalLayout, GetBlockIdx, GetBlockNum, launch,
  LoadData, Mmad, TPipe, TPosition, TQue, type GlobalTensor,
} from 'kernelscope/ascendc';

const format = select('Layout', ['NZ', 'ZZ', 'ZN', 'ND']);
const dtype = 'float16';
show(fractalLayout({ format, rows: 40, columns: 56, dtype }));

// %% [markdown]
// ## The kernel
// It makes C = A·Bᵀ a tile at a time. Each Mmad adds the products of 64
// values of k to the tile's sums in L0C, and Fixpipe writes them out.

// %%
const SLICE = 64;
const FRACTAL = 16 * 16;

/** A tile is m × n. L1 takes `depth` values of k at a time. */
type Plan = { m: number; n: number; buffers: number; depth: number };

function kernel(
  a: GlobalTensor,
  b: GlobalTensor,
  c: GlobalTensor,
  [M, N, K]: number[],
  { m, n, buffers, depth }: Plan,
) {
  const pipe = new TPipe();
  const queue = (at: TPosition, count: number, bytes: number) => {
    const made = new TQue(at, 1);
    pipe.InitBuffer(made, count, bytes);
    return made;
  };
  const a1 = queue(TPosition.A1, buffers, 2 * m * depth);
  const b1 = queue(TPosition.B1, buffers, 2 * n * depth);
  const a2 = queue(TPosition.A2, buffers, 2 * m * SLICE);
  const b2 = queue(TPosition.B2, buffers, 2 * n * SLICE);
  const co1 = queue(TPosition.CO1, 1, 4 * m * n);

  // MTE2: from global memory to L1, as NZ.
  const stage = (to: TQue, from: GlobalTensor, rows: number) => {
    const tile = to.AllocTensor(dtype);
    DataCopy(tile, from, {
      ndNum: 1, nValue: rows, dValue: depth, srcDValue: K,
      dstNzC0Stride: rows, dstNzNStride: 1,
    });
    to.EnQue(tile);
    return to.DeQue(dtype);
  };

  const tiles = (M / m) * (N / n);
  for (let t = GetBlockIdx(); t < tiles; t += GetBlockNum()) {
    const [row, column] = [m * Math.floor(t / (N / n)), (n * t) % N];
    const sums = co1.AllocTensor('float32');
    for (let k = 0; k < K; k += depth) {
      const stagedA = stage(a1, a.offset(row * K + k), m);
      const stagedB = stage(b1, b.offset(column * K + k), n);
      for (let s = 0; s < depth; s += SLICE) {
        // MTE1: L0A takes ZZ, so each load gathers a row of fractals.
        const left = a2.AllocTensor(dtype);
        for (let i = 0; i < m; i += 16) {
          const from = stagedA.offset(s * m + i * 16);
          LoadData(left.offset(i * SLICE), from, {
            repeatTimes: SLICE / 16, srcStride: m / 16,
          });
        }
        a2.EnQue(left);
        // L0B takes ZN, and NZ of a transposed matrix is just that.
        const right = b2.AllocTensor(dtype);
        LoadData(right, stagedB.offset(s * n), {
          repeatTimes: (n * SLICE) / FRACTAL, srcStride: 1,
        });
        b2.EnQue(right);

        Mmad(sums, a2.DeQue(dtype), b2.DeQue(dtype), {
          m, n, k: SLICE, cmatrixInitVal: k + s === 0,
        });
        a2.FreeTensor(left);
        b2.FreeTensor(right);
      }
      a1.FreeTensor(stagedA);
      b1.FreeTensor(stagedB);
    }
    co1.EnQue(sums);
    Fixpipe(c.offset(row * N + column), co1.DeQue('float32'), {
      mSize: m, nSize: n, srcStride: m, dstStride: N,
    });
    co1.FreeTensor(sums);
  }
}

// %% [markdown]
// ## Three steps
// 1. **Larger tiles** use each byte that they fetch more often, so MTE2
//    has less to do. 128 × 256 sums fill L0C.
// 2. **Two buffers** let MTE2, MTE1 and M work at the same time.
// 3. **Longer rows** fetch 512 bytes of each row at once, not 128.

// %%
const small = { m: 64, n: 64, buffers: 1, depth: 64 };
const large = { ...small, m: 128, n: 256 };
const double = { ...large, buffers: 2 };
const long = { ...double, depth: 256 };

const [M, N, K] = [256, 256, 1024];
const a = randn([M, K], dtype, { seed: 1 });
const b = randn([N, K], dtype, { seed: 2 });
const on = { device: 'atlas-a2', kernelType: 'cube' } as const;
const run = (plan: Plan) =>
  launch(
    { ...on, numBlocks: 2 },
    kernel, a, b, empty([M, N], 'float32'), [M, N, K], plan,
  );

const tuned = run(long);
timeline({
  'small tiles': run(small),
  'larger tiles': run(large),
  'two buffers': run(double),
  'longer rows': tuned,
});
compare(tuned, reference.matmul(a, b.transpose()), {
  tolerance: { maxAbs: 0.001 },
});

// %% [markdown]
// ## At full size
// With `values: false` only the time is modelled, so large products on
// all 24 cube cores are within reach. The cores now share their inputs
// through L2. Drag and zoom to see single instructions.

// %%
const side = select('Side', [1536, 3072, 6144]);
const input = empty([side, side], dtype);
const output = empty([side, side], 'float32');
timeline(
  launch(
    { ...on, numBlocks: 24, values: false },
    kernel, input, input, output, [side, side, side], long,
  ),
);
