import { LIMITS } from '../limits.ts';
import { checkChoice, checkFinite, checkInteger, checkNumber, describe } from './arguments.ts';
import { checkDType, FLOAT_FORMATS, type DType } from './dtype.ts';
import { formatShape } from './format.ts';
import { ROUND } from './rounding.ts';
import { checkShape, checkTensorBytes, sizeOf, type Shape } from './shape.ts';
import { Tensor } from './tensor.ts';

export type Nested = readonly (number | Nested)[];

function isList(value: unknown): value is ArrayLike<unknown> {
  return typeof value === 'object' && value !== null && 'length' in value;
}

function flatten(list: unknown, shape: readonly number[], path: string, into: number[]): void {
  if (!isList(list) || list.length !== shape[0]) {
    const found = isList(list) ? `has ${list.length}` : `is ${describe(list)}`;
    throw new RangeError(`Every row needs the same length: the first has ${shape[0]} values, but ${path} ${found}.`);
  }
  for (let i = 0; i < list.length; i++) {
    const item = list[i];
    if (shape.length > 1) flatten(item, shape.slice(1), `${path}[${i}]`, into);
    else into.push(typeof item === 'number' ? item : checkNumber(item, `${path}[${i}]`));
  }
}

/** A tensor from nested arrays, or from flat values and a shape. Values convert to `dtype` as in C. */
export function tensor(values: Nested | ArrayLike<number>, dtype: DType, shape?: Shape): Tensor {
  checkDType(dtype);
  if (!isList(values)) throw new TypeError(`tensor takes an array of numbers, but got ${describe(values)}.`);
  const nesting: number[] = [];
  for (let level: unknown = values; isList(level) && nesting.length <= LIMITS.axes; level = level[0])
    nesting.push(level.length);
  checkTensorBytes(checkShape(nesting), dtype);
  const flat: number[] = [];
  flatten(values, nesting, 'values', flat);
  const axes = shape === undefined ? nesting : checkShape(shape);
  if (sizeOf(axes) !== flat.length) {
    throw new RangeError(`The shape ${formatShape(axes)} needs ${sizeOf(axes)} values, but there are ${flat.length}.`);
  }
  return Tensor.build(dtype, axes, (i) => flat[i]);
}

/** Uninitialised memory, for a kernel's output. Elements that the kernel leaves unwritten are reported. */
export function empty(shape: Shape, dtype: DType): Tensor {
  return new Tensor(checkDType(dtype), checkShape(shape), undefined, 'empty');
}

/** Uninitialised scratch memory for a kernel. It never appears in `outputs`. */
export function workspace(shape: Shape, dtype: DType): Tensor {
  return new Tensor(checkDType(dtype), checkShape(shape), undefined, 'workspace');
}

/** A tensor of zeros. */
export function zeros(shape: Shape, dtype: DType): Tensor {
  const axes = checkShape(shape);
  return new Tensor(dtype, axes, new Uint8Array(checkTensorBytes(axes, checkDType(dtype))));
}

/** A tensor with `value` in every element. */
export function full(shape: Shape, value: number, dtype: DType): Tensor {
  checkNumber(value, "full's value");
  return Tensor.build(checkDType(dtype), checkShape(shape), () => value);
}

/** `count` evenly spaced values from `start` to `stop`, both included, each rounded to `dtype`. */
export function linspace(start: number, stop: number, count: number, dtype: DType): Tensor {
  checkFinite(start, "linspace's start");
  checkFinite(stop, "linspace's stop");
  const last = checkInteger(count, "linspace's count") - 1;
  const step = (stop - start) / last;
  return Tensor.build(checkDType(dtype), [count], (i) => (i === 0 ? start : i === last ? stop : start + i * step));
}

/** Every finite value of the type, ascending, both zeros included. */
export function everyValue(dtype: 'float16' | 'bfloat16'): Tensor {
  const { fractionBits } = FLOAT_FORMATS[checkChoice(dtype, "everyValue's dtype", ['float16', 'bfloat16'] as const)];
  const positives = 0x8000 - 2 ** fractionBits;
  const bits = Tensor.build('uint16', [2 * positives], (i) =>
    i < positives ? 0x8000 + positives - 1 - i : i - positives,
  );
  return bits.view(dtype);
}

/** A C conversion, for scalar code: `cast('uint8', 256)` is 0, and `cast('float32', a * b)` rounds. */
export function cast(dtype: DType, value: number): number {
  const round = Object.hasOwn(ROUND, dtype) ? ROUND[dtype] : ROUND[checkDType(dtype)];
  // A CUDA shuffle from an absent lane gives a boxed number.
  return round(checkNumber((value as unknown) instanceof Number ? Number(value) : value, "cast's value"));
}
