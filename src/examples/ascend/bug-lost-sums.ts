// %% [markdown]
// # Find the bug: a product that is too small
// K is 128, and the cube takes it in two slices of 64. Every flag is in
// place, and nothing is out of bounds. With K = 64 the kernel is right.

// %%
import { compare, empty, randn, reference } from 'kernelscope';
import {
  DataCopy, Fixpipe, HardEvent, launch, LoadData, LocalTensor, Mmad,
  SetFlag, TPosition, WaitFlag, type GlobalTensor,
} from 'kernelscope/ascendc';

const [M, N, K, SLICE] = [16, 256, 128, 64];

function order(event: HardEvent) {
  SetFlag(event, 0);
  WaitFlag(event, 0);
}

function kernel(a: GlobalTensor, b: GlobalTensor, c: GlobalTensor) {
  const a1 = new LocalTensor('float16', TPosition.A1, 0, M * K);
  const b1 = new LocalTensor('float16', TPosition.B1, 2 * M * K, N * K);
  const a2 = new LocalTensor('float16', TPosition.A2, 0, M * SLICE);
  const b2 = new LocalTensor('float16', TPosition.B2, 0, N * SLICE);
  const sums = new LocalTensor('float32', TPosition.CO1, 0, M * N);

  const rows = { ndNum: 1, dValue: K, srcDValue: K, dstNzNStride: 1 };
  DataCopy(a1, a, { ...rows, nValue: M, dstNzC0Stride: M });
  DataCopy(b1, b, { ...rows, nValue: N, dstNzC0Stride: N });
  order(HardEvent.MTE2_MTE1);

  const fractals = (count: number) => ({
    repeatTimes: (count * SLICE) / 256, srcStride: 1,
  });
  for (let k = 0; k < K; k += SLICE) {
    LoadData(a2, a1.offset(k * M), fractals(M));
    LoadData(b2, b1.offset(k * N), fractals(N));
    order(HardEvent.MTE1_M);
    Mmad(sums, a2, b2, { m: M, n: N, k: SLICE });
    order(HardEvent.M_MTE1);
  }

  order(HardEvent.M_FIX);
  Fixpipe(c, sums, { mSize: M, nSize: N, srcStride: M, dstStride: N });
}

// Small whole numbers, so that a right product is exact.
const whole = (rows: number, seed: number) =>
  randn([rows, K], 'float32', { seed })
    .map((value) => Math.round(Math.abs(value)))
    .astype('float16');
const [a, b] = [whole(M, 1), whole(N, 2)];
const run = launch(
  { device: 'atlas-a2', numBlocks: 1, kernelType: 'cube' },
  kernel, a, b, empty([M, N], 'float32'),
);
compare(run, reference.matmul(a, b.transpose()));
