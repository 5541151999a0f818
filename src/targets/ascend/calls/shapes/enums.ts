import { enumOf, type Enum } from '../../ascendc/enums.ts';

const TRANSPOSE_TYPES = [
  'TRANSPOSE_TYPE_NONE',
  'TRANSPOSE_NZ2ND_0213',
  'TRANSPOSE_NZ2NZ_0213',
  'TRANSPOSE_NZ2NZ_012_WITH_N',
  'TRANSPOSE_NZ2ND_012_WITH_N',
  'TRANSPOSE_NZ2ND_012_WITHOUT_N',
  'TRANSPOSE_NZ2NZ_012_WITHOUT_N',
  'TRANSPOSE_ND2ND_ONLY',
  'TRANSPOSE_ND_UB_GM',
  'TRANSPOSE_GRAD_ND_UB_GM',
  'TRANSPOSE_ND2ND_B16',
  'TRANSPOSE_NCHW2NHWC',
  'TRANSPOSE_NHWC2NCHW',
] as const;
export type TransposeType = (typeof TRANSPOSE_TYPES)[number];
/** What Transpose does. The last three are for TransposeParamsExt, and those with NZ and ND2ND_ONLY for the library's form. */
export const TransposeType: Enum<TransposeType> = enumOf(
  [...TRANSPOSE_TYPES],
  'TRANSPOSE_ND2ND_021 TRANSPOSE_ND2ND_102 TRANSPOSE_ND2ND_210 TRANSPOSE_ND2NZ_WITH_INTLV',
  'TransposeType',
);

export type CumSumAlgorithm = 'CUMSUM_ALGORITHM_LINEBYLINE' | 'CUMSUM_ALGORITHM_SKLANSKY';
/** The order of CumSum's additions. Only the 950 has Sklansky's, which is not modelled. */
export const CumSumAlgorithm: Enum<CumSumAlgorithm> = enumOf([
  'CUMSUM_ALGORITHM_LINEBYLINE',
  'CUMSUM_ALGORITHM_SKLANSKY',
]);

export type DataFormat = 'NCDHW' | 'NDC1HWC0' | 'FRACTAL_Z_3D';
/** The formats between which TransData converts. */
export const DataFormat: Enum<DataFormat> = enumOf(
  ['NCDHW', 'NDC1HWC0', 'FRACTAL_Z_3D'],
  'ND NZ NCHW NC1HWC0 NHWC',
  'DataFormat',
);
