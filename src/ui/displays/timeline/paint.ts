// The timeline's canvas: lanes in the middle, names to the left, utilisation to the right, time below.
import { shareOfRun } from '../../../analysis/utilisation.ts';
import { formatTime, timeUnit } from '../../../analysis/words.ts';
import { fileNumber, SliceKind } from '../../../machine/timeline.ts';
import { roundTicks, tickText } from '../chart/scales.ts';
import { pipeColour } from '../parts/colours.ts';
import { paintLanes, type Scene } from './shading.ts';
import { firstAfter, LABELLED, RUN_HEADING, type Layout, type Track } from './layout.ts';

export const AXIS_HEIGHT = 38;
const RIGHT = 38;
/** The mean width of a character on a slice. */
const CHARACTER = 5.9;

/** The part of a canvas `outerWidth` wide that the lanes take. */
export function lanesBox({ laneHeight }: Layout, outerWidth: number): { left: number; width: number } {
  const left = laneHeight >= LABELLED ? 94 : 54;
  return { left, width: Math.max(1, outerWidth - left - RIGHT) };
}

interface Pen extends Scene {
  context: CanvasRenderingContext2D;
  left: number;
  width: number;
}

function ink({ context, palette }: Pen, colour: string, font: string, align: CanvasTextAlign): void {
  context.fillStyle = palette.css(colour);
  context.font = `${font} ${palette.css('var(--font-sans)')}`;
  context.textAlign = align;
}

function xOf({ view, left, width }: Pen, microseconds: number): number {
  return left + ((microseconds - view.from) / (view.to - view.from)) * width;
}

function paintAxis(pen: Pen): void {
  const { context, view, layout, left, width } = pen;
  const unit = timeUnit(view.to);
  ink(pen, 'var(--text-muted)', '11px', 'center');
  for (const tick of roundTicks(view.from / unit.microseconds, view.to / unit.microseconds, Math.max(2, width / 100))) {
    const x = Math.round(xOf(pen, tick * unit.microseconds));
    context.globalAlpha = 0.14;
    context.fillRect(x, 0, 1, layout.height + 3);
    context.globalAlpha = 1;
    context.fillText(tickText(tick, view.to / unit.microseconds), x, layout.height + 11);
  }
  ink(pen, 'var(--text-muted)', '500 11px', 'center');
  context.fillText(`Modelled time (${unit.name})`, left + width / 2, layout.height + 29);
  ink(pen, 'var(--text-muted)', '500 11px', 'right');
  context.fillText('Busy', left + width + RIGHT, layout.height + 29);
}

/** Black or white, whichever reads better on a pipe's colour. */
function inkOn({ palette }: Pen, colour: string): string {
  const [red, green, blue] = palette.rgb(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 105 ? '#0b0e14' : '#ffffff';
}

/** Looks for a slice wide enough for its name every few pixels, so the cost does not grow with the slices. */
function paintSliceNames(pen: Pen, track: Track): void {
  const { context, view, left, width, litLine, palette } = pen;
  const { names, pipes, clockMHz } = track.run.timeline;
  const { start, end, kind, name, file, line } = track.slices;
  const litFile = fileNumber(track.run.timeline, litLine?.file);
  const plain = palette.css('var(--text)');
  context.fillStyle = track.pipe === undefined ? plain : inkOn(pen, pipeColour(pipes, track.pipe));
  let last = -1;
  for (let x = 0; x < width; x += 20) {
    const i = firstAfter(track, (view.from + (x / width) * (view.to - view.from)) * clockMHz);
    if (i === track.first + track.count) break;
    if (i === last || kind[i] !== SliceKind.Work || (litLine && (line[i] !== litLine.line || file[i] !== litFile)))
      continue;
    last = i;
    const from = Math.max(left, xOf(pen, start[i] / clockMHz));
    const room = Math.floor((Math.min(left + width, xOf(pen, end[i] / clockMHz)) - from - 6) / CHARACTER);
    const text = names[name[i]] ?? '';
    if (room < Math.min(text.length, 6)) continue;
    context.fillText(room < text.length ? `${text.slice(0, room - 1)}…` : text, from + 3, track.top + track.height / 2);
  }
}

function busiestTrack({ tracks }: Layout['cores'][number]): Track {
  return tracks.reduce((a, b) => (b.busy > a.busy ? b : a));
}

function paintMargins(pen: Pen): void {
  const { context, layout, left, width, palette } = pen;
  const isLabelled = layout.laneHeight >= LABELLED;
  ink(pen, 'var(--text-muted)', '10px', 'right');
  for (const { run, pipe, busy, top, height } of layout.isMerged ? layout.cores.map(busiestTrack) : layout.tracks) {
    const share = shareOfRun(busy, run.timeline);
    if (isLabelled) {
      context.fillText(pipe === undefined ? 'calls' : run.timeline.pipes[pipe].name, left - 5, top + height / 2, 44);
      if (pipe !== undefined) context.fillText(`${Math.round(100 * share)}%`, left + width + RIGHT, top + height / 2);
    } else if (pipe !== undefined) {
      context.fillStyle = palette.css('var(--surface-2)');
      context.fillRect(left + width + 8, top, RIGHT - 8, height);
      context.fillStyle = palette.css(pipeColour(run.timeline.pipes, pipe));
      context.fillRect(left + width + 8, top, (RIGHT - 8) * share, height);
    }
  }
  ink(pen, isLabelled ? 'var(--text)' : 'var(--text-muted)', isLabelled ? '500 11px' : '10px', 'left');
  for (const { run } of layout.runs) {
    const cores = layout.cores.filter((core) => core.run === run);
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(14 / (cores[0]?.height ?? 14))));
    cores.forEach(({ core, top, height }, i) => {
      const y = Math.max(cores[0].top + 5, top + (isLabelled ? layout.laneHeight : height) / 2);
      if (i % every === 0 && y + 4 <= cores.at(-1)!.top + height)
        context.fillText(`${run.timeline.coreLabel} ${core}`, 0, y, 48);
    });
  }
}

function paintRuns(pen: Pen): void {
  const { context, layout, left, width } = pen;
  for (const { run, top, bottom } of layout.runs) {
    if (layout.runs.length === 1 && !run.label) continue;
    const microseconds = run.timeline.cycles / run.timeline.clockMHz;
    ink(pen, 'var(--text)', '600 12px', 'left');
    context.fillText(`${run.label || 'Now'} · ${formatTime(microseconds)}`, 0, top + RUN_HEADING / 2);
    const x = Math.round(xOf(pen, microseconds)) - 1;
    if (x >= left && x <= left + width) context.fillRect(x, top + RUN_HEADING - 3, 1, bottom - top - RUN_HEADING + 1);
  }
}

const IMAGES = new WeakMap<HTMLCanvasElement, ImageData>();

export function paint(canvas: HTMLCanvasElement, outerWidth: number, scene: Scene): void {
  const { layout, ratio, palette } = scene;
  const context = canvas.getContext('2d', { alpha: false })!;
  const pen: Pen = { ...scene, context, ...lanesBox(layout, outerWidth) };
  const [width, height] = [Math.round(pen.width * ratio), Math.round(layout.height * ratio)];
  let image = IMAGES.get(canvas);
  if (image?.width !== width || image.height !== height) IMAGES.set(canvas, (image = new ImageData(width, height)));

  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.textBaseline = 'middle';
  context.fillStyle = palette.css('var(--surface)');
  context.fillRect(0, 0, outerWidth + 1, layout.height + AXIS_HEIGHT + 1);
  paintLanes(image, scene);
  context.putImageData(image, Math.round(pen.left * ratio), 0);
  paintAxis(pen);
  paintMargins(pen);
  paintRuns(pen);
  if (layout.laneHeight < LABELLED) return;
  ink(pen, 'var(--text)', '500 10px', 'left');
  for (const track of layout.tracks) paintSliceNames(pen, track);
}
