// The table's entries for the cube unit. They list only the chips whose cube is modelled.
import { DTYPES, type DType } from '../../../../numeric/dtype.ts';
import { FmatrixMode, HF32Mode, HF32TransMode } from '../enums.ts';
import { LocalTensor } from '../local-tensor.ts';
import { FLOATS, INT16S, INT32S, INT8S } from './chips.ts';
import { overload, type ByChip, type Entry, type Overload, type Parameter, type Support } from './entry.ts';
import {
  BOOLEAN,
  COUNT,
  DTYPE,
  flags,
  GLOBAL,
  GLOBAL_T,
  LOCAL,
  memberOf,
  NUMBER,
  optional,
  otherThan,
  struct,
  structLike,
  T,
} from './parameters.ts';

const both = (types: readonly DType[] = []): ByChip => ({ A2: types, 950: types });

/** int4 passes as the int8 that holds it. */
const FACTORS: readonly DType[] = [...FLOATS, 'bfloat16', 'int8'];
const LOADED: readonly DType[] = [...FLOATS, 'bfloat16', ...INT8S, ...INT32S];
const SUMS: Parameter<LocalTensor> = { ...LOCAL, holds: ['float32', 'int32'] };

export const IN_L1: Parameter<LocalTensor> = {
  ...LOCAL,
  matches: (value): value is LocalTensor => LocalTensor.is(value) && value.space === 'L1',
};
const DN_TO_NZ = structLike('Dn2NzParams', ['dnNum', 'srcDnMatrixStride']);
const ND_TO_NZ = otherThan(
  structLike(
    'Nd2NzParams | readonly number[]',
    ['ndNum', 'nValue', 'dValue', 'srcDValue', 'dstNzC0Stride', 'dstNzNStride'],
    ({ length }) => length === 8,
  ),
  DN_TO_NZ,
);
const OUT_OF_L0C = structLike('DataCopyCO12DstParams', ['nSize', 'mSize']);

/** DataCopy's usual struct is any that is none of the cube's. */
export const ROWS = { params: otherThan(struct('DataCopyParams | readonly number[]'), ND_TO_NZ, DN_TO_NZ, OUT_OF_L0C) };
const FROM_L1 = { title: 'from L1', page: 'DataCopy（L1ToBiasTable-Buffer数据搬运）', chips: both(DTYPES) };
const FROM_L0C = { title: 'from L0C', page: 'DataCopy（L0C到GM数据搬运）', chips: both() };

/** The forms of DataCopy that only the cube has. */
export const CUBE_COPIES = [
  overload({ dst: LOCAL, src: IN_L1, ...COUNT }, FROM_L1),
  overload({ dst: LOCAL, src: IN_L1, ...ROWS }, FROM_L1),
  overload(
    { dst: T, src: GLOBAL_T, nd2nzParams: ND_TO_NZ },
    { title: 'from ND to NZ', page: 'DataCopy（GMToL1随路转换-ND2NZ搬运）', chips: both(DTYPES), isCube: true },
  ),
  overload(
    { dst: T, src: GLOBAL_T, dn2nzParams: DN_TO_NZ },
    { title: 'from DN to NZ', page: 'DataCopy（GMToL1随路转换-DN2NZ搬运）', chips: { 950: DTYPES }, isCube: true },
  ),
  overload({ dst: LOCAL, src: SUMS, intriParams: OUT_OF_L0C }, FROM_L0C),
  overload({ dst: GLOBAL, src: SUMS, intriParams: OUT_OF_L0C }, FROM_L0C),
] as const;

const isImageList = (list: readonly unknown[]): boolean => Array.isArray(list[0]);
const PACKED_IMAGE = structLike('LoadData3DParamsV2Pro', ['extConfig', 'filterConfig']);
const IMAGE = structLike('LoadData3DParamsV2 | BraceList', ['channelSize', 'kExtension', 'mExtension'], isImageList);
const BLOCK = structLike('LoadData2DParamsV2 | BraceList', ['mStep', 'kStep'], ({ length }) => length === 8);
const FRACTALS = { params: otherThan(struct('LoadData2DParams | BraceList'), BLOCK, IMAGE, PACKED_IMAGE) };
const LOAD = { dst: T, src: T };
const LOAD_IMAGE = { ...LOAD, image: otherThan(IMAGE, PACKED_IMAGE), config: optional(flags('IsResetLoad3dConfig')) };
const BY_BLOCK = { title: 'with LoadData2DParamsV2', page: 'LoadData_2D_V2', chips: { 950: LOADED }, isCube: true };
const BY_IMAGE = { title: 'from image to columns', page: 'LoadData_3D', chips: both(LOADED), isCube: true };

const MMAD = { params: struct('MmadParams | BraceList') };
const FIXPIPE = {
  params: struct('FixpipeParamsV220 | FixpipeParamsArch3510 | BraceList'),
  config: optional(flags('FixpipeConfig')),
};
const SCALES: Parameter<LocalTensor> = { ...LOCAL, holds: ['uint64'] };

const fill = {
  page: 'Fill',
  overloads: [overload({ dst: T, params: struct('InitConstValueParams | BraceList') })],
  chips: both([...FLOATS, 'bfloat16', ...INT16S, ...INT32S]),
  isCube: true,
};

/** A call that only sets a register. */
const setting = <const O extends readonly Overload[]>(...overloads: O): Support & { overloads: O } => ({
  overloads,
  chips: both(),
  isCube: true,
});
const direction = { ...setting(overload({})), page: 'SetMMColumnMajor-SetMMRowMajor' };
const repeat = setting(overload({ params: struct('LoadDataRepeatParam | BraceList') }));
const WORD: Parameter<number | bigint> = {
  type: 'number | bigint',
  matches: (value) => typeof value === 'number' || typeof value === 'bigint',
};
const PAD_LIST: Parameter<readonly number[]> = { type: 'readonly number[]', matches: Array.isArray };

export const CUBE_CALLS = {
  LoadData: {
    page: 'LoadData_2D',
    overloads: [
      overload({ ...LOAD, ...FRACTALS }),
      overload({ dst: T, src: GLOBAL_T, ...FRACTALS }),
      overload({ ...LOAD, fractals: BLOCK }, BY_BLOCK),
      overload({ dst: T, src: GLOBAL_T, fractals: BLOCK }, BY_BLOCK),
      overload(LOAD_IMAGE, BY_IMAGE),
      overload({ ...LOAD, packedImage: PACKED_IMAGE }, BY_IMAGE),
    ],
    chips: both([...LOADED, ...INT16S]),
    isCube: true,
  },
  LoadDataWithStride: { overloads: [overload(LOAD_IMAGE)], chips: { 950: LOADED }, isCube: true },
  LoadDataWithTranspose: {
    overloads: [overload({ ...LOAD, params: struct('LoadData2dTransposeParams | BraceList') })],
    chips: both(LOADED),
    isCube: true,
  },
  LoadDataWithSparse: {
    overloads: [overload({ ...LOAD, indices: { ...LOCAL, holds: ['uint8'] }, ...FRACTALS })],
    chips: { A2: ['int8'] },
    isCube: true,
  },
  Fill: fill,
  InitConstValue: fill,
  Mmad: {
    overloads: [overload({ c: SUMS, a: T, b: T, ...MMAD }), overload({ c: SUMS, a: T, b: T, bias: SUMS, ...MMAD })],
    chips: both(FACTORS),
    isCube: true,
  },
  MmadWithSparse: { overloads: [overload({ c: SUMS, a: T, b: T, ...MMAD })], chips: { A2: ['int8'] }, isCube: true },
  Fixpipe: {
    page: 'Fixpipe（L0C到GM数据搬运）',
    overloads: [
      overload({ dst: GLOBAL, src: SUMS, ...FIXPIPE }),
      overload({ dst: LOCAL, src: SUMS, ...FIXPIPE }),
      overload({ dst: GLOBAL, src: SUMS, scales: SCALES, ...FIXPIPE }),
      overload({ dst: LOCAL, src: SUMS, scales: SCALES, ...FIXPIPE }),
    ],
    chips: both(),
    isCube: true,
  },

  SetFmatrix: setting(
    overload({ l1H: NUMBER, l1W: NUMBER, padList: PAD_LIST, mode: memberOf('FmatrixMode', FmatrixMode) }),
  ),
  SetLoadDataBoundary: { ...setting(overload({ bytes: NUMBER })), chips: { A2: [] } },
  SetLoadDataRepeat: repeat,
  SetLoadDataRepeatWithStride: { ...repeat, chips: { 950: [] } },
  SetLoadDataPaddingValue: {
    ...setting(overload({ value: NUMBER }), overload({ dtype: DTYPE, value: NUMBER })),
    chips: both([...LOADED, ...INT16S]),
  },
  SetHF32Mode: setting(overload({ mode: memberOf('HF32Mode', HF32Mode) }), overload({ isOn: BOOLEAN })),
  SetHF32TransMode: setting(
    overload({ mode: memberOf('HF32TransMode', HF32TransMode) }),
    overload({ tiesToZero: BOOLEAN }),
  ),
  SetMMRowMajor: direction,
  SetMMColumnMajor: direction,
  SetMMLayoutTransform: { ...direction, overloads: [overload({ isRowMajor: BOOLEAN })] },
  SetFixpipePreQuantFlag: setting(overload({ deqScalar: WORD })),
  SetFixpipeNz2ndFlag: setting(overload({ ndNum: NUMBER, srcNdStride: NUMBER, dstNdStride: NUMBER })),
  SetFixPipeConfig: setting(overload({ scales: LOCAL, isUnitFlag: optional(BOOLEAN) })),
} as const satisfies Record<string, Entry>;
