// The scales that Recharts lacks: one that is logarithmic on both sides of zero, and one for errors, where exact results
// and NaNs have places of their own. A scale turns values into coordinates, which Recharts lays out on a linear axis.
import { scaleLinear } from 'd3-scale';
import { fromSymlog, toSymlog } from '../../../analysis/symlog.ts';
import { formatCount } from '../../../analysis/words.ts';

export interface Scale {
  /** The coordinates of the axis's two ends. */
  readonly domain: readonly [number, number];
  /** Ascending. Recharts leaves out those that have no room. */
  readonly ticks: readonly { at: number; text: string }[];
  place(value: number): number;
}

/** Where a coordinate lies along its axis, from 0 to 1. */
export function partOf({ domain: [low, high] }: Pick<Scale, 'domain'>, at: number): number {
  return (at - low) / (high - low);
}

/** `largest` is the axis's largest tick, so that all of a linear axis has one notation. */
export function tickText(value: number, largest: number = value): string {
  const clean = Number(value.toPrecision(12));
  const isExtreme = clean !== 0 && (Math.abs(largest) < 1e-3 || Math.abs(largest) >= 1e6);
  const plain = Number.isInteger(clean) ? formatCount(clean) : String(clean);
  return (isExtreme ? clean.toExponential().replace('e+', 'e') : plain).replace(/^-/, '−');
}

/** Up to about `count` round numbers that reach both ends, or the ends themselves where steps would underflow. */
function niceTicks(low: number, high: number, count: number): number[] {
  const steps = Math.max(1, (count - 1) / 1.4);
  const ticks = high - low < 1e-300 ? [] : scaleLinear().domain([low, high]).nice(steps).ticks(steps);
  return ticks.length > 1 ? ticks : [low, high];
}

/** About `count` round numbers between the ends. */
export function roundTicks(low: number, high: number, count: number, integers: boolean = false): number[] {
  const ticks = niceTicks(low, high, Math.round(count) + 3);
  return [...new Set(ticks)].filter((tick) => tick >= low && tick <= high && (!integers || Number.isInteger(tick)));
}

function linearTicks(values: readonly number[], place: Scale['place']): Scale['ticks'] {
  const largest = Math.max(...values.map(Math.abs));
  return values.map((value) => ({ at: place(value), text: tickText(value, largest) }));
}

/** Zero and powers of ten of both signs, thinned out evenly. */
function decadeTicks(low: number, high: number, knee: number, count: number): number[] {
  const top = Math.floor(Math.log10(Math.max(-low, high)));
  const bottom = Math.ceil(Math.log10(Math.max(knee, low, -high)));
  const step = Math.max(1, Math.ceil((toSymlog(high, knee) - toSymlog(low, knee)) / Math.LN10 / (1.4 * count)));
  const ticks = [0];
  const first = low <= 0 && high >= 0 ? bottom + 0.6 * step : bottom;
  for (let power = Math.ceil(first / step) * step; power <= top; power += step) ticks.push(10 ** power, -(10 ** power));
  return ticks.filter((tick) => tick >= low && tick <= high).sort((a, b) => a - b);
}

/** The length of an axis over most of float64 is finite only when its coordinates are made smaller. */
function shrinkFor(magnitude: number): number {
  return magnitude > 1e300 ? 0.25 : 1;
}

interface Options {
  /** About how many ticks. */
  count: number;
  /** Makes the scale logarithmic beyond this magnitude. */
  knee?: number;
  integers?: boolean;
  /** Room at both ends, as a part of the length. */
  pad?: number;
}

export function valueScale(from: number, to: number, options: Options): Scale & { valueAt(part: number): number } {
  const { count, knee = 0, integers, pad = 0 } = options;
  const spare = from < to ? 0 : Math.abs(from) / 8 || 1;
  const [low, high] =
    Number.isFinite(from) && Number.isFinite(to)
      ? [Math.max(-Number.MAX_VALUE, from - spare), Math.min(Number.MAX_VALUE, to + spare)]
      : [0, 1];
  const shrink = shrinkFor(Math.max(-low, high));
  const place = (value: number): number => shrink * toSymlog(value, knee);
  const room = pad * (place(high) - place(low));
  // Ends that differ only in their last bits can share a logarithm.
  const domain = [place(low) - room, place(high) + (place(high) > place(low) ? room : 1)] as const;
  const valueAt = (part: number): number => fromSymlog((domain[0] + part * (domain[1] - domain[0])) / shrink, knee);
  const decades = knee > 0 ? decadeTicks(low, high, knee, count) : [];
  const values = decades.length >= 2 ? decades : roundTicks(low, high, count, integers);
  const labelled = (text: (value: number) => string): Scale['ticks'] =>
    values.map((value) => ({ at: place(value), text: text(value) }));
  const ticks = values === decades ? labelled(tickText) : integers ? labelled(formatCount) : linearTicks(values, place);
  return { domain, ticks, place, valueAt };
}

/** More decades than this would flatten the ones that matter; smaller errors lie at the foot of the axis. */
const MOST_DECADES = 15;
/** How far the places of 0 and of NaN lie beyond the other errors, as a part of those errors' span. */
const LANE = 0.17;
/** The room at both ends of an error axis, likewise. */
const ERROR_PAD = 0.035;

/** Whether a linear axis up to `top` would press most of these errors flat. */
export function needsLog(errors: readonly number[], top: number): boolean {
  const sorted = errors.filter((error) => error > 0 && error < Infinity).sort((a, b) => a - b);
  const quantile = (part: number): number => sorted[Math.floor(part * (sorted.length - 1))];
  return top > 80 * quantile(0.75) || top > 1e4 * quantile(0.5);
}

/** Its coordinates are exponents. */
function logErrorScale(least: number, largest: number, hasZero: boolean, count: number): Scale {
  const pad = 0.12 + 0.03 * Math.min(MOST_DECADES, Math.log10(largest) - Math.log10(least));
  const high = Math.log10(largest) + pad;
  const wanted = Math.min(high - 1.2, Math.log10(least) - pad);
  const low = Math.max(wanted, Math.ceil(high - MOST_DECADES));
  const zero = low - (hasZero ? LANE * (high - low) : 0);
  const place = (error: number): number => (error === 0 ? zero : Math.max(low, Math.log10(error)));
  const step = Math.ceil((high - low) / count);
  const values: number[] = [];
  for (let power = Math.floor(high); power > low - 1; power -= step) {
    values.unshift(...(2 * (high - low) <= count ? [1, 3] : [1]).map((digit) => digit * 10 ** power));
  }
  const isCut = low > wanted;
  const ticks = values
    .filter((value) => Math.log10(value) >= low + (isCut ? step / 2 : 0) && Math.log10(value) <= high)
    .map((value) => ({ at: place(value), text: tickText(value) }));
  if (isCut) ticks.unshift({ at: low, text: `≤${tickText(10 ** low)}` });
  if (hasZero) ticks.unshift({ at: zero, text: '0' });
  return { domain: [zero, high], ticks, place };
}

function linearErrorScale(largest: number, count: number): Scale {
  const round = niceTicks(0, largest, count + 2);
  const high = round.find((tick) => tick >= largest && tick < Infinity) ?? largest;
  const place = (error: number): number => shrinkFor(high) * error;
  const values = round.filter((tick) => tick <= high);
  return { domain: [0, place(high)], ticks: linearTicks([...new Set(values)], place), place };
}

/** For errors, which are 0 or more. Infinity stands for an element that has no finite error. */
export function errorScale(errors: readonly number[], isLog: boolean, count: number): Scale {
  const positive = errors.filter((error) => error > 0 && error < Infinity);
  const largest = Math.max(0, ...positive);
  const { domain, ticks, place } =
    isLog && largest > 0
      ? logErrorScale(Math.min(...positive), largest, errors.includes(0), count)
      : linearErrorScale(largest || 1, count);
  const span = domain[1] - domain[0];
  const hasLane = errors.includes(Infinity);
  const top = domain[1] + (hasLane ? LANE * span : 0);
  return {
    domain: [domain[0] - ERROR_PAD * span, top + (hasLane ? 2 : 1) * ERROR_PAD * span],
    ticks: hasLane ? [...ticks, { at: top, text: 'NaN, ∞' }] : ticks,
    place: (error) => (error === Infinity ? top : place(error)),
  };
}
