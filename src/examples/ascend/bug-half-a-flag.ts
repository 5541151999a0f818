// %% [markdown]
// # Find the bug: the cube core never starts
// A vector core applies Relu to A, and then tells the cube core to
// multiply it. The matrix is so small that one of the group's two
// vector cores does it all. It sets the flag, and the kernel hangs.

// %%
import {
  compare, empty, randn, reference, workspace,
} from 'kernelscope';
import {
  ASCEND_IS_AIC, CrossCoreSetFlag, CrossCoreWaitFlag, DataCopy, Fixpipe,
  GetSubBlockIdx, HardEvent, launch, LoadData, LocalTensor, Mmad,
  PIPE_MTE3, Relu, SetFlag, TPosition, WaitFlag, type GlobalTensor,
} from 'kernelscope/ascendc';

// Each matrix is one fractal.
const SIDE = 16;
const COUNT = SIDE * SIDE;

function order(event: HardEvent) {
  SetFlag(event, 0);
  WaitFlag(event, 0);
}

function activate(a: GlobalTensor, active: GlobalTensor) {
  const tile = new LocalTensor('float16', TPosition.VECCALC, 0, COUNT);
  DataCopy(tile, a, COUNT);
  order(HardEvent.MTE2_V);
  Relu(tile, tile, COUNT);
  order(HardEvent.V_MTE3);
  DataCopy(active, tile, COUNT);
}

function multiply(a: GlobalTensor, b: GlobalTensor, c: GlobalTensor) {
  const a1 = new LocalTensor('float16', TPosition.A1, 0, COUNT);
  const b1 = new LocalTensor('float16', TPosition.B1, 2 * COUNT, COUNT);
  const a2 = new LocalTensor('float16', TPosition.A2, 0, COUNT);
  const b2 = new LocalTensor('float16', TPosition.B2, 0, COUNT);
  const sums = new LocalTensor('float32', TPosition.CO1, 0, COUNT);
  const asNz = {
    ndNum: 1, nValue: SIDE, dValue: SIDE, srcDValue: SIDE,
    dstNzC0Stride: SIDE, dstNzNStride: 1,
  };
  DataCopy(a1, a, asNz);
  DataCopy(b1, b, asNz);
  order(HardEvent.MTE2_MTE1);
  LoadData(a2, a1, { repeatTimes: 1 });
  LoadData(b2, b1, { repeatTimes: 1, ifTranspose: true });
  order(HardEvent.MTE1_M);
  Mmad(sums, a2, b2, { m: SIDE, n: SIDE, k: SIDE });
  order(HardEvent.M_FIX);
  Fixpipe(c, sums, {
    mSize: SIDE, nSize: SIDE, srcStride: SIDE, dstStride: SIDE,
  });
}

function* kernel(...[a, b, active, c]: GlobalTensor[]) {
  if (ASCEND_IS_AIC()) {
    yield* CrossCoreWaitFlag(0);
    multiply(active, b, c);
  } else if (GetSubBlockIdx() === 0) {
    activate(a, active);
    CrossCoreSetFlag(2, PIPE_MTE3, 0);
  }
}

// Small whole numbers, so that a right product is exact.
const shape = [SIDE, SIDE];
const [a, b] = [1, 2].map((seed) =>
  randn(shape, 'float32', { seed }).map(Math.round).astype('float16'),
);
const run = launch(
  { device: 'atlas-a2', numBlocks: 1, kernelType: 'mix(1,2)' },
  kernel, a, b, workspace(shape, 'float16'), empty(shape, 'float32'),
);
compare(run, reference.matmul(a.map((x) => Math.max(x, 0)), b));
