// A matrix cut into fractals, one fractal enlarged, and the memory that they make. All three mark the same element.
import { useState, type KeyboardEvent, type ReactElement } from 'react';
import { fractalAt, fractalSummary, isPlain, offsetAt, offsetFormula } from '../../../analysis/fractals.ts';
import { formatCount } from '../../../analysis/words.ts';
import type { FractalAxis, FractalsPicture } from '../../../machine/picture.ts';
import { useWidth } from '../parts/hooks.ts';
import { ElementsPanel, MatrixPanel, MemoryPanel, type Place } from './FractalPanels.tsx';
import './fractals.css';

const MOVES: Readonly<Record<string, Place>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Two panels stand side by side from this width. */
const WIDE = 560;
const GAP = 20;

const clamp = (index: number, { padded }: FractalAxis): number => Math.max(0, Math.min(padded - 1, Math.floor(index)));

export function Fractals({ picture }: { picture: FractalsPicture }): ReactElement {
  const { rows, columns, format, order, elementBytes } = picture;
  const [ref, width] = useWidth();
  const [chosen, choose] = useState<Place>([0, 0]);
  const [row, column] = [clamp(chosen[0], rows), clamp(chosen[1], columns)];
  const offset = offsetAt(picture, row, column);
  const isPadding = row >= rows.length || column >= columns.length;
  const panel = { picture, place: [row, column] as const, onPlace: choose };
  const half = width >= WIDE ? (width - GAP) / 2 : width;

  function key(event: KeyboardEvent): void {
    const move = MOVES[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    const [down, across] = event.shiftKey ? (isPlain(picture) ? [16, 16] : [rows.fractal, columns.fractal]) : [1, 1];
    choose([row + move[0] * down, column + move[1] * across]);
    event.preventDefault();
  }

  const field = (label: string, axis: 0 | 1): ReactElement => (
    <label>
      {label}{' '}
      <input
        type="number"
        min={0}
        max={[rows, columns][axis].padded - 1}
        value={panel.place[axis]}
        onChange={({ target }) => choose(axis === 0 ? [Number(target.value), column] : [row, Number(target.value)])}
      />
    </label>
  );
  return (
    <div className="d-section d-fractals">
      <p className="d-note">
        <strong>{format}</strong> <span className="muted">{fractalSummary(picture)}.</span> {order}
      </p>
      <div
        ref={ref}
        className="d-fractal-panels"
        role="application"
        tabIndex={0}
        aria-label={`${format} layout. Arrow keys move by an element, and with Shift by a fractal.`}
        onKeyDown={key}
      >
        {width > 0 && !isPlain(picture) && <MatrixPanel {...panel} width={half} />}
        {width > 0 && <ElementsPanel {...panel} width={isPlain(picture) ? width : half} />}
        {width > 0 && <MemoryPanel {...panel} width={width} />}
      </div>
      <div className="d-fractal-address">
        {field('Row', 0)}
        {field('Column', 1)}
        <p role="status">
          <strong>Offset {formatCount(offset)}</strong>, byte {formatCount(Math.floor(offset * elementBytes))}
          {!isPlain(picture) && `, in fractal ${formatCount(fractalAt(picture, row, column))}`}
          {isPadding && ', padding'}{' '}
          <code className="muted">
            {offset} = {offsetFormula(picture, row, column)}
          </code>
        </p>
      </div>
    </div>
  );
}
