// What kernelscope/ascendc exports of buffer pools, the clock, and the rarer ways to synchronise.
export { MemDsbT } from './enums.ts';
export { InitDetermineComputeWorkspace, NotifyNextBlock, WaitPreBlock } from './in-turn.ts';
export { DataSyncBarrier, ReadGmByPassDCache, WriteGmByPassDCache } from './past-cache.ts';
export { TBufPool } from './pool.ts';
export { GetSystemCycle } from './system-cycle.ts';
