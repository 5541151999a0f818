// %% [markdown]
// # What each Newton step buys
// A step doubles the correct bits of a reciprocal, for four more
// instructions, until the type has no more bits to give.
//
// $$y \leftarrow y\,(2 - x\,y)$$
//
// The estimate has 9 bits. Half holds 11, so one step is all that it
// can use; float holds 24, and uses two.

// %%
import { explain, linspace, select, sweep } from 'kernelscope';
import { evaluate, tbe, type Expr } from 'kernelscope/tbe';

const { vadds, vmul, vmuls, vrec } = tbe.dsl;

function reciprocal(x: Expr, steps: number) {
  let y = vrec(x);
  for (let i = 0; i < steps; i++) {
    const product = vmul(x, y);
    const correction = vadds(vmuls(product, -1), 2);
    y = vmul(correction, y);
  }
  return y;
}

const dtype = select('Type', ['float32', 'float16']);
const x = linspace(1, 4, 32768, dtype);
const run = (steps: number) =>
  evaluate({ device: 'ascend-310' }, [x], (t) => reciprocal(t, steps));

const expected = x.map((value) => 1 / value);
sweep({ steps: [0, 1, 2, 3] }, ({ steps }) => run(steps), expected, {
  x,
  budget: { maxUlp: 3 },
});

// %% [markdown]
// ## One element, through two steps
// `vrec`'s own `high_precision` mode is this loop: one step on the 310,
// and two on the 910.

// %%
explain(run(2), 0);
