// What the vendor's build generates for an operator's kernel: its entry, its macros and its tiling structs.
import type { SourceFile } from '../../../compiler/request.ts';
import { applyEdits, bracketPairs, tokenise } from '../../../compiler/tokens.ts';
import { fault } from '../../../machine/fault.ts';
import { listOf } from '../../../numeric/arguments.ts';
import { TILING_NAMES } from '../source/tiling-structs.ts';
import type { Struct } from './fields.ts';
import { sharedInput } from './infer.ts';
import { argumentsOf, type Project } from './project.ts';
import type { Prototype, Row } from './prototype.ts';

export interface Entry {
  readonly file: string;
  readonly name: string;
}

/** The names of the `__global__` functions in a file. */
function kernelsIn(text: string): string[] {
  const words = tokenise(text).map((token) => token.text);
  return words.flatMap((word, at) => {
    const open = word === '__global__' ? words.indexOf('(', words.indexOf('void', at - 3)) : -1;
    return open > 0 ? [words[open - 1]] : [];
  });
}

/** AddCustom's kernel is add_custom, in add_custom.cpp. Releases split the words of a name differently. */
const squashed = (name: string): string => name.replaceAll('_', '').toLowerCase();

export function findEntry({ kernelFolder, kernelUnits }: Project, prototype: Prototype): Entry {
  const entries = kernelUnits.flatMap(({ name: file, text }) =>
    [...new Set(kernelsIn(text))].map((name) => ({ file, name })),
  );
  const [wantedName, wantedFile] = [prototype['opInterface.value'], prototype['opFile.value']].map((name) =>
    squashed(name ?? prototype.name),
  );
  const isNamed = ({ name }: Entry): boolean => squashed(name) === wantedName;
  const isInFile = ({ file }: Entry): boolean => squashed(/([^/]*)\.\w+$/.exec(file)![1]) === wantedFile;
  const choices = [
    entries.filter(isNamed).filter(isInFile),
    entries.filter(isNamed),
    entries.filter(isInFile),
    entries,
  ];
  const choice = choices.find((list) => list.length === 1);
  if (choice) return choice[0];
  const expected =
    prototype['opInterface.value'] ?? prototype.name.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();
  const found = listOf(
    entries.map(({ name, file }) => `${name} in ${file}`),
    'and',
  );
  throw fault(
    'bad-operator',
    `${prototype.name}'s kernel must be the __global__ function ${expected} in ${kernelFolder}/${expected}.cpp. The folder has ${found || 'no kernel'}.`,
    { site: prototype.site },
  );
}

/**
 * Kernel files often keep a host function that launches with `<<<…>>>`, from before they were part of a project. Nothing
 * calls it, and projects are published in which it no longer compiles, so it is left out. The lines stay in place.
 */
export function withoutLaunchers({ name, text }: SourceFile): SourceFile {
  if (!text.includes('<<<')) return { name, text };
  const tokens = tokenise(text).filter(({ directive }) => directive === undefined);
  const bodies = [...bracketPairs(tokens)].filter(
    ([open]) => tokens[open].text === '{' && tokens[open - 1]?.text === ')',
  );
  const edits = bodies.flatMap(([open, close]) => {
    if (!tokens.slice(open, close).some((token) => token.text === '<<<')) return [];
    const first = tokens.findLastIndex((token, at) => at < open && /^[;{}]$/.test(token.text)) + 1;
    return tokens
      .slice(first, close + 1)
      .map(({ start, end, text }) => ({ start, end, text: text.replace(/[^\n]/g, '') }));
  });
  return { name, text: applyEdits(text, edits) };
}

const unqualified = (type: string): string => type.replace(/^.*(::| )/, '');

/** Each comes after those that it contains. They are global in the kernel, whatever their namespace on the host. */
function structDefinitions(structs: Iterable<Struct>): string[] {
  // The kernel has the library's already, from kernel_tiling.h.
  const definitions = new Map(TILING_NAMES.map((name) => [name, '']));
  function define({ type, fields }: Struct): string {
    const name = unqualified(type);
    if (definitions.has(name)) return name;
    const members = fields.map((field) =>
      'fields' in field
        ? `alignas(8) ${define(field)} ${field.name};`
        : `${field.type} ${field.name}${field.length === undefined ? '' : `[${field.length}]`} = {};`,
    );
    definitions.set(name, `struct alignas(8) ${name} { ${members.join(' ')} };`);
    return name;
  }
  for (const struct of structs) define(struct);
  return [...definitions.values()].filter((text) => text !== '');
}

function typeMacros(prototype: Prototype, row: Row): string[] {
  const outputs = prototype.outputs.map(({ name }, i) => (sharedInput(prototype, i) < 0 ? name : `${name}_REF`));
  const names = [...prototype.inputs.map(({ name }) => name), ...outputs].map((name) => name.toUpperCase());
  return [...row.inputs, ...row.outputs].flatMap(({ type, format }, i) => [
    ...(type.cpp ? [`#define DTYPE_${names[i]} ${type.cpp}`] : []),
    `#define ORIG_DTYPE_${names[i]} ${type.id}`,
    `#define FORMAT_${names[i]} ${format}`,
  ]);
}

/** A kernel that needs the key as a constant is compiled for each key. The others compare it as they run. */
const NEEDS_CONSTANT_KEY =
  /\bTILING_KEY_VAR\b(?<!"[^"\n]{0,200})|(constexpr|#[ \t]*(el)?if\b)[^;{\n]{0,200}\bTILING_KEY_(IS|LIST)\b/;

export class KernelSource {
  readonly #prototype: Prototype;
  readonly #needsConstantKey: boolean;
  readonly #tilingLines: readonly string[];

  /** `files` are the kernel's file and those that it includes. */
  constructor(prototype: Prototype, tilingData: ReadonlyMap<string, Struct>, files: readonly SourceFile[]) {
    const { name } = prototype;
    this.#prototype = prototype;
    this.#needsConstantKey = files.some(({ text }) => NEEDS_CONSTANT_KEY.test(text));
    // The kernel may read its default struct above the line that registers it, so that is looked up beforehand.
    const plain = [...new Set(files.flatMap(({ text }) => argumentsOf('REGISTER_TILING_DEFAULT', text)))];
    const declared = tilingData.get(name);
    const type =
      plain.length > 1 ? '__ks_DefaultTiling' : (plain[0] ?? (declared && `::${unqualified(declared.type)}`));
    const read = type
      ? `using __ks_type_##variable = ${type}; __KS_GET_DEFAULT_TILING(variable, address, "${type.replace(/^::| /g, '')}")`
      : `static_assert(false, "${name} has no tiling data. Add REGISTER_TILING_DATA_CLASS(${name}, …) to its tiling header, or REGISTER_TILING_DEFAULT to its kernel.");`;
    this.#tilingLines = [
      ...(plain.length === 0 ? structDefinitions(tilingData.values()) : []),
      `#define GET_TILING_DATA(variable, address) ${read}`,
    ];
  }

  /** The C++ that goes before the kernel's file. */
  preludeFor(row: Row, key: bigint): string {
    return [
      ...(this.#needsConstantKey ? [`#define TILING_KEY_VAR ${key}ULL`] : []),
      '#include "kernelscope/operator_kernel.h"',
      ...this.#tilingLines,
      ...typeMacros(this.#prototype, row),
      '',
    ].join('\n');
  }
}
