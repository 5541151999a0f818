import { checkTensor, Tensor } from '../numeric/tensor.ts';

/** `f` on each element, in float64. It must depend on the value alone. */
export function eachElement(x: Tensor, name: string, f: (value: number) => number): Tensor {
  return checkTensor(x, `reference.${name}'s input`).mapPure(f);
}

/** `f` on each pair of elements, in float64. */
export function eachPair(a: Tensor, b: Tensor, name: string, f: (a: number, b: number) => number): Tensor {
  checkTensor(a, `reference.${name}'s first input`);
  checkTensor(b, `reference.${name}'s second input`);
  if (a.size !== b.size) {
    throw new RangeError(`reference.${name} needs inputs of one size, but they have ${a.size} and ${b.size} elements.`);
  }
  return a.mapPairs(b, f);
}

/** `f` on each row along the last axis, which it overwrites with its result. */
export function eachRow(x: Tensor, name: string, f: (row: Float64Array) => void): Tensor {
  const values = checkTensor(x, `reference.${name}'s input`).values();
  const length = x.shape.at(-1) ?? 1;
  for (let at = 0; at < values.length; at += length) f(values.subarray(at, at + length));
  return Tensor.buildInBlocks('float64', x.shape, (block, first) =>
    block.set(values.subarray(first, first + block.length)),
  );
}

/** The values of a tensor that has one for each column of `x`. */
export function perColumn(tensor: Tensor, what: string, x: Tensor): Float64Array {
  const columns = checkTensor(x, 'The input').shape.at(-1) ?? 1;
  if (checkTensor(tensor, what).size !== columns) {
    throw new RangeError(`${what} needs ${columns} values, one for each along the last axis, but has ${tensor.size}.`);
  }
  return tensor.values();
}

export function finite(value: unknown, what: string): number {
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  throw new TypeError(`${what} must be a finite number, but it is ${String(value)}.`);
}

/** A misspelt option would otherwise give the reference of another function, in silence. */
export function checkOptions(options: unknown, what: string, keys: readonly string[]): void {
  const given = typeof options === 'object' && options !== null ? Object.keys(options) : [String(options)];
  const unknown = given.find((key) => !keys.includes(key));
  if (unknown !== undefined) throw new TypeError(`${what} are an object with ${keys.join(', ')}, and not ${unknown}.`);
}

export const shapeText = (shape: readonly number[]): string => `[${shape.join(', ')}]`;
