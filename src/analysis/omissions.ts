// The elements that a largest error leaves out. Each kind is counted, marked on the charts and named in the verdict,
// so that a small maximum is never taken for an all-clear.
import type { Metric } from './schema/accuracy.ts';
import { counted } from './words.ts';

/** From the gravest to the mildest. An element is of one kind at most. */
export const OMISSIONS = ['nonFinite', 'overflowed', 'offZero', 'bothNaN', 'bothInfinite'] as const;
export type Omission = (typeof OMISSIONS)[number];
export type ByOmission<T> = Record<Omission, T>;

export function byOmission<T>(make: (kind: Omission) => T): ByOmission<T> {
  return Object.fromEntries(OMISSIONS.map((kind) => [kind, make(kind)])) as ByOmission<T>;
}

/** For legends and tables. */
export const OMISSION_NAMES: Readonly<ByOmission<string>> = {
  nonFinite: 'Stray NaN or ∞',
  overflowed: 'Overflowed',
  offZero: 'Not the expected 0',
  bothNaN: 'NaN on both sides',
  bothInfinite: '∞ on both sides',
};

/** Each follows "at 3 elements". */
const PHRASES: Readonly<ByOmission<string>> = {
  nonFinite: 'a stray NaN or infinity',
  overflowed: 'an overflow to infinity',
  offZero: 'an error where 0 is expected',
  bothNaN: 'NaN on both sides',
  bothInfinite: 'the same infinity on both sides',
};

/** The kinds whose error is larger than any bound on a measure. An overflow is a correct rounding, and so 0 ULP off. */
export const UNBOUNDED: Readonly<Record<Metric, readonly Omission[]>> = {
  ulp: ['nonFinite'],
  abs: ['nonFinite', 'overflowed'],
  rel: ['nonFinite', 'overflowed', 'offZero'],
};

/** The kinds that a measure's maximum leaves out. An error where 0 is expected has an absolute size like any other. */
export function omissionsOf(metric: Metric): Omission[] {
  return OMISSIONS.filter((kind) => kind !== 'offZero' || metric === 'rel');
}

/** "an overflow to infinity at 1,825 elements". */
export function omissionText(kind: Omission, count: number): string {
  return `${PHRASES[kind]} at ${counted(count, 'element')}`;
}

/** The same for each of `kinds` that occurs. */
export function omissionTexts(omitted: ByOmission<number>, kinds: readonly Omission[]): string[] {
  return kinds.filter((kind) => omitted[kind] > 0).map((kind) => omissionText(kind, omitted[kind]));
}

/** Then nothing was measured, although every maximum is 0. */
export function isAllNaN({ size, bothNaN }: { size: number; bothNaN: number }): boolean {
  return size > 0 && bothNaN === size;
}
