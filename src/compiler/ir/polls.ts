// Finds the loops in which a kernel may be waiting for another core's write, and lets it pause there. Such a loop reads
// device memory, and no counter decides when it ends.
import type { CallGraph } from './call-graph.ts';
import { exitsOf, Flow, sourcesOf, type Block, type Loop, type Node } from './flow.ts';
import type { Marks } from './marks.ts';
import { calleeOf, type IrFunction, type IrModule } from './syntax.ts';
import { canWaitIn, WAIT } from './waits.ts';

/** `runtime/process.ts` passes both on to the target, with a number for the loop. */
const [PASS, LEAVE] = ['@__ks_pollPass', '@__ks_pollLeave'];

/** The marks of a header's function that reads one element of device memory. */
const READS = ['calls GetValue', 'calls elementAddress', 'calls ReadGmByPassDCache'];
const CLEANS = ['calls DataCacheCleanAndInvalid'];

/** What a value is computed from, as far back as the loads and calls. */
function inputsOf(value: Node): Node[] {
  const inputs = new Set([value]);
  for (const node of inputs)
    if (node.op !== 'load' && node.op !== 'call') for (const source of sourcesOf(node)) inputs.add(source);
  return [...inputs];
}

const lastOperand = ({ operands }: Node): Node | undefined => operands.at(-1);

/** Whether every pass steps a variable that an exit tests. */
function isCounted(loop: Loop): boolean {
  const latches = loop.header.predecessors.filter((block) => loop.blocks.has(block));
  const precedes = (block: Block, later: Block | undefined): boolean =>
    !!later && (later === block || precedes(block, later.dominator));
  const stepped = [...loop.blocks]
    .filter((block) => latches.every((latch) => precedes(block, latch)))
    .flatMap(({ nodes }) => nodes.filter(({ op, operands }) => op === 'store' && operands.length === 2))
    .filter((store) =>
      inputsOf(store.operands[0]).some((input) => input.op === 'load' && lastOperand(input) === lastOperand(store)),
    )
    .map(lastOperand);
  return exitsOf(loop)
    .flatMap(inputsOf)
    .some((input) => input.op === 'load' && stepped.includes(lastOperand(input)));
}

export class Polls {
  readonly #module: IrModule;
  readonly #graph: CallGraph;
  readonly #marks: Marks;
  readonly #kernels: ReadonlySet<string>;
  /** The functions that have such a loop. */
  readonly functions: Set<string> = new Set();

  constructor(module: IrModule, graph: CallGraph, marks: Marks, kernels: ReadonlySet<string>) {
    this.#module = module;
    this.#graph = graph;
    this.#marks = marks;
    this.#kernels = kernels;
  }

  /** For one of the user's functions on the device, before it gets its checks. `siteOf` numbers the loops. */
  addTo(target: IrFunction, siteOf: (location: string | undefined) => number): void {
    // Clang names its blocks after their statements. A `for` with a step has a counter.
    const count = (label: RegExp): number => target.body.filter(({ text }) => label.test(text)).length;
    const hasOpenLoop = count(/^(while\.body|do\.body|for\.cond)\d*:/) > count(/^for\.inc\d*:/);
    if (!hasOpenLoop && !this.#marks.reachedFrom([target.name]).has(CLEANS[0])) return;
    const flow = new Flow(target);
    const loops = flow.loops.filter((loop) => this.#mayPoll(loop));
    if (loops.length === 0 || !canWaitIn(this.#module, this.#graph, this.#kernels, target.name)) return;
    for (const { header, blocks } of loops) {
      const location = header.nodes.find((node) => node.location)?.location;
      const number = siteOf(location);
      insert(target, header, [`call void ${PASS}(i32 ${number})`, `call void ${WAIT}()`], location);
      const exits = new Set([...blocks].flatMap(({ successors }) => successors.filter((next) => !blocks.has(next))));
      for (const exit of exits) insert(target, exit, [`call void ${LEAVE}(i32 ${number})`], location);
    }
    if (this.functions.add(target.name).size > 1) return;
    for (const name of [PASS, LEAVE]) {
      this.#module.lines.push(
        `declare void ${name}(i32) "wasm-import-module"="kernelscope" "wasm-import-name"="${name.slice('@__ks_'.length)}"`,
      );
    }
  }

  #mayPoll(loop: Loop): boolean {
    const calls = ({ op, text }: Node, wanted: readonly string[]): boolean => {
      const callee = op === 'call' ? calleeOf(text) : undefined;
      const marks = callee ? this.#marks.reachedFrom([callee]) : undefined;
      return wanted.some((mark) => marks?.has(mark));
    };
    const reads = (node: Node): boolean =>
      (node.op === 'load' && node.flags.includes('volatile')) || calls(node, READS);
    const nodes = [...loop.blocks].flatMap((block) => block.nodes);
    if (!nodes.some(reads)) return false;
    const exits = exitsOf(loop);
    // A loop that counts its tries still polls, if it fetches afresh and can end early.
    if (exits.length > 1 && nodes.some((node) => calls(node, CLEANS))) return true;
    if (loop.header.predecessors.some(({ label }) => label.startsWith('%for.inc'))) return false;
    return !isCounted(loop) || exits.flatMap(inputsOf).some(reads);
  }
}

/** Puts lines at the start of a block, after its phis. */
function insert({ body }: IrFunction, { label }: Block, lines: readonly string[], location: string | undefined): void {
  let at = body.findIndex(({ text }) => text.startsWith(`${label.slice(1)}:`)) + 1;
  while (body[at].text.includes(' = phi ')) at++;
  body.splice(at, 0, ...lines.map((text) => ({ text, location })));
}
