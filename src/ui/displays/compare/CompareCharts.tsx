import { useMemo, useState, type ReactElement } from 'react';
import type { CompareDisplay, Metric } from '../../../analysis/schema/accuracy.ts';
import { capitalise, formatFigure, METRIC_NAMES } from '../../../analysis/words.ts';
import { formatValue } from '../../../numeric/format.ts';
import { plotOf } from '../chart/Chart.tsx';
import { Probe } from '../chart/Probe.tsx';
import { ALARM, MUTED, seriesColour } from '../parts/colours.ts';
import { useWidth } from '../parts/hooks.ts';
import { Legend, type TipContent } from '../parts/Tip.tsx';
import {
  bucketErrorText,
  bucketTitle,
  nearestBucket,
  peakOf,
  placesOf,
  useZoom,
  worstIn,
  xLabelOf,
  xScaleOf,
} from './buckets.ts';
import { errorAxis, ErrorChart, LogToggle, MetricChoice, ZoomNote } from './ErrorChart.tsx';
import { OUTPUT, REFERENCE, ValueChart } from './ValueChart.tsx';

const ERROR = seriesColour(6);
const [VALUE_HEIGHT, ERROR_HEIGHT] = [150, 164];

interface CompareChartsProps {
  display: CompareDisplay;
  pinned?: CompareDisplay;
  metric: Metric;
  onMetric(metric: Metric): void;
  onPick(index: number): void;
}

function rangeText(low: number, high: number, text: (value: number) => string): string {
  if (Number.isNaN(low)) return 'NaN or ∞';
  return low === high ? text(low) : `${text(low)} to ${text(high)}`;
}

/** The values above their error, on one horizontal axis. With no error at all, the values alone. */
export function CompareCharts({ display, pinned, metric, onMetric, onPick }: CompareChartsProps): ReactElement {
  const [ref, width] = useWidth();
  const [chosenLog, chooseLog] = useState<boolean>();
  const zoom = useZoom(display, [display.curves]);
  const [curves] = zoom.curves;
  const { from, to, knee, dtype } = zoom.axis;
  const ghost = pinned && JSON.stringify(pinned.axis) === JSON.stringify(zoom.axis) ? pinned.curves : undefined;
  const hasError = display.comparison.maxAbs > 0 || display.comparison.nonFinite > 0 || ghost !== undefined;
  const bound = display.tolerance?.[metric];

  const { x, upper, lower } = useMemo(
    () => ({
      x: xScaleOf({ from, to, knee, dtype }, width),
      upper: hasError ? plotOf(width, VALUE_HEIGHT, false) : plotOf(width, ERROR_HEIGHT),
      lower: plotOf(width, ERROR_HEIGHT),
    }),
    [from, to, knee, dtype, width, hasError],
  );
  const { series, y, isLog } = useMemo(() => {
    const all = [...(ghost ? [{ curves: ghost, colour: MUTED, isDashed: true }] : []), { curves, colour: ERROR }];
    return { series: all, ...errorAxis(all, metric, bound, chosenLog) };
  }, [curves, ghost, metric, bound, chosenLog]);
  const places = placesOf(curves, x);

  const tip = (i: number): TipContent => ({
    title: bucketTitle(curves, zoom.axis, i),
    rows: [
      {
        name: 'Output',
        colour: OUTPUT,
        value: rangeText(curves.actualLow[i], curves.actualHigh[i], (value) => formatValue(value, display.dtype)),
      },
      {
        name: 'Reference',
        colour: REFERENCE,
        value: rangeText(curves.expectedLow[i], curves.expectedHigh[i], (value) =>
          formatFigure(value, curves.count[i] > 1 ? 5 : 9),
        ),
      },
      {
        name: curves.count[i] > 1 ? `Largest ${METRIC_NAMES[metric]}` : capitalise(METRIC_NAMES[metric]),
        colour: ERROR,
        value: bucketErrorText(curves, metric, i),
      },
    ],
  });

  return (
    <div className="d-section">
      <div className="d-bar">
        <Legend
          items={[
            { name: 'Output', colour: OUTPUT, shape: 'line' },
            { name: 'Reference', colour: REFERENCE },
            hasError && { name: 'Error', colour: ERROR, shape: 'line' },
            ghost && { name: 'Pinned', colour: MUTED, shape: 'dashes' },
            display.comparison.nonFinite > 0 && { name: 'NaN or ∞', colour: ALARM, shape: 'cross' },
          ]}
        />
        {hasError && <LogToggle value={isLog} onChange={chooseLog} />}
        {hasError && <MetricChoice value={metric} onChange={onMetric} />}
      </div>
      <div className="d-chart" ref={ref}>
        <ValueChart
          plot={upper}
          x={x}
          curves={curves}
          isWarped={knee > 0}
          xLabel={hasError ? undefined : xLabelOf(zoom.axis)}
        />
        {hasError && (
          <ErrorChart
            plot={lower}
            x={x}
            y={y}
            xLabel={xLabelOf(zoom.axis)}
            series={series}
            metric={metric}
            bound={bound}
            boundName="tolerance"
          />
        )}
        <Probe
          label="Output, reference and error. Enter explains a point; plus and minus zoom."
          box={{ ...upper, height: (hasError ? VALUE_HEIGHT : 0) + lower.height }}
          count={places.length}
          nearest={(place) => nearestBucket(places, place.x, upper.width, (i) => peakOf(curves, metric, i))}
          placeOf={(i) => ({ x: places[i] })}
          tip={tip}
          onPick={(i) => {
            const index = worstIn(curves, metric, i);
            if (index !== undefined) onPick(index);
          }}
          onZoom={(low, high) => zoom.zoomTo(x.valueAt(low), x.valueAt(high))}
          onReset={zoom.reset}
        />
      </div>
      <ZoomNote zoom={zoom} />
    </div>
  );
}
