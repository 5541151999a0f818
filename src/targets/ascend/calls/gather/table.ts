// The table's entries for the calls that make indices, and that pick elements by index or by pattern.
import type { DType } from '../../../../numeric/dtype.ts';
import { FLOATS, INT16S, INT32S, INT64S, INT8S, masked } from '../../ascendc/table/chips.ts';
import { overload, type ByChip, type Entries, type Overload } from '../../ascendc/table/entry.ts';
import { BOOLEAN, COUNT, inCpp, LOCAL, MASK, NUMBER, struct, T } from '../../ascendc/table/parameters.ts';

const USUAL: readonly DType[] = [...FLOATS, ...INT16S, ...INT32S];
const ON_A2: readonly DType[] = [...USUAL, 'bfloat16'];
const ON_950: readonly DType[] = [...ON_A2, ...INT8S, ...INT64S];
const SIGNED: readonly DType[] = [...FLOATS, 'int16', 'int32'];

const KIRIN_UNLISTED = { unlisted: ['Kirin' as const] };
const OFFSETS = { ...LOCAL, holds: ['uint32' as const] };
const REPEATS = { mask: MASK, repeatTime: NUMBER };
const FIRST_VALUE = { dst: T, firstValue: inCpp(NUMBER, '__ks::Scalar firstValue', 'firstValue') };
const withMask = (chips: ByChip): Overload['support'] => ({ title: 'with a mask', chips: masked(chips) });

const INDEX_CHIPS: ByChip = {
  A2: SIGNED,
  950: [...SIGNED, 'int8', 'int64'],
  Kirin: SIGNED,
  '310B': SIGNED,
  '310P': SIGNED,
};
const GATHER_CHIPS: ByChip = { A2: ON_A2, 950: ON_950, Kirin: USUAL, '310B': [...USUAL, ...INT8S], '310P': USUAL };
const SCATTER_CHIPS: ByChip = {
  950: ON_950,
  Kirin: USUAL,
  '310B': [...USUAL, ...INT8S],
  '310P': [...FLOATS, 'uint16', 'uint32'],
};

const GATHER = { dst: T, src: T, srcOffset: OFFSETS, srcBaseAddr: NUMBER };
const SCATTER = { dst: T, src: T, dstOffset: OFFSETS, dstBaseAddr: NUMBER };
const AFTER_PATTERN = { reduceMode: BOOLEAN, mask: NUMBER, params: struct('GatherMaskParams') };

const arange = {
  page: 'Arange-94',
  chips: { A2: SIGNED, 950: [...SIGNED, 'int64' as const], Kirin: SIGNED, '310P': SIGNED },
  ...KIRIN_UNLISTED,
  overloads: [overload({ ...FIRST_VALUE, diffValue: inCpp(NUMBER, '__ks::Scalar diffValue', 'diffValue'), ...COUNT })],
};

export const GATHER_CALLS = {
  CreateVecIndex: {
    chips: INDEX_CHIPS,
    ...KIRIN_UNLISTED,
    overloads: [
      overload({ ...FIRST_VALUE, ...REPEATS, dstBlkStride: NUMBER, dstRepStride: NUMBER }, withMask(INDEX_CHIPS)),
      overload({ ...FIRST_VALUE, ...COUNT }),
    ],
  },
  Arange: arange,
  ArithProgression: arange,
  Gather: {
    chips: GATHER_CHIPS,
    ...KIRIN_UNLISTED,
    overloads: [
      overload({ ...GATHER, ...REPEATS, dstRepStride: NUMBER }, withMask(GATHER_CHIPS)),
      overload({ ...GATHER, ...COUNT }),
    ],
  },
  Gatherb: {
    page: 'Gatherb(ISASI)',
    chips: { A2: ['uint16', 'uint32'], 950: ON_950, Kirin: USUAL, '310B': [...ON_A2, ...INT8S, 'int64'] },
    ...KIRIN_UNLISTED,
    overloads: [
      overload({ dst: T, src: T, offset: OFFSETS, repeatTime: NUMBER, params: struct('GatherRepeatParams') }),
    ],
  },
  GatherMask: {
    chips: { A2: ON_A2, 950: [...ON_A2, ...INT8S], Kirin: USUAL, '310B': USUAL, '310P': USUAL },
    ...KIRIN_UNLISTED,
    templates: [],
    overloads: [
      overload({ dst: T, src0: T, src1Pattern: LOCAL, ...AFTER_PATTERN }),
      overload({ dst: T, src0: T, src1Pattern: NUMBER, ...AFTER_PATTERN }),
    ],
  },
  Scatter: {
    page: 'Scatter(ISASI)',
    chips: SCATTER_CHIPS,
    ...KIRIN_UNLISTED,
    instead: 'or Gather with the inverse offsets, or a loop of GetValue and SetValue',
    overloads: [
      overload({ ...SCATTER, ...REPEATS, srcRepStride: NUMBER }, withMask(SCATTER_CHIPS)),
      overload({ ...SCATTER, ...COUNT }),
    ],
  },
} as const satisfies Entries;
