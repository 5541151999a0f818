// Strings, so that swapping one with a number is a type error.
import { fault } from '../../../machine/fault.ts';
import { checkChoice } from '../../../numeric/arguments.ts';
import type { RoundMode as Mode } from '../conversion.ts';
import { notModelled } from '../support.ts';

export type Enum<T extends string> = { readonly [K in T]: K };

/** @internal Reading one of the vendor's other members is refused by name, where it would otherwise be undefined. */
export function enumOf<const T extends string>(names: T[], unmodelled: string = '', type: string = ''): Enum<T> {
  const members = Object.fromEntries(names.map((name) => [name, name]));
  for (const name of unmodelled.match(/\w+/g) ?? []) {
    Object.defineProperty(members, name, {
      get(): never {
        throw fault('not-modelled', notModelled(type ? `${type}.${name}` : name));
      },
    });
  }
  return Object.freeze(members) as Enum<T>;
}

/** @internal */
export function checkEnum<T extends string>(value: unknown, what: string, members: Enum<T>): T {
  const known = typeof value === 'string' && members[value as T] === value;
  return known ? (value as T) : checkChoice(value, what, Object.keys(members) as T[]);
}

const POSITIONS = [
  ...(['GM', 'VECIN', 'VECOUT', 'VECCALC'] as const),
  ...(['A1', 'A2', 'B1', 'B2', 'C1', 'C2', 'CO1', 'CO2', 'TSCM', 'C2PIPE2GM'] as const),
];
export type TPosition = (typeof POSITIONS)[number];
/**
 * What a buffer is for. VECIN, VECOUT and VECCALC lie in UB. A1, B1, C1 and TSCM lie in L1, A2 in L0A, B2 in L0B and
 * CO1 in L0C. C2 is the bias table, C2PIPE2GM the fixpipe buffer, and CO2 global memory.
 */
export const TPosition: Enum<TPosition> = enumOf(POSITIONS, 'LCM SPM SHM C2PIPE2LOCAL', 'TPosition');

export type Hardware = 'UB' | 'L1' | 'L0A' | 'L0B' | 'L0C' | 'BIAS' | 'FIXBUF';
/** A memory of the core, for LocalMemAllocator. */
export const Hardware: Enum<Hardware> = enumOf(['UB', 'L1', 'L0A', 'L0B', 'L0C', 'BIAS', 'FIXBUF']);

export type CacheMode = 'CACHE_MODE_DISABLE' | 'CACHE_MODE_NORMAL';
/** Whether a tensor's copies go through L2, for SetL2CacheHint. */
export const CacheMode: Enum<CacheMode> = enumOf(['CACHE_MODE_DISABLE', 'CACHE_MODE_NORMAL']);

export type QuePosition = TPosition;
/** The older name of TPosition. */
export const QuePosition: Enum<TPosition> = TPosition;

const EVENTS = [
  ...(['MTE2_V', 'V_MTE2', 'V_MTE3', 'MTE3_V', 'MTE2_MTE3', 'MTE3_MTE2'] as const),
  ...(['S_V', 'V_S', 'MTE2_S', 'S_MTE2', 'MTE3_S', 'S_MTE3', 'M_S', 'FIX_S'] as const),
  ...(['MTE2_MTE1', 'MTE1_MTE2', 'MTE1_M', 'M_MTE1', 'M_FIX', 'FIX_M', 'MTE2_M', 'M_MTE2'] as const),
  ...(['MTE3_MTE1', 'MTE1_MTE3', 'MTE2_FIX', 'FIX_MTE2', 'MTE1_FIX', 'FIX_MTE1', 'FIX_MTE3', 'FIX_FIX'] as const),
];
export type HardEvent = (typeof EVENTS)[number];
/** A flag's direction: with MTE2_V, the vector pipe waits for the copies in. */
export const HardEvent: Enum<HardEvent> = enumOf(EVENTS, 'V_V M_V V_M MTE1_V V_MTE1 FIX_V V_FIX', 'HardEvent');

export type RoundMode = Mode;
/** How Cast rounds. RINT is to nearest even, ROUND has ties away from zero, and NONE is RINT where digits are lost. */
export const RoundMode: Enum<RoundMode> = enumOf(
  ['CAST_NONE', 'CAST_RINT', 'CAST_FLOOR', 'CAST_CEIL', 'CAST_ROUND', 'CAST_TRUNC', 'CAST_ODD'],
  'CAST_HYBRID',
  'RoundMode',
);

export type CMPMODE = 'LT' | 'GT' | 'EQ' | 'LE' | 'GE' | 'NE';
/** The relation that Compare tests. */
export const CMPMODE: Enum<CMPMODE> = enumOf(['LT', 'GT', 'EQ', 'LE', 'GE', 'NE']);

export type SELMODE = 'VSEL_CMPMASK_SPR' | 'VSEL_TENSOR_SCALAR_MODE' | 'VSEL_TENSOR_TENSOR_MODE';
/** What Select chooses between. VSEL_CMPMASK_SPR takes two tensors and uses the first repeat's mask for every repeat. */
export const SELMODE: Enum<SELMODE> = enumOf([
  'VSEL_CMPMASK_SPR',
  'VSEL_TENSOR_SCALAR_MODE',
  'VSEL_TENSOR_TENSOR_MODE',
]);

export type ReduceType = 'SUM' | 'MAX' | 'MIN';
/** What ReduceRepeat and ReduceDataBlock compute. */
export const ReduceType: Enum<ReduceType> = enumOf(['SUM', 'MAX', 'MIN']);

export type ReduceOrder = 'ORDER_VALUE_INDEX' | 'ORDER_INDEX_VALUE' | 'ORDER_ONLY_VALUE' | 'ORDER_ONLY_INDEX';
/** What WholeReduceMax and WholeReduceMin write for each repeat. */
export const ReduceOrder: Enum<ReduceOrder> = enumOf([
  'ORDER_VALUE_INDEX',
  'ORDER_INDEX_VALUE',
  'ORDER_ONLY_VALUE',
  'ORDER_ONLY_INDEX',
]);

export type ReducePattern = 'AR' | 'RA';
/** @internal */
export const ReducePattern: Enum<ReducePattern> = enumOf(['AR', 'RA']);
/** The axis that the library's ReduceSum sums. `Pattern.Reduce.AR` gives a sum for each row, and `RA` one for each column. */
export const Pattern: { readonly Reduce: Enum<ReducePattern> } = Object.freeze({ Reduce: ReducePattern });

export type CacheLine = 'SINGLE_CACHE_LINE' | 'ENTIRE_DATA_CACHE';
/** How much DataCacheCleanAndInvalid writes back and drops. */
export const CacheLine: Enum<CacheLine> = enumOf(['SINGLE_CACHE_LINE', 'ENTIRE_DATA_CACHE']);

export type FmatrixMode = 'FMATRIX_LEFT' | 'FMATRIX_RIGHT';
/** Which of the two images SetFmatrix describes. LoadData's fMatrixCtrl picks the right one. */
export const FmatrixMode: Enum<FmatrixMode> = enumOf(['FMATRIX_LEFT', 'FMATRIX_RIGHT']);

export type HF32Mode = 'ENABLE' | 'DISABLE';
/** Whether Mmad shortens float operands, for speed. */
export const HF32Mode: Enum<HF32Mode> = enumOf(['ENABLE', 'DISABLE']);

export type HF32TransMode = 'NEAREST_ZERO' | 'NEAREST_EVEN';
/** Where HF32's rounding sends a tie. */
export const HF32TransMode: Enum<HF32TransMode> = enumOf(['NEAREST_ZERO', 'NEAREST_EVEN']);

const QUANT_MODES = [
  ...(['NoQuant', 'F322F16', 'F322BF16', 'DEQF16', 'VDEQF16'] as const),
  ...(['QF322B8_PRE', 'VQF322B8_PRE', 'REQ8', 'VREQ8'] as const),
];
export type QuantMode_t = (typeof QUANT_MODES)[number];
/** How Fixpipe converts. A mode with a V takes a scale for each column. */
export const QuantMode_t: Enum<QuantMode_t> = enumOf(
  QUANT_MODES,
  'QF322F16_PRE QF322BF16_PRE QS322BF16_PRE QF322F32_PRE QF322FP8_PRE QF322HIF8_PRE QF322HIF8_PRE_HYBRID QF322S4_PRE REQ4 DEQS16'.replace(
    /\w+/g,
    '$& V$&',
  ),
  'QuantMode_t',
);

export type CO2Layout = 'NZ' | 'ROW_MAJOR' | 'COLUMN_MAJOR';
/** The layout that Fixpipe writes: strips (NZ), row-major (ND), or on the 950 the transpose. */
export const CO2Layout: Enum<CO2Layout> = enumOf(['NZ', 'ROW_MAJOR', 'COLUMN_MAJOR']);

export type BarrierPipe = `PIPE_${'V' | 'MTE2' | 'MTE3' | 'ALL' | 'M' | 'MTE1' | 'FIX'}`;
/** @internal */
export const BarrierPipe: Enum<BarrierPipe> = enumOf([
  'PIPE_V',
  'PIPE_MTE2',
  'PIPE_MTE3',
  'PIPE_ALL',
  'PIPE_M',
  'PIPE_MTE1',
  'PIPE_FIX',
]);

/** The vector pipe, for PipeBarrier. */
export const PIPE_V = 'PIPE_V';
/** The pipe that copies from global memory to UB, for PipeBarrier. */
export const PIPE_MTE2 = 'PIPE_MTE2';
/** The pipe that copies from UB to global memory, for PipeBarrier. */
export const PIPE_MTE3 = 'PIPE_MTE3';
/** The cube core's pipe that loads L0A and L0B from L1. */
export const PIPE_MTE1 = 'PIPE_MTE1';
/** The cube core's pipe that runs Mmad. */
export const PIPE_M = 'PIPE_M';
/** The cube core's pipe that runs Fixpipe. */
export const PIPE_FIX = 'PIPE_FIX';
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
