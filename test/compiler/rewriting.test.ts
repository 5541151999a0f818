// The changes that are made to users' source before Clang sees it.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { refusals } from '../../src/compiler/lacking.ts';
import { rewriteLaunches } from '../../src/compiler/launch-syntax.ts';
import { normalise } from '../../src/compiler/paths.ts';
import { SourceText } from '../../src/compiler/source-text.ts';
import { checkSourceOptions, gatherSources } from '../../src/compiler/sources.ts';
import { applyEdits } from '../../src/compiler/tokens.ts';
import { widenLongs } from '../../src/compiler/widen.ts';
import { LIMITS } from '../../src/limits.ts';
import { workspaceOf } from './workspace.ts';

describe('widenLongs', () => {
  it.each([
    ['unsigned long int a = 1UL << 40;', 'unsigned long long int a = 1ULL << 40;'],
    ['std::size_t n = 0x1Fl;', 'std::uint64_t n = 0x1FLL;'],
    ['#define N sizeof(T)', '#define N (sizeof(T)+0ULL)'],
    ['printf("%5ld %zu 100%%ld %lf %lld", a)', 'printf("%5lld %llu 100%%ld %lf %lld", a)'],
    ['template <size_t N> size_t f();', 'template <size_t N> uint64_t f();'],
  ])('%s', (source, widened) => expect(widenLongs(source)).toBe(widened));

  it.each([
    'long long a; long double b; long unsigned long c; auto d = 1.5L;',
    '// a long time\n/* size_t */ const char* s = "long"; auto r = R"x(long ")x";',
    '#include <long/size_t.h>',
    'sizeof...(T)',
    'float atol = 1; atol += 1;',
  ])('leaves %j alone', (source) => expect(widenLongs(source)).toBe(source));
});

describe('rewriteLaunches', () => {
  it.each([
    ['k<<<8, nullptr, s>>>(a, b);', 'k(a, b), __ks::launch(8, nullptr, s);'],
    ['k<A<int>><<<n >> 1, 0, s>>>(f(x));', 'k<A<int>>(f(x)), __ks::launch(n >> 1, 0, s);'],
    ['k<<<n, // blocks\n 0>>>\n(a);', 'k\n\n(a), __ks::launch(n, 0);'],
    ['#define GO(k) k<<<n, \\\n 0>>>(a)', '#define GO(k) k\\\n(a), __ks::launch(n, 0)'],
    ['friend A& operator<<<T>(A&, B<C<D<T>>>(x));', 'friend A& operator<<<T>(A&, B<C<D<T>>>(x));'],
  ])('%j', (source, rewritten) => expect(rewriteLaunches(source)).toBe(rewritten));
});

it('no rewriting moves a word to another line', () => {
  const piece = fc.constantFrom(
    ...'k <<< >>> ( ) long size_t sizeof "%ld" /* */ // \n \\\n , ; 1L #define { } "'.split(' '),
    ' ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const source = `${pieces.join('')}\nend`;
      expect(rewriteLaunches(widenLongs(source)).split('\n').length).toBe(source.split('\n').length);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

describe('a name that is not modelled', () => {
  function refused(text) {
    const source = new SourceText(text);
    const targets = new Map(source.tokens.flatMap((token, at) => (token.text === 'X' ? [[at, '']] : [])));
    return applyEdits(text, refusals(source, targets)).replaceAll('__ks::lacks("")', '!').replace(/\s/g, '');
  }

  it.each([
    ['f() { a(); X v; use(v); } g() { b(); }', 'f(){a();!;!;}g(){b();}'],
    ['f() { if (c) X(); else a(); b(); }', 'f(){if(c)!;elsea();b();}'],
    ['f() { for (;;) if constexpr (c) { X({1, 2}); } b(); }', 'f(){for(;;)ifconstexpr(c){!;}b();}'],
    ['f() { if (c) a(); else if (X()) { a(); } b(); }', 'f(){if(c)a();elseif(!,0){a();}b();}'],
    ['f() { switch (c) { case A::B: X(); break; default: b(); } }', 'f(){switch(c){caseA::B:!;!;default:b();}}'],
    ['f() { S s{{1, X}}; b(); }', 'f(){!;!;}'],
    ['f() { if (c)\n#if 0\na();\n#else\nX();\n#endif\nb(); }', 'f(){if(c)#if0a();#else!;!;#endif}'],
    ['struct A { X member; };', 'structA{Xmember;};'],
  ])('in %s refuses only where it would run', (source, expected) => expect(refused(source)).toBe(expected));
});

describe('gatherSources', () => {
  it('follows includes beside the file and in the given folders, once each', () => {
    const workspace = workspaceOf({
      'op/k.cpp': '\uFEFF#include "../common/a.h"\r\n  # include <b.h>\r\n#include <vector>\r\n',
      'common/a.h': '#include "a.h"\n#define MORE "c.h"',
      'common/c.h': '',
      'inc/b.h': '',
      'op/unused.h': '',
    });
    const files = gatherSources(workspace, ['op/k.cpp'], ['inc']);
    expect(files.map(({ name }) => name)).toEqual(['op/k.cpp', 'common/a.h', 'inc/b.h', 'common/c.h']);
    expect(files[0].text).toBe('#include "../common/a.h"\n  # include <b.h>\n#include <vector>\n');
  });

  it('takes source up to the limit, and refuses a byte more', () => {
    const sized = (bytes) => workspaceOf({ 'k.cpp': '#include "a.h"', 'a.h': ' '.repeat(bytes - 14) });
    expect(gatherSources(sized(LIMITS.sourceBytes), ['k.cpp'], [])).toHaveLength(2);
    expect(() => gatherSources(sized(LIMITS.sourceBytes + 1), ['k.cpp'], [])).toThrow(/With a\.h .* limit .* 1 MiB/);
  });
});

it('a macro cannot bring in lines of its own', () => {
  expect(() => checkSourceOptions({ defines: { N: '1\nint x;' } })).toThrow(/one line/);
  expect(() => checkSourceOptions({ defines: { 'N 1': 2 } })).toThrow(/not the name of a macro/);
});

it.each([
  ['./a//b/../c.h', 'a/c.h'],
  ['..\\..\\a.h', '../../a.h'],
  ['/a/./b', '/a/b'],
])('%s is %s', (path, normal) => expect(normalise(path)).toBe(normal));
