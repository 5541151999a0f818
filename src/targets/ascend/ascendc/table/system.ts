// The table's entries for copies, synchronisation and the state of a core.
import { DTYPES, type DType } from '../../../../numeric/dtype.ts';
import { BarrierPipe, HardEvent } from '../enums.ts';
import { aiCores, everyChip, FLOATS, INT16S, INT32S, INT8S, NO_BFLOAT } from './chips.ts';
import { CUBE_COPIES, IN_L1, ROWS } from './cube.ts';
import { overload, type ByChip, type Entry, type Overload } from './entry.ts';
import {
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
  structWith,
  T,
} from './parameters.ts';

const TENSOR = {
  type: 'LocalTensor | GlobalTensor',
  matches: (value: unknown): value is unknown => LOCAL.matches(value) || GLOBAL.matches(value),
};
const ENDS = { dst: TENSOR, src: TENSOR };
const OPAQUE = struct('object');

const INBOUND = { dst: T, src: GLOBAL_T };
const OUTBOUND = { dst: GLOBAL_T, src: T };
const INSIDE = { dst: T, src: T };
const WITHIN_UB = { dst: T, src: otherThan(T, IN_L1) };

// The manual denies this copy to the Kirins too, and the vendor's headers have it for them.
const INSIDE_UB: Overload['support'] = {
  title: 'inside UB',
  page: 'DataCopy（UBToUB连续数据搬运）',
  chips: aiCores(NO_BFLOAT, { A2: DTYPES, 950: DTYPES, '310B': false }),
  tolerated: everyChip(DTYPES),
};

const EXT_ROWS = { params: struct('DataCopyExtParams | readonly number[]') };

const ATOMIC: DType[] = [...FLOATS, 'int8', 'int16', 'int32'];
const ALL_ATOMIC: DType[] = [...ATOMIC, 'bfloat16'];

const ATOMIC_TYPE = { dtype: optional(DTYPE) };

const atomic = (
  page: string,
  older: ByChip,
): Omit<Entry, 'overloads'> & { overloads: Overload<typeof ATOMIC_TYPE>[] } => ({
  page,
  overloads: [overload(ATOMIC_TYPE)],
  chips: { A2: ALL_ATOMIC, 950: ALL_ATOMIC, ...older },
  tolerated: everyChip(ATOMIC, { Kirin: ALL_ATOMIC, '310B': ALL_ATOMIC }),
  toleratesExtra: true,
});

/** A call with no arguments, which runs on every chip and is a finding on those that lack it. */
const BARE = { overloads: [overload({})], tolerated: everyChip([]), toleratesExtra: true };

const disableAtomic = { ...BARE, page: 'DisableDmaAtomic', chips: aiCores([], { Kirin: false }) };

// Their page denies them to the Vector Core, where a kernel could then not find its share.
const blockNumber = { ...BARE, chips: everyChip([]), unlisted: ['310P Vector' as const] };

const flag = {
  page: 'SetFlag-WaitFlag(ISASI)',
  overloads: [overload({ event: memberOf('HardEvent', HardEvent), id: NUMBER })],
  chips: aiCores([], { '310B': false }),
  toleratesExtra: true,
};

export const SYSTEM_CALLS = {
  DataCopy: {
    page: 'DataCopy（GM与UB连续数据搬运）',
    overloads: [
      overload({ ...INBOUND, ...COUNT }),
      overload({ ...OUTBOUND, ...COUNT }),
      overload({ ...WITHIN_UB, ...COUNT }, INSIDE_UB),
      overload({ ...INBOUND, ...ROWS }),
      overload({ ...OUTBOUND, ...ROWS }),
      overload({ ...WITHIN_UB, ...ROWS }, INSIDE_UB),
      ...CUBE_COPIES,
    ],
    chips: everyChip(NO_BFLOAT, { A2: DTYPES, 950: DTYPES, '310B': DTYPES }),
    tolerated: everyChip(DTYPES),
    unmodelled: {
      'between ND and NZ': { dst: TENSOR, src: LOCAL, params: structWith('ndNum') },
      'in several dimensions': { ...ENDS, params: structWith('loopInfo') },
      'with slices or enhanced parameters': { ...ENDS, params: OPAQUE, more: OPAQUE },
    },
    toleratesExtra: true,
  },
  DataCopyPad: {
    page: 'DataCopyPad（GMToUB非对齐数据搬运）',
    overloads: [
      overload({ ...INBOUND, ...EXT_ROWS, pad: struct('DataCopyPadExtParams | PadList') }),
      overload({ ...OUTBOUND, ...EXT_ROWS }),
    ],
    chips: { A2: DTYPES, 950: DTYPES, Kirin: DTYPES, '310B': [...FLOATS, 'bfloat16', ...INT8S, ...INT16S, ...INT32S] },
    unlisted: ['Kirin'],
    tolerated: { '310B': DTYPES },
    constraints: { rereadsOn: ['950'] },
    unmodelled: { 'from ND to NZ': { ...INSIDE, params: OPAQUE, nd2nzParams: structWith('ndNum') } },
    unmodelledFlags: ['mode'],
    toleratesExtra: true,
  },
  SetAtomicAdd: atomic('SetAtomicAdd', {
    '310B': [...FLOATS, 'int16', 'int32'],
    '310P': [...FLOATS, 'int16'],
    910: ['float32'],
  }),
  SetAtomicMax: atomic('SetAtomicMax(ISASI)', {}),
  SetAtomicMin: atomic('SetAtomicMin(ISASI)', {}),
  DisableDmaAtomic: disableAtomic,
  SetAtomicNone: disableAtomic,
  DataCacheCleanAndInvalid: {
    overloads: [overload({ tensor: GLOBAL, options: optional(flags('{ entireType?: CacheLine }')) })],
    chips: aiCores([], { 910: false }),
    tolerated: everyChip([]),
    unmodelled: { 'on a LocalTensor': { tensor: LOCAL } },
    unmodelledFlags: ['dcciDst'],
    toleratesExtra: true,
  },

  GetBlockIdx: blockNumber,
  GetBlockNum: blockNumber,
  GetTPipePtr: { ...BARE, chips: aiCores([], { '310B': false }) },
  InitSocState: { ...BARE, chips: everyChip([], { '310B': false, 910: false }), unlisted: ['Kirin'] },
  SetFlag: flag,
  WaitFlag: flag,
  PipeBarrier: {
    ...BARE,
    page: 'PipeBarrier(ISASI)',
    overloads: [overload({ pipe: memberOf('BarrierPipe', BarrierPipe) })],
    chips: aiCores([]),
  },
} as const satisfies Record<string, Entry>;
