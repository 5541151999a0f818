// %% [markdown]
// # Int8 quantisation: one scale, or one for each row?
// The largest value maps to 127. With one scale, a single loud row
// leaves the others only a few of the 255 steps. A scale for each row
// costs a reduction, and a wait for its result.

// %%
import { compare, randn, show, timeline } from 'kernelscope';
import {
  Abs, AscendAntiQuant, AscendQuant, elementwise, GetBlockIdx,
  ReduceMax, scratch, type LocalTensor,
} from 'kernelscope/ascendc';

const [ROWS, H] = [16, 2048];
// Row 15 is 40 times as loud as the others.
const x = randn([ROWS, H], 'float32', { seed: 1 })
  .map((value, i) => (i < 15 * H ? value : 40 * value))
  .astype('float16');

const loudest = x.toArray().reduce((a, b) => Math.max(a, Math.abs(b)));

function rowMaximum(row: LocalTensor) {
  const [sizes, top] = [scratch('float16'), scratch('float16', 16)];
  Abs(sizes, row, H);
  ReduceMax(top, sizes, sizes, H);
  return top.GetValue(0);
}

// To int8 and back, so that the result can be held against x.
// One row is one tile, and each has a core.
const roundTrip = (title: string, maximumOf: typeof rowMaximum) =>
  elementwise(
    { device: 'atlas-a2', tileLength: H },
    [x],
    (dst, row) => {
      const step = maximumOf(row) / 127;
      const small = scratch('int8');
      AscendQuant(small, row, 1 / step, 0, H);
      if (GetBlockIdx() === 0) {
        small.SetSize(32);
        show(small, { title });
        small.SetSize(H);
      }
      AscendAntiQuant(dst, small, 0, step, 1);
    },
  );

const one = roundTrip('Row 0, with one scale', () => loudest);
const each = roundTrip('Row 0, with its own', rowMaximum);

// %% [markdown]
// ## The choice
// The loud row fares the same either way, so look at the others.

// %%
const quiet = x.slice(0, 15);
const runs = { 'One scale': one, 'One for each row': each };
for (const [title, run] of Object.entries(runs)) {
  compare(run.output.slice(0, 15), quiet, { title });
}
timeline(runs);
