// Puts the check and the log entry around each access.
import type { Flow, Node } from '../../../../compiler/ir/flow.ts';
import { parseCall, printCall } from '../../../../compiler/ir/syntax.ts';
import { itemsOf, typed } from '../../../../compiler/ir/types.ts';
import type { Taints } from './absent-lanes.ts';
import { widthOf, type Access } from './accesses.ts';
import type { UnitContext } from './context.ts';
import type { Pointers } from './pointers.ts';
import { nameIn } from './variables.ts';

/** Inlining adds to a local variable's name, and a table of constants is named after its function too. */
function nameOf(root: string): string {
  if (root.startsWith('%ks.slot.')) return 'an argument';
  return root[0] === '%' ? /\w+/.exec(root)![0] : nameIn(root.split('.').at(-1)!);
}

export class MemoryLowering {
  readonly #flow: Flow;
  readonly #context: UnitContext;
  readonly #pointers: Pointers;
  readonly #taints: Taints;
  /** By call of a primitive for atomics, the descriptor of its allocation. */
  readonly #atomics = new Map<Node, string>();

  constructor(flow: Flow, context: UnitContext, pointers: Pointers, taints: Taints) {
    this.#flow = flow;
    this.#context = context;
    this.#pointers = pointers;
    this.#taints = taints;
  }

  /** An access that is not logged: one of the thread's own memory, or the second half of an atomic. */
  lowerUnlogged(access: Access): void {
    const { origin, kind, members, bytes } = access;
    const [{ node, pointer }] = members;
    if (origin.kind === 'atomic' && kind === 'store')
      this.#noteChange(access, this.#atomics.get(origin.call)!, pointer);
    if (origin.kind !== 'own') return;
    if (kind === 'atomic') node.text = `${node.result} = getelementptr i8, ptr ${pointer}, i32 0`;
    const { types, details } = this.#context;
    const { bytes: size } = types.layoutOf(origin.type);
    if (access.base === origin.root && access.constant >= 0 && access.constant + Number(bytes) <= size) return;
    let element = origin.type;
    while (element[0] === '[') element = types.layoutOf(element).element!;
    const check = details.arrayChecks.push({
      site: this.#context.siteOf(node),
      verb: kind === 'load' ? 'reads' : 'writes',
      name: nameOf(origin.root),
      bytes: size,
      elementBytes: types.layoutOf(element).bytes,
    });
    const offset = this.#pointers.offsetOf(pointer);
    node.before.push(`call void @__ks_inline_inside(i32 ${check - 1}, i64 ${offset}, i32 ${bytes}, i32 ${size})`);
  }

  /** `step` is the log's entry, and `watches` are those of the polling loops around it. */
  lowerLogged(access: Access, step: string, watches: readonly string[]): void {
    const { kind, base, constant, bytes, members } = access;
    const { node: first } = members[0];
    const define = (expression: string): string => this.#flow.define(first.before, expression);
    const descriptor = this.#pointers.descriptorOf(base);
    const offset = define(`add i64 ${this.#pointers.offsetOf(base)}, ${constant}`);
    const pointer = define(`getelementptr i8, ptr ${base}, i64 ${constant}`);
    this.#checkTaint(first, base, true);
    const place = `ptr ${descriptor}, i64 ${offset}, ptr ${pointer}, i32 ${bytes}, i32 ${widthOf(access)}`;
    const real = define(`call ptr @__ks_inline_access(${place}, i64 ${step})`);
    if (kind === 'atomic') this.#atomics.set(first, descriptor);
    if (kind === 'store') this.#noteChange(access, descriptor, real);
    for (const { node, at } of members) this.#redirect(node, kind, `getelementptr i8, ptr ${real}, i32 ${at}`);
    // An atomic has changed memory only once the rest of its block has run.
    const { after } = kind === 'atomic' ? { after: first.block.nodes.at(-1)!.before } : members.at(-1)!.node;
    after.push(...watches.map((watch) => `call void @__ks_inline_observe(ptr ${descriptor}, ptr ${watch})`));
  }

  #checkTaint(node: Node, value: string, isIndex: boolean): void {
    const taint = this.#taints.of(value);
    if (taint === '0') return;
    node.before.push(
      `call void @__ks_inline_check_taint(i32 ${this.#context.siteOf(node)}, i32 ${taint}, i1 ${isIndex})`,
    );
  }

  #redirect(node: Node, kind: Access['kind'], address: string): void {
    if (kind === 'atomic') return void (node.text = `${node.result} = ${address}`);
    const real = `ptr ${this.#flow.define(node.before, address)}`;
    if (node.op === 'call') {
      const call = parseCall(node.text)!;
      node.text = printCall({ ...call, args: call.args.with(kind === 'store' ? 0 : 1, real) });
    } else node.text = `${node.result ? `${node.result} = ` : ''}${node.op} ${itemsOf(node.rest)[0]}, ${real}, align 1`;
  }

  /** Two threads that store the same value are less of a fault than two that differ, and a thread that changes nothing may be polling. */
  #noteChange(access: Access, descriptor: string | undefined, real: string): void {
    const { members, bytes, type } = access;
    const [first, last] = [members[0].node, members.at(-1)!.node];
    let hasChanged = 'true';
    if (type) {
      for (const { node } of members) this.#checkTaint(node, typed(itemsOf(node.rest)[0]).value, false);
      const bits = `i${8 * Number(bytes)}`;
      const [old, now] = [first.before, last.after].map((lines) =>
        this.#flow.define(lines, `load ${bits}, ptr ${real}, align 1`),
      );
      hasChanged = this.#flow.define(last.after, `icmp ne ${bits} ${old}, ${now}`);
    } else {
      const [, from] = parseCall(first.text)!.args;
      const compare = `call i1 @__ks_rt_differs(ptr ${real}, ptr ${typed(from).value}, i32 ${bytes})`;
      if (from.startsWith('ptr ')) hasChanged = this.#flow.define(first.before, compare);
    }
    const pieces = this.#flow.define(last.after, `udiv i32 ${bytes}, ${widthOf(access)}`);
    if (descriptor)
      last.after.push(`call void @__ks_inline_stored(ptr ${descriptor}, i1 ${hasChanged}, i32 ${pieces})`);
  }
}
