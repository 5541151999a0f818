import { useState, type KeyboardEvent, type PointerEvent, type ReactElement, type ReactNode } from 'react';
import { tipText, type TipContent } from '../parts/Tip.tsx';
import type { Box, Point } from './drawing.ts';

export interface ProbeActions {
  /** `y` is where the pointer was, from 0 at the bottom to 1 at the top; a key gives none. */
  onPick?(item: number, y?: number): void;
  /** Places along the box; they may lie outside it, to zoom out. */
  onZoom?(from: number, to: number): void;
  onReset?(): void;
}

interface ProbeProps extends ProbeActions {
  label: string;
  /** The area that it covers, in pixels. */
  box: Box;
  /** The item that the reader is on, and what there is to say of it. */
  item: number | undefined;
  content: TipContent | undefined;
  onItem(item: number | undefined): void;
  count: number;
  /** The item at a place in the box, or -1. Places run from 0 to 1, from the lower left. */
  nearest(place: Point): number;
  /** An item with a y gets a ring. */
  placeOf(item: number): { x: number; y?: number };
  /** How far the up and down keys move, for items in a grid. */
  stride?: number;
  children?: ReactNode;
}

/** A shorter drag is a click. */
const DRAG_PIXELS = 6;

/**
 * Takes the pointer and the keys for a chart. Recharts' own handling has only the left and right arrows, cannot drag to
 * zoom, and does not lead the pointer to a spike or to the nearest point in the plane.
 */
export function Probe(props: ProbeProps): ReactElement {
  const { label, box, count, item, content, nearest, placeOf, stride, onItem, onPick, onZoom, onReset } = props;
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const isDragging = drag && onZoom && Math.abs(drag.to - drag.from) * box.width > DRAG_PIXELS;

  function pointed(event: PointerEvent): Point {
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    return { x: Math.min(1, Math.max(0, (event.clientX - left) / width)), y: 1 - (event.clientY - top) / height };
  }

  function move(event: PointerEvent): void {
    const place = pointed(event);
    const under = isDragging ? -1 : nearest(place);
    onItem(under < 0 ? undefined : under);
    if (drag) setDrag({ ...drag, to: place.x });
  }

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    move(event);
    setDrag({ from: pointed(event).x, to: pointed(event).x });
  }

  function release(event: PointerEvent): void {
    const place = pointed(event);
    if (isDragging) {
      onZoom(Math.min(drag.from, drag.to), Math.max(drag.from, drag.to));
      onItem(undefined);
    } else if (drag && nearest(place) >= 0) onPick?.(nearest(place), place.y);
    setDrag(undefined);
  }

  function key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const jump = Math.ceil(count / 10);
    const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, PageUp: -jump, PageDown: jump };
    Object.assign(steps, { ArrowUp: stride ? -stride : 1, ArrowDown: stride ?? -1, Home: -count, End: count });
    const centre = item === undefined ? 0.5 : placeOf(item).x;
    if (event.key in steps) onItem(Math.max(0, Math.min(count - 1, (item ?? -1) + steps[event.key])));
    else if (event.key === 'Enter' && item !== undefined) onPick?.(item);
    else if (onZoom && ['+', '='].includes(event.key)) onZoom(centre - 0.25, centre + 0.25);
    else if (onZoom && event.key === '-') onZoom(-0.5, 1.5);
    else if (onReset && event.key === '0') onReset();
    else if (event.key === 'Escape') onItem(undefined);
    else return;
    event.preventDefault();
  }

  const place = item === undefined || isDragging ? undefined : placeOf(item);
  const percent = (part: number): string => `${100 * part}%`;
  return (
    <div
      className="d-probe"
      style={box}
      data-picks={onPick ? '' : undefined}
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={Math.max(0, count - 1)}
      aria-valuenow={item ?? 0}
      aria-valuetext={content ? tipText(content) : 'Use the arrow keys to read the points'}
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={() => setDrag(undefined)}
      onPointerLeave={(event) => event.pointerType === 'mouse' && onItem(undefined)}
      onBlur={() => onItem(undefined)}
      onKeyDown={key}
    >
      {isDragging && (
        <div
          className="d-brush"
          style={{ left: percent(Math.min(drag.from, drag.to)), width: percent(Math.abs(drag.to - drag.from)) }}
        />
      )}
      {place?.y !== undefined && (
        <div className="d-ring" style={{ left: percent(place.x), top: percent(1 - place.y) }} />
      )}
      {props.children}
    </div>
  );
}
