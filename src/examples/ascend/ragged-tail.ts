// %% [markdown]
// # A tail that is no multiple of 32 bytes
// `DataCopy` moves whole 32-byte blocks and silently drops the rest.
// `DataCopyPad` takes a length in bytes, so it moves the last few
// elements too. Switch it off to see what the checks say.

// %%
import { compare, empty, linspace, slider, toggle } from 'kernelscope';
import {
  DataCopy, DataCopyPad, launch, Muls, TPipe, TPosition, TQue,
  type GlobalTensor,
} from 'kernelscope/ascendc';

const n = slider('Elements', { min: 1, max: 400, value: 157 });
const padded = toggle('Use DataCopyPad', true);
const TILE = 64;

function double(x: GlobalTensor, z: GlobalTensor) {
  const pipe = new TPipe();
  const input = new TQue(TPosition.VECIN, 1);
  const output = new TQue(TPosition.VECOUT, 1);
  pipe.InitBuffer(input, 2, TILE * 2);
  pipe.InitBuffer(output, 2, TILE * 2);

  for (let at = 0; at < n; at += TILE) {
    const count = Math.min(TILE, n - at);
    const row = {
      blockCount: 1,
      blockLen: count * 2,
      srcStride: 0,
      dstStride: 0,
    };
    const noPadding = {
      isPad: false,
      leftPadding: 0,
      rightPadding: 0,
      paddingValue: 0,
    };

    const tile = input.AllocTensor('float16');
    if (padded) DataCopyPad(tile, x.offset(at), row, noPadding);
    else DataCopy(tile, x.offset(at), count);
    input.EnQue(tile);

    const src = input.DeQue('float16');
    const dst = output.AllocTensor('float16');
    Muls(dst, src, 2, count);
    output.EnQue(dst);
    input.FreeTensor(src);

    const result = output.DeQue('float16');
    if (padded) DataCopyPad(z.offset(at), result, row);
    else DataCopy(z.offset(at), result, count);
    output.FreeTensor(result);
  }
}

const x = linspace(0, 10, n, 'float16');
const run = launch(
  { device: 'atlas-a2', numBlocks: 1 },
  double,
  x,
  empty(n, 'float16'),
);
const expected = x.map((value) => 2 * value);
compare(run, expected, { tolerance: { maxAbs: 0 } });
