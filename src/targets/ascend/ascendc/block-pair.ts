// IBSet and IBWait: one vector core lets one other go on, through 32 bytes of a workspace that start as zeros. The setter
// waits for a 0 there and writes 1, and the waiter waits for a 1 and writes 0. Both values travel as flags here.
import { Wait } from '../../../machine/flags.ts';
import { waiting } from '../../../machine/kernel.ts';
import type { Memory } from '../../../machine/memory.ts';
import { checkInteger } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { Pipe } from '../pipes.ts';
import type { GlobalTensor } from './global-tensor.ts';
import { discard } from './temporary-space.ts';
import type { LocalTensor } from './local-tensor.ts';
import { checkAllRunAtOnce, isAIVOnly, startsAsZero } from './sync-all.ts';
import { CROSS_CORE_CALLS } from './table/cross-core.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(CROSS_CORE_CALLS);

const WORDS = BLOCK_BYTES / BYTES.int32;

/** For each workspace, by address: the places that have been set at least once. */
const USED = new WeakMap<Memory, Set<number>>();

function exchange(call: 'IBSet' | 'IBWait', args: readonly unknown[]): Generator<unknown, void> {
  const { block, gmWorkspace, ubWorkspace, blockIdx, eventID, options } = resolve(call, args);
  const { core } = block;
  if (!block.runs('vector', call)) return waiting(call, function* () {});
  checkAllRunAtOnce(block, call);
  const cores = block.count * (isAIVOnly(call, options) ? 1 : 2);
  const place = cores * checkInteger(eventID, `${call}'s eventID`) + checkInteger(blockIdx, `${call}'s blockIdx`);
  const { memory, address } = gmWorkspace.offset(place * WORDS).view(block, `${call}'s gmWorkspace`, WORDS);
  discard(block, call, ubWorkspace.view(block, call, 'ubWorkspace', WORDS));
  if (!startsAsZero(block, memory, address)) {
    core.report({ code: 'unsure-barrier', subject: 'zeros' }, () => {
      const found = `${call}'s gmWorkspace must start as zeros, and ${memory.info.locate(address, address + BYTES.int32)} does not`;
      return `${found}. On a device, a core would pass early or hang. Pass zeros, and keep no data there.`;
    });
  }
  const name = `${call} for block ${blockIdx} and event ${eventID}`;
  const valueId = (value: 0 | 1): string => `${value} at ${memory.info.locate(address, address + BYTES.int32)}`;
  const used = USED.get(memory) ?? USED.set(memory, new Set()).get(memory)!;
  const isFirstSet = call === 'IBSet' && !used.has(address);
  if (isFirstSet) used.add(address);
  const [wanted, written] = call === 'IBSet' ? ([0, 1] as const) : ([1, 0] as const);
  return waiting(call, () => pass(block, name, isFirstSet ? undefined : valueId(wanted), valueId(written)));
}

function* pass({ core }: Block, name: string, wanted: string | undefined, written: string): Generator<unknown, void> {
  const { site, machine } = core;
  core.drain(name);
  const fix = 'Give each IBSet one IBWait, with the same workspace, blockIdx and eventID.';
  if (wanted) yield new Wait(name, wanted, Pipe.S, site, fix);
  machine.flags.send(core, Pipe.S, { name, id: written, count: 1, receivers: 'any' }, machine.model.barrierCycles);
}

type Arguments = [
  gmWorkspace: GlobalTensor,
  ubWorkspace: LocalTensor,
  blockIdx: number,
  eventID: number,
  options?: { isAIVOnly?: boolean },
];

/**
 * Lets one IBWait with the same arguments go on, once this core's work has ended. `blockIdx` is by custom this core's. Both
 * workspaces are int32: the global one starts as zeros, and has 32 bytes for each core and event. Write `yield* IBSet(…)`.
 */
export function IBSet(...args: Arguments): Generator<unknown, void> {
  return exchange('IBSet', args);
}

/** Waits for an IBSet with the same gmWorkspace, blockIdx and eventID. Write `yield* IBWait(…)`. */
export function IBWait(...args: Arguments): Generator<unknown, void> {
  return exchange('IBWait', args);
}
