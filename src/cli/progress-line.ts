// A terminal's last line shows how far a sweep or a long launch has come. A file or a pipe gets none of it.
import { formatProgress } from '../analysis/words.ts';
import type { Progress } from '../api/host.ts';
import { printable } from './text.ts';

const ERASE_LINE = '\r\x1b[K';

export class ProgressLine {
  readonly #stream: NodeJS.WriteStream;
  #isShown = false;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  show(progress: Progress): void {
    if (!this.#stream.isTTY) return;
    // A line that wraps cannot be erased. Some characters take two columns.
    const columns = this.#stream.columns || 80;
    const line = printable(formatProgress(progress)).replace(/\s/g, ' ');
    const fits = /^[ -~]*$/.test(line) ? columns - 1 : (columns >> 1) - 1;
    this.#stream.write(ERASE_LINE + line.slice(-fits));
    this.#isShown = true;
  }

  /** Call it before anything else is printed. */
  erase(): void {
    if (this.#isShown) this.#stream.write(ERASE_LINE);
    this.#isShown = false;
  }
}
