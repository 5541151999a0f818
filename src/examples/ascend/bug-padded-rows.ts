// %% [markdown]
// # Find the bug: only the first row's sum is right
// `DataCopyPad` brings in four rows of five floats. initcheck says
// where the other sums got their wrong terms.

// %%
import { compare, empty, tensor } from 'kernelscope';
import {
  DataCopyPad, launch, LocalMemAllocator, PIPE_ALL, PipeBarrier,
  type GlobalTensor,
} from 'kernelscope/ascendc';

const [ROWS, COLUMNS] = [4, 5];

function rowSums(x: GlobalTensor, sums: GlobalTensor) {
  const tile = new LocalMemAllocator().Alloc('float32', 64);
  const rows = {
    blockCount: ROWS,
    blockLen: COLUMNS * 4,
    srcStride: 0,
    dstStride: 0,
  };
  DataCopyPad(tile, x, rows, {
    isPad: false,
    leftPadding: 0,
    rightPadding: 0,
    paddingValue: 0,
  });
  PipeBarrier(PIPE_ALL);

  for (let row = 0; row < ROWS; row++) {
    let sum = 0;
    for (let column = 0; column < COLUMNS; column++)
      sum += tile.GetValue(row * COLUMNS + column);
    sums.SetValue(row, sum);
  }
}

const values = Array.from({ length: ROWS * COLUMNS }, (_, i) => i);
const x = tensor(values, 'float32', [ROWS, COLUMNS]);
const run = launch(
  { device: 'atlas-a2', numBlocks: 1 },
  rowSums,
  x,
  empty(ROWS, 'float32'),
);
compare(run, tensor([10, 35, 60, 85], 'float32'));
