import { compare, tensor, timeline } from 'kernelscope';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { changeText } from '../../src/analysis/change.ts';
import { Display, displayJson, lineShares, transferablesOf } from '../../src/analysis/display.ts';
import { LIMITS } from '../../src/limits.ts';
import { displayed, runOf } from './runs.ts';

const drawn = (cores, output = undefined) => displayed(() => timeline(runOf(output, { cores }))).display;
const verdict = (cores) => drawn(cores).runs[0].verdict;

describe('the verdict', () => {
  test('counts time in which both memory pipes work once', () => {
    expect(verdict([{ IN: [[0, 60]], V: [[20, 50]], OUT: [[40, 100]] }])).toBe(
      'Bound by memory: IN or OUT is busy 100% of the time, V 30%.',
    );
  });

  test('does not count waiting as work', () => {
    const core = {
      IN: [
        [0, 10],
        [10, 100, { kind: 'Wait' }],
      ],
      V: [[10, 100]],
    };
    expect(verdict([core, core])).toBe('Bound by compute: V is busy 90% of the time, IN 10%.');
  });

  test('says when copies and compute do not overlap', () => {
    expect(verdict([{ IN: [[0, 60]], V: [[60, 100]] }])).toMatch(/^Bound by memory.*and they take turns\.$/);
  });

  test('finds scalar work', () => {
    expect(verdict([{ S: [[0, 100]], IN: [[0, 5]] }])).toMatch(/^Bound by scalar work: S is busy 100%/);
  });

  test('finds barriers when the work is even', () => {
    const core = {
      V: [
        [0, 30],
        [30, 100, { kind: 'Barrier' }],
      ],
    };
    expect(verdict([core, core])).toBe(
      'Bound by barriers: the cores wait for each other 70% of the time, and work 30% of it.',
    );
  });

  test('blames an uneven split, not the barrier at which it shows', () => {
    const early = {
      V: [
        [0, 200],
        [200, 1000, { kind: 'Barrier' }],
      ],
    };
    expect(verdict([early, { V: [[0, 1000]] }, early])).toBe(
      'Unevenly split: core 1 works for 1 µs, and the others on average for 200 ns.',
    );
  });

  test('names barriers, or one idle core, as a second cause', () => {
    const waiting = {
      V: [
        [0, 70],
        [70, 100, { kind: 'Barrier' }],
      ],
    };
    expect(verdict([waiting, waiting])).toBe('Bound by compute: V is busy 70% of the time; barriers take 30%.');
    const full = { V: [[0, 100]] };
    expect(verdict([full, full, full, full, { V: [[0, 25]] }])).toMatch(/^Bound by compute.*; core 4 works only 25%/);
  });

  test('has words for a run that did nothing', () => {
    expect(v.parse(Display, drawn([])).runs[0].bound).toBe('idle');
  });
});

test('each line gets its share of the busy cycles, and each pipe its utilisation', () => {
  const display = drawn([
    {
      IN: [
        [0, 10, { line: 3 }],
        [10, 40, { line: 9, kind: 'Wait' }],
      ],
      V: [[10, 40, { line: 5 }]],
    },
    { V: [[0, 40, { line: 5 }]] },
  ]);
  expect(lineShares(display)).toEqual([
    { line: 3, share: 0.125 },
    { line: 5, share: 0.875 },
  ]);
  expect(displayJson(display).runs[0].utilisation).toEqual({ IN: 0.125, V: 0.875 });
});

test('a timeline survives the transfer to the page, even with one run in it twice', () => {
  const run = runOf(undefined, { cycles: 7 });
  const { display } = displayed(() => timeline({ a: run, b: run }));
  const received = v.parse(Display, structuredClone(display, { transfer: transferablesOf(display) }));
  expect(received.runs.map(({ timeline }) => timeline.slices.end[0])).toEqual([7, 7]);
  expect(display.runs[0].timeline.slices.end).toHaveLength(0);
});

test('the page refuses lanes that lie outside their arrays', () => {
  const display = drawn([{ V: [[0, 1]] }]);
  expect(v.is(Display, display)).toBe(true);
  display.runs[0].timeline.lanes[0].count = 2 ** 40;
  expect(v.is(Display, display)).toBe(false);
});

test('a timeline takes runs up to its limit', () => {
  const runs = (length) => Object.fromEntries(Array.from({ length }, (_, i) => [`run ${i}`, runOf()]));
  expect(v.is(Display, displayed(() => timeline(runs(LIMITS.timelineRuns))).display)).toBe(true);
  expect(() => timeline(runs(LIMITS.timelineRuns + 1))).toThrow(/17 runs, and the limit is 16/);
});

describe('against a pinned run', () => {
  function outcome(cycles, values, isCompared) {
    const run = runOf(tensor(values, 'float32'), { cycles });
    const { display } = displayed(() => {
      if (isCompared) compare(run, tensor([0, 0], 'float64'));
      timeline(run);
    });
    return { ...display.runs[0], microseconds: run.microseconds };
  }

  test('the same absolute error does not hide a change in ULP', () => {
    const withUlp = (maxUlp) => ({ error: { comparison: { size: 1, maxAbs: 1, maxUlp, meanUlp: 1 }, omitted: {} } });
    expect(changeText(withUlp(2), withUlp(900))).toBe('same absolute error, but 900 ULP (was 2)');
  });

  test.each([
    ['12% faster, same error', 880, [1, 0], true],
    ['as fast, same largest error, but a mean of 7.14e44 ULP (was 3.57e44)', 1000, [1, 1], true],
    ['2.5× slower, smaller error (0.5, was 1)', 2500, [0, 0.5], true],
    ['as fast, a stray NaN or infinity at 1 element (was 0)', 1000, [NaN, 0], true],
    ['10% slower, same output', 1100, [0, 1], false],
    ['as fast, different output', 1000, [-0, -1], false],
  ])('%s', (words, cycles, values, isCompared) => {
    expect(changeText(outcome(1000, [0, 1], isCompared), outcome(cycles, values, isCompared))).toBe(words);
  });
});
