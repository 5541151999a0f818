// The sizes that the Get…TmpSize functions give are enough for the library calls themselves.
import { zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { BYTES } from '../../../src/numeric/dtype.ts';
import { reductionBytes, temporaryBytes } from '../../../src/targets/ascend/operator/temporary-space.ts';
import { inUb } from './kernels.ts';

const [ROWS, LENGTH] = [5, 208];
const COUNT = ROWS * LENGTH;
const NORM = { bLength: 1, sLength: ROWS, hLength: LENGTH };

const CALLS = {
  Axpy: ([d, s], tmp) => C.Axpy(d, s, 2, tmp, COUNT),
  Erf: ([d, s], tmp) => C.Erf(d, s, tmp, COUNT),
  Exp: ([d, s], tmp) => C.Exp(d, s, tmp, COUNT, { taylorExpandLevel: 4 }),
  GeGLU: ([d, s, t], tmp) => C.GeGLU(d, s, t, tmp, COUNT),
  Gelu: ([d, s], tmp) => C.FasterGeluV2(d, s, tmp, COUNT, { highPrecision: true }),
  Sigmoid: ([d, s], tmp) => C.Sigmoid(d, s, tmp, COUNT),
  SwiGLU: ([d, s, t], tmp) => C.SwiGLU(d, s, t, 1, tmp, COUNT),
  Tanh: ([d, s], tmp) => C.Tanh(d, s, tmp, COUNT),
  SoftMax: ([d, s], tmp) => C.SoftMax(d, s, tmp, { srcM: ROWS, srcK: LENGTH }),
  RmsNorm: ([d, s, gamma], tmp) => C.RmsNorm(d, s, gamma, tmp, 0.1, NORM),
  LayerNorm: ([d, s, gamma, mean, variance], tmp) => C.LayerNorm(d, mean, variance, s, gamma, gamma, tmp, 0.1, NORM),
};

function instructionsWith(bytes, call, dtype, device) {
  const tensors = new Array(5).fill(zeros(COUNT, dtype));
  const body = (...args) => call(args, args.at(-1).Alloc('uint8', bytes));
  return inUb(tensors, body, device).run.counters.vectorInstructions;
}

describe.each(['atlas-a2', 'ascend-950pr'])('on %s', (device) => {
  it.each(Object.keys(CALLS))('%s runs with the least, and gains nothing from more than the most', (name) => {
    for (const dtype of ['float16', 'float32']) {
      const sizes = ['least', 'most'].map((which) => temporaryBytes(name, which, COUNT, LENGTH, BYTES[dtype]));
      const [least, most, plenty] = [...sizes, 65536].map((bytes) =>
        instructionsWith(bytes, CALLS[name], dtype, device),
      );
      expect(most).toBe(plenty);
      expect(least).toBeGreaterThanOrEqual(most);
    }
  });
});

it.each(['AR', 'RA'])('ReduceSum of the pattern %s needs just the size that it is given', (pattern) => {
  const bytes = reductionBytes(pattern === 'AR', ROWS, LENGTH, 4);
  const sum = ([d, s], tmp) => C.ReduceSum(C.Pattern.Reduce[pattern], d, s, tmp, [ROWS, LENGTH], true);
  expect(instructionsWith(bytes, sum, 'float32')).toBeGreaterThan(0);
  expect(() => instructionsWith(bytes - 32, sum, 'float32')).toThrow(`at least ${bytes} bytes`);
});

it('refuses a type size that no call takes', () => {
  expect(() => temporaryBytes('Tanh', 'least', 8, 8, 1)).toThrow(/typeSize must be 2 or 4, but it is 1/);
});
