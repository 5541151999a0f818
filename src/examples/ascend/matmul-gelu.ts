// %% [markdown]
// # Matmul and Gelu, on both kinds of core
// A mixed kernel runs on groups of one cube core and two vector cores.
// All run the same function, and they share only global memory. Here a
// cube core writes each tile of the product to a workspace and sets a
// flag. Its vector cores wait for that, and take half of the tile each.

// %%
import {
  compare, empty, randn, reference, timeline, workspace,
} from 'kernelscope';
import {
  ASCEND_IS_AIC, CrossCoreSetFlag, CrossCoreWaitFlag, DataCopy, Fixpipe,
  Gelu, GetBlockIdx, GetSubBlockIdx, HardEvent, launch, LoadData,
  LocalTensor, Mmad, PIPE_FIX, SetFlag, TPosition, WaitFlag,
  type GlobalTensor,
} from 'kernelscope/ascendc';

// Each group makes 6 tiles of 128 rows.
const [GROUPS, TILES, ROWS, N, K] = [2, 6, 128, 128, 128];
const READY = 0;

function order(event: HardEvent) {
  SetFlag(event, 0);
  WaitFlag(event, 0);
}

const asNz = (rows: number) => ({
  ndNum: 1, nValue: rows, dValue: K, srcDValue: K,
  dstNzC0Stride: rows, dstNzNStride: 1,
});

function cube(
  a: GlobalTensor, b: GlobalTensor, product: GlobalTensor, lot: number,
) {
  const a1 = new LocalTensor('float16', TPosition.A1, 0, ROWS * K);
  const b1 = new LocalTensor('float16', TPosition.B1, 2 ** 18, N * K);
  const a2 = new LocalTensor('float16', TPosition.A2, 0, ROWS * K);
  const b2 = new LocalTensor('float16', TPosition.B2, 0, N * K);
  const sums = new LocalTensor('float32', TPosition.CO1, 0, ROWS * N);

  // The weights stay in L0B for all the tiles.
  DataCopy(b1, b, asNz(N));
  order(HardEvent.MTE2_MTE1);
  LoadData(b2, b1, { repeatTimes: (N * K) / 256, srcStride: 1 });

  for (let t = 0; t < TILES; t++) {
    const row = (GetBlockIdx() * TILES + t) * ROWS;
    DataCopy(a1, a.offset(row * K), asNz(ROWS));
    order(HardEvent.MTE2_MTE1);
    for (let i = 0; i < ROWS; i += 16) {
      LoadData(a2.offset(i * K), a1.offset(i * 16), {
        repeatTimes: K / 16, srcStride: ROWS / 16,
      });
    }
    order(HardEvent.MTE1_MTE2);
    order(HardEvent.MTE1_M);
    Mmad(sums, a2, b2, { m: ROWS, n: N, k: K });
    order(HardEvent.M_MTE1);
    order(HardEvent.M_FIX);
    Fixpipe(product.offset(row * N), sums, {
      mSize: ROWS, nSize: N, srcStride: ROWS, dstStride: N,
    });
    order(HardEvent.FIX_M);
    // Mode 2 goes to the group's vector cores, once FIX has finished.
    if ((t + 1) % lot === 0) CrossCoreSetFlag(2, PIPE_FIX, READY);
  }
}

function* vector(product: GlobalTensor, y: GlobalTensor, lot: number) {
  const count = (ROWS / 2) * N;
  const [src, dst] = [0, 4 * count].map(
    (at) => new LocalTensor('float32', TPosition.VECCALC, at, count),
  );
  // GetBlockIdx counts vector cores here, so it is not the group.
  const group = Math.floor(GetBlockIdx() / 2);
  for (let t = 0; t < TILES; t++) {
    if (t % lot === 0) yield* CrossCoreWaitFlag(READY);
    const at = (2 * (group * TILES + t) + GetSubBlockIdx()) * count;
    DataCopy(src, product.offset(at), count);
    order(HardEvent.MTE2_V);
    Gelu(dst, src, count);
    order(HardEvent.V_MTE2);
    order(HardEvent.V_MTE3);
    DataCopy(y.offset(at), dst, count);
    order(HardEvent.MTE3_V);
  }
}

function* kernel(
  a: GlobalTensor,
  b: GlobalTensor,
  product: GlobalTensor,
  y: GlobalTensor,
  lot: number,
) {
  if (ASCEND_IS_AIC()) cube(a, b, product, lot);
  else yield* vector(product, y, lot);
}

// %% [markdown]
// ## When to set the flag
// With one flag at the end, the two kinds of core take turns. With one
// for each tile, Gelu works on a tile while the cube makes the next.
// An arrow leads to the end of a wait from the work that it was for.

// %%
const shape = [GROUPS * TILES * ROWS, N];
const a = randn([shape[0], K], 'float16', { seed: 1 });
// Stored as [N, K], as a linear layer's weights are.
const b = randn([N, K], 'float16', { seed: 2, std: 0.1 });
const run = (tilesToAFlag: number) =>
  launch(
    { device: 'atlas-a2', numBlocks: GROUPS, kernelType: 'mix(1,2)' },
    kernel, a, b, workspace(shape, 'float32'), empty(shape, 'float32'),
    tilesToAFlag,
  );

const overlapped = run(1);
timeline({ 'one flag': run(TILES), 'a flag a tile': overlapped });

const product = reference.matmul(a, b.transpose());
compare(overlapped, reference.gelu(product, { approximate: 'tanh' }), {
  tolerance: { maxAbs: 1e-4 },
});
