// %% [markdown]
// # Blank TBE operator
// A graph of DSL calls, scheduled and run on a simulated chip. Put your
// own calls in `operator`.
//
// Tensors that meet must have equal shapes: use `broadcast` to stretch
// one.

// %%
import { compare, linspace, select, show, timeline } from 'kernelscope';
import { evaluate, tbe, type Expr } from 'kernelscope/tbe';

function operator(x: Expr) {
  return tbe.dsl.vadds(tbe.dsl.vmuls(x, 2), 1);
}

const device = select('Device', ['ascend-310', 'ascend-910']);
const x = linspace(-4, 4, 100_000, 'float32');
const run = evaluate({ device }, [x], operator);

const expected = x.map((value) => 2 * value + 1);
compare(run, expected, { x, tolerance: { maxUlp: 0.5 } });
show(run);
timeline(run);
