// What everything that draws on the timeline's canvas shares.
import type { Scene } from './shading.ts';

/** The margin to the right of the lanes. */
export const RIGHT = 38;
/** The mean width of a character on a slice. */
export const CHARACTER = 5.9;

export interface Pen extends Scene {
  context: CanvasRenderingContext2D;
  left: number;
  width: number;
}

export function ink({ context, palette }: Pen, colour: string, font: string, align: CanvasTextAlign): void {
  context.fillStyle = palette.css(colour);
  context.font = `${font} ${palette.css('var(--font-sans)')}`;
  context.textAlign = align;
}

export function xOf({ view, left, width }: Pen, microseconds: number): number {
  return left + ((microseconds - view.from) / (view.to - view.from)) * width;
}
