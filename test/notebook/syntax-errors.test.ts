import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import jsTokens from 'js-tokens';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { parseNotebook } from '../../src/notebook/parse.ts';
import { lines, run } from './run.ts';

describe.each([
  ['an arrow function', 'f((dst, src, count) => {', '});'],
  ['an arrow function with types', 'const g = (dst: T, count = 1): void => {', '};'],
  ['an async arrow function', 'f(async (dst) => {', '});'],
  ['a generic arrow function', 'const g = <T,>(dst: T) => {', '};'],
  ['an async generic arrow function', 'const g = async <T extends { a: 1; b: 2 }>(dst: T) => {', '};'],
  ['a call with type arguments', 'f<number[]>(1, function () {', '});'],
  ['nested functions', 'f(() => g((a) => function* () { h(b => c ? (d) => {', '} : 0) }));'],
  ['a method', 'class A<T> { m = () => ({ n() {', '} }) }'],
])('inside %s', (_, open, close) => {
  it.each([
    ['Exp(dst, src count);', 'Unexpected token "count", expected "," or ")".', 16],
    ['Exp(dst, src, count;', 'Is the "(" on line 4 missing its ")"?', 22],
    ['Exp(dst, [src, count);', 'Is the "[" on line 4 missing its "]"?', 23],
    ['Exp(dst, src, count));', 'Unexpected token ")"', 23],
    ['Exp(dst.);', 'Unexpected token ")", expected a name.', 11],
    ['Exp(dst, * count);', 'Unexpected token "*"', 12],
    ['Exp(dst, / count);', 'If this "/" divides', 12],
    ["Alloc('float16, 8);", 'Unterminated string', 9],
    ['show(`open);', 'Unterminated template', 8],
    ['/* open', 'Unterminated comment', 3],
    ['function id<T(x: T) {}', 'Unexpected token "("', 16],
    ['Exp(dst， src);', '"，" (U+FF0C). Outside strings and comments, write the ASCII ",".', 10],
    ['Exp(“a” + 1 2);', "write the ASCII '\"'.", 7],
  ])('%s is blamed on its own line', async (mistake, message, column) => {
    const after = "  show('after', `text`, a / b);";
    const { error } = await run(lines('const half = n! / 2;', open, '  show(1);', `  ${mistake}`, after, close));
    expect(error).toMatchObject({ name: 'SyntaxError', line: 4, column, message: expect.stringContaining(message) });
  });
});

it.each([
  [['f(() => {', '  for (;;) {', '    g();', '});'], 4, 'Is the "{" on line 2 missing its "}"?'],
  [
    ['function f(a,', '           b) {', '  if (a) {', '    g();', '}', 'f();', ''],
    3,
    '"{" on this line is never closed',
  ],
  [['f(1,', '  2', ''], 1, '"(" on this line is never closed'],
  [['f();', '}'], 2, 'no bracket is open'],
  [['f();', 'const a =', '', '// The end'], 2, 'ends in the middle of a statement'],
  [['f();', 'g()；'], 2, 'write the ASCII ";"'],
  [['import {', '  show', '  slider,', "} from 'kernelscope';"], 3, '"slider", expected "," or "}"'],
  [["import { show from 'kernelscope';", 'show(1);'], 1, '"from", expected "," or "}"'],
])('%j is blamed on line %i', async (source, line, message) => {
  expect((await run(lines(...source))).error).toMatchObject({ line, message: expect.stringContaining(message) });
});

it.each([
  [['f(() => {', '  g(a));', '});'], 'Unexpected token ")", expected ";".'],
  [['f(() => {', '  const y = a ? b;', '});'], 'Unexpected token ";", expected ":".'],
  [['f({', '  a: 1;', '  b: 2,', '});'], 'Unexpected token ";", expected "," or "}".'],
  [['f(() => {', '  g();', ');'], 'Unexpected token ")". Is the "{" on line 1 missing its "}"?'],
  [['f([1,', '  2);'], 'Unexpected token ")", expected "," or "]". Is the "[" on line 1 missing its "]"?'],
])('%j suspects a bracket only where it could have ended', async (source, message) => {
  expect((await run(lines(...source))).error.message).toBe(message);
});

it('takes every form of import list, and text that only looks like one', async () => {
  const source = lines(
    "import {} from 'kernelscope';",
    "import type { Run as as, Tensor } from 'kernelscope';",
    "import { type DType, type Run as R, /* a b */ 'cast' as to, zeros, } from 'kernelscope';",
    'const text = `',
    'import { a b }`;',
    "console.log(to('uint8', 257));",
  );
  expect((await run(source)).logs).toEqual(['1']);
});

it("blames one-token changes to the gallery where they were made, or where TypeScript's parser does", () => {
  const folder = new URL('../../src/examples/', import.meta.url);
  const notebooks = readdirSync(folder, { recursive: true })
    .filter((path) => /[/\\].*\.ts$/.test(path))
    .sort()
    .map((path) => [...jsTokens(readFileSync(new URL(path, folder), 'utf8'))]);
  const change = fc.record({
    tokens: fc.constantFrom(...notebooks),
    choice: fc.noBias(fc.nat()),
    word: fc.constantFrom('', '', '', ...`( ) { } [ ] < > , ; . = => ' x 1 const ，`.split(' ')),
    keeps: fc.boolean(),
  });

  const verdicts = fc.sample(change, { seed: 1, numRuns: 1500 }).flatMap(({ tokens, choice, word, keeps }) => {
    const code = tokens.filter(({ type }) => !/WhiteSpace|LineTerminator|Comment/.test(type));
    const at = tokens.indexOf(code[choice % code.length]);
    const text = (some) => some.map(({ value }) => value).join('');
    const before = text(tokens.slice(0, at));
    const source = `${before} ${word} ${text(tokens.slice(keeps ? at : at + 1))}`;
    const file = ts.createSourceFile('notebook.ts', source, ts.ScriptTarget.Latest);
    if (file.parseDiagnostics.length === 0) return [];
    const theirs = file.getLineAndCharacterOfPosition(file.parseDiagnostics[0].start).line + 1;
    try {
      parseNotebook(source);
      return ['accepted'];
    } catch ({ line }) {
      return [line === before.split('\n').length || line === theirs ? 'agreed' : 'elsewhere'];
    }
  });
  // The rest are mostly mistakes inside a type, which is removed unread, and unclosed brackets, blamed where they open.
  expect(verdicts.length).toBeGreaterThan(1000);
  expect(verdicts.filter((verdict) => verdict === 'agreed').length / verdicts.length).toBeGreaterThan(0.985);
});
