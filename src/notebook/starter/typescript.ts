// Pieces of a starter notebook's text. Names come from the user's files, so each is quoted or escaped.
import { type DType, isFloat } from '../../numeric/dtype.ts';
import type { Target } from './target.ts';

/** Text that stays inside one `//` comment. */
export const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

/** The words that a C++ name may be, and a notebook's constant may not. */
const TAKEN = `arguments await debugger eval export extends finally function implements import in instanceof interface
  let null package super typeof undefined var with yield compare compile console device empty kernel launch randn run
  show tensor timeline uniform workspace zeros`.split(/\s+/);

/** The names that the notebooks for Ascend use themselves. */
export const ASCEND_NAMES = ['cols', 'dtype', 'expected', 'length', 'loadOperator', 'numBlocks', 'op', 'rows', 'shape'];

/** Gives each name a constant of its own, which is none of the notebook's `own`. */
export function createNamer(own: readonly string[]): (wanted: string) => string {
  const taken = new Set([...TAKEN, ...own]);
  return (wanted) => {
    let name = wanted.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_');
    while (taken.has(name)) name += '_';
    taken.add(name);
    return name;
  };
}

/** Whole numbers stay small and are never negative, since they may be indices. Each input gets its own seed. */
export function randomTensor(shape: string, dtype: DType, seed: number, wholeBelow: number = 8): string {
  const options = [...(isFloat(dtype) ? [] : [`high: ${wholeBelow}`]), ...(seed > 0 ? [`seed: ${seed}`] : [])];
  const last = options.length > 0 ? `, { ${options.join(', ')} }` : '';
  return `${isFloat(dtype) ? 'randn' : 'uniform'}(${shape}, '${dtype}'${last})`;
}

/** An object with a field to a line, or all on one line where that is short. */
export function objectOf(fields: readonly string[]): string {
  const short = `{ ${fields.join(', ')} }`;
  if (short.length <= 40 && !short.includes('\n')) return fields.length > 0 ? short : '{}';
  return `{\n${fields.map((field) => `  ${field.replaceAll('\n', '\n  ')},\n`).join('')}}`;
}

export const guessedLaunch = (kernel: string): string[] => [
  `This launches \`${kernel}\`. Its arguments are guesses from its signature:`,
  'set them to what it expects before you trust a finding.',
];

export const SHOW_OUTPUTS = ['// To check the values, import compare: compare(run, expected).', 'show(run.outputs);'];

const CORE = ['empty', 'fuzz', 'randn', 'range', 'show', 'tensor', 'timeline', 'uniform', 'workspace', 'zeros'];
const OF_TARGETS = ['at', 'compile', 'launch', 'loadOperator', 'MultiCoreMatmulTiling', 'runProgram'];

/** A heading with a few lines of Markdown, then the code, which imports what it calls. */
export function notebookOf(target: Target, title: string, prose: readonly string[], code: readonly string[]): string {
  const body = code.join('\n');
  const called = new Set(body.replace(/^\s*\/\/.*/gm, '').match(/\w+(?=\()/g));
  const importOf = (names: string[], module: string): string =>
    `import { ${names.filter((name) => called.has(name)).join(', ')} } from '${module}';`;
  return [
    '// %% [markdown]',
    `// # ${oneLine(title).replace(/[\\`*[\]<>$&]/g, '\\$&')}`,
    ...prose.map((line) => `// ${oneLine(line)}`.trimEnd()),
    '',
    '// %%',
    importOf(CORE, 'kernelscope'),
    importOf(OF_TARGETS, `kernelscope/${target}`),
    '',
    `${body}\n`,
  ].join('\n');
}
