import { fault } from '../../../machine/fault.ts';
import { storeRow } from '../../../machine/instruction.ts';
import type { Memory } from '../../../machine/memory.ts';
import { MEMORY, type MemoryPicture } from '../../../machine/picture.ts';
import { NO_SITE, onLine, type Site } from '../../../machine/site.ts';
import { endOf, viewOf, widthOf, type ElementType, type Layout, type View } from '../../../machine/view.ts';
import { checkChoice, checkInteger, checkNumber, describe, plural } from '../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import { currentBlock, type Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { SPACE_OF, type LocalPosition, type Space } from '../spaces.ts';
import { notModelled } from '../support.ts';
import { checkTensorType, storageOf, type TensorType } from './element.ts';
import { TPosition } from './enums.ts';
import { snapshot } from './snapshot.ts';
import { reportSubscripts } from './subscripts.ts';

/** @internal The part of a core's memory that a tensor may touch. */
export interface Region {
  readonly block: Block;
  readonly space: Space;
  readonly start: number;
  readonly end: number;
  /** The call that sized it, and its site. */
  readonly sizedBy: string;
  readonly site: Site;
  /** Where instructions must stop, if that is past `end`. */
  readonly limit?: () => number;
  /** Set by EnQue, until something waits for its flag. */
  enqueuedOn?: Site;
  /** Set by FreeTensor. */
  freedOn?: Site;
  /** Shared by all that a TPipe hands out until its next Reset, which sets the site. */
  readonly tenure?: { resetOn?: Site };
}

/** @internal */
export const SET_VALUE = storeRow('SetValue');

/** @internal */
export function checkLocalPosition(position: unknown, what: string): LocalPosition {
  // The vendor's other positions are refused as not modelled.
  if (typeof position === 'string') void TPosition[position as TPosition];
  return checkChoice(position, what, Object.keys(SPACE_OF) as LocalPosition[]);
}

const STARTS = new WeakMap<Memory, Set<number>>();

/**
 * The cube works in whole fractals, and correct kernels, the vendor's among them, leave some of that padding out of a
 * static tensor's count. So such a tensor reaches as far as the next one.
 */
function roomAfter(block: Block, space: Space, start: number): () => number {
  const memory = block.memory(space);
  const starts = STARTS.get(memory) ?? STARTS.set(memory, new Set()).get(memory)!;
  starts.add(start);
  return () => Math.min(block.bytesOf(space), ...[...starts].filter((other) => other > start));
}

function regionAt(dtype: TensorType, position: unknown, byteAddress: unknown, count: unknown): Region {
  const block = currentBlock('new LocalTensor');
  const space = SPACE_OF[checkLocalPosition(position, "A LocalTensor's position")];
  const start = checkInteger(byteAddress, "A LocalTensor's byte address");
  const end = start + Math.ceil(checkInteger(count, "A LocalTensor's count") * widthOf(dtype));
  if (start % BLOCK_BYTES !== 0) {
    throw block.core.fault('misaligned', `A LocalTensor's address must be a multiple of 32 bytes, but it is ${start}.`);
  }
  if (end > block.bytesOf(space)) {
    throw block.core.fault(
      'out-of-memory',
      `This LocalTensor takes ${space} bytes ${start} to ${end - 1}, and ${block.profile.id} has ${block.bytesOf(space)}. ` +
        'Use a lower address or fewer elements.',
    );
  }
  if (space === 'UB') block.ubTop = Math.max(block.ubTop, end);
  const limit = space.startsWith('L0') ? roomAfter(block, space, start) : undefined;
  return { block, space, start, end, limit, sizedBy: 'new LocalTensor', site: NO_SITE };
}

/** Elements in one of the core's memories: the Unified Buffer (UB), where vector calls work, or one of the cube's. */
export class LocalTensor {
  /** For an 'int4' tensor it is 'int8', though its offsets and sizes count 4-bit elements. */
  readonly dtype: DType;
  /** @internal */
  readonly element: TensorType;
  #place: Region | undefined;
  #address: number;
  /** Where SetSize's count ends. */
  #sizeEnd: number | undefined;
  #lastView: View | undefined;

  /** A tensor that points nowhere, until a queue of depth 0 fills it in with `AllocTensor(tensor)`. */
  constructor(dtype: TensorType);
  /** The static style: `count` elements at a byte address of your choice, which is a multiple of 32. */
  constructor(dtype: TensorType, position: TPosition, byteAddress: number, count: number);
  /** @internal */
  constructor(dtype: TensorType, region: Region, address?: number);
  constructor(dtype: TensorType, place?: TPosition | Region, address?: number, count?: number) {
    this.element = checkTensorType(dtype);
    this.dtype = storageOf(dtype);
    if (place !== undefined || address !== undefined) {
      this.#place = (place as Region | null)?.block ? (place as Region) : regionAt(dtype, place, address, count);
    }
    this.#address = address ?? this.#place?.start ?? 0;
  }

  /** @internal `instanceof` is slow to say no, since it has to pass the proxies that watch for missing members. */
  static is(value: unknown): value is LocalTensor {
    return typeof value === 'object' && value !== null && #place in value;
  }

  /** @internal */
  pointAt(region: Region): void {
    this.#place = region;
    this.#address = region.start;
    this.#sizeEnd = this.#lastView = undefined;
  }

  /** @internal */
  get region(): Region {
    if (this.#place) return this.#place;
    throw fault('unset-tensor', "This LocalTensor points nowhere. Pass it to its queue's AllocTensor first.");
  }

  /** @internal */
  get space(): Space {
    return this.region.space;
  }

  /** The byte address of its first element, in its own memory. */
  GetPhyAddr(): number {
    void this.region;
    return this.#address;
  }

  /** Makes GetSize give this many elements. The buffer stays as large as it is. */
  SetSize(count: number): void {
    this.#sizeEnd = this.GetPhyAddr() + checkInteger(count, "SetSize's count") * widthOf(this.element);
  }

  /** The tensor from this element on: `x[n]` in C++. Vector calls and copies need it on a multiple of 32 bytes. */
  offset(elements: number): LocalTensor {
    const bytes = checkInteger(elements, 'An offset', -Infinity) * widthOf(this.element);
    return this.#at(this.element, this.#address + bytes);
  }

  /** The number of elements from here to the end of the buffer. */
  GetSize(): number {
    return Math.max(0, Math.floor(((this.#sizeEnd ?? this.region.end) - this.#address) / widthOf(this.element)));
  }

  /** Reads one element on the scalar pipe. It is slow, and waits for any work that writes the element. */
  GetValue(index: number): number {
    const block = currentBlock('GetValue');
    const address = this.#element(block, 'GetValue', index);
    return block.core.load('GetValue', block.ub, address, this.dtype, block.profile.getValueCycles.value);
  }

  /** Writes one element on the scalar pipe, converted to the tensor's type. */
  SetValue(index: number, value: number): void {
    const block = currentBlock('SetValue');
    const address = this.#element(block, 'SetValue', index);
    checkNumber(value, "SetValue's value");
    block.core.store(SET_VALUE, block.ub, address, this.dtype, value, block.profile.setValueCycles.value);
  }

  /** The same bytes as another type. */
  ReinterpretCast(dtype: TensorType): LocalTensor {
    return this.#at(dtype, this.#address);
  }

  /** @internal */
  [MEMORY](): MemoryPicture {
    if (!this.#place) return snapshot(this.element, undefined);
    const { block, space } = this.#place;
    const [{ machine, label }, address] = [block.core, this.#address];
    const place = `at ${space} byte ${address} of ${label}`;
    return snapshot(this.element, { machine, memory: block.memory(space), address, count: this.GetSize(), place });
  }

  #at(dtype: TensorType, address: number): LocalTensor {
    const tensor = new LocalTensor(dtype, this.region, address);
    tensor.#sizeEnd = this.#sizeEnd;
    return tensor;
  }

  /** @internal As an operand of a call that works in UB. */
  view(
    block: Block,
    call: string,
    role: string,
    count: number,
    layout?: Layout,
    dtype?: ElementType,
    alignment?: number,
  ): View {
    if (this.element === 'int4' && dtype !== 'int4')
      throw block.core.fault('not-modelled', notModelled(`${call} on int4`));
    if (this.space === 'UB') return this.viewInPlace(block, call, role, count, layout, dtype, alignment);
    const message = `${call} works in UB, and its ${role} lies in ${this.space}. Use a tensor of VECIN, VECOUT or VECCALC.`;
    throw block.core.fault('wrong-memory', message);
  }

  /** @internal As an operand of `call`, in whichever memory it lies: aligned, alive and inside its buffer. */
  viewInPlace(
    block: Block,
    call: string,
    role: string,
    count: number,
    layout?: Layout,
    dtype: ElementType = this.dtype,
    alignment: number = BLOCK_BYTES,
  ): View {
    const view = this.#viewOf(block.memory(this.space), dtype, count, layout);
    if (count === 0) return view;
    const past = this.#address % alignment;
    if (past !== 0) {
      throw block.core.fault(
        'misaligned',
        `${call}'s ${role} starts at ${this.space} byte ${this.#address}, which is not ${alignment}-byte aligned (${past} over). ` +
          `Use an offset that is a multiple of ${alignment / widthOf(this.element)} ${this.element} elements.`,
      );
    }
    const end = endOf(view);
    if (!this.#isPlainlyUsable(block, this.#address, end)) this.#check(block, `${call}'s ${role}`, this.#address, end);
    return view;
  }

  /**
   * @internal The operand as the chip really takes it, where that is more than the call's arguments suggest. `view`
   * has passed the checks. `reason` completes "atlas-a2 …".
   */
  widen(view: View, count: number, layout: Layout, what: string, reason: string): View {
    const { block, start, end, sizedBy, site } = this.region;
    const wide = viewOf(view.memory, view.address, view.dtype, count, layout);
    if (count > 0 && endOf(wide) > end) {
      block.core.report({ code: 'wider-than-asked', subject: what }, () => {
        const needs = `${what} needs ${Math.ceil(endOf(wide) - start)} bytes, since ${block.profile.id} ${reason}`;
        return `${needs}, but the buffer from ${sizedBy}${onLine(site)} has ${end - start}. Make it that large.`;
      });
    }
    return wide;
  }

  /** A loop asks for the same view again and again. The launch keeps each instruction's, so they had better be one. */
  #viewOf(memory: Memory, dtype: ElementType, count: number, layout: Layout | undefined): View {
    const last = this.#lastView;
    const isSame = last?.count === count && last.layout === layout && last.dtype === dtype && last.memory === memory;
    return isSame ? last : (this.#lastView = viewOf(memory, this.#address, dtype, count, layout));
  }

  #element(block: Block, call: string, index: number): number {
    if (this.space !== 'UB' || !block.holds('UB')) {
      const where = `${call} on ${block.core.label} is given a tensor in ${this.space}`;
      throw block.core.fault(
        'wrong-memory',
        `${where}. Scalar code reaches only global memory and a vector core's UB.`,
      );
    }
    if (this.element === 'int4') throw block.core.fault('not-modelled', notModelled(`${call} on int4`));
    const width = BYTES[this.dtype];
    const address = this.#address + checkInteger(index, 'An index', -Infinity) * width;
    if (address % width !== 0) {
      throw block.core.fault(
        'misaligned',
        `${call} at UB byte ${address} is not aligned to ${this.dtype}'s ${width} bytes.`,
      );
    }
    this.#check(block, call, address, address + width);
    return address;
  }

  /** Whether `#check` has nothing to say. It saves putting the operand's name together for each call. */
  #isPlainlyUsable(block: Block, from: number, to: number): boolean {
    const region = this.region;
    const isAlive = region.freedOn === undefined && region.tenure?.resetOn === undefined;
    return isAlive && block === region.block && from >= region.start && to <= region.end;
  }

  #check(block: Block, what: string, from: number, to: number): void {
    const { start, end, sizedBy, site, freedOn, tenure, limit } = this.region;
    if (block !== this.region.block) {
      throw block.core.fault(
        'foreign-memory',
        `${what} uses a LocalTensor of another core or launch. Make it inside the kernel.`,
      );
    }
    if (from < start || (to > end && to > (limit?.() ?? end))) {
      const width = widthOf(this.element);
      const bytes = Math.ceil(to - start);
      const elements = Math.ceil(bytes / width);
      const reach =
        from < start
          ? `starts ${start - from} bytes before its buffer`
          : `needs ${bytes} bytes (${plural(elements, `${this.element} element`)})`;
      const fix =
        sizedBy === 'InitBuffer' && from >= start && elements <= end - start
          ? `InitBuffer takes bytes, not elements: pass at least ${bytes}, or use a smaller count.`
          : 'Check the count and the offset, and the units of any lengths and strides.';
      throw block.core.fault(
        'out-of-bounds',
        `${what} ${reach}, but the buffer from ${sizedBy}${onLine(site)} has ${end - start} bytes. ${fix}`,
      );
    }
    const resetOn = tenure?.resetOn;
    if (freedOn === undefined && resetOn === undefined) return;
    block.core.report({ code: 'use-after-free', subject: what }, () => {
      const after =
        resetOn === undefined
          ? `its FreeTensor${onLine(freedOn!)}. The next AllocTensor may overwrite it: call FreeTensor after its last use.`
          : `its TPipe's Reset or Destroy${onLine(resetOn)}. The next InitBuffer may give its bytes away: take a new tensor after that.`;
      return `${what} on ${block.core.label} uses a tensor after ${after}`;
    });
  }
}

reportSubscripts(LocalTensor.prototype);

/** @internal What stands where a tensor should, and its fix. In JavaScript `x[n]` is undefined, and `x + n` a string. */
export function notATensor(value: unknown, fix: string = ''): string {
  const indexed = value === undefined || typeof value === 'string';
  return `${describe(value)}. ${indexed ? "For C++'s x[n] or x + n, write x.offset(n)." : fix}`.trim();
}

/** @internal */
export function checkLocal(block: Block, value: unknown, call: string, role: string): LocalTensor {
  if (LocalTensor.is(value)) return value;
  const isGlobal = value instanceof Object && 'SetGlobalBuffer' in value;
  const found = isGlobal ? 'a GlobalTensor. Copy the data into UB with DataCopy first.' : notATensor(value);
  throw block.core.fault('bad-arguments', `${call}'s ${role} must be a LocalTensor, but it is ${found}`);
}
