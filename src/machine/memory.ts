import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { CODECS } from '../numeric/codec.ts';
import { POISON, type Tensor } from '../numeric/tensor.ts';
import type { Origin } from './marks.ts';
import { lendPage, PAGE, pageOver, returnPage, type Page } from './pages.ts';
import { record, UNTOUCHED, type Access, type History } from './races.ts';
import { RangeMap } from './range-map.ts';
import type { ElementType } from './view.ts';

const MOST_READS_PUT_OFF = 2 ** 20;

/** Each has two of `ends`: where it starts, and where it ends. */
interface Reads {
  readonly accesses: Access[];
  readonly ends: number[];
}

/** The device memory that one launch holds. */
export class Budget {
  #bytes = 0;

  charge(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= LIMITS.deviceBytes) return;
    throw new LimitError(
      `This launch needs at least ${this.#bytes} bytes of device memory, and the limit for one launch is ` +
        `${formatBytes(LIMITS.deviceBytes)}. Use smaller tensors.`,
    );
  }
}

export interface MemoryInfo {
  /** Whether several cores can reach it. */
  readonly shared: boolean;
  /** What a read of never-written bytes is blamed on. */
  readonly origin: Origin;
  /** A byte range in the user's terms: "elements 0 to 15 of argument 2". */
  locate(start: number, end: number): string;
}

/** A sparse address space: its bytes, which of them are uninitialised, and who touched them last. */
export class Memory {
  readonly info: MemoryInfo;
  readonly marks: RangeMap<Origin | undefined>;
  readonly #history: RangeMap<History> = new RangeMap(UNTOUCHED);
  /** Until something asks for the history: the reads so far. */
  #firstReads: Reads | undefined = { accesses: [], ends: [] };
  readonly #budget: Budget;
  readonly #placed: { address: number; end: number; tensor: Tensor }[] = [];
  readonly #pages = new Map<number, Page>();
  #charged = 0;
  #isInLaunch: boolean;

  /** `isInLaunch` promises a call of `release`, and so lets it use the pages that launches take turns with. */
  constructor(info: MemoryInfo, budget: Budget, isInLaunch: boolean = false) {
    this.#isInLaunch = isInLaunch;
    this.info = info;
    this.marks = new RangeMap<Origin | undefined>(info.origin);
    this.#budget = budget;
  }

  get history(): RangeMap<History> {
    if (this.#firstReads) this.#recordReads(this.#firstReads);
    return this.#history;
  }

  #recordReads({ accesses, ends }: Reads): void {
    this.#firstReads = undefined;
    accesses.forEach((access, i) => {
      this.#history.update(ends[2 * i], ends[2 * i + 1], (known) => record(known, access, this.info.shared));
    });
  }

  /** Reads cannot race until something writes, and most inputs are never written. Says whether it has put this one off. */
  putsOff(read: Access, start: number, end: number): boolean {
    const reads = this.#firstReads;
    if (!reads || reads.accesses.length === MOST_READS_PUT_OFF) return false;
    reads.accesses.push(read);
    reads.ends.push(start, end);
    return true;
  }

  /** Puts a host tensor here before the launch. The tensor itself never changes. */
  place(address: number, tensor: Tensor): void {
    const end = address + tensor.byteLength;
    this.#budget.charge(end - address);
    this.#placed.push({ address, end, tensor });
    if (tensor.role === 'data') this.marks.set(address, end, undefined);
  }

  /** This memory as it was at the launch, for a replay. */
  fresh(): Memory {
    const memory = new Memory(this.info, new Budget());
    for (const { address, tensor } of this.#placed) memory.place(address, tensor);
    return memory;
  }

  /** Drops the contents. A finished Run keeps only what `fresh` needs. */
  release(): void {
    this.#isInLaunch = false;
    this.#pages.forEach(returnPage);
    this.#pages.clear();
    this.marks.clear();
    this.#firstReads = undefined;
    this.#history.clear();
    this.#budget.charge(-this.#charged);
    this.#charged = 0;
  }

  read(address: number, length: number, into: Uint8Array, at: number): void {
    for (let done = 0; done < length;) {
      const offset = (address + done) % PAGE;
      const part = Math.min(length - done, PAGE - offset);
      const { bytes } = this.#page(address + done, false);
      if (part > 32) into.set(bytes.subarray(offset, offset + part), at + done);
      else for (let i = 0; i < part; i++) into[at + done + i] = bytes[offset + i];
      done += part;
    }
  }

  /** `from` may be another memory, in which `at` is an address. */
  write(address: number, length: number, from: Uint8Array | Memory, at: number): void {
    for (let done = 0; done < length;) {
      const offset = (address + done) % PAGE;
      const part = Math.min(length - done, PAGE - offset);
      const { bytes } = this.#page(address + done, true);
      if (from instanceof Memory) from.read(at + done, part, bytes, offset);
      else if (part > 32) bytes.set(from.subarray(at + done, at + done + part), offset);
      else for (let i = 0; i < part; i++) bytes[offset + i] = from[at + done + i];
      done += part;
    }
  }

  /** Where these bytes lie in the loops' memory, or 0 if they do not lie there in one piece. */
  inLoops(address: number, length: number): number {
    const offset = address % PAGE;
    if (offset < 0 || offset + length > PAGE) return 0;
    const { inLoops } = this.#page(address, false);
    return inLoops && inLoops + offset;
  }

  /** `address` is a multiple of the element's size; a bit's has eighths, and an int4's halves. */
  get(address: number, dtype: ElementType): number {
    const { bytes, view } = this.#page(address, false);
    const offset = address % PAGE;
    if (dtype === 'int4') return (bytes[offset | 0] << (28 - ((offset * 8) & 7))) >> 28;
    return dtype === 'bit' ? (bytes[offset | 0] >> ((offset * 8) & 7)) & 1 : CODECS[dtype].get(view, offset);
  }

  set(address: number, dtype: ElementType, value: number): void {
    const { bytes, view } = this.#page(address, true);
    const offset = address % PAGE;
    if (dtype !== 'bit' && dtype !== 'int4') return CODECS[dtype].set(view, offset, value);
    const shift = (offset * 8) & 7;
    const [mask, bits] = dtype === 'bit' ? [1, value ? 1 : 0] : [15, value & 15];
    bytes[offset | 0] = (bytes[offset | 0] & ~(mask << shift)) | (bits << shift);
  }

  #page(address: number, writing: boolean): Page {
    const index = Math.floor(address / PAGE);
    const known = this.#pages.get(index);
    if (known && !(writing && known.borrowed)) return known;
    const page = this.#load(index * PAGE, writing);
    this.#pages.set(index, page);
    return page;
  }

  #load(start: number, writing: boolean): Page {
    const placed = this.#placed.filter(({ address, end }) => address < start + PAGE && end > start);
    const parts = placed
      .filter(({ tensor }) => tensor.role === 'data')
      .map(({ address, tensor }) => ({
        at: Math.max(0, address - start),
        bytes: tensor.bytes.subarray(Math.max(0, start - address), start + PAGE - address),
      }));
    if (!writing && parts[0]?.bytes.length === PAGE) return pageOver(parts[0].bytes, true);
    if (placed.length === 0) {
      this.#charged += PAGE;
      this.#budget.charge(PAGE);
    }
    const page = (this.#isInLaunch && lendPage(this.info.shared)) || pageOver(new Uint8Array(PAGE));
    page.bytes.fill(POISON);
    for (const part of parts) page.bytes.set(part.bytes, part.at);
    return page;
  }
}
