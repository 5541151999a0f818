// What fuzz sends to the page.
import * as v from 'valibot';
import { LIMITS } from '../../limits.ts';
import { compareDisplay } from './accuracy.ts';
import { column, count, finite, list, real, text } from './basics.ts';
import { diagnostic, thrown } from './problems.ts';
import { showDisplay } from './values.ts';

/** In `outcomes`, in place of a failure's index. */
export const PASSED = -1;

/** For one failure. */
export const MOST_FINDINGS = 20;

/** The planned cases, and the runs that shrink. */
const MOST_RUNS = LIMITS.fuzzCases + LIMITS.fuzzFailures * LIMITS.fuzzShrinkRuns;

const parameter = v.object({
  name: text,
  min: finite,
  max: finite,
  step: finite,
  /** A list's values. Its numbers are then indices into these. */
  choices: v.optional(list(v.union([finite, text]), LIMITS.fuzzChoices)),
  /** Its number in each run. */
  numbers: column(Float64Array, MOST_RUNS),
});
export type FuzzParameter = v.InferOutput<typeof parameter>;

/** The smallest case that was found to fail in one way. */
const failure = v.object({
  label: text,
  numbers: list(finite, LIMITS.parameters),
  message: text,
  /** Which runs failed in this way, in a sentence. */
  extent: text,
  notes: list(text, 8),
  reproduction: text,
  thrown: v.optional(thrown),
  findings: list(diagnostic, MOST_FINDINGS),
  comparison: v.optional(compareDisplay),
  /** What an operator's tiling function chose for it. */
  tiling: v.optional(showDisplay),
});
export type FuzzFailure = v.InferOutput<typeof failure>;

export const fuzzDisplay = v.object({
  kind: v.literal('fuzz'),
  title: v.optional(text),
  /** It is still running, or was stopped. */
  isDraft: v.boolean(),
  seed: finite,
  /** How many of the `planned` cases ran. The runs after these were made to shrink. */
  cases: count,
  planned: count,
  combinations: real,
  verdict: text,
  /** What outputs were held to. Absent if none was compared. */
  tolerance: v.optional(text),
  notes: list(text, 8),
  parameters: list(parameter, LIMITS.parameters),
  /** For each run, the index of its first failure, which may lie past those that are shown. */
  outcomes: column(Int32Array, MOST_RUNS),
  failures: list(failure, LIMITS.fuzzFailures),
});
export type FuzzDisplay = v.InferOutput<typeof fuzzDisplay>;
