// One function as a graph: its values and what they are made from, its blocks, and its loops. A pass edits the text of
// nodes and adds lines around them, and never changes the graph.
import { LOCAL, LOCALS, type Instruction, type IrFunction } from './syntax.ts';

export interface Node {
  readonly result: string | undefined;
  readonly op: string;
  /** Such as `nsw`, `contract` and `volatile`. */
  readonly flags: readonly string[];
  /** What follows the flags. */
  readonly rest: string;
  readonly location: string | undefined;
  readonly block: Block;
  /** The nodes whose results it uses. */
  operands: Node[];
  /** Its place in `Flow.nodes`. */
  order: number;
  text: string;
  readonly before: string[];
  readonly after: string[];
}

export interface Block {
  /** With its `%`. */
  readonly label: string;
  readonly nodes: Node[];
  successors: Block[];
  readonly predecessors: Block[];
  /** Its place in reverse postorder, or -1 if nothing leads to it. */
  rank: number;
  /** The nearest block that every way to this one passes. */
  dominator?: Block;
  /** The innermost loop around it. */
  loop?: Loop;
  /** New phis, and the lines to run before the block's own work. */
  readonly phis: string[];
  readonly start: string[];
}

export interface Loop {
  readonly header: Block;
  readonly blocks: ReadonlySet<Block>;
  readonly parent: Loop | undefined;
}

const LABEL = new RegExp(`^(${LOCAL.slice(1)}):`);
const FLAG = 'nsw|nuw|nusw|inbounds|exact|disjoint|nneg|samesign|arcp|contract|volatile|atomic';
const PARTS = new RegExp(`^(?:(${LOCAL}) = )?(?:tail )?(\\w+)((?: (?:${FLAG})(?= ))*) ?(.*)`);

/** The loops around a block, from the outermost in. */
export function loopsAround({ loop }: Block): Loop[] {
  return loop ? [...loopsAround({ loop: loop.parent } as Block), loop] : [];
}

/** The node on which a block's branch depends, if it has a choice. */
const conditionOf = ({ nodes, successors }: Block): Node | undefined =>
  successors.length > 1 ? nodes.at(-1)!.operands[0] : undefined;

/** The conditions on which a loop can end. */
export const exitsOf = ({ blocks }: Loop): Node[] =>
  [...blocks].flatMap((block) =>
    block.successors.every((next) => blocks.has(next)) ? [] : (conditionOf(block) ?? []),
  );

/** Whether a block runs exactly once after each run of its dominator, as the one does where the arms of a branch join. */
export function followsDominator(block: Block): boolean {
  const { dominator, loop } = block;
  if (!dominator || dominator.loop !== loop) return false;
  const between = new Set([dominator]);
  for (const { successors } of between) {
    if (successors.length === 0) return false;
    for (const next of successors) {
      if (next.rank <= dominator.rank || (loop && !loop.blocks.has(next))) return false;
      if (next !== block) between.add(next);
    }
  }
  return true;
}

/** What a value depends on. A phi that joins the arms of a branch also depends on the branch. */
export function sourcesOf({ op, operands, block }: Node): Node[] {
  const condition = op === 'phi' && block.loop?.header !== block && block.dominator && conditionOf(block.dominator);
  return condition ? [...operands, condition] : operands;
}

function parseBlocks(body: readonly Instruction[]): Block[] {
  const blocks: Block[] = [];
  for (let at = 0; at < body.length; at++) {
    let { text } = body[at];
    const label = LABEL.exec(text)?.[1];
    if (label !== undefined || at === 0) {
      const lists = { nodes: [], successors: [], predecessors: [], phis: [], start: [] };
      blocks.push({ label: `%${label ?? ''}`, rank: -1, ...lists });
      if (label !== undefined) continue;
    }
    // A switch has a line for each case.
    while (text.startsWith('switch ') && !text.endsWith(']')) text += ` ${body[++at].text}`;
    const [, result, op, flags, rest] = PARTS.exec(text)!;
    const block = blocks.at(-1)!;
    const parts = { result, op, flags: flags.split(' ').slice(1), rest, location: body[at].location };
    block.nodes.push({ ...parts, block, operands: [], order: -1, text, before: [], after: [] });
  }
  return blocks;
}

function reversePostorder(entry: Block): Block[] {
  const finished: Block[] = [];
  const seen = new Set([entry]);
  for (const stack = [entry]; stack.length > 0;) {
    const next = stack.at(-1)!.successors.findLast((block) => !seen.has(block));
    if (next) stack.push((seen.add(next), next));
    else finished.push(stack.pop()!);
  }
  return finished.reverse();
}

function commonDominator(one: Block, other: Block): Block {
  while (one !== other) [one, other] = one.rank > other.rank ? [one.dominator!, other] : [one, other.dominator!];
  return one;
}

/** Loops come in the order of their headers, so an inner one claims its blocks after the outer one has. */
function findLoop(header: Block): Loop | undefined {
  const blocks = new Set(header.predecessors.filter(({ rank }) => rank >= header.rank));
  if (blocks.size === 0) return undefined;
  for (const block of blocks) {
    if (block !== header)
      for (const earlier of block.predecessors) if (earlier.rank >= header.rank) blocks.add(earlier);
  }
  const loop = { header, blocks: blocks.add(header), parent: header.loop };
  for (const block of blocks) block.loop = loop;
  return loop;
}

export class Flow {
  /** Each comes after those that lead to it, but for the way back round a loop, and a loop's blocks stand together. */
  readonly blocks: readonly Block[];
  readonly nodes: readonly Node[];
  readonly loops: readonly Loop[];
  readonly #written: readonly Block[];
  readonly #byResult = new Map<string, Node>();
  #names = 0;

  constructor({ body }: IrFunction) {
    this.#written = parseBlocks(body);
    const byLabel = new Map(this.#written.map((block) => [block.label, block]));
    const all = this.#written.flatMap(({ nodes }) => nodes);
    for (const node of all) if (node.result) this.#byResult.set(node.result, node);
    for (const node of all) {
      const names = node.rest.match(LOCALS) ?? [];
      node.operands = names.flatMap((name) => this.#byResult.get(name) ?? []);
      if (node.op === 'br' || node.op === 'switch')
        node.block.successors = names.flatMap((name) => byLabel.get(name) ?? []);
    }
    const ranked = reversePostorder(this.#written[0]);
    ranked.forEach((block, rank) => {
      block.rank = rank;
      if (rank > 0) block.dominator = block.predecessors.reduce(commonDominator);
      for (const next of block.successors) next.predecessors.push(block);
    });
    this.loops = ranked.flatMap((block) => findLoop(block) ?? []);
    const keys = new Map(ranked.map((block) => [block, [...loopsAround(block).map(({ header }) => header), block]]));
    this.blocks = ranked.sort((one, other) => {
      const [ones, others] = [keys.get(one)!, keys.get(other)!];
      const at = ones.findIndex((block, depth) => block !== others[depth]);
      return ones[at].rank - others[at].rank;
    });
    this.nodes = this.blocks.flatMap(({ nodes }) => nodes);
    this.nodes.forEach((node, order) => (node.order = order));
  }

  /** Undefined for a constant, a global or a parameter. */
  nodeOf(value: string): Node | undefined {
    return this.#byResult.get(value);
  }

  newName(): string {
    return `%ks.${this.#names++}`;
  }

  /** Adds an instruction to a list of lines, and gives the name of its result. */
  define(lines: string[], expression: string): string {
    const name = this.newName();
    lines.push(`${name} = ${expression}`);
    return name;
  }

  body(): Instruction[] {
    return this.#written
      .flatMap(({ label, nodes, phis, start }) => [
        ...(label === '%' ? [] : [`${label.slice(1)}:`]),
        ...phis,
        ...nodes.filter(({ op }) => op === 'phi').map(({ text }) => text),
        ...start,
        ...nodes.filter(({ op }) => op !== 'phi').flatMap(({ before, text, after }) => [...before, text, ...after]),
      ])
      .map((text) => ({ text }));
  }
}
