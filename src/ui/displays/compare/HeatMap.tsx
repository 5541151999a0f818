import { useLayoutEffect, useRef, useState, type ReactElement } from 'react';
import type { Heat, Metric } from '../../../analysis/schema/accuracy.ts';
import { capitalise, formatCount, formatFigure, formatPosition, METRIC_NAMES } from '../../../analysis/words.ts';
import { MARGIN, type Point } from '../chart/drawing.ts';
import { Probe } from '../chart/Probe.tsx';
import { needsLog } from '../chart/scales.ts';
import { mix, pixelOf, seriesColour, usePalette } from '../parts/colours.ts';
import { useWidth } from '../parts/hooks.ts';
import { Legend, Tip, type TipContent } from '../parts/Tip.tsx';
import { peakText } from './buckets.ts';

/** Lightness runs one way along these in either theme, so the ramp needs no sense of hue. */
const RAMP = ['var(--surface-2)', seriesColour(0), 'var(--text)'];
const STRAY = seriesColour(5);
const LOG_DECADES = 3;

interface HeatMapProps {
  heat: Heat;
  shape: readonly number[];
  metric: Metric;
  onPick(index: number): void;
}

export default function HeatMap({ heat, shape, metric, onPick }: HeatMapProps): ReactElement {
  const [ref, outerWidth] = useWidth();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [cursor, setCursor] = useState<number>();
  const palette = usePalette();
  const { error, at } = heat.peaks[metric];
  const across = Math.min(error.length, Math.ceil(heat.columns / heat.columnStep));
  const down = Math.floor(error.length / across);
  const largest = error.reduce((most, value) => (value > most && value < Infinity ? value : most), 0);
  const isLog = needsLog([...error], largest);
  const box = {
    left: MARGIN.left,
    top: 0,
    width: Math.max(1, Math.min(outerWidth - MARGIN.left - MARGIN.right, across * 48)),
    height: Math.min(240, down * 24),
  };

  useLayoutEffect(() => {
    const [low, middle, high] = RAMP.map(palette.rgb);
    const stray = pixelOf(palette.rgb(STRAY));
    const image = new ImageData(across, down);
    const pixels = new Uint32Array(image.data.buffer);
    pixels.forEach((_, i) => {
      const part = isLog ? 1 + Math.log10(error[i] / largest) / LOG_DECADES : error[i] / largest;
      const level = 1.7 * Math.max(0, part || 0);
      pixels[i] =
        error[i] === Infinity ? stray : pixelOf(level < 1 ? mix(low, middle, level) : mix(middle, high, level - 1));
    });
    canvas.current!.getContext('2d')!.putImageData(image, 0, 0);
  }, [error, across, down, largest, isLog, palette]);

  const cellOf = (part: number, cells: number): number => Math.min(cells - 1, Math.max(0, Math.floor(part * cells)));
  const isReduced = heat.rowStep > 1 || heat.columnStep > 1;
  const name = capitalise(`${isReduced ? 'largest ' : ''}${METRIC_NAMES[metric]}`);
  const indexOf = (cell: number): number =>
    error[cell] >= 0
      ? at[cell]
      : Math.floor(cell / across) * heat.rowStep * heat.columns + (cell % across) * heat.columnStep;
  const placeOf = (cell: number): Point => ({
    x: ((cell % across) + 0.5) / across,
    y: 1 - (Math.floor(cell / across) + 0.5) / down,
  });
  const item = cursor !== undefined && cursor < across * down ? cursor : undefined;
  const tipOf = (cell: number): TipContent => ({
    title: `Element ${formatPosition(indexOf(cell), shape)}`,
    rows: [{ name, value: peakText(error[cell]) }],
  });
  return (
    <div className="d-section">
      <div className="d-bar">
        <span className="d-ramp">
          {name}
          <span>{isLog ? `≤${formatFigure(largest / 10 ** LOG_DECADES)}` : 0}</span>
          <i style={{ background: `linear-gradient(to right, ${RAMP[0]}, ${RAMP[1]} 59%, ${RAMP[2]} 118%)` }} />
          <span>{formatFigure(largest)}</span>
          {isLog && '(logarithmic)'}
        </span>
        {error.includes(Infinity) && <Legend items={[{ name: 'NaN or ∞', colour: STRAY }]} />}
      </div>
      <div className="d-chart d-heat" ref={ref} style={{ height: box.height + 24 }}>
        <canvas ref={canvas} width={across} height={down} style={box} aria-hidden />
        <div className="d-heat-rows" style={{ width: MARGIN.left - 6, height: box.height }} aria-hidden>
          <span>0</span>
          {box.height > 60 && <span className="d-axis-label">Row</span>}
          <span>{formatCount(heat.rows - 1)}</span>
        </div>
        <div
          className="d-heat-columns"
          style={{ left: MARGIN.left, top: box.height + 3, width: box.width }}
          aria-hidden
        >
          <span>0</span>
          <span className="d-axis-label">Column</span>
          <span>{formatCount(heat.columns - 1)}</span>
        </div>
        <Probe
          label="Error by row and column. Enter explains a cell."
          box={box}
          count={across * down}
          stride={across}
          nearest={({ x, y }) => cellOf(1 - y, down) * across + cellOf(x, across)}
          placeOf={placeOf}
          item={item}
          content={item === undefined ? undefined : tipOf(item)}
          onItem={setCursor}
          onPick={(cell) => onPick(indexOf(cell))}
        >
          {item !== undefined && (
            <Tip
              x={placeOf(item).x * box.width}
              y={(1 - placeOf(item).y) * box.height}
              {...box}
              content={tipOf(item)}
            />
          )}
        </Probe>
      </div>
      {shape.filter((length) => length > 1).length > 2 && (
        <p className="d-hint">All axes but the last are folded into rows.</p>
      )}
    </div>
  );
}
