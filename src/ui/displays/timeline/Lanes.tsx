import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  type ReactElement,
} from 'react';
import type { SourceLine } from '../../../machine/source-line.ts';
import { groupOf, SliceKind } from '../../../machine/timeline.ts';
import { usePage } from '../context.ts';
import { usePalette } from '../parts/colours.ts';
import { useWidth } from '../parts/hooks.ts';
import { Tip } from '../parts/Tip.tsx';
import { KEYS_HELP, sliceAfter, viewAfter } from './keys.ts';
import { sliceAt, tracksAt, type Layout } from './layout.ts';
import { AXIS_HEIGHT, lanesBox, paint } from './paint.ts';
import { causeOf, sourceOf, timeOf, tipOf, trackOf, type Slice } from './slice.ts';
import { panView, zoomView, type View } from './view.ts';

interface LanesProps {
  layout: Layout;
  view: View;
  litLine?: SourceLine;
  selected?: Slice;
  /** Takes a change rather than a view, since several wheel events can come between two frames. */
  onView(change: (view: View) => View): void;
  onSelect(slice: Slice | undefined): void;
  onGroup(group: number): void;
}

const DRAG_PIXELS = 4;
/** How near the pointer has to be to a thin slice. */
const REACH_PIXELS = 3;

/** The canvas, with the pointer and the keys. Outlines and the tooltip lie over it, so hovering paints nothing. */
export function Lanes({ layout, view, litLine, selected, onView, onSelect, onGroup }: LanesProps): ReactElement {
  const [ref, outerWidth] = useWidth();
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<{ x: number; hasMoved: boolean }>(undefined);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const { revealLine } = usePage();
  const palette = usePalette();
  const { left, width } = lanesBox(layout, outerWidth);
  const height = layout.height + AXIS_HEIGHT;
  const ratio = Math.min(2, window.devicePixelRatio);
  const { from, to } = view;

  useLayoutEffect(() => {
    if (outerWidth > 0) paint(canvas.current!, outerWidth, { layout, view: { from, to }, palette, ratio, litLine });
  }, [layout, from, to, palette, ratio, litLine, outerWidth]);

  function pointOf(event: { clientX: number; clientY: number }): { x: number; y: number } {
    const box = ref.current!.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  // A plain wheel scrolls the page. A pinch on a touchpad arrives as a wheel with Ctrl.
  const wheel = useEffectEvent((event: WheelEvent) => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    const anchor = Math.min(1, Math.max(0, (pointOf(event).x - left) / width));
    const factor = Math.exp(Math.max(-0.4, Math.min(0.4, (event.deltaY * unit) / 120)));
    if (event.ctrlKey || event.metaKey) onView((current) => zoomView(current, factor, anchor));
    else if (sideways) onView((current) => panView(current, (sideways * unit) / width));
    else return;
    event.preventDefault();
  });
  // React's own wheel listeners are passive, and so cannot keep the browser from zooming the page.
  useEffect(() => {
    const element = ref.current!;
    const listener = (event: WheelEvent): void => wheel(event);
    element.addEventListener('wheel', listener, { passive: false });
    return () => element.removeEventListener('wheel', listener);
  }, [ref]);

  function sliceUnder({ x, y }: { x: number; y: number }): Slice | undefined {
    if (x < left || x > left + width) return undefined;
    const slices = tracksAt(layout, y).flatMap((track) => {
      const perPixel = ((to - from) * track.run.timeline.clockMHz) / width;
      const index = sliceAt(track, from * track.run.timeline.clockMHz + (x - left) * perPixel, REACH_PIXELS * perPixel);
      return index === undefined ? [] : [{ ...track, index }];
    });
    return slices.find((slice) => slice.slices.kind[slice.index] === SliceKind.Work) ?? slices[0];
  }

  function reveal(slice: Slice | undefined): void {
    if (slice?.slices.line[slice.index]) revealLine(sourceOf(slice));
  }

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.current = { x: event.clientX, hasMoved: false };
  }

  function move(event: PointerEvent): void {
    const moved = drag.current ? drag.current.x - event.clientX : 0;
    if (!drag.current?.hasMoved && Math.abs(moved) < DRAG_PIXELS) return setPointer(pointOf(event));
    drag.current = { x: event.clientX, hasMoved: true };
    setPointer(undefined);
    onView((current) => panView(current, moved / width));
  }

  function release(event: PointerEvent): void {
    const isClick = drag.current?.hasMoved === false;
    drag.current = undefined;
    if (!isClick) return;
    const point = pointOf(event);
    const [track] = point.x < left ? tracksAt(layout, point.y) : [];
    if (track) return onGroup(groupOf(track.run.timeline, track.core));
    const slice = sliceUnder(point);
    onSelect(slice);
    if (event.pointerType !== 'touch') reveal(slice);
  }

  function zoomIn(event: MouseEvent): void {
    const anchor = (pointOf(event).x - left) / width;
    if (anchor >= 0 && anchor <= 1) onView((current) => zoomView(current, 1 / 3, anchor));
  }

  function key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const name = event.key.toLowerCase();
    const slice = sliceAfter(event.key, layout, view, selected);
    if (viewAfter(name, view, selected)) onView((current) => viewAfter(name, current, selected)!);
    else if (slice) onSelect(slice);
    else if (event.key === 'Enter') reveal(selected);
    else if (event.key === 'Escape') onSelect(undefined);
    else return;
    event.preventDefault();
  }

  /** Where a slice lies within the lanes' box, cut to a little beyond it. */
  function boxOf(slice: Slice | undefined): { x: number; y: number; width: number; height: number } | undefined {
    const track = slice && trackOf(layout, slice);
    if (!slice || !track) return undefined;
    const time = timeOf(slice);
    const [start, end] = [time.from, time.to].map((at) =>
      Math.max(-9, Math.min(width + 9, ((at - from) / (to - from)) * width)),
    );
    return { x: start, y: track.top, width: Math.max(1, end - start), height: Math.max(1, track.height - 1) };
  }

  const hovered = pointer && sliceUnder(pointer);
  const [hoverBox, selectedBox, causeBox] = [hovered, selected, selected && causeOf(selected)].map(boxOf);
  const corner = (box: NonNullable<typeof hoverBox>): string => `${box.x + box.width} ${box.y + box.height / 2}`;
  return (
    <div
      ref={ref}
      className="d-chart d-lanes"
      style={{ height, cursor: hovered || (pointer && pointer.x < left) ? 'pointer' : undefined }}
      role="application"
      tabIndex={0}
      aria-label={`Timeline. ${KEYS_HELP}`}
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={() => (drag.current = undefined)}
      onPointerLeave={() => setPointer(undefined)}
      onDoubleClick={zoomIn}
      onKeyDown={key}
    >
      <canvas
        ref={canvas}
        width={Math.round(outerWidth * ratio)}
        height={Math.round(height * ratio)}
        style={{ width: outerWidth, height }}
      />
      <svg className="d-outlines" style={{ left }} width={width} height={layout.height} aria-hidden>
        {hoverBox && <rect {...hoverBox} strokeWidth={1} />}
        {selectedBox && <rect {...selectedBox} strokeWidth={2} />}
        {causeBox && <rect {...causeBox} strokeWidth={2} strokeDasharray="3 2" />}
        {causeBox && selectedBox && <path d={`M${corner(causeBox)}L${corner(selectedBox)}`} strokeWidth={1.5} />}
      </svg>
      {pointer && hovered && <Tip {...pointer} width={outerWidth} height={height} content={tipOf(hovered)} />}
    </div>
  );
}
