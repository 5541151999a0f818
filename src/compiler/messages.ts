// From what Clang prints to problems on the user's lines. Our headers and the standard library's never appear.
import { LIMITS } from '../limits.ts';
import type { Dialect } from './dialect.ts';
import { normalise } from './paths.ts';
import type { Problem } from './request.ts';
import type { Place } from './unit.ts';

export interface ClangError {
  readonly message: string;
  /** Where it lies, and then where the code there was used from. */
  readonly places: Place[];
}

const MESSAGE = /^(?:(.*?):(\d+):(\d+): )?(fatal error|error|note): (.*)$/gm;

/** Notes about the overloads that did not fit are no help in finding the line. */
const isAboutUse = (note: string): boolean => !/^(candidate|expanded from|'.*' declared here)/.test(note);

export function parseErrors(printed: string): ClangError[] {
  const errors: ClangError[] = [];
  for (const [, path = '', line, column, level, message] of printed.matchAll(MESSAGE)) {
    if (level !== 'note') errors.push({ message, places: [] });
    const file = normalise(path);
    if (line && (level !== 'note' || isAboutUse(message))) {
      errors.at(-1)?.places.push({ file, line: Number(line), column: Number(column) });
    }
  }
  return errors.filter(({ message }) => !message.startsWith('too many errors'));
}

const UNKNOWN_NAME =
  /^(?:no (?:member|type|template) named|use of undeclared identifier|unknown type name|call to undeclared function) '(\w+)'(?: in (?:namespace )?'([^']+)')?/;

/** The sentence for an error that is about a vendor's name which we lack. */
export function lackingIn({ message }: ClangError, dialect: Dialect): string | undefined {
  const [, name, owner] = UNKNOWN_NAME.exec(message) ?? [];
  return name && dialect.lacking(name, owner);
}

/** A place in one of the user's files. `before` is the line's text up to there, as Clang saw it. */
interface Located {
  readonly file: string;
  readonly line: number;
  readonly before: string;
}

/** Undefined for a place in our headers or the library's. */
export type Locate = (place: Place) => Located | undefined;

const LONGEST_QUOTE = 160;

const withoutSpaces = (text: string): string => text.replace(/\s/g, '');

/** The line as the user wrote it. It has a caret, unless a macro or one of our changes lies before the place. */
function quote({ line, before }: Located, source: string): string {
  const text = (source.split('\n')[line - 1] ?? '').trim();
  if (text.length > LONGEST_QUOTE) return '';
  const skipped = withoutSpaces(before);
  const column = withoutSpaces(text).startsWith(skipped) ? [...text.matchAll(/\S/g)][skipped.length]?.index : undefined;
  return `\n${text}${column === undefined ? '' : `\n${text.slice(0, column).replace(/\S/g, ' ')}^`}`;
}

const LIMITED = /^(recursive template instantiation exceeded|bracket nesting level|#include nested too deeply)/;

/** `texts` are the user's files. */
export function problemsOf(
  errors: readonly ClangError[],
  dialect: Dialect,
  locate: Locate,
  texts: ReadonlyMap<string, string>,
): Problem[] {
  const problems = errors.slice(0, LIMITS.compileErrors).map((error): Problem => {
    const { message } = error;
    const [place, ...uses] = error.places.flatMap((each) => locate(each) ?? []);
    const other = uses.find(({ file, line }) => file !== place.file || line !== place.line);
    const lacking = lackingIn(error, dialect);
    const advice = dialect.advice(message);
    const words = message
      .replace(/\b(__ks|__2)::/g, '')
      .replaceAll('__fp16', 'half')
      .replace(/ at <source>:\d+:\d+/g, '');
    return {
      code: lacking ? 'not-modelled' : LIMITED.test(message) ? 'compiler-limit' : 'compile-error',
      message:
        (lacking ?? (advice ? `${words}. ${advice}` : words)) + (place ? quote(place, texts.get(place.file)!) : ''),
      ...(place && { file: place.file, line: place.line }),
      ...(other && { otherFile: other.file, otherLine: other.line }),
    };
  });
  // What follows a missing type is mostly its echo.
  return problems[0].code === 'not-modelled' ? problems.filter(({ code }) => code === 'not-modelled') : problems;
}
