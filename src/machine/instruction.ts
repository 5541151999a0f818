// What the machine knows of an instruction. Timing, the checks and `explain` need nothing else.
import { encode } from '../numeric/codec.ts';
import type { DType } from '../numeric/dtype.ts';
import type { Site } from './site.ts';
import { copyBytes, scatter, type View } from './view.ts';

/** Visits the source elements that feed element `index` of the destination. */
export type Feeds = (index: number, visit: (source: number, element: number) => void) => void;

export interface Operands {
  readonly dst: View;
  readonly sources: readonly View[];
  /** An immediate as the user wrote it, before rounding. */
  readonly scalar?: number;
  /** Memory that the instruction works in and leaves undefined. */
  readonly scratch?: View;
}

/** One row of a target's instruction table. */
export interface Row {
  readonly name: string;
  /** Index into the model's pipes. */
  readonly pipe: number;
  /** Index into the model's buses, for a copy that shares bandwidth with other cores. */
  readonly bus?: number;
  /**
   * For `explain`: an estimate or a sum can be blamed for more than rounding, work on `bits` is never in error, and
   * the walk back ends at a scalar `store`.
   */
  readonly nature?: 'estimate' | 'sum' | 'bits' | 'store';
  /** How it combines with the destination, which is also its last source. Cores that do so alike may share it. */
  readonly atomic?: string;
  /** For `explain`: what a reader of the step could not tell from its name and operands. */
  note?(): string | undefined;
  /** For `explain`: operands that are rounded before the work, in words, and the values that feed an element after that. */
  readonly roundsFirst?: { readonly what: string; round(values: readonly number[]): number[] };
  /** By default, element i of each source feeds element i. */
  readonly feeds?: Feeds;
  /** For a choice: the elements that this execution really took, which is fewer than `feeds`. */
  taken?(operands: Operands): Feeds;
  /** For `explain`: its work on the parts of the destination that hold another type, such as a sorted pair's index. */
  retyped?(operands: Operands): Operands & { readonly row: Row };
  /** Gives the destination its marks of uninitialised data, where following `feeds` would be slow or say too little. */
  passMarks?(this: void, operands: Operands): void;
  /** Element `index` in float64, from the values that feed it, in order, and then the immediate. */
  ideal(values: readonly number[], index: number): number;
  /** Does the work on memory, as the device rounds it. It depends on nothing but its operands. */
  run(operands: Operands): void;
}

/** An executed instruction, as `explain` finds it. */
export interface Instruction extends Operands {
  readonly row: Row;
  readonly site: Site;
  readonly core: number;
  /** The library call that it belongs to. */
  readonly call: string | undefined;
}

export function feedsOf(row: Row, { sources }: Operands): Feeds {
  return (
    row.feeds ??
    ((index, visit) => {
      for (let source = 0; source < sources.length; source++) visit(source, index);
    })
  );
}

/** Moves bytes unchanged. */
export function copyRow(name: string, pipe: number, bus?: number): Row {
  return {
    name,
    pipe,
    bus,
    ideal: ([value]) => value,
    run: ({ dst, sources }) => copyBytes(dst, sources[0]),
  };
}

/** Writes the immediate to every element. */
export function fillRow(name: string, pipe: number): Row {
  return {
    name,
    pipe,
    ideal: ([scalar]) => scalar,
    run({ dst, scalar }) {
      const element = encode(1, dst.dtype as DType, () => scalar!);
      const bytes = new Uint8Array(dst.count * element.length);
      bytes.set(element.subarray(0, bytes.length));
      for (let filled = element.length; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
      scatter(dst, bytes, 0);
    },
  };
}

/** A store by scalar code, on pipe 0. */
export function storeRow(name: string): Row {
  return {
    name,
    pipe: 0,
    nature: 'store',
    ideal: ([scalar]) => scalar,
    run: ({ dst, scalar }) => dst.memory.set(dst.address, dst.dtype, scalar!),
  };
}
