// The barrier of all blocks. In its software form, each block counts its arrivals in its own 32 bytes of a workspace.
import { barrier, watchBarrier } from '../../../machine/barrier.ts';
import { waiting } from '../../../machine/kernel.ts';
import type { Memory } from '../../../machine/memory.ts';
import { viewOf } from '../../../machine/view.ts';
import { checkInteger, checkOptions, plural } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { checkHasFlags, reserveFlagIds } from './cross-core.ts';
import type { GlobalTensor } from './global-tensor.ts';
import { discard } from './temporary-space.ts';
import type { LocalTensor } from './local-tensor.ts';
import { CROSS_CORE_CALLS } from './table/cross-core.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(CROSS_CORE_CALLS);

function hasRoom({ core, count, seating }: Block, role: string, bytes: number, cores: number): boolean {
  if (bytes >= cores * BLOCK_BYTES) return true;
  core.report({ code: 'too-little-temporary-space', subject: role }, () => {
    return `SyncAll's ${role} has ${bytes} bytes, and needs 32 for each core that calls it. Give it ${count * seating.type.vector * BLOCK_BYTES}.`;
  });
  return false;
}

/** @internal A launch that computes no values cannot tell what its own copies have put there, and assumes the best. */
export const startsAsZero = ({ core }: Block, memory: Memory, at: number): boolean =>
  core.machine.outdated.has(memory) || (!memory.marks.find(at, at + BYTES.int32) && memory.get(at, 'int32') === 0);

/** @internal From a call's template flags. */
export function isAIVOnly(call: string, options: object = {}): boolean {
  return Boolean(checkOptions<{ isAIVOnly?: unknown }>(options, `${call}'s options`, ['isAIVOnly']).isAIVOnly ?? true);
}

/** @internal For a call that waits for blocks which must be running. */
export function checkAllRunAtOnce({ core, profile, seating }: Block, call: string): void {
  const { groups, groupsAtOnce, type } = seating;
  if (groups === groupsAtOnce) return;
  throw core.fault(
    'cores-hang',
    `${call} hangs: the launch has ${groups} blocks and ${profile.id} has ${groupsAtOnce} ${type.cube ? 'cube ' : ''}cores, so the ` +
      `last blocks cannot start until the first have ended. Use at most ${groupsAtOnce} blocks.`,
  );
}

/** The counts are not modelled, so they stay as the kernel left them: zeros, if all is well. Returns where they lie. */
function checkCounts(block: Block, workspace: GlobalTensor, cores: number): string {
  const { memory, address } = workspace.view(block, 'SyncAll', 0);
  const { name, bytes } = workspace.allocation;
  const counts = Array.from({ length: cores }, (_, index) => address + index * BLOCK_BYTES);
  const wrong = hasRoom(block, 'gmWorkspace', bytes - address, cores)
    ? counts.find((at) => !startsAsZero(block, memory, at))
    : undefined;
  if (wrong !== undefined) {
    block.core.report({ code: 'unsure-barrier', subject: 'zeros' }, () => {
      const found = `SyncAll's gmWorkspace must start as zeros, and ${memory.info.locate(wrong, wrong + BYTES.int32)} does not`;
      return `${found}. On a device, cores would pass early or hang. Pass zeros(${8 * block.count * block.seating.type.vector}, 'int32'), and keep no data there.`;
    });
  }
  return `the workspace at byte ${address} of ${name}`;
}

function useUb(block: Block, workspace: LocalTensor, cores: number): void {
  if (!hasRoom(block, 'ubWorkspace', workspace.GetSize() * BYTES[workspace.dtype], cores)) return;
  const { memory, address } = workspace.view(block, 'SyncAll', 'ubWorkspace', 0);
  discard(block, 'SyncAll', viewOf(memory, address, 'uint8', cores * BLOCK_BYTES));
}

/** The flags that the hardware form takes: one for the vector cores alone, and three for both kinds. */
const [VECTOR_IDS, MIXED_IDS] = [[14], [11, 12, 13]];

/**
 * Waits until every vector core, with all its pipes, has got here. Write `yield* SyncAll()` in a `function*`. With
 * `{ isAIVOnly: false }` the cube cores take part too.
 */
export function SyncAll(options?: { isAIVOnly?: boolean }): Generator<unknown, void>;
/**
 * The form in software, which the 310P and the 910 need. Each int32 workspace has 32 bytes for each core, and the global
 * one starts as zeros. With `usedCores`, it waits only for that many vector cores, from number 0.
 */
export function SyncAll(
  gmWorkspace: GlobalTensor,
  ubWorkspace: LocalTensor,
  usedCores?: number,
  options?: { isAIVOnly?: boolean },
): Generator<unknown, void>;
export function SyncAll(...args: unknown[]): Generator<unknown, void> {
  const { block, gmWorkspace, ubWorkspace, usedCores = 0, options } = resolve('SyncAll', args);
  const { core, seating, seat } = block;
  const joinsCubes = !isAIVOnly('SyncAll', options) && !gmWorkspace && seating.type.cube > 0;
  if (!joinsCubes && !block.runs('vector', 'SyncAll')) return waiting('SyncAll', function* () {});
  checkAllRunAtOnce(block, 'SyncAll');
  if (!gmWorkspace) reserveFlagIds(block, joinsCubes ? MIXED_IDS : VECTOR_IDS, 'SyncAll');
  if (joinsCubes) {
    checkHasFlags(block, 'SyncAll');
    return waiting('SyncAll', () =>
      barrier(core, { name: 'SyncAll of both kinds of core', id: 'all', count: seating.agents }),
    );
  }

  const count = seating.groups * seating.type.vector;
  const used = checkInteger(usedCores, "SyncAll's usedCores") || count;
  // A core past `usedCores` writes its count too.
  const counted = Math.max(Math.min(used, count), seat.blockIdx + 1);
  const medium = gmWorkspace ? checkCounts(block, gmWorkspace, counted) : 'the hardware';
  if (ubWorkspace) useUb(block, ubWorkspace, counted);
  // Cores past `usedCores` may call it too. They wait for the others, and nobody waits for them.
  const name = used === count ? 'SyncAll' : `SyncAll for ${plural(used, 'core')}`;
  const receivers = used < count ? [...Array(seating.agents).keys()] : undefined;
  const flag = { name, id: used, count: used, receivers, medium };
  return waiting('SyncAll', () => (seat.blockIdx < used ? barrier(core, flag) : watchBarrier(core, flag)));
}
