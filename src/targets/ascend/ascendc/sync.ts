import { onLine } from '../../../machine/site.ts';
import { checkInteger } from '../../../numeric/arguments.ts';
import { currentBlock, type Block } from '../block.ts';
import { resetCube } from '../cube/state.ts';
import type { Profile } from '../devices.ts';
import { Pipe } from '../pipes.ts';
import type { BarrierPipe, HardEvent } from './enums.ts';
import { SYSTEM_CALLS } from './table/system.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(SYSTEM_CALLS);

/** This core's number among the launch's cores of its kind, from 0. */
export function GetBlockIdx(...args: []): number {
  return resolve('GetBlockIdx', args).block.seat.blockIdx;
}

/** The number of blocks in the launch. */
export function GetBlockNum(...args: []): number {
  return resolve('GetBlockNum', args).block.count;
}

/** Starts a kernel in the static style: switches atomic copies off, and clears LoadData's boundary and padding value. */
export function InitSocState(...args: []): void {
  const { block } = resolve('InitSocState', args);
  block.atomic = block.mask = undefined;
  resetCube(block);
}

interface Flag {
  readonly key: string;
  readonly from: number;
  readonly to: number;
}

/** By chip, event and id: the flags whose use has passed the checks. A tiled loop uses a few of them very many times. */
const FLAGS = new Map<Profile, Map<unknown, Flag[]>>();

function flagOf(block: Block, call: 'SetFlag' | 'WaitFlag', args: readonly unknown[]): Flag {
  const { profile } = block;
  const byEvent = FLAGS.get(profile) ?? FLAGS.set(profile, new Map()).get(profile)!;
  const known = args.length === 2 && typeof args[1] === 'number' && byEvent.get(args[0])?.[args[1]];
  if (known) return known;
  const { event, id } = resolve(call, args);
  const [from, to] = event.split('_') as (keyof typeof Pipe)[];
  if (checkInteger(id, `${call}'s id`) >= profile.flagIds) {
    throw block.core.fault(
      'bad-flag-id',
      `${call}'s id is ${id}, and ${profile.id} has ids 0 to ${profile.flagIds - 1}.`,
    );
  }
  const byId = byEvent.get(event) ?? byEvent.set(event, []).get(event)!;
  return (byId[id] = { key: `HardEvent.${event}, ${id}`, from: Pipe[from], to: Pipe[to] });
}

/** Sets a flag once the earlier work of the event's first pipe has ended. Each SetFlag needs one WaitFlag. */
export function SetFlag(...args: [event: HardEvent, id: number]): void {
  const block = currentBlock('SetFlag');
  const { key, from, to } = flagOf(block, 'SetFlag', args);
  if (!block.hasPipe(from) || !block.hasPipe(to)) return;
  const earlier = block.flags.get(key);
  if (earlier) {
    block.repeatedFlags.set(key, (block.repeatedFlags.get(key) ?? 0) + 1);
    block.core.report({ code: 'flag-set-twice', subject: key }, () => {
      const fix = 'What happens then is undefined: put a WaitFlag between them, or use another id.';
      return `SetFlag(${key}) on ${block.core.label} finds the flag still set by SetFlag${onLine(earlier.site)}. ${fix}`;
    });
  }
  block.flags.set(key, { signal: block.core.signal(from), site: block.core.site });
}

/** Holds up later work on the event's second pipe until the flag is set, and clears it. */
export function WaitFlag(...args: [event: HardEvent, id: number]): void {
  const block = currentBlock('WaitFlag');
  const { key, from, to } = flagOf(block, 'WaitFlag', args);
  if (!block.hasPipe(from) || !block.hasPipe(to)) return;
  const flag = block.flags.get(key);
  if (!flag) {
    const repeats = block.repeatedFlags.get(key);
    if (repeats) return void block.repeatedFlags.set(key, repeats - 1);
    throw block.core.fault(
      'flag-not-set',
      `WaitFlag(${key}) hangs on ${block.core.label}: the flag is not set. Call SetFlag(${key}) before it.`,
    );
  }
  block.flags.delete(key);
  block.core.wait(to, flag.signal, 'WaitFlag');
}

/** @internal At the end of a kernel. */
export function checkFlagsCleared({ flags, enqueued, core }: Block): void {
  for (const { enqueuedOn: site } of enqueued) {
    const fix = 'Its flag stays set for the next kernel: call DeQue and FreeTensor before the end.';
    core.report({ code: 'missing-deque', site }, () => `EnQue on ${core.label} has no DeQue. ${fix}`);
  }
  for (const [key, { site }] of flags) {
    core.report({ code: 'flag-left-set', site, subject: key }, () => {
      const fix = `The flag stays set for the next kernel: add WaitFlag(${key}) before the end.`;
      return `SetFlag(${key}) on ${core.label} has no WaitFlag. ${fix}`;
    });
  }
}

/** Later work on this pipe waits for its earlier work. With PIPE_ALL, all later work waits for all earlier work. */
export function PipeBarrier(...args: [pipe: BarrierPipe]): void {
  const { block, pipe } = resolve('PipeBarrier', args);
  const { core } = block;
  if (pipe === 'PIPE_ALL') return core.drain('PipeBarrier');
  const index = Pipe[pipe.slice('PIPE_'.length) as keyof typeof Pipe];
  if (block.hasPipe(index)) core.wait(index, core.signal(index), 'PipeBarrier');
}
