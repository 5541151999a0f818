// What one case of a fuzz comes to: whether it failed, and in which ways.
import type { Diagnostic } from '../../machine/diagnostic.ts';
import { detailsOf, isRun, type Run } from '../../machine/run.ts';
import { lineKey } from '../../machine/source-line.ts';
import { describe } from '../../numeric/arguments.ts';
import { checkTensor, Tensor } from '../../numeric/tensor.ts';
import type { Answer } from '../compare/detail.ts';
import { checkHasValues } from '../compare/pair.ts';
import { checkTolerance, withBounds, type Tolerance } from '../compare/tolerance.ts';
import { failureOf, type Display } from '../display.ts';
import { referenceOf } from '../explain/references.ts';
import type { Thrown } from '../schema/problems.ts';
import { findingText, placeOf } from './text.ts';
import { compareOutput, type Compared } from './values.ts';

/** All that happened while the user's function ran. */
export interface Attempted {
  returned?: unknown;
  thrown?: Thrown;
  findings: Diagnostic[];
  displays: { display: Display; answer?: Answer }[];
}

/** One way in which a case failed. Symptoms with the same `kind` count as one fault. */
export interface Symptom {
  kind: string;
  message: string;
}

export interface Outcome {
  /** None for a case that passed. */
  symptoms: Symptom[];
  thrown?: Thrown;
  findings: Diagnostic[];
  /** Absent if the function threw. */
  run?: Run;
  /** The output beside the expected value, if there was one. */
  compared?: Compared;
  /** The first display of the function's own that missed its tolerance or budget. */
  missed?: Attempted['displays'][number];
  /** What a pass of this case does not cover. */
  gaps: Gap[];
  /** It went past a limit of the simulator's, which may have taken long. */
  isOverLimit: boolean;
}

export type Gap = 'no-values' | 'other-outputs' | 'time-only' | 'all-nan' | 'zeros-pass';

export const kindOfFinding = ({ code, file, line = 0 }: Pick<Diagnostic, 'code' | 'file' | 'line'>): string =>
  `${code} ${lineKey({ file, line })}`;

/** A fault's words differ from case to case by the sizes, addresses and dtypes that they quote. */
const withoutNumbers = (text: string): string => text.replace(/[\w.,+-]*\d[\w.,+-]*/g, '');

function symptomOfFinding(finding: Pick<Diagnostic, 'code' | 'message' | 'file' | 'line'>): Symptom {
  return { kind: kindOfFinding(finding), message: findingText(finding) };
}

function symptomOfThrow(thrown: Thrown): Symptom {
  const { name, message, file, line, fault } = thrown;
  if (fault?.code) return symptomOfFinding({ ...fault, file, line });
  const head = `${name}${placeOf(thrown)}`;
  return { kind: `${head} ${withoutNumbers(message)}`, message: `${head}: ${message}` };
}

function symptomOfDisplay(display: Display): Symptom {
  return { kind: `${display.kind} ${withoutNumbers(display.title ?? '')}`, message: failureOf(display)! };
}

interface Returned {
  run?: Run;
  expected?: Tensor | Run;
  tolerance?: Tolerance;
}

/** A function that returns something else is misused, which is no failure of a case. */
function checkReturned(returned: unknown, label: string): Returned {
  const { run, expected, tolerance } = Object(returned);
  if (!isRun(run)) {
    const wrong = run === undefined ? describe(returned) : `a run that is ${describe(run)}`;
    const got = isRun(returned) ? 'the Run itself' : wrong;
    throw new TypeError(`fuzz's function must return { run } or { run, expected }, but for ${label} it gave ${got}.`);
  }
  if (expected === undefined) return { run };
  checkHasValues(run, `The output for ${label}`);
  checkHasValues(expected, `The expected value for ${label}`);
  if (!isRun(expected)) checkTensor(expected, `The expected value for ${label}`);
  checkTolerance(tolerance, `The tolerance for ${label}`);
  return { run, expected, tolerance: withBounds(tolerance) };
}

/** With a tolerance and nothing to hold to it, a tensor under another name is most likely the expected value. */
function refuseOtherNames(returned: object, label: string): void {
  const [name] = Object.entries(returned).find(([, value]) => value instanceof Tensor) ?? [];
  if (name === undefined || 'expected' in returned) return;
  throw new TypeError(
    `fuzz has a tolerance, but for ${label} its function returned '${name}' and no 'expected'. Return { run, expected }.`,
  );
}

/** `verdicts` counts the comparisons that could have failed the case. */
function gapsOf(run: Run, verdicts: number): Gap[] {
  const isPartial = run.outputs.length > verdicts || !run.outputs.every(referenceOf);
  const unchecked: Gap[] =
    verdicts === 0 ? ['no-values'] : run.outputs.length > 1 && isPartial ? ['other-outputs'] : [];
  return detailsOf(run).isTimeOnly ? [...unchecked, 'time-only'] : unchecked;
}

function distinct(findings: readonly Diagnostic[]): Diagnostic[] {
  return [...new Map(findings.map((finding) => [`${kindOfFinding(finding)} ${finding.message}`, finding])).values()];
}

/** `common` is the tolerance for a case that returns none of its own. */
export function outcomeOf(attempted: Attempted, common: Tolerance | undefined, label: string): Outcome {
  const { thrown, displays } = attempted;
  const { run, expected, tolerance = common } = thrown ? ({} as Returned) : checkReturned(attempted.returned, label);
  const findings = distinct([...attempted.findings, ...(run?.diagnostics ?? [])]);
  const { miss, compared } = run && expected ? compareOutput(run, expected, tolerance) : {};
  const missed = displays.find(({ display }) => failureOf(display));
  const ownVerdicts = displays.filter(({ display }) => display.kind === 'compare' && display.tolerance).length;

  const faults = [
    ...(thrown ? [symptomOfThrow(thrown)] : []),
    ...findings.filter(({ severity }) => severity === 'error').map(symptomOfFinding),
  ];
  if (run && common && !expected && ownVerdicts === 0) refuseOtherNames(attempted.returned as object, label);
  const misses = [miss ?? [], missed ? symptomOfDisplay(missed.display) : []].flat();
  return {
    // Wrong values beside a fault are most likely its effect, and so are no failure of their own.
    symptoms: faults.length > 0 ? faults : misses,
    thrown,
    findings,
    run,
    compared,
    missed,
    gaps: [...(run ? gapsOf(run, ownVerdicts + (expected ? 1 : 0)) : []), ...(compared?.doubt ? [compared.doubt] : [])],
    isOverLimit: thrown?.name === 'LimitError' || thrown?.fault?.code === 'compiler-limit',
  };
}
