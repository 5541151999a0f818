// Two tensors side by side, read a chunk at a time, so that comparing needs no memory beyond the tensors' own.
import { detailsOf, isRun, type Run } from '../../machine/run.ts';
import { BLOCK, readBlock, wordsOf } from '../../numeric/blocks.ts';
import { wideInteger } from '../../numeric/codec.ts';
import { FLOAT_FORMATS, isFloat, type DType } from '../../numeric/dtype.ts';
import { formatShape } from '../../numeric/format.ts';
import { powerOfTwo, spacing } from '../../numeric/rounding.ts';
import { checkTensor, type Tensor } from '../../numeric/tensor.ts';
import { noteReference } from '../explain/references.ts';
import { OMISSIONS, type Omission } from '../omissions.ts';
import { byMetric, type ByMetric } from '../schema/accuracy.ts';

export interface Pair {
  readonly actual: Tensor;
  readonly expected: Tensor;
  readonly x?: Tensor;
  /** That of the side with more axes. */
  readonly shape: readonly number[];
  /** The run whose output `actual` is. */
  readonly run?: Run;
}

/** Refuses a run that modelled the time alone. */
export function checkHasValues(value: unknown, what: string): void {
  if (!isRun(value) || !detailsOf(value).isTimeOnly) return;
  throw new RangeError(
    `${what} does not exist: its run was launched with values: false, which models the time alone. ` +
      'Pass that run to timeline, and check the values of a smaller launch.',
  );
}

export function pairOf(actual: Run | Tensor, expected: Run | Tensor, x: Tensor | undefined, what: string): Pair {
  checkHasValues(actual, what);
  checkHasValues(expected, 'The expected value');
  const run = isRun(actual) ? actual : undefined;
  const left = run?.output ?? checkTensor(actual, what);
  const right = isRun(expected) ? expected.output : checkTensor(expected, 'The expected value');
  const [leftAxes, rightAxes] = [left, right].map(({ shape }) => shape.filter((length) => length !== 1));
  const hasFlatSide = left.shape.length <= 1 || right.shape.length <= 1;
  if (String(leftAxes) !== String(rightAxes) && !(hasFlatSide && left.size === right.size)) {
    const fix =
      left.size === right.size ? 'Transpose or reshape' : `With ${left.size} against ${right.size} elements, slice`;
    throw new RangeError(
      `${what} has shape ${formatShape(left.shape)}, but the expected value has ${formatShape(right.shape)}. ` +
        `${fix} one of them.`,
    );
  }
  if (x !== undefined && checkTensor(x, 'The option x').size !== left.size) {
    throw new RangeError(`The option x needs one value for each of the ${left.size} elements, but it has ${x.size}.`);
  }
  noteReference(left, right);
  return { actual: left, expected: right, x, shape: (rightAxes.length > leftAxes.length ? right : left).shape, run };
}

/** In place of an error: beside a NaN or an infinity, and for the relative error at an expected zero. */
export const UNMEASURED = -1;

/** Elements `first` to `first + count - 1`. The next chunk reuses the arrays. */
export interface Chunk extends ByMetric<Float64Array> {
  first: number;
  count: number;
  /** How many equal `rounded`. */
  exact: number;
  readonly actual: Float64Array;
  readonly expected: Float64Array;
  /** `expected` in the actual's dtype, where a zero may have either sign. */
  readonly rounded: Float64Array;
  /** Of the measured errors, and 0 if there are none. */
  readonly largest: ByMetric<number>;
  ulpSum: number;
  /** Why some error of an element is unmeasured. Read it with `omissionAt`. */
  readonly omissions: Uint8Array;
  /** Most chunks have none, and are spared the search. */
  hasOmissions: boolean;
}

/** An omission is stored as its place in the list, from 1, since 0 stands for none. */
const codeOf = (kind: Omission): number => OMISSIONS.indexOf(kind) + 1;
const BY_CODE = [undefined, ...OMISSIONS];

export function omissionAt({ omissions }: Chunk, i: number): Omission | undefined {
  return BY_CODE[omissions[i]];
}

/** For an element with a NaN or an infinity on either side. */
function nonFiniteKind(expected: number, isSame: boolean): Omission {
  if (!isSame) return 'nonFinite';
  if (Number.isNaN(expected)) return 'bothNaN';
  return Number.isFinite(expected) ? 'overflowed' : 'bothInfinite';
}

export interface Collector<T> {
  add(chunk: Chunk): void;
  result(): T;
}

/** How finely a type divides the numbers. The tables go by the top 12 bits of a float64: its sign and its exponent. */
interface Grid {
  readonly spacings: Float64Array;
  /** Adding this and taking it off again rounds a value to the nearest multiple of its spacing, ties to even. */
  readonly shifters: Float64Array;
  /** What rounds to more than this is infinite. Integers do not wrap, as they do in C: 44 is no exact int8 result for 300. */
  readonly max: number;
}

const GRIDS = new Map<DType, Grid>();

function gridOf(dtype: DType): Grid {
  if (GRIDS.has(dtype)) return GRIDS.get(dtype)!;
  const [spacings, shifters] = [new Float64Array(4096), new Float64Array(4096)];
  for (let exponent = 0; exponent < 2048; exponent++) {
    const least = powerOfTwo(exponent - 1023);
    const shifter = 2 ** 52 * (spacings[exponent] = spacings[2048 + exponent] = spacing(dtype, least));
    // From the shifter up, and in float64 itself, every value is a multiple already.
    if (least < shifter && dtype !== 'float64') shifters[2048 + exponent] = -(shifters[exponent] = shifter);
  }
  const grid = { spacings, shifters, max: isFloat(dtype) ? FLOAT_FORMATS[dtype].max : Infinity };
  GRIDS.set(dtype, grid);
  return grid;
}

function measure(chunk: Chunk, { spacings, shifters, max }: Grid): void {
  const { actual, expected, rounded, abs, ulp, rel, omissions, count } = chunk;
  const words = wordsOf(expected);
  let exact = 0;
  if (chunk.hasOmissions) omissions.fill(0);
  chunk.hasOmissions = false;
  for (let i = 0; i < count; i++) {
    const a = actual[i];
    const e = expected[i];
    const binade = words[2 * i + 1] >>> 20;
    const shifter = shifters[binade];
    let nearest = e + shifter - shifter;
    if (Math.abs(nearest) > max) nearest *= Infinity;
    rounded[i] = nearest;
    // Counted without a branch, which the processor could not predict.
    exact += Number(a === nearest);
    const error = Math.abs(a - e);
    abs[i] = error;
    ulp[i] = error / spacings[binade];
    rel[i] = error / Math.abs(e);
    if (error < Infinity && e !== 0) continue;

    let omission: Omission | undefined;
    if (!Number.isFinite(a) || !Number.isFinite(e)) {
      const isBothNaN = Number.isNaN(a) && Number.isNaN(e);
      if (isBothNaN) exact++;
      abs[i] = ulp[i] = rel[i] = UNMEASURED;
      omission = nonFiniteKind(e, isBothNaN || a === nearest);
    } else if (e === 0) {
      rel[i] = UNMEASURED;
      if (a !== 0) omission = 'offZero';
    }
    if (!omission) continue;
    omissions[i] = codeOf(omission);
    chunk.hasOmissions = true;
  }
  chunk.exact = exact;
}

function summarise(chunk: Chunk): void {
  const { count, abs, rel, ulp, largest } = chunk;
  let maxAbs = 0;
  let maxRel = 0;
  let maxUlp = 0;
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const ulps = ulp[i];
    if (ulps < 0) continue;
    if (abs[i] > maxAbs) maxAbs = abs[i];
    if (rel[i] > maxRel) maxRel = rel[i];
    if (ulps > maxUlp) maxUlp = ulps;
    sum += ulps;
  }
  largest.abs = maxAbs;
  largest.rel = maxRel;
  largest.ulp = maxUlp;
  chunk.ulpSum = sum;
}

/** Past 2^53, different integers are the same float64. */
function measureWide(chunk: Chunk, pair: Pair): void {
  const { dtype } = pair.actual;
  for (let i = 0; i < chunk.count; i++) {
    const [actual, expected] = [chunk.actual[i], chunk.expected[i]];
    if (Number.isSafeInteger(expected) || !Number.isInteger(expected) || !Number.isInteger(actual)) continue;
    const index = chunk.first + i;
    const difference =
      (wideInteger(pair.actual, index) ?? BigInt(actual)) - (wideInteger(pair.expected, index) ?? BigInt(expected));
    if (difference !== 0n && actual === expected && !isFloat(dtype)) chunk.exact--;
    chunk.abs[i] = Math.abs(Number(difference));
    chunk.ulp[i] = chunk.abs[i] / spacing(dtype, expected);
    chunk.rel[i] = chunk.abs[i] / Math.abs(expected);
  }
}

/** Hands the elements from `from` up to `to`, with their errors, to each collector. */
export function scan(
  pair: Pair,
  collectors: readonly (Pick<Collector<unknown>, 'add'> | undefined)[],
  from: number = 0,
  to: number = pair.actual.size,
): void {
  const { dtype } = pair.actual;
  const isWide = [dtype, pair.expected.dtype].some((type) => type === 'int64' || type === 'uint64');
  const grid = gridOf(dtype);
  const length = Math.min(BLOCK, to - from);
  const [actual, expected, rounded, abs, ulp, rel] = Array.from({ length: 6 }, () => new Float64Array(length));
  const columns = { actual, expected, rounded, abs, ulp, rel, omissions: new Uint8Array(length) };
  const totals = { exact: 0, largest: byMetric(() => 0), ulpSum: 0, hasOmissions: false };
  const chunk: Chunk = { first: 0, count: 0, ...totals, ...columns };
  for (let first = from; first < to; first += BLOCK) {
    const count = Math.min(BLOCK, to - first);
    chunk.first = first;
    chunk.count = count;
    readBlock(actual, pair.actual, first, count);
    readBlock(expected, pair.expected, first, count);
    measure(chunk, grid);
    if (isWide) measureWide(chunk, pair);
    summarise(chunk);
    for (const collector of collectors) collector?.add(chunk);
  }
}
