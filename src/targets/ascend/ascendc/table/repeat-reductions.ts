// The table's entries for the reductions inside each repeat.
import type { DType } from '../../../../numeric/dtype.ts';
import { ReduceOrder, ReduceType } from '../enums.ts';
import { aiCores, everyChip, FLOATS, HALF, INT16S, INT32S } from './chips.ts';
import { overload, type Entries, type Entry, type Overload, type Parameters, type Support } from './entry.ts';
import { MASK, memberOf, NUMBER, optional, T, U } from './parameters.ts';
import { MASK_OPTIONS } from './vector-call.ts';

const reducing = (on950: readonly DType[], page: string): Support => ({
  chips: aiCores(FLOATS, { 950: on950, 910: HALF }),
  tolerated: everyChip(FLOATS),
  page,
});

type Forms<P extends Parameters> = Pick<Entry, 'toleratesExtra'> & {
  overloads: [Overload<P & typeof MASK_OPTIONS>];
  toleratedForms: [Overload<P>];
};

/** Surplus arguments are a finding, even in the place of the options. */
const forms = <P extends Parameters>(parameters: P): Forms<P> => ({
  overloads: [overload({ ...parameters, ...MASK_OPTIONS })],
  toleratedForms: [overload(parameters)],
  toleratesExtra: true,
});

const STRIDES = { dstRepStride: NUMBER, srcBlkStride: NUMBER, srcRepStride: NUMBER };
const MASK_FIRST = { dst: T, src: U, mask: MASK, repeatTime: NUMBER, ...STRIDES };
const REPEATS_FIRST = { dst: T, src: T, repeatTime: NUMBER, mask: MASK, ...STRIDES };
const ORDER = { order: optional(memberOf('ReduceOrder', ReduceOrder)) };
const TYPE = { type: memberOf('ReduceType', ReduceType) };
const SUM = { type: memberOf("'SUM'", { SUM: 'SUM' }) };

const REPEAT_EXTREME = reducing([...FLOATS, ...INT16S, ...INT32S], 'ReduceRepeat');
/** The 950 also adds 16-bit integers, into a 32-bit dst. */
const REPEAT_SUM = { ...REPEAT_EXTREME, unmodelledTypes: INT16S };
const BLOCK = reducing(FLOATS, 'ReduceDataBlock');
const PAIR = { ...reducing(FLOATS, 'ReducePairElem'), unlisted: ['Kirin' as const] };

const wholeExtreme = { ...REPEAT_EXTREME, ...forms({ ...MASK_FIRST, ...ORDER }) };
const block = { ...BLOCK, ...forms(REPEATS_FIRST) };
const repeat = forms({ ...TYPE, ...MASK_FIRST, ...ORDER });

export const REPEAT_REDUCTION_CALLS = {
  ReduceRepeat: {
    ...REPEAT_EXTREME,
    ...repeat,
    modes: { SUM: REPEAT_SUM },
    toleratedForms: [...repeat.toleratedForms, overload({ ...SUM, ...MASK_FIRST })],
  },
  WholeReduceSum: { ...REPEAT_SUM, ...forms(MASK_FIRST) },
  WholeReduceMax: wholeExtreme,
  WholeReduceMin: wholeExtreme,
  ReduceDataBlock: { ...BLOCK, ...forms({ ...TYPE, ...MASK_FIRST }) },
  BlockReduceSum: block,
  BlockReduceMax: block,
  BlockReduceMin: block,
  ReducePairElem: { ...PAIR, ...forms({ ...SUM, ...MASK_FIRST }) },
  PairReduceSum: { ...PAIR, ...forms(REPEATS_FIRST) },
} as const satisfies Entries;
