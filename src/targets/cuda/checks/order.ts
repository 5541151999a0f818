// Happens-before for CUDA threads. An access is stamped with the tick at which it ran, and the tick moves on at each
// block start and synchronisation. Whether two accesses are ordered then follows from their stamps alone.
import { CAPACITY, WARP } from '../devices.ts';
import type { Thread } from '../threads/thread.ts';

const WHOLE_BLOCK = CAPACITY.blockThreads;
const keyOf = (block: number, thread: number): number => block * (WHOLE_BLOCK + 1) + thread;

export class Order {
  tick: number = 0;
  /** The running block. */
  block: number = -1;
  blockStart: number = 0;
  /** Whether any two accesses were taken for ordered only because of an atomic, with or without a fence. */
  reliedOnAtomic: boolean = false;
  /** Whether the running block has made an atomic call. */
  hasUsedAtomic: boolean = false;
  readonly #blockStarts: number[] = [];
  /** The tick of the running block's start or latest barrier. */
  #barrier = 0;
  // A warp runs alone from one barrier to the next, so one set of clocks serves all: stale ticks order nothing.
  #wholeWarpSync = 0;
  /** Row a, column b: lane a comes after what lane b did before this tick. */
  readonly #laneClocks = new Int32Array(WARP * WARP);
  /** By thread or whole block: a fence has published what it did before this tick. */
  readonly #published = { grid: new Map<number, number>(), block: new Map<number, number>() };
  #blockAcquired = 0;

  startBlock(): void {
    this.blockStart = this.#barrier = ++this.tick;
    this.block = this.#blockStarts.push(this.tick) - 1;
    this.#blockAcquired = 0;
    this.hasUsedAtomic = false;
    if (this.#published.block.size > 0) this.#published.block.clear();
  }

  syncBlock(threads: readonly Thread[]): void {
    this.#barrier = ++this.tick;
    if (this.#fenced) this.#blockAcquired = Math.max(this.#blockAcquired, ...threads.map((t) => t.acquired));
  }

  /** `threads` are the unfinished lanes in the mask of a __syncwarp. */
  syncLanes(threads: readonly Thread[]): void {
    const { mask } = threads[0].wait!;
    this.tick++;
    if (this.#fenced) {
      const acquired = Math.max(...threads.map((thread) => thread.acquired));
      for (const thread of threads) thread.acquired = acquired;
    }
    if (mask === -1) this.#wholeWarpSync = this.tick;
    else for (let other = 0; other < WARP; other++) this.#mergeClocks(threads, other, mask);
  }

  /** Publishes all that comes before `thread`: its own accesses, and those that it has synchronised with. */
  fence(thread: Thread, scope: 'grid' | 'block'): void {
    const published = this.#published[scope];
    const first = thread.index - thread.lane;
    this.tick++;
    published.set(keyOf(this.block, WHOLE_BLOCK), this.#barrier);
    published.set(keyOf(this.block, thread.index), this.tick);
    for (let lane = 0; lane < WARP; lane++) {
      const known = this.#laneClock(thread, lane);
      const key = keyOf(this.block, first + lane);
      if (known > this.#barrier && known > (published.get(key) ?? 0)) published.set(key, known);
    }
  }

  /** Any atomic counts as learning of every fence so far. That never invents a race; `reversed.ts` looks for those it hides. */
  acquire(thread: Thread): void {
    this.hasUsedAtomic = true;
    if (this.#fenced) thread.acquired = this.tick;
  }

  /** Whether what thread `other` of some block did at `tick` comes before `thread`'s next step in every schedule. */
  precedes(other: number, tick: number, thread: Thread): boolean {
    if (tick >= this.blockStart) {
      if (tick < this.#barrier || other === thread.index) return true;
      if ((other ^ thread.index) < WARP && tick < this.#laneClock(thread, other % WARP)) return true;
    }
    if (tick >= thread.acquired && tick >= this.#blockAcquired) return false;
    const block = this.blockAt(tick);
    const isPublished = Object.values(this.#published).some((published) =>
      [other, WHOLE_BLOCK].some((source) => tick < (published.get(keyOf(block, source)) ?? 0)),
    );
    this.reliedOnAtomic ||= isPublished;
    return isPublished;
  }

  blockAt(tick: number): number {
    const starts = this.#blockStarts;
    let low = 0;
    for (let high = starts.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= tick) low = middle;
      else high = middle;
    }
    return low;
  }

  get #fenced(): boolean {
    return this.#published.grid.size + this.#published.block.size > 0;
  }

  #laneClock(thread: Thread, lane: number): number {
    return Math.max(this.#wholeWarpSync, this.#laneClocks[thread.lane * WARP + lane]);
  }

  #mergeClocks(threads: readonly Thread[], other: number, mask: number): void {
    const clocks = this.#laneClocks;
    let known = mask & (1 << other) ? this.tick : 0;
    for (const { lane } of threads) known = Math.max(known, clocks[lane * WARP + other]);
    for (const { lane } of threads) clocks[lane * WARP + other] = known;
  }
}
