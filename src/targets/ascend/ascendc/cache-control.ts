import { checkOptions } from '../../../numeric/arguments.ts';
import { CacheLine, checkEnum } from './enums.ts';
import type { GlobalTensor } from './global-tensor.ts';
import { cacheOf } from './scalar-cache.ts';
import { SYSTEM_CALLS } from './table/system.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(SYSTEM_CALLS);

/**
 * Writes the 64-byte cache line that holds the tensor's first element back to global memory, and drops it from the
 * core's cache. Call it after a SetValue, and before a GetValue of what was written since the line was last read.
 * With `{ entireType: CacheLine.ENTIRE_DATA_CACHE }` it does so for every line.
 */
export function DataCacheCleanAndInvalid(tensor: GlobalTensor, options?: { entireType?: CacheLine }): void;
export function DataCacheCleanAndInvalid(...args: unknown[]): void {
  const { block, name, tensor, options = {} } = resolve('DataCacheCleanAndInvalid', args);
  const { entireType = 'SINGLE_CACHE_LINE' } = checkOptions<{ entireType?: unknown }>(options, `${name}'s options`, [
    'entireType',
  ]);
  if (checkEnum(entireType, `${name}'s entireType`, CacheLine) === 'ENTIRE_DATA_CACHE') cacheOf(block).cleanAll();
  else tensor.cleanLine(block);
}
