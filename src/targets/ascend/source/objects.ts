// The tensors, queues and buffers of one block, which compiled code holds by their handles.
import { fault } from '../../../machine/fault.ts';
import type { Memory } from '../../../machine/memory.ts';
import type { View } from '../../../machine/view.ts';
import { DTYPES, type DType } from '../../../numeric/dtype.ts';
import type { AnyTensor } from '../ascendc/global-tensor.ts';
import type { TensorType } from '../ascendc/element.ts';
import { TPipe } from '../ascendc/pipe.ts';
import { currentBlock } from '../block.ts';
import { perCore } from '../per-core.ts';
import { notModelled } from '../support.ts';

/** Stands for a GlobalTensor that may be made, and copied, but not used. */
export class UnusableTensor {
  readonly refuse: () => never;

  constructor(refuse: () => never) {
    this.refuse = refuse;
  }
}

export class BlockObjects {
  /** The call that the block has to wait in, from when it is made until the kernel pauses. */
  waiting: Generator<unknown, unknown> | undefined;
  /** What that call gave. */
  waitResult: unknown;
  /** By memory, the elements that `operator()` has given references to. The compiler synchronises those. */
  readonly #referenced = new Map<Memory, Set<number>>();
  /** By handle. 0 is never one. */
  readonly #objects: unknown[] = [undefined];
  /** The address of the C++ object that each queue and buffer was made for, by handle. */
  readonly #owners = new Map<number, number>();
  #pipe: TPipe | undefined;
  /** Where the TPipe lies. A global one was made before the block began, and has no address here. */
  #pipeAddress: number | undefined;
  /** A TPipe whose destructor has run. */
  #endedPipe: TPipe | undefined;

  keep(value: unknown): number {
    return this.#objects.push(value) - 1;
  }

  /** What an `object` argument stands for. */
  at(handle: number, offset: number): unknown {
    const value = this.#objects[handle];
    if (value instanceof UnusableTensor) value.refuse();
    if (value === undefined) {
      const fix =
        'Give a GlobalTensor its SetGlobalBuffer first, and take a LocalTensor from AllocTensor, DeQue or Get.';
      throw fault('unset-tensor', `This uses a tensor that points nowhere. ${fix}`);
    }
    return offset === 0 ? value : (value as AnyTensor).offset(offset);
  }

  /** A queue or buffer that has had no InitBuffer is a new one, whose methods then say so. */
  owner<T>(handle: number, make: () => T): T {
    return this.#owners.has(handle) ? (this.#objects[handle] as T) : make();
  }

  /** The handle for the queue or buffer at an address. A global one may still hold another block's. */
  claim(handle: number, address: number, make: () => unknown): number {
    const own = this.#owners.get(handle) === address ? handle : this.keep(make());
    this.#owners.set(own, address);
    return own;
  }

  noteReference({ memory, address }: View): void {
    this.#referenced.set(memory, (this.#referenced.get(memory) ?? new Set<number>()).add(address));
  }

  isReferenced({ memory, address }: View): boolean {
    return this.#referenced.get(memory)?.has(address) ?? false;
  }

  get pipe(): TPipe {
    return (this.#pipe ??= new TPipe());
  }

  makePipe(address: number): void {
    if (this.#pipe && address === this.#pipeAddress) return;
    [this.#pipe, this.#pipeAddress] = [new TPipe(), address];
  }

  destroyPipe(): void {
    this.pipe.Destroy();
    this.#pipe = this.#pipeAddress = undefined;
  }

  /** A destructor waits for every pipe. That matters only if the kernel goes on, so it is put off until `settle`. */
  endPipe(address: number): void {
    if (address !== this.#pipeAddress) return;
    this.#endedPipe = this.#pipe;
    this.#pipe = this.#pipeAddress = undefined;
  }

  settle(): void {
    this.#endedPipe?.Destroy();
    this.#endedPipe = undefined;
  }
}

const objectsOf = perCore(() => new BlockObjects());

/** `call` is refused on the host. */
export function blockObjects(call: string): BlockObjects {
  return objectsOf(currentBlock(call));
}

/** From the name that `dtypeOf` gives in C++. */
export function elementType(name: string): TensorType {
  if (DTYPES.includes(name as DType)) return name as DType;
  if (name === 'int4b_t') return 'int4';
  throw fault('not-modelled', notModelled(`A tensor of ${name}`));
}

/** Gives a handle for a tensor or an allocator. */
export const keep = (value: unknown): number => blockObjects('A tensor').keep(value);
