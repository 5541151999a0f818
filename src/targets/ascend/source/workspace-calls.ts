// The workspaces of a kernel that is no operator's: the other side of `headers/kernelscope/cross_core.h`.
import type { Calls, Process } from '../../../compiler/runtime/process.ts';
import { noSystemWorkspace, SYSTEM_WORKSPACE_BYTES } from '../ascendc/workspace.ts';
import { currentBlock, type Block } from '../block.ts';

/** Where each block's system workspace starts. */
const ADDRESSES = new WeakMap<Block, number>();

/** A block starts with the argument whose parameter is marked `__kfc_workspace__`, if there is one. */
export function markWorkspace(block: Block, process: Process, kernel: number): void {
  const { parameters, marks } = process.module.kernels[kernel];
  const slot = parameters.find(({ name }) => marks.includes(`workspace ${name}`))?.slot;
  if (slot !== undefined) ADDRESSES.set(block, process.view.getUint32(process.slotOf(kernel, slot), true));
}

export const workspaceCalls = (process: () => Process): Calls => ({
  SetSysWorkspace: (address: number) => void ADDRESSES.set(currentBlock('SetSysWorkspace'), address),
  GetSysWorkSpacePtr: () => ADDRESSES.get(currentBlock('GetSysWorkSpacePtr')) ?? 0,
  GetUserWorkspace() {
    const block = currentBlock('GetUserWorkspace');
    const start = ADDRESSES.get(block);
    if (!start)
      throw noSystemWorkspace(
        block,
        "Mark the kernel's workspace parameter with __kfc_workspace__, or call SetSysWorkspace",
      );
    return process().addresses.move(start, SYSTEM_WORKSPACE_BYTES);
  },
});
