// What every core was doing: one format for all targets. Times are modelled cycles from the launch.
import type { SourceLine } from './source-line.ts';

export interface Pipe {
  /** The vendor's name, such as MTE2. */
  readonly name: string;
  /** What its work counts as when a run is judged to be bound by something. */
  readonly role: 'scalar' | 'compute' | 'memory';
  /** A few words for the legend: "global memory to UB". */
  readonly description: string;
}

export const SliceKind = {
  Work: 0,
  /** For another pipe of the same core. */
  Wait: 1,
  /** For other cores. */
  Barrier: 2,
} as const;

/** One row of the chart: a pipe of a core. */
export interface Lane {
  readonly core: number;
  /** Index into `pipes`. */
  readonly pipe: number;
  /** Its slices are `first` to `first + count - 1`, ascending in time and never overlapping. */
  readonly first: number;
  readonly count: number;
}

/** Columns of equal length, one entry a slice. */
export interface Slices {
  readonly start: Float64Array;
  readonly end: Float64Array;
  /** A `SliceKind`. */
  readonly kind: Uint8Array;
  /** Index into `names`. */
  readonly name: Uint16Array;
  /** The line that it comes from, or 0. */
  readonly line: Uint32Array;
  /** The file of that line: 0 for the notebook, or else 1 + an index into `files`. */
  readonly file: Uint16Array;
  /** Bytes on a memory pipe, elements or operations on the others; 0 where neither applies. */
  readonly amount: Uint32Array;
  /** For a wait, the slice that it waited for. Otherwise, or when unknown, -1. */
  readonly cause: Int32Array;
  /** The library call that it belongs to, as an index into `spans`, or -1. */
  readonly span: Int32Array;
}

/** Library calls such as Gelu, one entry a call, each from its first instruction's start to its last one's end. */
export interface Spans {
  readonly start: Float64Array;
  readonly end: Float64Array;
  readonly core: Uint32Array;
  /** Index into `names`. */
  readonly name: Uint16Array;
  readonly line: Uint32Array;
  readonly file: Uint16Array;
}

/** One core of a launch whose cores are not all alike. */
export interface CoreName {
  /** "cube core". */
  readonly kind: string;
  /** Among the cores of its kind. */
  readonly number: number;
  /** The cores of a group work together, and have consecutive ids. */
  readonly group: number;
}

export interface Timeline {
  readonly clockMHz: number;
  readonly cycles: number;
  /** What the target calls a core: "Core" or "SM". */
  readonly coreLabel: string;
  /** By id. Without it, a core goes by `coreLabel` and its id. */
  readonly cores?: readonly CoreName[];
  readonly pipes: readonly Pipe[];
  /** By core, then by pipe. A pipe with no slices may have no lane. */
  readonly lanes: readonly Lane[];
  readonly names: readonly string[];
  /** The source files that slices and spans come from. */
  readonly files?: readonly string[];
  readonly slices: Slices;
  readonly spans: Spans;
}

export function allocateSlices(count: number): Slices {
  return {
    start: new Float64Array(count),
    end: new Float64Array(count),
    kind: new Uint8Array(count),
    name: new Uint16Array(count),
    line: new Uint32Array(count),
    file: new Uint16Array(count),
    amount: new Uint32Array(count),
    cause: new Int32Array(count).fill(-1),
    span: new Int32Array(count).fill(-1),
  };
}

export function allocateSpans(count: number): Spans {
  return {
    start: new Float64Array(count),
    end: new Float64Array(count),
    core: new Uint32Array(count),
    name: new Uint16Array(count),
    line: new Uint32Array(count),
    file: new Uint16Array(count),
  };
}

/** Records where a slice or a span comes from. A file that `files` lacks is added to it. */
export function setLine(table: Slices | Spans, index: number, { file, line }: SourceLine, files: string[]): void {
  table.line[index] = line;
  if (file !== undefined) table.file[index] = files.indexOf(file) + 1 || files.push(file);
}

/** What the `file` columns hold for a file, or -1 if nothing comes from it. */
export function fileNumber({ files = [] }: Timeline, file: string | undefined): number {
  return file === undefined ? 0 : files.indexOf(file) + 1 || -1;
}

/** Where a slice or a span comes from. */
export function lineAt({ files }: Timeline, table: Slices | Spans, index: number): SourceLine {
  const [file, line] = [files?.[table.file[index] - 1], table.line[index]];
  return file === undefined ? { line } : { file, line };
}

/** The lane that holds a slice. */
export function laneOf({ lanes }: Timeline, slice: number): Lane | undefined {
  return lanes.find(({ first, count }) => slice >= first && slice < first + count);
}

/** A core that works alone is a group of its own. */
export function groupOf({ cores }: Timeline, core: number): number {
  return cores?.[core]?.group ?? core;
}

/** Whether any group has more than one core. */
export function hasGroups({ cores = [] }: Timeline): boolean {
  return cores.some(({ group }, id) => group !== id);
}
