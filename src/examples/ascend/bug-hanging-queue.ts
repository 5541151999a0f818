// %% [markdown]
// # Find the bug: it hangs on the third tile
// Two tiles go through. With a third, the device would wait for ever;
// synccheck says what for.

// %%
import { compare, empty, linspace, slider } from 'kernelscope';
import {
  DataCopy, launch, Sqrt, TPipe, TPosition, TQue, type GlobalTensor,
} from 'kernelscope/ascendc';

const tiles = slider('Tiles', { min: 1, max: 4, value: 3 });
const TILE = 256;

function root(x: GlobalTensor, z: GlobalTensor) {
  const pipe = new TPipe();
  const input = new TQue(TPosition.VECIN, 1);
  const output = new TQue(TPosition.VECOUT, 1);
  pipe.InitBuffer(input, 2, TILE * 4);
  pipe.InitBuffer(output, 2, TILE * 4);

  for (let at = 0; at < x.GetSize(); at += TILE) {
    const tile = input.AllocTensor('float32');
    DataCopy(tile, x.offset(at), TILE);
    input.EnQue(tile);

    const src = input.DeQue('float32');
    const dst = output.AllocTensor('float32');
    Sqrt(dst, src, TILE);
    output.EnQue(dst);

    const result = output.DeQue('float32');
    DataCopy(z.offset(at), result, TILE);
    output.FreeTensor(result);
  }
}

const x = linspace(0, 9, tiles * TILE, 'float32');
const run = launch(
  { device: 'atlas-a2', numBlocks: 1 },
  root,
  x,
  empty(x.size, 'float32'),
);
compare(run, x.map(Math.sqrt), { x });
