// Room for one block that is under way. It runs each warp up to the next barrier, and then passes that barrier.
import { LimitError, LIMITS } from '../../../limits.ts';
import { ambient } from '../../../machine/ambient.ts';
import { onLine } from '../../../machine/site.ts';
import { WARP } from '../devices.ts';
import type { BlockReading, WarpReading } from '../timing/meter.ts';
import type { dim3 } from '../values/constructors.ts';
import type { Block, Stop } from './front-end.ts';
import type { Grid } from './grid.ts';
import { countOf, lowestOf } from './masks.ts';
import { checkBarrier, releaseBlock, releaseLanes } from './meetings.ts';
import type { PollingBudget } from './polling-budget.ts';
import { Warp } from './warp.ts';

/** A block whose warps keep changing memory while one polls still lets other blocks run after this many passes. */
const MOST_PASSES = 64;

/** Why a block does not go on. One that 'gives way' could, but lets blocks that poll see what it has done first. */
export type Pause = 'ended' | 'polls' | 'gives way' | 'grid';

export class Seat implements Block {
  readonly seat: number;
  readonly warps: readonly Warp[];
  place: dim3 = { x: 0, y: 0, z: 0 };
  /** The block's number, in the order of starting. */
  nth: number = 0;
  pause: Pause = 'ended';
  readonly #grid: Grid;
  readonly #budget: PollingBudget;
  readonly #warpsInTurn: readonly Warp[];
  readonly #lanes: Int32Array;
  /** How many times the block's threads have waited, together. */
  #waits = 0;
  /** Whether, since the latest barrier, a thread has polled, or changed memory by an atomic or a flag. */
  #hasSignalled = false;
  // What the meter had counted when the block was left, and when each warp that polls was.
  #reading: BlockReading | undefined;
  readonly #warpReadings = new Map<Warp, WarpReading>();

  constructor(grid: Grid, budget: PollingBudget, seat: number) {
    const { blockWarps, blockThreads } = grid.configuration;
    this.#grid = grid;
    this.#budget = budget;
    this.seat = seat;
    this.warps = Array.from({ length: blockWarps }, (_, nth) => new Warp(nth * WARP, blockThreads));
    this.#warpsInTurn = grid.reversed ? [...this.warps].reverse() : this.warps;
    this.#lanes = new Int32Array(blockWarps);
  }

  start(nth: number): void {
    const { order, memory, meter, frontEnd } = this.#grid;
    this.nth = nth;
    this.place = this.#grid.placeOfBlock(nth);
    this.#waits = 0;
    this.#hasSignalled = false;
    for (const warp of this.warps) warp.restart();
    order.startBlock(nth, this.seat);
    memory.startBlock(this.seat);
    meter.startBlock();
    frontEnd.startBlock(this);
  }

  leave(): void {
    this.#grid.checker.catchUp();
    this.#reading = this.#grid.meter.leaveBlock();
    this.#grid.frontEnd.leaveBlock(this);
  }

  resume(): void {
    const { order, memory, meter, frontEnd } = this.#grid;
    order.resumeBlock(this.seat);
    memory.takeSeat(this.seat);
    meter.resumeBlock(this.#reading!);
    frontEnd.resumeBlock(this);
  }

  /** Runs the block until it ends or has to let others run. At a grid.sync, call it again once all have come. */
  advance(othersPoll: boolean): Pause {
    const grid = this.#grid;
    if (this.pause === 'grid') releaseBlock(grid, this.warps, this.#lanes);
    for (let passes = 1; ;) {
      const { progress } = this.#budget;
      if (this.#runWarps()) {
        if (this.#budget.progress === progress || ++passes > MOST_PASSES) return (this.pause = 'polls');
        continue;
      }
      const stop = this.#endPhase();
      if (!stop) return (this.pause = 'ended');
      if (stop.meeting.scope === 'grid') return (this.pause = 'grid');
      releaseBlock(grid, this.warps, this.#lanes);
      // A thread that polls learns of all that was published before it looks. If this block ran on from a hand-made grid
      // barrier to the next, what it did between the two would seem to come before what the others do there.
      const givesWay = this.#hasSignalled && othersPoll;
      this.#hasSignalled = false;
      if (givesWay) return (this.pause = 'gives way');
    }
  }

  /** Gives every warp a turn, and says whether any polls. */
  #runWarps(): boolean {
    const { checker } = this.#grid;
    const { signals } = checker;
    let polling = 0;
    for (const warp of this.#warpsInTurn) {
      if ((warp.ready | warp.polling) !== 0) this.#runWarp(warp);
      polling |= warp.polling;
    }
    this.#grid.throwFailure();
    if (checker.signals !== signals) this.#hasSignalled = true;
    return polling !== 0;
  }

  #runWarp(warp: Warp): void {
    const grid = this.#grid;
    if (warp.polling !== 0) this.#pollAgain(warp);
    for (;;) {
      if (warp.ready !== 0) {
        this.#runLanes(warp);
        this.#issue();
      }
      if (warp.atCall === 0 || grid.hasFailed) break;
      releaseLanes(grid, warp);
      if (warp.ready === 0) break;
      this.#budget.spendOnMeeting();
    }
    if (warp.polling === 0) return grid.meter.endWarp();
    grid.order.isInterleaved = true;
    this.#warpReadings.set(warp, grid.meter.leaveWarp());
  }

  /** A try that ends where it began, and changes nothing, is not metered: how many there are is an accident of our order. */
  #pollAgain(warp: Warp): void {
    const { polling } = warp;
    const { progress } = this.#budget;
    const stop = warp.stopOf(polling);
    this.#hasSignalled = true;
    this.#grid.meter.resumeWarp(this.#warpReadings.get(warp)!);
    this.#budget.spendOnPoll(countOf(polling));
    warp.release(polling);
    this.#runLanes(warp);
    if (this.#budget.progress === progress && warp.polling === polling && warp.stopOf(polling) === stop) return;
    this.#issue();
    // A loop that changes memory in every pass is never taken for a hang, so only the limit ends it.
    if (warp.polling !== 0) this.#countWaits(warp, warp.polling);
  }

  #runLanes(warp: Warp): void {
    const grid = this.#grid;
    const { checker } = grid;
    const { ready, live } = warp;
    const { changes } = checker;
    warp.ready = 0;
    checker.check(grid.frontEnd.run(warp, ready), warp.first);
    if (grid.isAborted) grid.throwFailure();
    if (checker.changes !== changes || warp.live !== live) this.#budget.progress++;
    const waiting = ready & (warp.atBarrier | warp.atCall);
    if (waiting !== 0) this.#countWaits(warp, waiting);
  }

  #issue(): void {
    // A reversed run is made only for its races.
    if (this.#grid.reversed) return;
    this.#grid.frontEnd.issue();
    this.#grid.meter.endBatch();
  }

  /** Gives the barrier at which the phase has ended, unless the block has. */
  #endPhase(): Stop | undefined {
    const { checker, meter } = this.#grid;
    let waitingWarps = 0;
    for (const { live } of this.warps) if (live !== 0) waitingWarps++;
    const stop = waitingWarps > 0 ? checkBarrier(this.#grid, this.warps) : undefined;
    if (stop) {
      meter.barrier(waitingWarps, stop);
      this.#budget.spendOnMeeting();
    }
    checker.endPhase();
    meter.endPhase();
    return stop;
  }

  #countWaits(warp: Warp, lanes: number): void {
    this.#waits += countOf(lanes);
    if (++warp.waits <= LIMITS.waits && this.#waits <= LIMITS.blockWaits) return;
    this.#grid.throwFailure();
    const { meeting, site } = warp.stopOf(lanes);
    const count =
      warp.waits > LIMITS.waits
        ? `has waited for others ${LIMITS.waits} times`
        : `and the rest of its block have together waited ${LIMITS.blockWaits} times`;
    ambient.site = site;
    throw new LimitError(
      `At ${meeting.name}${onLine(site)}, ${this.#grid.nameOf(warp.first + lowestOf(lanes))} ${count}, which is the ` +
        `limit. Look for a loop that never ends, such as one that halves a distance while it is >= 0. If it does end, ` +
        `use more blocks or launches.`,
    );
  }
}
