import { expect, it } from 'vitest';
import { checkRequest } from '../../src/builder/check-request.ts';
import { requestKey } from '../../src/builder/key.ts';
import { LIMITS } from '../../src/limits.ts';

const REQUEST = { dialect: 'ascend-kernel', files: [], units: [], defines: [], includes: [], before: '', after: '' };
const withSource = (length) => ({ ...REQUEST, files: [{ name: 'k.asc', text: ' '.repeat(length) }] });

it('takes source up to the limit, with generated code beside it', () => {
  const largest = { ...withSource(LIMITS.sourceBytes), after: ' '.repeat(100_000) };
  expect(checkRequest(largest)).toEqual(largest);
});

it('refuses what is too large, or no request', () => {
  expect(() => checkRequest(withSource(LIMITS.sourceBytes + 1))).toThrow(/at most 1 MiB/);
  expect(() => checkRequest({ ...REQUEST, units: Array(LIMITS.sourceBytes).fill('') })).toThrow(/at most 1 MiB/);
  expect(() => checkRequest({ ...REQUEST, dialect: 'fortran' })).toThrow(/no source/);
});

it('a key depends on what a request says, and not on the order of its fields', () => {
  expect(requestKey('1', Object.fromEntries(Object.entries(REQUEST).reverse()))).toBe(requestKey('1', REQUEST));
  expect(requestKey('1', { ...REQUEST, defines: [['N', '1']] })).not.toBe(requestKey('1', REQUEST));
});
