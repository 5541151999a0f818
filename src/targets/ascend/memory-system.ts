// The way from a core to global memory, through L2. None of this was checked on hardware.
import { assumed, documented, inferred, type Figure } from '../../machine/profile.ts';

/** What an access to L2 costs one core: the time until it can make the next, and from a copy's last until its end. */
export interface AccessTimes {
  readonly eachNs: number;
  readonly latencyNs: number;
}

export interface MemorySystem {
  /** What all cores together sustain from memory, to memory, and from or to L2. */
  readonly readGBps: Figure;
  readonly writeGBps: Figure;
  readonly l2GBps: Figure;
  readonly l2MiB: Figure;
  /** A pipe takes this to set up each copy. */
  readonly setupCycles: Figure;
  /** Bytes enter and leave a core at this rate. */
  readonly portGBps: Figure;
  /** For each line that a row touches. */
  readonly read: Figure<AccessTimes>;
  readonly write: Figure<AccessTimes>;
  /** For each sector that comes from memory. */
  readonly miss: Figure<AccessTimes>;
  /** A row that crosses into another line moves whole lines, even one that its neighbour has just brought in. */
  readonly widensSplitRows: Figure<boolean>;
}

/** The manual gives these for the 950 (asc_atomic_add.md). A2's advised alignment and its profiler's counts agree. */
export const LINE_BYTES = 512;
export const SECTOR_BYTES = 128;
/** To work out where a row starts. */
export const ROW_CYCLES = 1;

const COPY_TIMES = 'Fitted to Ascend C sample data_copy';
const ADD_TIMES = 'Fitted to Ascend C sample add_high_performance';
const ALL_TIMES = 'Fitted to Ascend C samples add_high_performance, data_copy and matmul_high_performance';
const DATA_COPY = 'Ascend C sample data_copy';

export const A2_MEMORY: MemorySystem = {
  readGBps: inferred(1460, COPY_TIMES),
  writeGBps: inferred(1000, ADD_TIMES),
  l2GBps: documented(5200, DATA_COPY),
  l2MiB: documented(192, DATA_COPY),
  setupCycles: inferred(14, COPY_TIMES),
  portGBps: inferred(300, ALL_TIMES),
  read: inferred({ eachNs: 0.7, latencyNs: 80 }, ALL_TIMES),
  miss: inferred({ eachNs: 1, latencyNs: 155 }, ALL_TIMES),
  write: inferred({ eachNs: 1.1, latencyNs: 105 }, ALL_TIMES),
  widensSplitRows: inferred(true, COPY_TIMES),
};

export const MEMORY_950PR: MemorySystem = {
  readGBps: documented(1600, DATA_COPY),
  writeGBps: inferred(1200, ADD_TIMES),
  l2GBps: documented(5200, DATA_COPY),
  l2MiB: documented(128, DATA_COPY),
  setupCycles: inferred(31, COPY_TIMES),
  portGBps: inferred(450, ALL_TIMES),
  read: inferred({ eachNs: 0.05, latencyNs: 300 }, ALL_TIMES),
  miss: inferred({ eachNs: 0.3, latencyNs: 345 }, ALL_TIMES),
  write: inferred({ eachNs: 1.8, latencyNs: 135 }, ALL_TIMES),
  widensSplitRows: inferred(false, COPY_TIMES),
};

/** The same figures for a chip that they were not published for. */
export function borrowed<T extends object>(figures: T): T {
  const entries = Object.entries(figures as Record<string, Figure<unknown>>);
  return Object.fromEntries(entries.map(([name, { value }]) => [name, assumed(value)])) as T;
}

/** For a chip of which only the memory's bandwidth is known, if that. The other bandwidths keep `like`'s ratios to it. */
export function memoryLike(like: MemorySystem, readGBps: Figure, l2MiB: number): MemorySystem {
  const scaled = ({ value }: Figure): Figure => assumed(Math.round((value * readGBps.value) / like.readGBps.value));
  const { writeGBps, l2GBps } = like;
  return { ...borrowed(like), readGBps, writeGBps: scaled(writeGBps), l2GBps: scaled(l2GBps), l2MiB: assumed(l2MiB) };
}

/** What one core streams in long rows, with the chip to itself. A GB/s is a byte a nanosecond. */
export function coreGBps(memory: MemorySystem, access: 'read' | 'miss' | 'write'): number {
  const { read, write, miss, portGBps } = memory;
  const fetching = access === 'miss' ? miss.value.eachNs / SECTOR_BYTES : 0;
  return 1 / ((access === 'write' ? write : read).value.eachNs / LINE_BYTES + fetching + 1 / portGBps.value);
}
