import { useMemo, useState, type ReactElement, type ReactNode, type RefObject } from 'react';
import { useIsNearScreen } from '../parts/hooks.ts';
import type { TipContent } from '../parts/Tip.tsx';
import { boxesOf, MARGIN, type Box, type Drawing, type Point } from './drawing.ts';
import { Picture, ReadingContext } from './Picture.tsx';
import { Probe, type ProbeActions } from './Probe.tsx';
import { partOf } from './scales.ts';

interface ChartProps extends ProbeActions {
  /** From `useWidth`, since the drawing's ticks depend on the width. */
  size: [ref: RefObject<HTMLDivElement | null>, width: number];
  drawing: Drawing;
  /** The points that the reader can step through. One with no y stands for all that is drawn at its x. */
  readable: { x: number; y?: number }[];
  tip(item: number): TipContent;
  /** For points with no y: the error at each. The pointer is drawn to a spike. */
  peak?(item: number): number;
  /** Names the chart for a screen reader. */
  label: string;
  /** They stand beside the legend. */
  controls?: ReactNode;
  /** Covers the plot. */
  message?: string;
}

const REACH_PIXELS = 40;
const SNAP_PIXELS = 4;

function nearestPoint(places: readonly Point[], pointer: Point, box: Box): number {
  const distances = places.map(({ x, y }) => Math.hypot((x - pointer.x) * box.width, (y - pointer.y) * box.height));
  const least = Math.min(...distances);
  return least < REACH_PIXELS ? distances.indexOf(least) : -1;
}

/** The point under the pointer, or a much worse one close by, so that a spike one pixel wide is easy to hit. */
function nearestAlong(places: readonly Point[], pointer: Point, box: Box, peak: (item: number) => number): number {
  const distances = places.map(({ x }) => Math.abs(x - pointer.x) * box.width);
  let nearest = distances.indexOf(Math.min(...distances));
  distances.forEach((distance, i) => {
    if (distance <= SNAP_PIXELS && peak(i) > 1.5 * Math.max(0, peak(nearest))) nearest = i;
  });
  return nearest;
}

/** A legend with its controls, over a Recharts chart and the `Probe` that takes the pointer and the keys for it. */
export function Chart(props: ChartProps): ReactElement {
  const { size, drawing, readable, tip, peak, label, controls, message, onPick, onZoom, onReset } = props;
  const [ref, width] = size;
  const [legend, setLegend] = useState<HTMLElement | null>(null);
  const [cursor, setCursor] = useState<number>();

  // Recharts takes long enough that a chart is drawn again only when it differs, and when it is about to be seen.
  const isNear = useIsNearScreen(ref);
  const json = useMemo(() => JSON.stringify([drawing, readable, width]), [drawing, readable, width]);
  const [drawn, setDrawn] = useState({ json, drawing, readable, width });
  const isBehind = drawn.json !== json;
  if (isBehind && (isNear || drawn.width === 0)) setDrawn({ json, drawing, readable, width });

  const { plot } = boxesOf(drawing, width);
  const places = readable.map(({ x, y = NaN }) => ({ x: partOf(drawing.x, x), y: partOf(drawing.panels[0].y, y) }));
  const item = cursor !== undefined && cursor < readable.length ? cursor : undefined;
  const reading = item === undefined ? undefined : { item, content: tip(item) };
  return (
    <>
      <div className="d-bar">
        <div className="d-legend" ref={setLegend} />
        {controls && <div className="d-bar">{controls}</div>}
      </div>
      <div className="d-chart" ref={ref} style={{ height: plot.top + plot.height + MARGIN.bottom }}>
        <div className="d-picture" data-behind={isBehind || undefined} aria-hidden>
          <ReadingContext value={reading}>
            {legend && drawn.width > 0 && (
              <Picture drawing={drawn.drawing} readable={drawn.readable} width={drawn.width} legend={legend} />
            )}
          </ReadingContext>
        </div>
        {message && (
          <p className="d-message" style={plot} role="status">
            <span>{message}</span>
          </p>
        )}
        <Probe
          label={label}
          box={plot}
          count={readable.length}
          item={item}
          content={reading?.content}
          nearest={(pointer) =>
            peak ? nearestAlong(places, pointer, plot, peak) : nearestPoint(places, pointer, plot)
          }
          placeOf={(i) => (peak ? { x: places[i].x } : places[i])}
          onItem={setCursor}
          onPick={onPick}
          onZoom={onZoom}
          onReset={onReset}
        />
      </div>
    </>
  );
}
