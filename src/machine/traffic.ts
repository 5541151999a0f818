// What a copy asks of its core, of the cache and of the memory behind it, given what the cache holds when it begins.
import { Cache } from './cache.ts';
import type { CacheModel } from './model.ts';
import { Group, Head, Use, type Transfers } from './transfers.ts';

/** The lines of one memory. */
interface Region {
  readonly stamps: Int32Array;
  /** A bit for each sector that a line has, as long as the cache holds the line. */
  readonly filled: Uint8Array;
  /** When each line reaches the cache from memory. Until then, a copy that hits it has to wait for it. */
  readonly arrivals: Float64Array;
}

/** How many bits of a byte are set. */
const ONES = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length);

/** A bit for each of a line's sectors from `first` to `last`, either of which may lie outside it. */
function maskOf(first: number, last: number, perLine: number): number {
  return (1 << (last < perLine ? last + 1 : perLine)) - (1 << (first > 0 ? first : 0));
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
  /** Sectors in a line, and the shifts from an address to its sector and from that to its line. */
  readonly #perLine: number;
  readonly #sectorShift: number;
  readonly #lineShift: number;
  /** The latest arrival of any line, and of those that the present copy reads. */
  #lastArrival = 0;
  #awaited = 0;

  constructor(model: CacheModel, transfers: Transfers) {
    this.#model = model;
    this.#transfers = transfers;
    this.#cache = new Cache(model.bytes / model.lineBytes);
    this.#perLine = model.lineBytes / model.sectorBytes;
    this.#sectorShift = Math.log2(model.sectorBytes);
    this.#lineShift = Math.log2(this.#perLine);
    this.#regions = transfers.reach.map((bytes) => {
      const lines = Math.ceil(bytes / model.lineBytes);
      return { stamps: new Int32Array(lines), filled: new Uint8Array(lines), arrivals: new Float64Array(lines) };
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
    this.latency = (use & Use.Writes ? model.write : waitsForMemory ? model.miss : model.read).latency;
  }

  /** The launch has been scheduled. Lines that are still dirty are written back in nobody's time. */
  end(): void {
    this.#transfers.counts.l2BytesWrittenBack = Math.round(this.#cache.writeBacks) * this.#model.lineBytes;
    this.#transfers.release();
  }

  #read({ stamps, filled, arrivals }: Region, group: number, use: number, time: number): void {
    const { words, counts } = this.#transfers;
    const { read, miss, lineBytes, sectorBytes, widensSplitRows } = this.#model;
    const cache = this.#cache;
    const rows = words[group + Group.Rows];
    const stride = words[group + Group.Stride];
    const rowBytes = words[group + Group.RowBytes];
    const rowCycles = this.#rowCycles(rowBytes);
    const mayWait = this.#lastArrival > time;
    const [sectorShift, lineShift, perLine] = [this.#sectorShift, this.#lineShift, this.#perLine];
    const [readCycles, missCycles] = [read.cycles, miss.cycles];
    const allocates = !(use & Use.Bypasses);
    let now = time + this.cycles;
    let awaited = this.#awaited;
    let sectors = 0;
    let misses = 0;
    let carried = 0;
    let fetched = 0;
    for (let row = 0, start = words[group + Group.Address]; row < rows; row++, start += stride) {
      const firstSector = start >>> sectorShift;
      const lastSector = (start + rowBytes - 1) >>> sectorShift;
      const first = firstSector >> lineShift;
      const last = lastSector >> lineShift;
      let missed = 0;
      // Sectors that the row does not lack, in the lines at its ends that it uses only a part of.
      let spare = 0;
      now += rowCycles;
      for (let line = first; line <= last; line++) {
        const stamp = stamps[line];
        const held = cache.holds(stamp) ? filled[line] : 0;
        const wanted = maskOf(firstSector - (line << lineShift), lastSector - (line << lineShift), perLine);
        const lacking = ONES[wanted & ~held];
        now += readCycles + lacking * missCycles;
        missed += lacking;
        if (line * lineBytes < start || (line + 1) * lineBytes > start + rowBytes) spare += perLine - lacking;
        if (mayWait && (wanted & held) !== 0 && arrivals[line] > awaited) awaited = arrivals[line];
        if (lacking > 0 && now > awaited) awaited = now;
        if (!allocates) continue;
        stamps[line] = cache.use(stamp, false);
        if (lacking === 0) continue;
        filled[line] = held | wanted;
        arrivals[line] = now;
      }
      const isWidened = widensSplitRows && last > first;
      carried += isWidened ? (last - first + 1) * perLine : lastSector - firstSector + 1;
      if (missed > 0) fetched += missed + (isWidened ? spare : 0);
      sectors += lastSector - firstSector + 1;
      misses += missed;
    }
    this.cacheBytes += carried * sectorBytes;
    this.memoryBytes += fetched * sectorBytes;
    this.cycles = now - time;
    this.#awaited = awaited;
    if (awaited > this.#lastArrival) this.#lastArrival = awaited;
    counts.l2ReadHits += sectors - misses;
    counts.l2ReadMisses += misses;
  }

  /** A write takes a line without fetching it. */
  #write({ stamps, filled }: Region, group: number, use: number): void {
    const { words } = this.#transfers;
    const { write, lineBytes, sectorBytes, writeWeight, widensSplitRows } = this.#model;
    const cache = this.#cache;
    const rows = words[group + Group.Rows];
    const stride = words[group + Group.Stride];
    const rowBytes = words[group + Group.RowBytes];
    for (let row = 0, start = words[group + Group.Address]; row < rows; row++, start += stride) {
      const firstSector = start >>> this.#sectorShift;
      const lastSector = (start + rowBytes - 1) >>> this.#sectorShift;
      const first = firstSector >>> this.#lineShift;
      const last = lastSector >>> this.#lineShift;
      const isWidened = widensSplitRows && last > first;
      const carried = isWidened ? (last - first + 1) * lineBytes : (lastSector - firstSector + 1) * sectorBytes;
      this.cacheBytes += carried;
      this.cycles += (last - first + 1) * write.cycles;
      if (use & Use.Bypasses) this.memoryBytes += carried * writeWeight;
      else {
        for (let line = first; line <= last; line++) {
          const base = line << this.#lineShift;
          const written = maskOf(firstSector - base, lastSector - base, this.#perLine);
          filled[line] = (cache.holds(stamps[line]) ? filled[line] : 0) | written;
          stamps[line] = cache.use(stamps[line], true);
        }
      }
    }
    // An atomic copy's rows have been counted as it read them.
    if (!(use & Use.Reads)) this.cycles += rows * this.#rowCycles(rowBytes);
  }

  #rowCycles(rowBytes: number): number {
    return this.#model.rowCycles + rowBytes / this.#model.portBytesPerCycle;
  }
}
