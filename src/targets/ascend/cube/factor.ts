// An operand as Mmad reads it, and whether its elements still make up the matrix that was copied in.
import { widthOf, type View } from '../../../machine/view.ts';
import type { Traced, Tracer } from './lineage.ts';
import { elementAt, type Steps } from './product.ts';

/** B's rows are the product's columns. */
export interface Factor {
  readonly name: 'A' | 'B';
  readonly view: View;
  readonly rows: number;
  readonly k: number;
  /** Elements in 32 bytes. */
  readonly group: number;
  readonly steps: Steps;
  readonly trace: Tracer;
}

export const addressIn = ({ view, steps, group }: Factor, i: number, p: number): number =>
  view.address + elementAt(steps, group, i, p) * widthOf(view.dtype);

/** "B[16, 0]". */
export const elementName = ({ name }: Factor, i: number, p: number): string =>
  `${name}[${name === 'A' ? `${i}, ${p}` : `${p}, ${i}`}]`;

/** "32×64". */
export const sizeText = ({ name, rows, k }: Factor): string => (name === 'A' ? `${rows}×${k}` : `${k}×${rows}`);

/** Whether `test` holds at one of three corners of some fractal, or without `looksInside` at the first. */
export function someCorner(
  { rows, k, group }: Factor,
  test: (i: number, p: number) => boolean,
  looksInside: boolean = true,
): boolean {
  for (let i = 0; i < rows; i += 16) {
    for (let p = 0; p < k; p += group) {
      if (test(i, p)) return true;
      if (looksInside && (test(i, Math.min(p + group, k) - 1) || test(Math.min(i + 16, rows) - 1, p))) return true;
    }
  }
  return false;
}

export interface Sample {
  readonly i: number;
  readonly p: number;
  readonly from: Traced;
}

/** Two calls that are each written out to load the same place repeat it on purpose, unlike the passes of a loop. */
const isRepeat = ({ load: one }: Traced, { load: other }: Traced): boolean =>
  one.site !== other.site && one.src?.address === other.src?.address;

/** Two elements from one copy that cannot both lie where they do, whether the operand is that matrix or its transpose. */
export function clashIn(factor: Factor, looksInside: boolean = true): [Sample, Sample] | undefined {
  const width = widthOf(factor.view.dtype);
  let anchor: Sample | undefined;
  let clash: [Sample, Sample] | undefined;
  let [isStraight, isTransposed] = [true, true];
  const clashes = (i: number, p: number): boolean => {
    const from = factor.trace(addressIn(factor, i, p));
    if (!from) return false;
    const isCopy =
      !!anchor && from.row === anchor.from.row && from.column === anchor.from.column && isRepeat(from, anchor.from);
    if (from.tile !== anchor?.from.tile || from.matrix !== anchor.from.matrix || isCopy) {
      anchor = { i, p, from };
      isStraight = isTransposed = true;
    }
    const [down, across] = [from.row - anchor.from.row, (from.column - anchor.from.column) / width];
    isStraight &&= down === i - anchor.i && across === p - anchor.p;
    isTransposed &&= down === p - anchor.p && across === i - anchor.i;
    if (!isStraight && !isTransposed) clash = [anchor, { i, p, from }];
    return !!clash;
  };
  someCorner(factor, clashes, looksInside);
  return clash;
}

/** Whether some of it is not known to come from a copy. */
export const hasGaps = (factor: Factor): boolean =>
  someCorner(factor, (i, p) => !factor.trace(addressIn(factor, i, p)));
