import { fault } from '../../../machine/fault.ts';
import type { Machine } from '../../../machine/machine.ts';
import { MEMORY, type MemoryPicture } from '../../../machine/picture.ts';
import { endOf, viewOf, widthOf, type Layout, type View } from '../../../machine/view.ts';
import { checkInteger, checkNumber, plural } from '../../../numeric/arguments.ts';
import { BYTES, isFloat, type DType } from '../../../numeric/dtype.ts';
import { elementRange } from '../../../numeric/format.ts';
import type { Tensor } from '../../../numeric/tensor.ts';
import { currentBlock, type Block } from '../block.ts';
import { notModelled } from '../support.ts';
import { checkTensorType, storageOf, type TensorType } from './element.ts';
import { CacheMode, checkEnum } from './enums.ts';
import { notATensor, SET_VALUE, type LocalTensor } from './local-tensor.ts';
import { cacheOf, type CachedMemory } from './scalar-cache.ts';
import { snapshot } from './snapshot.ts';
import { reportSubscripts } from './subscripts.ts';

/** @internal A tensor argument in global memory, from address 0 of a memory of its own. */
export interface Allocation extends CachedMemory {
  readonly name: string;
  readonly tensor: Tensor;
  readonly machine: Machine;
  /**
   * For memory that the runtime has padded. It hears of every access, and says whether one past the end may go on.
   * `touches` starts a sentence about it.
   */
  admit?(block: Block, view: View, writes: boolean, touches: () => string): boolean;
}

export type AnyTensor = LocalTensor | GlobalTensor;

interface Place {
  readonly allocation: Allocation;
  readonly address: number;
  /** Where SetGlobalBuffer's count ends. */
  readonly end: number;
  /** From SetL2CacheHint. */
  readonly bypassesL2?: boolean;
}

/** Elements in global memory, which every core can reach. A kernel's tensor arguments arrive as these. */
export class GlobalTensor {
  /** For an 'int4' tensor it is 'int8', though its offsets and sizes count 4-bit elements. */
  readonly dtype: DType;
  /** @internal */
  readonly element: TensorType;
  #place: Place | undefined;

  /** A tensor that points nowhere until SetGlobalBuffer is called. */
  constructor(dtype: TensorType) {
    this.element = checkTensorType(dtype);
    this.dtype = storageOf(dtype);
  }

  /** @internal A quicker `instanceof`, as for LocalTensor. */
  static is(value: unknown): value is GlobalTensor {
    return typeof value === 'object' && value !== null && #place in value;
  }

  /** @internal */
  static over(allocation: Allocation, dtype: TensorType = allocation.tensor.dtype, address: number = 0): GlobalTensor {
    const tensor = new GlobalTensor(dtype);
    tensor.#place = { allocation, address, end: allocation.bytes };
    return tensor;
  }

  /** Points this tensor at `count` elements that start where `memory` does. By default, at all that follow. */
  SetGlobalBuffer(memory: GlobalTensor, count?: number): void {
    const { core } = currentBlock('SetGlobalBuffer');
    if (!GlobalTensor.is(memory)) {
      throw core.fault(
        'bad-arguments',
        `SetGlobalBuffer takes one of the kernel's tensor arguments, not ${notATensor(memory)}`,
      );
    }
    const { allocation, address } = memory.#placed('SetGlobalBuffer');
    const { dtype, role } = allocation.tensor;
    if (address % BYTES[this.dtype] !== 0) {
      throw core.fault('misaligned', `A ${this.dtype} tensor cannot start at byte ${address} of ${allocation.name}.`);
    }
    if (dtype !== this.dtype && isFloat(dtype) && isFloat(this.dtype) && role !== 'workspace') {
      core.report({ code: 'reinterpreted-data' }, () => {
        const fix = 'The bytes are not converted: give both the same dtype.';
        return `SetGlobalBuffer points a ${this.dtype} tensor at ${allocation.name}, which holds ${dtype}. ${fix}`;
      });
    }
    const bytes =
      count === undefined ? undefined : checkInteger(count, "SetGlobalBuffer's count") * widthOf(this.element);
    this.#place = { allocation, address, end: bytes === undefined ? allocation.bytes : address + bytes };
  }

  /** The tensor from this element on: `x[n]` in C++. */
  offset(elements: number): GlobalTensor {
    const { allocation, address, end, bypassesL2 } = this.#placed('offset');
    const tensor = new GlobalTensor(this.element);
    tensor.#place = {
      allocation,
      address: address + checkInteger(elements, 'An offset', -Infinity) * widthOf(this.element),
      end,
      bypassesL2,
    };
    return tensor;
  }

  /** The number of elements from here to the end. */
  GetSize(): number {
    const { address, end } = this.#placed('GetSize');
    return Math.max(0, Math.floor((end - address) / widthOf(this.element)));
  }

  /** With CACHE_MODE_DISABLE, copies of this tensor go past L2. That suits data which is used only once. */
  SetL2CacheHint(mode: CacheMode): void {
    const bypassesL2 = checkEnum(mode, "SetL2CacheHint's mode", CacheMode) === 'CACHE_MODE_DISABLE';
    this.#place = { ...this.#placed('SetL2CacheHint'), bypassesL2 };
  }

  /** Where its element `offset` lies, as SetGlobalBuffer takes it. */
  GetPhyAddr(offset: number = 0): GlobalTensor {
    return this.offset(offset);
  }

  /** Reads one element on the scalar pipe, through the core's cache, which keeps the whole 64-byte line. */
  GetValue(index: number): number {
    const block = currentBlock('GetValue');
    const element = this.#element(block, 'GetValue', index);
    const { memory, address } = element;
    const value = block.core.load('GetValue', memory, address, this.dtype, block.profile.getValueCycles.value);
    cacheOf(block).read(this.allocation, element);
    return value;
  }

  /**
   * Writes one element into the core's cache. Copies and other cores see it only after DataCacheCleanAndInvalid, and
   * cores that write into one 64-byte line lose each other's values.
   */
  SetValue(index: number, value: number): void {
    const block = currentBlock('SetValue');
    const element = this.#element(block, 'SetValue', index);
    const { memory, address } = element;
    checkNumber(value, "SetValue's value");
    block.core.store(SET_VALUE, memory, address, this.dtype, value, block.profile.setValueCycles.value);
    cacheOf(block).write(this.allocation, element);
  }

  /** @internal */
  get allocation(): Allocation {
    return this.#placed('This call').allocation;
  }

  /** @internal */
  [MEMORY](): MemoryPicture {
    if (!this.#place) return snapshot(this.element, undefined);
    const { allocation, address } = this.#place;
    const width = widthOf(this.element);
    const count = Math.min(this.GetSize(), Math.max(0, Math.floor((allocation.bytes - address) / width)));
    const place = `from element ${address / width} of ${allocation.name}`;
    return snapshot(this.element, { ...allocation, address, count, place });
  }

  /** @internal */
  cleanLine(block: Block): void {
    const { allocation, address } = this.#placed('DataCacheCleanAndInvalid');
    cacheOf(block).clean(allocation, address);
  }

  /** @internal As an operand of `what`: inside its allocation. */
  view(block: Block, what: string, count: number, layout?: Layout, writes: boolean = false): View {
    const { allocation, address, end, bypassesL2 } = this.#placed(what);
    const cached = viewOf(allocation.memory, address, this.dtype, count, layout);
    const view = bypassesL2 ? { ...cached, bypassesCache: true } : cached;
    const isPlainlyInside = Number.isInteger(address) && address >= 0 && endOf(view) <= Math.min(end, allocation.bytes);
    const isPlain = isPlainlyInside && allocation.machine === block.core.machine && !allocation.admit;
    if (count !== 0 && !isPlain) this.#check(block, what, view, writes);
    return view;
  }

  #check(block: Block, what: string, view: View, writes: boolean): void {
    const { allocation, address, end } = this.#place!;
    if (allocation.machine !== block.core.machine) {
      throw block.core.fault(
        'foreign-memory',
        `${what} uses a GlobalTensor of an earlier launch. Pass the data as an argument.`,
      );
    }
    if (!Number.isInteger(address)) {
      throw block.core.fault('misaligned', `${what} starts in the middle of a byte. Use an even offset for int4.`);
    }
    const reach = endOf(view);
    const width = BYTES[this.dtype];
    const touches = (): string =>
      `${what} on ${block.core.label} touches ${elementRange(address / width, reach / width)} of ${allocation.name}`;
    if (allocation.admit?.(block, view, writes, touches)) return;
    if (address < 0 || reach > allocation.bytes) {
      throw block.core.fault(
        'out-of-bounds',
        `${touches()}, which has ${plural(Math.floor(allocation.bytes / width), `${this.dtype} element`)}. ` +
          "Check this core's offset, and shorten the last tile.",
      );
    }
    if (reach > end) {
      const declared = `but SetGlobalBuffer's count ends before element ${end / width}`;
      block.core.report(
        { code: 'past-declared-size', subject: what },
        () => `${touches()}, ${declared}. Check the offset, or the count.`,
      );
    }
  }

  #element(block: Block, call: 'GetValue' | 'SetValue', index: number): View {
    if (this.element === 'int4') throw block.core.fault('not-modelled', notModelled(`${call} on int4`));
    return this.offset(index).view(block, call, 1, undefined, call === 'SetValue');
  }

  #placed(call: string): Place {
    if (this.#place) return this.#place;
    const message = `${call} uses a GlobalTensor that points nowhere. Call its SetGlobalBuffer first.`;
    throw fault('unset-tensor', message);
  }
}

reportSubscripts(GlobalTensor.prototype);
