// Runs with cube and vector cores, written by hand.
import { compare, explain, show, tensor, timeline, tradeoff, zeros } from 'kernelscope';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { changeText } from '../../src/analysis/change.ts';
import { Display, displayJson, displayText } from '../../src/analysis/display.ts';
import { chromeTrace } from '../../src/formats/trace.ts';
import { pipesOf } from '../../src/targets/ascend/pipes.ts';
import { displayed, runOf, timelineOf } from './runs.ts';

const pipes = pipesOf(undefined, true, true);
const names = (groups) =>
  Array.from({ length: groups }, (_, group) => [
    { kind: 'cube core', number: group, group },
    { kind: 'vector core', number: 2 * group, group },
    { kind: 'vector core', number: 2 * group + 1, group },
  ]).flat();

/** Each group is a cube core's slices and those of both its vector cores. A wait's cause is the work that ends with it. */
function mixed(groups, output = undefined, details = {}) {
  const cores = groups.flatMap(([cube, vector]) => [cube, vector, vector]);
  const named = names(groups.length);
  const draw = () => {
    const drawn = { ...timelineOf(cores, { pipes }), cores: named };
    const { end, kind, cause } = drawn.slices;
    end.forEach((at, i) => kind[i] && (cause[i] = end.findIndex((other, n) => other === at && !kind[n])));
    return drawn;
  };
  return runOf(output, { cores: cores.map(() => ({ V: [[0, 1]] })), timeline: draw, naming: named, ...details });
}
const drawn = (...args: Parameters<typeof mixed>) =>
  v.parse(Display, displayed(() => timeline(mixed(...args))).display);
const verdict = (...groups) => drawn(groups).runs[0].verdict;

const wait = (from, to) => [from, to, { kind: 'Barrier', name: 'CrossCoreWaitFlag', line: 9 }];
const HEALTHY = [
  { MTE2: [[0, 50]], M: [[0, 80]], FIX: [[80, 90, { name: 'Fixpipe', line: 4 }]] },
  { S: [wait(0, 90)], V: [[90, 100]] },
];

describe('the verdict', () => {
  test('does not compare cube cores with vector cores', () => {
    expect(verdict(HEALTHY, HEALTHY)).toBe(
      'Bound by the cube: on the cube cores M is busy 80% of the time, MTE2 50% and FIX 10%. ' +
        'The vector cores work 10% of the time, and wait 90% for the cube cores.',
    );
  });

  test('does compare cube cores with each other', () => {
    expect(verdict([{ M: [[0, 20]] }, HEALTHY[1]], HEALTHY)).toBe(
      'Unevenly split: cube core 1 works for 90 ns, and the other cube core for 20 ns.',
    );
  });

  test('counts a cube core that was launched and has nothing to do', () => {
    expect(verdict(HEALTHY, [{}, {}])).toMatch(
      /^Unevenly split: cube core 0 works for 90 ns, and the other cube core for 0/,
    );
  });

  test('does not add copies inside a core to those from global memory', () => {
    const cube = { MTE2: [[0, 45]], MTE1: [[45, 90]], M: [[30, 100]] };
    expect(verdict([cube, {}])).toBe('Bound by the cube: M is busy 70% of the time, MTE2 45% and MTE1 45%.');
    expect(verdict([{ ...cube, M: [[90, 100]], MTE2: [[0, 20]], MTE1: [[20, 90]] }, {}])).toMatch(
      /^Bound by copies from L1 to L0: MTE1 is busy 70%.*take turns\.$/,
    );
  });

  test('finds the vector cores, the two kinds taking turns, and the launch', () => {
    expect(verdict([{ M: [[0, 10]] }, { V: [[10, 100]] }])).toMatch(/^Bound by vector work: on the vector cores V/);
    const cube = { S: [wait(55, 100)], MTE2: [[0, 25]], M: [[25, 55]] };
    expect(verdict([cube, { S: [wait(0, 55)], V: [[55, 100]] }])).toBe(
      'Bound by waiting: the cube cores work 55% of the time, and wait 45% for the vector cores. ' +
        'The vector cores work 45% of the time, and wait 55% for the cube cores.',
    );
    expect(verdict([{ M: [[90, 100]] }, {}])).toMatch(/^Bound by the launch, which takes 90%/);
  });
});

test("a wait counts only while the core's other pipes are idle", () => {
  const vector = {
    S: [wait(0, 40), wait(40, 90)],
    V: [
      [10, 20],
      [30, 60],
      [90, 100],
    ],
  };
  const { waits } = drawn([
    [
      {
        M: [
          [0, 40],
          [40, 90],
        ],
      },
      vector,
    ],
  ]).runs[0];
  expect(waits.map(({ share }) => share)).toEqual([expect.closeTo(0.5)]);
});

test('the text, the JSON and the trace say who waits for whom', () => {
  const display = drawn([HEALTHY, HEALTHY]);
  expect(displayText(display)).toContain(
    'vector cores wait 90% in CrossCoreWaitFlag (line 9), for Fixpipe (line 4) on a cube core',
  );
  expect(displayJson(display).runs[0]).toMatchObject({
    bound: 'compute',
    boundPipe: 'cube M',
    utilisation: { 'cube MTE2': 0.5, 'cube M': 0.8, 'cube FIX': 0.1, 'vector V': 0.1 },
    waits: [{ kind: 'vector core', line: 9, share: 0.9, awaited: { kind: 'cube core', pipe: 'FIX', line: 4 } }],
  });
  const trace = new TextDecoder().decode(chromeTrace(display.runs));
  expect(trace).toContain('"Vector core 3 (group 1)"');
  expect(trace).toContain('"waitsFor":"Fixpipe (cube core 0, FIX)"');
});

test('compare and show name cores by their kind', () => {
  const shares = [[1, 2, 4, 5].map((core, i) => ({ start: 2 * i, end: 2 * i + 2, core }))];
  const run = mixed([HEALTHY, HEALTHY], tensor([0, 0, 0, 0, 1, 1, 0, 0], 'float32'), { shares });
  const { display } = displayed(() => compare(run, zeros(8, 'float32'), { tolerance: { maxAbs: 0.1 } }));
  expect(display.mismatches).toContain("all of vector core 2's share");
  expect(display.worst.abs[0].writer).toBe('vector core 2');
  expect(displayText(displayed(() => show(run)).display)).toContain('on 2 cube cores and 4 vector cores');
});

test('a run without values says so, and is refused where values are needed', () => {
  const run = mixed([HEALTHY], undefined, { isTimeOnly: true });
  const x = zeros(1, 'float32');
  for (const draw of [timeline, show]) {
    expect(displayText(v.parse(Display, displayed(() => draw(run)).display))).toMatch(
      /no values were computed, and no races/,
    );
  }
  for (const use of [() => compare(run, x), () => compare(x, run), () => tradeoff({ run }, x), () => explain(run, 0)]) {
    expect(use).toThrow(/values: false.*Pass that run to timeline/);
  }
  const outcome = { ...displayed(() => timeline(run)).display.runs[0], microseconds: 1 };
  expect(changeText(outcome, outcome)).toBe('as fast');
});
