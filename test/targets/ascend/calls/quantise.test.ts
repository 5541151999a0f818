// The library's quantisation calls and filters, against their definitions.
import { f16round } from '@petamoriken/float16';
import { cast, full, tensor, uniform, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codesOf, inUb, range } from '../kernels.ts';

const random = (count, dtype, low, high, seed = 0) => uniform(count, 'float32', { seed, low, high }).astype(dtype);
const bytes = (ub, count) => ub.Alloc('uint8', count);
const worst = (actual, expected, scale = () => 1) =>
  Math.max(...expected.map((value, i) => Math.abs(actual[i] - value) / scale(value)));
const relative = (value) => Math.abs(value) || 1;

/** The first input afterwards, from a run that must have no finding. */
function resultOf(inputs, body, device) {
  const { run, values } = inUb(inputs, body, device);
  expect(run.diagnostics.map(({ message }) => message)).toEqual([]);
  return values[0];
}

describe('AscendQuant', () => {
  const saturated = (value) => Math.max(-128, Math.min(127, value));

  it.each([
    ['float16', 'atlas-a2'],
    ['float32', 'atlas-a2'],
    ['float32', 'ascend-950pr'],
  ])('with one scale for %s on %s, in the least space', (dtype, device) => {
    const x = random(1000, dtype, -60, 60);
    const result = resultOf(
      [zeros(1000, 'int8'), x],
      (dst, src, ub) => C.AscendQuant(dst, src, bytes(ub, 64), 2.3, 0.9, 1000),
      device,
    );
    expect(
      worst(
        result,
        x.toArray().map((value) => saturated(value * 2.3 + 0.9)),
      ),
    ).toBeLessThan(0.7);
  });

  it('with a scale and an offset for each column', () => {
    const [x, scales, offsets] = [
      random(480, 'float16', -9, 9),
      random(96, 'float16', -9, 9, 1),
      random(96, 'float16', -9, 9, 2),
    ];
    const result = resultOf([zeros(480, 'int8'), x, scales, offsets], (dst, src, scale, offset, ub) =>
      C.AscendQuant(dst, src, bytes(ub, 128), scale, offset),
    );
    const [s, o] = [scales.toArray(), offsets.toArray()];
    expect(
      worst(
        result,
        x.toArray().map((value, i) => f16round(f16round(value * s[i % 96]) + o[i % 96])),
      ),
    ).toBeLessThanOrEqual(0.5);
  });

  it('spoils float scales, and refuses too little space', () => {
    const inputs = [
      zeros(64, 'int8'),
      tensor(range(64), 'float32'),
      tensor(
        range(32, () => 2),
        'float32',
      ),
    ];
    const { run, values } = inUb(inputs, (dst, src, scale) => C.AscendQuant(dst, src, scale, 1));
    expect(values[0]).toEqual(range(64, (i) => 2 * i + 1));
    expect(run.diagnostics[0].message).toMatch(/has overwritten with halves/);
    expect(() => inUb(inputs, (dst, src, _, ub) => C.AscendQuant(dst, src, bytes(ub, 32), 1, 0))).toThrow(
      /at least 64 bytes/,
    );
  });
});

describe('AscendDequant', () => {
  it("meets the manual's example, in which the last two columns are only converted", () => {
    const inputs = [
      zeros(32, 'float32'),
      tensor(
        range(32, (i) => i - 16),
        'int32',
      ),
      tensor([2.2, -2.2, 2.2, -2.2, 2.2, -2.2, 0, 0], 'float32'),
    ];
    const result = resultOf(inputs, (dst, src, scale) => C.AscendDequant(dst, src, scale, [4, 8, 6]));
    expect(
      worst(result, [-35.2, 33, -30.8, 28.6, -26.4, 24.2, -10, -9, -17.6, 15.4, -13.2, 11, -8.8, 6.6, -2, -1]),
    ).toBeLessThan(1e-5);
  });

  it.each([
    [5, 72, 70],
    [1, 64, 16],
    [2, 2048, 2048],
    [7, 8, 8],
  ])('of %i rows of %i with %i scales, in the least space, pads rows of bfloat16', (m, n, calCount) => {
    const [x, scales] = [random(m * n, 'int32', -1e5, 1e5), random(calCount, 'float32', 0.1, 2, 1)];
    const [pitch, length] = [16 * Math.ceil(n / 16), m === 1 ? calCount : n];
    const least = 4 * (8 * Math.ceil(calCount / 8) + length);
    const body = (size) => (dst, src, scale, ub) =>
      C.AscendDequant(dst, src, scale, bytes(ub, size), { m, n, calCount });
    const inputs = [zeros(m * pitch, 'bfloat16'), x, scales];
    const result = resultOf(inputs, body(least)).filter((_, i) => i % pitch < n);
    const s = scales.toArray();
    expect(
      worst(
        result,
        x.toArray().map((value, i) => value * (s[i % length] ?? 1)),
        relative,
      ),
    ).toBeLessThan(2 ** -8);
    expect(() => inUb(inputs, body(least - 32))).toThrow(/temporary space/);
  });

  it('takes the float in the low word of a uint64, and a count that ends inside a row', () => {
    const words = tensor(
      range(32, (i) => (i % 2 ? 123 : i / 4)),
      'float32',
    );
    const result = resultOf([zeros(48, 'float16'), tensor(range(48), 'int32'), words], (dst, src, scale) =>
      C.AscendDequant(dst, src, scale.ReinterpretCast('uint64'), 40),
    );
    expect(result).toEqual(range(48, (i) => (i < 40 ? (i * (i % 16)) / 2 : 0)));
  });

  it('takes a scalar', () => {
    expect(
      resultOf([zeros(16, 'float32'), tensor(range(16), 'int32')], (dst, src) =>
        C.AscendDequant(dst, src, 0.5, [2, 8, 8]),
      ),
    ).toEqual(range(16, (i) => i / 2));
  });
});

describe('AscendAntiQuant', () => {
  const cases = ['float16', 'bfloat16'].flatMap((dtype) =>
    ['int8', 'int4'].flatMap((from) => [
      [dtype, from, false, 3, 192, 8192],
      [dtype, from, false, 3, 192, 1536],
      [dtype, from, false, 260, 64, 512],
      [dtype, from, true, 192, 16, 8192],
      [dtype, from, true, 4096, 2, 2048],
    ]),
  );

  it.each(cases)(
    'to %s from %s, transposed %s, k = %i, n = %i, in %i bytes',
    (dtype, from, isTranspose, k, n, space) => {
      const stored = random((k * n) / (from === 'int4' ? 2 : 1), 'int8', -128, 127);
      const x =
        from === 'int8' ? stored.toArray() : stored.toArray().flatMap((byte) => [(byte << 28) >> 28, byte >> 4]);
      const [offsets, scales] = [random(n, dtype, -3, 3, 1), random(n, dtype, 0.1, 2, 2)];
      const result = resultOf([zeros(k * n, dtype), stored, offsets, scales], (dst, src, offset, scale, ub) =>
        C.AscendAntiQuant(dst, src.ReinterpretCast(from), offset, scale, bytes(ub, space), k, undefined, {
          isTranspose,
        }),
      );
      const [o, s] = [offsets.toArray(), scales.toArray()];
      const expected = x.map((value, i) =>
        ((channel) => (value + o[channel]) * s[channel])(isTranspose ? Math.floor(i / k) : i % n),
      );
      expect(worst(result, expected, (value) => Math.max(Math.abs(value), 1e-3))).toBeLessThan(
        dtype === 'float16' ? 2 ** -10 : 2 ** -8,
      );
    },
  );

  const antiQuant = (dtype, isTranspose, k, n, scales, space, device) =>
    inUb(
      [zeros(k * n, dtype), zeros(k * n, 'int8'), zeros(scales, dtype)],
      (dst, src, scale, ub) => C.AscendAntiQuant(dst, src, scale, scale, bytes(ub, space), k, [], { isTranspose }),
      device,
    ).run;

  it.each([
    [/stride from row to row/, 'float16', false, 2, 4096, 4096, 32],
    [/stride from row to row/, 'bfloat16', false, 2, 4096, 4096, 40000],
    [/at least 1536 bytes/, 'bfloat16', false, 2, 192, 192, 512],
    [/offset.SetSize\(64\)/, 'bfloat16', false, 2, 64, 128, 4096],
    [/last 4 of n = 20/, 'float16', true, 64, 20, 20, 2048],
    [/at most 255 rows/, 'bfloat16', true, 64, 256, 256, 81920],
  ])("says where A2's code goes wrong: %s, %s", (message, ...shape) => {
    expect(antiQuant(...shape).diagnostics).toMatchObject([{ message: expect.stringMatching(message) }]);
    expect(codesOf(antiQuant(...shape, 'ascend-950pr'))).toEqual([]);
  });

  it('lays out its space for all of the scales, when it is transposed to bfloat16', () => {
    expect(() => antiQuant('bfloat16', true, 64, 16, 64, 5120)).toThrow(/at least 20480 bytes/);
    expect(codesOf(antiQuant('bfloat16', true, 64, 16, 64, 20480))).toEqual([]);
  });

  it('has groups of scales without offsets, and scalars', () => {
    const inputs = [
      zeros(128, 'bfloat16'),
      tensor(
        range(128, (i) => i % 9),
        'int8',
      ),
      tensor(
        range(64, (i) => i % 5),
        'bfloat16',
      ),
    ];
    const grouped = resultOf(inputs, (dst, src, scale, ub) =>
      C.AscendAntiQuant(dst, src, scale, bytes(ub, 256), 4, { scaleHeight: 2 }),
    );
    expect(grouped).toEqual(range(128, (i) => (i % 9) * ((32 * (i >> 6) + (i % 32)) % 5)));
    expect(resultOf(inputs, (dst, src) => C.AscendAntiQuant(dst, src, 1, 0.1, 4))).toEqual(
      range(128, (i) => cast('bfloat16', ((i % 9) + 1) * cast('bfloat16', 0.1))),
    );
    expect(
      codesOf(inUb(inputs, (dst, src, scale) => C.AscendAntiQuant(dst, src, scale, scale, 4, [2, 32, 2, 32])).run),
    ).toEqual(['ignored-mode', 'invalid-value']);
  });
});

/** A filter may pack its mask in place. This gives the rest of the test a copy to do that in. */
function copyOf(mask, ub) {
  const copy = ub.Alloc(mask.dtype, mask.GetSize());
  C.DataCopy(copy, mask, mask.GetSize());
  return copy;
}

describe('DropOut', () => {
  it('with isInitBitMode takes its zero from the compare register', () => {
    const after = (first) =>
      inUb([full(64, 3, 'float32'), full(32, 0x0f, 'uint8'), full(64, -9, 'float32')], (x, mask, other) => {
        first(other, mask);
        C.DropOut(x, x, mask, 0.5, [1, 64, 8], { isInitBitMode: true });
      });
    const second = after((other, mask) => C.DropOut(other, other, mask, 0.5, [1, 64, 8]));
    expect([second.values[0].slice(3, 5), codesOf(second.run)]).toEqual([[6, 0], []]);
    expect(after((other) => C.SetCmpMask(other)).values[0].slice(3, 5)).toEqual([6, -18]);
    expect(after(() => {}).run.diagnostics[0].message).toMatch(/compare register, which holds no scalar/);
  });

  it('spoils a mask with padded rows', () => {
    const { run } = inUb([full(48, 1, 'float32'), full(96, 1, 'uint8')], (x, mask, ub) => {
      const copy = copyOf(mask, ub);
      for (let i = 0; i < 2; i++) C.DropOut(x, x, copy, 0.5, [3, 16, 32]);
    });
    expect(run.diagnostics).toMatchObject([{ message: expect.stringMatching(/packed in its own tensor/) }]);
  });

  it.each([
    ['float16', 64, 64, 64],
    ['float32', 40, 64, 192],
    ['float32', 64, 8, 256],
    ['float16', 48, 32, 256],
  ])('of %s in rows of %i, with mask rows of %i, in %i bytes', (dtype, length, maskLength, space) => {
    const hasBits = maskLength < length;
    const [x, mask] = [random(5 * length, dtype, -9, 9), random(5 * maskLength, 'uint8', 0, hasBits ? 255 : 1.99, 1)];
    const result = resultOf([x, mask], (data, kept, ub) =>
      C.DropOut(data, data, copyOf(kept, ub), bytes(ub, space), 0.8, [5, length, maskLength]),
    );
    const m = mask.toArray();
    const keeps = (row, column) =>
      hasBits ? (m[row * maskLength + (column >> 3)] >> (column % 8)) & 1 : m[row * maskLength + column];
    expect(
      worst(
        result,
        x.toArray().map((value, i) => (keeps(Math.floor(i / length), i % length) * value) / 0.8),
        relative,
      ),
    ).toBeLessThan(1e-3);
  });
});

describe("the library's Select", () => {
  it('needs a source of the size that its shape gives', () => {
    const { run } = inUb([zeros(128, 'float32'), zeros(128, 'uint8')], (x, mask, ub) =>
      C.Select(x, x, 1, mask, bytes(ub, 1024), [2, 32, 32]),
    );
    expect(run.diagnostics).toMatchObject([{ message: expect.stringMatching(/128 elements.*SetSize\(64\)/) }]);
  });

  it.each([
    ['uint8', 96, true],
    ['int16', 112, true],
    ['int32', 128, false],
  ])('by a mask of %s in rows of %i', (dtype, maskLength, isReuseMask) => {
    const [x, mask] = [
      random(960, 'float32', -9, 9),
      tensor(
        range(10 * maskLength, (i) => ((i * i) % 7) % 3),
        dtype,
      ),
    ];
    const [info, space] = [[10, 96, maskLength], 1024 + (isReuseMask ? 0 : 3840)];
    const isSet = (i) => mask.toArray()[Math.floor(i / 96) * maskLength + (i % 96)] !== 0;
    const { run, values } = inUb([x, mask], (data, by, ub) =>
      C.Select(data, data, 0.5, isReuseMask ? copyOf(by, ub) : by, bytes(ub, space), info, { isReuseMask }),
    );
    expect([values[0], codesOf(run)]).toEqual([x.toArray().map((value, i) => (isSet(i) ? 0.5 : value)), []]);
    if (!isReuseMask) expect(values[1]).toEqual(mask.toArray());
    const reversed = (size) => (data, by, ub) =>
      C.SelectWithBytesMask(data, 0.5, data, copyOf(by, ub), bytes(ub, size), info, { isReuseMask });
    expect(resultOf([x, mask], reversed(space))).toEqual(x.toArray().map((value, i) => (isSet(i) ? value : 0.5)));
    expect(() => inUb([x, mask], reversed(space - 32))).toThrow(/temporary space/);
  });
});

it("the size helpers give the vendor's figures", () => {
  const sizes = [
    C.GetAscendQuantMaxMinTmpSize([1024], 4),
    C.GetAscendDequantMaxMinTmpSize([10, 32], 4),
    C.GetAscendAntiQuantMaxMinTmpSize([64, 512], [1, 512], false, 'int8', 'bfloat16'),
    C.GetDropOutMaxMinTmpSize([1024], 2),
    C.GetSelectMaxMinTmpSize([64, 128], [1], 2, [64, 160], 1, false),
  ];
  expect(sizes.map(Object.values)).toEqual([
    [2048, 512],
    [1696, 544],
    [20480, 20480],
    [8192, 512],
    [25088, 16896],
  ]);
});

it('a launch without values takes the same time', () => {
  const kernel = () => {
    const ub = new C.LocalMemAllocator();
    const [floats, halves, ints, small] = ['float32', 'float16', 'int32', 'int8'].map((dtype) => ub.Alloc(dtype, 512));
    C.AscendQuant(small, floats, 2, 0);
    C.AscendDequant(floats, ints, 2, [4, 128, 100]);
    C.AscendAntiQuant(halves, small, 1, 2, 4);
    C.DropOut(floats, floats, small.ReinterpretCast('uint8'), 0.5, [4, 128, 16]);
  };
  const [timed, whole] = [false, true].map(
    (values) => C.launch({ device: 'atlas-a2', numBlocks: 1, values }, kernel).microseconds,
  );
  expect(timed).toBe(whole);
});
