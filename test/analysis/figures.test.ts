import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { compare, full, tensor, zeros } from 'kernelscope';
import { describe, expect, test } from 'vitest';
import { Tensor } from '../../src/numeric/tensor.ts';
import { displayed, runOf } from './runs.ts';

const half = (values) => tensor(values, 'float16');
const double = (values) => tensor(values, 'float64');

describe('the figures', () => {
  test('measure the error against the unrounded expected value', () => {
    // Halves lie 2^-10 apart in [1, 2) and 2^-8 apart in [4, 8).
    expect(compare(half([1, 4 + 2 ** -7]), double([1 + 2 ** -12, 4]))).toEqual({
      size: 2,
      exact: 1,
      maxAbs: 2 ** -7,
      maxRel: 2 ** -9,
      maxUlp: 2,
      meanUlp: 1.125,
      nonFinite: 0,
      overflowed: 0,
      bothNaN: 0,
    });
  });

  test('take the spacing at the expected value, not at the actual one', () => {
    expect(compare(half([2]), double([2 - 2 ** -10])).maxUlp).toBe(1);
    expect(compare(half([2 - 2 ** -10]), double([2])).maxUlp).toBe(0.5);
  });

  test('count both zeros as equal', () => {
    expect(compare(half([0, -0]), double([-0, 0]))).toMatchObject({ exact: 2, maxAbs: 0, maxUlp: 0 });
  });

  test('use the smallest subnormal at zero, and leave zeros out of the relative error', () => {
    expect(compare(half([3 * 2 ** -24]), double([0]))).toMatchObject({ maxUlp: 3, maxRel: 0 });
    expect(compare(tensor([2 ** -149], 'float32'), double([0])).maxUlp).toBe(1);
  });

  test('count a matching NaN or overflow as exact, outside the maxima and the mean', () => {
    const result = compare(half([NaN, Infinity, -Infinity, 1]), double([NaN, 70000, -Infinity, 1 + 2 ** -10]));
    expect(result).toMatchObject({ exact: 3, nonFinite: 0, maxUlp: 1, meanUlp: 1, maxAbs: 2 ** -10 });
  });

  test.each([
    [NaN, 1],
    [1, NaN],
    [Infinity, 65000],
    [1, Infinity],
    [Infinity, -Infinity],
    [NaN, Infinity],
  ])('count %s against %s as non-finite, which fails any tolerance', (actual, expected) => {
    for (const tolerance of [{ maxUlp: 9 }, { maxAbs: Infinity }, { atol: 1e30 }, { criterion: 'dual' }]) {
      const result = compare(half([actual, 1]), double([expected, 1]), { tolerance });
      expect(result).toMatchObject({ exact: 1, nonFinite: 1, maxAbs: 0, passed: false });
    }
  });

  test('measure a saturated result as an ordinary error', () => {
    expect(compare(half([65504]), double([65824]))).toMatchObject({ exact: 0, nonFinite: 0, maxUlp: 10 });
  });

  test('round for integers to the nearest, without wrapping', () => {
    expect(compare(tensor([3, 44], 'int8'), double([2.75, 300]))).toMatchObject({ exact: 1, maxUlp: 256, maxAbs: 256 });
  });

  test('tell 64-bit integers apart past 2^53', () => {
    const wide = (value) => new Tensor('int64', [1], new Uint8Array(BigInt64Array.of(value).buffer));
    const { result, display } = displayed(() => compare(wide(2n ** 60n + 3n), wide(2n ** 60n)));
    expect(result).toMatchObject({ exact: 0, maxAbs: 3 });
    expect(display.worst.abs[0].actual).toBe('1152921504606846979');
  });

  test('are 0 for no elements', () => {
    const draw = () => compare(zeros(0, 'float16'), zeros(0, 'float64'), { tolerance: { criterion: 'mixed' } });
    const none = {
      size: 0,
      exact: 0,
      maxAbs: 0,
      maxRel: 0,
      maxUlp: 0,
      meanUlp: 0,
      nonFinite: 0,
      overflowed: 0,
      bothNaN: 0,
      passed: true,
    };
    expect(draw()).toEqual(none);
    expect(displayed(draw).result).toEqual(none);
  });

  test('agree with a plain calculation, in and out of a notebook', () => {
    const value = fc.double({ min: -60000, max: 60000, noNaN: true });
    const property = fc.property(fc.array(fc.tuple(value, value), { minLength: 1 }), fc.nat(3000), (pairs, more) => {
      const all = Array.from({ length: pairs.length + more }, (_, i) => pairs[i % pairs.length]);
      const [actual, expected] = [all.map(([a]) => f16round(a)), all.map(([, e]) => e)];
      const errors = actual.map((a, i) => Math.abs(a - expected[i]));
      const gap = (e) => {
        let step = 2 ** -24;
        while (step * 2048 <= Math.abs(e)) step *= 2;
        return step;
      };
      const result = compare(half(actual), double(expected));
      expect(result).toMatchObject({
        exact: actual.filter((a, i) => a === f16round(expected[i])).length,
        maxAbs: Math.max(...errors),
        maxUlp: Math.max(...errors.map((error, i) => error / gap(expected[i]))),
        maxRel: Math.max(...errors.map((error, i) => (expected[i] === 0 ? 0 : error / Math.abs(expected[i])))),
      });
      expect(displayed(() => compare(half(actual), double(expected))).result).toEqual(result);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('take a Run on either side', () => {
    expect(compare(runOf(half([1, 2])), runOf(half([1, 3]))).maxAbs).toBe(1);
  });
});

describe('shapes', () => {
  test.each([
    [[2, 3], [6]],
    [[6], [3, 2]],
    [
      [2, 1, 3],
      [1, 2, 3],
    ],
    [[], [1, 1]],
  ])('%j and %j agree', (a, b) => {
    expect(compare(full(a, 1, 'float32'), full(b, 3, 'float64')).maxAbs).toBe(2);
  });

  test('that differ are refused with both', () => {
    expect(() => compare(zeros([2, 3], 'float32'), zeros([3, 2], 'float32'))).toThrow(/\[2, 3\].*\[3, 2\].*Transpose/);
    expect(() => compare(zeros(5, 'float32'), zeros(1, 'float32'))).toThrow(/5 against 1 elements/);
    expect(() => compare(half([1, 2]), half([1, 2]), { x: half([1]) })).toThrow(/each of the 2 elements, but it has 1/);
  });
});

describe('a tolerance', () => {
  const passes = (tolerance) => compare(double([10.5, 0]), double([10, 0]), { tolerance }).passed;

  test('is inclusive, and needs all of its bounds', () => {
    expect(passes({ maxAbs: 0.5 })).toBe(true);
    expect(passes({ maxAbs: 0.49 })).toBe(false);
    expect(passes({ maxAbs: 0.5, maxRel: 0.05 })).toBe(true);
    expect(passes({ maxAbs: 0.5, maxRel: 0.04 })).toBe(false);
  });

  test("adds atol to rtol times the expected value, with NumPy's defaults", () => {
    expect(passes({ atol: 0.25, rtol: 0.025 })).toBe(true);
    expect(passes({ atol: 0.25, rtol: 0.0245 })).toBe(false);
    expect(passes({ atol: 0.49995 })).toBe(true);
    expect(passes({ atol: 0.49995, rtol: 0 })).toBe(false);
  });

  test('that makes no sense is refused', () => {
    expect(() => passes({ maxULP: 1 })).toThrow(/Unknown name 'maxULP'.*maxUlp/);
    expect(() => passes({ maxAbs: NaN })).toThrow(/maxAbs must be 0 or more/);
    expect(() => passes({ criterion: 'dual' })).toThrow(/float16 and float32, but the output is float64/);
    expect(() => passes(0.1)).toThrow(/must be an object/);
  });
});

describe('the Ascend criteria', () => {
  /** `count` of 10,000 elements are `value`, the rest 1, against all ones. */
  function meets(criterion, dtype, count, value) {
    const actual = tensor(
      Array.from({ length: 10000 }, (_, i) => (i < count ? value : 1)),
      dtype,
    );
    return compare(actual, full(10000, 1, 'float64'), { tolerance: { criterion } }).passed;
  }

  test.each([
    ['dual', 'float16', 10, 2, true],
    ['dual', 'float16', 11, 1 + 2 ** -9, false],
    ['dual', 'float16', 10000, 1 + 2 ** -10, true],
    ['dual', 'float32', 1, 2, true],
    ['dual', 'float32', 2, 1.00011, false],
    ['mere-mare', 'float16', 1, 1 + 9 * 2 ** -10, true],
    ['mere-mare', 'float16', 1, 1 + 11 * 2 ** -10, false],
    ['mere-mare', 'float16', 4999, 1 + 2 ** -9, true],
    ['mere-mare', 'float16', 5001, 1 + 2 ** -9, false],
    ['mere-mare', 'bfloat16', 1, 1 + 9 * 2 ** -7, true],
    ['mere-mare', 'float32', 1, 1 + 11 * 2 ** -13, false],
    ['mixed', 'float16', 10000, 1 + 2 ** -8, true],
    ['mixed', 'float16', 100, 1.09, true],
    ['mixed', 'float16', 101, 1 + 5 * 2 ** -10, false],
    ['mixed', 'float16', 1, 1.11, false],
    ['mixed', 'bfloat16', 1, 1.9, true],
    ['mixed', 'float32', 1, 1.011, false],
  ])('%s on %s, with %i elements at %f, gives %s', (criterion, dtype, count, value, verdict) => {
    expect(meets(criterion, dtype, count, value)).toBe(verdict);
  });

  test('round the expected value first', () => {
    expect(compare(half([0]), double([1e-9]), { tolerance: { criterion: 'dual' } }).passed).toBe(true);
    expect(compare(half([65504]), double([1e5]), { tolerance: { criterion: 'dual' } }).passed).toBe(false);
  });

  test('each get a verdict in the display, and decide nothing unless asked', () => {
    const { result, display } = displayed(() =>
      compare(runOf(half([1 + 2 ** -9]), { pipes: [{ name: 'MTE2' }] }), double([1])),
    );
    expect(result).not.toHaveProperty('passed');
    expect(display.criteria.map(({ name, passed }) => [name, passed])).toEqual([
      ['Dual 0.1%', false],
      ['MERE / MARE', false],
      ['Mixed tolerance', true],
    ]);
  });
});
