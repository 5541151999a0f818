// %% [markdown]
// # What does double buffering buy?
// With two buffers in each queue, a core copies the next tile in while
// it computes this one, so the gaps in the MTE2 lane close. The data is
// the same whatever the controls say. Past about 24 cores the gain
// shrinks, because the copies then come near the memory's bandwidth
// with one buffer too.

// %%
import { empty, randn, select, slider, timeline } from 'kernelscope';
import {
  Add, DataCopy, Exp, GetBlockIdx, GetBlockNum, launch, TPipe,
  TPosition, TQue, type GlobalTensor,
} from 'kernelscope/ascendc';

const cores = slider('Cores', { min: 1, max: 48, value: 2 });
const TILE = select('Tile', [1024, 4096, 8192], 4096);

// z = exp(x) + y
function kernel(
  x: GlobalTensor,
  y: GlobalTensor,
  z: GlobalTensor,
  buffers: number,
) {
  const pipe = new TPipe();
  const inX = new TQue(TPosition.VECIN, 1);
  const inY = new TQue(TPosition.VECIN, 1);
  const outZ = new TQue(TPosition.VECOUT, 1);
  for (const queue of [inX, inY, outZ])
    pipe.InitBuffer(queue, buffers, TILE * 2);

  const copyIn = (queue: TQue, source: GlobalTensor) => {
    const tile = queue.AllocTensor('float16');
    DataCopy(tile, source, TILE);
    queue.EnQue(tile);
  };

  // The cores take the tiles in turn.
  for (
    let at = GetBlockIdx() * TILE;
    at < x.GetSize();
    at += GetBlockNum() * TILE
  ) {
    copyIn(inX, x.offset(at));
    copyIn(inY, y.offset(at));

    const a = inX.DeQue('float16');
    const b = inY.DeQue('float16');
    const sum = outZ.AllocTensor('float16');
    Exp(sum, a, TILE);
    Add(sum, sum, b, TILE);
    outZ.EnQue(sum);
    inX.FreeTensor(a);
    inY.FreeTensor(b);

    const result = outZ.DeQue('float16');
    DataCopy(z.offset(at), result, TILE);
    outZ.FreeTensor(result);
  }
}

const n = 48 * 4 * 8192;
const x = randn(n, 'float16', { seed: 1 });
const y = randn(n, 'float16', { seed: 2 });
const run = (buffers: number) =>
  launch(
    { device: 'atlas-a2', numBlocks: cores },
    kernel,
    x,
    y,
    empty(n, 'float16'),
    buffers,
  );

timeline({ 'one buffer': run(1), 'two buffers': run(2) });
