// The starter notebook for an operator project, from the inputs and attributes that its OpDef lists.
import { type DType, DTYPES, isFloat } from '../../numeric/dtype.ts';
import { key, quote } from '../../numeric/literals.ts';
import { bracketed, splitList } from './cpp.ts';
import { ASCEND_NAMES, createNamer, notebookOf, objectOf, randomTensor } from './typescript.ts';

const NO_INPUTS = '// No inputs could be read from the OpDef. List its tensors here, in order.';

const OTHER_SHAPES = [
  '// %% [markdown]',
  '// ## Other shapes',
  '// Narrow the ranges to the shapes that the operator is meant to take,',
  '// as with `range(16, 4096, { multipleOf: 16 })`. A shape that it',
  '// refuses counts as a failure.',
  '',
  '// %%',
];

/** Each call of `method` in the OpDef: its name, and the calls chained to it. */
function entriesOf(method: string, definition: string): { name: string; chain: string }[] {
  const calls = definition.matchAll(new RegExp(`(?<![.\\w])${method}\\s*\\(\\s*"([^"\\n]+)"\\s*\\)([^;]*)`, 'g'));
  return Array.from(calls, ([, name, chain]) => ({ name, chain }));
}

/** `DT_FLOAT16` is 'float16', and so on. */
function dtypeNamed(name: string | undefined): DType | undefined {
  const special: Record<string, DType> = { FLOAT: 'float32', DOUBLE: 'float64', BF16: 'bfloat16', BOOL: 'uint8' };
  return name === undefined ? undefined : (special[name] ?? DTYPES.find((dtype) => dtype === name.toLowerCase()));
}

interface Types {
  /** For each input. */
  first: string[];
  /** The inputs that can change type together, and the types that they then take, starting with the first. */
  changing: number[];
  dtypes: DType[];
  /** How many of the OpDef's rows that leaves out. */
  untried: number;
}

/** An OpDef lists its types in rows: the nth type of each input goes with the nth of the others. */
function chooseTypes(lists: readonly string[][]): Types {
  const all = (lists[0] ?? []).map((_, n) => lists.map((list) => list[n] ?? list[0]));
  const rows = [...new Map(all.map((row) => [String(row), row])).values()];
  const usable = rows.filter((row) => row.every(dtypeNamed));
  const startsWithFloat = ([type]: string[]): boolean => isFloat(dtypeNamed(type)!);
  const first = usable.find(startsWithFloat) ?? usable[0] ?? [];
  const changing = [...first.keys()].filter((n) => first[n] === first[0]);
  const followsFirst = (row: string[]): boolean =>
    row.every((type, n) => type === (changing.includes(n) ? row[0] : first[n]));
  const dtypes = usable.filter((row) => startsWithFloat(row) && followsFirst(row)).map(([type]) => dtypeNamed(type)!);
  const isChoice = dtypes.length > 1;
  return { first, changing: isChoice ? changing : [], dtypes, untried: rows.length - Math.max(1, dtypes.length) };
}

function numberIn(literal: string): string | undefined {
  const value = Number(literal.replace(/(?<=[\d.])[ful]+$/i, ''));
  return literal !== '' && Number.isFinite(value) ? String(value) : undefined;
}

/** Its default where that is a literal, and otherwise some value of its type. */
function attributeValue(chain: string): string {
  const typed = /\.\s*(List)?(List)?(Int|Float|Bool|String)\s*\(/.exec(chain);
  if (!typed) return '1';
  const [call, isList, isNested, type] = typed;
  const given = bracketed(chain, typed.index + call.length - 1).trim();
  const scalar = (literal: string): string => {
    if (type === 'String') return quote(/^"(.*)"$/.exec(literal)?.[1] ?? '');
    if (type === 'Bool') return String(literal === 'true');
    return numberIn(literal) ?? (type === 'Int' ? '0' : '1');
  };
  if (!isList) return scalar(given);
  if (isNested) return '[]';
  return `[${(given.startsWith('{') ? splitList(bracketed(given, 0)) : ['']).map(scalar).join(', ')}]`;
}

/** `code` is all of op_host, with no comments. */
export function operatorNotebook(folder: string, code: string): string {
  const heads = [...code.matchAll(/\b(?:class|struct)\s+(\w+)\s*:\s*public\s+(?:\w+::)*OpDef\s*\{/g)];
  const head = heads.at(0);
  const [own, ...others] = new Set(heads.map(([, name]) => name));
  const definition = head ? bracketed(code, head.index + head[0].length - 1) : '';
  const inputs = entriesOf('Input', definition);
  const types = chooseTypes(inputs.map(({ chain }) => chain.match(/(?<=\bDT_)\w+/g) ?? ['FLOAT16']));
  const { first, changing, dtypes, untried } = types;
  const attributes = entriesOf('Attr', definition).map(({ name, chain }) => `${key(name)}: ${attributeValue(chain)}`);

  const nameFor = createNamer(ASCEND_NAMES);
  const names = inputs.map(({ name }) => nameFor(name));
  const lines = inputs.map(({ chain }, n) => {
    const dtype = dtypeNamed(first[n]) ?? 'float16';
    const fixed = randomTensor('shape', dtype, n, first[n] === 'BOOL' ? 2 : undefined);
    const value = changing.includes(n) ? fixed.replace(quote(dtype), 'dtype') : fixed;
    return `const ${names[n]} = ${value};${/\.\s*ParamType\s*\(\s*OPTIONAL/.test(chain) ? ' // Optional.' : ''}`;
  });
  const guesses = `// Guesses: the shapes, the values${attributes.length > 0 ? ', and attributes with no default' : ''}.`;
  const options = attributes.length > 0 ? `, ${objectOf([`attributes: ${objectOf(attributes)}`])}` : '';
  const body = [
    ...(inputs.length > 0 ? [guesses, 'const shape = [rows, cols];'] : [NO_INPUTS]),
    ...(inputs.length > 1 ? ['// With one seed, two inputs would be equal.'] : []),
    ...lines,
    `const run = await op.run([${names.join(', ')}]${options});`,
    '// To check the values too, return { run, expected }.',
    'return { run };',
  ];
  const choices = dtypes.map(quote);
  const parameters = [
    { name: 'rows', type: 'number', example: '8', tried: 'range(1, 32)' },
    { name: 'cols', type: 'number', example: '2048', tried: 'range(1, 4096)' },
    { name: 'dtype', type: choices.join(' | '), example: choices[0], tried: `[${choices.join(', ')}]` },
  ].slice(0, changing.length > 0 ? 3 : 2);
  const fieldsOf = (part: 'type' | 'example' | 'tried'): string =>
    objectOf(parameters.map((parameter) => `${parameter.name}: ${parameter[part]}`));
  const fuzzing = [
    ...OTHER_SHAPES,
    ...(untried > 0 ? [`// This leaves out ${untried} of the OpDef's combinations of types.`] : []),
    `await fuzz(${fieldsOf('tried')}, attempt);`,
  ];

  return notebookOf(
    'ascendc',
    own ?? folder,
    [
      'This runs the project’s own tiling function and then its kernel. The inputs',
      'follow its OpDef, but their shapes are guesses: set them to what it expects.',
    ],
    [
      ...(others.length > 0 ? [`// The project also has ${others.slice(0, 8).join(', ')}.`] : []),
      `const op = await loadOperator(${quote(folder)}${others.length > 0 ? `, { operator: ${quote(own)} }` : ''});`,
      '',
      `type Case = ${fieldsOf('type')};`,
      '',
      `async function attempt({ ${parameters.map(({ name }) => name).join(', ')} }: Case) {`,
      ...body.map((line) => `  ${line.replaceAll('\n', '\n  ')}`),
      '}',
      '',
      `const { run } = await attempt(${fieldsOf('example')});`,
      'show(run);',
      'show(run.outputs);',
      'timeline(run);',
      ...(inputs.length > 0 ? ['', ...fuzzing] : []),
    ],
  );
}
