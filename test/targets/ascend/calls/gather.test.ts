// Gather, Gatherb, GatherMask, Scatter, CreateVecIndex and Arange.
import { f16round } from '@petamoriken/float16';
import { explain, randn, tensor } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codesOf, draws, range, sync, through } from './picking.ts';

const offsets = (values) => tensor(values, 'uint32');
const ramp = (count, dtype = 'float32') => tensor(range(count), dtype);
const ON_950 = { device: 'ascend-950pr' };

describe('Gather', () => {
  it.each([
    ['float16', 2, 1],
    ['float32', 4, 777],
    ['int16', 2, 4096],
    ['int8', 1, 300, ON_950],
    ['int64', 8, 70, ON_950],
  ])('takes the %s at each byte offset from the base', (dtype, width, count, options = {}) => {
    const [src, picks] = [draws(512, 100, 1), draws(count, 509, 2)];
    const inputs = [tensor(src, dtype), offsets(picks.map((at) => at * width))];
    const run = through(inputs, [[dtype, count]], (x, by, y) => C.Gather(y, x, by, 3 * width, count), options);
    expect(run.output.toArray()).toEqual(picks.map((at) => src[at + 3]));
    expect(run.diagnostics).toEqual([]);
  });

  it('skips the offsets of masked lanes, and strides dst', () => {
    const by = offsets(range(256, (i) => (i % 128 < 2 ? 2 * (255 - i) : 1)));
    const run = through([ramp(256, 'float16'), by], [['float16', 32]], (x, by, y) => {
      C.Duplicate(y, -1, 32);
      C.Gather(y, x, by, 0, [3, 0], 2, 1);
    });
    expect(run.output.toArray()).toEqual(range(32, (i) => ({ 0: 255, 1: 254, 16: 127, 17: 126 })[i] ?? -1));
  });

  it.each([
    [
      [0, 1],
      0,
      /Element 1 of Gather's srcOffset is 1, which is no multiple of 4.*multiply each float32 element's index by 4/,
    ],
    [[0, 64], 0, /Element 1 of Gather's srcOffset is 64, and src has 64 bytes.*from 0 to 60/],
    [[2 ** 32 - 4, 0], 0, /\(-4 as an int32\)/],
    [[0, 0], 2, /srcBaseAddr is 2, which is no multiple of 4/],
  ])('refuses the offsets %j from base %i', (by, base, message) => {
    const run = () => through([ramp(16), offsets(by)], [['float32', 2]], (x, by, y) => C.Gather(y, x, by, base, 2));
    expect(run).toThrow(message);
  });

  it('passes on the marks of what it picked and of the offset, and no others', () => {
    const gathered = (by, count = by.length) =>
      through([], [['float32', count]], (y, ub) => {
        const [x, wide] = [ub.Alloc('float32', 16), ub.Alloc('uint32', 8)];
        C.Duplicate(x, 5, 3);
        by.forEach((offset, at) => wide.SetValue(at, offset));
        C.Gather(y, x, wide, 0, count);
      });
    expect(codesOf(gathered([8, 0]))).toEqual([]);
    for (const run of [gathered([8, 12]), gathered([8], 2)]) {
      expect(codesOf(run)).toEqual(['uninitialised-output']);
      expect([0, 1].map((at) => explain(run, at).cause)).toEqual(['none', 'uninitialised']);
    }
  });

  it('races only on the blocks that it reads', () => {
    const raced = (offset) =>
      C.launch(
        { device: 'atlas-a2', numBlocks: 1 },
        (global) => {
          const ub = new C.LocalMemAllocator();
          const [x, y, by] = ['float32', 'float32', 'uint32'].map((dtype) => ub.Alloc(dtype, 24));
          C.Duplicate(x, 0, 24);
          [0, offset].forEach((value, at) => by.SetValue(at, value));
          sync();
          C.DataCopy(x.offset(8), global, 8);
          C.Gather(y, x, by, 0, 2);
        },
        ramp(8),
      );
    expect([64, 32].map(raced).map(codesOf)).toEqual([[], ['race-between-pipes']]);
  });

  it('lets explain follow the element that was picked', () => {
    const x = randn(64, 'float16', { seed: 3 });
    const run = through([x, offsets([82, 4])], [['float16', 2]], (x, by, y) => {
      C.Exp(x, x, 64);
      C.Gather(y, x, by, 0, 2);
    });
    const { steps, worst } = explain(run, 0);
    expect(steps[worst.step]).toMatchObject({ instruction: 'Exp', operands: [{ value: x.toArray()[41] }] });
    expect(steps.at(-1).ideal).toBe(Math.exp(x.toArray()[41]));
  });

  it('has lanes for its mask again, once GatherMask has ended counter mode', () => {
    const run = through([ramp(128), offsets(range(100, (i) => 4 * (99 - i)))], [['float32', 100]], (x, by, y) => {
      C.SetMaskCount();
      C.GatherMask(x, x, 7, false, 0, [1, 2, 8, 0]);
      C.Gather(y, x, by, 0, 64, 1, 8);
      C.Gather(y.offset(64), x, by.offset(64), 0, 36, 1, 8);
    });
    expect([run.output.toArray(), codesOf(run)]).toEqual([range(100, (i) => 99 - i), []]);
  });

  it('reports a dst that is its src', () => {
    expect(codesOf(through([ramp(8), offsets([4, 0])], [], (x, by) => C.Gather(x, x, by, 0, 2)))).toEqual([
      'overlapping-operands',
    ]);
  });

  it("takes the manual's 5 elements a cycle, with values or without", () => {
    const busy = (count, values) =>
      through(
        [ramp(8), offsets(range(2000, () => 0))],
        [['float32', count]],
        (x, by, y) => C.Gather(y, x, by, 0, count),
        { values },
      ).cores[0].busy.V;
    expect(busy(2000, true) - busy(1000, true)).toBe(200);
    expect(busy(2000, false)).toBe(busy(2000, true));
  });
});

describe('Gatherb and Scatter', () => {
  it("Gatherb reverses the blocks, as in the manual's example", () => {
    const reversed = (by) =>
      through([ramp(128, 'uint16'), offsets(by)], [['uint16', 128]], (x, by, y) => C.Gatherb(y, x, by, 1, [0, 8]));
    expect(reversed(range(8, (i) => 224 - 32 * i)).output.toArray()).toEqual(
      range(128, (i) => 112 - 16 * (i >> 4) + (i % 16)),
    );
    expect(() => reversed(range(8))).toThrow(/each block's index by 32/);
  });

  const scattered = (by, options = ON_950) =>
    through(
      [ramp(by.length), offsets(by)],
      [['float32', 8]],
      (x, at, y) => {
        C.Duplicate(y, -1, 8);
        C.Scatter(y, x, at, 4, by.length);
      },
      options,
    );

  it('Scatter writes only where its offsets point', () => {
    const run = scattered([20, 0, 4, 12]);
    expect([run.output.toArray(), codesOf(run)]).toEqual([[-1, 1, 2, -1, 3, -1, 0, -1], []]);
    expect(explain(run, 4).steps.map(({ value }) => value)).toEqual([3, 3, 3]);
  });

  it('Scatter reports equal offsets, and is refused on A2', () => {
    expect(scattered([8, 0, 8]).diagnostics[0].message).toMatch(/Elements 0 and 2 .* are both 8/);
    expect(() => scattered([0], {})).toThrow(/not available on atlas-a2.*Gather with the inverse/);
  });
});

describe('GatherMask', () => {
  it.each([1, 2, 3, 4, 5, 6, 7])('packs by the built-in pattern %i, in place', (pattern) => {
    const kept = range(256).filter((i) =>
      pattern === 7 ? true : pattern < 3 ? i % 2 === pattern - 1 : i % 4 === pattern - 3,
    );
    const run = through([ramp(256, 'int16')], [['int16', kept.length]], (x, y) => {
      expect(C.GatherMask(x, x, pattern, false, 0, [1, 2, 8, 0])).toBe(kept.length);
      C.Adds(y, x, 0, kept.length);
    });
    expect([run.output.toArray(), codesOf(run)]).toEqual([kept, []]);
  });

  it.each([
    [70, 1, 2, 4, 0],
    [5, 1, 9, 1, 1],
    [20, 2, 3, 6, 1],
    [300, 1, 1, 8, 0],
  ])('packs %i a repeat by its own bits, with the params %i, %i, %i, %i', (mask, ...params) => {
    const [blockStride, repeats, repeatStride, bitsStride] = params;
    const words = draws(80, 2 ** 32, mask);
    const kept = range(repeats).flatMap((repeat) =>
      range(mask)
        .filter((lane) => (words[8 * repeat * bitsStride + (lane >> 5)] >>> (lane % 32)) & 1)
        .map((lane) => 8 * (repeat * repeatStride + (lane >> 3) * blockStride) + (lane % 8)),
    );
    const run = through([ramp(320), offsets(words)], [['float32', kept.length]], (x, bits, y) => {
      expect(C.GatherMask(y, x, bits, true, mask, params)).toBe(kept.length);
    });
    expect([run.output.toArray(), codesOf(run)]).toEqual([kept, []]);
  });

  it('filters by the bits of a Compare, and says when it has to guess the count', () => {
    const x = randn(128, 'float32', { seed: 4 });
    const positive = x.toArray().filter((value) => value > 0);
    const filtered = (values) =>
      through(
        [x],
        [['float32', positive.length, 128]],
        (x, y, ub) => {
          const bits = ub.Alloc('uint8', 32);
          C.CompareScalar(bits, x, 0, 'GT', 128);
          C.GatherMask(y, x, bits.ReinterpretCast('uint32'), true, 128, [1, 1, 8, 0]);
        },
        { values },
      );
    expect([filtered(true).output.toArray(), codesOf(filtered(true))]).toEqual([positive, []]);
    expect(codesOf(filtered(false))).toEqual(['value-not-computed']);
  });

  it('refuses a pattern that is none', () => {
    const packed = (patternOf) => () =>
      through([ramp(64)], [], (x) => C.GatherMask(x, x, patternOf(x), false, 0, [1, 1, 8, 0]));
    expect(packed(() => 0)).toThrow(/patterns 1 to 7/);
    expect(packed((x) => x.ReinterpretCast('uint16'))).toThrow(/must be uint32 for float32/);
  });
});

describe('CreateVecIndex and Arange', () => {
  it.each([1, 8, 9, 64, 100, 1000])('count to %i', (count) => {
    const run = through(
      [],
      [
        ['int32', count],
        ['float32', count, count + 7],
      ],
      (a, b) => {
        C.CreateVecIndex(a, -5, count);
        C.Arange(b, 2, 0.25, count);
      },
    );
    expect(run.outputs.map((each) => each.toArray())).toEqual([
      range(count, (i) => i - 5),
      range(count, (i) => 2 + i / 4),
    ]);
    expect(run.diagnostics).toEqual([]);
  });

  it.each([
    [20, (lane) => lane < 20],
    [[5, 0], (lane) => lane === 0 || lane === 2],
    [20, (lane) => lane < 20, ON_950],
    [[5, 0], (lane) => lane === 0 || lane === 2, ON_950],
  ])('CreateVecIndex numbers the lanes of the mask %j', (mask, isOn, options = {}) => {
    const run = through(
      [],
      [['int32', 256]],
      (y) => {
        C.Duplicate(y, -1, 256);
        C.CreateVecIndex(y, 7, mask, 2, 2, 16);
      },
      options,
    );
    const laneOf = (i) => ((i % 128) >> 4) * 8 + (i % 8);
    expect(run.output.toArray()).toEqual(
      range(256, (i) => (i % 16 < 8 && isOn(laneOf(i)) ? 7 + 64 * (i >> 7) + laneOf(i) : -1)),
    );
  });

  it.each([
    ['CreateVecIndex', (y) => C.CreateVecIndex(y, 3, 100), (i) => 3 + i],
    ['Arange', (y) => C.Arange(y, 3, 2, 100), (i) => 3 + 2 * i],
  ])('%s is vector code on the 950', (_, call, valueAt) => {
    const ran = (body) => through([], [['int32', 100]], body, { ...ON_950, autoSync: false });
    const afterVector = ran((y) => (C.Duplicate(y, -1, 100), call(y)));
    expect([afterVector.output.toArray(), codesOf(afterVector)]).toEqual([range(100, valueAt), []]);
    expect(codesOf(ran((y) => (call(y), y.GetValue(3))))).toHaveLength(1);
  });

  it('Arange rounds each block from the one before, and spoils the rest of its last block', () => {
    const step = f16round(0.1);
    const expected = [];
    for (let i = 0; i < 300; i++) {
      const back = i < 128 ? 16 : 128;
      expected.push(f16round(i < 16 ? i * step : expected[i - back] + f16round(back * step)));
    }
    const made = (count) =>
      through([], [['float16', count, 304]], (y) => {
        C.Duplicate(y, 0, 304);
        C.Arange(y, 0, 0.1, 300);
      });
    expect(made(300).output.toArray()).toEqual(expected);
    expect(codesOf(made(301))).toEqual(['uninitialised-output']);
  });
});

describe('explain, where halves are seen as another type', () => {
  /** Element 51 has lost its fraction before `move`. */
  function explained(move) {
    const inputs = [
      tensor(
        range(256, (i) => 1 + i / 1024),
        'float16',
      ),
      offsets(range(16, (i) => 32 * i)),
    ];
    const run = through(inputs, [['float16', 256]], (x, by, y, ub) => {
      C.Adds(x, x, 1000, 256);
      C.Adds(x, x, -1000, 256);
      move(y, x, by, ub);
    });
    return explain(run, 51);
  }
  const as = (dtype, ...tensors) => tensors.map((each) => each.ReinterpretCast(dtype));

  it.each([
    ['Gatherb as uint16', (y, x, by) => C.Gatherb(...as('uint16', y, x), by, 2, [1, 8])],
    ['Gatherb as uint32', (y, x, by) => C.Gatherb(...as('uint32', y, x), by, 2, [1, 8])],
    ['Transpose as int16', (y, x) => C.Transpose(...as('int16', y, x))],
    [
      'DataCopy as bytes and then as floats',
      (y, x, _, ub) => {
        const between = ub.Alloc('float16', 256);
        C.DataCopy(...as('uint8', between, x), 512);
        C.DataCopy(...as('float32', y, between), 128);
      },
    ],
  ])('follows the error through %s', (_, move) => {
    const { steps, worst } = explained(move);
    expect(steps[worst.step]).toMatchObject({ instruction: 'Adds', value: 1001, ideal: 1001 + 51 / 1024 });
  });

  it('says that it cannot follow work on their bits', () => {
    const { cause, summary } = explained((y, x) => C.Adds(...as('int16', y, x), 1, 256));
    expect([cause, summary]).toEqual(['untraced step', expect.stringMatching(/may reach the result/)]);
  });
});
