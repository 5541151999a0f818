// %% [markdown]
// # Top-k: sort the row, or take the maximum k times?
// `TopK` sorts a whole row, however small k is. `ReduceMax` is cheap,
// but scalar code has to strike out each winner before the next round.

// %%
import {
  compare, empty, randn, show, tensor, timeline,
} from 'kernelscope';
import {
  DataCopy, DataCopyPad, GetBlockIdx, launch, LocalMemAllocator,
  PIPE_ALL, PipeBarrier, ReduceMax, TopK, type GlobalTensor,
} from 'kernelscope/ascendc';

const [ROWS, N] = [4, 4096];
const scores = randn([ROWS, N], 'float32', { seed: 1 });

function kernel(
  x: GlobalTensor, y: GlobalTensor, k: number, sorts: boolean,
) {
  const ub = new LocalMemAllocator();
  const [row, work] = [ub.Alloc('float32', N), ub.Alloc('float32', N)];
  const best = ub.Alloc('float32', 2 * k);
  const where = ub.Alloc('int32', k);
  DataCopy(row, x.offset(N * GetBlockIdx()), N);
  PipeBarrier(PIPE_ALL);

  if (sorts) {
    TopK(best, where, row, undefined, undefined, k, { inner: N, n: N });
  } else {
    for (let i = 0; i < k; i++) {
      // The maximum is followed by its index, as an integer's bits.
      ReduceMax(best, row, work, N, true);
      where.SetValue(i, best.ReinterpretCast('int32').GetValue(1));
      row.SetValue(where.GetValue(i), -Infinity);
    }
  }

  PipeBarrier(PIPE_ALL);
  DataCopyPad(y.offset(k * GetBlockIdx()), where, {
    blockCount: 1, blockLen: 4 * k, srcStride: 0, dstStride: 0,
  });
}

const run = (k: number, sorts: boolean) =>
  launch(
    { device: 'atlas-a2', numBlocks: ROWS },
    kernel, scores, empty([ROWS, k], 'int32'), k, sorts,
  );

// %% [markdown]
// ## Both find the same indices

// %%
const ranking = (r: number) => {
  const row = scores.slice(r, r + 1).toArray();
  return [...row.keys()].sort((a, b) => row[b] - row[a]).slice(0, 8);
};
const rows = [...Array(ROWS).keys()];
const expected = tensor(rows.map(ranking), 'int32');
const runs = { TopK: run(8, true), ReduceMax: run(8, false) };
for (const [title, each] of Object.entries(runs)) {
  compare(each, expected, { title, tolerance: { maxAbs: 0 } });
}

// %% [markdown]
// ## The choice depends on k

// %%
const time = (k: number, sorts: boolean) =>
  run(k, sorts).microseconds.toFixed(1);
show(
  [1, 2, 4, 8, 16, 32, 64].map((k) => ({
    k, TopK: time(k, true), ReduceMax: time(k, false),
  })),
  { title: 'Modelled microseconds' },
);
timeline(runs, { title: 'k = 8' });
