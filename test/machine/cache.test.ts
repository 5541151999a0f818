import { describe, expect, it } from 'vitest';
import { Cache } from '../../src/machine/cache.ts';

/** Least recently used, exactly: a Map keeps the order of insertion. */
function exact(capacity, accesses) {
  const held = new Map();
  const counts = { hits: 0, writeBacks: 0 };
  for (const [line, writes] of accesses) {
    const isDirty = held.get(line);
    if (held.delete(line)) counts.hits++;
    else if (held.size === capacity) {
      const [[oldest, wasDirty]] = held;
      held.delete(oldest);
      if (wasDirty) counts.writeBacks++;
    }
    held.set(line, isDirty || writes);
  }
  return counts;
}

function modelled(capacity, accesses) {
  const cache = new Cache(capacity);
  const stamps = [];
  let hits = 0;
  for (const [line, writes] of accesses) {
    if (cache.holds(stamps[line] ?? 0)) hits++;
    stamps[line] = cache.use(stamps[line] ?? 0, writes);
  }
  return { hits, writeBacks: cache.writeBacks };
}

/** Sweeps and scattered accesses over a few times the capacity, a third of them writes. */
function accessesOf(seed, capacity, count) {
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const accesses = [];
  while (accesses.length < count) {
    const [first, length, writes, isSweep] = [below(2 * capacity), below(capacity), below(3) === 0, below(2) === 0];
    for (let i = 0; i < length; i++) accesses.push([first + (isSweep ? i : below(length)), writes]);
  }
  return accesses;
}

describe('the cache', () => {
  it.each([1, 2, 3])('is exactly least-recently-used while an epoch is one line, with seed %d', (seed) => {
    const accesses = accessesOf(seed, 300, 20_000);
    expect(modelled(300, accesses)).toEqual(exact(300, accesses));
  });

  it.each([4, 5])('is within 1%% of that with longer epochs, with seed %d', (seed) => {
    const accesses = accessesOf(seed, 4096, 60_000);
    const [ours, theirs] = [modelled, exact].map((count) => count(4096, accesses));
    expect(Math.abs(ours.hits / theirs.hits - 1)).toBeLessThan(0.01);
    expect(Math.abs(ours.writeBacks / theirs.writeBacks - 1)).toBeLessThan(0.01);
  });
});
