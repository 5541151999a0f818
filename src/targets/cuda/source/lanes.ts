// The front end for compiled kernels: one run of one launch. The module runs a warp's lanes by itself, and logs what they do.
import { entryExport } from '../../../compiler/manifest.ts';
import type { Process } from '../../../compiler/runtime/process.ts';
import type { Site } from '../../../machine/site.ts';
import { POISON } from '../../../numeric/tensor.ts';
import { WARP } from '../devices.ts';
import type { Batch } from '../threads/batch.ts';
import type { Block, FrontEnd, Meeting, Stop, WarpState } from '../threads/front-end.ts';
import type { Grid } from '../threads/grid.ts';
import { lowestOf } from '../threads/masks.ts';
import { placeOf } from '../threads/places.ts';
import type { Attachments } from './attachments.ts';
import type { DeviceBuffer } from './buffers.ts';
import { Clocks } from './clock.ts';
import type { Details } from './details.ts';
import { combine, shuffle } from './exchange.ts';
import { Issuer, turnOfNextPass } from './issue.ts';
import { MEETINGS, type CompiledMeeting } from './meetings.ts';
import { Place, Thread, type ThreadState } from './state.ts';

/** The threads of one of the blocks that are under way. */
interface Seat {
  /** The first word of thread 0. */
  readonly threads: number;
  /** By warp, the step at which it last waited. */
  readonly resumedAt: Int32Array;
  /** Its shared memory, while another block runs. */
  shared: Uint8Array[];
}

/** A shuffle that let a thread read a lane that took no part. */
export interface AbsentRead {
  readonly stop: Stop;
  readonly thread: number;
  readonly lane: number;
}

export interface LaneOptions {
  readonly grid: Grid;
  readonly process: Process;
  readonly state: ThreadState;
  readonly attachments: Attachments;
  readonly kernel: number;
  /** The kernel's shared arrays. */
  readonly shared: readonly DeviceBuffer[];
}

const lanesIn = (mask: number): number[] =>
  Array.from({ length: WARP }, (_, lane) => lane).filter((lane) => mask & (1 << lane));

export class CompiledLanes implements FrontEnd {
  readonly isCompiled = true;
  readonly grid: Grid;
  readonly attachments: Attachments;
  readonly #process: Process;
  readonly #state: ThreadState;
  readonly #shared: readonly DeviceBuffer[];
  readonly #entry: number;
  readonly #runLanes: (...args: number[]) => number;
  readonly #stackTop: number;
  /** By step. */
  readonly #stops: readonly (Stop | undefined)[];
  readonly #issuer: Issuer;
  readonly #clocks: Clocks | undefined;
  readonly #seats: Seat[] = [];
  #seat!: Seat;
  // Of the warp that ran last.
  #batch!: Batch;
  #resumedAt = -1;
  /** By lane of the warp that ran last, the step at which it waits for other lanes. */
  readonly #laneSteps = new Int32Array(WARP);

  constructor({ grid, process, state, attachments, kernel, shared }: LaneOptions) {
    const { sites, details } = process.module;
    const { steps, usesClock } = details as Details;
    const { profile, blockDim, gridDim } = grid.configuration;
    this.grid = grid;
    this.attachments = attachments;
    this.#process = process;
    this.#state = state;
    this.#shared = shared;
    this.#entry = process.exports[entryExport(kernel)]();
    this.#runLanes = process.exports.runLanes;
    this.#stackTop = process.exports.__stack_pointer.value;
    this.#stops = steps.map(({ meeting, site }, step) => {
      // The step before a loop's `pass` is its first.
      const rank = meeting === 'pass' ? turnOfNextPass(step, steps[step - 1].loopEnd!) : step;
      return meeting ? { meeting: MEETINGS[meeting], site: sites[site], rank } : undefined;
    });
    this.#issuer = new Issuer(grid.meter, profile, steps, sites);
    this.#clocks = usesClock ? new Clocks(profile, steps) : undefined;
    state.startLaunch(this.#stackTop);
    state.setPlace(Place.blockDim, blockDim);
    state.setPlace(Place.gridDim, gridDim);
  }

  /** The index in its block of the thread that is running. */
  get thread(): number {
    return (this.#state.thread - this.#seat.threads) / Thread.WORDS;
  }

  /** Its name, for messages. */
  get who(): string {
    return this.grid.nameOf(this.thread);
  }

  siteOf(siteNumber: number): Site {
    return this.#process.module.sites[siteNumber];
  }

  startBlock({ place, seat }: Block): void {
    this.#seat = this.#seats[seat] ??= this.#newSeat();
    this.#seat.resumedAt.fill(-1);
    this.#state.setPlace(Place.blockIdx, place);
    for (const buffer of this.#shared) this.#state.fill(buffer.storage, this.attachments.sizeOf(buffer), POISON);
  }

  leaveBlock(): void {
    this.#seat.shared = this.#shared.map((buffer) => this.attachments.dataOf(buffer).slice());
  }

  resumeBlock({ place, seat }: Block): void {
    this.#seat = this.#seats[seat];
    this.#state.setPlace(Place.blockIdx, place);
    this.#shared.forEach((buffer, nth) => buffer.data().set(this.#seat.shared[nth]));
  }

  run(warp: WarpState, lanes: number): Batch {
    const threads = this.#seat.threads + warp.first * Thread.WORDS;
    const failed = this.#runAll(threads, lanes);
    const { words } = this.#state;
    const batch = this.#batch;
    const { steps, pathCount, pathStarts, pathLanes } = batch;
    const { resumedAt } = this.#seat;
    const nth = warp.first / WARP;
    this.#resumedAt = resumedAt[nth];
    for (let path = 0; path < pathCount; path++) {
      const end = pathStarts[path + 1];
      const last = end > pathStarts[path] ? steps[end - 1] : -1;
      const stop = last < 0 ? undefined : this.#stops[last];
      const going = pathLanes[path] & ~failed;
      if (stop === undefined) {
        warp.finish(going);
        continue;
      }
      for (let left = stop.meeting.scope === 'warp' ? going : 0; left !== 0; left &= left - 1) {
        const lane = lowestOf(left);
        warp.masks[lane] = words[threads + lane * Thread.WORDS + Thread.mask];
        this.#laneSteps[lane] = last;
      }
      resumedAt[nth] = last;
      warp.pause(going, stop);
    }
    if (failed !== 0) warp.finish(failed);
    this.#clocks?.advance(threads, batch);
    return batch;
  }

  issue(): void {
    this.#issuer.issue(this.#batch, this.#resumedAt);
  }

  resolveLanes(meeting: Meeting, { first }: WarpState, lanes: number): void {
    const { shuffles, combine: combines, answer } = meeting as CompiledMeeting;
    const { threads } = this.#seat;
    const { words } = this.#state;
    // A taint holds the whole read, so a loop of them takes no memory.
    const taintOf = (lane: number, source: number): number =>
      ((this.#laneSteps[lane] + 1) << 15) | ((first + lane) << 5) | source;
    if (shuffles) shuffle(words, threads + first * Thread.WORDS, lanes, taintOf);
    else if (combines || answer)
      combine(
        words,
        threads,
        lanesIn(lanes).map((lane) => first + lane),
        meeting,
      );
  }

  resolveBlock(meeting: Meeting, lanes: Int32Array): void {
    if (!(meeting as CompiledMeeting).combine) return;
    const indices = [...lanes].flatMap((mask, warp) => lanesIn(mask).map((lane) => warp * WARP + lane));
    combine(this.#state.words, this.#seat.threads, indices, meeting);
  }

  /** What a taint stands for. */
  absentReadOf(taint: number): AbsentRead {
    return { stop: this.#stops[(taint >>> 15) - 1]!, thread: (taint >> 5) & 1023, lane: taint & 31 };
  }

  clock(): number {
    const state = this.#state;
    return this.#clocks!.read(state.thread, state.readBatch(), state.stepCursor);
  }

  /** Gives back the threads' memory, however the run has ended. */
  close(): void {
    this.attachments.close();
    this.#process.exports.__stack_pointer.value = this.#stackTop;
    for (const { threads } of this.#seats) {
      for (let nth = 0; nth < this.grid.configuration.blockThreads; nth++) {
        this.#process.free(this.#state.refresh()[threads + nth * Thread.WORDS + Thread.frame]);
      }
      this.#process.free(4 * threads);
    }
  }

  /** Gives the lanes that threw. */
  #runAll(threads: number, lanes: number): number {
    const direction = this.grid.reversed ? -1 : 1;
    for (let failed = 0; ;) {
      try {
        const repeatsPattern = this.#runLanes(this.#entry, 4 * threads, lanes, direction, failed === 0 ? 1 : 0);
        this.#batch = this.#state.readBatch(repeatsPattern !== 0);
        return failed;
      } catch (error) {
        this.grid.fail(this.#process.explain(error));
        const lane = (this.#state.thread - threads) / Thread.WORDS;
        failed |= 1 << lane;
        lanes &= direction > 0 ? -2 << lane : ~(-1 << lane);
        this.#process.exports.__stack_pointer.value = this.#stackTop;
        this.#process.exports.endLane(lane);
      }
    }
  }

  #newSeat(): Seat {
    const { blockThreads, blockWarps, blockDim } = this.grid.configuration;
    const threads = this.#state.allocate(blockWarps * WARP * Thread.WORDS) >> 2;
    for (let nth = 0; nth < blockThreads; nth++) {
      const { x, y, z } = placeOf(nth, blockDim);
      this.#state.words.set([x, y, z], threads + nth * Thread.WORDS + Thread.place);
    }
    return { threads, resumedAt: new Int32Array(blockWarps), shared: [] };
  }
}
