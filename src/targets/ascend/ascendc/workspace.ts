// A kernel's workspace has two parts: first the system's, which library calls use, and then the user's own.
import type { DeviceError } from '../../../machine/diagnostic.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { currentBlock, type Block } from '../block.ts';
import { GlobalTensor } from './global-tensor.ts';
import { notATensor } from './local-tensor.ts';

/** @internal The vendor's RESERVED_WORKSPACE. */
export const SYSTEM_WORKSPACE_BYTES = 16 * 2 ** 20;

const WORKSPACES = new WeakMap<Block, GlobalTensor>();

/** @internal */
export const noSystemWorkspace = ({ core }: Block, fix: string): DeviceError =>
  core.fault('unset-tensor', `This needs the system workspace, and the kernel has none. ${fix} first.`);

function checkWorkspace(call: string, workspace: unknown): GlobalTensor {
  if (GlobalTensor.is(workspace)) return workspace;
  const message = `${call} takes one of the kernel's tensor arguments, not ${notATensor(workspace)}`;
  throw currentBlock(call).core.fault('bad-arguments', message);
}

/** Says which argument is the kernel's workspace, as `__kfc_workspace__` does in C++. Its first 16 MiB are the system's. */
export function SetSysWorkspace(workspace: GlobalTensor): void {
  WORKSPACES.set(currentBlock('SetSysWorkspace'), checkWorkspace('SetSysWorkspace', workspace));
}

/** The workspace that SetSysWorkspace was given. */
export function GetSysWorkSpacePtr(): GlobalTensor {
  const block = currentBlock('GetSysWorkSpacePtr');
  const workspace = WORKSPACES.get(block);
  if (!workspace) throw noSystemWorkspace(block, 'Call SetSysWorkspace(workspace)');
  return workspace;
}

/** The part of the workspace after the system's 16 MiB. */
export function GetUserWorkspace(workspace: GlobalTensor): GlobalTensor {
  return checkWorkspace('GetUserWorkspace', workspace).offset(SYSTEM_WORKSPACE_BYTES / BYTES[workspace.dtype]);
}
