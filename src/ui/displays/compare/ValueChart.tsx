import { memo, type ReactElement } from 'react';
import type { Curves } from '../../../analysis/schema/accuracy.ts';
import { Chart, Marks, Series, type Plot, type Point } from '../chart/Chart.tsx';
import { valueScale, type Scale } from '../chart/scales.ts';
import { ALARM, seriesColour } from '../parts/colours.ts';
import { FEW_BUCKETS, omissionsIn, placesOf } from './buckets.ts';

export const OUTPUT = seriesColour(0);
export const REFERENCE = seriesColour(1);

/** Over a logarithmic x, values that span many decades get a logarithmic axis too. */
function yScaleOf(curves: Curves, isWarped: boolean): Scale & { isLog: boolean } {
  const values = [curves.actualLow, curves.actualHigh, curves.expectedLow, curves.expectedHigh]
    .flatMap((column) => [...column])
    .filter(Number.isFinite);
  const sizes = isWarped
    ? values
        .map(Math.abs)
        .filter(Boolean)
        .sort((a, b) => a - b)
    : [];
  const isLog = sizes.length > 0 && sizes[sizes.length >> 1] < sizes.at(-1)! / 50;
  const knee = isLog ? Math.max(sizes[0], sizes.at(-1)! * 1e-12) : 0;
  return { ...valueScale(Math.min(...values), Math.max(...values), { count: 4, knee, pad: 0.05 }), isLog };
}

interface ValueChartProps {
  plot: Plot;
  x: Scale;
  curves: Curves;
  isWarped: boolean;
  xLabel?: string;
}

/** The output as a thin band over the reference's thick one, each from its bucket's lowest to its highest value. */
export const ValueChart = memo(function ValueChart({
  plot,
  x,
  curves,
  isWarped,
  xLabel,
}: ValueChartProps): ReactElement {
  const y = yScaleOf(curves, isWarped);
  const places = placesOf(curves, x);
  const isFew = places.length <= FEW_BUCKETS;
  const pointsOf = (values: Float64Array): Point[] => places.map((at, i) => ({ x: at, y: y.place(values[i]) }));
  const band = (low: Float64Array, high: Float64Array): { plot: Plot; points: Point[]; base: number[] } => ({
    plot,
    points: pointsOf(high),
    base: Array.from(low, y.place),
  });
  const dots = (...columns: Float64Array[]): Point[] =>
    isFew ? columns.flatMap(pointsOf).filter((point) => !Number.isNaN(point.y)) : [];
  const stray = places.filter((_, i) => omissionsIn(curves, 'abs', i).length > 0).map((at) => ({ x: at, y: 0.975 }));
  const { actualLow, actualHigh, expectedLow, expectedHigh } = curves;
  return (
    <Chart plot={plot} x={x} y={y} xLabel={xLabel} yLabel={y.isLog ? 'Value (logarithmic)' : 'Value'}>
      <Series
        {...band(expectedLow, expectedHigh)}
        colour={REFERENCE}
        strokeWidth={isFew ? 1 : 5}
        strokeOpacity={0.4}
        fillOpacity={0.05}
      />
      <Series
        {...band(actualLow, actualHigh)}
        colour={OUTPUT}
        strokeWidth={isFew ? 1 : 1.5}
        strokeOpacity={isFew ? 0.45 : 1}
        fillOpacity={0.16}
      />
      <Marks plot={plot} points={dots(expectedLow, expectedHigh)} colour={REFERENCE} shape="ring" />
      <Marks plot={plot} points={dots(actualLow, actualHigh)} colour={OUTPUT} shape="dot" />
      <Marks plot={plot} points={stray} colour={ALARM} shape="cross" />
    </Chart>
  );
});
