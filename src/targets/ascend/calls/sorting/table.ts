// The table's entries for the calls that sort. Their C++ forms give results through references, or take tensors that
// point nowhere, so `headers/kernelscope/sorting.h` has most of them.
import { FLOATS, HALF } from '../../ascendc/table/chips.ts';
import { overload, type Entries, type Parameter } from '../../ascendc/table/entry.ts';
import { BOOLEAN, DTYPE, flags, LOCAL, NUMBER, optional, struct, T, TMP } from '../../ascendc/table/parameters.ts';

/** An argument in the middle that some modes do not use. */
const orUndefined = <V>(parameter: Parameter<V>): Parameter<V | undefined> => ({
  ...optional(parameter),
  type: `${parameter.type} | undefined`,
  isOptional: false,
});

const INSTRUCTION = { chips: { A2: FLOATS, 950: FLOATS, Kirin: FLOATS, '310B': FLOATS }, unlisted: ['Kirin' as const] };
const LIBRARY_CHIPS = { A2: FLOATS, 950: FLOATS, Kirin: FLOATS, '310P': FLOATS };
const LIBRARY = { chips: LIBRARY_CHIPS, unlisted: ['Kirin' as const] };
const BY_HAND = { templates: [] };

const UINT32S = { ...LOCAL, holds: ['uint32' as const] };
const INT32S = { ...LOCAL, holds: ['int32' as const] };
const LISTS = struct('MrgSortSrcList');
const REPEATS = { repeatTime: NUMBER };

const TOP_K_TENSORS = {
  dstValue: T,
  dstIndex: INT32S,
  src: T,
  srcIndex: orUndefined(INT32S),
  finish: orUndefined({ ...LOCAL, holds: ['uint8', 'int8'] }),
};
const TOP_K_REST = {
  k: NUMBER,
  info: struct('TopKInfo'),
  isLargest: optional(BOOLEAN),
  modes: optional(flags('TopKModes')),
};

export const SORTING_CALLS = {
  Sort32: { ...INSTRUCTION, overloads: [overload({ dst: T, src0: T, src1: UINT32S, ...REPEATS })] },
  MrgSort: {
    ...INSTRUCTION,
    ...BY_HAND,
    overloads: [
      overload({ dst: T, src: LISTS, params: struct('MrgSort4Info') }),
      overload(
        {
          dst: T,
          src: LISTS,
          elementCountList: struct('readonly number[]'),
          validBit: NUMBER,
          ...REPEATS,
          modes: optional(flags('MrgSortModes')),
        },
        { title: 'of the library', page: 'MrgSort-93', ...LIBRARY },
      ),
    ],
  },
  GetMrgSortResult: {
    chips: { A2: [], 950: [], Kirin: [], '310B': [], '310P': [] },
    unlisted: ['Kirin'],
    ...BY_HAND,
    overloads: [overload({}), overload({ list: NUMBER })],
  },
  Concat: { ...LIBRARY, ...BY_HAND, overloads: [overload({ src: T, tmp: orUndefined(T), ...REPEATS })] },
  Sort: {
    chips: LIBRARY_CHIPS,
    ...BY_HAND,
    overloads: [
      overload({ dst: T, concat: T, index: UINT32S, tmp: orUndefined(T), ...REPEATS, modes: flags('SortModes') }),
    ],
    unmodelled: {
      'with a SortConfig': { dst: LOCAL, src: LOCAL, count: NUMBER },
      'with a SortConfig and three tensors': { dst: LOCAL, dstIndex: LOCAL, src: LOCAL, count: NUMBER },
    },
  },
  Extract: { ...LIBRARY, overloads: [overload({ dstValue: T, dstIndex: UINT32S, sorted: T, ...REPEATS })] },
  GetSortLen: { ...LIBRARY, ...BY_HAND, overloads: [overload({ dtype: DTYPE, elemCount: NUMBER })] },
  GetSortOffset: { ...LIBRARY, ...BY_HAND, overloads: [overload({ dtype: DTYPE, elemOffset: NUMBER })] },
  TopK: {
    chips: { ...LIBRARY_CHIPS, Kirin: HALF },
    ...BY_HAND,
    unmodelledFlags: ['config'],
    overloads: [
      overload({ ...TOP_K_TENSORS, sharedTmpBuffer: TMP, ...TOP_K_REST }),
      overload({ ...TOP_K_TENSORS, ...TOP_K_REST }),
    ],
  },
} as const satisfies Entries;
