// What a run's thread is doing, in shared memory, so that a timeout can say it though the thread never answers.
import { ambient } from '../machine/ambient.ts';
import { positionOf, type Site } from '../machine/site.ts';

/** The memory starts with these 32-bit fields, and the file's name follows them in UTF-8. */
const [LINE, NAME_BYTES, BUILDS] = [0, 1, 2];
const FIELDS = 3;
const MOST_NAME_BYTES = 4096;

export class RunningLine {
  readonly memory: SharedArrayBuffer;
  readonly #fields: Int32Array;
  readonly #name: Buffer;

  constructor(memory: SharedArrayBuffer = new SharedArrayBuffer(4 * FIELDS + MOST_NAME_BYTES)) {
    this.memory = memory;
    this.#fields = new Int32Array(memory, 0, FIELDS);
    this.#name = Buffer.from(memory, 4 * FIELDS);
  }

  /** In the run's thread: notes each site from now on. */
  follow(): void {
    let current = ambient.site;
    let currentFile: string | undefined;
    const set = (site: Site): void => {
      const { file, line } = positionOf((current = site));
      this.#fields[LINE] = line;
      if (file !== currentFile) this.#fields[NAME_BYTES] = this.#name.write((currentFile = file) ?? '');
    };
    Object.defineProperty(ambient, 'site', { get: () => current, set });
  }

  /** In the run's thread: notes that it waits for the compiler. */
  whileCompiling<Result>(build: Promise<Result>): Promise<Result> {
    this.#fields[BUILDS]++;
    return build.finally(() => this.#fields[BUILDS]--);
  }

  read(): { file?: string; line?: number; isCompiling: boolean } {
    const file = this.#name.toString('utf8', 0, this.#fields[NAME_BYTES]) || undefined;
    return { file, line: this.#fields[LINE] || undefined, isCompiling: this.#fields[BUILDS] > 0 };
  }
}
