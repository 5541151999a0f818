// %% [markdown]
// # RMS norm by hand, and two ways it goes wrong in half
// $$y = \frac{x}{\sqrt{\mathrm{mean}(x^2) + \varepsilon}}$$
// An $\varepsilon$ of $10^{-8}$ is zero in half, and `Rsqrt` is only a
// 9-bit estimate.

// %%
import {
  compare, explain, full, randn, reference, tradeoff, type DType,
  type Tensor,
} from 'kernelscope';
import {
  Adds, Brcb, Cast, Div, elementwise, Mul, Muls, ReduceSum, RoundMode,
  Rsqrt, scratch, Sqrt, type LocalTensor,
} from 'kernelscope/ascendc';

const H = 1024;
const epsilon = 1e-8;

function normalise(
  dst: LocalTensor,
  x: LocalTensor,
  dtype: DType,
  estimate: boolean,
) {
  const lanes = dtype === 'float16' ? 128 : 64;
  const [squares, scale, blocks] = [
    scratch(dtype),
    scratch(dtype, 8),
    scratch(dtype, lanes),
  ];
  Mul(squares, x, x, H);
  ReduceSum(scale, squares, squares, H);
  Muls(scale, scale, 1 / H, 1);
  Adds(scale, scale, epsilon, 1);
  if (estimate) Rsqrt(scale, scale, 1);
  else Sqrt(scale, scale, 1);

  // Brcb fills a block with the scale, and strides of 0 read that block
  // again and again.
  Brcb(blocks, scale, 1, {});
  const sameBlock = { src1BlkStride: 0, src1RepStride: 0 };
  if (estimate) Mul(dst, x, blocks, lanes, H / lanes, sameBlock);
  else Div(dst, x, blocks, lanes, H / lanes, sameBlock);
}

// One row is one tile.
const options = {
  device: 'atlas-a2',
  numBlocks: 2,
  tileLength: H,
} as const;
const inHalf = (x: Tensor, estimate: boolean) =>
  elementwise(options, [x], (dst, src) =>
    normalise(dst, src, 'float16', estimate),
  );
const inFloat = (x: Tensor) =>
  elementwise(options, [x], (dst, src) => {
    const wide = scratch('float32');
    Cast(wide, src, RoundMode.CAST_NONE, H);
    normalise(wide, wide, 'float32', false);
    Cast(dst, wide, RoundMode.CAST_RINT, H);
  });
const expectedFor = (x: Tensor) =>
  reference.rmsNorm(x, full(H, 1, 'float16'), { epsilon });

// %% [markdown]
// ## The estimate costs accuracy on ordinary data

// %%
const x = randn([16, H], 'float16', { seed: 1 });
tradeoff(
  {
    'half, Rsqrt': inHalf(x, true),
    'half, Sqrt and Div': inHalf(x, false),
    float: inFloat(x),
  },
  expectedFor(x),
  { budget: { maxUlp: 1 } },
);

// %% [markdown]
// ## On small activations, half divides by zero
// The squares underflow, and so does the $\varepsilon$ that should have
// guarded against it. Float has room for both.

// %%
const small = randn([2, H], 'float16', { seed: 2, std: 3e-5 });
explain(inHalf(small, true), 0, { title: 'In half' });
compare(inFloat(small), expectedFor(small), {
  title: 'In float',
  tolerance: { maxUlp: 1 },
});
