// From what Clang prints to problems on the user's lines. Our headers and the standard library's never appear.
import type { Dialect } from './dialect.ts';
import { normalise } from './paths.ts';
import type { Problem } from './request.ts';
import type { SourceText } from './source-text.ts';

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface ClangError {
  readonly message: string;
  /** Where in the user's files it lies, and then where the code there was used from. */
  readonly places: Place[];
}

const MESSAGE = /^(?:(.*?):(\d+):(\d+): )?(fatal error|error|note): (.*)$/gm;

/** Notes about the overloads that did not fit are no help in finding the line. */
const isAboutUse = (note: string): boolean => !/^(candidate|expanded from|'.*' declared here)/.test(note);

export function parseErrors(printed: string, isUsers: (file: string) => boolean): ClangError[] {
  const errors: ClangError[] = [];
  for (const [, path = '', line, column, level, message] of printed.matchAll(MESSAGE)) {
    if (level !== 'note') errors.push({ message, places: [] });
    const file = normalise(path);
    if (isUsers(file) && (level !== 'note' || isAboutUse(message))) {
      errors.at(-1)?.places.push({ file, line: Number(line), column: Number(column) });
    }
  }
  return errors.filter(({ message }) => !message.startsWith('too many errors'));
}

const UNKNOWN_NAME =
  /^(?:no (?:member|type|template) named|use of undeclared identifier|unknown type name) '(\w+)'(?: in (?:namespace )?'([^']+)')?/;

/** The sentence for an error that is about a vendor's name which we lack. */
export function lackingIn({ message }: ClangError, dialect: Dialect): string | undefined {
  const [, name, owner] = UNKNOWN_NAME.exec(message) ?? [];
  return name && dialect.lacking(name, owner);
}

const LONGEST_QUOTE = 160;

/** The line as the user wrote it. It has a caret if our changes to it have not moved the column. */
function quote({ line, column }: Place, written: SourceText, compiled: SourceText): string {
  const text = written.line(line);
  const before = compiled.before(line, column);
  if (text.length > LONGEST_QUOTE) return '';
  const indent = text.length - text.trimStart().length;
  const caret = text.startsWith(before) ? `\n${before.slice(indent).replace(/\S/g, ' ')}^` : '';
  return `\n${text.slice(indent)}${caret}`;
}

const LIMITED = /^(recursive template instantiation exceeded|bracket nesting level|#include nested too deeply)/;

export function problemOf(
  error: ClangError,
  dialect: Dialect,
  textsOf: (file: string) => [written: SourceText, compiled: SourceText],
): Problem {
  const { message, places } = error;
  const [place] = places;
  const other = places.find(({ file, line }) => file !== place.file || line !== place.line);
  const lacking = lackingIn(error, dialect);
  const advice = dialect.advice(message);
  const words = message.replace(/\b(__ks|__2)::/g, '').replaceAll('__fp16', 'half');
  return {
    code: lacking ? 'not-modelled' : LIMITED.test(message) ? 'compiler-limit' : 'compile-error',
    message:
      (lacking ?? (advice ? `${words}. ${advice}` : words)) + (place ? quote(place, ...textsOf(place.file)) : ''),
    ...(place && { file: place.file, line: place.line }),
    ...(other && { otherFile: other.file, otherLine: other.line }),
  };
}
