// A run as text, printed as it happens. Results go to stdout. Problems go to stderr, as FILE:LINE for editors to follow.
import { displayText, failureOf } from '../analysis/display.ts';
import { formatBytes } from '../limits.ts';
import type { Diagnostic } from '../machine/diagnostic.ts';
import { lineKey, type SourceLine } from '../machine/source-line.ts';
import { linesOf, type Cell } from '../notebook/cells.ts';
import type { EventOf, RunEvent } from '../notebook/output.ts';
import { listOf, plural } from '../numeric/arguments.ts';
import type { Failure, Notice } from './results.ts';

/** A notebook's text stays text: it cannot send the terminal an escape sequence. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

const FAILURE_NOUNS: Record<Failure['reason'], string> = {
  error: 'error',
  diagnostic: 'error diagnostic',
  warning: 'warning',
  tolerance: 'missed tolerance',
  budget: 'unmet budget',
  fuzz: 'failing fuzz call',
  trace: 'missing trace',
  exit: 'nonzero exit code',
};

/** Where a source file is, as the report should name it, and its text if that can be read. */
export type FindSource = (name: string) => { path: string; text?: string };

export class TextReport {
  readonly #file: string;
  readonly #source: string;
  readonly #findSource: FindSource;
  readonly #results: NodeJS.WriteStream;
  #cells: readonly Cell[] = [];
  #nextCell = 0;
  #warnings = 0;
  /** Consecutive events of one type stand together, and a blank line parts the rest. */
  #previous: string | undefined;

  /** `results` takes all that is no problem. A program keeps stdout to itself. */
  constructor(
    file: string,
    source: string,
    findSource: FindSource = (path) => ({ path }),
    results: NodeJS.WriteStream = process.stdout,
  ) {
    this.#results = results;
    this.#file = file;
    this.#source = source;
    this.#findSource = findSource;
  }

  #print(text: string, group?: string, stream: NodeJS.WriteStream = this.#results): void {
    const gap = this.#previous !== undefined && this.#previous !== group;
    stream.write(`${gap ? '\n' : ''}${printable(text)}\n`);
    this.#previous = group ?? '';
  }

  #find(file: string | undefined): ReturnType<FindSource> {
    return file === undefined ? { path: this.#file, text: this.#source } : this.#findSource(file);
  }

  /** Quotes each line. One in another file than the first comes after that file's name. */
  #problem(heading: string, message: string, ...lines: Partial<SourceLine>[]): void {
    const [first = {}] = lines;
    const distinct = new Map(lines.map(({ file, line = 0 }) => [lineKey({ file, line }), { file, line }]));
    const quoted = [...distinct.values()].flatMap(({ file, line }) => {
      const { path, text = '' } = this.#find(file);
      const code = linesOf(text)[line - 1]?.trim().slice(0, 200);
      // The compiler's own messages quote their line.
      if (!code || (message.includes('\n') && message.includes(code))) return [];
      return [...(file === first.file ? [] : [`  in ${path}:`]), `${String(line).padStart(6)} | ${code}`];
    });
    const { path } = this.#find(first.file);
    const place = first.line ? `${path}:${first.line}` : path;
    this.#print([`${place}: ${heading}: ${message}`, ...quoted].join('\n'), undefined, process.stderr);
  }

  #diagnostic(
    { check, severity, code, message, file, line, otherFile, otherLine, count }: Diagnostic,
    heading: string = severity,
  ): void {
    if (severity === 'warning') this.#warnings++;
    const notes = [count && ` (${count} times)`, code && ` [${code}]`].filter(Boolean).join('');
    // The notes end the first line, since a compile error goes on to quote code with a caret under it.
    const text = code === 'compile-error' ? message.replace(/$/m, notes) : message + notes;
    this.#problem(`${heading} [${check}]`, text, { file, line }, { file: otherFile, line: otherLine });
  }

  #error({ fault, name, message, file, line }: EventOf<'error'>): void {
    if (fault) this.#diagnostic({ ...fault, file, line }, name);
    else this.#problem(name, message, { file, line });
  }

  /** Prose is left out, but for its headings, which say what the figures below are about. */
  #headingsBefore(cell: number): void {
    for (const { kind, text } of this.#cells.slice(this.#nextCell, cell)) {
      if (kind === 'markdown')
        text
          .replace(/^```[^]*?^```/gm, '')
          .match(/^#{1,6} .*/gm)
          ?.forEach((heading) => this.#print(heading.replace(/\\(?=[\W_])/g, '')));
    }
    this.#nextCell = cell;
  }

  add(event: RunEvent): void {
    if (event.type === 'cells') this.#cells = event.cells;
    else if (event.type === 'cell-start') this.#headingsBefore(event.cell);
    else if (event.type === 'control') this.#print(`${event.control.label} = ${event.control.value}`, 'control');
    else if (event.type === 'log')
      this.#print(event.text, 'log', event.level === 'log' ? process.stdout : process.stderr);
    else if (event.type === 'saved') this.#print(`saved ${event.name} (${formatBytes(event.bytes.length)})`, 'saved');
    else if (event.type === 'diagnostic') this.#diagnostic(event.diagnostic);
    else if (event.type === 'error') this.#error(event);
    else if (event.type === 'display') {
      this.#print(displayText(event.display));
      const failure = failureOf(event.display);
      if (failure) this.#problem('failed', failure, event);
    }
  }

  notice({ file, message, line }: Notice): void {
    this.#print(`${this.#file}${line ? `:${line}` : ''}: note: ${file}: ${message}`, 'notice', process.stderr);
  }

  finish(failures: readonly Failure[]): void {
    for (const { reason, message } of failures)
      if (reason === 'trace' || reason === 'exit') this.#problem('error', message);
    const counts = Object.entries(FAILURE_NOUNS).flatMap(([reason, noun]) => {
      const { length } = failures.filter((failure) => failure.reason === reason);
      return length > 0 ? [plural(length, noun)] : [];
    });
    const passed = this.#warnings > 0 ? `ok, with ${plural(this.#warnings, 'warning')}` : 'ok';
    this.#print(`${this.#file}: ${counts.length > 0 ? `FAILED with ${listOf(counts, 'and')}` : passed}`);
  }
}
