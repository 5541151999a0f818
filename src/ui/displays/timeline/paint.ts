// The timeline's canvas: lanes in the middle, names to the left, utilisation to the right, time below.
import { shareOfRun } from '../../../analysis/utilisation.ts';
import { capitalise, coreIdentity, formatTime, shortKind, timeUnit } from '../../../analysis/words.ts';
import { fileNumber, groupOf, hasGroups, SliceKind } from '../../../machine/timeline.ts';
import { roundTicks, tickText } from '../chart/scales.ts';
import { pipeColour } from '../parts/colours.ts';
import { paintArrows, paintGroupRules, paintLaunch } from './overlays.ts';
import { CHARACTER, ink, RIGHT, xOf, type Pen } from './pen.ts';
import { paintLanes, type Scene } from './shading.ts';
import { firstAfter, LABELLED, leadsGroup, RUN_HEADING, type Layout, type Track } from './layout.ts';

export const AXIS_HEIGHT = 38;

/** The room for a core's name. */
function nameWidth({ runs }: Layout): number {
  return runs.some(({ run }) => run.timeline.cores) ? 54 : 48;
}

/** The part of a canvas `outerWidth` wide that the lanes take. */
export function lanesBox(layout: Layout, outerWidth: number): { left: number; width: number } {
  const left = nameWidth(layout) + (layout.laneHeight >= LABELLED ? 46 : 6);
  return { left, width: Math.max(1, outerWidth - left - RIGHT) };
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
}

/** Where cores are too low for a name each, groups are named, or every few. */
function paintCoreNames(pen: Pen): void {
  const { context, layout } = pen;
  const isLabelled = layout.laneHeight >= LABELLED;
  ink(pen, isLabelled ? 'var(--text)' : 'var(--text-muted)', isLabelled ? '500 11px' : '10px', 'left');
  for (const { run } of layout.runs) {
    const { timeline } = run;
    const cores = layout.cores.filter((core) => core.run === run);
    const byGroup = hasGroups(timeline) && cores.some(({ height }) => height + layout.gap < 10);
    const named = byGroup ? cores.filter(({ core }) => leadsGroup(timeline, core)) : cores;
    const pitch = byGroup ? (named[1]?.top ?? Infinity) - named[0]?.top : (named[0]?.height ?? 14);
    const every = hasGroups(timeline) && !byGroup ? 1 : 2 ** Math.max(0, Math.ceil(Math.log2(14 / pitch)));
    named.forEach(({ core, top, height }, i) => {
      const y = Math.max(cores[0].top + 5, top + (isLabelled ? layout.laneHeight : height) / 2 + (byGroup ? 4 : 0));
      const { kind, number } = coreIdentity(timeline, core);
      const name = byGroup ? `Group ${groupOf(timeline, core)}` : `${capitalise(shortKind(kind))} ${number}`;
      if (i % every === 0 && y + 4 <= cores.at(-1)!.top + cores.at(-1)!.height)
        context.fillText(name, 0, y, nameWidth(layout));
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
  paintGroupRules(pen);
  paintLaunch(pen);
  paintAxis(pen);
  paintMargins(pen);
  paintCoreNames(pen);
  paintRuns(pen);
  if (layout.laneHeight < LABELLED) return;
  ink(pen, 'var(--text)', '500 10px', 'left');
  for (const track of layout.tracks) paintSliceNames(pen, track);
  for (const track of layout.tracks) if (hasGroups(track.run.timeline)) paintArrows(pen, track);
}
