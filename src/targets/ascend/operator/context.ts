// What the host functions of one run are told of its tensors and attributes: the other side of `headers/exe_graph`.
import type { Calls } from '../../../compiler/runtime/process.ts';
import type { Tensor } from '../../../numeric/tensor.ts';
import type { DataType } from './data-types.ts';
import type { Host } from './host.ts';
import type { Slot } from './prototype.ts';
import { MOST_AXES, type Tensors } from './tensors.ts';

// A gert::Tensor is a type and a format, then two gert::Shapes. Each of those is a rank and then the lengths.
const SHAPE_BYTES = 8 * (1 + MOST_AXES);
const ORIGIN_SHAPE = 8;
const STORAGE_SHAPE = ORIGIN_SHAPE + SHAPE_BYTES;
const TENSOR_BYTES = STORAGE_SHAPE + SHAPE_BYTES;

export class Context {
  /** By output, the types that InferDataType has set. */
  readonly inferredTypes = new Map<number, number>();
  readonly #host: Host;
  /** The addresses of the gert::Tensors, by their place in the prototype. An absent input has 0. */
  readonly #inputs: readonly number[];
  readonly #outputs: readonly number[];
  /** The outputs whose shapes InferShape has asked for. */
  readonly #inferredShapes = new Set<number>();

  constructor(host: Host, name: string, inputs: Tensors, outputCount: number, attributes: readonly Uint8Array[]) {
    this.#host = host;
    this.#inputs = inputs.map((tensor) => (tensor ? host.store(new Uint8Array(TENSOR_BYTES)) : 0));
    this.#outputs = Array.from({ length: outputCount }, () => host.store(new Uint8Array(TENSOR_BYTES)));
    inputs.forEach((tensor, i) => tensor && this.#writeShapes(this.#inputs[i], tensor.shape));
    host.answer(this.#calls(name, inputs, attributes));
  }

  #calls(name: string, inputs: Tensors, attributes: readonly Uint8Array[]): Calls {
    const host = this.#host;
    const given = this.#inputs.filter((address) => address !== 0);
    const counts = { inputs: given, declaredInputs: inputs, outputs: this.#outputs, attributes };
    const nameAddress = host.store(new TextEncoder().encode(`${name}\0`));
    const attributeAddresses = attributes.map((bytes) => host.store(bytes));
    // An input's values are copied in only if a host function reads them.
    const values = new Map<Tensor, number>();
    return {
      'context.name': () => nameAddress,
      'context.count': (what: keyof typeof counts) => counts[what].length,
      'context.attribute': (index: number) => attributeAddresses[index] ?? 0,
      'context.input': (index: number) => given[index] ?? 0,
      'context.declaredInput': (index: number) => this.#inputs[index] ?? 0,
      'context.output': (index: number) => this.#outputs[index] ?? 0,
      'context.instances': (index: number) => {
        if (index >= inputs.length) return 0;
        const before = inputs.slice(0, index).filter((tensor) => tensor).length;
        return host.store(new Uint8Array(Uint32Array.of(before, inputs[index] ? 1 : 0).buffer));
      },
      'context.values': (address: number) => {
        const tensor = inputs[this.#inputs.indexOf(address)];
        if (tensor && !values.has(tensor)) values.set(tensor, host.store(tensor.bytes));
        return tensor ? values.get(tensor)! : 0;
      },
      'context.inferredShape': (index: number) => {
        this.#inferredShapes.add(index);
        return index < this.#outputs.length ? this.#outputs[index] + ORIGIN_SHAPE : 0;
      },
      'context.inferType': (index: number, type: number) => {
        if (index >= this.#outputs.length) return false;
        this.inferredTypes.set(index, type);
        this.#host.view.setInt32(this.#outputs[index], type, true);
        return true;
      },
    };
  }

  setTypes(inputs: readonly Slot[], outputs: readonly { type: DataType; format: number }[]): void {
    const { view } = this.#host;
    const slots = [...inputs, ...outputs];
    [...this.#inputs, ...this.#outputs].forEach((address, i) => {
      if (address === 0) return;
      view.setInt32(address, slots[i].type.id, true);
      view.setInt32(address + 4, slots[i].format, true);
    });
  }

  setOutputs(outputs: Tensors): void {
    outputs.forEach((tensor, i) => this.#writeShapes(this.#outputs[i], tensor?.shape ?? [0]));
  }

  /** Undefined if InferShape left the output alone. */
  inferredShape(index: number): number[] | undefined {
    if (!this.#inferredShapes.has(index)) return undefined;
    const word = (i: number): number =>
      Number(this.#host.view.getBigInt64(this.#outputs[index] + ORIGIN_SHAPE + 8 * i, true));
    return Array.from({ length: Math.min(word(0) >>> 0, MOST_AXES) }, (_, axis) => word(1 + axis));
  }

  #writeShapes(address: number, shape: readonly number[]): void {
    const { view } = this.#host;
    for (const start of [address + ORIGIN_SHAPE, address + STORAGE_SHAPE]) {
      [shape.length, ...shape].forEach((word, i) => view.setBigInt64(start + 8 * i, BigInt(word), true));
    }
  }
}
