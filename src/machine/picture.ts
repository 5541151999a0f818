// What `show` can draw besides plain values and tensors. Targets describe a picture; the page draws it.
import type { Tensor } from '../numeric/tensor.ts';

/** A compute graph and how it was split. */
export interface GraphPicture {
  readonly kind: 'graph';
  readonly name: string;
  /** Each after its inputs, which are indices into this list. Nodes of one `stage` are fused into one pass. */
  readonly nodes: readonly {
    readonly label: string;
    readonly dtype: string;
    readonly shape: readonly number[];
    readonly inputs: readonly number[];
    readonly role: 'input' | 'operation' | 'output';
    readonly stage?: number;
    readonly line?: number;
  }[];
  /** The chosen split, as a table of text. */
  readonly plan: { readonly columns: readonly string[]; readonly rows: readonly (readonly string[])[] };
}

/** Which rows go into which segment. Long inputs are cut to their first rows, and `rowCount` says how many exist. */
export interface SegmentsPicture {
  readonly kind: 'segments';
  readonly operation: string;
  readonly rowCount: number;
  readonly segmentCount: number;
  /** `text` previews the row's values when they are known. A negative segment drops the row. */
  readonly rows: readonly { readonly segment: number; readonly text?: string }[];
  /** `rows` counts all of the segment's rows, drawn or not. */
  readonly segments: readonly { readonly id: number; readonly rows: number; readonly text?: string }[];
}

/** A value's bytes in memory. Bytes that no member covers are padding. */
export interface BytesPicture {
  readonly kind: 'bytes';
  readonly type: string;
  readonly size: number;
  readonly alignment: number;
  readonly members: readonly {
    readonly name: string;
    readonly offset: number;
    readonly value: string;
    /** Lowest address first. */
    readonly bytes: readonly number[];
  }[];
}

/** Rows of text. */
export interface TablePicture {
  readonly kind: 'table';
  readonly columns: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

/** One axis of a matrix that is stored in fractals. Everything counts elements. */
export interface FractalAxis {
  readonly length: number;
  /** A multiple of `fractal`. */
  readonly padded: number;
  /** A fractal's length along it. */
  readonly fractal: number;
  /** How far memory advances from one fractal to the next, and from one element to the next inside a fractal. */
  readonly fractalStep: number;
  readonly step: number;
}

/** Where a matrix's elements lie in memory. A plain row-major matrix is a single fractal. */
export interface FractalsPicture {
  readonly kind: 'fractals';
  readonly format: string;
  readonly dtype: string;
  readonly elementBytes: number;
  /** The order in words. */
  readonly order: string;
  readonly rows: FractalAxis;
  readonly columns: FractalAxis;
}

/** What an index along one axis adds to an element's offset. */
export function offsetAlong({ fractal, fractalStep, step }: FractalAxis, index: number): number {
  return Math.floor(index / fractal) * fractalStep + (index % fractal) * step;
}

/** A device's elements in the middle of a kernel. */
export interface MemoryPicture {
  /** "at UB byte 256 of core 3", or why there is nothing to show. */
  readonly place: string;
  /** Flat. */
  readonly values: Tensor;
  /** 1 for each element that is uninitialised, or not computed. */
  readonly unset: Uint8Array;
}

export type Picture = GraphPicture | SegmentsPicture | BytesPicture | TablePicture | FractalsPicture;

/** A value with a method under this key is drawn by `show`. */
export const PICTURES: unique symbol = Symbol('pictures');

export interface Pictured {
  [PICTURES](): Picture[];
}

/** A kernel's tensor has a method under this key, for `show` and the console. */
export const MEMORY: unique symbol = Symbol('memory');

export const showsMemory = (value: unknown): value is { [MEMORY](): MemoryPicture } =>
  value instanceof Object && MEMORY in value;
