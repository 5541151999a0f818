// The vendor's element types (ge::DataType), by the numbers of `headers/graph/c_types.h`.
import { typeInC } from '../../../compiler/c-types.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';

export interface DataType {
  readonly id: number;
  /** As messages say it. */
  readonly name: string;
  /** The type of the tensors that carry it. Absent for a type that is not modelled. */
  readonly dtype?: DType;
  /** What DTYPE_X stands for in a kernel. */
  readonly cpp?: string;
  readonly bits?: number;
}

const modelled = (id: number, dtype: DType, cpp: string = typeInC(dtype)): DataType => ({
  id,
  name: dtype,
  dtype,
  cpp,
  bits: 8 * BYTES[dtype],
});

/** Tensors have no bool type, so a bool travels as a byte. */
export const BOOL: DataType = { ...modelled(12, 'uint8', 'bool'), name: 'bool' };

export const UNDEFINED_TYPE: DataType = { id: 28, name: 'undefined' };

const TYPES: readonly DataType[] = [
  modelled(0, 'float32'),
  modelled(1, 'float16'),
  modelled(2, 'int8'),
  modelled(3, 'int32'),
  modelled(4, 'uint8'),
  modelled(6, 'int16'),
  modelled(7, 'uint16'),
  modelled(8, 'uint32'),
  modelled(9, 'int64'),
  modelled(10, 'uint64'),
  modelled(11, 'float64'),
  BOOL,
  modelled(27, 'bfloat16'),
  UNDEFINED_TYPE,
  { id: 16, name: 'complex64', bits: 64 },
  { id: 17, name: 'complex128', bits: 128 },
  { id: 29, name: 'int4', bits: 4 },
  { id: 30, name: 'uint1', bits: 1 },
  { id: 31, name: 'int2', bits: 2 },
  { id: 32, name: 'uint2', bits: 2 },
  { id: 33, name: 'complex32', bits: 32 },
  { id: 34, name: 'hifloat8', bits: 8 },
  { id: 35, name: 'float8_e5m2', bits: 8 },
  { id: 36, name: 'float8_e4m3fn', bits: 8 },
  { id: 37, name: 'float8_e8m0', bits: 8 },
  { id: 40, name: 'float4_e2m1', bits: 4 },
  { id: 41, name: 'float4_e1m2', bits: 4 },
];

export const dataTypeOf = (id: number): DataType => TYPES.find((type) => type.id === id) ?? { id, name: `type ${id}` };

/** As ge::GetSizeByDataType gives it: bytes, 1000 plus the bits for less than a byte, or -1 for no size. */
export function sizeOfType(id: number): number {
  const { bits } = dataTypeOf(id);
  if (bits === undefined) return -1;
  return bits < 8 ? 1000 + bits : bits / 8;
}
