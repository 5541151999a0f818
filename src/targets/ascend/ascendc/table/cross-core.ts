// The table's entries for what a core knows of the others, and for synchronising with them.
import { DTYPES } from '../../../../numeric/dtype.ts';
import { BarrierPipe } from '../enums.ts';
import { aiCores, everyChip } from './chips.ts';
import { overload, type Entry } from './entry.ts';
import { flags, GLOBAL, LOCAL, memberOf, NUMBER, optional } from './parameters.ts';

const COUNTS = { holds: ['int32' as const], tolerates: DTYPES };
const JOINED = optional(flags('{ isAIVOnly?: boolean }'));
const SPLIT_CHIPS = { A2: [], 950: [] };

const place = (page: string) =>
  ({
    page,
    overloads: [overload({})],
    chips: everyChip([]),
    unlisted: ['Kirin', '310B', '310P', '310P Vector', '910'],
  }) as const;

const betweenTwo = {
  overloads: [
    overload({
      gmWorkspace: { ...GLOBAL, holds: ['int32' as const] },
      ubWorkspace: { ...LOCAL, holds: ['int32' as const] },
      blockIdx: NUMBER,
      eventID: NUMBER,
      options: JOINED,
    }),
  ],
  chips: { ...SPLIT_CHIPS, '310P': [] },
};

export const CROSS_CORE_CALLS = {
  GetSubBlockIdx: place('GetSubBlockIdx(ISASI)'),
  GetSubBlockNum: place('GetSubBlockNum(ISASI)'),
  GetTaskRatio: place('GetTaskRatio'),
  GetTaskRation: place('GetTaskRatio'),
  CrossCoreSetFlag: {
    page: 'CrossCoreSetFlag(ISASI)',
    overloads: [
      overload({ mode: { ...NUMBER, type: '0 | 1 | 2' }, pipe: memberOf('`PIPE_${string}`', BarrierPipe), id: NUMBER }),
    ],
    chips: SPLIT_CHIPS,
  },
  CrossCoreWaitFlag: {
    page: 'CrossCoreWaitFlag(ISASI)',
    overloads: [overload({ id: NUMBER, options: optional(flags('{ pipe?: `PIPE_${string}` }')) })],
    chips: SPLIT_CHIPS,
  },
  IBSet: betweenTwo,
  IBWait: betweenTwo,
  SyncAll: {
    overloads: [
      overload(
        { options: JOINED },
        {
          title: 'without workspaces',
          chips: { A2: [], 950: [], Kirin: [] },
          instead: 'the 310P and the 910 have SyncAll(gm, ub)',
        },
      ),
      overload({
        gmWorkspace: { ...GLOBAL, ...COUNTS },
        ubWorkspace: { ...LOCAL, ...COUNTS },
        usedCores: optional(NUMBER),
        options: JOINED,
      }),
    ],
    chips: aiCores([], { '310B': false }),
    unmodelledFlags: ['config'],
  },
} as const satisfies Record<string, Entry>;
