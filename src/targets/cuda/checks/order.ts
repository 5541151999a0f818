// Happens-before for CUDA threads. An access is stamped with the tick at which it ran, and the tick moves on at each
// block start and synchronisation. Whether two accesses are ordered then follows from their stamps alone.
import { CAPACITY, WARP } from '../devices.ts';
import type { Thread } from '../threads/thread.ts';

const WHOLE_BLOCK = CAPACITY.blockThreads;
const keyOf = (block: number, thread: number): number => block * (WHOLE_BLOCK + 1) + thread;

type Scope = 'grid' | 'block';
/** For each scope, by thread or whole block: what it did before this tick is covered. */
type Covered = Record<Scope, Map<number, number>>;

/** A fence that no atomic has followed yet. Until one does, no other thread can learn of it. */
interface Fence {
  readonly thread: number;
  readonly tick: number;
  readonly scope: Scope;
  readonly covers: [key: number, tick: number][];
}

function cover(covered: Covered, scope: Scope, covers: Iterable<[key: number, tick: number]>): void {
  for (const [key, tick] of covers) if (tick > (covered[scope].get(key) ?? 0)) covered[scope].set(key, tick);
}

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
  /** By the first thread of each warp, since the latest barrier. */
  readonly #fences = new Map<number, Fence[]>();
  /** By fences from before the latest barrier. Any atomic of the block publishes these. */
  #behindBarrier: Covered | undefined;
  /** By a fence and then an atomic. */
  readonly #published: Covered = { grid: new Map(), block: new Map() };
  #blockAcquired = 0;

  startBlock(): void {
    this.blockStart = this.#barrier = ++this.tick;
    this.block = this.#blockStarts.push(this.tick) - 1;
    this.#blockAcquired = 0;
    this.hasUsedAtomic = false;
    this.#behindBarrier = undefined;
    if (this.#fences.size > 0) this.#fences.clear();
    if (this.#published.block.size > 0) this.#published.block.clear();
  }

  syncBlock(threads: readonly Thread[]): void {
    this.#barrier = ++this.tick;
    if (this.#fenced) this.#blockAcquired = Math.max(this.#blockAcquired, ...threads.map((t) => t.acquired));
    if (this.#fences.size === 0) return;
    const behind = (this.#behindBarrier ??= { grid: new Map(), block: new Map() });
    for (const { scope, covers } of [...this.#fences.values()].flat()) cover(behind, scope, covers);
    this.#fences.clear();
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

  /** Covers all that comes before `thread`: its own accesses, and those that it has synchronised with. */
  fence(thread: Thread, scope: Scope): void {
    const first = thread.index - thread.lane;
    const fences = this.#fences.get(first) ?? [];
    const last = fences.at(-1);
    // The new fence covers all that the last one does, so a loop of them takes no memory.
    if (last?.thread === thread.index && last.scope === scope && last.tick === this.tick) fences.pop();
    const covers: Fence['covers'] = [
      [keyOf(this.block, WHOLE_BLOCK), this.#barrier],
      [keyOf(this.block, thread.index), ++this.tick],
    ];
    for (let lane = 0; lane < WARP; lane++) {
      const known = this.#laneClock(thread, lane);
      if (known > this.#barrier) covers.push([keyOf(this.block, first + lane), known]);
    }
    fences.push({ thread: thread.index, tick: this.tick, scope, covers });
    this.#fences.set(first, fences);
  }

  /**
   * An atomic publishes the fences that come before it, and counts as learning of every fence published so far. That
   * never invents a race; `reversed.ts` looks for those it hides.
   */
  acquire(thread: Thread): void {
    this.hasUsedAtomic = true;
    this.#publish(thread);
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

  #publish(thread: Thread): void {
    if (this.#behindBarrier) {
      for (const scope of ['grid', 'block'] as const) cover(this.#published, scope, this.#behindBarrier[scope]);
      this.#behindBarrier = undefined;
    }
    const first = thread.index - thread.lane;
    const fences = this.#fences.get(first);
    if (!fences) return;
    const unseen: Fence[] = [];
    for (const fence of fences) {
      const isSeen = fence.thread === thread.index || fence.tick < this.#laneClock(thread, fence.thread % WARP);
      if (isSeen) cover(this.#published, fence.scope, fence.covers);
      else unseen.push(fence);
    }
    if (unseen.length > 0) this.#fences.set(first, unseen);
    else this.#fences.delete(first);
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
