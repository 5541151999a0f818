// What a shuffle reads from a lane that took no part is undefined. Correct kernels often fetch such a value and drop it, so
// each value that may come from a shuffle has an i32 beside it, its taint: 0, or a number for the undefined read behind it.
import { sourcesOf, type Flow, type Node } from '../../../../compiler/ir/flow.ts';
import { itemsOf, typed, type Types } from '../../../../compiler/ir/types.ts';
import type { Access } from './accesses.ts';
import { incomingOf, type Pointers } from './pointers.ts';

export const isMeeting = ({ op, rest }: Node): boolean => op === 'call' && rest.startsWith('i64 @__ks_meet(');

/** A local array has one taint for this many bytes. */
const CELL_BYTES = 4;

export class Taints {
  readonly #flow: Flow;
  readonly #pointers: Pointers;
  readonly #types: Types;
  /** The loads and stores of local arrays. */
  readonly #own = new Map<Node, Access & { readonly origin: { root: string; type: string } }>();
  /** The values and stores that may be tainted. */
  readonly #tainted = new Set<Node | undefined>();
  readonly #known = new Map<Node, string>();
  readonly #cells = new Map<string, string>();

  constructor(flow: Flow, pointers: Pointers, types: Types, accesses: readonly Access[], shuffles: readonly Node[]) {
    this.#flow = flow;
    this.#pointers = pointers;
    this.#types = types;
    for (const access of accesses) {
      const { origin, type, members } = access;
      if (origin.kind === 'own' && type && flow.nodeOf(origin.root))
        this.#own.set(members[0].node, { ...access, origin });
    }
    const arrays = new Set<string>();
    for (const node of shuffles) this.#tainted.add(node);
    for (let size = 0; size < this.#tainted.size;) {
      size = this.#tainted.size;
      for (const node of flow.nodes) {
        const array = this.#own.get(node)?.origin.root;
        if (!arrays.has(array!) && !sourcesOf(node).some((source) => this.#tainted.has(source))) continue;
        this.#tainted.add(node);
        if (array && node.op === 'store') arrays.add(array);
      }
    }
    for (const { origin } of this.#own.values()) if (arrays.has(origin.root)) this.#addCells(origin.root, origin.type);
  }

  /** Call it once the accesses have their checks, which must come first. */
  followThroughArrays(): void {
    for (const [node, { origin }] of this.#own) {
      if (node.op !== 'store' || !this.#cells.has(origin.root)) continue;
      const taint = this.of(typed(itemsOf(node.rest)[0]).value);
      const cell = this.#cellOf(node);
      node.after.push(`store i32 ${taint}, ptr ${cell}`);
    }
  }

  /** An i32, which is '0' where the value is never tainted. */
  of(value: string): string {
    return this.#ofNode(this.#flow.nodeOf(value));
  }

  #ofNode(node: Node | undefined): string {
    if (!node || !this.#tainted.has(node)) return '0';
    if (!this.#known.has(node)) this.#known.set(node, node.op === 'phi' ? this.#ofPhi(node) : this.#ofWork(node));
    return this.#known.get(node)!;
  }

  #ofPhi(node: Node): string {
    const [chosen, name] = [this.#flow.newName(), this.#flow.newName()];
    this.#known.set(node, name);
    const incoming = incomingOf(node).map(([value, from]) => `[${this.of(value)}, ${from}]`);
    const condition = this.#ofNode(sourcesOf(node)[node.operands.length]);
    node.block.phis.push(`${chosen} = phi i32 ${incoming.join(', ')}`);
    node.block.start.push(`${name} = call i32 @llvm.umax.i32(i32 ${chosen}, i32 ${condition})`);
    return name;
  }

  #ofWork(node: Node): string {
    const define = (expression: string): string => this.#flow.define(node.after, expression);
    if (isMeeting(node)) return define('call i32 @__ks_inline_taint()');
    if (node.op === 'load')
      return this.#cells.has(this.#own.get(node)?.origin.root ?? '')
        ? define(`load i32, ptr ${this.#cellOf(node)}`)
        : '0';
    let taints = node.operands.map((operand) => this.#ofNode(operand));
    if (node.op === 'select') {
      const [condition, ...arms] = itemsOf(node.rest);
      const chosen = arms.map((arm) => `i32 ${this.of(typed(arm).value)}`);
      taints = [this.of(typed(condition).value), define(`select ${condition}, ${chosen.join(', ')}`)];
    }
    const [first = '0', ...others] = taints.filter((taint) => taint !== '0');
    return others.reduce((all, taint) => define(`call i32 @llvm.umax.i32(i32 ${all}, i32 ${taint})`), first);
  }

  #addCells(array: string, type: string): void {
    if (this.#cells.has(array)) return;
    const count = Math.ceil(this.#types.layoutOf(type).bytes / CELL_BYTES);
    const { start } = this.#flow.blocks[0];
    const cells = this.#flow.define(start, `alloca [${count} x i32]`);
    start.push(`call void @llvm.memset.p0.i32(ptr ${cells}, i8 0, i32 ${4 * count}, i1 false)`);
    this.#cells.set(array, cells);
  }

  #cellOf(node: Node): string {
    const { origin, members } = this.#own.get(node)!;
    const offset = this.#pointers.offsetOf(members[0].pointer);
    const index = this.#flow.define(node.after, `udiv i64 ${offset}, ${CELL_BYTES}`);
    return this.#flow.define(node.after, `getelementptr i32, ptr ${this.#cells.get(origin.root)}, i64 ${index}`);
  }
}
