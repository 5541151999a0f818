import { useSyncExternalStore } from 'react';
import type { Pipe } from '../../../machine/timeline.ts';

export const MUTED = 'var(--series-8)';
/** For NaN and infinity. */
export const ALARM = 'var(--bad)';

export function seriesColour(index: number): string {
  return `var(--series-${(index % 8) + 1})`;
}

/** A kind of work has one colour on every target. A second pipe of the same kind takes the next in its list. */
const ROLE_SERIES: Readonly<Record<Pipe['role'], number[]>> = { compute: [1, 5], memory: [2, 3, 7, 9], scalar: [4] };

export function roleColour(role: Pipe['role'], nth: number = 0): string {
  return `var(--series-${ROLE_SERIES[role][nth % ROLE_SERIES[role].length]})`;
}

export function pipeColour(pipes: readonly Pipe[], index: number): string {
  const { role } = pipes[index];
  return roleColour(role, pipes.slice(0, index).filter((pipe) => pipe.role === role).length);
}

export type Rgb = readonly [red: number, green: number, blue: number];

/** The theme's variables as a canvas needs them. Each takes a `var(--name)`. */
export interface Palette {
  css(colour: string): string;
  rgb(colour: string): Rgb;
}

function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  const known = new Map<string, string>();
  const parser = document.createElement('canvas').getContext('2d')!;
  function css(colour: string): string {
    if (!known.has(colour)) known.set(colour, style.getPropertyValue(colour.slice('var('.length, -1)).trim());
    return known.get(colour)!;
  }
  function rgb(colour: string): Rgb {
    // A canvas gives any opaque colour back as #rrggbb.
    parser.fillStyle = css(colour);
    const value = parseInt(parser.fillStyle.slice(1), 16);
    return [value >> 16, (value >> 8) & 255, value & 255];
  }
  return { css, rgb };
}

let palette: Palette | undefined;
const listeners = new Set<() => void>();

function refresh(): void {
  palette = undefined;
  for (const listener of listeners) listener();
}

new MutationObserver(refresh).observe(document.documentElement, { attributeFilter: ['data-theme'] });
document.fonts.addEventListener('loadingdone', refresh);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A new object whenever a canvas has to be painted again: when the theme changes, or a font arrives. */
export function usePalette(): Palette {
  return useSyncExternalStore(subscribe, () => (palette ??= readPalette()));
}

/** `from` moved a `part` of the way to `to`. */
export function mix(from: Rgb, to: Rgb, part: number): Rgb {
  return [0, 1, 2].map((i) => Math.round(from[i] + (to[i] - from[i]) * part)) as unknown as Rgb;
}

/** An opaque pixel as a word of an ImageData, on a little-endian machine. */
export function pixelOf([red, green, blue]: Rgb): number {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}
