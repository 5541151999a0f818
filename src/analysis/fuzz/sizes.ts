// Which numbers of a range are worth trying. Kernels break where a size meets a unit of the hardware: a 32-byte block,
// a 256-byte repeat, a warp, a tile, or one of those for each core. Every such unit is a power of two times a core count.
import { constantFrom, integer, record, type Arbitrary } from 'fast-check';
import type { Span } from './range.ts';

/** The cores or SMs that devices have or that launches commonly ask for, with their factors of two taken out. */
const ODD_CORE_COUNTS = [3, 5, 7, 9, 15, 25, 27, 33];

/** Steps away from a multiple of a unit: none, one, or a block of floats or of halves. */
const OFFSETS = [0, 0, 0, 0, 1, 1, -1, -1, 8, -8, 16, -16];

/** A place along a range is drawn as a whole number of these parts. */
const PARTS = 2 ** 30;

export const holds = ({ min, max, step }: Span, value: number): boolean =>
  value >= min && value <= max && value % step === 0;

const nearestMultiple = (value: number, unit: number): number => Math.round(value / unit) * unit + 0;

/** The number nearest to 0, which counts as the smallest. */
export const originOf = ({ min, max }: Span): number => Math.min(max, Math.max(min, 0));

/** The range's ends and its powers of two, each with the numbers on either side, and three times each power. Smallest first. */
export function edgesOf(span: Span): number[] {
  const { min, max, step } = span;
  const powers = Array.from({ length: 53 }, (_, exponent) => nearestMultiple(2 ** exponent, step));
  const edges = [min, max, 0, ...powers, ...powers.map((power) => -power)].flatMap((edge) => [
    edge - step,
    edge + 0,
    edge + step,
  ]);
  const thrice = powers.map((power) => 3 * power);
  return [...new Set([...edges, ...thrice])]
    .filter((edge) => holds(span, edge))
    .sort((a, b) => Math.abs(a) - Math.abs(b));
}

/** Every number of the range, each as likely as the next. */
export const anySize = ({ min, max, step }: Span): Arbitrary<number> =>
  integer({ min: min / step, max: max / step }).map((multiple) => multiple * step);

/** Mostly sizes at or beside a multiple of a unit, and mostly spread evenly over the orders of magnitude. */
export function leaningSize(span: Span): Arbitrary<number> {
  const { min, max, step } = span;
  const part = integer({ min: 0, max: PARTS }).map((parts) => parts / PARTS);
  const draw = record({
    place: part,
    isLinear: constantFrom(true, false, false),
    isAligned: constantFrom(true, true, true, false),
    cores: constantFrom(...ODD_CORE_COUNTS.map(() => 1), ...ODD_CORE_COUNTS),
    // How many times the unit is halved, from the largest that fits. Few halvings give few tiles.
    halvings: constantFrom(0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 8),
    offset: constantFrom(...OFFSETS),
  });
  return draw.map(({ place, isLinear, isAligned, cores, halvings, offset }) => {
    const [low, high] = [Math.asinh(min / step), Math.asinh(max / step)];
    const rough = isLinear ? min + place * (max - min) : step * Math.sinh(low + place * (high - low));
    const fits = Math.min(Math.abs(rough), max - min) / cores;
    const unit = cores * 2 ** Math.max(0, Math.floor(Math.log2(fits)) - halvings);
    const aligned = nearestMultiple(nearestMultiple(rough, unit), step) + offset * step;
    return isAligned && holds(span, aligned) ? aligned : Math.min(max, Math.max(min, nearestMultiple(rough, step)));
  });
}

/** The small primes that divide a number, and what is left of it if that is over 1. */
function factorsOf(number: number): number[] {
  const factors: number[] = [];
  let rest = Math.abs(number);
  for (let prime = 2; prime <= Math.min(rest, 1000); prime++) {
    if (rest % prime === 0) factors.push(prime);
    while (rest % prime === 0) rest /= prime;
  }
  return rest > 1 ? [...factors, rest] : factors;
}

/** A smaller number to try. `stride` is how far a bisection has narrowed, for the numbers that follow from it. */
export interface Smaller {
  value: number;
  stride?: number;
}

/**
 * Numbers nearer to 0 than `value`, the boldest first. Plain bisection would lose a failure that needs an alignment: from
 * 8192 it tries 4097, 6145 and so on. These keep it: 8192 goes to 4096, 7680 to 7680 / 3 or 7680 - 512, and 4097 to 2049.
 */
export function smallerThan(span: Span, { value, stride: narrowed }: Smaller): Smaller[] {
  const fewerUnits = [0, span.step, -span.step].flatMap((offset) => {
    const whole = value - offset;
    return factorsOf(whole).flatMap((factor) => [whole / factor + offset, whole - whole / factor + offset]);
  });
  const leaps = [...edgesOf(span), ...fewerUnits.sort((a, b) => Math.abs(a) - Math.abs(b))];
  const strides = Array.from({ length: 53 }, (_, exponent) => span.step * 2 ** (52 - exponent));
  const steps = strides.map((stride) => ({ value: value - Math.sign(value) * stride, stride }));
  const candidates: Smaller[] = narrowed
    ? steps.filter(({ stride }) => stride <= narrowed)
    : [...leaps.map((leap) => ({ value: leap })), ...steps];
  return candidates.filter((next) => holds(span, next.value) && Math.abs(next.value) < Math.abs(value));
}
