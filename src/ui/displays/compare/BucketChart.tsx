import type { ComponentProps, ReactElement } from 'react';
import { formatFigure } from '../../../analysis/words.ts';
import { Chart } from '../chart/Chart.tsx';
import type { Panel } from '../chart/drawing.ts';
import type { TipContent } from '../parts/Tip.tsx';
import { bucketTitle, placesOf, xLabelOf, type xScaleOf, type Zoom } from './buckets.ts';

interface BucketChartProps extends Pick<
  ComponentProps<typeof Chart>,
  'size' | 'label' | 'controls' | 'peak' | 'onPick'
> {
  zoom: Zoom;
  x: ReturnType<typeof xScaleOf>;
  panels: Panel[];
  tipRows(bucket: number): TipContent['rows'];
  hasPinned?: boolean;
}

function emptyText({ axis: { from, to, label = 'x' }, isZoomed }: Zoom): string {
  if (!isZoomed) return `No element has a finite ${label}.`;
  const digits = [4, 8, 12].find((n) => formatFigure(from, n) !== formatFigure(to, n)) ?? 17;
  const range = `${formatFigure(from, digits)} and ${formatFigure(to, digits)}`;
  return `No element lies between ${range}. Zoom out with the minus key, or reset the zoom.`;
}

function hintText({ hasFailed, isZoomed }: Zoom, hasPinned?: boolean): string {
  if (hasFailed) return 'Run the notebook again to zoom in.';
  if (isZoomed && hasPinned) return 'The pinned curve gets no finer: each step is the largest error across its width.';
  return 'Drag to zoom. Click a point to look into it.';
}

/** Panels along the elements of an output, which the reader can zoom into. All curves have the same buckets. */
export function BucketChart({ zoom, x, panels, tipRows, hasPinned, ...chart }: BucketChartProps): ReactElement {
  const [curves] = zoom.curves;
  return (
    <div className="d-section">
      <Chart
        {...chart}
        drawing={{ x: { ...x, label: xLabelOf(zoom.axis) }, panels }}
        readable={placesOf(curves, x).map((at) => ({ x: at }))}
        tip={(bucket) => ({ title: bucketTitle(curves, zoom.axis, bucket), rows: tipRows(bucket) })}
        message={curves.count.length === 0 ? emptyText(zoom) : undefined}
        onZoom={(from, to) => zoom.zoomTo(x.valueAt(from), x.valueAt(to))}
        onReset={zoom.reset}
      />
      <p className="d-hint">
        {hintText(zoom, hasPinned)}
        {zoom.isZoomed && (
          <button className="d-link" onClick={zoom.reset}>
            Reset zoom
          </button>
        )}
      </p>
    </div>
  );
}
