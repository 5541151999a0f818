import { splitCells } from '../../notebook/cells.ts';
import { type DType, DTYPES } from '../../numeric/dtype.ts';

export interface LoadRequest {
  /** An expression that begins with `load` or `loadAll`. */
  call: string;
  /** The file's or the tensor's name, after which the variable is named. */
  name: string;
}

const IMPORT = /^import\b[^'"]*['"][^'"\n]*['"].*$/gm;
const CORE_IMPORT = /^(import\s*\{\s*)([^{}]*\}\s*from\s*['"]kernelscope['"])/m;

const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let load loadAll new null package private protected
  public return static super switch this throw true try typeof undefined var void while with yield`.split(/\s+/),
);

/** "input_x" becomes inputX, or inputX2 where the source already has that word. */
function variableFor(text: string, source: string): string {
  const [first = 'data', ...rest] = text.match(/[\p{L}\p{Nd}]+/gu) ?? [];
  const camel = [
    first[0].toLowerCase() + first.slice(1),
    ...rest.map((word) => word[0].toUpperCase() + word.slice(1)),
  ].join('');
  const base = /^\p{L}/u.test(camel) ? camel : `data${camel}`;
  const code = source.replace(/\/\/.*|'[^'\n]*'/g, '');
  const taken = new Set(code.match(/[\p{L}\p{Nd}_$]+/gu));
  let name = base;
  for (let count = 2; taken.has(name) || RESERVED.has(name); count++) name = `${base}${count}`;
  return name;
}

/** The dtype that the notebook's own call gives for a file, if it is written out there. */
export function dtypeInSource(source: string, file: string): DType | undefined {
  const calls = source
    .replace(/^\s*\/\/.*/gm, '')
    .matchAll(/\bload\(\s*(['"`])((?:\\.|(?!\1)[^\\\n])*)\1\s*,\s*\{([^{}]*)\}/g);
  const options = [...calls].find(([, , name]) => name.replace(/\\(.)/g, '$1') === file)?.[3];
  const dtype = /\bdtype['"]?\s*:\s*['"`](\w+)/.exec(options ?? '')?.[1];
  return DTYPES.find((known) => known === dtype);
}

/** The source with a line that loads a file, placed after the imports so that every cell can use it, and its import. */
export function withLoadCall(source: string, { call, name }: LoadRequest): { source: string; line: number } {
  const reader = call.startsWith('loadAll') ? 'loadAll' : 'load';
  const statement = `const ${variableFor(name.replace(/\.(np[yz]|bin|raw|dat|json|[ct]sv|txt)$/i, ''), source)} = ${call};`;

  const names = CORE_IMPORT.exec(source)?.[2];
  const isImported = new RegExp(`^import\\s*\\{[^{}]*\\b${reader}\\s*(,[^{}]*)?\\}`, 'm').test(source);
  const text = names && !isImported ? source.replace(CORE_IMPORT, `$1${reader}, $2`) : source;
  const added = names || isImported ? [statement] : [`import { ${reader} } from 'kernelscope';`, '', statement];

  const lines = text.split('\n');
  const lastImport = [...text.matchAll(IMPORT)].at(-1);
  let at: number;
  if (lastImport) {
    at = text.slice(0, lastImport.index + lastImport[0].length).split('\n').length;
    if (added.length === 1 && lines[at] === '') at++;
  } else {
    const firstLine = splitCells(text).find((cell) => cell.kind === 'code')?.firstLine ?? lines.length + 1;
    at = /^\s*\/\/\s*%%/.test(lines[firstLine - 1] ?? '') ? firstLine : firstLine - 1;
  }
  lines.splice(at, 0, ...added);
  return { source: lines.join('\n'), line: at + added.length };
}
