// What a target can learn about a kernel before it runs. Each mark is a few words:
// - the text of an `annotate` attribute on the kernel, or on a function that it reaches;
// - "calls NAME" for each call into the simulator that it reaches;
// - "TEXT NUMBER" for each `__ks::mark(TEXT, NUMBER)` that it reaches;
// - "TEXT NAME" for an `annotate` attribute on its parameter NAME.
// The pass adds "polls" for a kernel with a loop that `polls.ts` has found.
import type { CallGraph } from './call-graph.ts';
import { parseCall, valueOf, type IrFunction, type IrModule } from './syntax.ts';

/** `__ks::call` and its kin, such as `__ks::callAndWait`. */
const SIMULATOR_CALL = /^@_ZN4__ks\d+call/;
const MARK = /^@_ZN4__ks4markE/;
const VARIABLE_ANNOTATION = /^@llvm\.var\.annotation/;

export class Marks {
  readonly #module: IrModule;
  readonly #graph: CallGraph;
  readonly #strings: ReadonlyMap<string, string>;
  readonly #annotations: ReadonlyMap<string, readonly string[]>;
  readonly #own = new Map<string, readonly string[]>();

  constructor(
    module: IrModule,
    graph: CallGraph,
    strings: ReadonlyMap<string, string>,
    annotations: ReadonlyMap<string, readonly string[]>,
  ) {
    this.#module = module;
    this.#graph = graph;
    this.#strings = strings;
    this.#annotations = annotations;
  }

  /** The marks of these functions, and of all that they reach. */
  reachedFrom(names: Iterable<string>): Set<string> {
    return new Set([...this.#graph.reachedFrom(names)].flatMap((name) => this.#ownMarks(name)));
  }

  /** The marks that one instruction makes by itself. */
  #ofInstruction(text: string): string[] {
    const call = /@(?:_ZN4__ks|llvm\.var)/.test(text) ? parseCall(text) : undefined;
    if (!call) return [];
    const [first, second] = call.args.map((arg) => valueOf(arg) ?? '');
    if (SIMULATOR_CALL.test(call.callee)) return this.#strings.has(first) ? [`calls ${this.#strings.get(first)}`] : [];
    if (MARK.test(call.callee)) return [`${this.#strings.get(first)} ${second}`];
    if (VARIABLE_ANNOTATION.test(call.callee))
      return [`${this.#strings.get(second)} ${first.replace(/^%|\.addr$/g, '')}`];
    return [];
  }

  #ownMarks(name: string): readonly string[] {
    if (!this.#own.has(name)) {
      const body: IrFunction['body'] = this.#module.functions.get(name)?.body ?? [];
      const annotated = (this.#annotations.get(name) ?? []).filter((mark) => mark !== 'kernel');
      this.#own.set(name, [...annotated, ...body.flatMap(({ text }) => this.#ofInstruction(text))]);
    }
    return this.#own.get(name)!;
  }
}
