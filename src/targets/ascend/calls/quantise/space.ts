// What this group's calls share: their temporary space, and operands that are cut into rows.
import { partOf, rows, viewOf, widthOf, type ElementType, type View } from '../../../../machine/view.ts';
import { chunkOf, registerSpace, temporarySpace, tooLittleSpace, type Caller } from '../../ascendc/temporary-space.ts';
import { runSteps } from '../library-steps.ts';

/** Stands in for UB on the chips that work in registers, and so need none. */
const REGISTER_BYTES = 2 ** 22;

/** A call's temporary space. It remembers what is taken from it, and that is uninitialised after `run`. */
export class TemporarySpace {
  readonly bytes: number;
  readonly #call: Caller;
  readonly #all: View;
  readonly #taken: View[] = [];

  constructor(call: Caller, operands: Record<string, View>) {
    this.#call = call;
    this.#all = call.block.profile.libraryInRegisters
      ? registerSpace(call, REGISTER_BYTES)
      : temporarySpace(call, operands);
    this.bytes = this.#all.count;
  }

  require(bytes: number): void {
    if (bytes > this.bytes) throw tooLittleSpace(this.#call, this.#all, bytes);
  }

  /** How many elements a chunk has, in multiples of 32, when each takes `bytesEach` after `reserved` bytes. */
  chunk(bytesEach: number, reserved: number = 0): number {
    return chunkOf(this.#call, this.#all, bytesEach, reserved);
  }

  /** `count` elements from byte `at` on. */
  take(at: number, dtype: ElementType, count: number): View {
    const view = viewOf(this.#all.memory, this.#all.address + at, dtype, count);
    this.#taken.push(view);
    return view;
  }

  run(steps: () => void): void {
    const { block, name } = this.#call;
    if (!block.runs('vector', name)) return;
    runSteps(this.#call, {}, () => {
      steps();
      return this.#taken;
    });
  }
}

/** `length` elements from `first` on, in each of `height` rows that lie `pitch` elements apart. A pitch of 0 repeats one row. */
export function strip(view: View, first: number, length: number, height: number, pitch: number): View {
  return { ...partOf(view, first, length * height), layout: rows(length, pitch * widthOf(view.dtype)) };
}
