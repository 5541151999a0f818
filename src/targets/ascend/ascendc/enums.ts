// Strings, so that swapping one with a number is a type error.
import { checkChoice } from '../../../numeric/arguments.ts';
import type { RoundMode as Mode } from '../conversion.ts';

export type Enum<T extends string> = { readonly [K in T]: K };

function enumOf<const T extends string>(...names: T[]): Enum<T> {
  return Object.freeze(Object.fromEntries(names.map((name) => [name, name]))) as Enum<T>;
}

/** @internal */
export function checkEnum<T extends string>(value: unknown, what: string, members: Enum<T>): T {
  const known = typeof value === 'string' && Object.hasOwn(members, value);
  return known ? (value as T) : checkChoice(value, what, Object.keys(members) as T[]);
}

export type TPosition = 'GM' | 'VECIN' | 'VECOUT' | 'VECCALC';
/** What a buffer is for: input to the vector unit, its output, or temporaries. All three lie in UB. */
export const TPosition: Enum<TPosition> = enumOf('GM', 'VECIN', 'VECOUT', 'VECCALC');

export type QuePosition = TPosition;
/** The older name of TPosition. */
export const QuePosition: Enum<TPosition> = TPosition;

export type HardEvent =
  | 'MTE2_V'
  | 'V_MTE2'
  | 'V_MTE3'
  | 'MTE3_V'
  | 'MTE2_MTE3'
  | 'MTE3_MTE2'
  | 'S_V'
  | 'V_S'
  | 'MTE2_S'
  | 'S_MTE2'
  | 'MTE3_S'
  | 'S_MTE3';
/** A flag's direction: with MTE2_V, the vector pipe waits for the copies in. */
export const HardEvent: Enum<HardEvent> = enumOf(
  ...(['MTE2_V', 'V_MTE2', 'V_MTE3', 'MTE3_V', 'MTE2_MTE3', 'MTE3_MTE2'] as const),
  ...(['S_V', 'V_S', 'MTE2_S', 'S_MTE2', 'MTE3_S', 'S_MTE3'] as const),
);

export type RoundMode = Mode;
/** How Cast rounds. RINT is to nearest even, ROUND has ties away from zero, and NONE is RINT where digits are lost. */
export const RoundMode: Enum<RoundMode> = enumOf(
  ...(['CAST_NONE', 'CAST_RINT', 'CAST_FLOOR', 'CAST_CEIL', 'CAST_ROUND', 'CAST_TRUNC', 'CAST_ODD'] as const),
);

export type CMPMODE = 'LT' | 'GT' | 'EQ' | 'LE' | 'GE' | 'NE';
/** The relation that Compare tests. */
export const CMPMODE: Enum<CMPMODE> = enumOf('LT', 'GT', 'EQ', 'LE', 'GE', 'NE');

export type SELMODE = 'VSEL_CMPMASK_SPR' | 'VSEL_TENSOR_SCALAR_MODE' | 'VSEL_TENSOR_TENSOR_MODE';
/** What Select chooses between. VSEL_CMPMASK_SPR takes two tensors and uses the first repeat's mask for every repeat. */
export const SELMODE: Enum<SELMODE> = enumOf('VSEL_CMPMASK_SPR', 'VSEL_TENSOR_SCALAR_MODE', 'VSEL_TENSOR_TENSOR_MODE');

export type ReduceType = 'SUM' | 'MAX' | 'MIN';
/** What ReduceRepeat and ReduceDataBlock compute. */
export const ReduceType: Enum<ReduceType> = enumOf('SUM', 'MAX', 'MIN');

export type ReduceOrder = 'ORDER_VALUE_INDEX' | 'ORDER_INDEX_VALUE' | 'ORDER_ONLY_VALUE' | 'ORDER_ONLY_INDEX';
/** What WholeReduceMax and WholeReduceMin write for each repeat. */
export const ReduceOrder: Enum<ReduceOrder> = enumOf(
  ...(['ORDER_VALUE_INDEX', 'ORDER_INDEX_VALUE', 'ORDER_ONLY_VALUE', 'ORDER_ONLY_INDEX'] as const),
);

export type CacheLine = 'SINGLE_CACHE_LINE' | 'ENTIRE_DATA_CACHE';
/** How much DataCacheCleanAndInvalid writes back and drops. */
export const CacheLine: Enum<CacheLine> = enumOf('SINGLE_CACHE_LINE', 'ENTIRE_DATA_CACHE');

/** The vector pipe, for PipeBarrier. */
export const PIPE_V = 'PIPE_V';
/** The pipe that copies from global memory to UB, for PipeBarrier. */
export const PIPE_MTE2 = 'PIPE_MTE2';
/** The pipe that copies from UB to global memory, for PipeBarrier. */
export const PIPE_MTE3 = 'PIPE_MTE3';
/** Every pipe of the core, for PipeBarrier. */
export const PIPE_ALL = 'PIPE_ALL';

/** A flag id, for the static style. Under a TPipe, take ids from FetchEventID. */
export const EVENT_ID0 = 0,
  EVENT_ID1 = 1,
  EVENT_ID2 = 2,
  EVENT_ID3 = 3,
  EVENT_ID4 = 4,
  EVENT_ID5 = 5,
  EVENT_ID6 = 6,
  EVENT_ID7 = 7;

/** A mask word with all 64 lanes on. */
export const UINT64_MAX = 0xffffffffffffffffn;
