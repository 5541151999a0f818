// %% [markdown]
// # The static style: fixed buffers and flags
// Without a TPipe, you place the tensors in UB and order the pipes
// yourself. Where they lie matters: two sources in the same bank groups
// take two cycles a repeat, and an odd multiple of 256 bytes between
// them makes it one.

// %%
import { empty, randn, show, timeline } from 'kernelscope';
import {
  Add, DataCopy, EVENT_ID0, HardEvent, InitSocState, launch,
  LocalTensor, SetFlag, TPosition, WaitFlag, type GlobalTensor,
} from 'kernelscope/ascendc';

const TILE = 8192;
const BYTES = TILE * 2;

function add(
  x: GlobalTensor,
  y: GlobalTensor,
  z: GlobalTensor,
  gap: number,
) {
  InitSocState();
  const a = new LocalTensor('float16', TPosition.VECIN, 0, TILE);
  const b = new LocalTensor(
    'float16',
    TPosition.VECIN,
    BYTES + gap,
    TILE,
  );
  const sum = new LocalTensor(
    'float16',
    TPosition.VECOUT,
    2 * BYTES + gap,
    TILE,
  );

  // All three buffers start out free.
  SetFlag(HardEvent.V_MTE2, EVENT_ID0);
  SetFlag(HardEvent.MTE3_V, EVENT_ID0);
  for (let at = 0; at < x.GetSize(); at += TILE) {
    WaitFlag(HardEvent.V_MTE2, EVENT_ID0);
    DataCopy(a, x.offset(at), TILE);
    DataCopy(b, y.offset(at), TILE);
    SetFlag(HardEvent.MTE2_V, EVENT_ID0);

    WaitFlag(HardEvent.MTE2_V, EVENT_ID0);
    WaitFlag(HardEvent.MTE3_V, EVENT_ID0);
    Add(sum, a, b, TILE);
    SetFlag(HardEvent.V_MTE2, EVENT_ID0);
    SetFlag(HardEvent.V_MTE3, EVENT_ID0);

    WaitFlag(HardEvent.V_MTE3, EVENT_ID0);
    DataCopy(z.offset(at), sum, TILE);
    SetFlag(HardEvent.MTE3_V, EVENT_ID0);
  }
  WaitFlag(HardEvent.V_MTE2, EVENT_ID0);
  WaitFlag(HardEvent.MTE3_V, EVENT_ID0);
}

const n = 4 * TILE;
const x = randn(n, 'float16', { seed: 1 });
const y = randn(n, 'float16', { seed: 2 });
const run = (gap: number) =>
  launch(
    { device: 'atlas-a2', numBlocks: 1 },
    add,
    x,
    y,
    empty(n, 'float16'),
    gap,
  );

const runs = { 'back to back': run(0), '256 bytes apart': run(256) };
show(
  Object.entries(runs).map(([sources, { cores, counters }]) => ({
    sources,
    'vector cycles': cores[0].busy.V,
    'of which bank conflicts': counters.bankConflictCycles,
  })),
);
timeline(runs);
