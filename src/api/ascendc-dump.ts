// DumpTensor, which prints through the host.
import type { GlobalTensor } from '../targets/ascend/ascendc/global-tensor.ts';
import type { LocalTensor } from '../targets/ascend/ascendc/local-tensor.ts';
import { dumpLines } from '../targets/ascend/calls/utilities/dump-tensor.ts';
import { host } from './host.ts';

/**
 * Prints the first `dumpSize` elements under the label `desc`, with `?` for one that is uninitialised. As on a device, it
 * first waits for every pipe, which costs time and can hide a race. `show(tensor)` waits for nothing.
 */
export function DumpTensor(
  tensor: LocalTensor | GlobalTensor,
  desc: number,
  dumpSize: number,
  shape?: readonly number[],
): void;
export function DumpTensor(...args: unknown[]): void {
  for (const line of dumpLines(args)) host().print('stdout', line);
}
