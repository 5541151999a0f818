// Which bytes of cached memory each copy touches. Cores execute one after another and a device runs them together, so
// what hits the cache is decided only later, in modelled time.
import type { Memory } from './memory.ts';
import { endOf, widthOf, type View } from './view.ts';

/** Bits. An atomic copy both reads and writes. */
export const Use = { Reads: 1, Writes: 2, Bypasses: 4 } as const;

/** A record is a head and then its groups, each of equally spaced rows. These are the places of their words. */
export const Head = { Region: 0, Use: 1, Groups: 2, Words: 3 } as const;
export const Group = { Address: 0, Rows: 1, Stride: 2, RowBytes: 3, Words: 4 } as const;

/** What the cache did in one launch. Reads count sectors, as the vendor's profiler does. These become counters of the Run. */
export interface CacheCounts {
  l2ReadHits: number;
  l2ReadMisses: number;
  l2BytesWrittenBack: number;
}

export class Transfers {
  words: Uint32Array = new Uint32Array(256);
  /** By region, which is one memory: the address after the last byte that a copy touches. */
  readonly reach: number[] = [];
  /** Filled in when the launch is scheduled. */
  readonly counts: CacheCounts;
  readonly #regions = new Map<Memory, number>();
  #length = 0;

  constructor(counters: Record<string, number>) {
    this.counts = Object.assign(counters, { l2ReadHits: 0, l2ReadMisses: 0, l2BytesWrittenBack: 0 });
  }

  /** Records a copy's use of `view`, and returns where. With `isOneRow`, the view is unbroken and moves as a whole. */
  add(view: View, use: number, isOneRow: boolean): number {
    const { address, count, dtype, layout } = view;
    const stretches = isOneRow ? undefined : layout?.stretches;
    const record = this.#extend(Head.Words + Group.Words * (stretches?.length ?? 1));
    const { words } = this;
    words[record + Head.Region] = this.#regionOf(view);
    words[record + Head.Use] = use;
    words[record + Head.Groups] = stretches?.length ?? 1;
    let at = record + Head.Words;
    const width = widthOf(dtype);
    if (!stretches) this.#setGroup(at, address + (layout?.stretches[0].offset ?? 0), 1, 0, count * width);
    else {
      for (const { offset, count: length } of stretches) {
        this.#setGroup(at, address + offset, count / layout!.period, layout!.stride, length * width);
        at += Group.Words;
      }
    }
    return record;
  }

  /** The records so far, for a schedule that leaves the launch's counters alone. */
  copy(): Transfers {
    return Object.assign(new Transfers({}), { words: this.words, reach: this.reach });
  }

  /** A Run outlives its memories, so it must not hold them through this. */
  release(): void {
    this.#regions.clear();
    this.words = new Uint32Array(0);
  }

  #setGroup(at: number, address: number, rows: number, stride: number, rowBytes: number): void {
    this.words[at + Group.Address] = Math.max(0, address);
    this.words[at + Group.Rows] = rowBytes > 0 ? rows : 0;
    this.words[at + Group.Stride] = stride;
    this.words[at + Group.RowBytes] = Math.ceil(rowBytes);
  }

  #regionOf(view: View): number {
    let region = this.#regions.get(view.memory);
    if (region === undefined) this.#regions.set(view.memory, (region = this.reach.push(0) - 1));
    this.reach[region] = Math.max(this.reach[region], endOf(view) - Math.min(0, view.address));
    return region;
  }

  #extend(words: number): number {
    const start = this.#length;
    this.#length += words;
    if (this.#length > this.words.length) {
      const larger = new Uint32Array(Math.max(this.#length, 2 * this.words.length));
      larger.set(this.words);
      this.words = larger;
    }
    return start;
  }
}
