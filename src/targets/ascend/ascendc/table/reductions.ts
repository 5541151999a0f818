// The table's entries for the calls that reduce.
import type { DType } from '../../../../numeric/dtype.ts';
import { ReducePattern } from '../enums.ts';
import { aiCores, everyChip, FLOATS, HALF, INT16S, INT32S, INT64S, INTEGERS } from './chips.ts';
import { overload, type ByChip, type Entry, type Overload, type Support } from './entry.ts';
import {
  BOOLEAN,
  COUNT,
  flags,
  inCpp,
  MASK,
  memberOf,
  NUMBER,
  optional,
  struct,
  T,
  withAndWithoutTmp,
} from './parameters.ts';
import { REPEAT_REDUCTION_CALLS } from './repeat-reductions.ts';
import { MASK_OPTIONS } from './vector-call.ts';

const reducing = (on950: readonly DType[]): Support & Pick<Entry, 'toleratesExtra' | 'unmodelledFlags'> => ({
  chips: aiCores(FLOATS, { 950: on950, 910: HALF }),
  tolerated: everyChip(FLOATS),
  unmodelledFlags: ['isSetMask'],
  toleratesExtra: true,
});

const WHOLE = { dst: T, src: T, tmp: T };
const REPEATS = { mask: MASK, repeatTime: NUMBER, srcRepStride: NUMBER };
const INDEX = { calIndex: optional(BOOLEAN) };

const ALONG_AXIS = { pattern: inCpp(memberOf('ReducePattern', ReducePattern), '', 'pattern::name'), dst: T, src: T };
const SHAPE = { srcShape: struct('readonly number[]'), srcInnerPad: BOOLEAN, modes: optional(flags('ReduceModes')) };

/** The forms of the library's reductions by pattern. */
export const alongAxis = (
  support?: Overload['support'],
): ReturnType<typeof withAndWithoutTmp<typeof ALONG_AXIS, typeof SHAPE>> =>
  withAndWithoutTmp(ALONG_AXIS, SHAPE, support, ['typename T, typename pattern, bool isReuseSource = false']);

const ofLibrary = (page: string, chips: ByChip): ReturnType<typeof alongAxis> =>
  alongAxis({ title: 'of the library', page, chips, unmodelledTypes: INT64S });
const EXTREME_TYPES: ByChip = { A2: FLOATS, 950: [...FLOATS, 'bfloat16', ...INTEGERS] };

const extreme = {
  ...reducing([...FLOATS, ...INT16S, ...INT32S, ...INT64S]),
  overloads: [overload({ ...WHOLE, ...REPEATS, ...INDEX }), overload({ ...WHOLE, ...COUNT, ...INDEX })],
  constraints: { ignoresTmpOn: ['950'] },
  toleratesExtra: 'falsy',
  unmodelledTypes: INT64S,
} as const satisfies Entry;

const FALSE = { ...BOOLEAN, matches: (value: unknown): value is false | 0 => value === false || value === 0 };

export const REDUCTION_CALLS = {
  ReduceSum: {
    ...reducing([...FLOATS, ...INT32S, ...INT64S]),
    overloads: [
      overload({ ...WHOLE, ...REPEATS }),
      overload({ ...WHOLE, ...COUNT, ...MASK_OPTIONS }),
      ...ofLibrary('ReduceSum-90', { A2: ['float32'], 950: ['float32', ...INT32S, ...INT64S] }),
    ],
    toleratedForms: [overload({ ...WHOLE, ...COUNT, calIndex: FALSE })],
    unmodelledFlags: [],
    toleratesExtra: 'falsy',
    unmodelledTypes: INT64S,
  },
  ReduceMax: { ...extreme, overloads: [...extreme.overloads, ...ofLibrary('ReduceMax-91', EXTREME_TYPES)] },
  ReduceMin: { ...extreme, overloads: [...extreme.overloads, ...ofLibrary('ReduceMin-92', EXTREME_TYPES)] },
  ...REPEAT_REDUCTION_CALLS,
} as const satisfies Record<string, Entry>;
