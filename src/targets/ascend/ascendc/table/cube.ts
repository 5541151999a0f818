// The table's entries for the cube unit. They list only the chips whose cube is modelled.
import { DTYPES, type DType } from '../../../../numeric/dtype.ts';
import { LocalTensor } from '../local-tensor.ts';
import { FLOATS, INT32S, INT8S } from './chips.ts';
import { overload, type ByChip, type Entry, type Parameter } from './entry.ts';
import { COUNT, flags, GLOBAL, GLOBAL_T, LOCAL, optional, otherThan, struct, structLike, T } from './parameters.ts';

const both = (types: readonly DType[] = []): ByChip => ({ A2: types, 950: types });

/** int4 passes as the int8 that holds it. */
const FACTORS: readonly DType[] = [...FLOATS, 'bfloat16', 'int8'];
const LOADED: readonly DType[] = [...FLOATS, 'bfloat16', ...INT8S, ...INT32S];
const SUMS: Parameter<LocalTensor> = { ...LOCAL, holds: ['float32', 'int32'] };

export const IN_L1: Parameter<LocalTensor> = {
  ...LOCAL,
  matches: (value): value is LocalTensor => LocalTensor.is(value) && value.space === 'L1',
};
export const ND_TO_NZ = structLike(
  'Nd2NzParams | readonly number[]',
  ['ndNum', 'nValue', 'dValue', 'srcDValue', 'dstNzC0Stride', 'dstNzNStride'],
  ({ length }) => length === 8,
);
export const OUT_OF_L0C = structLike('DataCopyCO12DstParams', ['nSize', 'mSize']);

const ROWS = { params: otherThan(struct('DataCopyParams | readonly number[]'), ND_TO_NZ, OUT_OF_L0C) };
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
  overload({ dst: LOCAL, src: SUMS, intriParams: OUT_OF_L0C }, FROM_L0C),
  overload({ dst: GLOBAL, src: SUMS, intriParams: OUT_OF_L0C }, FROM_L0C),
] as const;

const LOAD_2D = { params: struct('LoadData2DParams | BraceList') };
const MMAD = { params: struct('MmadParams | BraceList') };
const FIXPIPE = { params: struct('FixpipeParamsV220 | BraceList'), config: optional(flags('FixpipeConfig')) };

export const CUBE_CALLS = {
  LoadData: {
    page: 'LoadData_2D',
    overloads: [overload({ dst: T, src: T, ...LOAD_2D }), overload({ dst: T, src: GLOBAL_T, ...LOAD_2D })],
    chips: both(LOADED),
    isCube: true,
  },
  Mmad: {
    overloads: [overload({ c: SUMS, a: T, b: T, ...MMAD }), overload({ c: SUMS, a: T, b: T, bias: SUMS, ...MMAD })],
    chips: both(FACTORS),
    isCube: true,
  },
  Fixpipe: {
    page: 'Fixpipe（L0C到GM数据搬运）',
    overloads: [
      overload({ dst: GLOBAL, src: SUMS, ...FIXPIPE }),
      overload({ dst: LOCAL, src: SUMS, ...FIXPIPE }),
      overload({ dst: GLOBAL, src: SUMS, scales: { ...LOCAL, holds: ['uint64'] }, ...FIXPIPE }),
      overload({ dst: LOCAL, src: SUMS, scales: { ...LOCAL, holds: ['uint64'] }, ...FIXPIPE }),
    ],
    chips: both(),
    isCube: true,
  },
} as const satisfies Record<string, Entry>;
