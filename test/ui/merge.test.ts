import { expect, it } from 'vitest';
import { filesClash, mergeWork } from '../../src/ui/storage/merge.ts';

const file = (name, blob = name) => ({ name, blob });
const base = { source: 'base', controls: { a: 1, b: 1, c: 1 }, files: [file('x'), file('y')], leftOut: [] };

it('takes each change from the tab that made it', () => {
  const ours = { ...base, controls: { a: 2, b: 1 }, files: [base.files[1], file('ours')] };
  const theirs = { ...base, source: 'theirs', controls: { a: 3, b: 3, c: 1 }, files: [file('x'), file('y', 'new')] };
  expect(mergeWork(base, ours, theirs)).toEqual({
    source: 'theirs',
    controls: { a: 2, b: 3 },
    files: [file('y', 'new'), file('ours')],
    leftOut: [],
  });
  expect(mergeWork(base, { ...base, source: 'ours' }, base).source).toBe('ours');
});

it('does not choose between two edits of the source', () => {
  expect(mergeWork(base, { ...base, source: 'ours' }, { ...base, source: 'theirs' })).toBeUndefined();
});

it.each([
  [undefined, 'ours', 'them', true],
  ['base', 'ours', 'them', true],
  ['base', 'ours', 'base', false],
  ['base', 'same', 'same', false],
  [undefined, 'ours', undefined, false],
  ['base', undefined, 'them', true],
  ['base', undefined, 'base', false],
  [undefined, undefined, 'them', false],
])('a file that was %s, is %s here and %s there clashes: %s', async (before, ours, theirs, clashes) => {
  const lists = [before, ours, theirs].map((text) => (text ? [file('x', new Blob([text]))] : []));
  expect(await filesClash(...lists)).toBe(clashes);
});
