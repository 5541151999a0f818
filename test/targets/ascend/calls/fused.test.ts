// The fused vector calls, the calls that use SetDeqScale, and casts with int4.
import { f16round } from '@petamoriken/float16';
import { full, tensor, uniform, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codesOf, inUb, range } from '../kernels.ts';

const even = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)) + 0;
const clamp = (x, low, high) => Math.min(high, Math.max(low, x));
const random = (dtype, limit, seed, count = 300) =>
  uniform(count, 'float32', { seed, low: -limit, high: limit }).astype(dtype);

it.each([
  ['AddRelu', 'float16', 'float16', 9, (a, b) => Math.max(0, f16round(a + b))],
  ['SubRelu', 'float32', 'float32', 9, (a, b) => Math.max(0, Math.fround(a - b))],
  ['SubRelu', 'int16', 'int16', 999, (a, b) => Math.max(0, a - b)],
  ['AddReluCast', 'float16', 'float32', 9, (a, b) => f16round(Math.max(0, Math.fround(a + b)))],
  ['AddReluCast', 'int8', 'float16', 99, (a, b) => clamp(even(f16round(a + b)), 0, 127)],
  ['SubReluCast', 'int8', 'int16', 200, (a, b) => clamp(a - b, 0, 127)],
  ['MulCast', 'int8', 'float16', 15, (a, b) => clamp(even(f16round(a * b)), -128, 127)],
  ['MulCast', 'uint8', 'float16', 25, (a, b) => clamp(even(f16round(a * b)), 0, 255)],
])('%s gives %s from %s', (name, to, from, limit, definition) => {
  const { run, values } = inUb([zeros(300, to), random(from, limit, 1), random(from, limit, 2)], (dst, a, b) =>
    C[name](dst, a, b, 300),
  );
  expect(values[0]).toEqual(range(300, (i) => definition(values[1][i], values[2][i])));
  expect(codesOf(run)).toEqual([]);
});

it('a pair of types that the chip lacks is refused', () => {
  expect(() => inUb([zeros(32, 'int8'), zeros(32, 'float32')], (dst, a) => C.AddReluCast(dst, a, a, 8))).toThrow(
    /from float32 to float16, not to int8/,
  );
});

it("AddDeqRelu meets the manual's example, and spoils its sources on A2", () => {
  const inputs = [zeros(16, 'float16'), tensor([70, 36, 43, -90], 'int32'), tensor([19, 33, 34, 50], 'int32')];
  const body = (dst, a, b) => (C.SetDeqScale(0.1), C.AddDeqRelu(dst, a, b, 4));
  const { run, values } = inUb(inputs, body);
  expect(values[0].slice(0, 4).map((value) => value.toFixed(1))).toEqual(['8.9', '6.9', '7.7', '0.0']);
  expect(run.diagnostics[0].message).toMatch(/a source that AddDeqRelu has worked in/);
  expect(codesOf(inUb(inputs, body, 'ascend-950pr').run)).toEqual([]);
});

it("AddDeqRelu's mask form works past a broadcast bias", () => {
  const run = (repeats, biasSize, device) =>
    inUb(
      [zeros(64 * repeats, 'float16')],
      (dst, ub) => {
        const [a, bias] = [64 * repeats, biasSize].map((size) => ub.Alloc('int32', size));
        for (const each of [a, bias]) C.Duplicate(each, 1, each.GetSize());
        C.SetDeqScale(1);
        C.AddDeqRelu(dst, a, bias, 64, repeats, [1, 1, 1, 4, 8, 0]);
      },
      device,
    ).run;
  expect([run(4, 64), run(4, 128), run(40, 1024), run(4, 64, 'ascend-950pr')].map(codesOf)).toEqual([
    ['wider-than-asked'],
    [],
    ['overlapping-operands'],
    [],
  ]);
});

describe('CastDequant', () => {
  const src = random('int16', 900, 3, 160);
  const x = src.toArray();
  const inHalves = (count, start, f) =>
    range(320, (at) => {
      const i = 16 * (at >> 5) + (at % 32) - start;
      return at % 32 >= start && at % 32 < start + 16 && i < count ? f(i) : 1;
    });

  it('cuts the scale to 10 bits, saturates to 9 bits before the offset, and writes half of each block', () => {
    const { run, values } = inUb([full(320, 1, 'int8'), src], (dst, from) => {
      C.SetDeqScale(0.5 + 2 ** -12, -200, true);
      C.CastDequant(dst, from, 150, { isVecDeq: false, halfBlock: false });
    });
    expect(values[0]).toEqual(inHalves(150, 0, (i) => clamp(clamp(even(x[i] / 2), -256, 255) - 200, -128, 127)));
    expect(codesOf(run)).toEqual([]);
  });

  it('has a setting for each place in a block', () => {
    const info = { vdeqScale: range(16, (j) => j / 16), vdeqOffset: range(16), vdeqSignMode: range(16, () => false) };
    const { run, values } = inUb([full(320, 1, 'uint8'), src], (dst, from, ub) => {
      C.SetDeqScale(ub.Alloc('uint64', 16), info);
      C.CastDeq(dst, from, 100, 1, {});
    });
    expect(values[0]).toEqual(
      inHalves(100, 16, (i) => clamp(Math.min(even((x[i] * (i % 16)) / 16), 255) + (i % 16), 0, 255)),
    );
    expect(codesOf(run)).toEqual([]);
  });

  it('scales int32 into half, and asks for the right form of SetDeqScale', () => {
    const { values } = inUb(
      [zeros(16, 'float16'), tensor([100000, -3], 'int32')],
      (dst, from) => (C.SetDeqScale(0.25), C.CastDequant(dst, from, 2)),
    );
    expect(values[0].slice(0, 2)).toEqual([f16round(25000), -0.75]);
    expect(
      codesOf(inUb([zeros(320, 'int8'), src], (dst, from) => (C.SetDeqScale(1), C.CastDequant(dst, from, 16))).run),
    ).toEqual(['no-deq-scale']);
  });
});

describe('int4', () => {
  it('is rounded, saturated and packed with the even element low, and read back', () => {
    const src = tensor([1.2, -2.5, 100, -100, 0, 6.01], 'float16');
    const { run, values } = inUb([zeros(32, 'uint8'), zeros(6, 'float16'), src], (bytes, back, from) => {
      C.Cast(bytes.ReinterpretCast('int4'), from, 'CAST_CEIL', 6);
      C.Cast(back, bytes.ReinterpretCast('int4'), 'CAST_NONE', 6, 1, [1, 1, 8, 2]);
    });
    expect([values[0].slice(0, 4), values[1], codesOf(run)]).toEqual([[0xe2, 0x87, 0x70, 0], [2, -2, 7, -8, 0, 7], []]);
  });

  it.each([
    [[5], /whole bytes/],
    [[[0b110], 1, {}], /whole bytes/],
  ])('refuses half a byte: %j', (rest, message) => {
    expect(() =>
      inUb([zeros(32, 'uint8'), zeros(16, 'float16')], (dst, src) =>
        C.Cast(dst.ReinterpretCast('int4'), src, 'CAST_RINT', ...rest),
      ),
    ).toThrow(message);
  });
});
