// What a core remembers of its instructions in a launch that computes no values. It is just enough for scalar code to
// wait as it otherwise would, and to be told when it reads something that was never computed.
import type { Operands } from './instruction.ts';
import type { Memory } from './memory.ts';
import { endOf, type View } from './view.ts';

/** Instructions further back than this have almost always ended. */
const KEPT = 64;

const holds = (view: View, memory: Memory, address: number): boolean =>
  view.memory === memory && view.address <= address && address < endOf(view);

export class SkippedWork {
  /** The memories that any core's instructions would have written. */
  readonly #outdated: Set<Memory>;
  /** Three rings, by the number of the instruction. */
  readonly #operands: Operands[] = [];
  readonly #pipes = new Uint8Array(KEPT);
  readonly #events = new Int32Array(KEPT);
  #count = 0;

  constructor(outdated: Set<Memory>) {
    this.#outdated = outdated;
  }

  add(operands: Operands, pipe: number, event: number): void {
    const at = this.#count++ % KEPT;
    this.#operands[at] = operands;
    this.#pipes[at] = pipe;
    this.#events[at] = event;
    this.#outdated.add(operands.dst.memory);
  }

  /** Visits the recent instructions that a scalar access to this address has to follow. */
  forEachBefore(
    kind: 'read' | 'write',
    memory: Memory,
    address: number,
    visit: (pipe: number, event: number) => void,
  ): void {
    this.#operands.forEach(({ dst, sources }, at) => {
      const isRead = kind === 'write' && sources.some((source) => holds(source, memory, address));
      if (isRead || holds(dst, memory, address)) visit(this.#pipes[at], this.#events[at]);
    });
  }
}
