// Blocks that take turns in the order of their indices, so that atomic sums come out the same each time. On a device they
// keep count in a workspace. Here the turn travels as a flag, and from the last block back to the first.
import { Wait } from '../../../../machine/flags.ts';
import { waiting } from '../../../../machine/kernel.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import type { GlobalTensor } from '../../ascendc/global-tensor.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkAllRunAtOnce } from '../../ascendc/sync-all.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { perCore } from '../../per-core.ts';
import { Pipe } from '../../pipes.ts';
import { notModelled } from '../../support.ts';
import { UTILITIES_CALLS } from './table.ts';

const resolve = resolverOf(UTILITIES_CALLS);

const WORDS = BLOCK_BYTES / BYTES.int32;
const INIT = 'InitDetermineComputeWorkspace';

type Workspaces = [gmWorkspace: GlobalTensor, ubWorkspace: LocalTensor];

interface Turns {
  readonly block: Block;
  /** The flag that gives the block with this index its turn. */
  turnOf(index: number): string;
}

/** By workspace, how often the block has called NotifyNextBlock. */
const roundsOf = perCore(() => new Map<string, number>());

/** What all three calls start with. Undefined on a cube core, where they do nothing. */
function begin(call: typeof INIT | 'WaitPreBlock' | 'NotifyNextBlock', args: unknown[]): Turns | undefined {
  const { block, gmWorkspace, ubWorkspace } = resolve(call, args);
  const { core, count, seating } = block;
  if (!block.runs('vector', call)) return undefined;
  if (seating.type.vector > 1)
    throw core.fault('not-modelled', notModelled(`${call} in a kernel of type ${seating.typeName}`));
  checkAllRunAtOnce(block, call);
  const { memory, address } = gmWorkspace.view(block, `${call}'s gmWorkspace`, count * WORDS);
  discard(block, call, ubWorkspace.view(block, call, 'ubWorkspace', (count + 1) * WORDS));
  const place = memory.info.locate(address, address + BYTES.int32);
  const turnOf = (index: number): string => `block ${index}'s turn at ${place}`;
  const rounds = roundsOf(block);
  if (call === INIT) rounds.set(turnOf(0), 0);
  else if (!rounds.has(turnOf(0)))
    throw core.fault(
      'cores-hang',
      `${call} on ${core.label} has no count to go by. Call ${INIT} on every block first.`,
    );
  const writesCounts = call === 'NotifyNextBlock' || (call === INIT && block.seat.blockIdx === 0);
  if (writesCounts && block.atomic) {
    const copies = `${call} copies its counts to gmWorkspace while SetAtomic${block.atomic.mode} is in force`;
    const risk = 'The counts are then not cleared, so WaitPreBlock can hang on a device';
    core.report({ code: 'outside-domain' }, () => `${copies}. ${risk}. Call SetAtomicNone first.`);
  }
  core.drain(call);
  return { block, turnOf };
}

/**
 * Prepares two int32 workspaces for WaitPreBlock and NotifyNextBlock. The global one has 32 bytes for each block, and the
 * local one 32 more. Every block calls it.
 */
export function InitDetermineComputeWorkspace(...args: Workspaces): void {
  begin(INIT, args);
}

/** Waits until the block before this one has called NotifyNextBlock. Write `yield* WaitPreBlock(…)`. */
export function WaitPreBlock(...args: Workspaces): Generator<unknown, void> {
  const name = 'WaitPreBlock';
  const turns = begin(name, args);
  return waiting(name, function* () {
    if (!turns) return;
    const { block, turnOf } = turns;
    const { blockIdx } = block.seat;
    const isFirst = blockIdx === 0 && roundsOf(block).get(turnOf(0)) === 0;
    const fix = 'Every block calls WaitPreBlock and then NotifyNextBlock, equally often.';
    if (!isFirst) yield new Wait(name, turnOf(blockIdx), Pipe.S, block.core.site, fix);
  });
}

/** Gives the next block its turn, once this one's work has ended. */
export function NotifyNextBlock(...args: Workspaces): void {
  const name = 'NotifyNextBlock';
  const turns = begin(name, args);
  if (!turns) return;
  const { block, turnOf } = turns;
  const { core, seat, count } = block;
  const rounds = roundsOf(block);
  rounds.set(turnOf(0), rounds.get(turnOf(0))! + 1);
  const flag = { name, id: turnOf((seat.blockIdx + 1) % count), count: 1, receivers: 'any' } as const;
  core.machine.flags.send(core, Pipe.S, flag, core.machine.model.barrierCycles);
}
