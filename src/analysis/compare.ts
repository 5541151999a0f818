import { detailsOf, type Run } from '../machine/run.ts';
import { axisOf, collectCurves } from './compare/curves.ts';
import { collectWorst } from './compare/elements.ts';
import { collectHeat } from './compare/heat.ts';
import { collectHistogram } from './compare/histogram.ts';
import { describeMismatches } from './compare/mismatches.ts';
import { noBoundNote, notesOf } from './compare/notes.ts';
import { scan, type Pair } from './compare/pair.ts';
import { boundsOf, collectJudgement, withBounds, type Tolerance } from './compare/tolerance.ts';
import type { Accuracy, CompareDisplay } from './schema/accuracy.ts';

const ERRORS = new WeakMap<Run, Accuracy>();

/** A run's timeline carries its error, so that a pinned timeline can say "same error". */
export function rememberError({ run }: Pair, { comparison, omitted }: Accuracy): void {
  if (run) ERRORS.set(run, { comparison, omitted });
}

export function lastErrorOf(run: Run): Accuracy | undefined {
  return ERRORS.get(run);
}

export function errorFindingsOf(run: Run | undefined): number {
  return run?.diagnostics.filter(({ severity }) => severity === 'error').length ?? 0;
}

/** Every Ascend core, and no other, has the memory transfer engine MTE2. */
function isAscend(run: Run | undefined): boolean {
  return run !== undefined && detailsOf(run).pipes.some(({ name }) => name === 'MTE2');
}

export function compareDisplayOf(
  pair: Pair,
  { tolerance: given, title, xLabel }: { tolerance?: Tolerance; title?: string; xLabel?: string },
): CompareDisplay {
  const { actual, run, shape } = pair;
  const tolerance = withBounds(given);
  const axis = { ...axisOf(pair.x, actual.size), label: xLabel };
  const judge = collectJudgement(actual.dtype, tolerance, isAscend(run));
  const curves = collectCurves(axis, pair.x);
  const worst = collectWorst(pair);
  const histogram = collectHistogram();
  const heat = collectHeat(shape);
  scan(pair, [judge, curves, worst, histogram, heat]);
  const judgement = judge.result();
  rememberError(pair, judgement);
  const figures = { ...judgement, curves: curves.result() };
  return {
    kind: 'compare',
    title,
    dtype: actual.dtype,
    shape: [...shape],
    run: run && { device: run.device, microseconds: run.microseconds },
    ...figures,
    notes: [...(given && !tolerance ? [noBoundNote('tolerance')] : []), ...notesOf(figures, errorFindingsOf(run))],
    tolerance: tolerance && boundsOf(tolerance),
    mismatches: describeMismatches(pair, axis, tolerance, judgement),
    axis,
    worst: worst.result(),
    histogram: histogram.result(),
    heat: heat?.result(),
  };
}
