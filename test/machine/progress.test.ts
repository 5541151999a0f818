import { expect, it } from 'vitest';
import { host, installHost } from '../../src/api/host.ts';
import { FULL, runOn, toyMachine } from './toy.ts';

function progressOf(events) {
  const seen = [];
  const uninstall = installHost({ ...host(), progress: ({ done, total }) => seen.push([done, total]) });
  try {
    runOn(toyMachine([FULL]), (core) => {
      for (let event = 0; event < events; event++) core.spendApart('Work', 1);
    });
  } finally {
    uninstall();
  }
  return seen;
}

it('a long launch tells the host how much of the limit it has used, and a short one does not', () => {
  expect(progressOf(1000)).toEqual([]);
  expect(progressOf(600_000)).toEqual([
    [250_000, 4_000_000],
    [500_000, 4_000_000],
  ]);
});
