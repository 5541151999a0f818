import { OMISSION_NAMES, omissionsOf } from '../../../analysis/omissions.ts';
import { errorOf } from '../../../analysis/pareto.ts';
import type { Metric, TradeoffDisplay, TradeoffRow } from '../../../analysis/schema/accuracy.ts';
import { formatCount, formatTime, METRIC_NAMES, timeUnit } from '../../../analysis/words.ts';
import type { Point, Series } from '../chart/drawing.ts';
import { valueScale, type Scale } from '../chart/scales.ts';
import { peakText } from '../compare/buckets.ts';
import { MUTED, seriesColour } from '../parts/colours.ts';
import type { TipContent } from '../parts/Tip.tsx';

/** Each row's colour. Only the rows that have curves get one of their own. */
export function rowColours(rows: readonly TradeoffRow[]): string[] {
  let used = 0;
  return rows.map((row) => (row.curves ? seriesColour(used++) : MUTED));
}

/** A row's label, without the parameters of a sweep that are the same in every row. */
export function shortLabel({ rows, parameters }: TradeoffDisplay, row: number): string {
  const { settings, label } = rows[row];
  const varies = (n: number): boolean => rows.some((other) => other.settings[n] !== settings[n]);
  return parameters.flatMap((name, n) => (varies(n) ? [`${name}=${settings[n]}`] : [])).join(', ') || label;
}

/** Then only time tells the runs apart. */
export function hasOneError(rows: readonly TradeoffRow[], metric: Metric): boolean {
  return new Set(rows.map((row) => errorOf(row, metric))).size === 1;
}

export function rowTip(row: TradeoffRow, metric: Metric): TipContent {
  const { label, microseconds, busiest, comparison, omitted, errorFindings } = row;
  return {
    title: label,
    rows: [
      { name: 'Modelled time', value: formatTime(microseconds) },
      ...(busiest ? [{ name: `Busiest pipe, ${busiest.pipe}`, value: formatTime(busiest.microseconds) }] : []),
      { name: `Largest ${METRIC_NAMES[metric]}`, value: peakText(errorOf(row, metric)) },
      ...omissionsOf(metric)
        .filter((kind) => omitted[kind] > 0)
        .map((kind) => ({ name: OMISSION_NAMES[kind], value: formatCount(omitted[kind]) })),
      ...(errorFindings > 0 ? [{ name: 'Error findings', value: formatCount(errorFindings) }] : []),
      ...(comparison.passed === undefined ? [] : [{ name: 'Budget', value: comparison.passed ? 'inside' : 'missed' }]),
    ],
  };
}

/** A ring around the best run's point. */
export function winnerRing(point: Point, radius: number): Series {
  return {
    kind: 'marks',
    name: 'Fastest inside the budget',
    colour: 'var(--good)',
    points: [point],
    radius,
    isHollow: true,
  };
}

/** An axis for microseconds. It always spans a good part of the time, so that 1% does not look like a lot. */
export function timeAxis(
  times: readonly number[],
  count: number,
  fromZero: boolean = false,
): Scale & { label: string } {
  const [least, most] = [Math.min(...times), Math.max(...times)];
  const isLog = least > 0 && most > 30 * least;
  const unit = timeUnit(isLog ? least : most);
  const spare = Math.max(0.15 * (most - least), 0.15 * most);
  const [from, to] = isLog
    ? [least / 1.5, most * 1.5]
    : fromZero
      ? [0, most * 1.05]
      : [Math.max(0, least - spare), most + spare];
  const knee = isLog ? from / unit.microseconds / 10 : 0;
  const { domain, ticks, place } = valueScale(from / unit.microseconds, to / unit.microseconds, { count, knee });
  return {
    domain,
    ticks,
    place: (microseconds) => place(microseconds / unit.microseconds),
    label: `Modelled time (${unit.name}${isLog ? ', logarithmic' : ''})`,
  };
}
