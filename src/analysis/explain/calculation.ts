// The walk forward. The slice's instructions run again on fresh memory, and each number that they make is kept with
// the numbers that it came from. A long sum has millions of them, so they lie in typed arrays.
import { feedsOf, type Instruction } from '../../machine/instruction.ts';
import type { Memory } from '../../machine/memory.ts';
import { addressOf, widthOf, type ElementType, type View } from '../../machine/view.ts';
import type { DType } from '../../numeric/dtype.ts';
import { ROUND } from '../../numeric/rounding.ts';
import type { Part, Slice } from './slice.ts';

/** One number of a calculation, as an index into its arrays. Every node comes after its operands. */
export type Node = number;

/**
 * An Input was in memory at the launch, and Unset memory was never written. A Reinterpreted value was written as
 * another type. A Scalar is an instruction's immediate. Only a Result has operands.
 */
export const Kind = { Input: 0, Unset: 1, Reinterpreted: 2, Scalar: 3, Result: 4 } as const;
type Kind = (typeof Kind)[keyof typeof Kind];

const dtypeOf = (dtype: ElementType): DType => (dtype === 'bit' ? 'uint8' : dtype === 'int4' ? 'int8' : dtype);

/** No arithmetic of one operand leaves both of these as they are. */
const PROBES = [0.7, -1.3];

const WIDEST = 8;

/** The node that starts at each byte of an element, where one does. */
type Contents = readonly (Node | undefined)[];

/** Which node starts at each address of one memory. */
interface Holdings {
  readonly written: Map<number, Node>;
  /** Those that were moved here as another type, such as halves as uint32. */
  readonly carried: Map<number, Node>;
}

/** Device memory during the replay, and what it holds. */
class Memories {
  readonly #fresh = new Map<Memory, Memory>();
  readonly #holdings = new Map<Memory, Holdings>();

  viewOf(view: View): View {
    let memory = this.#fresh.get(view.memory);
    if (!memory) {
      this.#fresh.set(view.memory, (memory = view.memory.fresh()));
      this.#holdings.set(memory, { written: new Map(), carried: new Map() });
    }
    return { ...view, memory };
  }

  holdingsOf({ memory }: View): Holdings {
    return this.#holdings.get(memory)!;
  }

  write(view: View, address: number, node: Node, contents: Contents | undefined): void {
    const { written, carried } = this.holdingsOf(view);
    const width = widthOf(view.dtype);
    written.set(address, node);
    for (let byte = 0; (contents || carried.size > 0) && byte < width; byte++) {
      if (contents?.[byte] === undefined) carried.delete(address + byte);
      else carried.set(address + byte, contents[byte]!);
    }
    view.memory.marks.set(address, address + width, undefined);
  }
}

export class Calculation {
  readonly parts: readonly Part[];
  /** For each part, the node of the element that stands for all of its elements. */
  readonly shown: Node[] = [];
  /** The output's element. */
  readonly result: Node;
  /** What the device had. */
  readonly value: Float64Array;
  /** float64 on the same rounded operands. */
  readonly exact: Float64Array;
  /** float64 all the way from the inputs. */
  readonly ideal: Float64Array;
  readonly kind: Uint8Array;
  /** 1 where the value depends on memory that nothing wrote. */
  readonly tainted: Uint8Array;
  /** The index of the part that made the node, or that first read it. */
  readonly part: Uint32Array;
  /** Node n's operands are `operands[starts[n]]` up to `operands[starts[n + 1]]`. */
  readonly starts: Uint32Array;
  readonly operands: Uint32Array;
  size: number = 0;
  readonly #element: Uint32Array;
  readonly #dtypes: DType[] = [];
  readonly #dtypeIndex: Uint8Array;
  /** Of reinterpreted values and their copies. A read as the first type finds the first node again. */
  readonly #contents = new Map<Node, Contents>();

  constructor({ parts, operations }: Slice, output: View, index: number) {
    const results = parts.reduce((sum, { elements }) => sum + elements.length, 0);
    const most = operations + results + parts.length;
    this.parts = parts;
    [this.value, this.exact, this.ideal] = [0, 1, 2].map(() => new Float64Array(most));
    [this.kind, this.tainted, this.#dtypeIndex] = [0, 1, 2].map(() => new Uint8Array(most));
    [this.part, this.#element, this.starts, this.operands] = [0, 1, 2, 3].map(() => new Uint32Array(most + 1));
    const memories = new Memories();
    for (const part of parts) this.shown.push(this.#run(memories, part));
    this.result = this.#read(memories, memories.viewOf(output), index);
  }

  instructionOf(node: Node): Instruction {
    return this.parts[this.part[node]].instruction;
  }

  dtypeOf(node: Node): DType {
    return this.#dtypes[this.#dtypeIndex[node]];
  }

  operandsOf(node: Node): Uint32Array {
    return this.operands.subarray(this.starts[node], this.starts[node + 1]);
  }

  /** Ascending. */
  nodesWhere(holds: (node: Node) => boolean): Node[] {
    const nodes: Node[] = [];
    for (let node = 0; node < this.size; node++) if (holds(node)) nodes.push(node);
    return nodes;
  }

  /** The node's own step in float64, where each of its operands has the value in `values`. */
  evaluate(node: Node, values: Float64Array): number {
    if (this.kind[node] !== Kind.Result) return this.exact[node];
    const { row } = this.instructionOf(node);
    if (row.nature === 'bits') return this.value[node];
    const operands: number[] = [];
    for (let at = this.starts[node]; at < this.starts[node + 1]; at++) operands.push(values[this.operands[at]]);
    return row.ideal(operands, this.#element[node]);
  }

  /** The node's step in float64, on other operands. */
  formulaOf(node: Node): (operands: readonly number[]) => number {
    return (operands) => this.instructionOf(node).row.ideal(operands, this.#element[node]);
  }

  #add(kind: Kind, dtype: DType, value: number, exact: number, operands: readonly Node[] = []): Node {
    const node = this.size++;
    if (!this.#dtypes.includes(dtype)) this.#dtypes.push(dtype);
    this.#dtypeIndex[node] = this.#dtypes.indexOf(dtype);
    this.kind[node] = kind;
    this.part[node] = this.shown.length;
    this.value[node] = value;
    this.exact[node] = this.ideal[node] = exact;
    this.tainted[node] = Number(kind === Kind.Unset);
    let at = this.starts[node];
    for (const operand of operands) this.operands[at++] = operand;
    this.starts[node + 1] = at;
    return node;
  }

  #read(memories: Memories, view: View, element: number): Node {
    const address = addressOf(view, element);
    const value = view.memory.get(address, view.dtype);
    const dtype = dtypeOf(view.dtype);
    const width = widthOf(view.dtype);
    const { written, carried } = memories.holdingsOf(view);
    const [original, known] = [carried.get(address), written.get(address)];
    for (const node of [original, known])
      if (node !== undefined && this.dtypeOf(node) === dtype && Object.is(this.value[node], value)) return node;
    const isUnset = view.memory.marks.find(address, address + width) !== undefined;
    const contents: (Node | undefined)[] = [];
    for (let byte = 0; written.size > 0 && byte < width; byte++) {
      const inner = carried.get(address + byte) ?? written.get(address + byte);
      if (inner !== undefined) contents[byte] = inner;
    }
    const wasWritten = contents.length > 0 || this.#liesInside(written, address);
    const node = this.#add(isUnset ? Kind.Unset : wasWritten ? Kind.Reinterpreted : Kind.Input, dtype, value, value);
    if (known !== undefined) this.tainted[node] ||= this.tainted[known];
    if (contents.length > 0) this.#contents.set(node, contents);
    return node;
  }

  /** Whether a wider value that starts earlier covers the address. */
  #liesInside(written: ReadonlyMap<number, Node>, address: number): boolean {
    for (let back = 1; written.size > 0 && back < WIDEST; back++) {
      const node = written.get(address - back);
      if (node !== undefined && widthOf(this.dtypeOf(node)) > back) return true;
    }
    return false;
  }

  /** An immediate is rounded to the type of the data that it meets. With no data, that rounding is the step itself. */
  #immediateOf({ scalar, sources }: Instruction): Node[] {
    if (scalar === undefined) return [];
    const dtype = dtypeOf(sources.find((source) => source.dtype !== 'bit')?.dtype ?? 'float64');
    return [this.#add(Kind.Scalar, dtype, ROUND[dtype](scalar), scalar)];
  }

  /** Whether an element is only moved. It then needs no node of its own, which halves the nodes of a long sum. */
  #moves({ row }: Instruction, element: number, operands: readonly Node[], dtype: DType, value: number): boolean {
    if (operands.length !== 1 || this.dtypeOf(operands[0]) !== dtype) return false;
    return Object.is(this.value[operands[0]], value) && PROBES.every((probe) => row.ideal([probe], element) === probe);
  }

  /** Gives the node of the element that is shown. */
  #run(memories: Memories, { instruction, elements, direct }: Part): Node {
    const { row, scalar } = instruction;
    const dst = memories.viewOf(instruction.dst);
    const sources = instruction.sources.map((source) => memories.viewOf(source));
    const feeds = feedsOf(row, instruction);
    const taken = row.taken?.({ dst, sources, scalar });
    const immediate = this.#immediateOf(instruction);
    const inputs = elements.map((element) => {
      const operands: Node[] = [];
      // A choice depends only on the operands that it took.
      const used = taken && new Set<number>();
      taken?.(element, (source) => used!.add(source));
      let isTainted = false;
      feeds(element, (source, at) => {
        const operand = this.#read(memories, sources[source], at);
        operands.push(operand);
        isTainted ||= this.tainted[operand] === 1 && (used?.has(source) ?? true);
      });
      operands.push(...immediate);
      return { operands, isTainted };
    });
    row.run({ dst, sources, scalar });

    const dtype = dtypeOf(dst.dtype);
    const shownElement = direct ?? elements.at(-1);
    let shown!: Node;
    elements.forEach((element, i) => {
      const { operands, isTainted } = inputs[i];
      const address = addressOf(dst, element);
      const value = dst.memory.get(address, dst.dtype);
      let [node] = operands;
      const isMoved = this.#moves(instruction, element, operands, dtype, value);
      const contents = isMoved ? this.#contents.get(node) : undefined;
      if (element === shownElement || !isMoved) {
        node = this.#add(Kind.Result, dtype, value, value, operands);
        this.#element[node] = element;
        this.exact[node] = this.evaluate(node, this.value);
        this.ideal[node] = this.evaluate(node, this.ideal);
        this.tainted[node] = Number(isTainted);
        if (contents) this.#contents.set(node, contents);
      }
      memories.write(dst, address, node, contents);
      if (element === shownElement) shown = node;
    });
    return shown;
  }
}
