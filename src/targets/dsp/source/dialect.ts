// What the compiler is told about C for the DSP.
import { typeInC } from '../../../compiler/c-types.ts';
import { firmwareC } from '../../../compiler/c.ts';
import type { Dialect } from '../../../compiler/dialect.ts';
import { COMMON_HEADERS, headersIn } from '../../../compiler/headers.ts';
import type { SourceFile } from '../../../compiler/request.ts';
import { GRU_OPERATORS } from '../gru/names.ts';
import { FIELDS } from '../gru/parameter.ts';
import { withoutAssembly } from './assembly.ts';
import { VARIABLES } from './layout.ts';

const WRITTEN = headersIn(
  import.meta.glob<string>('./headers/**/*.h', { query: '?raw', import: 'default', eager: true }),
);

const PRELUDE = [
  '#include "kernelscope/dsp.h"',
  ...GRU_OPERATORS.map(({ name, dtype }) => `__KS_GRU(${name}, ${typeInC(dtype)})`),
  '',
].join('\n');

/** The calls that our header defines as macros. */
const MACROS = WRITTEN.flatMap(([, text]) => [...text.matchAll(/^#define ([a-z]\w+)\(/gm)].map(([, name]) => name));

/** Source may declare the struct itself, as the manual prints it. Our calls know it by its tag, so it is given one. */
const UNTAGGED_STRUCT = /\b(typedef\s+struct)(?=\s*\{[^{}]*\}\s*GruParameter\s*;)/;
const OWN_STRUCT = /\}\s*GruParameter\s*;|\bstruct\s+GruParameter\s*\{/;

/** A definition of a function that starts a line. */
const definitionOf = (name: string): RegExp =>
  new RegExp(String.raw`^\s*\w[\w \t*]*[\s*]${name}\s*\([^;{}()]*\)\s*\{`, 'm');

/** Source keeps the names that it defines for itself, as it may well do with `matMul`. */
function preamble(files: readonly SourceFile[]): string {
  const has = (pattern: RegExp): boolean => files.some(({ text }) => pattern.test(text));
  return [
    ...MACROS.filter((name) => has(definitionOf(name))).map((name) => `#undef ${name}`),
    has(OWN_STRUCT) ? '' : `struct GruParameter { int ${FIELDS.join(', ')}; };`,
  ].join('\n');
}

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [
    /file not found$/,
    "Put the header beside the file that includes it, or name its folder in includes. The DSP's calls need no header.",
  ],
  [/^use of undeclared identifier/, 'Declare it, or give it a value in defines.'],
  [
    /^(conflicting types for|redefinition of|typedef redefinition)/,
    "If the name is one of the DSP's or of the C library's, leave this out: Kernelscope declares those.",
  ],
];

/** `lacking` says that a name of the vendor's is not modelled. */
export function dspDialect(lacking: (name: string) => string | undefined): Dialect {
  return {
    language: {
      ...firmwareC(VARIABLES),
      rewrite: (code) => withoutAssembly(code).replace(UNTAGGED_STRUCT, '$1 GruParameter'),
    },
    headers: () => new Map([...COMMON_HEADERS, ...WRITTEN]),
    prelude: PRELUDE,
    preamble,
    isProgram: false,
    describesParameters: true,
    lacking: (name, owner) => (owner ? undefined : lacking(name)),
    advice: (message) => ADVICE.find(([pattern]) => pattern.test(message))?.[1],
  };
}
