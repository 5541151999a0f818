// The sizes that the Get…TmpSize functions give are enough for the library calls themselves.
import { zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { BYTES } from '../../../src/numeric/dtype.ts';
import { inUb } from './kernels.ts';

const COUNT = 1024;

const CALLS = {
  Axpy: ([d, s], tmp) => C.Axpy(d, s, 2, tmp, COUNT),
  Erf: ([d, s], tmp) => C.Erf(d, s, tmp, COUNT),
  Exp: ([d, s], tmp) => C.Exp(d, s, tmp, COUNT, { taylorExpandLevel: 4 }),
  GeGLU: ([d, s, t], tmp) => C.GeGLU(d, s, t, tmp, COUNT),
  Gelu: ([d, s], tmp) => C.Gelu(d, s, tmp, COUNT, { highPrecision: true }),
  Sigmoid: ([d, s], tmp) => C.Sigmoid(d, s, tmp, COUNT),
  SwiGLU: ([d, s, t], tmp) => C.SwiGLU(d, s, t, 1, tmp, COUNT),
  Tanh: ([d, s], tmp) => C.Tanh(d, s, tmp, COUNT),
};

function instructionsWith(bytes, call, dtype, device) {
  const tensors = new Array(5).fill(zeros(COUNT, dtype));
  const body = (...args) => call(args, args.at(-1).Alloc('uint8', bytes || 32));
  return inUb(tensors, body, device).run.counters.vectorInstructions;
}

describe.each(['atlas-a2', 'ascend-950pr'])('on %s', (device) => {
  it.each(Object.keys(CALLS))('%s runs with the least, and gains nothing from more than the most', (name) => {
    for (const dtype of ['float16', 'float32']) {
      const { minValue, maxValue } = C[`Get${name}MaxMinTmpSize`](COUNT, BYTES[dtype]);
      const [least, most, plenty] = [minValue, maxValue, 65536].map((bytes) =>
        instructionsWith(bytes, CALLS[name], dtype, device),
      );
      expect(most).toBe(plenty);
      expect(least).toBeGreaterThanOrEqual(most);
    }
  });
});
