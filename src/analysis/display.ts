// The plain data that crosses from a notebook to the page or the command line. The page imports this file, so
// nothing here may import the simulator.
import * as v from 'valibot';
import { compareLines, lineKey, type SourceLine } from '../machine/source-line.ts';
import { compareDisplay, curves, element, MOST_CURVES, tradeoffDisplay, type Check } from './schema/accuracy.ts';
import { count, finite, list, text } from './schema/basics.ts';
import { explainDisplay, explanation } from './schema/explain.ts';
import { fuzzDisplay } from './schema/fuzz.ts';
import { timelineDisplay } from './schema/time.ts';
import { showDisplay } from './schema/values.ts';

export { displayJson } from './json.ts';
export { displayText } from './text.ts';

export const Display = v.variant('kind', [
  compareDisplay,
  tradeoffDisplay,
  timelineDisplay,
  explainDisplay,
  showDisplay,
  fuzzDisplay,
]);
export type Display = v.InferOutput<typeof Display>;

/** What the page may ask about a display while the worker that made it lives. `row` picks a tradeoff's run, and `failure` a fuzz's comparison. */
export const DetailRequest = v.variant('kind', [
  v.object({ kind: v.literal('curves'), from: finite, to: finite, failure: v.optional(count) }),
  v.object({ kind: v.literal('element'), index: count, row: v.optional(count), failure: v.optional(count) }),
]);
export type DetailRequest = v.InferOutput<typeof DetailRequest>;

export const Detail = v.variant('kind', [
  /** One for a compare; for a tradeoff, one for each row that has curves. */
  v.object({ kind: v.literal('curves'), curves: list(curves, MOST_CURVES) }),
  /** `unexplained` says why there is no explanation. */
  v.object({
    kind: v.literal('element'),
    element,
    explanation: v.optional(explanation),
    unexplained: v.optional(text),
  }),
]);
export type Detail = v.InferOutput<typeof Detail>;

/** The large buffers, which are moved to the page instead of copied. */
export function transferablesOf(display: Display): ArrayBuffer[] {
  if (display.kind !== 'timeline') return [];
  const columns = display.runs.flatMap(({ timeline }): ArrayBufferView[] => [
    ...Object.values(timeline.slices),
    ...Object.values(timeline.spans),
  ]);
  return [...new Set(columns.map((column) => column.buffer as ArrayBuffer))];
}

/** A sentence for a comparison that missed its tolerance. */
export function missOf({ title, checks }: { title?: string; checks: readonly Check[] }): string {
  const missed = checks.filter((check) => !check.passed).map(({ rule, found }) => `${rule}, but ${found}`);
  return `${title ?? 'The output'} misses its tolerance: ${missed.join('; ')}.`;
}

/** A sentence for a missed tolerance, a budget that no run meets, or a fuzz that found a failure. */
export function failureOf(display: Display): string | undefined {
  if (display.kind === 'tradeoff') return display.budget && display.best === undefined ? display.verdict : undefined;
  if (display.kind === 'fuzz') {
    const [first] = display.failures;
    return first && `${display.verdict} The smallest found is ${first.label}.`;
  }
  return display.kind === 'compare' && display.comparison.passed === false ? missOf(display) : undefined;
}

/** Each line's part, from 0 to 1, of the busy cycles of a timeline's runs. Other displays have none. */
export function lineShares(display: Display): (SourceLine & { share: number })[] {
  if (display.kind !== 'timeline') return [];
  const sums = new Map<string, SourceLine & { cycles: number }>();
  for (const row of display.runs.flatMap((run) => run.lines)) {
    sums.set(lineKey(row), { ...row, cycles: (sums.get(lineKey(row))?.cycles ?? 0) + row.cycles });
  }
  const total = display.runs.flatMap((run) => run.busy).reduce((sum, busy) => sum + busy, 0);
  return [...sums.values()].map(({ file, line, cycles }) => ({ file, line, share: cycles / total })).sort(compareLines);
}
