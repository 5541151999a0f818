// TypeScript to a JavaScript syntax tree with the same line numbers.
import { parse, type Comment, type Program } from 'acorn';
import { CompileError } from './failure.ts';
import { checkImportLists } from './import-lists.ts';
import { stripTypes, type ParserError } from './strip-types.ts';
import { syntaxError } from './syntax-error.ts';

export interface Parsed {
  /** The source without its types. */
  code: string;
  program: Program;
  /** Whether a line lies between top-level statements, where a cell mark counts. */
  isBetweenStatements(line: number): boolean;
}

function parsing<T>(text: string, read: (text: string) => T, hasColumns: boolean): T {
  try {
    return read(text);
  } catch (error) {
    throw syntaxError(error as ParserError, text, hasColumns);
  }
}

/** sucrase takes a namespace for a type, and would drop its code in silence. */
function refuseNamespaces(source: string, code: string): void {
  const kept = code.split('\n');
  const index = source
    .split('\n')
    .findIndex((text, at) => /^\s*(?:export )?namespace [\w.]+\s*\{/.test(text) && !kept[at]?.includes('namespace'));
  if (index >= 0) throw new CompileError('A notebook cannot have a namespace. Move its contents out of it.', index + 1);
}

/** Lines inside an interface or type: they leave nothing in the code, so they are found by their open braces. */
function linesInsideTypes(source: string, code: string): number[] {
  const kept = code.split('\n');
  const inside: number[] = [];
  let depth = 0;
  source.split('\n').forEach((text, index) => {
    if (kept[index]?.trim()) depth = 0;
    else {
      if (depth > 0) inside.push(index + 1);
      for (const [brace] of text.replace(/\/\/.*/, '').matchAll(/[{}]/g)) depth += brace === '{' ? 1 : -1;
    }
  });
  return inside;
}

export function parseNotebook(original: string): Parsed {
  // Editors end lines at CR and LF only; JavaScript also does at U+2028 and U+2029, which would shift every later line.
  const source = original
    .replace(/\r\n?/g, '\n')
    .replace(/^\uFEFF?(#!)?/, (_, hashbang) => (hashbang ? '//' : ''))
    .replace(/[\u2028\u2029]/g, (separator) => `\\u${separator.charCodeAt(0).toString(16)}`);
  parsing(source, checkImportLists, true);
  const code = parsing(source, stripTypes, true);
  refuseNamespaces(source, code);
  const comments: Comment[] = [];
  // sucrase passes over early errors, such as a name declared twice. Its output has moved the columns.
  const program = parsing(
    code,
    (text) => parse(text, { ecmaVersion: 'latest', sourceType: 'module', locations: true, onComment: comments }),
    false,
  );
  const inside = new Set(linesInsideTypes(source, code));
  for (const { loc } of [...program.body, ...comments]) {
    for (let line = loc!.start.line + 1; line <= loc!.end.line; line++) inside.add(line);
  }
  return { code, program, isBetweenStatements: (line) => !inside.has(line) };
}
