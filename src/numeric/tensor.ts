import { LimitError, LIMITS } from '../limits.ts';
import { checkFunction, checkInteger, checkNumber, describe } from './arguments.ts';
import { encodeBlocks, mapping, pairing, readBlock, type Fill } from './blocks.ts';
import { CODECS, dataViewOf } from './codec.ts';
import { BYTES, checkDType, isFloat, type DType } from './dtype.ts';
import { formatShape } from './format.ts';
import { checkAxis, checkShape, checkTensorBytes, sizeOf, stridesOf, type Shape } from './shape.ts';

/** @internal What a launch does with a tensor: reads its data, collects it as an output, or uses it as scratch memory. */
export type Role = 'data' | 'empty' | 'workspace';

/** @internal Fills uninitialised memory. It reads as -23.2 in half and -4.3e8 in float, so it does not pass for a result. */
export const POISON = 0xcd;

/** An array of numbers of one type on the host. It never changes: each method gives a new tensor. */
export class Tensor {
  readonly dtype: DType;
  readonly shape: readonly number[];
  /** The number of elements. */
  readonly size: number;
  /** @internal */
  readonly role: Role;
  #bytes: Uint8Array | undefined;

  /** @internal Takes `bytes` (little-endian, row-major) as its own. Uninitialised tensors have none. */
  constructor(dtype: DType, shape: readonly number[], bytes: Uint8Array | undefined, role: Role = 'data') {
    checkTensorBytes(shape, dtype);
    this.dtype = dtype;
    this.shape = Object.freeze([...shape]);
    this.size = sizeOf(shape);
    this.role = role;
    this.#bytes = bytes;
    Object.freeze(this);
  }

  /** @internal Converts each value as C does. */
  static build(dtype: DType, shape: readonly number[], valueAt: (index: number) => number): Tensor {
    return Tensor.buildInBlocks(dtype, shape, (block, first) => {
      for (let i = 0; i < block.length; i++) block[i] = valueAt(first + i);
    });
  }

  /** @internal Like `build`, without a call for each element. */
  static buildInBlocks(dtype: DType, shape: readonly number[], fill: Fill): Tensor {
    checkTensorBytes(shape, dtype);
    return new Tensor(dtype, shape, encodeBlocks(sizeOf(shape), dtype, fill));
  }

  /** @internal Known without allocating `bytes`. */
  get byteLength(): number {
    return this.size * BYTES[this.dtype];
  }

  /** @internal Never write to these. */
  get bytes(): Uint8Array {
    return (this.#bytes ??= new Uint8Array(this.byteLength).fill(POISON));
  }

  /** @internal A copy of the values. */
  values(): Float64Array {
    const values = new Float64Array(this.size);
    readBlock(values, this, 0);
    return values;
  }

  /** @internal As `map`, for a function that depends on the value alone, and so need not be called for each element. */
  mapPure(f: (value: number) => number): Tensor {
    return Tensor.buildInBlocks('float64', this.shape, mapping(this, f));
  }

  /** @internal `f` of each element and the one in its place in `other`, which has as many. */
  mapPairs(other: Tensor, f: (own: number, others: number) => number): Tensor {
    return Tensor.buildInBlocks('float64', this.shape, pairing(this, other, f));
  }

  /** @internal Reads elements by flat index without copying the tensor. */
  reader(): (index: number) => number {
    const { get } = CODECS[this.dtype];
    const view = dataViewOf(this.bytes);
    const width = BYTES[this.dtype];
    return (index) => get(view, index * width);
  }

  /** The values, flat and row-major. 64-bit integers past 2^53 are rounded. */
  toArray(): number[] {
    if (this.size > LIMITS.toArrayElements) {
      throw new LimitError(
        `toArray gives at most ${LIMITS.toArrayElements} elements, and this tensor has ${this.size}. Slice it first.`,
      );
    }
    const read = this.reader();
    const values = new Array<number>(this.size);
    for (let i = 0; i < this.size; i++) values[i] = read(i);
    return values;
  }

  /** Converts as C does: floats round to nearest even; integers drop the fraction and wrap. */
  astype(dtype: DType): Tensor {
    checkDType(dtype);
    if (this.role !== 'data') return new Tensor(dtype, this.shape, undefined, this.role);
    if (dtype === this.dtype) return this;
    if (isFloat(dtype) || isFloat(this.dtype) || BYTES[this.dtype] < 8)
      return Tensor.buildInBlocks(dtype, this.shape, (block, first) => readBlock(block, this, first));
    // A number cannot hold every 64-bit integer, so these wrap by keeping their low bytes.
    const width = BYTES[dtype];
    const source = this.bytes;
    const low = new Uint8Array(this.size * width).map((_, at) => source[8 * Math.floor(at / width) + (at % width)]);
    return new Tensor(dtype, this.shape, low);
  }

  /** The same bits as another type of the same width: NumPy's bfloat16 dumps arrive as uint16. */
  view(dtype: DType): Tensor {
    if (BYTES[checkDType(dtype)] !== BYTES[this.dtype]) {
      throw new TypeError(
        `view keeps the bits, so the widths must agree, but ${this.dtype} has ${8 * BYTES[this.dtype]} bits and ` +
          `${dtype} has ${8 * BYTES[dtype]}. Use astype to convert the values.`,
      );
    }
    return new Tensor(dtype, this.shape, this.#bytes, this.role);
  }

  /** The same elements in another shape. One length may be -1, and is then worked out. */
  reshape(shape: Shape): Tensor {
    const asked = typeof shape === 'number' ? [shape] : shape;
    const open = Array.isArray(asked) ? asked.indexOf(-1) : -1;
    const axes = checkShape(open < 0 ? asked : asked.with(open, 1));
    if (open >= 0) axes[open] = Math.floor(this.size / sizeOf(axes));
    if (sizeOf(axes) !== this.size) {
      throw new RangeError(
        `A tensor of shape ${formatShape(this.shape)} has ${this.size} elements, which do not fill ${formatShape(asked)}.`,
      );
    }
    return new Tensor(this.dtype, axes, this.#bytes, this.role);
  }

  /** Reorders the axes: axis i of the result is `axes[i]` of this tensor. By default they are reversed. */
  transpose(axes?: readonly number[]): Tensor {
    if (axes !== undefined && !Array.isArray(axes))
      throw new TypeError(`transpose takes an array of axes, not ${describe(axes)}.`);
    const order = axes?.map((axis) => checkAxis(axis, this.shape)) ?? this.shape.map((_, axis) => axis).reverse();
    if (order.length !== this.shape.length || new Set(order).size !== order.length) {
      throw new RangeError(
        `transpose needs each axis of ${formatShape(this.shape)} once, but got ${formatShape(order)}.`,
      );
    }
    const strides = stridesOf(this.shape);
    return this.#gather(
      order.map((axis) => this.shape[axis]),
      order.map((axis) => strides[axis]),
      0,
    );
  }

  /** Indices from `start` up to `end` along an axis (default 0). Negative ones count from the end, as in NumPy. */
  slice(start: number, end?: number, axis: number = 0): Tensor {
    const along = checkAxis(axis, this.shape);
    const length = this.shape[along];
    const clamp = (index: number, what: string): number =>
      checkInteger(index, what, -Infinity) < 0 ? Math.max(0, index + length) : Math.min(index, length);
    const first = clamp(start, "slice's start");
    const count = Math.max(0, clamp(end ?? length, "slice's end") - first);
    const strides = stridesOf(this.shape);
    return this.#gather(this.shape.with(along, count), strides, first * strides[along]);
  }

  /** Applies `f` to each value. The result is float64: the short way to write a reference. */
  map(f: (value: number, index: number) => number): Tensor {
    checkFunction(f, "map's argument");
    return Tensor.buildInBlocks('float64', this.shape, (block, first) => {
      readBlock(block, this, first);
      for (let i = 0; i < block.length; i++) {
        block[i] = checkNumber(f(block[i], first + i), "The result of map's function");
      }
    });
  }

  #gather(shape: readonly number[], strides: readonly number[], first: number): Tensor {
    if (this.role !== 'data') return new Tensor(this.dtype, shape, undefined, this.role);
    const width = BYTES[this.dtype];
    const source = this.bytes;
    const bytes = new Uint8Array(sizeOf(shape) * width);
    const index = shape.map(() => 0);
    for (let to = 0, from = first; to < bytes.length;) {
      for (let byte = 0; byte < width; byte++) bytes[to++] = source[from * width + byte];
      for (let axis = shape.length - 1; axis >= 0; axis--) {
        from += strides[axis];
        if (++index[axis] < shape[axis]) break;
        from -= strides[axis] * shape[axis];
        index[axis] = 0;
      }
    }
    return new Tensor(this.dtype, shape, bytes);
  }
}

/** @internal */
export function checkTensor(value: unknown, what: string): Tensor {
  if (value instanceof Tensor) return value;
  const isRun = typeof value === 'object' && value !== null && 'outputs' in value;
  const hint = isRun
    ? " Use the run's .output."
    : Array.isArray(value)
      ? " Make one with tensor(values, 'float32')."
      : '';
  throw new TypeError(`${what} must be a Tensor, but it is ${isRun ? 'a Run' : describe(value)}.${hint}`);
}

/** @internal The inputs of an element-wise `call`: one or more tensors of one size. */
export function checkInputTensors(inputs: unknown, call: string): Tensor[] {
  if (!Array.isArray(inputs) || inputs.length === 0) {
    throw new TypeError(`${call} takes an array of input tensors, such as [x], but got ${describe(inputs)}.`);
  }
  const tensors = Array.from(inputs, (input, i) => checkTensor(input, `${call}'s input ${i + 1}`));
  const other = tensors.find(({ size }) => size !== tensors[0].size);
  if (!other) return tensors;
  throw new RangeError(
    `${call} needs inputs of one size, but got shapes ${formatShape(tensors[0].shape)} and ${formatShape(other.shape)}.`,
  );
}
