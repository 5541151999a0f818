// %% [markdown]
// # Tour 1: a notebook
// A notebook is one TypeScript file, and its results follow your
// edits. This one rounds $\sin x$ to a device's type.
//
// `// %%` starts a cell of code, and `// %% [markdown]` a cell
// of prose. Every run starts from the top.

// %%
import { compare, linspace, select, slider } from 'kernelscope';

const dtype = select('Type', ['bfloat16', 'float16', 'float32']);
const count = slider('Points', {
  min: 100,
  max: 2000,
  step: 100,
  value: 400,
});

const x = linspace(-3, 3, count, 'float32');
const exact = x.map(Math.sin); // float64

compare(exact.astype(dtype), exact, {
  title: `sin x in ${dtype}`,
  x,
  tolerance: { maxUlp: 0.5 },
});

// %% [markdown]
// A ULP is the gap between neighbouring values of a type, so
// correct rounding is never off by more than half of one.
//
// **Try it.** Choose another type, and watch the absolute error
// fall while the error in ULP stays. Then change `Math.sin` to
// `Math.tan`. Your edit becomes a draft, and this example stays
// as it is.
//
// Next: [is the result right?](#example=tour-2-error)
