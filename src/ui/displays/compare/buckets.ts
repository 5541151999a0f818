// Reading the buckets that the worker sent, and asking it for finer ones.
import { useState } from 'react';
import type { DetailRequest } from '../../../analysis/display.ts';
import { OMISSION_NAMES, omissionsOf, UNBOUNDED, type Omission } from '../../../analysis/omissions.ts';
import type { Axis, CompareDisplay, Curves, Metric, TradeoffDisplay } from '../../../analysis/schema/accuracy.ts';
import { counted, formatCount, formatFigure } from '../../../analysis/words.ts';
import { formatValue } from '../../../numeric/format.ts';
import { tickCount } from '../chart/drawing.ts';
import { valueScale, type Scale } from '../chart/scales.ts';
import { useDetail } from '../parts/hooks.ts';

export function xScaleOf({ from, to, knee, dtype }: Axis, width: number): ReturnType<typeof valueScale> {
  return valueScale(from, to, { count: tickCount(width), knee, integers: !dtype, pad: 0.012 });
}

export function xLabelOf({ dtype, knee, label }: Axis): string {
  if (label !== undefined) return knee > 0 ? `${label} (logarithmic)` : label;
  return dtype ? `x (${dtype}${knee > 0 ? ', logarithmic' : ''})` : 'Element index';
}

export function placesOf({ xLow, xHigh }: Curves, x: Scale): number[] {
  return Array.from(xLow, (low, i) => (x.place(low) + x.place(xHigh[i])) / 2);
}

/** The kinds of element in a bucket that a measure leaves out, the gravest first. */
function omissionsIn({ omittedAt }: Curves, metric: Metric, bucket: number): Omission[] {
  return omissionsOf(metric).filter((kind) => omittedAt[kind][bucket] >= 0);
}

function unboundedIn({ omittedAt }: Curves, metric: Metric, bucket: number): Omission | undefined {
  return UNBOUNDED[metric].find((kind) => omittedAt[kind][bucket] >= 0);
}

/** A bucket's largest error: Infinity when it is unbounded, negative when there is none to measure. */
export function peakOf(curves: Curves, metric: Metric, bucket: number): number {
  return unboundedIn(curves, metric, bucket) ? Infinity : curves.peaks[metric].error[bucket];
}

export function peakText(error: number): string {
  return error === Infinity ? 'NaN or ∞' : error >= 0 ? formatFigure(error) : 'none';
}

/** A bucket's largest measured error, and what that leaves out. */
export function bucketErrorText(curves: Curves, metric: Metric, bucket: number): string {
  const error = curves.peaks[metric].error[bucket];
  const omitted = omissionsIn(curves, metric, bucket).map((kind) => OMISSION_NAMES[kind]);
  return [...(error >= 0 ? [formatFigure(error)] : []), ...omitted].join('; ') || 'none';
}

/** The element that a click on a bucket opens. */
export function worstIn(curves: Curves, metric: Metric, bucket: number): number | undefined {
  const measured = [curves.peaks[metric], curves.peaks.abs].find(({ error }) => error[bucket] >= 0);
  const kind = unboundedIn(curves, metric, bucket) ?? (measured ? undefined : omissionsIn(curves, metric, bucket)[0]);
  return kind ? curves.omittedAt[kind][bucket] : measured?.at[bucket];
}

/** An x only places an element, so a float64's 17 digits would be noise. */
export function xText(text: string): string {
  return text.length > 14 && text.includes('.') ? formatFigure(Number(text), 9) : text;
}

export function bucketTitle({ count, xLow, xHigh }: Curves, { dtype, label = 'x' }: Axis, i: number): string {
  const text = (x: number): string => (dtype ? xText(formatValue(x, dtype)) : formatCount(x));
  const range = xLow[i] === xHigh[i] ? text(xLow[i]) : `${text(xLow[i])} to ${text(xHigh[i])}`;
  if (!dtype) return `${count[i] === 1 ? 'Element' : 'Elements'} ${range}`;
  return `${label} = ${range}${count[i] === 1 ? '' : ` (${counted(count[i], 'element')})`}`;
}

export interface Zoom {
  /** What is on show. */
  axis: Axis;
  curves: readonly Curves[];
  isZoomed: boolean;
  /** The worker that had the elements is gone. */
  hasFailed: boolean;
  zoomTo(from: number, to: number): void;
  reset(): void;
}

export function useZoom(display: CompareDisplay | TradeoffDisplay, overview: readonly Curves[]): Zoom {
  const whole = display.axis;
  const [asked, ask] = useState<Extract<DetailRequest, { kind: 'curves' }>>();
  const request = asked && asked.from <= whole.to && asked.to >= whole.from ? asked : undefined;
  const answered = useDetail(display, request);
  const curves = answered?.detail?.curves.length === overview.length ? answered.detail.curves : undefined;
  return {
    axis: answered && curves ? { ...whole, from: answered.request.from, to: answered.request.to } : whole,
    curves: curves ?? overview,
    isZoomed: curves !== undefined,
    hasFailed: answered !== undefined && !answered.detail,
    zoomTo(low, high) {
      const [from, to] = whole.dtype ? [low, high] : [Math.floor(low), Math.ceil(high)];
      const isWhole = from <= whole.from && to >= whole.to;
      if (isWhole) ask(undefined);
      else if (from < to) ask({ kind: 'curves', from: Math.max(from, whole.from), to: Math.min(to, whole.to) });
    },
    reset: () => ask(undefined),
  };
}
