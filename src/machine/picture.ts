// What `show` can draw besides plain values and tensors. Targets describe a picture; the page draws it.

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

export type Picture = GraphPicture | SegmentsPicture | BytesPicture | TablePicture;

/** A value with a method under this key is drawn by `show`. */
export const PICTURES: unique symbol = Symbol('pictures');

export interface Pictured {
  [PICTURES](): Picture[];
}
