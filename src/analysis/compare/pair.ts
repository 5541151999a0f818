// Two tensors side by side, read a chunk at a time, so that comparing needs no memory beyond the tensors' own.
import { detailsOf, isRun, type Run } from '../../machine/run.ts';
import { decode, shortValues, wideInteger } from '../../numeric/codec.ts';
import { BYTES, isFloat, type DType } from '../../numeric/dtype.ts';
import { formatShape } from '../../numeric/format.ts';
import { exponentOf, powerOfTwo, ROUND, roundHalfEven, spacing } from '../../numeric/rounding.ts';
import { checkTensor, type Tensor } from '../../numeric/tensor.ts';
import { noteReference } from '../explain/references.ts';
import { OMISSIONS, type Omission } from '../omissions.ts';
import type { ByMetric } from '../schema/accuracy.ts';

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
  /** `expected` in the actual's dtype. */
  readonly rounded: Float64Array;
  /** The index where the pair has no x. */
  readonly x: Float64Array;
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

export const CHUNK = 2048;

export function readInto(into: Float64Array, tensor: Tensor, first: number, count: number): void {
  const { dtype, bytes } = tensor;
  const width = BYTES[dtype];
  const start = bytes.byteOffset + first * width;
  if (start % width === 0 && (dtype === 'float64' || dtype === 'float32')) {
    into.set(new (dtype === 'float64' ? Float64Array : Float32Array)(bytes.buffer as ArrayBuffer, start, count));
  } else if (start % width === 0 && width === 2 && tensor.size > CHUNK && count > 1) {
    const values = shortValues(dtype);
    const patterns = new Uint16Array(bytes.buffer, start, count);
    for (let i = 0; i < count; i++) into[i] = values[patterns[i]];
  } else {
    into.set(decode(bytes.subarray(first * width, (first + count) * width), dtype));
  }
}

function countFrom(into: Float64Array, first: number): void {
  for (let i = 0; i < into.length; i++) into[i] = first + i;
}

function measure(chunk: Chunk, dtype: DType): void {
  const { actual, expected, rounded, abs, ulp, rel, omissions, count } = chunk;
  // Not C's conversion, which truncates and wraps: 44 is no exact int8 result for 300.
  const round = isFloat(dtype) ? ROUND[dtype] : roundHalfEven;
  let exact = 0;
  let hasOmissions = false;
  // Expected values of magnitude from `binade` up to twice that have one spacing, and neighbours often are such.
  let binade = NaN;
  let unit = 1;
  for (let i = 0; i < count; i++) {
    const a = actual[i];
    const e = expected[i];
    const same = a === (rounded[i] = round(e)) || (a !== a && e !== e);
    if (same) exact++;
    if (Number.isFinite(a) && Number.isFinite(e)) {
      const error = Math.abs(a - e);
      abs[i] = error;
      const magnitude = Math.abs(e);
      if (!(magnitude >= binade && magnitude < 2 * binade)) {
        binade = powerOfTwo(exponentOf(e));
        unit = spacing(dtype, e);
      }
      ulp[i] = error / unit;
      rel[i] = e === 0 ? UNMEASURED : error / magnitude;
      omissions[i] = e === 0 && a !== 0 ? codeOf('offZero') : 0;
    } else {
      abs[i] = ulp[i] = rel[i] = UNMEASURED;
      omissions[i] = codeOf(nonFiniteKind(e, same));
    }
    if (omissions[i] > 0) hasOmissions = true;
  }
  chunk.exact = exact;
  chunk.hasOmissions = hasOmissions;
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
  const length = Math.min(CHUNK, to - from);
  const [actual, expected, rounded, x, abs, ulp, rel] = Array.from({ length: 7 }, () => new Float64Array(length));
  const columns = { actual, expected, rounded, x, abs, ulp, rel, omissions: new Uint8Array(length) };
  const chunk: Chunk = { first: 0, count: 0, exact: 0, hasOmissions: false, ...columns };
  for (let first = from; first < to; first += CHUNK) {
    const count = Math.min(CHUNK, to - first);
    chunk.first = first;
    chunk.count = count;
    readInto(actual, pair.actual, first, count);
    readInto(expected, pair.expected, first, count);
    if (pair.x) readInto(x, pair.x, first, count);
    else countFrom(x, first);
    measure(chunk, dtype);
    if (isWide) measureWide(chunk, pair);
    for (const collector of collectors) collector?.add(chunk);
  }
}
