import { expect, it } from 'vitest';
import { workspace, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { LIMITS } from '../../../src/limits.ts';
import { lowerLimits } from '../../limits/lower.ts';
import { A2 } from './kernels.ts';

/**
 * Runs a script on each core. Its steps are `get`, `set`, `in`, `out` and `clean` with an int32 index, where a copy
 * moves 8 elements, then `all` for the whole cache, and `sync`. A line holds 16 elements.
 */
function found(...scripts) {
  function* kernel(x) {
    const tile = new C.LocalMemAllocator().Alloc('int32', 8);
    C.Duplicate(tile, 100 + C.GetBlockIdx(), 8);
    for (const step of scripts[C.GetBlockIdx()].split(', ')) {
      const [verb, index] = [step.split(' ')[0], Number(step.split(' ')[1])];
      C.PipeBarrier('PIPE_ALL');
      if (verb === 'get') x.GetValue(index);
      if (verb === 'set') x.SetValue(index, 1 + C.GetBlockIdx());
      if (verb === 'in') C.DataCopy(tile, x.offset(index), 8);
      if (verb === 'out') C.DataCopy(x.offset(index), tile, 8);
      if (verb === 'clean') C.DataCacheCleanAndInvalid(x.offset(index));
      if (verb === 'all') C.DataCacheCleanAndInvalid(x, { entireType: C.CacheLine.ENTIRE_DATA_CACHE });
      if (verb === 'sync') yield* C.SyncAll();
    }
  }
  return C.launch({ ...A2, numBlocks: scripts.length }, kernel, zeros(64, 'int32')).diagnostics;
}

const UNSEEN = /may still be in that core's cache.*DataCacheCleanAndInvalid on it straight after the SetValue/;
const STALE = /may still hold that 64-byte line.*DataCacheCleanAndInvalid on it just before the read/;
const LOST = /can put old bytes over the copy/;
const SHARED = /SetValue.* and SetValue.* write into one 64-byte cache line/;

// Each row is a faulty kernel, its finding, and the kernel with that finding's fix.
it.each([
  [['set 0, in 0'], UNSEEN, ['set 0, clean 0, in 0']],
  [['set 0, set 16, clean 0, in 16'], UNSEEN, ['set 0, set 16, all, in 16']],
  [['set 0, clean 0, set 1, in 0'], UNSEEN, ['set 0, clean 0, set 1, clean 1, in 0']],
  [['set 0, sync', 'sync, get 0'], UNSEEN, ['set 0, clean 0, sync', 'sync, get 0']],
  [['set 0, sync, clean 0', 'sync, in 0'], UNSEEN, ['set 0, clean 0, sync', 'sync, in 0']],
  [['get 0, out 0, get 0'], STALE, ['get 0, out 0, clean 0, get 0']],
  [['get 9, out 0, get 0'], STALE, ['get 9, out 0, clean 0, get 0']],
  [
    ['get 0, sync, sync, get 0', 'sync, out 0, sync'],
    STALE,
    ['get 0, sync, sync, clean 0, get 0', 'sync, out 0, sync'],
  ],
  [['out 0, sync', 'get 9, sync, get 0'], STALE, ['out 0, sync', 'get 9, sync, clean 0, get 0']],
  [['set 0, clean 0, sync', 'get 9, sync, get 0'], STALE, ['set 0, clean 0, sync', 'get 9, sync, clean 0, get 0']],
  [['set 9, out 0'], LOST, ['set 9, clean 9, out 0']],
  [['set 0, out 0'], LOST, ['set 0, clean 0, out 0']],
  [['get 9, out 0, set 9'], LOST, ['get 9, clean 9, out 0, set 9']],
  [['set 9', 'out 0'], LOST, ['set 16', 'out 0']],
  [['set 9, sync', 'sync, out 0'], LOST, ['set 9, clean 9, sync', 'sync, out 0']],
  [['set 0, clean 8, in 0'], /32 bytes into a cache line.*first element that was written/, ['set 0, clean 0, in 0']],
  [['set 0', 'set 15'], SHARED, ['set 0', 'set 16']],
  [['set 0, sync', 'sync, set 0'], SHARED, ['set 0, clean 0, sync', 'sync, set 0']],
  [['set 0, clean 0, sync', 'get 9, sync, set 1'], SHARED, ['set 0, clean 0, sync', 'get 9, clean 9, sync, set 1']],
])('%j is found whichever core runs first, and the fix clears it', (faulty, message, fixed) => {
  for (const scripts of [faulty, faulty.toReversed()]) {
    expect(found(...scripts)).toMatchObject([{ check: 'racecheck', message: expect.stringMatching(message) }]);
  }
  for (const scripts of [fixed, fixed.toReversed()]) expect(found(...scripts)).toEqual([]);
});

it.each([
  [['set 0, get 0, set 1']],
  [['out 0, get 0, set 0']],
  [['set 9, in 0']],
  [['get 9, out 0, get 9']],
  [['get 0, out 16, get 16']],
  [['get 0, in 0', 'get 0, get 1']],
  [['out 0, sync', 'sync, get 0, set 1']],
])('%j is clean', (scripts) => expect(found(...scripts)).toEqual([]));

it('cores that store the same values in one line get a warning only', () => {
  const kernel = (x) => [0, 1, 2].forEach((i) => x.SetValue(i, i));
  expect(C.launch({ ...A2, numBlocks: 4 }, kernel, workspace(3, 'int32')).diagnostics).toMatchObject([
    { severity: 'warning' },
  ]);
});

it.each([0, 3])('but an error if core %d stores one more there', (core) => {
  const kernel = (x) => (x.SetValue(0, 7), C.GetBlockIdx() === core && x.SetValue(1, 8));
  expect(C.launch({ ...A2, numBlocks: 4 }, kernel, workspace(3, 'int32')).diagnostics).toContainEqual(
    expect.objectContaining({ severity: 'error', message: expect.stringMatching(SHARED) }),
  );
});

it.each([64, 1])('a finite loop of 1.2 million reads over %d elements runs', (size) => {
  const kernel = (x) => {
    for (let i = 0; i < 1_200_000; i++) x.GetValue(i % size);
  };
  expect(C.launch(A2, kernel, zeros(size, 'int32')).cores[0].busy.S).toBe(1_200_000 * 11);
});

it('an endless loop of stores is stopped just past the limit', () => {
  lowerLimits({ scalarAccesses: 2 ** 16 });
  let done = 0;
  const kernel = () => {
    for (const tile = new C.LocalMemAllocator().Alloc('int32', 8); ; done++) tile.SetValue(0, 1);
  };
  expect(() => C.launch(A2, kernel)).toThrow(/SetValue on core 0 .*the limit.*never ends/);
  expect(done).toBe(LIMITS.scalarAccesses);
});

it('an endless loop of barriers is stopped just past the limit', () => {
  lowerLimits({ waits: 2 ** 10 });
  let done = 0;
  function* kernel() {
    for (; ; done++) yield* C.SyncAll();
  }
  expect(() => C.launch(A2, kernel)).toThrow(/SyncAll on core 0 .*the limit.*never ends/);
  expect(done).toBe(LIMITS.waits);
});
