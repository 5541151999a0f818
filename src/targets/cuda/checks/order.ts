// Happens-before for CUDA threads. An access is stamped with the tick at which it ran, and the tick moves on at each
// synchronisation and whenever another block runs. Whether two accesses are ordered then follows from their stamps alone.
import { CAPACITY, WARP } from '../devices.ts';
import type { Page } from '../memory/page.ts';
import { lowestOf } from '../threads/masks.ts';
import { BlockClocks, Cover, type Fence, type Scope, type WarpClocks } from './clocks.ts';

const inGrid = (block: number, thread: number): number => block * CAPACITY.blockThreads + thread;

export class Order {
  tick: number = 0;
  /** The tick since which the running block has run without a break. */
  turnStart: number = 0;
  /** The running block's. */
  block: BlockClocks;
  /** The index in that block of the thread whose accesses are being checked. */
  thread: number = 0;
  /** All that came before this tick comes before all that follows: it is the first, or that of the latest grid.sync. */
  gridBarrier: number = 1;
  /** Whether a warp has given way to others between two barriers, as one that polls does. */
  isInterleaved: boolean = false;
  /** Whether any two accesses were taken for ordered only because of an atomic, with or without a fence. */
  reliedOnAtomic: boolean = false;
  readonly #blockWarps: number;
  readonly #seats: BlockClocks[];
  // A turn is a stretch of ticks in which one block runs. These have the first tick and the block of each.
  readonly #turnStarts: number[] = [];
  readonly #turnBlocks: number[] = [];
  /** The turn that was last looked up. Neighbouring cells are mostly from one. */
  #foundTurn = 0;
  /** By __threadfence and then an atomic. */
  #published: Cover | undefined;

  constructor(blockWarps: number) {
    this.#blockWarps = blockWarps;
    this.block = new BlockClocks(blockWarps);
    this.#seats = [this.block];
  }

  startBlock(nth: number, seat: number): void {
    (this.#seats[seat] ??= new BlockClocks(this.#blockWarps)).restart(nth, this.tick + 1);
    this.resumeBlock(seat);
  }

  resumeBlock(seat: number): void {
    this.block = this.#seats[seat];
    this.#turnStarts.push((this.turnStart = ++this.tick));
    this.#turnBlocks.push(this.block.nth);
  }

  syncGrid(): void {
    this.gridBarrier = ++this.tick;
  }

  /** `lanes` has, for each warp, those that have not finished. */
  syncBlock(lanes: Int32Array): void {
    const { block } = this;
    block.barrier = ++this.tick;
    if (block.signals && this.#isFenced()) {
      lanes.forEach((mask, warp) => (block.acquired = Math.max(block.acquired, this.#acquiredBy(warp * WARP, mask))));
    }
    if (!block.hasFences) return;
    for (const { scope, cover } of block.takeFences()) {
      (block.behindBarrier ??= { grid: new Cover(), block: new Cover() })[scope].add(cover);
    }
  }

  /** `lanes` are the unfinished ones in the `mask` of a __syncwarp, in the warp that starts at thread `first`. */
  syncLanes(first: number, lanes: number, mask: number): void {
    const { signals, warps } = this.block;
    warps[first / WARP].sync(lanes, mask, ++this.tick);
    if (!signals || !this.#isFenced()) return;
    const acquired = this.#acquiredBy(first, lanes);
    for (let left = lanes; left !== 0; left &= left - 1) signals.acquired[first + lowestOf(left)] = acquired;
  }

  /** Covers all that comes before the running thread: its own accesses, and those that it has synchronised with. */
  fence(scope: Scope): void {
    const { block, thread } = this;
    const warp = this.#warp();
    const last = warp.fences.at(-1);
    // The new fence covers all that the last one does, so a loop of them takes no memory.
    if (last?.thread === thread && last.scope === scope && last.tick === this.tick) warp.fences.pop();
    const cover = new Cover();
    cover.blocks.set(block.nth, block.barrier);
    for (let lane = 0; lane < WARP; lane++) {
      const known = warp.known(thread % WARP, lane);
      if (known > block.barrier) cover.threads.set(inGrid(block.nth, (thread & -WARP) + lane), known);
    }
    cover.threads.set(inGrid(block.nth, thread), ++this.tick);
    warp.fences.push({ thread, tick: this.tick, scope, cover });
    block.hasFences = true;
  }

  /**
   * An atomic or a flag publishes the fences that come before it, and counts as learning of every fence published so far.
   * That never invents a race; `reversed.ts` looks for those it hides.
   */
  signal(address: number, isFlag: boolean): void {
    const { block, thread } = this;
    const signals = block.signals ?? block.startSignals();
    (isFlag ? signals.flagAt : signals.atomicAt)[thread] = address;
    if ((block.behindBarrier || block.hasFences) && this.#publishFences())
      signals.ticket = { address, thread, tick: this.tick };
    if (this.#isFenced()) signals.acquired[thread] = this.tick;
  }

  /** Whether the running thread's latest atomic or flag was at this address, or a ticket that it knows of was drawn there. */
  hasSignalledAt(address: number): boolean {
    const { atomicAt, flagAt, ticket } = this.block.signals ?? {};
    if (atomicAt?.[this.thread] === address || flagAt?.[this.thread] === address) return true;
    return ticket?.address === address && this.precedes(ticket.thread, ticket.tick);
  }

  /** Whether what thread `other` of some block did at `tick` comes before the running thread's next step in every schedule. */
  precedes(other: number, tick: number): boolean {
    const { block, thread } = this;
    if (this.isOfBlock(tick)) {
      if (tick < block.barrier || other === thread) return true;
      if ((other ^ thread) < WARP && tick < this.#warp().known(thread & (WARP - 1), other & (WARP - 1))) return true;
    }
    return block.signals !== undefined && this.#hasLearntOf(other, tick);
  }

  /** Records from before this tick cannot race. In shared memory they may also be an earlier block's. */
  horizonOf({ isShared }: Page): number {
    return isShared ? this.block.barrier : this.gridBarrier;
  }

  /** Whether the running block ran at this tick. */
  isOfBlock(tick: number): boolean {
    return tick >= this.turnStart || (tick >= this.block.start && this.blockAt(tick) === this.block.nth);
  }

  /** The block that ran at this tick, counted in the order of starting. */
  blockAt(tick: number): number {
    const starts = this.#turnStarts;
    let low = this.#foundTurn;
    if (starts[low] <= tick && low + 1 < starts.length && tick < starts[low + 1]) return this.#turnBlocks[low];
    low = 0;
    for (let high = starts.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= tick) low = middle;
      else high = middle;
    }
    return this.#turnBlocks[(this.#foundTurn = low)];
  }

  #warp(): WarpClocks {
    return this.block.warps[(this.thread / WARP) | 0];
  }

  #isFenced(): boolean {
    return this.#published !== undefined || this.block.published !== undefined;
  }

  #acquiredBy(first: number, lanes: number): number {
    const { acquired } = this.block.signals!;
    let latest = 0;
    for (let left = lanes; left !== 0; left &= left - 1) latest = Math.max(latest, acquired[first + lowestOf(left)]);
    return latest;
  }

  #hasLearntOf(other: number, tick: number): boolean {
    const { signals, acquired, published } = this.block;
    if (tick >= signals!.acquired[this.thread] && tick >= acquired) return false;
    const block = this.blockAt(tick);
    const thread = inGrid(block, other);
    if (!this.#published?.has(block, thread, tick) && !published?.has(block, thread, tick)) return false;
    return (this.reliedOnAtomic = true);
  }

  /** Says whether there were any. */
  #publishFences(): boolean {
    const { block, thread } = this;
    const wereBehind = block.behindBarrier !== undefined;
    if (block.behindBarrier) {
      for (const scope of ['grid', 'block'] as const) this.#publish(scope, block.behindBarrier[scope]);
      block.behindBarrier = undefined;
    }
    const warp = this.#warp();
    const count = warp.fences.length;
    if (count === 0) return wereBehind;
    const unseen: Fence[] = [];
    for (const fence of warp.fences) {
      const isSeen = fence.thread === thread || fence.tick < warp.known(thread % WARP, fence.thread % WARP);
      if (isSeen) this.#publish(fence.scope, fence.cover);
      else unseen.push(fence);
    }
    warp.fences = unseen;
    return wereBehind || unseen.length < count;
  }

  #publish(scope: Scope, cover: Cover): void {
    if (cover.blocks.size === 0) return;
    (scope === 'grid' ? (this.#published ??= new Cover()) : (this.block.published ??= new Cover())).add(cover);
  }
}
