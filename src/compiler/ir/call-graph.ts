// Which functions of a module use which.
import { calleeOf, GLOBALS, type Instruction, type IrModule } from './syntax.ts';

export interface Use {
  readonly user: string;
  readonly instruction: Instruction;
  /** False where the function's address is taken. */
  readonly isCall: boolean;
}

export class CallGraph {
  readonly #used = new Map<string, Set<string>>();
  readonly #uses = new Map<string, Use[]>();

  constructor({ functions }: IrModule) {
    for (const { name: user, body } of functions.values()) {
      const used = new Set<string>();
      this.#used.set(user, used);
      for (const instruction of body) {
        for (const name of instruction.text.match(GLOBALS) ?? []) {
          const use = { user, instruction, isCall: calleeOf(instruction.text) === name };
          if (!this.#uses.get(name)?.push(use)) this.#uses.set(name, [use]);
          used.add(name);
        }
      }
    }
  }

  usesOf(name: string): readonly Use[] {
    return this.#uses.get(name) ?? [];
  }

  /** These functions, and all that they use, however indirectly. */
  reachedFrom(names: Iterable<string>): Set<string> {
    const reached = new Set(names);
    for (const name of reached) for (const next of this.#used.get(name) ?? []) reached.add(next);
    return reached;
  }

  /** Whether a function can come to use itself. */
  isRecursive(name: string): boolean {
    return this.reachedFrom(this.#used.get(name) ?? []).has(name);
  }
}
