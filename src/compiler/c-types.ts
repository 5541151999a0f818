import type { DType } from '../numeric/dtype.ts';

const FLOATS: Partial<Record<DType, string>> = { float16: 'half', float32: 'float', float64: 'double' };

/** As Ascend C and the DSP's C spell it. */
export const typeInC = (dtype: DType): string => FLOATS[dtype] ?? `${dtype}_t`;
