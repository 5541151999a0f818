// The types that a tensor on the device may have. The host has no 4-bit tensors, so those come and go as int8.
import { checkDType, DTYPES, type DType } from '../../../numeric/dtype.ts';

/** A tensor's type inside a kernel. 'int4' is for the cube: two share a byte, with the even one in its low half. */
export type TensorType = DType | 'int4';

const TYPES = new Set<unknown>([...DTYPES, 'int4']);

/** @internal */
export const checkTensorType = (value: unknown): TensorType =>
  TYPES.has(value) ? (value as TensorType) : checkDType(value);

/** @internal The type of the bytes that hold it. */
export const storageOf = (type: TensorType): DType => (type === 'int4' ? 'int8' : type);
