import { memo, type ReactElement } from 'react';
import { METRICS, type Curves, type Metric } from '../../../analysis/schema/accuracy.ts';
import { formatFigure } from '../../../analysis/words.ts';
import { Chart, Limit, Marks, Series, type Plot } from '../chart/Chart.tsx';
import { errorScale, needsLog, type Scale } from '../chart/scales.ts';
import { Choice } from '../parts/Choice.tsx';
import { ALARM } from '../parts/colours.ts';
import { FEW_BUCKETS, omissionsIn, placesOf, type Zoom } from './buckets.ts';

export const AXIS_LABELS: Readonly<Record<Metric, string>> = {
  ulp: 'Error (ULP)',
  abs: 'Absolute error',
  rel: 'Relative error',
};
const METRIC_OPTIONS = METRICS.map((value) => ({
  value,
  text: { ulp: 'ULP', abs: 'Absolute', rel: 'Relative' }[value],
}));

export function MetricChoice(props: { value: Metric; onChange(metric: Metric): void }): ReactElement {
  return <Choice label="Error measure" options={METRIC_OPTIONS} {...props} />;
}

export function LogToggle({ value, onChange }: { value: boolean; onChange(isLog: boolean): void }): ReactElement {
  return (
    <label className="d-toggle">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      Log
    </label>
  );
}

export function ZoomNote({ zoom }: { zoom: Zoom }): ReactElement {
  return (
    <p className="d-hint">
      {zoom.hasFailed ? 'Run the notebook again to zoom in.' : 'Drag to zoom. Click a point to look into it.'}
      {zoom.isZoomed && (
        <button className="d-link" onClick={zoom.reset}>
          Reset zoom
        </button>
      )}
    </p>
  );
}

export interface ErrorSeries {
  curves: Curves;
  colour: string;
  isDashed?: boolean;
}

/** The vertical scale for some series and a bound. With no `isLog`, it is logarithmic if the errors call for it. */
export function errorAxis(
  series: readonly ErrorSeries[],
  metric: Metric,
  bound?: number,
  isLog?: boolean,
): { y: Scale; isLog: boolean } {
  const errors = series.flatMap(({ curves }) => [...curves.peaks[metric].error]);
  if (bound !== undefined && bound < Infinity) errors.push(bound);
  const top = Math.max(...errors);
  const log = isLog ?? series.some(({ curves }) => needsLog([...curves.peaks[metric].error], top));
  if (series.some(({ curves }) => curves.count.some((_, i) => omissionsIn(curves, metric, i).length > 0)))
    errors.push(Infinity);
  return { y: errorScale(errors, log, 4), isLog: log };
}

interface ErrorChartProps {
  plot: Plot;
  x: Scale;
  y: Scale;
  xLabel: string;
  series: readonly ErrorSeries[];
  metric: Metric;
  bound?: number;
  boundName: string;
}

/** The largest error in each bucket. A series that is alone, or the last over a dashed one, is filled. */
export const ErrorChart = memo(function ErrorChart(props: ErrorChartProps): ReactElement {
  const { plot, x, y, xLabel, series, metric, bound, boundName } = props;
  const isFilled = series.filter(({ isDashed }) => !isDashed).length === 1;
  return (
    <Chart plot={plot} x={x} y={y} xLabel={xLabel} yLabel={AXIS_LABELS[metric]}>
      {series.map(({ curves, colour, isDashed }, n) => {
        const places = placesOf(curves, x);
        const { error } = curves.peaks[metric];
        const data = places.map((at, i) => ({ x: at, y: error[i] >= 0 ? y.place(error[i]) : NaN }));
        const isFew = data.length <= FEW_BUCKETS;
        const stray = places
          .filter((_, i) => omissionsIn(curves, metric, i).length > 0)
          .map((at) => ({ x: at, y: y.place(Infinity) }));
        // A point between two gaps has no line to lie on.
        const isAlone = (i: number): boolean => isFew || !(error[i - 1] >= 0 || error[i + 1] >= 0);
        return (
          <g key={n}>
            <Series
              plot={plot}
              points={data}
              colour={colour}
              strokeWidth={1.25}
              strokeOpacity={isFew ? 0.45 : 1}
              strokeDasharray={isDashed ? '3 2' : undefined}
              base={isFilled && !isDashed && !isFew ? y.place(0) : undefined}
              fillOpacity={0.16}
            />
            <Marks
              plot={plot}
              points={data.filter((_, i) => error[i] >= 0 && isAlone(i))}
              colour={colour}
              shape="dot"
            />
            <Marks plot={plot} points={stray} colour={isFilled && !isDashed ? ALARM : colour} shape="cross" />
          </g>
        );
      })}
      {bound !== undefined && bound < Infinity && (
        <Limit plot={plot} at={y.place(bound)} text={`${boundName} ${formatFigure(bound)}`} />
      )}
    </Chart>
  );
});
