import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NEVER_RUN, step, wakeTime } from '../../src/ui/state/run-life.ts';

const OPEN = { type: 'opened', mayRun: true };
const RUN = { type: 'run', limited: true };
const [EDIT, ADJUST, STOP] = ['edited', 'adjusted', 'stop'].map((type) => ({ type }));
const [started, ended] = ['started', 'ended'].map((type) => (id) => ({ type, id }));
const lost = (id) => ({ type: 'lost', id, message: 'gone' });

/** Gives each input at its time, and the ticks that the machine asks for. Returns the effects, each with its time. */
function play(...script) {
  let life = NEVER_RUN;
  const log = [];
  const give = (input, now) => {
    const next = step(life, input, now);
    life = next.life;
    for (const { type, id, interruption } of next.effects)
      log.push([now, type, id, interruption?.cause].filter((part) => part !== undefined).join(' '));
  };
  for (const [now, input] of [...script, [1e9]]) {
    while (wakeTime(life) <= now) give({ type: 'tick' }, wakeTime(life));
    if (input) give(input, now);
  }
  return log;
}

it('runs a notebook that is opened, in place of the one before', () => {
  expect(play([0, OPEN], [10, EDIT], [20, OPEN])).toEqual([
    '0 clear',
    '0 start 1',
    '20 abort 1',
    '20 clear',
    '20 start 2',
  ]);
});

it('leaves a notebook that may not run idle, with no edit of the one before waiting', () => {
  expect(play([0, EDIT], [10, { ...OPEN, mayRun: false }])).toEqual(['10 clear never ended']);
});

it('runs once, half a second after the last edit', () => {
  expect(play([0, EDIT], [400, EDIT], [800, EDIT])).toEqual(['1300 start 1']);
});

it('keeps that half second whether or not the running one ends first', () => {
  expect(play([0, RUN], [100, EDIT], [200, ended(1)])).toEqual(['0 start 1', '200 finish 1', '600 start 2']);
  expect(play([0, RUN], [100, EDIT])).toEqual(['0 start 1', '600 abort 1', '600 start 2']);
});

it('takes Run or a control for the run that an edit was waiting for', () => {
  for (const input of [RUN, ADJUST]) expect(play([0, EDIT], [100, input])).toEqual(['100 start 1']);
});

it('lets a quick run finish under a dragged slider, and follows it with one more', () => {
  expect(play([0, ADJUST], [10, ADJUST], [20, ADJUST], [90, ended(1)])).toEqual([
    '0 start 1',
    '90 finish 1',
    '90 start 2',
  ]);
});

it('does not wait for a slow run', () => {
  expect(play([0, RUN], [10, ADJUST])).toEqual(['0 start 1', '800 abort 1', '800 start 2']);
  expect(play([0, RUN], [900, ADJUST])).toEqual(['0 start 1', '900 abort 1', '900 start 2']);
});

it('stops the running one and whatever was to follow it', () => {
  for (const change of [EDIT, ADJUST])
    expect(play([0, RUN], [10, change], [20, STOP])).toEqual(['0 start 1', '20 abort 1 stop']);
  expect(play([0, STOP])).toEqual([]);
});

it('counts the time limit from when the worker is there, unless it is lifted', () => {
  expect(play([0, RUN], [5000, started(1)])).toEqual(['0 start 1', '35000 abort 1 time limit']);
  expect(play([0, { ...RUN, limited: false }], [5, started(1)])).toEqual(['0 start 1']);
});

it('stops the clock while the run waits for the compiler', () => {
  const compiling = { type: 'compiling', id: 1 };
  const script = [
    [0, started(1)],
    [10_000, compiling],
    [100_000, started(1)],
  ];
  expect(play([0, RUN], ...script)).toEqual(['0 start 1', '120000 abort 1 time limit']);
  expect(play([0, { ...RUN, limited: false }], ...script)).toEqual(['0 start 1']);
});

it('still runs a change that was waiting when the worker was lost or the limit was reached', () => {
  expect(play([0, RUN], [10, ADJUST], [20, lost(1)])).toEqual(['0 start 1', '20 abort 1 worker', '20 start 2']);
  expect(play([0, RUN], [0, started(1)], [29_900, EDIT])).toEqual([
    '0 start 1',
    '30000 abort 1 time limit',
    '30400 start 2',
  ]);
});

it('ignores a tick that comes early, and the workers of runs that are over', () => {
  expect(play([0, EDIT], [499, { type: 'tick' }])).toEqual(['500 start 1']);
  expect(play([0, RUN], [1, RUN], [2, started(1)], [3, ended(1)], [4, lost(1)])).toEqual([
    '0 start 1',
    '1 abort 1',
    '1 start 2',
  ]);
});

it('ends each run exactly once before it starts the next, whatever happens', () => {
  const word = fc.tuple(fc.constantFrom(started, ended, lost), fc.nat(6)).map(([make, id]) => make(id));
  const input = fc.oneof(fc.constantFrom(OPEN, RUN, EDIT, ADJUST, STOP), word);
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(900), input), { size: 'medium' }), (pauses) => {
      let now = 0;
      const log = play(...pauses.map(([pause, given]) => [(now += pause), given]));
      const turns = log.flatMap(
        (line) => /(start|finish|abort) \d+/.exec(line)?.[0].replace(/finish|abort/, 'end') ?? [],
      );
      expect(turns).toEqual(turns.map((_, n) => `${n % 2 ? 'end' : 'start'} ${1 + (n >> 1)}`));
    }),
  );
});
