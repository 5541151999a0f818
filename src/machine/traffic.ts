// What a copy asks of its core, of the cache and of the memory behind it, given what the cache holds when it begins.
import { Cache } from './cache.ts';
import type { CacheModel } from './model.ts';
import { Group, Head, Use, type Transfers } from './transfers.ts';

/** The lines of one memory. */
interface Region {
  readonly stamps: Int32Array;
  /** When each line reaches the cache from memory. Until then, a copy that hits it has to wait for it. */
  readonly arrivals: Float64Array;
}

/** The demands of the copy that `begin` was last called for. */
export class Traffic {
  /** How long its core takes to ask for all its lines, with the chip to itself. */
  cycles: number = 0;
  /** From then until its last byte has arrived. */
  latency: number = 0;
  cacheBytes: number = 0;
  /** Written bytes are weighted by how much slower they are. */
  memoryBytes: number = 0;
  readonly #model: CacheModel;
  readonly #transfers: Transfers;
  readonly #cache: Cache;
  readonly #regions: Region[];
  readonly #lineShift: number;
  /** The latest arrival of any line, and of those that the present copy reads. */
  #lastArrival = 0;
  #awaited = 0;

  constructor(model: CacheModel, transfers: Transfers) {
    this.#model = model;
    this.#transfers = transfers;
    this.#cache = new Cache(model.bytes / model.lineBytes);
    this.#lineShift = Math.log2(model.lineBytes);
    this.#regions = transfers.reach.map((bytes) => {
      const lines = Math.ceil(bytes / model.lineBytes);
      return { stamps: new Int32Array(lines), arrivals: new Float64Array(lines) };
    });
  }

  /** Call it in the order of modelled time. */
  begin(record: number, time: number): void {
    const { words } = this.#transfers;
    const model = this.#model;
    const region = this.#regions[words[record + Head.Region]];
    const use = words[record + Head.Use];
    const writeBacks = this.#cache.writeBacks;
    this.cycles = this.cacheBytes = this.memoryBytes = this.#awaited = 0;
    for (let n = 0, group = record + Head.Words; n < words[record + Head.Groups]; n++, group += Group.Words) {
      if (use & Use.Reads) this.#read(region, group, use, time);
      if (use & Use.Writes) this.#write(region, group, use);
    }
    this.memoryBytes += (this.#cache.writeBacks - writeBacks) * model.lineBytes * model.writeWeight;
    const waitsForMemory = this.#awaited > time;
    if (waitsForMemory) this.cycles = Math.max(this.cycles, this.#awaited - time);
    this.latency = (use & Use.Writes ? model.write : waitsForMemory ? model.miss : model.hit).latency;
  }

  /** The launch has been scheduled. Lines that are still dirty are written back in nobody's time. */
  end(): void {
    this.#transfers.counts.l2WriteBacks = Math.round(this.#cache.writeBacks);
    this.#transfers.release();
  }

  #read({ stamps, arrivals }: Region, group: number, use: number, time: number): void {
    const { words, counts } = this.#transfers;
    const { hit, miss, lineBytes, refetchesSplitLines } = this.#model;
    const cache = this.#cache;
    const shift = this.#lineShift;
    const rows = words[group + Group.Rows];
    const stride = words[group + Group.Stride];
    const rowBytes = words[group + Group.RowBytes];
    const allocates = !(use & Use.Bypasses);
    const rowCycles = this.#rowCycles(rowBytes);
    const mayWait = this.#lastArrival > time;
    let now = time + this.cycles;
    let awaited = this.#awaited;
    let lines = 0;
    let misses = 0;
    for (let row = 0, start = words[group + Group.Address]; row < rows; row++, start += stride) {
      const first = start >>> shift;
      const last = (start + rowBytes - 1) >>> shift;
      let missed = 0;
      // Lines at its ends that it shares with its neighbours, and finds in the cache.
      let sharedHits = 0;
      now += rowCycles;
      for (let line = first; line <= last; line++) {
        const stamp = stamps[line];
        if (cache.holds(stamp)) {
          now += hit.cycles;
          if (mayWait && arrivals[line] > awaited) awaited = arrivals[line];
          if (line * lineBytes < start || (line + 1) * lineBytes > start + rowBytes) sharedHits++;
        } else {
          missed++;
          now += miss.cycles;
          if (now > awaited) awaited = now;
          if (!allocates) continue;
          arrivals[line] = now;
        }
        stamps[line] = cache.use(stamp, false);
      }
      const carried = first === last ? this.#inSectors(rowBytes) : (last - first + 1) * lineBytes;
      this.cacheBytes += carried;
      if (missed > 0 && first === last && !allocates) this.memoryBytes += carried;
      else if (missed > 0) this.memoryBytes += (missed + (refetchesSplitLines ? sharedHits : 0)) * lineBytes;
      lines += last - first + 1;
      misses += missed;
    }
    this.cycles = now - time;
    this.#awaited = awaited;
    if (awaited > this.#lastArrival) this.#lastArrival = awaited;
    counts.l2ReadHits += lines - misses;
    counts.l2ReadMisses += misses;
  }

  /** A write takes a line without fetching it. */
  #write({ stamps }: Region, group: number, use: number): void {
    const { words } = this.#transfers;
    const { write, lineBytes, writeWeight } = this.#model;
    const rows = words[group + Group.Rows];
    const stride = words[group + Group.Stride];
    const rowBytes = words[group + Group.RowBytes];
    for (let row = 0, start = words[group + Group.Address]; row < rows; row++, start += stride) {
      const first = start >>> this.#lineShift;
      const last = (start + rowBytes - 1) >>> this.#lineShift;
      const carried = first === last ? this.#inSectors(rowBytes) : (last - first + 1) * lineBytes;
      this.cacheBytes += carried;
      this.cycles += (last - first + 1) * write.cycles;
      if (use & Use.Bypasses) this.memoryBytes += carried * writeWeight;
      else for (let line = first; line <= last; line++) stamps[line] = this.#cache.use(stamps[line], true);
    }
    // An atomic copy's rows have been counted as it read them.
    if (!(use & Use.Reads)) this.cycles += rows * this.#rowCycles(rowBytes);
  }

  #rowCycles(rowBytes: number): number {
    return this.#model.rowCycles + rowBytes / this.#model.portBytesPerCycle;
  }

  #inSectors(bytes: number): number {
    const { sectorBytes } = this.#model;
    return Math.ceil(bytes / sectorBytes) * sectorBytes;
  }
}
