// What a chart shows, as plain data. Two drawings with the same JSON look the same, so the second need not be drawn.
import type { SymbolType } from 'recharts';
import type { Scale } from './scales.ts';

/** In the coordinates of a chart's scales. */
export interface Point {
  x: number;
  y: number;
}

export interface Axis extends Pick<Scale, 'domain' | 'ticks'> {
  label: string;
}

interface AnySeries {
  /** Its entry in the legend, if it has one. */
  name?: string;
  /** Explains that entry on hover. */
  hint?: string;
  colour: string;
}

export interface Stroke {
  strokeWidth: number;
  strokeOpacity?: number;
  strokeDasharray?: string;
}

/** A null leaves a gap in a line or a band. */
export type Series = AnySeries &
  (
    | { kind: 'line'; points: { x: number; y: number | null }[]; stroke: Stroke; isStepped?: boolean; fillTo?: number }
    | {
        kind: 'band';
        points: { x: number; y: [low: number, high: number] | null }[];
        stroke: Stroke;
        fillOpacity: number;
      }
    | { kind: 'marks'; points: Point[]; radius: number; symbol?: SymbolType; isHollow?: boolean }
  );

/** A vertical axis with what is drawn against it. Later series cover earlier ones. */
export interface Panel {
  y: Axis;
  /** In pixels. */
  height: number;
  series: Series[];
  /** A dashed bound. `isShaded` tints what lies below it. */
  limit?: { at: number; text: string; isShaded?: boolean };
  /** Names for some marks, the most important first. One that finds no room is left out. */
  labels?: (Point & { text: string })[];
}

/** The panels stand one above the other and share the horizontal axis. */
export interface Drawing {
  x: Axis;
  panels: Panel[];
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The pixels around the plot, and between two panels. */
export const MARGIN = { left: 62, right: 14, top: 6, bottom: 38, between: 12 } as const;

/** The area inside the axes, and each panel's part of it. */
export function boxesOf({ panels }: Drawing, outerWidth: number): { plot: Box; panels: Box[] } {
  const across = { left: MARGIN.left, width: Math.max(1, outerWidth - MARGIN.left - MARGIN.right) };
  const topOf = (n: number): number => panels.slice(0, n).reduce((sum, { height }) => sum + height + MARGIN.between, 0);
  return {
    plot: { ...across, top: MARGIN.top, height: topOf(panels.length) - MARGIN.between },
    panels: panels.map(({ height }, n) => ({ ...across, top: MARGIN.top + topOf(n), height })),
  };
}

/** As many ticks as have room for their labels. */
export function tickCount(outerWidth: number): number {
  return Math.max(4, Math.floor((outerWidth - MARGIN.left - MARGIN.right) / 90));
}
