// Which elements count as wrong, and a sentence on them.
import { detailsOf } from '../../machine/run.ts';
import { isFloat } from '../../numeric/dtype.ts';
import type { Tensor } from '../../numeric/tensor.ts';
import type { Axis } from '../schema/accuracy.ts';
import { toSymlog } from '../symlog.ts';
import { counted, formatFigure } from '../words.ts';
import { sharesOf } from './elements.ts';
import { omissionAt, scan, type Chunk, type Pair } from './pair.ts';
import { patternOf, scatterOf } from './patterns.ts';
import { outsideOf, type Judgement, type Tolerance } from './tolerance.ts';

const SAMPLES = 256;
/** More than the rounding of any 16-bit calculation gives. */
const FAR = 0.05;

function typicalMagnitude(tensor: Tensor): number {
  const read = tensor.reader();
  const magnitudes = Array.from({ length: SAMPLES }, (_, i) => Math.abs(read(Math.floor((i * tensor.size) / SAMPLES))))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  return magnitudes[magnitudes.length >> 1] ?? 0;
}

/**
 * Without a tolerance, rounding is left alone: only what is far from its expected value and from the usual size.
 * Undefined where the largest errors show that no element is, which spares a second scan.
 */
function farOff(
  { expected, actual }: Pair,
  { nonFinite, maxAbs, maxUlp }: Judgement['comparison'],
): ((chunk: Chunk, i: number) => boolean) | undefined {
  const typical = isFloat(actual.dtype) ? typicalMagnitude(expected) : undefined;
  const isFar = (abs: number, ulp: number, value: number): boolean =>
    typical === undefined ? abs >= 1 : ulp > 1 && abs > FAR * Math.max(Math.abs(value), typical);
  if (nonFinite === 0 && !isFar(maxAbs, maxUlp, 0)) return undefined;
  return (chunk, i) => omissionAt(chunk, i) === 'nonFinite' || isFar(chunk.abs[i], chunk.ulp[i], chunk.expected[i]);
}

/** The range of x that holds them all, if it is a small part of the axis. */
function rangeText(x: Tensor, flags: Uint8Array, { from, to, knee, label = 'x' }: Axis): string | undefined {
  const read = x.reader();
  let [low, high] = [Infinity, -Infinity];
  for (let i = flags.indexOf(1); i >= 0; i = flags.indexOf(1, i + 1)) {
    low = Math.min(low, read(i));
    high = Math.max(high, read(i));
  }
  if (!(toSymlog(high, knee) - toSymlog(low, knee) < 0.75 * (toSymlog(to, knee) - toSymlog(from, knee))))
    return undefined;
  return low === high
    ? `${label} is ${formatFigure(low, 4)}`
    : `${label} is from ${formatFigure(low, 4)} to ${formatFigure(high, 4)}`;
}

export function describeMismatches(
  pair: Pair,
  axis: Axis,
  tolerance: Tolerance | undefined,
  { comparison }: Judgement,
): string | undefined {
  if (comparison.passed ?? comparison.exact === comparison.size) return undefined;
  const isWrong = tolerance ? outsideOf(tolerance, pair.actual.dtype) : farOff(pair, comparison);
  if (!isWrong) return undefined;
  const flags = new Uint8Array(pair.actual.size);
  let count = 0;
  const add = (chunk: Chunk): void => {
    for (let i = 0; i < chunk.count; i++) if (isWrong(chunk, i)) count += flags[chunk.first + i] = 1;
  };
  scan(pair, [{ add }]);
  if (count === 0 || flags.length === 1) return undefined;

  const naming = pair.run ? detailsOf(pair.run) : { coreLabel: 'Core' };
  const pattern = patternOf(flags, count, { shape: pair.shape, shares: sharesOf(pair), naming });
  const range = pair.x && rangeText(pair.x, flags, axis);
  const place = pattern ?? (range ? undefined : scatterOf(flags, count, pair.shape));
  const verdict = tolerance ? 'outside the tolerance' : 'far from the reference';
  const where = [place, range && `${place ? 'where' : 'all where'} ${range}`].filter(Boolean).join(', ');
  return `${counted(count, 'element')} ${count === 1 ? 'is' : 'are'} ${verdict}: ${where}.`;
}
