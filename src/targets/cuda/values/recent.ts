import type { DType } from '../../../numeric/dtype.ts';

const KEPT = 32;

export interface Typed {
  readonly value: number;
  readonly dtype: DType;
}

/**
 * The last values that a thread got from loads and calls, with their types. A JavaScript number has no C type, so this
 * is the only way to tell the float -1 from the int -1.
 */
export class RecentValues {
  // Both are rings, written at `#next`.
  readonly #values = new Array<number>(KEPT).fill(NaN);
  readonly #dtypes = new Array<DType>(KEPT).fill('float32');
  #next = 0;
  #isFull = false;

  clear(): void {
    this.#next = 0;
    this.#isFull = false;
  }

  add(value: number, dtype: DType): void {
    const slot = this.#next++;
    this.#values[slot] = value;
    // Every load comes through here, and storing a string costs more than comparing one.
    if (this.#dtypes[slot] !== dtype) this.#dtypes[slot] = dtype;
    if (this.#next < KEPT) return;
    this.#next = 0;
    this.#isFull = true;
  }

  /** The newest one that passes `test`. */
  find(test: (value: number, dtype: DType) => boolean): Typed | undefined {
    for (let age = 1; age <= (this.#isFull ? KEPT : this.#next); age++) {
      const slot = (this.#next - age + KEPT) % KEPT;
      const value = this.#values[slot];
      const dtype = this.#dtypes[slot];
      if (test(value, dtype)) return { value, dtype };
    }
    return undefined;
  }

  /** The type that this very value had when the thread last got it. */
  typeOf(value: unknown): DType | undefined {
    return this.find((known) => Object.is(known, value))?.dtype;
  }
}
