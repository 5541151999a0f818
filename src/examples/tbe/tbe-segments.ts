// %% [markdown]
// # Which rows go into which segment?
// `unsorted_segment_sum` adds row *j* into row `ids[j]` of the result.
// An id of −1 drops its row, and a segment that no id names stays
// empty.

// %%
import {
  reference, select, show, tensor, type Tensor,
} from 'kernelscope';
import { evaluate, te } from 'kernelscope/tbe';

const options = { device: 'ascend-910' } as const;
const rows = tensor(
  [1, 2, 10, 20, 3, 4, 99, 99, 30, 40, 5, 6],
  'float32',
  [6, 2],
);
const ids = [2, 0, 2, -1, 0, 3];

const operation = select('Operation', [
  'sum',
  'mean',
  'prod',
  'min',
  'max',
]);
const segments = te.lang.cce[`unsorted_segment_${operation}`];
show(evaluate(options, [rows], (t) => segments(t, ids, 4)));

// %% [markdown]
// ## Empty segments are not TensorFlow's
// TBE fills an empty segment with `init_value`, which is 0 for every
// operation. TensorFlow uses the operation's identity, such as 1 for a
// product. Pass that value to get the same result.

// %%
const { unsorted_segment_prod } = te.lang.cce;
const products = (init_value: number) =>
  evaluate(options, [rows], (t) =>
    unsorted_segment_prod(t, ids, 4, { init_value }),
  ).output;

const [usual, withOne] = [products(0), products(1)];
const tensorFlow = reference.unsortedSegmentProd(rows, ids, 4);
const rowOf = (result: Tensor, id: number) =>
  result.slice(id, id + 1).toArray();
const table = [0, 1, 2, 3].map((segment) => ({
  segment,
  TBE: rowOf(usual, segment),
  'TBE, init_value 1': rowOf(withOne, segment),
  TensorFlow: rowOf(tensorFlow, segment),
}));
show(table, { title: 'Products: segment 1 is empty' });
