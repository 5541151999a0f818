// What one case of a fuzz comes to: whether it failed, and in which ways.
import type { Diagnostic } from '../../machine/diagnostic.ts';
import { detailsOf, isRun, type Run } from '../../machine/run.ts';
import { lineKey, lineLabel } from '../../machine/source-line.ts';
import { describe } from '../../numeric/arguments.ts';
import type { DType } from '../../numeric/dtype.ts';
import { checkTensor } from '../../numeric/tensor.ts';
import type { Answer } from '../compare/detail.ts';
import { checkHasValues, pairOf, scan, type Chunk, type Pair } from '../compare/pair.ts';
import { collectJudgement, outsideOf, type Tolerance } from '../compare/tolerance.ts';
import { failureOf, missOf, type Display } from '../display.ts';
import type { Thrown } from '../schema/problems.ts';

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
  /** The output beside the expected value, if there was one. */
  compared?: { pair: Pair; tolerance: Tolerance; isMissed: boolean };
  /** The first display of the function's own that missed its tolerance or budget. */
  missed?: Attempted['displays'][number];
  /** What a pass of this case does not cover. */
  gaps: Gap[];
  /** It went past a limit of the simulator's, which may have taken long. */
  isOverLimit: boolean;
}

export type Gap = 'no-values' | 'other-outputs' | 'time-only' | 'zeros-pass';

/** For `atol` and `rtol` alike. They are loose, to tell a wrong element from a rounded one. Integers must be exact. */
const DEFAULT_BOUNDS: Partial<Record<DType, number>> = { float16: 1e-2, bfloat16: 5e-2, float32: 1e-4, float64: 1e-9 };

function defaultTolerance(dtype: DType): Tolerance {
  const bound = DEFAULT_BOUNDS[dtype];
  return bound === undefined ? { maxAbs: 0 } : { atol: bound, rtol: bound };
}

/** Fewer elements than this may all be near 0 by chance. */
const MANY_ELEMENTS = 16;

const placeOf = ({ file, line }: Pick<Diagnostic, 'file' | 'line'>): string =>
  line ? ` at ${lineLabel({ file, line })}` : '';

export const kindOfFinding = ({ code, file, line = 0 }: Pick<Diagnostic, 'code' | 'file' | 'line'>): string =>
  `${code} ${lineKey({ file, line })}`;

/** A fault's words differ from case to case by the sizes that they quote. */
const withoutNumbers = (text: string): string => text.replace(/-?\d[\d.,e+-]*/g, '');

function symptomOfFinding(finding: Pick<Diagnostic, 'code' | 'message' | 'file' | 'line'>): Symptom {
  return { kind: kindOfFinding(finding), message: `${finding.code}${placeOf(finding)}: ${finding.message}` };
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

/** Whether the tolerance is so loose for these values that a kernel which wrote only zeros would pass. */
function collectZerosPass(pair: Pair, tolerance: Tolerance): { add(chunk: Chunk): void; result(): boolean } {
  const isOutside = outsideOf(tolerance, pair.actual.dtype);
  let passes = pair.actual.size >= MANY_ELEMENTS && tolerance.maxRel === undefined && tolerance.maxUlp === undefined;
  let hasValues = false;
  return {
    add(chunk) {
      if (!passes) return;
      const ofZeros = { ...chunk, actual: new Float64Array(chunk.count), abs: chunk.expected.map(Math.abs) };
      for (let i = 0; i < chunk.count && passes; i++) {
        passes = !isOutside(ofZeros, i);
        hasValues ||= chunk.expected[i] !== 0;
      }
    },
    result: () => passes && hasValues,
  };
}

/** A function that returns something else is misused, which is no failure of a case. */
function checkReturned(returned: unknown, label: string): { run: Run; expected?: Pair['expected'] | Run } {
  const { run, expected } = Object(returned);
  if (!isRun(run)) {
    const got = isRun(returned)
      ? 'the Run itself'
      : run === undefined
        ? describe(returned)
        : `a run that is ${describe(run)}`;
    throw new TypeError(`fuzz's function must return { run } or { run, expected }, but for ${label} it gave ${got}.`);
  }
  if (expected === undefined) return { run };
  checkHasValues(run, `The output for ${label}`);
  checkHasValues(expected, `The expected value for ${label}`);
  return { run, expected: isRun(expected) ? expected : checkTensor(expected, `The expected value for ${label}`) };
}

function compareOutput(
  run: Run,
  expected: Pair['expected'] | Run,
  given: Tolerance | undefined,
): { miss?: Symptom; compared?: Outcome['compared']; zerosPass?: boolean } {
  let pair: Pair;
  try {
    pair = pairOf(run, expected, undefined, 'The output');
  } catch (error) {
    return { miss: { kind: 'shape', message: (error as Error).message } };
  }
  const tolerance = given ?? defaultTolerance(pair.actual.dtype);
  const [judge, zeros] = [collectJudgement(pair.actual.dtype, tolerance, false), collectZerosPass(pair, tolerance)];
  scan(pair, [judge, zeros]);
  const { comparison, checks } = judge.result();
  const isMissed = comparison.passed === false;
  return {
    miss: isMissed ? { kind: 'tolerance', message: missOf({ checks }) } : undefined,
    compared: { pair, tolerance, isMissed },
    zerosPass: !isMissed && zeros.result(),
  };
}

function distinct(findings: readonly Diagnostic[]): Diagnostic[] {
  return [...new Map(findings.map((finding) => [`${kindOfFinding(finding)} ${finding.message}`, finding])).values()];
}

export function outcomeOf(attempted: Attempted, tolerance: Tolerance | undefined, label: string): Outcome {
  const { thrown, displays } = attempted;
  const { run, expected } = thrown ? { run: undefined, expected: undefined } : checkReturned(attempted.returned, label);
  const findings = distinct([...attempted.findings, ...(run?.diagnostics ?? [])]);
  const { miss, compared, zerosPass } = run && expected ? compareOutput(run, expected, tolerance) : {};
  const missed = displays.find(({ display }) => failureOf(display));
  const ownVerdicts = displays.filter(({ display }) => display.kind === 'compare' && display.tolerance).length;

  const faults = [
    ...(thrown ? [symptomOfThrow(thrown)] : []),
    ...findings.filter(({ severity }) => severity === 'error').map(symptomOfFinding),
  ];
  const misses = [miss ?? [], missed ? symptomOfDisplay(missed.display) : []].flat();
  const gaps: Record<Gap, unknown> = {
    'no-values': run && !expected && ownVerdicts === 0,
    'other-outputs': run && expected && run.outputs.length > 1 + ownVerdicts,
    'time-only': run && detailsOf(run).isTimeOnly,
    'zeros-pass': zerosPass,
  };
  return {
    // Wrong values beside a fault are most likely its effect, and so are no failure of their own.
    symptoms: faults.length > 0 ? faults : misses,
    thrown,
    findings,
    compared,
    missed,
    gaps: (Object.keys(gaps) as Gap[]).filter((gap) => gaps[gap]),
    isOverLimit: thrown?.name === 'LimitError' || thrown?.fault?.code === 'compiler-limit',
  };
}
