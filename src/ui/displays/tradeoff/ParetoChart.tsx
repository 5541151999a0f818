import type { ReactElement } from 'react';
import { bySpeed, errorOf, paretoFront } from '../../../analysis/pareto.ts';
import { MOST_CURVES, type Metric, type TradeoffDisplay, type TradeoffRow } from '../../../analysis/schema/accuracy.ts';
import { formatFigure, METRIC_NAMES } from '../../../analysis/words.ts';
import { Chart } from '../chart/Chart.tsx';
import { tickCount, type Panel, type Point, type Series } from '../chart/drawing.ts';
import { errorScale } from '../chart/scales.ts';
import { MetricChoice } from '../compare/controls.tsx';
import { ALARM, MUTED, seriesColour } from '../parts/colours.ts';
import { useWidth } from '../parts/hooks.ts';
import { hasOneError, rowColours, rowTip, shortLabel, timeAxis, winnerRing } from './rows.ts';

interface ParetoChartProps {
  display: TradeoffDisplay;
  pinned?: TradeoffDisplay;
  metric: Metric;
  onMetric(metric: Metric): void;
}

/** A square around a run's point warns of what its error leaves out. A run gets the first that applies. */
const CAUTIONS: readonly { name: string; colour: string; applies(row: TradeoffRow): boolean }[] = [
  {
    name: 'Has NaN, ∞ or an error finding',
    colour: ALARM,
    applies: ({ errorFindings, omitted }) => errorFindings + omitted.nonFinite + omitted.overflowed > 0,
  },
  {
    name: 'NaN or ∞ on both sides',
    colour: MUTED,
    applies: ({ omitted }) => omitted.bothNaN + omitted.bothInfinite > 0,
  },
];

/** Error against time. Down and to the left is better. */
export function ParetoChart({ display, pinned, metric, onMetric }: ParetoChartProps): ReactElement {
  const size = useWidth();
  const { rows, budget, best } = display;
  const all = [...rows, ...(pinned?.rows ?? [])];
  const isFlat = hasOneError(all, metric);
  const bound = budget?.[metric] === Infinity ? undefined : budget?.[metric];
  const errors = [...all.map((row) => errorOf(row, metric)), ...(bound === undefined ? [] : [bound])];
  const positive = errors.filter((error) => error > 0 && error < Infinity);
  const isLog = Math.max(...positive) > 8 * Math.min(...positive);
  // A little beyond the largest, so that no point sits on the plot's edge.
  const y = errorScale(
    [...errors, ...positive.map((error) => Math.min(error * 1.1, Number.MAX_VALUE))],
    isLog,
    isFlat ? 3 : 5,
  );
  const x = timeAxis(
    all.map((row) => row.microseconds),
    tickCount(size[1]),
  );
  const points = all.map((row): Point => ({ x: x.place(row.microseconds), y: y.place(errorOf(row, metric)) }));

  const order = bySpeed(rows, metric);
  const isFront = paretoFront(rows, metric);
  const front = order.filter((i) => isFront[i]);
  const steps =
    front.length === 0
      ? []
      : [
          { ...points[front[0]], y: y.domain[1] },
          ...front.map((i) => points[i]),
          { ...points[front.at(-1)!], x: x.domain[1] },
        ];
  const named = [
    ...(best === undefined ? [] : [best]),
    ...(rows.length <= MOST_CURVES && display.parameters.length < 2 ? order : front.slice(0, MOST_CURVES)),
  ];
  const isSweep = display.parameters.length > 0;
  // A sweep's runs are too many to tell apart by colour.
  const colours = isSweep
    ? rows.map((row) => (row.comparison.passed === false ? MUTED : seriesColour(0)))
    : rowColours(rows);
  const series: Series[] = [
    {
      kind: 'line',
      name: 'Pareto front',
      hint: 'No run is both faster and more accurate than those on it',
      colour: MUTED,
      points: steps,
      stroke: { strokeWidth: 1.25 },
      isStepped: true,
    },
    // The colours of the faster runs are drawn last, and so on top.
    ...[...new Set(order.map((i) => colours[i]))].toReversed().map((colour): Series => {
      const own = points.filter((_, i) => colours[i] === colour);
      return { kind: 'marks', colour, points: own, radius: isSweep ? 4 : 5 };
    }),
  ];
  const cautions = rows.map((row) => CAUTIONS.find(({ applies }) => applies(row)));
  for (const caution of CAUTIONS.filter((one) => cautions.includes(one))) {
    const { name, colour } = caution;
    const own = points.filter((_, i) => cautions[i] === caution);
    series.push({ kind: 'marks', name, colour, points: own, radius: 7, symbol: 'square', isHollow: true });
  }
  if (best !== undefined) series.push(winnerRing(points[best], 8.5));
  if (pinned) {
    const kept = points.slice(rows.length);
    series.push({ kind: 'marks', name: 'Pinned', colour: MUTED, points: kept, radius: 4.5, isHollow: true });
  }
  const panel: Panel = {
    y: { ...y, label: `Largest ${METRIC_NAMES[metric]}` },
    height: isFlat ? 126 : 186,
    series,
    limit:
      bound === undefined ? undefined : { at: y.place(bound), text: `budget ${formatFigure(bound)}`, isShaded: true },
    labels: [...new Set(named)].map((i) => ({ ...points[i], text: shortLabel(display, i) })),
  };

  return (
    <div className="d-section">
      <Chart
        label="Error against modelled time, from the fastest run to the slowest"
        size={size}
        drawing={{ x, panels: [panel] }}
        readable={order.map((i) => points[i])}
        tip={(n) => rowTip(rows[order[n]], metric)}
        controls={<MetricChoice value={metric} onChange={onMetric} />}
      />
    </div>
  );
}
