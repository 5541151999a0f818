// The less common forms of calls.
import fc from 'fast-check';
import { compare, empty, linspace, randn, reference, tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { A2, codesOf, inUb, range } from './kernels.ts';

const V950 = 'ascend-950pr';
const float = (values) => tensor(values, 'float32');

it.each([
  ['Sigmoid', (d, s) => C.Sigmoid(d, s), (x) => 1 / (1 + Math.exp(-x))],
  ['Tanh', (d, s, tmp) => C.Tanh(d, s, tmp), Math.tanh],
  ['SwiGLU', (d, s) => C.SwiGLU(d, s, s, 2), (x) => (x * x) / (1 + Math.exp(-2 * x))],
])('without a count, %s works on all of its source', (_, body, ideal) => {
  const x = linspace(-3, 3, 40, 'float32');
  const { run } = inUb([zeros(40, 'float32'), x], (d, s, ub) => body(d, s, ub.Alloc('uint8', 1024)));
  expect(compare(run.output, x.map(ideal)).maxAbs).toBeLessThan(1e-6);
  expect(run.diagnostics).toEqual([]);
});

describe("the library's Exp", () => {
  const exp = (x, modes, device) => inUb([x, x], (dst, src) => C.Exp(dst, src, x.size, modes), device);

  it.each(['atlas-a2', V950])('is e^⌊x⌋ times a series with that many terms, on %s', (device) => {
    const x = float([2.5, -0.75]);
    const series = (f) => 1 + f + f ** 2 / 2 + f ** 3 / 6;
    const [found] = exp(x, { taylorExpandLevel: 3 }, device).values;
    expect(found[0]).toBeCloseTo(Math.exp(2) * series(0.5), 5);
    expect(found[1]).toBeCloseTo(Math.exp(-1) * series(0.25), 6);
  });

  it.each([
    ['float16', 'atlas-a2', 0.51],
    ['float16', V950, 0.51],
    ['float32', 'atlas-a2', 6],
  ])('with 12 terms is accurate in %s on %s', (dtype, device, maxUlp) => {
    const x = linspace(-8, 8, 208, dtype);
    const { run } = exp(x, { taylorExpandLevel: 12 }, device);
    expect(compare(run.output, x.map(Math.exp)).maxUlp).toBeLessThan(maxUlp);
    expect(run.diagnostics).toEqual([]);
  });

  it('gives the limits at infinity only on the 950', () => {
    const at = (device) => exp(float([Infinity, -Infinity]), { taylorExpandLevel: 5 }, device).values[0];
    expect([at(V950), at('atlas-a2')]).toEqual([
      [Infinity, 0],
      [NaN, NaN],
    ]);
  });

  it('leaves no data in a source that it may reuse', () => {
    const { run, values } = exp(float([1.5]), { taylorExpandLevel: 12, isReuseSource: true });
    expect(values[0][0]).toBeCloseTo(Math.exp(1.5), 5);
    expect(run.diagnostics).toMatchObject([{ code: 'uninitialised-output', message: expect.stringMatching(/Exp's/) }]);
  });

  it('may not work in place', () => {
    expect(codesOf(inUb([float([1])], (x) => C.Exp(x, x, 8, { taylorExpandLevel: 4 })).run)).toContain(
      'overlapping-operands',
    );
  });
});

it("the library's Axpy rounds once in half, where the instruction rounds twice", () => {
  // (1 + 2^-10)² is 1 + 2^-9 + 2^-20, and half loses the last term of the product.
  const [x, y] = [1 + 2 ** -10, -(1 + 2 ** -9)];
  const axpy = (...tmp) =>
    inUb([tensor([y], 'float16'), tensor([x], 'float16')], (d, s, ub) =>
      C.Axpy(d, s, x, ...tmp.map((n) => ub.Alloc('uint8', n)), 1),
    );
  expect([axpy().values[0], axpy(256).values[0], axpy(256).run.diagnostics]).toEqual([[0], [2 ** -20], []]);
});

describe("the library's ReduceSum", () => {
  it('sums rows and columns of any shape, and leaves the padding out', () => {
    const options = fc.record({
      height: fc.integer({ min: 1, max: 19 }),
      length: fc.integer({ min: 1, max: 300 }),
      pattern: fc.constantFrom('AR', 'RA'),
      device: fc.constantFrom('atlas-a2', V950),
      isReuseSource: fc.boolean(),
    });
    const agrees = ({ height, length, pattern, device, isReuseSource }) => {
      const pitch = device === V950 ? length : 8 * Math.ceil(length / 8);
      const at = (row, column) => ((31 * row + 7 * column) % 101) - 50;
      const x = float(range(height * pitch, (i) => (i % pitch < length ? at(Math.floor(i / pitch), i % pitch) : NaN)));
      const total = (count, term) => range(count, term).reduce((a, b) => a + b);
      const sums =
        pattern === 'AR'
          ? range(height, (row) => total(length, (column) => at(row, column)))
          : range(length, (column) => total(height, (row) => at(row, column)));
      const body = (dst, src) =>
        C.ReduceSum(C.Pattern.Reduce[pattern], dst, src, [height, length], device !== V950, { isReuseSource });
      const { run, values } = inUb([zeros(sums.length, 'float32'), x], body, device);
      expect(values[0]).toEqual(sums);
      // Copying the source out is a fault only if the call was allowed to use it up, or the 950 folds ragged rows in it.
      const foldsInSource = device === V950 && length % 8 !== 0 && (pattern === 'AR' ? length > 64 : height > 1);
      expect(codesOf(run)).toEqual(isReuseSource || foldsInSource ? ['uninitialised-output'] : []);
    };
    fc.assert(fc.property(options, agrees), { numRuns: 150 });
  });

  it('folds the later rows onto the earlier ones', () => {
    // Row 2 meets row 0 first. In sequence, or by adjacent pairs, the 1 would be lost against 2^24.
    const x = float([2 ** 24, 1, -(2 ** 24), 0].flatMap((value) => Array(8).fill(value)));
    expect(inUb([zeros(8, 'float32'), x], (dst, src) => C.ReduceSum('RA', dst, src, [4, 8], true)).values[0][0]).toBe(
      1,
    );
  });

  it('says how much temporary space it needs', () => {
    const body = (dst, src, ub) => C.ReduceSum('AR', dst, src, ub.Alloc('uint8', 256), [4, 200], true);
    expect(() => inUb([zeros(8, 'float32'), zeros(800, 'float32')], body)).toThrow(/needs at least 2048 bytes/);
  });
});

it('SoftMax keeps the sums of half data in float', () => {
  const x = randn([2, 16], 'float16');
  const body = (tile, sum, max) => C.SoftMax(tile, sum, max, tile, { srcM: 2, srcK: 16 });
  const { run, values } = inUb([x, zeros(16, 'float32'), zeros(16, 'float32')], body);
  const row = x.toArray().slice(16);
  const most = Math.max(...row);
  expect(values[2].slice(8)).toEqual(Array(8).fill(most));
  expect(values[1][15]).toBeCloseTo(
    row.reduce((sum, value) => sum + Math.exp(value - most), 0),
    5,
  );
  expect(compare(run.output.reshape([2, 16]), reference.softmax(x)).maxUlp).toBeLessThan(0.51);
});

it('roundEn adds the last bit that is shifted out, for signed types only', () => {
  const shifted = (dtype, values) =>
    inUb([tensor(values, dtype)], (x) => C.ShiftRight(x, x, 5, values.length, 1, {}, true)).values[0];
  expect(shifted('int16', [17, 15, -16, -17, 32767])).toEqual([1, 0, 0, -1, 1024]);
  expect(shifted('uint16', [17])).toEqual([0]);
});

it('srcGap and dstGap are the strides under their current names', () => {
  const x = float(range(32));
  const copied = (params) => inUb([zeros(32, 'float32'), x], (dst, src) => C.DataCopy(dst, src, params)).values[0];
  expect(copied({ blockCount: 2, blockLen: 1, srcGap: 2, dstGap: 1 }).filter((_, i) => i % 8 === 1)).toEqual([
    1, 0, 25, 0,
  ]);
  expect(copied({ blockLen: 1 }).slice(7, 9)).toEqual([7, 0]);
  expect(() => copied({ blockLen: 1, srcGap: 1, srcStride: 1 })).toThrow(/one field/);
});

it('the current names work, and messages use the name that was called', () => {
  const body = (dst, a, bits) => {
    C.MulAddRelu(dst, a, a, 64);
    C.Compares(bits, a, 0, 'GT', 64);
    C.SetAtomicAdd('int8');
    C.DisableDmaAtomic();
  };
  const { values } = inUb([float(Array(64).fill(2)), float(range(64, (i) => 1 - i)), zeros(8, 'uint8')], body);
  expect([values[0].slice(0, 3), values[2][0]]).toEqual([[3, 0, 0], 1]);
  expect(() => inUb([zeros(8, 'int32')], (x) => C.MulAddRelu(x, x, x, 8))).toThrow(/^MulAddRelu takes/);
});

describe('a queue of depth 0', () => {
  const doubling = (deQue) => (x, z) => {
    const pipe = new C.TPipe();
    const [input, output] = [new C.TQue('VECIN', 0), new C.TQue('VECOUT', 0)];
    for (const queue of [input, output]) pipe.InitBuffer(queue, 2, 32);
    const [src, dst] = [new C.LocalTensor('float32'), new C.LocalTensor('float32')];
    for (let at = 0; at < 32; at += 8) {
      input.AllocTensor(src);
      C.DataCopy(src, x.offset(at), 8);
      input.EnQue(src);
      deQue(input, src);
      output.AllocTensor(dst);
      C.Muls(dst, src, 2, 8);
      input.FreeTensor(src);
      output.EnQue(dst);
      output.DeQue(dst);
      C.DataCopy(z.offset(at), dst, 8);
      output.FreeTensor(dst);
    }
  };
  const launch = (deQue) => C.launch(A2, doubling(deQue), float(range(32)), empty(32, 'float32'));

  it('fills in the tensor that it is given, and orders the pipes', () => {
    const run = launch((queue, tile) => queue.DeQue(tile));
    expect([run.output.toArray(), run.diagnostics]).toEqual([range(32, (i) => 2 * i), []]);
    expect(codesOf(launch(() => {}))).toContain('race-between-pipes');
  });

  it('does not mix with the other form', () => {
    expect(() => launch((queue) => queue.DeQue('float32'))).toThrow(/depth 0. Write queue.DeQue\(tensor\)/);
    expect(() => launch((queue, tile) => (queue.DeQue(tile), queue.DeQue(tile)))).toThrow(
      /hangs.*does not hold this tensor/,
    );
    expect(() => launch(() => new C.LocalTensor('float32').GetValue(0))).toThrow(/points nowhere/);
  });
});

it('ShiftLeft warns where the manual would keep a sign that C changes', () => {
  const shift = (value, dtype, by) => {
    const { run, values } = inUb([tensor([value], dtype)], (x) => C.ShiftLeft(x, x, by, 1));
    return [values[0][0], ...codesOf(run)];
  };
  expect(shift(0x4000, 'int16', 1)).toEqual([-0x8000, 'outside-domain']);
  expect(shift(0xaaaa - 0x10000, 'int16', 3)).toEqual([0x5550, 'outside-domain']);
  expect(shift(0xaaaa - 0x10000, 'int16', 2)).toEqual([0xaaa8 - 0x10000]);
  expect(shift(-1, 'int32', 32)).toEqual([0, 'outside-domain']);
  expect(shift(0x4000, 'uint16', 1)).toEqual([0x8000]);
});

it('GetValue warns of a 64-bit integer that a number may not hold', () => {
  const read = (value, dtype) => codesOf(C.launch(A2, (x) => void x.GetValue(0), tensor([value], dtype)));
  expect([read(2 ** 53 - 1, 'int64'), read(-(2 ** 53), 'int64')]).toEqual([[], ['outside-domain']]);
  expect(read(2 ** 60, 'float32')).toEqual([]);
});

describe('on the 950', () => {
  it("the library's Exp takes 256 bytes of its temporary space", () => {
    const exp = (bytes) =>
      inUb(
        [zeros(8, 'float32'), zeros(8, 'float32'), zeros(bytes, 'uint8')],
        (d, s, tmp) => C.Exp(d, s, tmp, 8, { taylorExpandLevel: 9 }),
        V950,
      );
    expect(exp(512).run.diagnostics).toMatchObject([
      { message: expect.stringMatching(/256 of the 512.*Exp's temporary/) },
    ]);
    expect(() => exp(224)).toThrow(/at least 256 bytes/);
  });

  it('DataCopyPad reads rows again with a negative gap', () => {
    const copy = (device, srcGap) => {
      const kernel = (x, z) => {
        const tile = new C.LocalMemAllocator().Alloc('float32', 24);
        C.DataCopyPad(tile, x, { blockCount: 3, blockLen: 8, srcGap }, [false, 0, 0, 0]);
        C.PipeBarrier('PIPE_ALL');
        C.DataCopyPad(z, tile, { blockCount: 3, blockLen: 8, dstGap: 0 });
      };
      return C.launch({ device, numBlocks: 1 }, kernel, float([1, 2, 3, 4]), empty(6, 'float32')).output.toArray();
    };
    expect(copy(V950, -8)).toEqual([1, 2, 1, 2, 1, 2]);
    expect(copy(V950, -4)).toEqual([1, 2, 2, 3, 3, 4]);
    expect(() => copy(V950, -12)).toThrow(/at least -8/);
    expect(() => copy('atlas-a2', -8)).toThrow(/at least 0/);
  });
});
