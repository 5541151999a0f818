import { tokenise, type Token } from './tokens.ts';

/** One file as the compiler is given it, with the means to find a place that Clang names. */
export class SourceText {
  readonly text: string;
  /** Those outside directives. */
  readonly tokens: readonly Token[];
  readonly #lineStarts: readonly number[];
  #statements: readonly number[] | undefined;

  constructor(text: string) {
    this.text = text;
    this.tokens = tokenise(text).filter(({ directive }) => directive === undefined);
    this.#lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  }

  /** Lines count from 1. */
  line(line: number): string {
    return this.text.slice(this.#lineStarts[line - 1] ?? Infinity, this.#lineStarts[line]).trimEnd();
  }

  /** The line's text before a column. Clang's columns count UTF-8 bytes, from 1. */
  before(line: number, column: number): string {
    const bytes = new TextEncoder().encode(this.line(line).slice(0, column));
    return new TextDecoder().decode(bytes.subarray(0, Math.max(0, column - 1)));
  }

  /** The index of the first token that ends after this place. */
  tokenAt(line: number, column: number): number {
    const offset = (this.#lineStarts[line - 1] ?? Infinity) + this.before(line, column).length;
    let [low, high] = [0, this.tokens.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.tokens[middle].end > offset) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** A number that the tokens of one statement share. */
  statementOf(token: number): number {
    let [statement, depth] = [0, 0];
    this.#statements ??= this.tokens.map(({ text }, at) => {
      const own = statement;
      depth += text === '(' ? 1 : text === ')' ? -1 : 0;
      if (text === ';' || (depth === 0 && (text === '{' || text === '}'))) statement = at + 1;
      return own;
    });
    return this.#statements[token] ?? token;
  }
}
