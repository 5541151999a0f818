// %% [markdown]
// # Find the length that breaks it
// This kernel is right for 1,000 elements, and for most other lengths.
// `fuzz` tries two hundred, leaning to those around blocks and tiles,
// and shrinks what fails. To mend it, make `tail` a whole tile where
// the remainder is 0.

// %%
import {
  compare, empty, fuzz, randn, range, type DType,
} from 'kernelscope';
import {
  DataCopyPad, launch, Muls, TPipe, TPosition, TQue,
  type GlobalTensor,
} from 'kernelscope/ascendc';

const TILE_BYTES = 1024;

function double(x: GlobalTensor, z: GlobalTensor) {
  const pipe = new TPipe();
  const input = new TQue(TPosition.VECIN, 1);
  const output = new TQue(TPosition.VECOUT, 1);
  pipe.InitBuffer(input, 2, TILE_BYTES);
  pipe.InitBuffer(output, 2, TILE_BYTES);

  const width = x.dtype === 'float16' ? 2 : 4;
  const tile = TILE_BYTES / width;
  const tiles = Math.ceil(x.GetSize() / tile);
  const tail = x.GetSize() % tile;

  for (let i = 0; i < tiles; i++) {
    const count = i < tiles - 1 ? tile : tail;
    if (count === 0) continue;
    const row = {
      blockCount: 1,
      blockLen: count * width,
      srcStride: 0,
      dstStride: 0,
    };
    const noPadding = {
      isPad: false,
      leftPadding: 0,
      rightPadding: 0,
      paddingValue: 0,
    };

    const copy = input.AllocTensor(x.dtype);
    DataCopyPad(copy, x.offset(i * tile), row, noPadding);
    input.EnQue(copy);

    const src = input.DeQue(x.dtype);
    const dst = output.AllocTensor(x.dtype);
    Muls(dst, src, 2, count);
    output.EnQue(dst);
    input.FreeTensor(src);

    const result = output.DeQue(x.dtype);
    DataCopyPad(z.offset(i * tile), result, row);
    output.FreeTensor(result);
  }
}

function attempt({ length, dtype }: { length: number; dtype: DType }) {
  const x = randn(length, dtype);
  const options = { device: 'atlas-a2', numBlocks: 1 } as const;
  const run = launch(options, double, x, empty(length, dtype));
  return { run, expected: x.map((value) => 2 * value) };
}

const tolerance = { maxAbs: 0 };
const { run, expected } = attempt({ length: 1000, dtype: 'float16' });
compare(run, expected, { tolerance, title: 'One length' });

// %%
await fuzz(
  { length: range(1, 20_000), dtype: ['float16', 'float32'] },
  attempt,
  { tolerance },
);
