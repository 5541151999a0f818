// Recharts puts a label at a fixed side of its point, where labels of close points would cover each other.
import { MARGIN, type Axis, type Box, type Panel, type Point } from './drawing.ts';
import { partOf } from './scales.ts';

const HEIGHT = 14;
/** The mean width of a character of the chart's type. */
const CHARACTER = 6.3;
const GAP = 10;

function overlaps(a: Box, b: Box): boolean {
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
}

/** A bound's label stands above its line, unless that is near the top. */
export function isLimitLabelBelow({ y, limit }: Panel): boolean {
  return limit !== undefined && partOf(y, limit.at) > 0.75;
}

/** Puts each label, in pixels, where it covers no mark, no earlier label and not the limit's, or leaves it out. */
export function placeLabels(panel: Panel, xAxis: Axis, plot: Box): (Point & { text: string })[] {
  const { series, limit, labels = [] } = panel;
  if (labels.length === 0) return [];
  const pixelOf = ({ x, y }: Point): Point => ({
    x: plot.left + partOf(xAxis, x) * plot.width,
    y: plot.top + (1 - partOf(panel.y, y)) * plot.height,
  });
  const marks = series.flatMap((one) => (one.kind === 'marks' ? one.points.map(pixelOf) : []));
  const taken: Box[] = marks.map(({ x, y }) => ({ left: x - 6, top: y - 6, width: 12, height: 12 }));
  if (limit) {
    const { x, y } = pixelOf({ x: xAxis.domain[1], y: limit.at });
    const width = limit.text.length * CHARACTER + 5;
    taken.push({ left: x - width, top: isLimitLabelBelow(panel) ? y + 2 : y - HEIGHT - 2, width, height: HEIGHT });
  }
  return labels.flatMap(({ text, ...point }) => {
    const { x, y } = pixelOf(point);
    const width = text.length * CHARACTER;
    const candidates = [-HEIGHT - 2, 2, -HEIGHT / 2, -2 * HEIGHT - 2, HEIGHT + 2].flatMap((down) =>
      [x + GAP, x - GAP - width].map((left) => ({ left, top: y + down, width, height: HEIGHT })),
    );
    const isInside = ({ left, top }: Box): boolean =>
      left >= plot.left &&
      left + width <= plot.left + plot.width + MARGIN.right &&
      top >= 0 &&
      top + HEIGHT <= plot.top + plot.height;
    const box = candidates.find(
      (candidate) => isInside(candidate) && !taken.some((other) => overlaps(candidate, other)),
    );
    if (!box) return [];
    taken.push(box);
    return [{ text, x: box.left, y: box.top + HEIGHT - 3 }];
  });
}
