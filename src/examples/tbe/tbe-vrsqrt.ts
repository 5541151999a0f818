// %% [markdown]
// # vrsqrt: what does `high_precision` cost?
// On the Ascend 310, `vrsqrt` is one 9-bit table look-up by default.
// Its precise mode is hundreds of times closer, and takes 34
// instructions.

// %%
import {
  compare, explain, linspace, reference, tradeoff,
} from 'kernelscope';
import { evaluate, tbe, type ImplMode } from 'kernelscope/tbe';

const x = linspace(0.25, 16, 32768, 'float32');
const expected = reference.rsqrt(x);

const rsqrt = (impl_mode: ImplMode) =>
  evaluate({ device: 'ascend-310' }, [x], (t) =>
    tbe.dsl.vrsqrt(t, { impl_mode }),
  );

const high_performance = rsqrt('high_performance');
const high_precision = rsqrt('high_precision');
tradeoff({ high_performance, high_precision }, expected, {
  x,
  budget: { maxRel: 1e-5 },
});

// %% [markdown]
// ## The estimate is a staircase
// Neighbouring inputs share a table entry, so even $1/\sqrt{1}$ comes
// out as 0.998.

// %%
const near = linspace(1, 1.1, 512, 'float32');
const steps = evaluate({ device: 'ascend-310' }, [near], (t) =>
  tbe.dsl.vrsqrt(t),
);
compare(steps, reference.rsqrt(near), {
  title: 'vrsqrt just above 1',
  x: near,
});

// %% [markdown]
// ## Inside the precise mode
// A first root from `Ln` and `Exp` in half, three of Heron's steps, and
// a reciprocal. Each division is an estimate with one Newton step. The
// 910 has no such mode: ask for it there, and you get the estimate and
// a warning.

// %%
explain(high_precision, 10000);
