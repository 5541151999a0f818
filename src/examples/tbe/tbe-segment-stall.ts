// %% [markdown]
// # A segment sum that stalls at 2048
// Counting with `unsorted_segment_sum` in float16 stops at 2048, and
// nothing warns you. The cure is one cast.
//
// Every row here is a one, and segment $i$ has $1024\,i$ of them. Rows
// are added one by one, in their own type. From 2048 up, neighbouring
// halves lie 2 apart, and $2048 + 1$ rounds back to 2048.

// %%
import { compare, explain, full, tensor, tradeoff } from 'kernelscope';
import { evaluate, te } from 'kernelscope/tbe';

const { cast_to, unsorted_segment_sum } = te.lang.cce;
const options = { device: 'ascend-910' } as const;

const counts = [0, 1024, 2048, 3072, 4096];
const ids = counts.flatMap((count, id) =>
  new Array<number>(count).fill(id),
);
const ones = full(ids.length, 1, 'float16');
const expected = tensor(counts, 'float64');

const inHalf = evaluate(options, [ones], (t) =>
  unsorted_segment_sum(t, ids, counts.length),
);
compare(inHalf, expected, {
  title: 'Ones, added in float16',
  x: expected,
  xLabel: 'Rows in the segment',
});
explain(inHalf, 4);

// %% [markdown]
// ## Add in float32
// The cast to float32 is fused into the sum, so global memory still
// holds halves and the time hardly changes.

// %%
const inFloat = evaluate(options, [ones], (t) => {
  const sums = unsorted_segment_sum(
    cast_to(t, 'float32'),
    ids,
    counts.length,
  );
  return cast_to(sums, 'float16');
});
tradeoff({ float16: inHalf, 'cast to float32': inFloat }, expected, {
  x: expected,
  xLabel: 'Rows in the segment',
  budget: { maxAbs: 0 },
});
