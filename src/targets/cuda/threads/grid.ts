// One run of a launch, of either kind of kernel. Threads run in a fixed order: block after block, and within a block each
// warp up to the next barrier. Only a thread that waits for memory to change, or for the whole grid, lets others go first.
import { LimitError } from '../../../limits.ts';
import { ambient } from '../../../machine/ambient.ts';
import { keepFindings } from '../../../machine/fault.ts';
import { Findings } from '../../../machine/findings.ts';
import { launching } from '../../../machine/kernel.ts';
import type { Site } from '../../../machine/site.ts';
import { Checker } from '../checks/checker.ts';
import { Order } from '../checks/order.ts';
import type { Configuration } from '../configuration.ts';
import { AddressSpace } from '../memory/address-space.ts';
import type { Allocation, AllocationOptions } from '../memory/allocation.ts';
import { Meter } from '../timing/meter.ts';
import type { dim3 } from '../values/constructors.ts';
import { Dispatcher } from './dispatcher.ts';
import type { FrontEnd } from './front-end.ts';
import { formatPlace, placeOf } from './places.ts';

export interface GridOptions {
  /** A finished run of the same launch. */
  readonly earlier?: Grid;
  /** Whether blocks, warps and lanes run from the last to the first. Such a run is checked, but not timed. */
  readonly reversed?: boolean;
}

export class Grid {
  readonly configuration: Configuration;
  readonly findings = new Findings();
  readonly memory = new AddressSpace();
  readonly order: Order;
  readonly checker: Checker;
  readonly meter: Meter;
  readonly reversed: boolean;
  readonly isRerun: boolean;
  /** Set by `run`. */
  frontEnd!: FrontEnd;
  /** Whether the launch is to end as soon as the running warp's batch has been checked. */
  isAborted: boolean = false;
  /** The first throw. The rest of its block runs up to the barrier, so that a race behind it is found. */
  #failure: { error: unknown; site: Site } | undefined = undefined;

  constructor(configuration: Configuration, { earlier, reversed = false }: GridOptions = {}) {
    this.configuration = configuration;
    this.reversed = reversed;
    this.isRerun = earlier !== undefined;
    this.order = new Order(configuration.blockWarps);
    this.checker = new Checker(this);
    this.meter = new Meter(configuration.profile, this.memory, (siteNumber) => this.frontEnd.siteOf(siteNumber));
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** It may be called while a lane runs. */
  allocate(options: AllocationOptions): Allocation {
    return this.memory.allocate(options);
  }

  /** "thread (3, 1) of block 7". `block` counts in the order of starting. */
  nameOf(thread: number, block: number = this.order.block.nth): string {
    const { blockDim, gridDim } = this.configuration;
    return `thread ${formatPlace(thread, blockDim)} of block ${formatPlace(this.#indexOf(block), gridDim)}`;
  }

  placeOfBlock(nth: number): dim3 {
    return placeOf(this.#indexOf(nth), this.configuration.gridDim);
  }

  /** `sharedBytes` is one block's shared memory, static and dynamic. It decides how many may wait for each other. */
  run(frontEnd: FrontEnd, sharedBytes: number): void {
    this.frontEnd = frontEnd;
    try {
      launching(() => new Dispatcher(this, sharedBytes).run());
    } catch (error) {
      keepFindings(error, this.findings);
      throw error;
    }
  }

  /** The running thread has thrown. At a limit this throws at once: every other thread would take as long to reach it. */
  fail(error: unknown): void {
    this.#failure ??= { error, site: ambient.site };
    if (error instanceof LimitError) this.throwFailure();
  }

  /** As `fail` at a limit, for a front end that can still hand over what its lanes have done so far. */
  abort(error: unknown): void {
    this.#failure ??= { error, site: ambient.site };
    this.isAborted = true;
  }

  /** Does nothing unless a thread has thrown. */
  throwFailure(): void {
    if (!this.#failure) return;
    ambient.site = this.#failure.site;
    throw this.#failure.error;
  }

  #indexOf(nthBlock: number): number {
    return this.reversed ? this.configuration.blocks - 1 - nthBlock : nthBlock;
  }
}
