// Notebook code can send the page anything, so every size here has a bound.
import * as v from 'valibot';
import { LIMITS } from '../../limits.ts';
import { DTYPES } from '../../numeric/dtype.ts';

/** Unlike valibot's number, this takes NaN. */
export const real = v.custom<number>((value) => typeof value === 'number');
export const finite = v.pipe(v.number(), v.finite());
export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const dtype = v.picklist(DTYPES);

const TEXT_LENGTH = 4000;
/** Long text is cut, not refused: a long title should not cost its chart. */
export const text = v.pipe(
  v.string(),
  v.transform((value) => (value.length > TEXT_LENGTH ? `${value.slice(0, TEXT_LENGTH)}…` : value)),
);

export function list<T extends v.GenericSchema>(item: T, most: number): v.GenericSchema<v.InferOutput<T>[]> {
  const short = v.custom<unknown[]>((value) => Array.isArray(value) && value.length <= most);
  return v.pipe(short, v.array(item)) as v.GenericSchema<v.InferOutput<T>[]>;
}

export function column<T extends { length: number }>(
  type: { prototype: T; new (): unknown },
  most: number,
): v.GenericSchema<T> {
  return v.custom<T>((value) => value instanceof type && (value as T).length <= most);
}

/** The source file of a `line` beside it. Absent for the notebook itself. */
export const file = v.optional(text);

export const shape = list(count, LIMITS.axes);

export const card = v.object({
  id: text,
  product: text,
  rows: list(
    v.object({
      label: text,
      value: text,
      confidence: v.picklist(['documented', 'inferred', 'assumed']),
      source: v.optional(text),
    }),
    200,
  ),
  notModelled: list(text, 100),
});
export type Card = v.InferOutput<typeof card>;

export const MOST_COUNTED_LINES = 200;

/** A run's counters. Each line's `values` follow `totals`. */
export const counters = v.object({
  totals: list(v.object({ name: text, value: real }), 64),
  lines: list(v.object({ file, line: count, values: list(real, 64) }), MOST_COUNTED_LINES),
});
export type Counters = v.InferOutput<typeof counters>;
