// %% [markdown]
// # Softmax: reductions, broadcasts and passes
// While whole rows fit in UB, two reductions and two broadcasts fuse
// into one pass. Longer rows go through global memory three times.

// %%
import { compare, randn, reference, show, timeline } from 'kernelscope';
import { evaluate, tbe, type Expr } from 'kernelscope/tbe';

const { broadcast, reduce_max, reduce_sum, vdiv, vexp, vsub } = tbe.dsl;

function softmax(x: Expr) {
  const top = reduce_max(x, -1, { keepdims: true });
  const powers = vexp(vsub(x, broadcast(top, x.shape)));
  const total = reduce_sum(powers, -1, { keepdims: true });
  return vdiv(powers, broadcast(total, x.shape));
}

const short = randn([256, 512], 'float32');
const shortRows = evaluate({ device: 'ascend-910' }, [short], softmax);
show(shortRows, { title: '256 rows of 512' });

// %% [markdown]
// ## The same elements in two long rows
// Now a tile holds only part of a row. Each reduction leaves partial
// results for a small second pass, and the cores wait for each other in
// between.

// %%
const long = short.reshape([2, 65536]);
const longRows = evaluate({ device: 'ascend-910' }, [long], softmax);
show(longRows, { title: '2 rows of 65,536' });
timeline({ 'short rows': shortRows, 'long rows': longRows });

// %% [markdown]
// ## Long sums stay accurate
// A reduction adds as a tree of pairs, however it is split.

// %%
compare(longRows, reference.softmax(long), {
  tolerance: { maxRel: 2e-6 },
});
