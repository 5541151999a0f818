// Places where the manual gives a chip a rule of its own.
import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { empty, full, randn, tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { A2, inUb, range } from './kernels.ts';

const messagesOf = ({ diagnostics }) => diagnostics.map(({ message }) => message);

describe("Compare's mask", () => {
  const bitsOn = (device, dtype = 'uint8') =>
    inUb(
      [zeros(8, dtype), zeros(64, 'float32'), full(64, 1, 'float32')],
      (dst, a, b) => C.Compare(dst, a, b, 'LT', 8, 1, [1, 1, 1, 8, 8, 8]),
      device,
    ).values[0];

  it.each(['atlas-a2', 'atlas-a3', 'ascend-310p', 'ascend-910', 'kirin-x90'])('is ignored on %s', (device) => {
    expect(bitsOn(device)).toEqual(Array(8).fill(255));
  });

  it.each(['ascend-950pr', 'atlas-200i-a2'])('is obeyed on %s', (device) => {
    expect(bitsOn(device)).toEqual([255, 0, 0, 0, 0, 0, 0, 0]);
  });

  it("gives the manual's example on the 950, with 0 for the other lanes", () => {
    const { run, values } = inUb(
      [full(8, 255, 'uint8'), zeros(64, 'float32')],
      (dst, a) => C.Compare(dst, a, a, 'LE', [0x33333333, 0], 1, {}),
      'ascend-950pr',
    );
    expect([values[0], run.diagnostics]).toEqual([[51, 51, 51, 51, 0, 0, 0, 0], []]);
  });

  it('may go into int8', () => expect(bitsOn('atlas-a2', 'int8')).toEqual(Array(8).fill(-1)));

  it('is ignored by CompareScalar too, in every repeat', () => {
    const x = tensor(
      range(256, (i) => i % 8),
      'float16',
    );
    const { values } = inUb([zeros(32, 'uint8'), x], (dst, a) => C.CompareScalar(dst, a, 3, 'LT', [1, 0], 2, {}));
    expect(values[0]).toEqual(Array(32).fill(0b111));
  });

  it('does not keep the call inside a short buffer, which is a finding and no throw', () => {
    const { run } = inUb([zeros(8, 'uint8'), zeros(8, 'float32')], (dst, a) =>
      C.CompareScalar(dst, a, 1, 'LT', 8, 1, {}),
    );
    expect(messagesOf(run)[0]).toMatch(/src needs 256 bytes, since atlas-a2 ignores the mask.*has 32/);
  });
});

describe('a block or pair that the mask leaves out', () => {
  const reduced = (device, dtype, size, body) =>
    inUb([full(size, 7, dtype), full(128, 1, dtype)], body, device).values[0];

  it.each([
    ['ascend-950pr', 'float32', 'MAX', 1, -Infinity],
    ['ascend-950pr', 'float16', 'MIN', 1, Infinity],
    ['ascend-950dt', 'float32', 'SUM', 8, 0],
    ['atlas-200i-a2', 'float32', 'MAX', 1, -Infinity],
    ['atlas-200i-a2', 'float16', 'MAX', 1, -65504],
    ['atlas-a2', 'float32', 'MAX', 1, 7],
  ])('%s, %s, %s', (device, dtype, type, value, filler) => {
    const mask = dtype === 'float32' ? 32 : 64;
    expect(reduced(device, dtype, 8, (dst, src) => C.ReduceDataBlock(type, dst, src, mask, 1, 1, 1, 8))).toEqual(
      range(8, (block) => (block < 4 ? value : filler)),
    );
  });

  it.each([
    ['ascend-950pr', 0],
    ['atlas-200i-a2', 0],
    ['atlas-a3', 7],
  ])('pairs on %s', (device, filler) => {
    expect(reduced(device, 'float32', 32, (dst, src) => C.PairReduceSum(dst, src, 1, [0b110001, 0], 1, 1, 8))).toEqual(
      range(32, (pair) => ({ 0: 1, 2: 2 })[pair] ?? filler),
    );
  });
});

it('an index on its own is a uint32, also for half', () => {
  const x = tensor(
    range(256, (i) => Number(i === 5 || i === 128 + 114)),
    'float16',
  );
  const { run } = inUb([full(4, -1, 'float16'), x], (dst, src) =>
    C.WholeReduceMax(dst, src, 128, 2, 1, 1, 8, 'ORDER_ONLY_INDEX'),
  );
  expect(run.output.view('uint16').toArray().slice(0, 4)).toEqual([5, 0, 114, 0]);
});

describe('ReduceSum on the 950', () => {
  const sum = (x) =>
    inUb([zeros(1, 'float16'), x, zeros(16, 'float16')], (d, s, t) => C.ReduceSum(d, s, t, x.size), 'ascend-950pr')
      .values[0][0];
  const tree = (values) =>
    values.length === 1
      ? values[0]
      : tree(range(Math.ceil(values.length / 2), (i) => f16round(values[2 * i] + (values[2 * i + 1] ?? 0))));

  it('cancels 2048 and −2048 in one lane before it adds the ones', () => {
    const values = range(256, (i) => ({ 0: 2048, 1: 1, 128: -2048, 129: 1 })[i] ?? 0);
    expect(sum(tensor(values, 'float16'))).toBe(2);
  });

  it('goes lane by lane up to 1024 bytes, and by one tree beyond', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 700 }), fc.nat(), (count, seed) => {
        const x = randn(count, 'float16', { seed, mean: 1 });
        const values = x.toArray();
        const lanes = range(Math.min(count, 128), (lane) => tree(values.filter((_, i) => i % 128 === lane)));
        expect(sum(x)).toBe(tree(count <= 512 ? lanes : values));
      }),
      { numRuns: 40 },
    );
  });
});

describe('Cast from int32 to half', () => {
  const cast = (values, scale, mode, device) =>
    inUb(
      [zeros(values.length, 'float16'), tensor(values, 'int32')],
      (dst, src) => {
        if (scale !== undefined) C.SetDeqScale(scale);
        C.Cast(dst, src, mode, values.length);
      },
      device,
    );

  it.each(['CAST_CEIL', 'CAST_FLOOR', 'CAST_NONE', 'CAST_ODD'])('ignores %s', (mode) => {
    const { run, values } = cast([2049, 2051, -2049], 1, mode);
    expect([values[0], run.diagnostics]).toEqual([[2048, 2052, -2048], []]);
  });

  it('multiplies by the scale, which is a half, before it rounds', () => {
    expect(cast([100000, 3], 0.1, 'CAST_NONE').values[0]).toEqual([100000, 3].map((n) => f16round(n * f16round(0.1))));
  });

  it('is a finding until SetDeqScale has been called, on the chips that have it', () => {
    expect(cast([2049], undefined, 'CAST_CEIL').run.diagnostics).toMatchObject([
      { severity: 'error', message: expect.stringContaining('SetDeqScale(1)') },
    ]);
    expect(cast([2049], undefined, 'CAST_NONE', 'atlas-200i-a2').run.diagnostics).toEqual([]);
    expect(() => cast([1], 1, 'CAST_NONE', 'atlas-200i-a2')).toThrow(/SetDeqScale is not available/);
  });
});

describe("A2's rates, in cycles for each further repeat, are those of the manual's appendix", () => {
  const binary = (call) => (d, a, b, repeats) => call(d, a, b, 32, repeats, {});
  const unary = (call) => (d, a, _, repeats) => call(d, a, 32, repeats, {});
  const blocks = (call) => (d, a, _, repeats) => call(d, a, repeats, 32, 1, 1, 8);
  const wholes = (call) => (d, a, _, repeats) => call(d, a, 32, repeats, 1, 1, 8);

  it.each([
    ['Add', binary(C.Add), 1, 1],
    ['Div', binary(C.Div), 4, 2],
    ['FusedMulAdd', binary(C.FusedMulAdd), 1, 1],
    ['MulAddDst', binary(C.MulAddDst), 2, 2],
    ['Exp', unary(C.Exp), 4, 2],
    ['Rsqrt', unary(C.Rsqrt), 1, 1],
    ['BlockReduceSum', blocks(C.BlockReduceSum), 7, 1],
    ['BlockReduceMax', blocks(C.BlockReduceMax), 7, 1],
    ['PairReduceSum', blocks(C.PairReduceSum), 1, 1],
    ['WholeReduceSum', wholes(C.WholeReduceSum), 7, 7],
  ])('%s', (_, call, ...rates) => {
    const cycles = (dtype, repeats) => {
      const run = C.launch(A2, () =>
        call(...range(3, (i) => new C.LocalTensor(dtype, 'VECCALC', i * 16384, 4096)), repeats),
      );
      return run.cores[0].busy.V - run.counters.bankConflictCycles;
    };
    expect(['float16', 'float32'].map((dtype) => (cycles(dtype, 21) - cycles(dtype, 1)) / 20)).toEqual(rates);
  });
});

describe('library calls in place', () => {
  const found = (body) => inUb([randn(64, 'float16'), randn(64, 'float16')], body).run.diagnostics;

  it.each([
    ['Sigmoid', (a) => C.Sigmoid(a, a, 64)],
    ['Tanh', (a) => C.Tanh(a, a, 64)],
    ['Erf', (a) => C.Erf(a, a, 64)],
    ['GeGLU', (a, b) => C.GeGLU(a, a, b, 64)],
    ['SwiGLU', (a, b) => C.SwiGLU(b, a, b, 1, 64)],
  ])('%s is a finding', (name, body) => {
    expect(found(body)).toMatchObject([{ severity: 'error', message: expect.stringMatching(`${name}.*over its src`) }]);
  });

  it.each(['Gelu', 'FasterGelu', 'FasterGeluV2'])('%s is allowed', (name) => {
    expect(found((a) => C[name](a, a, 64))).toEqual([]);
  });
});

describe("Select's 8 KiB of UB", () => {
  const found = (device, address, mode, fills = true) =>
    C.launch({ device, numBlocks: 1 }, () => {
      const [data, other] = [0, address].map((at) => new C.LocalTensor('float16', 'VECCALC', at, 128));
      if (fills) C.Duplicate(other, 1, 128);
      const src1 = mode === 'VSEL_TENSOR_SCALAR_MODE' ? 0 : data;
      C.Select(data, new C.LocalTensor('uint8', 'VECCALC', 256, 32), data, src1, mode, 128);
    }).diagnostics;

  it.each([
    ['atlas-a2', 184 * 1024 - 224, 'VSEL_TENSOR_SCALAR_MODE'],
    ['atlas-a3', 192 * 1024 - 256, 'VSEL_TENSOR_TENSOR_MODE'],
    ['ascend-310p', 248 * 1024, 'VSEL_TENSOR_TENSOR_MODE'],
  ])('data in it is a finding on %s', (...args) => {
    expect(found(...args)).toMatchObject([{ severity: 'error', message: expect.stringContaining('8 KiB') }]);
  });

  it('a later copy into it races with the Select', () => {
    const kernel = (x) => {
      const [data, top] = [0, 184 * 1024].map((at) => new C.LocalTensor('float16', 'VECCALC', at, 128));
      C.Select(data, new C.LocalTensor('uint8', 'VECCALC', 256, 32), data, 0, 'VSEL_TENSOR_SCALAR_MODE', 128);
      C.DataCopy(top, x, 128);
    };
    expect(C.launch(A2, kernel, zeros(128, 'float16')).diagnostics).toMatchObject([{ check: 'racecheck' }]);
  });

  it.each([
    ['atlas-a2', 184 * 1024 - 256, 'VSEL_TENSOR_SCALAR_MODE'],
    ['atlas-a2', 184 * 1024, 'VSEL_CMPMASK_SPR'],
    ['atlas-a2', 184 * 1024, 'VSEL_TENSOR_TENSOR_MODE', false],
    ['ascend-950pr', 184 * 1024, 'VSEL_TENSOR_TENSOR_MODE'],
  ])('%s with a tensor at %d in %s is clean', (...args) => expect(found(...args)).toEqual([]));
});

it.each([
  [(local) => (local[0] = 3), /x\.SetValue\(0, value\)/],
  [(_, global) => (global[2] = 3), /x\.SetValue\(2, value\)/],
  [(_, global) => global[1] > 0, /x\.GetValue\(1\)/],
])('a subscript on a tensor is an error that names the call to use: %#', (body, message) => {
  const kernel = (x) => void body(new C.LocalMemAllocator().Alloc('float32', 8), x);
  expect(C.launch(A2, kernel, zeros(8, 'float32')).diagnostics).toMatchObject([
    { severity: 'error', message: expect.stringMatching(message) },
  ]);
});

describe('cores that copy to one place', () => {
  function kernel(z, valuesOf) {
    const tile = new C.LocalMemAllocator().Alloc('int32', 8);
    for (const value of valuesOf(C.GetBlockIdx())) {
      if (value !== undefined) C.Duplicate(tile, value, 8);
      C.PipeBarrier('PIPE_ALL');
      C.DataCopy(z, tile, 8);
      C.PipeBarrier('PIPE_ALL');
    }
  }
  const races = (valuesOf) =>
    C.launch({ ...A2, numBlocks: 8 }, kernel, empty(8, 'int32'), valuesOf)
      .diagnostics.filter(({ check }) => check === 'racecheck')
      .map(({ severity }) => severity);

  it('get a warning for identical bytes', () => expect(races(() => [5])).toEqual(['warning']));

  it.each([
    ['one core differs', (core) => [core === 3 ? 6 : 5]],
    ['the last core then writes something else', (core) => (core === 7 ? [5, 6] : [5])],
    ['the bytes are uninitialised', () => [undefined]],
  ])('get an error when %s', (_, valuesOf) => expect(races(valuesOf)).toContain('error'));
});

it('atomic copies of two kinds to one place race, since their order decides the result', () => {
  const kernel = (z, calls) => {
    const tile = new C.LocalMemAllocator().Alloc('float32', 8);
    C.Duplicate(tile, 2, 8);
    C.PipeBarrier('PIPE_ALL');
    calls[C.GetBlockIdx()]('float32');
    C.DataCopy(z, tile, 8);
  };
  const found = (...calls) => C.launch({ ...A2, numBlocks: 2 }, kernel, zeros(8, 'float32'), calls).diagnostics;
  expect(found(C.SetAtomicAdd, C.SetAtomicMax)).toMatchObject([{ check: 'racecheck', severity: 'error' }]);
  expect(found(C.SetAtomicMax, C.SetAtomicMax)).toEqual([]);
});
