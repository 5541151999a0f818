// The table's entries for buffer pools, the clock, debugging, and the rarer ways to synchronise.
import { aiCores, INTEGERS } from '../../ascendc/table/chips.ts';
import { DTYPES } from '../../../../numeric/dtype.ts';
import { overload, type Entries } from '../../ascendc/table/entry.ts';
import { GLOBAL, GLOBAL_T, LOCAL, memberOf, NUMBER, optional, struct, T } from '../../ascendc/table/parameters.ts';
import { MemDsbT } from './enums.ts';

/** For the class TBufPool. Only the 950's Reset leaves a pool its address. */
export const POOLS = { chips: aiCores([], { '310B': false }), keepsPlaceOn: ['950'] };

const BY_HAND = { templates: [] };
const PAST_CACHE = { ...BY_HAND, chips: { A2: INTEGERS, 950: INTEGERS } };
const DUMP = { desc: NUMBER, dumpSize: NUMBER, shape: optional(struct('readonly number[]')) };

const inTurn = {
  ...BY_HAND,
  overloads: [
    overload({
      gmWorkspace: { ...GLOBAL, holds: ['int32' as const] },
      ubWorkspace: { ...LOCAL, holds: ['int32' as const] },
    }),
  ],
  chips: { A2: [], 950: [], '310P': [] },
};

export const UTILITIES_CALLS = {
  GetSystemCycle: { ...BY_HAND, page: 'GetSystemCycle(ISASI)', overloads: [overload({})], chips: { A2: [], 950: [] } },
  DumpTensor: {
    ...BY_HAND,
    overloads: [overload({ tensor: T, ...DUMP }), overload({ tensor: GLOBAL_T, ...DUMP })],
    chips: aiCores(
      DTYPES.filter((dtype) => dtype !== 'float64'),
      { 910: false },
    ),
  },
  ReadGmByPassDCache: { ...PAST_CACHE, page: 'ReadGmByPassDCache(ISASI)', overloads: [overload({ addr: GLOBAL_T })] },
  WriteGmByPassDCache: {
    ...PAST_CACHE,
    page: 'WriteGmByPassDCache(ISASI)',
    overloads: [overload({ addr: GLOBAL_T, value: NUMBER })],
  },
  DataSyncBarrier: {
    ...BY_HAND,
    page: 'DataSyncBarrier(ISASI)',
    overloads: [overload({ memory: memberOf('MemDsbT', MemDsbT) })],
    chips: { A2: [], 950: [], '310B': [] },
  },
  InitDetermineComputeWorkspace: inTurn,
  WaitPreBlock: inTurn,
  NotifyNextBlock: inTurn,
} as const satisfies Entries;
