// What lies over the lanes: rules between groups, the launch's own time, and arrows between cores.
import { launchCycles } from '../../../analysis/utilisation.ts';
import { formatTime } from '../../../analysis/words.ts';
import { SliceKind } from '../../../machine/timeline.ts';
import { firstAfter, leadsGroup, type Track } from './layout.ts';
import { CHARACTER, ink, RIGHT, xOf, type Pen } from './pen.ts';
import { BARRIER } from './shading.ts';
import { causeOf, timeOf, trackOf } from './slice.ts';

export function paintGroupRules({ context, layout, left, width, palette }: Pen): void {
  context.fillStyle = palette.css('var(--border)');
  layout.cores.forEach(({ run, core, top }, i) => {
    const above = layout.cores[i - 1];
    if (above?.run !== run || !leadsGroup(run.timeline, core)) return;
    context.fillRect(0, Math.floor((above.top + above.height + top - 1) / 2), left + width + RIGHT, 1);
  });
}

/** Names the time before any core starts, where there is room. */
export function paintLaunch(pen: Pen): void {
  const { context, layout, left, width } = pen;
  ink(pen, 'var(--text-muted)', '500 11px', 'center');
  for (const { run } of layout.runs) {
    const cores = layout.cores.filter((core) => core.run === run);
    const microseconds = launchCycles(run.timeline) / run.timeline.clockMHz;
    const room = Math.min(width, xOf(pen, microseconds) - left);
    if (cores.length === 0 || room < 1) continue;
    const [top, bottom] = [cores[0].top, cores.at(-1)!.top + cores.at(-1)!.height];
    context.fillStyle = pen.palette.css('var(--surface-2)');
    context.fillRect(left, top, Math.floor(room), bottom - top);
    const text = [`Launch, ${formatTime(microseconds)}`, 'Launch'].find((one) => one.length * CHARACTER + 12 < room);
    context.fillStyle = pen.palette.css('var(--text-muted)');
    if (text && bottom - top >= 10) context.fillText(text, left + room / 2, (top + bottom) / 2);
    else if (room >= 12 && bottom - top >= 46) {
      context.save();
      context.translate(left + room / 2, (top + bottom) / 2);
      context.rotate(-Math.PI / 2);
      context.fillText('Launch', 0, 0);
      context.restore();
    }
  }
}

/** Waits narrower than this get no arrow, or a long run would be all arrows. */
const ARROW_PIXELS = 12;

/** An arrow to the end of each wait for another core, from the work that ended it. */
export function paintArrows(pen: Pen, track: Track): void {
  const { context, layout, view, left, width, palette } = pen;
  const { clockMHz } = track.run.timeline;
  context.strokeStyle = context.fillStyle = palette.css(BARRIER);
  let last = -1;
  for (let x = 0; x < width; x += ARROW_PIXELS) {
    const index = firstAfter(track, (view.from + (x / width) * (view.to - view.from)) * clockMHz);
    if (index === track.first + track.count) break;
    if (index === last || track.slices.kind[index] !== SliceKind.Barrier) continue;
    last = index;
    const [wait, cause] = [timeOf({ ...track, index }), causeOf({ ...track, index })];
    const from = cause && cause.core !== track.core && trackOf(layout, cause);
    if (!from) continue;
    const [tail, tip] = [xOf(pen, timeOf(cause).to), xOf(pen, wait.to)];
    if (tip - xOf(pen, wait.from) < ARROW_PIXELS || tail < left || tip > left + width) continue;
    const [down, y] = [Math.sign(track.top - from.top), track.top + track.height / 2];
    context.stroke(new Path2D(`M${tail} ${from.top + from.height / 2}L${tip} ${y - 5 * down}`));
    context.fill(new Path2D(`M${tip} ${y}l-3 ${-6 * down}h6z`));
  }
}
