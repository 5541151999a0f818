// The table's entries for the calls that reduce along an axis, or change a shape.
import { aiCores, FLOATS, INT16S, INT32S, INT8S } from '../../ascendc/table/chips.ts';
import { overload, type Entries, type Parameter } from '../../ascendc/table/entry.ts';
import {
  DTYPE,
  flags,
  inCpp,
  LOCAL,
  memberOf,
  NUMBER,
  optional,
  struct,
  T,
  TMP,
  withAndWithoutTmp,
} from '../../ascendc/table/parameters.ts';
import { alongAxis } from '../../ascendc/table/reductions.ts';
import { TransposeType } from './enums.ts';

const FLOAT = ['float32'] as const;
const LOGICAL = ['uint8', 'float32'] as const;
const UP_TO_32_BITS = [...INT8S, ...INT16S, ...INT32S, ...FLOATS, 'bfloat16'] as const;
const BYTES_AND_FLOATS = [...INT8S, ...FLOATS];

const DST_SRC = { dst: T, src: T };

const shape = (name: string): ReturnType<typeof struct> =>
  inCpp(struct('readonly number[]'), `const uint32_t* ${name}`, `__ks::firstOf<dim>(${name})`);
const SHAPES = { ...DST_SRC, dstShape: shape('dstShape'), srcShape: shape('srcShape') };

const broadcast = {
  page: 'Broadcast',
  chips: { A2: BYTES_AND_FLOATS, 950: UP_TO_32_BITS, Kirin: BYTES_AND_FLOATS, '310P': BYTES_AND_FLOATS },
  // The vendor's code only moves the elements, and refuses other types only when it runs on a CPU.
  tolerated: { A2: UP_TO_32_BITS, Kirin: UP_TO_32_BITS },
  templates: ['typename T, int32_t dim, int32_t axis, bool isReuseSource = false'],
  overloads: withAndWithoutTmp(SHAPES, { modes: optional(flags('BroadcastModes')) }),
} as const;

const MEAN_MODES = inCpp(optional(flags('MeanModes')), '', '__ks::recordOf("accType", __ks::dtypeOf<accType>())');

const WORDS = [...FLOATS, ...INT16S, ...INT32S];
const WORDS_AND_BYTES = [...WORDS, ...INT8S];
const SIXTEEN_BITS = [...INT16S, 'float16'] as const;
const WITH_BFLOAT = [...SIXTEEN_BITS, 'bfloat16'] as const;
const OF_LIBRARY = { A2: WORDS, 950: WORDS, '310P': WORDS };

const SCENE = {
  transposeType: memberOf('TransposeType', TransposeType),
  tiling: inCpp(
    struct('TransposeTiling'),
    'const tiling::ConfusionTransposeTiling& tiling',
    '__ks::Scene(transposeType, tiling).__fields()',
  ),
};
const IMAGES = {
  title: 'with TransposeParamsExt',
  chips: {
    A2: WORDS_AND_BYTES,
    950: UP_TO_32_BITS,
    Kirin: WORDS_AND_BYTES,
    '310B': INT16S.slice(1),
    '310P': WORDS_AND_BYTES,
  },
};

const listOf = <V>(type: string, item: Parameter<V>): Parameter<readonly V[]> => ({
  type: `readonly ${type}[]`,
  matches: (value): value is readonly V[] => Array.isArray(value) && value.every((each) => item.matches(each)),
});
const [TENSORS, ADDRESSES] = [listOf('LocalTensor', LOCAL), listOf('number', NUMBER)];
const IN_TENSOR = { ...LOCAL, holds: ['uint64'] } as const;
const LIST_PARAMS = { params: struct('TransDataTo5HDParams') };

export const SHAPES_CALLS = {
  Transpose: {
    chips: aiCores(SIXTEEN_BITS),
    tolerated: aiCores(WITH_BFLOAT),
    overloads: [
      overload(DST_SRC),
      overload(
        {
          ...DST_SRC,
          sharedTmpBuffer: TMP,
          params: inCpp(struct('TransposeParamsExt'), 'const TransposeParamsExt& params', 'params.__fields()'),
        },
        IMAGES,
      ),
      ...withAndWithoutTmp(DST_SRC, SCENE, { title: 'of the library', page: 'Transpose-96', chips: OF_LIBRARY }),
    ],
  },
  ConfusionTranspose: { page: 'Transpose-96', chips: OF_LIBRARY, overloads: withAndWithoutTmp(DST_SRC, SCENE) },
  TransDataTo5HD: {
    chips: aiCores(WORDS_AND_BYTES, { 950: UP_TO_32_BITS, 910: [...SIXTEEN_BITS, ...INT8S] }),
    templates: [],
    overloads: [
      overload({ dstList: TENSORS, srcList: TENSORS, ...LIST_PARAMS }),
      overload({ dtype: DTYPE, dstList: ADDRESSES, srcList: ADDRESSES, ...LIST_PARAMS }),
      overload({ dtype: DTYPE, dstList: IN_TENSOR, srcList: IN_TENSOR, ...LIST_PARAMS }),
    ],
  },
  TransData: {
    chips: { A2: WITH_BFLOAT, 950: WITH_BFLOAT },
    templates: ['const TransDataConfig& config, typename T = void, typename U, typename S'],
    overloads: withAndWithoutTmp(DST_SRC, {
      params: inCpp(
        struct('TransDataParams'),
        'const TransDataParams<U, S>& params',
        '__ks::listOf(params.srcLayout.shape, params.dstLayout.shape)',
      ),
      modes: inCpp(flags('TransDataConfig'), '', 'config.__fields()'),
    }),
  },
  Pad: {
    chips: OF_LIBRARY,
    overloads: withAndWithoutTmp(
      { ...DST_SRC, params: struct('PadParams') },
      {
        tiling: inCpp(
          struct('PadTiling'),
          'const tiling::PadTiling& tiling',
          '__ks::listOf(tiling.srcHeight, tiling.srcWidth, tiling.srcOriWidth, 1024 * tiling.tmpBuffer1BlockNum)',
        ),
      },
    ),
  },
  UnPad: {
    chips: OF_LIBRARY,
    overloads: withAndWithoutTmp(
      { ...DST_SRC, params: struct('UnPadParams') },
      {
        tiling: inCpp(
          struct('UnPadTiling'),
          'const tiling::UnPadTiling& tiling',
          '__ks::listOf(tiling.srcHeight, tiling.srcWidth)',
        ),
      },
    ),
  },
  CumSum: {
    chips: { A2: FLOATS, 950: FLOATS, '310P': FLOATS },
    templates: ['typename T, const CumSumConfig& config = defaultCumSumConfig'],
    overloads: withAndWithoutTmp(
      { dst: T, lastRow: T, src: T },
      {
        info: inCpp(struct('CumSumInfo'), 'const CumSumInfo& info', '__ks::listOf(info.outter, info.inner)'),
        modes: inCpp(optional(flags('CumSumConfig')), '', 'config.__fields()'),
      },
    ),
  },
  Broadcast: broadcast,
  BroadCast: broadcast,
  Sum: {
    chips: { A2: FLOATS, 950: FLOATS, Kirin: FLOATS, '310P': FLOATS },
    templates: ['typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false'],
    overloads: withAndWithoutTmp(DST_SRC, { params: struct('SumParams') }),
  },
  Mean: {
    chips: { A2: FLOATS, 950: FLOATS, '310P': FLOATS },
    templates: [
      'typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1',
    ],
    overloads: withAndWithoutTmp(DST_SRC, { params: struct('MeanParams'), modes: MEAN_MODES }),
  },
  ReduceMean: { chips: { A2: FLOAT, 950: FLOAT }, overloads: alongAxis() },
  ReduceProd: { chips: { A2: FLOAT, 950: FLOAT }, overloads: alongAxis() },
  ReduceAny: { chips: { A2: LOGICAL, 950: LOGICAL }, overloads: alongAxis() },
  ReduceAll: { chips: { A2: LOGICAL, 950: LOGICAL }, overloads: alongAxis() },
  ReduceXorSum: {
    chips: { A2: ['int16'], 950: ['int16'], '310P': ['int16'] },
    templates: ['typename T, bool isReuseSource = false'],
    overloads: withAndWithoutTmp(
      { dst: T, src0: T, src1: T },
      { count: NUMBER, modes: optional(flags('ReduceModes')) },
    ),
  },
} as const satisfies Entries;
