import { describe } from '../../../numeric/arguments.ts';
import { currentBlock, type Block } from '../block.ts';
import type { TBufPool } from '../calls/utilities/pool.ts';
import { SPACE_OF, type Space } from '../spaces.ts';
import { SpaceLayout } from './allocator.ts';
import { bufferRequest } from './buffer-request.ts';
import type { TBuf } from './buffer.ts';
import { checkEnum, HardEvent } from './enums.ts';
import { TQueBind, type TQue } from './queue.ts';
import { SYSTEM_CALLS } from './table/system.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(SYSTEM_CALLS);

const BUFFERS_PER_KERNEL = 64;

const PIPES = new WeakMap<Block, TPipe>();

/** @internal It goes by a method, so that a kernel with no pool does not download the class. */
export function checkPool({ core }: Block, pool: TBufPool): TBufPool {
  if (pool instanceof Object && 'place' in pool) return pool;
  throw core.fault('bad-arguments', `InitBufPool takes a TBufPool, not ${describe(pool)}.`);
}

/** Divides the core's memories among queues and buffers. A kernel has one. */
export class TPipe {
  readonly #layouts = new Map<Space, SpaceLayout>();
  readonly #buffers = new Map<TQueBind | TBuf, number>();
  /** Flags that AllocEventID has handed out. */
  readonly #reserved = new Set<string>();

  constructor() {
    const block = currentBlock('new TPipe');
    block.require('TPipe', 'TPipe');
    if (PIPES.has(block)) {
      throw block.core.fault('tpipe-set-up', 'A kernel has one TPipe at a time. Share the first, or call its Destroy.');
    }
    PIPES.set(block, this);
  }

  /** @internal */
  layoutOf(space: Space): SpaceLayout {
    return this.#layouts.get(space) ?? this.#layouts.set(space, new SpaceLayout(space)).get(space)!;
  }

  /** Gives a queue `num` buffers of `bytes` each, rounded up to 32. With two, copies overlap computing. */
  InitBuffer(queue: TQue | TQueBind, num: number, bytes: number): void;
  /** Gives a TBuf `bytes`, rounded up to 32. */
  InitBuffer(buffer: TBuf, bytes: number): void;
  InitBuffer(target: TQueBind | TBuf, ...sizes: number[]): void {
    const block = currentBlock('InitBuffer');
    const { core, profile } = block;
    const isQueue = target instanceof TQueBind;
    const { num, bytes, what } = bufferRequest(block, target, sizes);
    if (this.#buffers.has(target))
      throw core.fault('tpipe-set-up', 'InitBuffer was already called for this. Call it once, before the loop.');

    const total = (counts: (owner: TQueBind | TBuf) => boolean): number =>
      [...this.#buffers].reduce((sum, [owner, count]) => sum + (counts(owner) ? count : 0), num);
    const inPosition = isQueue ? total((owner) => owner instanceof TQueBind && owner.position === target.position) : 0;
    if (isQueue && inPosition > profile.buffersPerPosition) {
      throw core.fault(
        'too-many-buffers',
        `The ${target.position} queues would have ${inPosition} buffers, and ${profile.id} allows ` +
          `${profile.buffersPerPosition} a position. Use fewer buffers, or keep several tiles in one.`,
      );
    }
    if (total(() => true) > BUFFERS_PER_KERNEL) {
      throw core.fault(
        'too-many-buffers',
        `The kernel would have ${total(() => true)} buffers, and the limit is ${BUFFERS_PER_KERNEL}. Merge some.`,
      );
    }
    const layout = this.layoutOf(SPACE_OF[target.position]);
    target.bind(layout.take(block, 'InitBuffer', what, bytes, num));
    this.#buffers.set(target, num);
  }

  /** Gives a pool `bytes`, rounded up to 32. With `shared`, it gets that pool's bytes, and none of its own. */
  InitBufPool(pool: TBufPool, bytes: number, shared?: TBufPool): void {
    const block = currentBlock('InitBufPool');
    checkPool(block, pool).place(
      bytes,
      shared,
      (space) => this.layoutOf(space).take(block, 'InitBufPool', 'a TBufPool', bytes)[0],
    );
  }

  /** A flag id that AllocEventID has not handed out, to set and wait for at once. It is not reserved. */
  FetchEventID(event: HardEvent): number {
    const { core, profile } = currentBlock('FetchEventID');
    checkEnum(event, 'The event', HardEvent);
    for (let id = 0; id < profile.flagIds; id++) if (!this.#reserved.has(`${event} ${id}`)) return id;
    throw core.fault(
      'bad-flag-id',
      `All ${profile.flagIds} ids of ${event} are taken. Call ReleaseEventID when one is done with.`,
    );
  }

  /** Reserves a flag id until ReleaseEventID. */
  AllocEventID(event: HardEvent): number {
    const id = this.FetchEventID(event);
    this.#reserved.add(`${event} ${id}`);
    return id;
  }

  /** Gives back an id from AllocEventID. */
  ReleaseEventID(event: HardEvent, id: number): void {
    if (this.#reserved.delete(`${event} ${id}`)) return;
    throw currentBlock('ReleaseEventID').core.fault(
      'bad-flag-id',
      `Id ${id} of ${event} does not come from AllocEventID.`,
    );
  }

  /** Waits for every pipe, and takes back all buffers and ids, so that memory can be divided anew. Its tensors end here. */
  Reset(): void {
    const block = currentBlock('Reset');
    block.core.drain('Reset');
    for (const owner of this.#buffers.keys()) owner.bind([]);
    this.#buffers.clear();
    this.#reserved.clear();
    for (const layout of this.#layouts.values()) layout.reset(block);
  }

  /** As Reset, and lets the kernel make another TPipe. */
  Destroy(): void {
    this.Reset();
    PIPES.delete(currentBlock('Destroy'));
  }
}

/** @internal */
export function pipeOf(block: Block): TPipe {
  const pipe = PIPES.get(block);
  if (!pipe) throw block.core.fault('tpipe-set-up', 'GetTPipePtr finds no TPipe. Make one first, with new TPipe().');
  return pipe;
}

/** The kernel's TPipe. */
export function GetTPipePtr(...args: []): TPipe {
  return pipeOf(resolve('GetTPipePtr', args).block);
}
