import { useState, type ReactElement } from 'react';
import { omissionsOf } from '../../../analysis/omissions.ts';
import type { Curves, Metric, TradeoffDisplay } from '../../../analysis/schema/accuracy.ts';
import { partOf } from '../chart/scales.ts';
import { BucketChart } from '../compare/BucketChart.tsx';
import { bucketErrorText, peakOf, useZoom, worstIn, xScaleOf } from '../compare/buckets.ts';
import { LogToggle } from '../compare/controls.tsx';
import { ElementPanel, type Picked } from '../compare/ElementPanel.tsx';
import { errorPanel } from '../compare/panels.ts';
import { useWidth } from '../parts/hooks.ts';
import { rowColours, shortLabel } from './rows.ts';

function isSameCurve(a: Curves, b: Curves, metric: Metric): boolean {
  const hasSameMarks = (bucket: number): boolean =>
    omissionsOf(metric).every((kind) => a.omittedAt[kind][bucket] < 0 === b.omittedAt[kind][bucket] < 0);
  return a.peaks[metric].error.every(
    (error, bucket) => error === b.peaks[metric].error[bucket] && hasSameMarks(bucket),
  );
}

/** Each run's error along the input, on one chart. */
export function ErrorCurves({ display, metric }: { display: TradeoffDisplay; metric: Metric }): ReactElement {
  const size = useWidth();
  const [chosenLog, chooseLog] = useState<boolean>();
  const [picked, setPicked] = useState<Picked>();
  const { rows, budget } = display;
  const drawn = [...rows.keys()].filter((row) => rows[row].curves);
  const zoom = useZoom(
    display,
    rows.flatMap((row) => row.curves ?? []),
  );
  const colours = rowColours(rows);
  const series = drawn.map((row, n) => ({
    row,
    name: shortLabel(display, row),
    colour: colours[row],
    curves: zoom.curves[n],
  }));
  // A curve that is the same as an earlier one would hide it, so the two share a line and a name.
  const twinOf = series.map(({ curves }) => series.findIndex((other) => isSameCurve(other.curves, curves, metric)));
  const distinct = series.flatMap((line, n) =>
    twinOf[n] === n
      ? [
          {
            ...line,
            name: series
              .filter((_, m) => twinOf[m] === n)
              .map(({ name }) => name)
              .join(' = '),
          },
        ]
      : [],
  );
  const x = xScaleOf(zoom.axis, size[1]);
  const limit = { name: 'budget', bound: budget?.[metric] };
  const { panel, y, isLog } = errorPanel(distinct, { x, metric, height: 146, limit, isLog: chosenLog });
  const peaks = (bucket: number): number[] => series.map(({ curves }) => peakOf(curves, metric, bucket));
  const pickedRow = picked && drawn.includes(picked.row ?? 0) ? rows[picked.row ?? 0] : undefined;

  function pick(bucket: number, at: number = 1): void {
    const distances = peaks(bucket).map((error) => (error >= 0 ? Math.abs(partOf(y, y.place(error)) - at) : 2));
    const { curves, row } = series[distances.indexOf(Math.min(...distances))];
    const index = worstIn(curves, metric, bucket);
    if (index !== undefined) setPicked({ kind: 'element', index, row });
  }

  return (
    <div className="d-section">
      <BucketChart
        label="Each run's error. Enter explains a point; plus and minus zoom."
        size={size}
        zoom={zoom}
        x={x}
        panels={[panel]}
        controls={<LogToggle value={isLog} onChange={chooseLog} />}
        tipRows={(bucket) =>
          series.map(({ name, colour, curves }) => ({ name, colour, value: bucketErrorText(curves, metric, bucket) }))
        }
        peak={(bucket) => Math.max(...peaks(bucket))}
        onPick={pick}
      />
      {picked && pickedRow && (
        <ElementPanel
          display={display}
          dtype={pickedRow.dtype}
          label={pickedRow.label}
          picked={picked}
          onClose={() => setPicked(undefined)}
        />
      )}
    </div>
  );
}
