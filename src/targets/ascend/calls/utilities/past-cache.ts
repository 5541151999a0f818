// Scalar reads and writes of global memory that go round the core's cache, as copies do.
import { storeRow } from '../../../../machine/instruction.ts';
import { endOf } from '../../../../machine/view.ts';
import type { GlobalTensor } from '../../ascendc/global-tensor.ts';
import { cacheOf } from '../../ascendc/scalar-cache.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { Pipe } from '../../pipes.ts';
import type { MemDsbT } from './enums.ts';
import { UTILITIES_CALLS } from './table.ts';

const resolve = resolverOf(UTILITIES_CALLS);

const WRITE = storeRow('WriteGmByPassDCache');

/** The tensor's first element, an integer, straight from global memory. It is timed as GetValue is, which is assumed. */
export function ReadGmByPassDCache(addr: GlobalTensor): number;
export function ReadGmByPassDCache(...args: unknown[]): number {
  const { block, name, addr } = resolve('ReadGmByPassDCache', args);
  const element = addr.view(block, name, 1);
  const value = block.core.load(name, element.memory, element.address, addr.dtype, block.profile.getValueCycles.value);
  cacheOf(block).bypass(addr.allocation, element, name, false);
  return value;
}

/**
 * Writes the tensor's first element, an integer, straight to global memory, so that cores may share a cache line. It is
 * timed as SetValue is, which is assumed.
 */
export function WriteGmByPassDCache(addr: GlobalTensor, value: number): void;
export function WriteGmByPassDCache(...args: unknown[]): void {
  const { block, name, addr, value } = resolve('WriteGmByPassDCache', args);
  const { core, profile } = block;
  const element = addr.view(block, name, 1, undefined, true);
  const { memory, address } = element;
  cacheOf(block).bypass(addr.allocation, element, name, true);
  // An event of its own tells this write from the cached accesses before it.
  core.spendApart(name, 0);
  core.store(WRITE, memory, address, addr.dtype, value, profile.setValueCycles.value);
  addr.allocation.stores?.set(address, endOf(element), undefined);
  core.machine.announcements?.announce(core, Pipe.S, memory, address, endOf(element));
}

/** Waits for the scalar pipe's earlier accesses. Here those always arrive in order, so one that is missing is not found. */
export function DataSyncBarrier(memory: MemDsbT): void;
export function DataSyncBarrier(...args: unknown[]): void {
  resolve('DataSyncBarrier', args);
}
