// Which library calls end with a barrier. The lists are from the vendor's code for the A2.
import { full } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { expect, it } from 'vitest';
import { codesOf, through } from './picking.ts';

function races(dtype, call, count = 64) {
  const body = (x, y, ub) => {
    call(y, x, ub);
    C.Adds(y, y, 1, count);
  };
  const run = through([full(64, 0.5, dtype)], [[dtype, count]], body, { autoSync: false });
  return codesOf(run).some((code) => /race|barrier/.test(code));
}

const UNARY =
  `Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Log Log2 Log10 Ceil Floor Round Trunc Frac Sign
  Erf Erfc Lgamma Digamma Sigmoid Silu Gelu`.split(/\s+/);

it.each([
  ['float32', 'Acos Log Log2 Log10 Floor Round Silu ClampMax ClampMin Exp0 Axpy'],
  ['float16', 'Acos Atanh Log Log10 Lgamma Silu ClampMax ClampMin Exp0'],
])('of the maths calls in %s, these lack it: %s', (dtype, lacking) => {
  const calls = {
    ...Object.fromEntries(UNARY.map((name) => [name, (y, x) => C[name](y, x, 64)])),
    ClampMax: (y, x) => C.ClampMax(y, x, 1, 64),
    ClampMin: (y, x) => C.ClampMin(y, x, 1, 64),
    Exp0: (y, x) => C.Exp(y, x, 64, { taylorExpandLevel: 0 }),
    Exp10: (y, x) => C.Exp(y, x, 64, { taylorExpandLevel: 10 }),
    Axpy: (y, x, ub) => C.Axpy(y, x, 2, ub.Alloc('uint8', 1024), 64),
    Power: (y, x) => C.Power(y, x, x, 64),
    Fmod: (y, x) => C.Fmod(y, x, x, 64),
  };
  expect(Object.keys(calls).filter((name) => races(dtype, calls[name]))).toEqual(lacking.split(' '));
});

it('TopK lacks it for the smallest', () => {
  const topK = (isLargest) => (y, x, ub) =>
    C.TopK(y, ub.Alloc('int32', 8), x, undefined, undefined, 8, { inner: 64, n: 64 }, isLargest);
  expect([true, false].map((isLargest) => races('float32', topK(isLargest), 8))).toEqual([false, true]);
});

it('CreateVecIndex lacks it after the tail of a later repeat', () => {
  const lacksIt = (count) => races('float32', (y) => C.CreateVecIndex(y, 0, count), count);
  expect([20, 64, 70, 128].filter(lacksIt)).toEqual([70]);
});
