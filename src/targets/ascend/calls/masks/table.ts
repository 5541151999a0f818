// The table's entries for the mask registers, and the calls that read and set other registers of the vector unit.
import { DTYPES, type DType } from '../../../../numeric/dtype.ts';
import { aiCores, FLOATS, INT16S, INT32S, INTEGERS } from '../../ascendc/table/chips.ts';
import { overload, type Entries, type Parameter } from '../../ascendc/table/entry.ts';
import { COUNT, DTYPE, flags, LOCAL, MASK, NUMBER, optional, struct, T } from '../../ascendc/table/parameters.ts';
import { MASK_OPTIONS } from '../../ascendc/table/vector-call.ts';

const WORD: Parameter<number | bigint> = {
  type: 'number | bigint',
  matches: (value) => typeof value === 'number' || typeof value === 'bigint',
};
const ANY_TYPE = { dtype: { ...DTYPE, letter: undefined } };
const MASK_MODE = { modes: optional(flags('{ mode?: MaskMode }')) };

const setsMode = { overloads: [overload({})], chips: aiCores([], { 910: false }), templates: [''] };
const COMPARE_REGISTER = { A2: [], 950: [], '310P': [] };

const readsRegister = { overloads: [overload({ dtype: DTYPE })], templates: [] };
const sum = { ...readsRegister, page: 'GetReduceRepeatSumSpr(ISASI)', chips: { A2: FLOATS, 950: FLOATS } };
const extreme = { ...readsRegister, page: 'GetReduceRepeatMaxMinSpr(ISASI)', chips: { A2: FLOATS, '310P': FLOATS } };

const COPIED: DType[] = [...FLOATS, ...INT16S, ...INT32S];
const WITH_BFLOAT: DType[] = [...COPIED, 'bfloat16'];

export const MASKS_CALLS = {
  SetMaskCount: setsMode,
  SetMaskNorm: setsMode,
  ResetMask: { ...setsMode, unlisted: ['Kirin'] },
  SetVectorMask: {
    overloads: [
      overload({ ...ANY_TYPE, maskHigh: WORD, maskLow: WORD, ...MASK_MODE }),
      overload({ ...ANY_TYPE, len: NUMBER, ...MASK_MODE }),
    ],
    chips: aiCores([]),
    templates: [],
  },
  GetCmpMask: { page: 'GetCmpMask(ISASI)', overloads: [overload({ dst: LOCAL })], chips: COMPARE_REGISTER },
  SetCmpMask: { page: 'SetCmpMask(ISASI)', overloads: [overload({ src: LOCAL })], chips: COMPARE_REGISTER },
  GetReduceRepeatSumSpr: sum,
  GetAccVal: sum,
  GetReduceRepeatMaxMinSpr: extreme,
  GetReduceMaxMinCount: extreme,
  SetPadValue: {
    page: 'SetPadValue(ISASI)',
    overloads: [overload({ dtype: DTYPE, paddingValue: NUMBER })],
    chips: { A2: DTYPES, 950: DTYPES },
    templates: [],
  },
  Copy: {
    page: 'Copy（UBToUB掩码式高维数据搬运）',
    overloads: [
      overload({ dst: T, src: T, mask: MASK, repeatTime: NUMBER, params: struct('CopyRepeatParams'), ...MASK_OPTIONS }),
      overload(
        { dst: T, src: T, ...COUNT },
        {
          title: 'with a count',
          page: 'Copy（UBToUB连续数据搬运）',
          chips: { 950: [...FLOATS, 'bfloat16', ...INTEGERS] },
        },
      ),
    ],
    chips: { A2: WITH_BFLOAT, 950: WITH_BFLOAT, Kirin: COPIED, '310B': WITH_BFLOAT },
  },
} as const satisfies Entries;
