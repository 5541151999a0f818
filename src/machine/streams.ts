// The copies of all cores, in modelled time. A lane streams one at a time. It is through with a copy when each bus has
// carried its bytes and, behind a cache, when the core has asked for its last line.
import { Bus } from './bus.ts';
import { Heap } from './heap.ts';
import type { Model } from './model.ts';
import type { Trace } from './trace.ts';
import { Traffic } from './traffic.ts';

/** Told that a copy's lane is through with it at `time`, and that it ends `latency` later. */
type Streamed = (copy: number, time: number, latency: number) => void;

export class Streams {
  readonly #trace: Trace;
  readonly #streamed: Streamed;
  readonly #buses: Bus[];
  readonly #cached: { readonly traffic: Traffic; readonly bus: Bus } | undefined;
  /** Copies by the time at which they begin to stream. */
  readonly #beginning = new Heap();
  /** Copies that only their own core still holds up, by the time at which it is through. */
  readonly #ending = new Heap();
  /** By lane, for the copy that it streams: the buses that it is still on, its own core's time, and its latency. */
  readonly #busesLeft: Uint8Array;
  readonly #coreDone: Float64Array;
  readonly #latency: Float64Array;
  #now = 0;

  constructor(trace: Trace, { buses, cache }: Model, streamed: Streamed) {
    this.#trace = trace;
    this.#streamed = streamed;
    this.#buses = buses.map((bus) => new Bus(bus));
    if (cache && trace.transfers) {
      this.#cached = { traffic: new Traffic(cache, trace.transfers), bus: this.#buses[cache.bus] };
    }
    this.#busesLeft = new Uint8Array(trace.first.length);
    this.#coreDone = new Float64Array(trace.first.length);
    this.#latency = new Float64Array(trace.first.length);
  }

  add(copy: number, time: number): void {
    // Work that trails a copy is timed only once that has streamed, and may then lead to a copy in the past.
    this.#beginning.push(Math.max(time, this.#now), copy);
  }

  /** Moves on to the next thing that happens. False when nothing is left. */
  step(): boolean {
    let soonest: Bus | undefined;
    let time = Infinity;
    for (const bus of this.#buses) {
      const { nextEnd } = bus;
      if (nextEnd >= time) continue;
      soonest = bus;
      time = nextEnd;
    }
    this.#now = Math.min(time, this.#ending.minKey, this.#beginning.minKey);
    if (this.#now === Infinity) {
      this.#cached?.traffic.end();
      return false;
    }
    if (this.#now === time) this.#leaveBus(soonest!.end());
    else if (this.#now === this.#ending.minKey) this.#end(this.#ending.pop());
    else this.#begin(this.#beginning.pop());
    return true;
  }

  #begin(copy: number): void {
    const trace = this.#trace;
    const lane = trace.lane[copy];
    const memory = this.#buses[trace.bus[copy]];
    if (!this.#cached) return this.#enterBus(memory, copy, trace.amount[copy]);
    const { traffic, bus } = this.#cached;
    traffic.begin(trace.target[copy], this.#now);
    this.#coreDone[lane] = this.#now + traffic.cycles;
    this.#latency[lane] = traffic.latency;
    this.#enterBus(bus, copy, traffic.cacheBytes);
    if (traffic.memoryBytes > 0) this.#enterBus(memory, copy, traffic.memoryBytes);
  }

  #enterBus(bus: Bus, copy: number, bytes: number): void {
    this.#busesLeft[this.#trace.lane[copy]]++;
    bus.begin(this.#now, copy, bytes);
  }

  #leaveBus(copy: number): void {
    const lane = this.#trace.lane[copy];
    if (--this.#busesLeft[lane] > 0) return;
    if (this.#coreDone[lane] > this.#now) this.#ending.push(this.#coreDone[lane], copy);
    else this.#end(copy);
  }

  #end(copy: number): void {
    this.#streamed(copy, this.#now, this.#latency[this.#trace.lane[copy]]);
  }
}
