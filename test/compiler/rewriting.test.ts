// The changes that are made to users' source before Clang sees it.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { refusals } from '../../src/compiler/lacking.ts';
import { rewriteLaunches } from '../../src/compiler/launch-syntax.ts';
import { normalise } from '../../src/compiler/paths.ts';
import { formatFor, UNKNOWN_WIDTHS } from '../../src/compiler/printf.ts';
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
    ['n = sizeof(T);', 'n = (sizeof(T)+0ULL);'],
    [
      'n = v.size() - 1; f(s->find(c) == string::npos);',
      'n = v.size()->*__ks::widened - 1; f(s->find(c)->*__ks::widened == string::npos->*__ks::widened);',
    ],
    ['n = -a.b(1)[2].size() * sizeof *p->q[0];', 'n = -(a.b(1)[2].size()->*__ks::widened) * (sizeof *p->q[0]+0ULL);'],
    ['typename std::vector<A<T>>::size_type i;', '__ks::Wide<typename std::vector<A<T>>::size_type> i;'],
    ['template <size_t N> size_t f();', 'template <size_t N> uint64_t f();'],
  ])('%s', (source, widened) => expect(widenLongs(source)).toBe(widened));

  it.each([
    'long long a; long double b; long unsigned long c; auto d = 1.5L;',
    '// a long time\n/* size_t */ const char* s = "long"; auto r = R"x(long ")x";',
    '#include <long/size_t.h>',
    'r.size()++; void operator delete(void*, size_t);',
    'puts("50%load"); own.find(x); a = m.find(k)->second; int size() { return 1; }',
    'float atol = 1; atol += 1;',
  ])('leaves %j alone', (source) => expect(widenLongs(source)).toBe(source));
});

describe('rewriteLaunches', () => {
  it.each([
    ['k<<<8, nullptr, s>>>(a, b);', 'k(a, b), __ks::launch(8, nullptr, s);'],
    ['k<A<int>><<<n >> 1, 0, s>>>(f(x));', 'k<A<int>>(f(x)), __ks::launch(n >> 1, 0, s);'],
    ['k<<<n, // blocks\n 0>>>\n(a);', 'k\n\n(a), __ks::launch(n, 0);'],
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
  /** Clang does not know X, and then finds fault with E. */
  function refused(text) {
    for (const [name, sentence] of [
      ['X', 'x'],
      ['E', undefined],
    ]) {
      const source = new SourceText(text);
      const errors = source.tokens.flatMap((token, at) => (token.text === name ? { tokens: [at], sentence } : []));
      text = applyEdits(text, refusals(source, errors));
    }
    return text.replaceAll('__ks::lacks("x")', '!').replace(/\s/g, '');
  }

  it.each([
    ['f() { a(); X v; use(v); } g() { b(); }', 'f(){a();!;}g(){b();}'],
    ['f() { if (c) A::X<T, (1 > 2)>({1, 2}); else a(); b(); }', 'f(){if(c)!;elsea();b();}'],
    ['f() { n = c ? X() : 0; b(); }', 'f(){n=c?!:0;b();}'],
    ['f() { if (c) t.X(); else a(); b(); }', 'f(){if(c)!;elsea();b();}'],
    ['f() { if (c) a(); else if (t.X()) { a(); } b(); }', 'f(){if(c)a();elseif(!,0){a();}b();}'],
    ['f() { switch (c) { case A::B: X v; break; default: b(); } }', 'f(){switch(c){caseA::B:!;default:b();}}'],
    ['f() { again: S s{{1, X}}; b(); }', 'f(){again:!;}'],
    ['f() { { auto t = X(); t.E(); } b(); }', 'f(){{!;}b();}'],
    ['f() { X(); E(); }', 'f(){!;}'],
    ['f() { if (c) X(); n = c ? X() : 0; E(); }', 'f(){if(c)!;n=c?!:0;E();}'],
    ['f() { E t = X(); b(); }', 'f(){!;}'],
    ['struct A { X member; };', 'structA{Xmember;};'],
  ])('in %s refuses only where it would run', (source, expected) => expect(refused(source)).toBe(expected));
});

it.each([
  ['%d %lu %5zx 100%%ld', 0b101, '%lld %u %5llx 100%%ld'],
  ['%*ld %f %hd %p', 0b10010, '%*lld %f %hd %#llx'],
  ['%d %ld %zu %lf', UNKNOWN_WIDTHS, '%d %lld %llu %lf'],
])('the format %j with the wide arguments %i', (format, widths, matched) =>
  expect(formatFor(format, widths)).toBe(matched),
);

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
