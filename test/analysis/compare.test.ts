import { compare, everyValue, linspace, tensor, zeros } from 'kernelscope';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { Detail, Display, displayJson, displayText, failureOf } from '../../src/analysis/display.ts';
import { displayed, runOf } from './runs.ts';

/** Ones where `isWrong`, against zeros. */
function withErrors(shape, isWrong, options = {}, details = undefined) {
  const actual = zeros(shape, 'float32')
    .map((_, i) => Number(isWrong(i)))
    .astype('float32');
  return displayed(() => compare(details ? runOf(actual, details) : actual, zeros(shape, 'float64'), options));
}

describe('curves', () => {
  test('keep one spike in a million elements, and say where it is', () => {
    const { display } = withErrors(1_000_003, (i) => i === 654_321);
    const { actualHigh, peaks, count } = display.curves;
    expect(count.length).toBeLessThan(1000);
    expect(count.reduce((a, b) => a + b)).toBe(1_000_003);
    expect([...actualHigh].filter(Boolean)).toEqual([1]);
    expect(peaks.abs.at[actualHigh.indexOf(1)]).toBe(654_321);
  });

  test('zoom down to single elements', () => {
    const { ask } = withErrors(100_000, (i) => i === 50_002);
    const [curves] = v.parse(Detail, ask({ kind: 'curves', from: 50_000, to: 50_004 })).curves;
    expect([...curves.xLow]).toEqual([50_000, 50_001, 50_002, 50_003, 50_004]);
    expect([...curves.actualLow]).toEqual([0, 0, 1, 0, 0]);
  });

  test('follow an unsorted x, and leave out what has no place on it', () => {
    const x = tensor([3, NaN, -1, 2, Infinity], 'float32');
    const values = tensor([30, 0, -10, 20, 0], 'float32');
    const { display } = displayed(() => compare(values, values, { x }));
    expect(display.axis).toMatchObject({ from: -1, to: 3, knee: 0 });
    expect([...display.curves.actualLow]).toEqual([-10, 20, 30]);
  });

  test('spread every half value over a logarithmic axis', () => {
    const x = everyValue('float16');
    const { curves } = displayed(() => compare(x, x, { x })).display;
    expect(Math.max(...curves.count)).toBeLessThan(x.size / 100);
  });

  test('span all of float64', () => {
    const x = tensor([-Number.MAX_VALUE, 0, Number.MAX_VALUE], 'float64');
    expect([...displayed(() => compare(x, x, { x })).display.curves.count]).toEqual([1, 1, 1]);
  });

  test('mark a NaN and keep the values beside it', () => {
    const expected = linspace(1, 2, 5000, 'float32');
    const actual = expected.map((value, i) => (i === 7 ? NaN : value));
    const { curves, worst } = v.parse(Display, displayed(() => compare(actual, expected)).display);
    expect([...curves.omittedAt.nonFinite].filter((at) => at >= 0)).toEqual([7]);
    expect(curves.actualLow[0]).toBe(1);
    expect(worst.ulp).toMatchObject([{ index: 7, actual: 'NaN', nonFinite: true }]);
  });
});

test('the worst elements are ranked by each measure, without repeats, in their own digits', () => {
  const actual = tensor([0.1, 1001, 1001, 5], 'float32');
  const { worst } = displayed(() => compare(actual, tensor([0.2, 1000, 1000, 5], 'float64'))).display;
  expect(worst.abs.map(({ index }) => index)).toEqual([1, 0]);
  expect(worst.rel.map(({ actual }) => actual)).toEqual(['0.1', '1001']);
});

test('the histogram has each error in the bin that ends at or above it', () => {
  const actual = tensor([0, 0, 1, 2, 3, 4, 5], 'int32');
  const { histogram } = displayed(() => compare(actual, tensor([0, 0.5, 0, 0, 0, 0, 0], 'float64'))).display;
  expect(histogram.slice(0, 6)).toEqual([2, 1, 1, 2, 1, 0]);
});

test('the heat map folds leading axes, and keeps one wrong element of a large tensor', () => {
  const index = 777 * 1000 + 501;
  const { heat } = withErrors([4, 250, 1000], (i) => i === index).display;
  const across = Math.ceil(1000 / heat.columnStep);
  const cell = Math.floor(777 / heat.rowStep) * across + Math.floor(501 / heat.columnStep);
  expect(heat).toMatchObject({ rows: 1000, columns: 1000 });
  expect([...heat.peaks.abs.error.keys()].filter((i) => heat.peaks.abs.error[i] > 0)).toEqual([cell]);
  expect(heat.peaks.abs.at[cell]).toBe(index);
  expect(withErrors([1, 9], () => true).display.heat).toBeUndefined();
});

describe('mismatches in words', () => {
  const shares = [[0, 1, 2, 3].map((core) => ({ start: 250 * core, end: 250 * (core + 1), core }))];
  const where = (...args) => withErrors(...args).display.mismatches?.replace(/^.*?: /, '');

  test.each([
    ['the last 5 elements.', 1000, (i) => i >= 995],
    ['the first element.', 1000, (i) => i === 0],
    ['elements 10 to 19 and element 500.', 1000, (i) => (i >= 10 && i < 20) || i === 500],
    ['elements 3, 70 and 400.', 1000, (i) => [3, 70, 400].includes(i)],
    ['every element.', 1000, () => true],
    ['the last 8 elements of every 128.', 1000, (i) => i % 128 >= 120],
    ['one element in every 2, starting at 1.', 1000, (i) => i % 2 === 1],
    ['nearly all of the last 500 elements.', 1000, (i) => i >= 500 && ![510, 530, 600, 777, 900].includes(i)],
    ['nearly every element.', 1000, (i) => ![100, 230, 400, 410, 777].includes(i)],
    ['nearly every element.', [10, 20], (i) => ![10, 33, 70, 111, 150].includes(i)],
    ['row 3.', [10, 20], (i) => i >= 60 && i < 80],
    ['the last 3 columns of every row.', [10, 20], (i) => i % 20 >= 17],
    ['the first 2 columns of the last 4 rows.', [10, 20], (i) => i >= 120 && i % 20 < 2],
    ['mostly the last 3 columns.', [10, 20], (i) => i % 20 >= 17 || i === 44],
    ['mostly the last 50 elements.', 1000, (i) => i >= 950 || [1, 5, 30, 99].includes(i)],
    ['scattered over the whole output.', 1000, (i) => Number.isInteger(Math.sqrt(i))],
  ])('%s', (words, shape, isWrong) => {
    expect(where(shape, isWrong)).toBe(words);
  });

  test.each([
    ["all of core 3's share.", (i) => i >= 750],
    ['all of the shares of cores 1 to 3.', (i) => i >= 250],
    ["the last 10 elements of each core's share.", (i) => i % 250 >= 240],
    ["the last 5 elements, in core 3's share.", (i) => i >= 995],
  ])('%s', (words, isWrong) => {
    expect(where(1000, isWrong, {}, { shares })).toBe(words);
  });

  test('name the range of x', () => {
    const x = linspace(0, 999, 1000, 'float32');
    const isWrong = (i) => i >= 100 && i <= 400 && Number.isInteger(Math.sqrt(i));
    expect(where(1000, isWrong, { x })).toBe('all where x is from 100 to 400.');
    expect(where(1000, isWrong, { x, xLabel: 'step' })).toBe('all where step is from 100 to 400.');
  });

  test('follow the tolerance where there is one, and otherwise pass over rounding', () => {
    expect(withErrors(9, (i) => i === 4, { tolerance: { maxAbs: 1 } }).display.mismatches).toBeUndefined();
    expect(withErrors(9, (i) => i === 4, { tolerance: { maxAbs: 0.5 } }).display.mismatches).toBe(
      '1 element is outside the tolerance: element 4.',
    );
    const exact = linspace(-3, 3, 999, 'float32').map(Math.sin);
    expect(displayed(() => compare(exact.astype('bfloat16'), exact)).display.mismatches).toBeUndefined();
  });
});

test('a clicked element comes with its core, and a reason when it has no steps', () => {
  const { ask } = withErrors(4, (i) => i === 3, {}, { shares: [[{ start: 2, end: 4, core: 5 }]] });
  expect(v.parse(Detail, ask({ kind: 'element', index: 3 }))).toMatchObject({
    element: { actual: '1', expected: '0', abs: 1, rel: NaN, writer: 'core 5' },
    unexplained: expect.stringMatching(/no recorded/),
  });
  expect(() => ask({ kind: 'element', index: 4 })).toThrow(/from 0 to 3/);
});

test('a missed tolerance is a failure that shows enough digits', () => {
  const missed = (maxAbs) =>
    displayed(() =>
      compare(tensor([1.00001], 'float64'), zeros(1, 'float64'), { title: 'Sum', tolerance: { maxAbs } }),
    );
  expect(failureOf(missed(1).display)).toBe(
    'Sum misses its tolerance: the absolute error must be at most 1, but it reaches 1.00001.',
  );
  expect(displayText(missed(1).display)).toMatch(/^compare: Sum\n.*0 of 1 element exact[^]*FAIL/);
  expect(failureOf(missed(2).display)).toBeUndefined();
});

test('JSON keeps an infinite error', () => {
  const { display } = displayed(() => compare(tensor([1e300], 'float64'), tensor([1e-300], 'float64')));
  expect(displayJson(display).comparison.maxRel).toBe('Infinity');
});
