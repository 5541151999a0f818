// What the Get…TmpSize functions answer: the temporary space that the simulator's own library calls need. A test runs
// each call with these sizes, so that the two stay in step.
import { fault } from '../../../machine/fault.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../cost.ts';

const FLOAT = 4;

/** Bytes for each element of half and of float, in the mode and on the device that need most. */
const BYTES_PER_ELEMENT = {
  Axpy: [8, 4],
  Erf: [16, 12],
  Exp: [16, 12],
  GeGLU: [12, 4],
  Gelu: [16, 12],
  Sigmoid: [12, 8],
  Silu: [0, 0],
  SwiGLU: [12, 4],
  Swish: [0, 0],
  Tanh: [12, 8],
} as const;

/** The calls that work row by row, each with the number of its weights, such as gamma. */
const WEIGHTS = { SoftMax: 0, RmsNorm: 1, LayerNorm: 2 } as const;

export type ElementwiseCall = keyof typeof BYTES_PER_ELEMENT;
export type LibraryCall = ElementwiseCall | keyof typeof WEIGHTS;

function isHalf(call: LibraryCall, typeSize: number): boolean {
  if (typeSize === 2 || typeSize === FLOAT) return typeSize === 2;
  throw fault('invalid-value', `${call} takes half or float, so typeSize must be 2 or 4, but it is ${typeSize}.`);
}

const bytesPerElement = (call: ElementwiseCall, typeSize: number): number =>
  BYTES_PER_ELEMENT[call][isHalf(call, typeSize) ? 0 : 1];

/** How many times the size of its input a call needs. */
export const temporaryFactor = (call: ElementwiseCall, typeSize: number): number =>
  bytesPerElement(call, typeSize) / typeSize;

/** With the most, a call takes its data in one chunk. With the least, it takes one repeat of floats or one row. */
export function temporaryBytes(
  call: LibraryCall,
  which: 'most' | 'least',
  count: number,
  rowLength: number,
  typeSize: number,
): number {
  if (call !== 'SoftMax' && call !== 'RmsNorm' && call !== 'LayerNorm') {
    const least = REPEAT_BYTES / FLOAT;
    return bytesPerElement(call, typeSize) * (which === 'least' ? least : roundUp(Math.max(count, 1), least));
  }
  const widens = isHalf(call, typeSize);
  const rows = which === 'least' || count <= 0 ? 1 : count / rowLength;
  const rowBytes = roundUp(rowLength * FLOAT, BLOCK_BYTES);
  const fixedBytes = (widens ? WEIGHTS[call] * rowBytes : 0) + 2 * BLOCK_BYTES;
  return roundUp(fixedBytes + rows * ((widens ? 3 : 2) * rowBytes + BLOCK_BYTES + 2 * FLOAT), BLOCK_BYTES);
}

/** ReduceSum first folds the reduced axis onto the largest power of two below its length. */
export function reductionBytes(alongRows: boolean, height: number, length: number, typeSize: number): number {
  const folded = (count: number): number => 2 ** Math.ceil(Math.log2(count) - 1);
  if (alongRows) return length * typeSize > REPEAT_BYTES ? height * folded(length) * typeSize : 0;
  return height > 1 ? folded(height) * roundUp(length * typeSize, BLOCK_BYTES) : 0;
}
