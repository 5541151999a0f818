// Which brackets are open at a point in the source, and which of them the author has most likely forgotten to close.

export const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
export const isCloser = (text: string): boolean => Object.values(CLOSERS).includes(text);

export interface Bracket {
  text: string;
  line: number;
  /** The indentation of the line that the bracket's statement or list item starts on. */
  indent: number;
  /** Nothing follows it on its line. */
  endsLine?: boolean;
}

/**
 * A parser notices a missing `}` only much later, because each later `}` closes the block before the one it was meant
 * for. Indentation shows it sooner: the code returns to the level of a bracket's own line while that is still open.
 */
export class OpenBrackets {
  /** The first bracket that was still open when the indentation said that it had ended. */
  outdented?: Bracket;
  readonly #stack: Bracket[] = [];
  #indent: number = 0;
  #lastToken: string = '';

  get innermost(): Bracket | undefined {
    return this.#stack.at(-1);
  }

  /** The innermost bracket, if this is a place to close it. One that ends its line is closed at its own indentation. */
  get due(): Bracket | undefined {
    const open = this.innermost;
    return open?.endsLine && this.#indent > open.indent ? undefined : open;
  }

  /** Takes a line's first token, before `add` does. */
  startLine(text: string, indent: number): void {
    this.#indent = indent;
    const open = this.innermost;
    if (open?.text === this.#lastToken) open.endsLine = true;
    if (open && (isCloser(text) ? indent < open.indent : indent <= open.indent)) this.outdented ??= open;
  }

  add(text: string, line: number): void {
    this.#lastToken = text;
    if (Object.hasOwn(CLOSERS, text)) this.#stack.push({ text, line, indent: this.#indent });
    // After parameters that run over several lines, the body's `{` belongs to the line where they began.
    else if (isCloser(text)) this.#indent = Math.min(this.#indent, this.#stack.pop()?.indent ?? 0);
  }
}
