// How the runs of a trade-off rank, by time and by error.
import { isAllNaN, UNBOUNDED } from './omissions.ts';
import { MAXIMUM, type Metric, type TradeoffRow } from './schema/accuracy.ts';

type Point = Pick<TradeoffRow, 'microseconds' | 'comparison' | 'omitted' | 'errorFindings'>;

/** How many elements are worse than any finite error. A run inside its budget has none that the budget minds. */
function unboundedCount({ comparison, omitted }: Point, metric: Metric): number {
  if (isAllNaN(comparison)) return comparison.size;
  return comparison.passed ? 0 : UNBOUNDED[metric].reduce((sum, kind) => sum + omitted[kind], 0);
}

/** The largest error, or Infinity where that figure would hide worse elements. */
export function errorOf(point: Point, metric: Metric): number {
  return unboundedCount(point, metric) > 0 ? Infinity : point.comparison[MAXIMUM[metric]];
}

/** For each run, whether no other is at least as fast and as accurate, and better in one of the two. */
export function paretoFront(points: readonly Point[], metric: Metric): boolean[] {
  const errors = points.map((point) => errorOf(point, metric));
  return points.map(
    ({ microseconds: time }, i) =>
      errors[i] < Infinity &&
      !points.some(
        (other, j) =>
          other.microseconds <= time && errors[j] <= errors[i] && (other.microseconds < time || errors[j] < errors[i]),
      ),
  );
}

/** Negative when `a` is the more accurate: it has fewer unbounded elements, or as many and a smaller maximum. */
function accuracyOrder(a: Point, b: Point, metric: Metric): number {
  return (
    unboundedCount(a, metric) - unboundedCount(b, metric) ||
    a.comparison[MAXIMUM[metric]] - b.comparison[MAXIMUM[metric]] ||
    0
  );
}

/** Indices from the fastest to the slowest. Of equally fast runs the more accurate is first, then the sounder. */
export function bySpeed(points: readonly Point[], metric: Metric): number[] {
  return [...points.keys()].sort(
    (a, b) =>
      points[a].microseconds - points[b].microseconds ||
      accuracyOrder(points[a], points[b], metric) ||
      points[a].errorFindings - points[b].errorFindings,
  );
}

/** Figures that differ by less than this part look the same in three digits, and count as a tie. */
const TIE = 0.0005;

function isTie(a: number, b: number): boolean {
  return a === b || Math.abs(a - b) < TIE * Math.min(a, b);
}

/** The fastest of the runs and those that tie with it, in the order of `bySpeed`. */
export function fastestOf<P extends Point>(points: readonly P[], metric: Metric): P[] {
  const order = bySpeed(points, metric).map((i) => points[i]);
  return order.filter((point) => isTie(point.microseconds, order[0].microseconds));
}

/** The most accurate of the runs and those that tie with it, in the order of `bySpeed`. */
export function closestOf<P extends Point>(points: readonly P[], metric: Metric): P[] {
  const [least] = points.toSorted((a, b) => accuracyOrder(a, b, metric));
  return bySpeed(points, metric)
    .map((i) => points[i])
    .filter(
      (point) =>
        unboundedCount(point, metric) === unboundedCount(least, metric) &&
        isTie(point.comparison[MAXIMUM[metric]], least.comparison[MAXIMUM[metric]]),
    );
}

/** The fastest runs inside the budget. The first is the best. */
export function winnersOf<P extends Point>(points: readonly P[], metric: Metric): P[] {
  return fastestOf(
    points.filter((point) => point.comparison.passed),
    metric,
  );
}
