// Lanes are painted a pixel at a time: each column takes the part of it that slices cover. That costs one pass over
// the visible slices however many share a pixel, and a lane that is 60% busy looks so at any zoom.
import type { SourceLine } from '../../../machine/source-line.ts';
import { fileNumber, SliceKind } from '../../../machine/timeline.ts';
import { mix, MUTED, pipeColour, pixelOf, type Palette, type Rgb } from '../parts/colours.ts';
import { firstAfter, type Layout, type Track } from './layout.ts';
import type { View } from './view.ts';

export const BARRIER = 'var(--series-6)';
const LEVELS = 32;
/** Lanes lower than this have no room for a gap or a line. */
const THIN = 6;
/** How much of its colour a slice keeps while another line is lit. */
const DIMMED = 0.2;
/** Merged cores make large solid areas, which glare at full strength. */
const SOLID_AREA = 0.8;
/** Work of any length shows at least this strongly. */
const FAINTEST = 0.25;

/** Adds the visible slices to `cover`, which has `width + 1` columns for each SliceKind. */
function accumulate(
  cover: Float32Array,
  track: Track,
  view: View,
  width: number,
  ratio: number,
  litLine: SourceLine | undefined,
): void {
  const { start, end, kind, file, line } = track.slices;
  const [litNumber, litFile] = [litLine?.line ?? 0, fileNumber(track.run.timeline, litLine?.file)];
  const { clockMHz } = track.run.timeline;
  const origin = view.from * clockMHz;
  const scale = width / ((view.to - view.from) * clockMHz);
  const stop = track.first + track.count;
  const roomy = (track.height < THIN ? 16 : 4) * ratio;
  let reached = 0;
  for (let i = firstAfter(track, origin); i < stop; i++) {
    // Never left of the last slice, so that even forged data costs no more than its slices plus the width.
    const left = Math.max(reached, (start[i] - origin) * scale);
    if (!(left < width)) break;
    let right = Math.min(width, (end[i] - origin) * scale);
    if (!(right > left)) continue;
    reached = right;
    // A hairline after each slice that has room for one tells it from the next.
    if (right - left > roomy && right < width) right -= 0.75;
    const weight = litNumber === 0 || (line[i] === litNumber && file[i] === litFile) ? 1 : DIMMED;
    const row = kind[i] * (width + 1);
    const first = left | 0;
    const last = right | 0;
    if (first === last) cover[row + first] += weight * (right - left);
    else {
      cover[row + first] += weight * (first + 1 - left);
      cover.fill(weight, row + first + 1, row + last);
      cover[row + last] += weight * (right - last);
    }
  }
}

function ramp(from: Rgb, to: Rgb, strength: number): Int32Array {
  return Int32Array.from({ length: LEVELS + 1 }, (_, level) => pixelOf(mix(from, to, (strength * level) / LEVELS)));
}

function levelOf(cover: number): number {
  return cover >= 1 ? LEVELS : Math.ceil(cover * LEVELS);
}

export interface Scene {
  layout: Layout;
  view: View;
  palette: Palette;
  /** Device pixels to a CSS pixel. */
  ratio: number;
  /** The line whose slices stand out. */
  litLine?: SourceLine;
}

/** The pixels, and the colours for each level of cover. */
interface Sheet extends Scene {
  pixels: Int32Array;
  width: number;
  waitRamp: Int32Array;
  barrierRamp: Int32Array;
  workRamp(track: Track): Int32Array;
  /** Scratch space, one for each of a core's tracks. */
  covers: Float32Array[];
}

function coverOf(sheet: Sheet, track: Track, slot: number): Float32Array {
  const { view, width, ratio, litLine, covers } = sheet;
  const cover = (covers[slot] ??= new Float32Array(3 * (width + 1))).fill(0);
  accumulate(cover, track, view, width, ratio, litLine);
  const faintest = litLine ? FAINTEST * DIMMED : FAINTEST;
  for (let x = 0; x < width; x++) if (cover[x] > 0 && cover[x] < faintest) cover[x] = faintest;
  return cover;
}

function hatch({ barrierRamp, ratio, layout }: Sheet, cover: number, x: number, y: number): number {
  return barrierRamp[
    levelOf((x + y) % Math.round(5 * ratio) < ratio ? cover : cover / (layout.laneHeight < THIN ? 2.5 : 6))
  ];
}

/** Work is a solid bar, a wait a thin grey line, a barrier hatching. In a lane too thin for a line, a wait is a tint. */
function paintTrack(sheet: Sheet, track: Track): void {
  const { pixels, width, ratio, waitRamp } = sheet;
  const isThin = track.height < THIN;
  const top = Math.round(track.top * ratio);
  const bottom = Math.round((track.top + track.height - (isThin ? 0 : 1)) * ratio);
  const cover = coverOf(sheet, track, 0);
  const workRamp = sheet.workRamp(track);
  const [waits, barriers] = [SliceKind.Wait * (width + 1), SliceKind.Barrier * (width + 1)];

  for (let x = 0; x < width; x++) pixels[top * width + x] = workRamp[levelOf(cover[x])];
  for (let y = top + 1; y < bottom; y++) pixels.copyWithin(y * width, top * width, (top + 1) * width);
  const lineTop = isThin ? top : (top + bottom - 1) >> 1;
  const lineBottom = isThin ? bottom : lineTop + ratio;
  for (let x = 0; x < width; x++) {
    if (cover[barriers + x] > cover[x]) {
      for (let y = top; y < bottom; y++) pixels[y * width + x] = hatch(sheet, cover[barriers + x], x, y);
    } else if (cover[x] === 0 && cover[waits + x] > 0) {
      const pixel = waitRamp[levelOf(cover[waits + x])];
      for (let y = lineTop; y < lineBottom; y++) pixels[y * width + x] = pixel;
    }
  }
}

/** In each column, the pipes that work there share the core's height. Where it is too low, cores take turns. */
function paintMergedCore(sheet: Sheet, core: Layout['cores'][number]): void {
  const { pixels, width, ratio, waitRamp } = sheet;
  const top = Math.round(core.top * ratio);
  const height = Math.round((core.top + core.height) * ratio) - top;
  const covers = core.tracks.map((track, slot) => coverOf(sheet, track, slot));
  const ramps = core.tracks.map(sheet.workRamp);
  const [waits, barriers] = [SliceKind.Wait * (width + 1), SliceKind.Barrier * (width + 1)];
  const working = new Int32Array(covers.length);
  for (let x = 0; x < width; x++) {
    let [count, wait, barrier] = [0, 0, 0];
    for (let n = 0; n < covers.length; n++) {
      if (covers[n][x] > 0) working[count++] = ramps[n][levelOf(covers[n][x])];
      wait = Math.max(wait, covers[n][waits + x]);
      barrier = Math.max(barrier, covers[n][barriers + x]);
    }
    for (let y = 0; y < height; y++) {
      const at = (top + y) * width + x;
      if (count > 0) pixels[at] = working[count > height ? (top + y) % count : (((y + 0.5) * count) / height) | 0];
      else pixels[at] = barrier > 0 ? hatch(sheet, barrier, x, top + y) : waitRamp[levelOf(wait)];
    }
  }
}

export function paintLanes(image: ImageData, scene: Scene): void {
  const { layout, palette } = scene;
  const surface = palette.rgb('var(--surface)');
  const ground = mix(surface, palette.rgb('var(--surface-2)'), 0.6);
  const ramps = new Map([[MUTED, ramp(surface, palette.rgb(MUTED), 0.3)]]);
  const sheet: Sheet = {
    ...scene,
    pixels: new Int32Array(image.data.buffer).fill(pixelOf(surface)),
    width: image.width,
    waitRamp: ramp(ground, palette.rgb(MUTED), layout.laneHeight < THIN ? 0.2 : 0.85),
    barrierRamp: ramp(ground, palette.rgb(BARRIER), 0.6),
    workRamp({ run, pipe }) {
      const colour = pipe === undefined ? MUTED : pipeColour(run.timeline.pipes, pipe);
      if (!ramps.has(colour)) ramps.set(colour, ramp(ground, palette.rgb(colour), layout.isMerged ? SOLID_AREA : 1));
      return ramps.get(colour)!;
    },
    covers: [],
  };
  if (layout.isMerged) for (const core of layout.cores) paintMergedCore(sheet, core);
  else for (const track of layout.tracks) paintTrack(sheet, track);
}
