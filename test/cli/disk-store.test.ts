import { readdirSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { diskStore } from '../../src/cli/compiler/disk-store.ts';
import { put, scratchFolder } from '../package/built.ts';

const scratch = scratchFolder();
const [A, B, C] = ['a', 'b', 'c'].map((digit) => digit.repeat(64));
const BYTES = new Uint8Array(1000).fill(7);

it('forgets what was used longest ago, and nothing that is not its own', async () => {
  const folder = join(scratch, 'bounded');
  utimesSync(put(folder, 'notes.txt', BYTES), 0, 0);
  const store = diskStore(folder, 2500);
  for (const [index, key] of [A, B].entries()) {
    await store.set(key, BYTES);
    utimesSync(join(folder, key), index + 1, index + 1);
  }
  expect(await store.get(A)).toEqual(BYTES);
  await store.set(C, BYTES);
  expect(readdirSync(folder).sort()).toEqual([A, C, 'notes.txt']);
});

it('does not give back a damaged file', async () => {
  const store = diskStore(join(scratch, 'damaged'), 2500);
  await store.set(A, BYTES);
  truncateSync(join(scratch, 'damaged', A), 500);
  expect(await store.get(A)).toBeUndefined();
});

it('just forgets where it cannot write', async () => {
  const store = diskStore(join(put(scratch, 'a file', ''), 'below'), 2500);
  await store.set(A, BYTES);
  expect(await store.get(A)).toBeUndefined();
});
