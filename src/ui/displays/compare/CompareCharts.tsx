import { useState, type ReactElement } from 'react';
import type { CompareDisplay, Curves, Metric } from '../../../analysis/schema/accuracy.ts';
import { capitalise, formatBeside, formatFigure, METRIC_NAMES } from '../../../analysis/words.ts';
import type { DType } from '../../../numeric/dtype.ts';
import { formatValue } from '../../../numeric/format.ts';
import { seriesColour } from '../parts/colours.ts';
import { useWidth } from '../parts/hooks.ts';
import type { TipContent } from '../parts/Tip.tsx';
import { BucketChart } from './BucketChart.tsx';
import { bucketErrorText, peakOf, useZoom, worstIn, xScaleOf } from './buckets.ts';
import { LogToggle, MetricChoice } from './controls.tsx';
import { errorPanel, OUTPUT, REFERENCE, valuePanel } from './panels.ts';

const ERROR = seriesColour(6);
const [VALUE_HEIGHT, ERROR_HEIGHT] = [138, 120];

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

/** A bucket's outputs and references. Those of one element have the digits for a reader to subtract them. */
function valueRows(curves: Curves, i: number, dtype: DType): TipContent['rows'] {
  const { count, actualLow, actualHigh, expectedLow, expectedHigh, peaks } = curves;
  const error = peaks.abs.error[i];
  const [output, reference] =
    count[i] === 1 && error > 0
      ? [formatBeside(actualLow[i], error, 6), formatBeside(expectedLow[i], error, 6)]
      : [
          rangeText(actualLow[i], actualHigh[i], (value) => formatValue(value, dtype)),
          rangeText(expectedLow[i], expectedHigh[i], (value) => formatFigure(value, count[i] > 1 ? 5 : 10)),
        ];
  return [
    { name: 'Output', colour: OUTPUT, value: output },
    { name: 'Reference', colour: REFERENCE, value: count[i] === 1 && error === 0 ? output : reference },
  ];
}

/** The values above their error, on one horizontal axis. With no error and nothing to mark, the values alone. */
export function CompareCharts({ display, pinned, metric, onMetric, onPick }: CompareChartsProps): ReactElement {
  const size = useWidth();
  const [chosenLog, chooseLog] = useState<boolean>();
  const zoom = useZoom(display, [display.curves]);
  const [curves] = zoom.curves;
  // An index and a value of x are different things, but two ranges of either go on one axis.
  const ghost = pinned && !pinned.axis.dtype === !display.axis.dtype ? pinned.curves : undefined;
  const hasError = display.comparison.maxAbs > 0 || Object.values(display.omitted).some(Boolean) || ghost !== undefined;
  const x = xScaleOf(zoom.axis, size[1]);
  const values = valuePanel(curves, x, zoom.axis.knee > 0, VALUE_HEIGHT);
  const errors = errorPanel([{ name: 'Error', curves, colour: ERROR }], {
    x,
    metric,
    height: ERROR_HEIGHT,
    pinned: ghost,
    limit: { name: 'tolerance', bound: display.tolerance?.[metric] },
    isLog: chosenLog,
  });

  const tipRows = (i: number): TipContent['rows'] => [
    ...valueRows(curves, i, display.dtype),
    {
      name: curves.count[i] > 1 ? `Largest ${METRIC_NAMES[metric]}` : capitalise(METRIC_NAMES[metric]),
      colour: ERROR,
      value: bucketErrorText(curves, metric, i),
    },
  ];

  return (
    <BucketChart
      label="Output, reference and error. Enter explains a point; plus and minus zoom."
      size={size}
      zoom={zoom}
      x={x}
      panels={hasError ? [values, errors.panel] : [values]}
      hasPinned={ghost !== undefined}
      controls={
        hasError && (
          <>
            <LogToggle value={errors.isLog} onChange={chooseLog} />
            <MetricChoice value={metric} onChange={onMetric} />
          </>
        )
      }
      tipRows={tipRows}
      peak={(i) => peakOf(curves, metric, i)}
      onPick={(i) => {
        const index = worstIn(curves, metric, i);
        if (index !== undefined) onPick(index);
      }}
    />
  );
}
