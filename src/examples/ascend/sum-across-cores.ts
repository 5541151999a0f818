// %% [markdown]
// # A sum across cores
// Each core sums its share and leaves the result in global memory.
// After `SyncAll`, core 0 adds the partial sums. With atomic copies,
// the cores add straight into the output and need no barrier.

// %%
import {
  empty, show, slider, timeline, uniform, workspace, zeros,
} from 'kernelscope';
import {
  DataCopy, DataCopyPad, GetBlockIdx, GetBlockNum, HardEvent, launch,
  LocalMemAllocator, ReduceSum, SetAtomicAdd, SetAtomicNone, SetFlag,
  SyncAll, WaitFlag, type GlobalTensor, type LocalTensor,
} from 'kernelscope/ascendc';

const cores = slider('Cores', { min: 1, max: 48, value: 4 });
const SHARE = 16384;

const bytes = (blockLen: number) => ({
  blockCount: 1,
  blockLen,
  srcStride: 0,
  dstStride: 0,
});

function order(event: HardEvent) {
  SetFlag(event, 0);
  WaitFlag(event, 0);
}

function sumInto(
  dst: GlobalTensor,
  values: LocalTensor,
  count: number,
) {
  order(HardEvent.MTE2_V);
  ReduceSum(values, values, values, count);
  order(HardEvent.V_MTE3);
  DataCopyPad(dst, values, bytes(4));
}

function loadShare(x: GlobalTensor) {
  const values = new LocalMemAllocator().Alloc('float32', SHARE);
  DataCopy(values, x.offset(GetBlockIdx() * SHARE), SHARE);
  return values;
}

function* withBarrier(
  x: GlobalTensor,
  partials: GlobalTensor,
  total: GlobalTensor,
) {
  const values = loadShare(x);
  sumInto(partials.offset(GetBlockIdx()), values, SHARE);
  yield* SyncAll();
  if (GetBlockIdx() > 0) return;
  DataCopyPad(values, partials, bytes(4 * GetBlockNum()), [
    false,
    0,
    0,
    0,
  ]);
  sumInto(total, values, GetBlockNum());
}

function withAtomics(x: GlobalTensor, total: GlobalTensor) {
  const values = loadShare(x);
  SetAtomicAdd('float32');
  sumInto(total, values, SHARE);
  SetAtomicNone();
}

const x = uniform(cores * SHARE, 'float32', { seed: 1 });
const options = { device: 'atlas-a2', numBlocks: cores } as const;
const runs = {
  SyncAll: launch(
    options,
    withBarrier,
    x,
    workspace(cores, 'float32'),
    empty(1, 'float32'),
  ),
  SetAtomicAdd: launch(options, withAtomics, x, zeros(1, 'float32')),
};

const exact = x.toArray().reduce((a, b) => a + b);
show(
  Object.entries(runs).map(([method, run]) => {
    const [sum] = run.output.toArray();
    return { method, sum, 'error against float64': sum - exact };
  }),
);
timeline(runs);
