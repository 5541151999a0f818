import { f16round } from '@petamoriken/float16';
import fc from 'fast-check';
import { compare, empty, full, linspace, sweep, tensor, tradeoff, zeros } from 'kernelscope';
import { Abs, elementwise, Exp } from 'kernelscope/ascendc';
import * as cuda from 'kernelscope/cuda';
import * as dsp from 'kernelscope/dsp';
import * as kml from 'kernelscope/kml';
import { evaluate, tbe } from 'kernelscope/tbe';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { tradeoffChange } from '../../src/analysis/change.ts';
import { Display, displayJson, displayText, failureOf } from '../../src/analysis/display.ts';
import { Tensor } from '../../src/numeric/tensor.ts';
import { displayed, runOf } from './runs.ts';

const half = (values) => tensor(values, 'float16');
const double = (values) => tensor(values, 'float64');
const shown = (draw) => v.parse(Display, displayed(draw).display);
const marked = (curves, kind) => [...curves.omittedAt[kind]].filter((at) => at >= 0);

describe('an overflow', () => {
  const x = linspace(0, 20, 4096, 'float16');
  const expected = x.map(Math.exp);
  const exp = (input) => elementwise({ device: 'atlas-a2' }, [input], (dst, src, n) => Exp(dst, src, n));
  const runs = { half: exp(x), float: exp(x.astype('float32')) };

  test('is counted, marked and named, and misses a relative bound', () => {
    const display = shown(() => compare(runs.half, expected, { x, tolerance: { maxRel: 0.001 } }));
    expect(display.comparison).toMatchObject({ overflowed: 1825, nonFinite: 0, passed: false });
    expect(marked(display.curves, 'overflowed')[0]).toBe(4096 - 1825);
    expect(display.mismatches).toMatch(/^1,825 elements are outside the tolerance: the last 1,825 elements/);
    expect(failureOf(display)).toMatch(/at most 0.001, but there is an overflow to infinity at 1,825 elements\.$/);
    expect(displayText(display)).toMatch(
      /exact, with an overflow to infinity at 1,825[^]*worst element: 2271 is Infinity/,
    );
    expect(displayJson(display).comparison.overflowed).toBe(1825);
    expect(display.histogram.reduce((a, b) => a + b)).toBe(4096 - 1825);
  });

  test.each([
    [{ maxAbs: Infinity }, false],
    [{ maxRel: Infinity }, false],
    [{ atol: 1e30 }, false],
    [{ rtol: 1 }, false],
    [{ maxUlp: 1 }, true],
    [{ criterion: 'dual' }, true],
    [{ criterion: 'mere-mare' }, true],
    [{ criterion: 'mixed' }, true],
  ])('under %j gives %s, and is named either way', (tolerance, passed) => {
    const display = shown(() => compare(half([1, -Infinity]), double([1, -7e4]), { tolerance }));
    expect(display.comparison.passed).toBe(passed);
    expect(display.notes).toEqual(['The largest errors leave out an overflow to infinity at 1 element.']);
  });

  test('loses a trade-off and a sweep, and its place on the front', () => {
    const budget = { maxRel: 0.001 };
    const { result, display } = displayed(() => tradeoff(runs, expected, { budget }));
    expect(result).toMatchObject({ best: 'float', rows: [{ pareto: false }, { pareto: true }] });
    expect(display.verdict).toMatch(/half is .* but misses it, with an overflow to infinity at 1,825 elements/);
    expect(sweep({ type: ['half', 'float'] }, ({ type }) => runs[type], expected, { budget }).best).toBe('type=float');
    expect(shown(() => tradeoff(runs, expected)).verdict).toMatch(/overflow.*The most accurate is float/);
  });

  test('may win a budget in ULP, and the verdict then names it', () => {
    const { result, display } = displayed(() => tradeoff(runs, expected, { budget: { maxUlp: 1 } }));
    expect(result.best).toBe('half');
    expect(display.verdict).toMatch(/^half is the fastest.*with an overflow to infinity at 1,825 elements/);
  });

  test('is the hottest cell of the heat map', () => {
    const { heat } = shown(() =>
      compare(
        half([
          [1, 1],
          [Infinity, 1],
        ]),
        double([1, 2, 7e4, 1]),
      ),
    );
    expect([...heat.peaks.abs.error]).toEqual([0, 1, Infinity, 0]);
  });
});

test('an error where 0 is expected is outside a relative bound', () => {
  const x = tensor([-100, -1, 0, 1, 100], 'float32');
  const run = elementwise({ device: 'atlas-a2' }, [x], (dst, src, n) => Abs(dst, src, n));
  const relu = x.map((value) => Math.max(0, value));
  const display = shown(() => compare(run, relu, { tolerance: { maxRel: 1e-3 } }));
  expect(display.comparison).toMatchObject({ maxRel: 0, passed: false });
  expect(failureOf(display)).toMatch(/but there is an error where 0 is expected at 2 elements/);
  expect(marked(display.curves, 'offZero')).toEqual([0, 1]);
  expect(display.worst.rel.map(({ index }) => index)).toEqual([0, 1]);
  const contest = shown(() => tradeoff({ run }, relu, { budget: { maxRel: 1e-3 } }));
  expect(displayJson(contest)).toMatchObject({ rows: [{ pareto: false, omitted: { offZero: 2 } }] });
  expect(failureOf(contest)).toMatch(/^No run meets.*where 0 is expected at 2 elements/);
});

test.each([{}, { maxAbs: undefined }])('%j is no tolerance and no budget, and the display says so', (none) => {
  const { result, display } = displayed(() => compare(half([1, NaN]), double([2, 2]), { tolerance: none }));
  expect(result).not.toHaveProperty('passed');
  expect(compare(half([1]), double([2]), { tolerance: none })).not.toHaveProperty('passed');
  expect(displayText(display)).toContain('No bound was given in the tolerance');
  const contest = displayed(() => tradeoff({ a: runOf(half([1])) }, double([2]), { budget: none }));
  expect(contest.result).not.toHaveProperty('best');
  expect(displayText(contest.display)).toContain('No bound was given in the budget');
  expect([failureOf(display), failureOf(contest.display)]).toEqual([undefined, undefined]);
});

describe('NaN on both sides', () => {
  const nans = full(3, NaN, 'float16');

  test.each([{ maxAbs: 1 }, { maxUlp: 1 }, { rtol: 1 }, { criterion: 'mixed' }])('everywhere fails %j', (tolerance) => {
    const display = shown(() => compare(nans, nans, { tolerance }));
    expect(display.comparison).toMatchObject({ bothNaN: 3, exact: 3, passed: false });
    expect(failureOf(display)).toMatch(/but every element is NaN/);
    expect(display.criteria.filter(({ passed }) => passed)).toEqual([]);
    const { best, rows } = tradeoff({ a: runOf(nans) }, nans, { budget: tolerance });
    expect([best, rows[0].pareto]).toEqual([undefined, false]);
  });

  test('in places passes, and is shown', () => {
    const some = half([1, NaN, Infinity]);
    const display = shown(() => compare(some, some, { tolerance: { maxAbs: 0 } }));
    expect(display.comparison).toMatchObject({ bothNaN: 1, overflowed: 0, passed: true });
    expect([marked(display.curves, 'bothNaN'), marked(display.curves, 'bothInfinite')]).toEqual([[1], [2]]);
    expect(display.notes[0]).toMatch(/NaN on both sides at 1 element and the same infinity on both sides at 1/);
    expect(shown(() => tradeoff({ a: runOf(some) }, some)).verdict).toContain('NaN on both sides at 1 element');
  });
});

test('an empty output, and elements with no place on the chart, are named', () => {
  const none = zeros(0, 'float16');
  expect(displayText(shown(() => compare(none, none, { tolerance: { maxAbs: 1 } })))).toContain('nothing was measured');
  expect(shown(() => tradeoff({ a: runOf(none) }, none, { budget: { maxAbs: 1 } })).verdict).toContain('no elements');
  expect(shown(() => compare(half([1, 2]), half([1, 2]), { x: half([0, NaN]) })).notes).toEqual([
    'The chart leaves out 1 element whose x is NaN or infinite.',
  ]);
});

test('the Ascend criteria are shown for Ascend runs, or when one is asked for', () => {
  const one = full(8, 1, 'float32');
  const count = (actual, options) => shown(() => compare(actual, one, options)).criteria.length;
  const store = (out) => out.set(0, 1);
  const others = [
    one,
    cuda.launch({ device: 'a100', grid: 1, block: 1 }, store, empty(8, 'float32')),
    dsp.launch({ device: 'ft78ne', coreMask: 1 }, store, empty(8, 'float32')),
    kml.map({ device: 'kunpeng-920' }, [one], kml.expf),
  ];
  expect(others.map((actual) => count(actual))).toEqual([0, 0, 0, 0]);
  expect(count(others[1], { tolerance: { criterion: 'dual' } })).toBe(3);
  for (const device of ['atlas-a2', 'kirin-x90', 'ascend-950pr']) {
    expect(count(elementwise({ device }, [one], (dst, src, n) => Abs(dst, src, n)))).toBe(3);
  }
  expect(count(evaluate({ device: 'ascend-910' }, [one], (x) => tbe.dsl.vmuls(x, 1)))).toBe(3);
});

test('the figures and the verdict agree with the rules, applied to one element at a time', () => {
  const special = fc.constantFrom(0, -0, NaN, Infinity, -Infinity, 65504, 65519, 65520, -7e4, 1e-9, 1, 1.001);
  const value = fc.oneof(special, fc.double({ min: -9, max: 9, noNaN: true }));
  const pair = fc.oneof(fc.tuple(value, value), { weight: 6, arbitrary: value.map((e) => [e, e]) });
  const bound = fc.constantFrom(0, 1e-3, 1, 1e9);
  const names = ['maxAbs', 'maxRel', 'maxUlp', 'atol', 'rtol'];
  const tolerances = fc.dictionary(fc.constantFrom(...names), bound, { maxKeys: 2 });

  function judge([given, e], { maxAbs, maxRel, maxUlp, atol, rtol }) {
    const a = f16round(given);
    const isClose = atol !== undefined || rtol !== undefined;
    if (Number.isNaN(a) && Number.isNaN(e)) return { exact: 1, bothNaN: 1, ok: true };
    if (Math.abs(a) === Infinity && a === e) return { exact: 1, ok: true };
    if (Math.abs(a) === Infinity && a === f16round(e)) {
      return { exact: 1, overflowed: 1, ok: maxAbs === undefined && maxRel === undefined && !isClose };
    }
    if (!Number.isFinite(a - e)) return { nonFinite: 1, ok: false };
    let step = 2 ** -24;
    while (step < 32 && step * 2048 <= Math.abs(e)) step *= 2;
    const abs = Math.abs(a - e);
    const rel = abs && abs / Math.abs(e);
    const limit = isClose ? (atol ?? 1e-8) + (rtol ?? 1e-5) * Math.abs(e) : undefined;
    const ok = !(abs > maxAbs || rel > maxRel || abs / step > maxUlp || abs > limit);
    return { exact: Number(a === f16round(e)), abs, rel: e === 0 ? 0 : rel, ulp: abs / step, ok };
  }

  // Some of the cases are repeated past the length that is scanned at once.
  const lengths = fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 2100);
  const property = fc.property(fc.array(pair, { maxLength: 5 }), lengths, tolerances, (few, more, tolerance) => {
    const pairs = Array.from({ length: few.length && few.length + more }, (_, i) => few[i % few.length]);
    const each = pairs.map((one) => judge(one, tolerance));
    const sum = (name) => each.reduce((total, one) => total + (one[name] ?? 0), 0);
    const max = (name) => Math.max(0, ...each.map((one) => one[name] ?? 0));
    const isUnmeasured = pairs.length > 0 && sum('bothNaN') === pairs.length;
    const passed = Object.keys(tolerance).length > 0 ? each.every(({ ok }) => ok) && !isUnmeasured : undefined;
    const [actual, expected] = [half(pairs.map(([a]) => a)), double(pairs.map(([, e]) => e))];

    const result = compare(actual, expected, { tolerance });
    expect(result).toEqual({
      size: pairs.length,
      ...Object.fromEntries(['exact', 'nonFinite', 'overflowed', 'bothNaN'].map((name) => [name, sum(name)])),
      maxAbs: max('abs'),
      maxRel: max('rel'),
      maxUlp: max('ulp'),
      meanUlp: expect.closeTo(sum('ulp') / (each.filter((one) => 'ulp' in one).length || 1), 0),
      passed,
    });
    const display = shown(() => compare(actual, expected, { tolerance }));
    expect(display.comparison).toEqual(result);
    expect(failureOf(display) !== undefined).toBe(passed === false);
    if (passed === false && !isUnmeasured && pairs.length > 1) {
      expect(parseInt(display.mismatches.replace(',', ''))).toBe(each.filter(({ ok }) => !ok).length);
    }
    expect(tradeoff({ a: runOf(actual) }, expected, { budget: tolerance }).best).toBe(passed ? 'a' : undefined);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a worst element's values subtract to its error", () => {
  const worst = (actual, expected) => shown(() => compare(actual, double([expected]))).worst.abs[0];
  expect(worst(half([2.9453125]), 2.942969).shown).toEqual({ actual: '2.945313', expected: '2.942969' });
  expect(worst(double([0.1 + 0.2]), 0.3).shown).toEqual({
    actual: '0.30000000000000004441',
    expected: '0.2999999999999999889',
  });
  const dtypes = fc.constantFrom('float16', 'bfloat16', 'float32');
  const property = fc.property(dtypes, fc.integer({ min: -6e6, max: 6e6 }), fc.nat(8), (dtype, digits, scale) => {
    const expected = (digits + 0.37) / 10 ** (scale + 2);
    const { shown, abs } = worst(tensor([expected], dtype), expected);
    expect(Math.abs(shown.actual - shown.expected) / abs).toBeCloseTo(1, 2);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

describe("a trade-off's words", () => {
  const off = (error, cycles, more) => runOf(double([error]), { cycles, ...more });
  const contest = (runs, maxAbs) => shown(() => tradeoff(runs, double([0]), { budget: maxAbs && { maxAbs } }));

  test('warn of a winner with error findings, and name the next', () => {
    const finding = (severity) => ({ diagnostics: [{ check: 'racecheck', severity, message: 'A race.' }] });
    const runs = { racy: off(0, 1000, finding('error')), sound: off(0, 2000, finding('warning')) };
    for (const maxAbs of [1, undefined]) {
      expect(contest(runs, maxAbs).verdict).toMatch(/But racy has 1 error finding.*with none is sound, at 2 µs\.$/);
    }
    expect(shown(() => compare(runs.racy, double([0]))).notes[0]).toMatch(/^The run has 1 error finding/);
    expect(contest({ racy: runs.racy, sound: off(0, 1000) }, 1).best).toBe(1);
  });

  test.each([
    [{ a: off(2, 9), b: off(2, 8), c: off(3, 7) }, 1, /Tied as the closest: b and a, each with a largest absolute/],
    [{ a: off(2, 9), b: off(2, 9) }, 5, /^Tied as the fastest run inside the budget: a and b, at 9 ns, each with/],
    [{ a: off(2, 9), b: off(1, 9) }, 5, /^Tied as the fastest.*Of these, b is the most accurate/],
    [{ a: off(2, 9), b: off(2, 9) }, undefined, /^Tied as the fastest: a and b/],
    [{ a: off(2, 8), b: off(2, 9) }, undefined, /^a is the fastest.*All are tied in accuracy/],
    [{ a: off(3, 5), b: off(2, 10), c: off(2, 11) }, undefined, /Tied as the most accurate: b and c.*is 2× slower/],
  ])('call a tie a tie (%#)', (runs, maxAbs, words) => {
    expect(contest(runs, maxAbs).verdict).toMatch(words);
  });

  test('set the best against the pinned best, whichever run that is', () => {
    const before = contest({ a: off(1, 8800), b: off(1, 15500) }, 2);
    const missed = (error) => contest({ a: off(9, 8800), b: off(error, 15500) }, 2);
    expect(tradeoffChange(before, contest({ a: off(1, 20000), b: off(1, 15500) }, 2))).toBe(
      'The best was 8.8 µs and is now 15.5 µs: 76% slower, same error. It was a and is now b.',
    );
    expect(tradeoffChange(before, missed(3))).toBe('The best was 8.8 µs (a), and now no run meets the budget.');
    expect(tradeoffChange(missed(3), before)).toBe('No run met the budget, and the best is now 8.8 µs (a).');
    expect(tradeoffChange(missed(3), missed(4))).toMatch(/^Still no run meets the budget.*had.* of 3, and now.* of 4/);
    expect(tradeoffChange(contest({ a: off(1, 9) }), contest({ b: off(1, 3) }))).toMatch(/^The fastest was 9 ns/);
  });
});

test('a float64 output is measured against all 64 bits of an integer', () => {
  const wide = new Tensor('int64', [1], new Uint8Array(BigInt64Array.of(2n ** 60n + 1n).buffer));
  // The expected value is 2^60 + 1, where float64 has a spacing of 256.
  expect(compare(double([2 ** 60]), wide, { tolerance: { maxAbs: 0 } })).toMatchObject({
    exact: 1,
    maxAbs: 1,
    maxUlp: 1 / 256,
    passed: false,
  });
});

describe('a run that misses a bound other than the one on the chart', () => {
  const expected = double([100, 0.25]);
  const [rough, right] = [runOf(half([100, 0.5]), { cycles: 500 }), runOf(half([100, 0.25]))];
  const budget = { maxAbs: 1, maxRel: 0.01 };
  const reason = 'The relative error must be at most 0.01; it reaches 1.';

  test.each([
    [{ rough }, `The closest is rough, with a largest absolute error of 0.25. ${reason}`],
    [{ rough, right }, `but misses it. ${reason}`],
  ])('has that bound named in the verdict: %#', (runs, text) => {
    const display = shown(() => tradeoff(runs, expected, { budget }));
    expect(display.verdict).toContain(text);
    expect(displayJson(display).rows[0].miss).toMatch(/relative error/);
  });
});
