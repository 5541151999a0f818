// The mask register and counter mode, the compare register, Copy and SetPadValue.
import { empty, explain, full, tensor, uniform, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { A2, codesOf, inUb, range } from '../kernels.ts';

const KEEP = { isSetMask: false };
const ramp = (count, dtype = 'float32') => tensor(range(count), dtype);
const blank = (count, dtype = 'float32') => full(count, -1, dtype);
const counting = (count) => (C.SetMaskCount(), C.SetVectorMask('float32', count, { mode: C.MaskMode.COUNTER }));

/** What `Adds(dst, ramp, 0.5, …)` leaves, after `before`. */
function adds(before, rest, device) {
  const { run, values } = inUb(
    [blank(512), ramp(512)],
    (dst, src) => (before(dst, src), C.Adds(dst, src, 0.5, ...rest)),
    device,
  );
  return { run, written: range(512).filter((i) => values[0][i] === i + 0.5) };
}

describe('isSetMask = false', () => {
  it('takes the lanes from SetVectorMask, from an earlier mask form, or all of them', () => {
    const rest = [C.MASK_PLACEHOLDER, 2, {}, KEEP];
    expect(adds(() => C.SetVectorMask('float32', 0, 0b101), rest).written).toEqual([0, 2, 64, 66]);
    expect(adds(() => C.SetVectorMask('float32', 1), rest).written).toEqual([0, 64]);
    expect(adds((_, src) => C.Abs(src, src, 2, 1, {}), rest).written).toEqual([0, 1, 64, 65]);
    expect(adds(() => (C.SetVectorMask('float32', 1), C.ResetMask()), rest).written).toEqual(range(128));
  });

  it.each([
    ['a count form', (_, src) => C.Abs(src, src, 8), 64],
    ['a library call', (dst, src) => C.Gelu(dst, src, 1), 64],
    ['Brcb', (dst, src) => C.Brcb(dst, src, 1, {}), 64],
    ['Compare', (dst, src) => C.Compare(dst.ReinterpretCast('uint8'), src, src, 'LT', 64), 3],
  ])('takes what %s leaves in the register', (_, call, lanes) => {
    const before = (dst, src) => (C.SetVectorMask('float32', 3), call(dst, src));
    expect(adds(before, [0, 1, {}, KEEP]).written).toEqual(range(lanes));
  });

  it('has no effect on the count form of the 950, nor on Select before it', () => {
    expect(adds(() => counting(70), [5, KEEP]).written).toEqual(range(70));
    expect(adds(() => counting(70), [5, KEEP], 'ascend-950pr').written).toEqual(range(5));
    const select = (dst, src) =>
      C.Select(dst, src.ReinterpretCast('uint8'), src, src, 'VSEL_CMPMASK_SPR', 0, 1, {}, KEEP);
    const { run, values } = inUb([blank(64), ramp(64)], select);
    expect([codesOf(run), values[0][1]]).toEqual([['ignored-mode'], -1]);
  });
});

describe('counter mode', () => {
  it.each([0, 1, 63, 64, 65, 128, 200])('walks %i elements by the strides, whatever repeatTime is', (count) => {
    const { run, written } = adds(() => counting(count), [0, 9, [2, 2, 16, 16], KEEP]);
    expect(written).toEqual(range(count, (i) => 16 * Math.floor(i / 8) + (i % 8)));
    expect(codesOf(run)).toEqual([]);
  });

  it('accumulates a ragged count into one repeat', () => {
    const { run, values } = inUb([zeros(64, 'float32'), ramp(200)], (sum, src) => {
      counting(200);
      C.Add(sum, src, sum, 0, 1, [1, 1, 1, 0, 8, 0], KEEP);
    });
    expect(values[0]).toEqual(range(64, (lane) => (lane < 8 ? 4 * lane + 384 : 3 * lane + 192)));
    expect(codesOf(run)).toEqual([]);
    expect(explain(run, 0).steps.length).toBeGreaterThan(0);
  });

  it('serves Cast, Duplicate and the reductions', () => {
    const { values } = inUb(
      [blank(160, 'float16'), blank(160), blank(8), blank(24), ramp(160)],
      (halves, filled, sums, blocks, src) => {
        counting(150);
        C.Cast(halves, src, 'CAST_NONE', 0, 1, [1, 1, 4, 8], KEEP);
        C.Duplicate(filled, 7, 0, 1, 1, 8, KEEP);
        C.WholeReduceSum(sums, src, 0, 1, 1, 1, 8, KEEP);
        C.ReduceDataBlock('MAX', blocks, src, 0, 1, 1, 1, 8, KEEP);
      },
    );
    expect(values.slice(0, 2)).toEqual([range(160, (i) => (i < 150 ? i : -1)), range(160, (i) => (i < 150 ? 7 : -1))]);
    expect(values[2].slice(0, 4)).toEqual([2016, 6112, 3047, -1]);
    expect(values[3]).toEqual(range(24, (i) => (i < 19 ? Math.min(149, 8 * i + 7) : -1)));
  });

  it('takes the low word of a mask for the count, and on the 950 a number too', () => {
    expect(adds(() => C.SetMaskCount(), [[130, 0], 1, {}]).written).toEqual(range(130));
    expect(adds(() => C.SetMaskCount(), [130, 1, {}], 'ascend-950pr').written).toEqual(range(130));
  });

  it('names a forgotten SetMaskNorm', () => {
    const { run, written } = adds(() => counting(9), [8, 1, {}]);
    expect(written).toEqual(range(255));
    expect(run.diagnostics).toMatchObject([{ message: expect.stringMatching(/count of 255.*SetMaskNorm/) }]);
    expect(() => adds(() => counting(9), [64, 1, {}])).toThrow(/counter mode.*SetMaskNorm/);
  });

  it('takes two words for a count only where they can hardly be lanes', () => {
    const after = (low) => adds(() => C.SetVectorMask('float32', 0, low, { mode: 'COUNTER' }), [0, 1, {}, KEEP]);
    expect([128, 0xff, 0x5555555555555555n].map((low) => codesOf(after(low).run))).toEqual([['invalid-value'], [], []]);
  });

  it('names MASK_PLACEHOLDER without its flag, but not an empty tail', () => {
    const set = () => C.SetVectorMask('float32', 64);
    expect(codesOf(adds(set, [C.MASK_PLACEHOLDER, 1, {}]).run)).toEqual(['ignored-mode']);
    expect(codesOf(adds(() => counting(9), [0, 1, {}], 'ascend-950pr').run)).toEqual(['ignored-mode']);
    expect(codesOf(adds((_, src) => (set(), C.Abs(src, src, 0, 1, {}, KEEP)), [0, 1, {}]).run)).toEqual([]);
  });

  it("names the 950's count form, which keeps its own count", () => {
    const [one, same] = [1, 96].map((count) => adds(() => counting(96), [count, KEEP], 'ascend-950pr'));
    expect([one.written, codesOf(one.run), codesOf(same.run)]).toEqual([[0], ['ignored-mode'], []]);
  });

  it('does not advise isSetMask to Select, which ignores it', () => {
    const { run } = inUb([ramp(64), zeros(32, 'uint8')], (x, bits) => {
      counting(64);
      C.Select(x, bits, x, 1, 'VSEL_TENSOR_SCALAR_MODE', 0, 1, {}, KEEP);
    });
    expect(run.diagnostics[1].message).toMatch(/SetMaskNorm first, or use the count form/);
  });

  it('names a forgotten SetMaskCount, and a call that has ended the mode', () => {
    const forgotten = adds(() => C.SetVectorMask('float32', 6, { mode: 'COUNTER' }), [0, 1, {}, KEEP]);
    expect([forgotten.written, codesOf(forgotten.run)]).toEqual([[1, 2], ['invalid-value']]);
    const ended = adds((_, src) => (counting(9), C.Abs(src, src, 8)), [0, 1, {}, KEEP]);
    expect(ended.written).toEqual(range(64));
    expect(ended.run.diagnostics).toMatchObject([{ message: expect.stringMatching(/Abs.* has ended counter mode/) }]);
  });
});

describe('the compare register', () => {
  const [a, b] = [1, 2].map((seed) => uniform(192, 'float32', { seed }));
  const [x, y] = [a.toArray(), b.toArray()];
  const bits = tensor(
    range(32, (i) => (37 * i + 11) % 256),
    'uint8',
  );
  const bitAt = (i) => (bits.toArray()[i >> 3] >> (i % 8)) & 1;
  const selected = (body) => {
    const { run, values } = inUb([blank(192), a, b, bits, zeros(8, 'float32')], body);
    expect(codesOf(run)).toEqual([]);
    return values[0];
  };

  it("holds Compare's bits for GetCmpMask, as in the first 16 values of the manual's example", () => {
    const left = [86.7, 9.4, 17, -64.1, -66.3, -65.6, 15.9, 94.6, -68.9, -36.2, 15.6, 68.1, -59.7, -9.4, -64.8, 66.6];
    const right = [2.3, 51.9, -81.5, 41.2, 6.4, 92.6, 53.2, -94.5, -75.4, 36.5, 85.6, -28.7, 42.6, -76.2, 38.7, 10];
    const { values } = inUb(
      [zeros(32, 'uint8'), tensor(left, 'float32'), tensor(right, 'float32')],
      (dst, src0, src1) => {
        C.Compare(src0, src1, 'LT', 16, {});
        C.GetCmpMask(dst);
      },
    );
    expect(values[0].slice(0, 2)).toEqual([122, 86]);
  });

  it('gives Select the same bits in every repeat', () => {
    const body = (dst, src0, src1) => {
      C.Compare(src0, src1, 'GT', 64, {});
      C.Select(dst, src0, src1, 3, {}, { selMode: 'VSEL_CMPMASK_SPR' });
    };
    expect(selected(body)).toEqual(range(192, (i) => (x[i % 64] > y[i % 64] ? x : y)[i]));
  });

  it('gives Select its scalar, or the address of its bits', () => {
    const withScalar = (dst, src0, src1, mask) => (C.SetCmpMask(src1), counting(150), C.Select(dst, mask, src0, 1, {}));
    expect(selected(withScalar)).toEqual(range(192, (i) => (i >= 150 ? -1 : bitAt(i) ? x[i] : y[0])));
    const byAddress = (dst, src0, src1, mask, cell) => {
      C.Duplicate(cell.ReinterpretCast('uint32'), mask.GetPhyAddr(), 8);
      C.SetCmpMask(cell);
      C.Select(dst, src0, src1, 3, {}, { selMode: 'VSEL_TENSOR_TENSOR_MODE' });
    };
    expect(selected(byAddress)).toEqual(range(192, (i) => (bitAt(i) ? x : y)[i]));
  });

  it('is uninitialised at first, and after a Select with a scalar', () => {
    expect(codesOf(inUb([bits], (dst) => C.GetCmpMask(dst)).run)).toEqual(['uninitialised-output']);
    const { run } = inUb([bits, a], (dst, src) => {
      C.SetCmpMask(dst);
      C.Select(src, dst, src, 0, 'VSEL_TENSOR_SCALAR_MODE', 64);
      C.GetCmpMask(dst);
    });
    expect(run.diagnostics[0].message).toMatch(/what Select left in the compare register/);
  });
});

it('GetReduceRepeatMaxMinSpr has the extreme of all repeats, though the source is gone', () => {
  const values = range(192, (i) => (i === 140 ? 9 : i === 63 ? 20 : i % 7));
  let found;
  const { run } = inUb([tensor(values, 'float32')], (src) => {
    C.WholeReduceMax(src, src, 40, 3, 1, 1, 8);
    found = C.GetReduceRepeatMaxMinSpr('float32');
  });
  expect([found, codesOf(run)]).toEqual([{ maxMinValue: 9, maxMinIndex: 140 }, []]);
  expect(codesOf(inUb([ramp(8)], () => C.GetAccVal('float32')).run)).toEqual(['uninitialised-read']);
});

it('Copy has wide repeat strides, and in counter mode a count for each repeat', () => {
  const rows = inUb([blank(16), ramp(2408)], (dst, src) => C.Copy(dst, src, 8, 2, [1, 1, 1, 300]));
  expect(rows.values[0]).toEqual([...range(8), ...range(8, (i) => 2400 + i)]);
  const counted = inUb(
    [blank(160), ramp(400)],
    (dst, src) => (counting(80), C.Copy(dst, src, 0, 2, [1, 2, 10, 25], KEEP)),
  );
  expect(counted.values[0]).toEqual(
    range(160, (i) => 200 * Math.floor(i / 80) + 16 * Math.floor((i % 80) / 8) + (i % 8)),
  );
});

it('SetPadValue fills the padding of a DataCopyPad without isPad', () => {
  const kernel = (x, z) => {
    const local = new C.LocalTensor('float16', 'VECIN', 0, 16);
    C.SetPadValue('float16', 2.5);
    C.DataCopyPad(local, x, [1, 24, 0, 0], [false, 1, 3, 9]);
    C.PipeBarrier('PIPE_ALL');
    C.DataCopy(z, local, 16);
  };
  const run = C.launch(A2, kernel, ramp(12, 'float16'), empty(16, 'float16'));
  expect([run.outputs[0].toArray(), codesOf(run)]).toEqual([[2.5, ...range(12), 2.5, 2.5, 2.5], []]);
});
