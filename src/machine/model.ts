import type { MemoryInfo } from './memory.ts';
import type { DeviceCard } from './profile.ts';
import type { Access } from './races.ts';
import type { Pipe } from './timeline.ts';

/** The pipe that runs scalar code and issues all other work. */
export const SCALAR_PIPE = 0;

export interface BusModel {
  /** What all cores together sustain. */
  readonly bytesPerCycle: number;
  /** What one copy streams when nothing else is on the bus, where that is less. */
  readonly streamBytesPerCycle?: number;
}

/** One part of what a copy costs its core. */
export interface AccessCost {
  /** Until the core can go on with the copy. */
  readonly cycles: number;
  /** From the core's last request until the copy has ended. */
  readonly latency: number;
}

/** A write-back cache that all cores share, between them and the memory that a copy's bus leads to. */
export interface CacheModel {
  readonly bytes: number;
  /** Room is taken by lines, and filled by their sectors. Both are powers of two, with at most 8 sectors in a line. */
  readonly lineBytes: number;
  readonly sectorBytes: number;
  /** Index into the model's buses: the one between the cache and the cores. */
  readonly bus: number;
  /** For each line that a row reads or writes. */
  readonly read: AccessCost;
  readonly write: AccessCost;
  /** For each sector that it has to fetch. The latency replaces the read's. */
  readonly miss: AccessCost;
  /** A core takes this for each row of a copy, and moves the row's bytes through a port of this width. */
  readonly rowCycles: number;
  readonly portBytesPerCycle: number;
  /** How many times as long memory takes to write a byte as to read one. */
  readonly writeWeight: number;
  /** A row that crosses into another line moves its first and last whole: from memory too, if it misses at all. */
  readonly widensSplitRows: boolean;
}

export interface PipeModel extends Pipe {
  /** An instruction sees the effects of the one before it on this pipe. */
  readonly ordered: boolean;
  /** Scalar code does not wait by itself for this pipe's work on the same bytes, and so races with it. */
  readonly detached?: boolean;
  /** This pipe's work does not wait by itself for earlier scalar accesses to the same bytes. */
  readonly overtakesScalar?: boolean;
}

/** How a copy gets from one memory to another. */
export interface Route {
  /** The name of one of the kind's memories, or of one that cores share. */
  readonly from: string;
  readonly to: string;
  readonly pipe: number;
  /** Index into the model's buses, where the copy shares bandwidth with other cores. */
  readonly bus?: number;
}

/** A kind of core. The cores of one launch may be of several kinds. */
export interface CoreKind {
  /** "vector core". */
  readonly name: string;
  /** Indices into the model's pipes, ascending from the scalar pipe. */
  readonly pipes: readonly number[];
  /** The memories that each such core has to itself, by name. */
  readonly memories: Readonly<Record<string, { readonly bytes: number; readonly info: MemoryInfo }>>;
  readonly routes: readonly Route[];
  /** Nothing orders its scalar code against its other pipes, whatever the model's pipes say. */
  readonly isSynchronisedByHand?: boolean;
}

/** A device as the machine sees it. */
export interface Model {
  readonly card: DeviceCard;
  readonly clockMHz: number;
  /** Those of all its kinds of core. */
  readonly pipes: readonly PipeModel[];
  readonly buses: readonly BusModel[];
  readonly cache?: CacheModel;
  /** From a launch until its cores start. By default 0. */
  launchCycles?(cores: number): number;
  /**
   * The name of the waits at which hardware hands data over piece by piece. The work after one runs along behind the
   * work that it waits for: it may start when that does, and cannot end before it.
   */
  readonly trailingWait?: string;
  /** From the last core's arrival at a barrier until all go on. */
  readonly barrierCycles: number;
  /** One sentence on how to order two accesses that race. */
  raceFix(earlier: Access, later: Access): string;
}

/** A pipe as it is when no compiler orders scalar code against it. It is for `pipes.map`. */
export const byHand = (pipe: PipeModel, index: number): PipeModel =>
  index === SCALAR_PIPE ? pipe : { ...pipe, detached: true, overtakesScalar: true };
