import { checkChoice, checkNumber, checkOptions, listOf } from '../../numeric/arguments.ts';
import type { DType } from '../../numeric/dtype.ts';
import { isAllNaN, omissionTexts, UNBOUNDED } from '../omissions.ts';
import { MAXIMUM, METRICS, type Accuracy, type Bounds, type Check, type Metric } from '../schema/accuracy.ts';
import { capitalise, counted, formatFigure, METRIC_NAMES } from '../words.ts';
import { breachOf, collectCriteria, CRITERIA, NOTHING_MEASURED, typesWith } from './criteria.ts';
import { collectFigures } from './figures.ts';
import { omissionAt, type Chunk, type Collector } from './pair.ts';

/**
 * Upper bounds; all that are given must hold. With none it is no tolerance, and `passed` is absent.
 * An infinity against a finite expected value is outside `maxAbs`, `maxRel`, `atol` and `rtol`; `maxUlp` and the criteria
 * accept it where it is the correct rounding. If every element is NaN, nothing was measured and it fails.
 */
export interface Tolerance {
  /** On |actual - expected|. */
  maxAbs?: number;
  /** On |actual - expected| / |expected|. Any error where 0 is expected is outside it. */
  maxRel?: number;
  /** In units of the last place of the actual's dtype. Correct rounding gives at most 0.5. */
  maxUlp?: number;
  /** As in NumPy's allclose: |actual - expected| ≤ atol + rtol·|expected|. Beside `rtol`, it defaults to 1e-8. */
  atol?: number;
  /** As in NumPy's allclose. Beside `atol`, it defaults to 1e-5. */
  rtol?: number;
  /** One of the Ascend acceptance criteria; these round the expected value to the actual's dtype first. */
  criterion?: 'dual' | 'mere-mare' | 'mixed';
}

const NUMBERS = ['maxAbs', 'maxRel', 'maxUlp', 'atol', 'rtol'] as const;

/** @internal */
export function checkTolerance(tolerance: Tolerance | undefined, what: string): void {
  if (tolerance === undefined) return;
  checkOptions(tolerance, what, [...NUMBERS, 'criterion']);
  for (const name of NUMBERS) {
    const bound = tolerance[name];
    if (bound !== undefined && !(checkNumber(bound, name) >= 0)) {
      throw new RangeError(`${name} must be 0 or more, but it is ${bound}.`);
    }
  }
  if (tolerance.criterion !== undefined) checkChoice(tolerance.criterion, 'The criterion', CRITERIA);
}

/** @internal The tolerance, unless it has no bound and so is none. */
export function withBounds(tolerance: Tolerance | undefined): Tolerance | undefined {
  return tolerance?.criterion || NUMBERS.some((name) => tolerance?.[name] !== undefined) ? tolerance : undefined;
}

function allclose({ atol, rtol }: Tolerance): { atol: number; rtol: number } | undefined {
  return atol === undefined && rtol === undefined ? undefined : { atol: atol ?? 1e-8, rtol: rtol ?? 1e-5 };
}

/** @internal */
export function boundsOf(tolerance: Tolerance): Bounds {
  const close = allclose(tolerance);
  const parts = [
    ...METRICS.filter((metric) => tolerance[MAXIMUM[metric]] !== undefined).map(
      (metric) => `${METRIC_NAMES[metric]} ≤ ${formatFigure(tolerance[MAXIMUM[metric]]!, 6)}`,
    ),
    ...(close ? [`allclose with atol ${formatFigure(close.atol, 6)} and rtol ${formatFigure(close.rtol, 6)}`] : []),
    ...(tolerance.criterion ? [`the ${tolerance.criterion} criterion`] : []),
  ];
  return { text: parts.join(', '), ulp: tolerance.maxUlp, abs: tolerance.maxAbs, rel: tolerance.maxRel };
}

/** @internal Whether one element of a chunk is outside the tolerance. */
export function outsideOf(tolerance: Tolerance, dtype: DType): (chunk: Chunk, i: number) => boolean {
  const { maxAbs = Infinity, maxRel = Infinity, maxUlp = Infinity, criterion } = tolerance;
  const { atol, rtol } = allclose(tolerance) ?? { atol: Infinity, rtol: 0 };
  const breach = criterion && breachOf(criterion, dtype);
  const bounded = METRICS.filter((metric) => tolerance[MAXIMUM[metric]] !== undefined);
  const refused = new Set([
    ...UNBOUNDED[allclose(tolerance) ? 'abs' : 'ulp'],
    ...bounded.flatMap((metric) => UNBOUNDED[metric]),
  ]);
  return (chunk, i) => {
    const { abs, rel, ulp, actual, expected, rounded } = chunk;
    const omission = omissionAt(chunk, i);
    if (omission && refused.has(omission)) return true;
    if (abs[i] < 0) return false;
    if (abs[i] > maxAbs || rel[i] > maxRel || ulp[i] > maxUlp) return true;
    if (abs[i] > atol + rtol * Math.abs(expected[i])) return true;
    return breach !== undefined && breach(Math.abs(actual[i] - rounded[i]), Math.abs(rounded[i]));
  };
}

/** @internal */
export interface Judgement extends Accuracy {
  checks: Check[];
  criteria: Check[];
}

/** One of `maxAbs`, `maxRel` and `maxUlp`. A stray NaN or infinity has a check of its own. */
function maximumCheck({ comparison, omitted }: Accuracy, metric: Metric, bound: number): Check {
  const found = comparison[MAXIMUM[metric]];
  // A near miss gets the digits that show it.
  const digits = [3, 6, 17].find((n) => found <= bound || Number(found.toPrecision(n)) > bound);
  const unbounded = omissionTexts({ ...omitted, nonFinite: 0 }, UNBOUNDED[metric]);
  const reach = `it reaches ${formatFigure(found, digits)}`;
  return {
    name: capitalise(METRIC_NAMES[metric]),
    rule: `the ${METRIC_NAMES[metric]} must be at most ${formatFigure(bound, 6)}`,
    found:
      unbounded.length === 0
        ? reach
        : `there is ${listOf(unbounded, 'and')}${found > bound ? `, and elsewhere ${reach}` : ''}`,
    passed: found <= bound && unbounded.length === 0,
  };
}

/** @internal The figures, and a verdict on each bound. The criteria are worked out only if asked for or needed. */
export function collectJudgement(
  dtype: DType,
  tolerance: Tolerance | undefined,
  withCriteria: boolean,
): Collector<Judgement> {
  const criterion = tolerance?.criterion;
  if (criterion && !typesWith(criterion).includes(dtype)) {
    throw new RangeError(
      `The ${criterion} criterion is defined for ${listOf(typesWith(criterion), 'and')}, but the output is ${dtype}. ` +
        'Use maxAbs, maxRel, maxUlp, or atol and rtol.',
    );
  }
  const figures = collectFigures();
  const criteria = withCriteria || criterion ? collectCriteria(dtype) : undefined;
  const close = tolerance && allclose(tolerance);
  let notClose = 0;

  function checksOf(accuracy: Accuracy): Check[] {
    const { comparison, omitted } = accuracy;
    const checks = METRICS.flatMap((metric) => {
      const bound = tolerance?.[MAXIMUM[metric]];
      return bound === undefined ? [] : [maximumCheck(accuracy, metric, bound)];
    });
    if (close) {
      const rule = `every error must be within ${formatFigure(close.atol, 6)} + ${formatFigure(close.rtol, 6)}·|expected|`;
      const misses = [
        ...(notClose > 0 ? [`it is not at ${counted(notClose, 'element')}`] : []),
        ...omissionTexts(omitted, ['overflowed']).map((text) => `there is ${text}`),
      ];
      checks.push({ name: 'allclose', rule, found: misses.join(', and ') || 'all are', passed: misses.length === 0 });
    }
    if (criterion) checks.push(criteria!.result()[criterion]!);
    if (comparison.nonFinite > 0) {
      const found = `they differ at ${counted(comparison.nonFinite, 'element')}`;
      checks.push({ name: 'NaN and infinity', rule: 'the sides must agree on NaN and infinity', found, passed: false });
    }
    if (comparison.size === 0) return checks.map((check) => ({ ...check, found: 'there are no elements' }));
    return isAllNaN(comparison) ? checks.map((check) => ({ ...check, ...NOTHING_MEASURED })) : checks;
  }

  return {
    add(chunk) {
      figures.add(chunk);
      criteria?.add(chunk);
      if (!close) return;
      for (let i = 0; i < chunk.count; i++) {
        if (chunk.abs[i] > close.atol + close.rtol * Math.abs(chunk.expected[i])) notClose++;
      }
    },
    result() {
      const accuracy = figures.result();
      const checks = withBounds(tolerance) ? checksOf(accuracy) : [];
      if (checks.length > 0) accuracy.comparison.passed = checks.every((check) => check.passed);
      return { ...accuracy, checks, criteria: Object.values(criteria?.result() ?? {}) };
    },
  };
}
