import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mapLines } from '../../src/ui/state/line-map.ts';

const map = (before, after) => mapLines(before.replaceAll('|', '\n'), after.replaceAll('|', '\n'));

it.each([
  ['added above', 'a()|b()', '// new||a()|b()', [2, 3]],
  ['added in two places', 'a()|b()|c()', 'x|a()|b()|y|c()|z', [1, 2, 4]],
  ['deleted', 'a()|b()|c()', 'a()|c()', [0, undefined, 1]],
  ['moved', 'a()|b()|c()', 'c()|b()|a()', [2, 1, 0]],
  ['indented', 'a()|b()', 'if (x) {|  a()|}|b()', [1, 3]],
  ['edited', 'a()|Exp(dst, src, 8)|c()', '//|a()|Exp(dst, src, count)|c()', [1, 2, 3]],
  ['edited below a new line like them', 'Add(z, x, y, 8)', 'Add(t, u, v, 8)|Add(z, x, y, 16)', [1]],
  ['laid out anew', 'show(first, second)', 'show(|first, second,|)', [0]],
  ['replaced by something else', 'a()|oops(|c()', 'a()|console.log(1)|c()', [0, undefined, 2]],
  ['that repeat', 'f() {|wait()|}|g() {|wait()|}', 'x|g() {|wait()|}|f() {|wait()|}|y', [4, 5, 6, 1, 2, 3]],
])('follows lines %s', (_, before, after, expected) => {
  expect(map(before, after)).toEqual(expected);
});

it('finds every distinct line after any deletions, additions and moves', () => {
  const lines = Array.from({ length: 30 }, (_, n) => `call${n}();`);
  fc.assert(
    fc.property(fc.shuffledSubarray(lines, { minLength: 1 }), fc.shuffledSubarray(lines), (before, after) => {
      const expected = before.map((line) => (after.includes(line) ? after.indexOf(line) : undefined));
      expect(mapLines(before.join('\n'), after.join('\n'))).toEqual(expected);
    }),
  );
});

it('takes a long source in which every other line has changed', () => {
  const source = (word) => Array.from({ length: 10_000 }, (_, n) => (n % 2 ? `f(${word},${n})` : `g${n}`)).join('\n');
  expect(mapLines(source('a'), `\n${source('b')}`).every((to, from) => to === from + 1)).toBe(true);
});
