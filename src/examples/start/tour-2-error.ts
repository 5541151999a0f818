// %% [markdown]
// # Tour 2: is the result right?
// Four vector instructions make a sigmoid on a simulated Ascend
// core. `compare` finds the error, and `explain` finds the
// instruction that caused it.

// %%
import { compare, explain, linspace, toggle } from 'kernelscope';
import {
  Adds, Div, Duplicate, elementwise, Exp, Muls, Reciprocal, scratch,
} from 'kernelscope/ascendc';

const divide = toggle('Use Div');
const x = linspace(-8, 8, 4096, 'float16');

// elementwise copies each tile in and out around this function.
const run = elementwise(
  { device: 'atlas-a2' },
  [x],
  (dst, src, count) => {
    Muls(dst, src, -1, count);
    Exp(dst, dst, count);
    Adds(dst, dst, 1, count);
    if (divide) {
      const one = scratch('float16');
      Duplicate(one, 1, count);
      Div(dst, one, dst, count);
    } else {
      Reciprocal(dst, dst, count);
    }
  },
);

const exact = x.map((value) => 1 / (1 + Math.exp(-value)));
compare(run, exact, { title: 'Sigmoid in half precision', x });

// %% [markdown]
// ## One element, step by step
// `Reciprocal` is a quick estimate, not a division. A click on
// any point above gives the same account of that element.

// %%
explain(run, 3000);

// %% [markdown]
// **Try it.** Switch to `Div`, and see how much of the error
// goes.
//
// Next: [what does accuracy cost?](#example=tour-3-cost)
