// Gives each event of a trace its time. Apart from flags, only copies interact across cores. So each core runs ahead
// until it needs a flag or a copy's end, and the copies alone go through the queue of discrete events.
//
// A pipe is free for its next event before the latency of the last is over, so events overlap. An event's `start` is
// therefore not when it began, but when it became the oldest on its pipe: the slices of a lane never overlap, and add up
// to the time that the pipe had anything in hand.
import type { Model } from './model.ts';
import { Streams } from './streams.ts';
import { EventKind, type Trace } from './trace.ts';

export interface Schedule {
  /** When the cores start. */
  readonly launched: number;
  /** By event. */
  readonly start: Float64Array;
  readonly end: Float64Array;
  /** The work whose end decided this event's end: itself, unless it is a wait. -1 where there is none. */
  readonly cause: Int32Array;
}

const UNKNOWN = -1;

class Scheduler implements Schedule {
  readonly launched: number;
  readonly start: Float64Array;
  readonly end: Float64Array;
  readonly cause: Int32Array;
  readonly #trace: Trace;
  readonly #streams: Streams;
  /** The model's `trailingWait` as an index into the trace's names, or -1. */
  readonly #trailingName: number;
  /** By lane: the next event to start, or -1 while one is in flight; and the last to have ended. */
  readonly #head: Int32Array;
  readonly #ended: Int32Array;
  /** By lane: when it can take in its next event, and the time before which it cannot be through with its next work. */
  readonly #free: Float64Array;
  readonly #trails: Float64Array;
  /** By delivery: the signals that it still lacks, the one that ended last, and the waits that have begun. */
  readonly #flags: { lacking: number; latest: number; waits: number[] }[];
  readonly #awake: number[] = [];

  constructor(trace: Trace, model: Model) {
    this.#trace = trace;
    this.#streams = new Streams(trace, model, (copy, time, latency) => {
      this.#finishWork(copy, time, latency);
      this.#wakeCoreOf(copy);
    });
    this.start = new Float64Array(trace.count);
    this.end = new Float64Array(trace.count).fill(UNKNOWN);
    this.cause = new Int32Array(trace.count);
    this.#head = trace.first.slice();
    this.#ended = trace.first.map(() => -1);
    this.#flags = trace.deliveries.map(({ count }) => ({ lacking: count, latest: -1, waits: [] }));
    this.launched = model.launchCycles?.(trace.first.length / trace.pipes) ?? 0;
    this.#trailingName = trace.names.findIndex((name) => name === model.trailingWait);
    this.#free = new Float64Array(trace.first.length).fill(this.launched);
    this.#trails = new Float64Array(trace.first.length);
  }

  run(): void {
    const trace = this.#trace;
    for (let core = 0; core < trace.first.length / trace.pipes; core++) this.#awake.push(core);
    do {
      while (this.#awake.length > 0) this.#advance(this.#awake.pop()!);
    } while (this.#streams.step());
  }

  #advance(core: number): void {
    const { pipes } = this.#trace;
    for (let moved = true; moved;) {
      moved = false;
      for (let lane = core * pipes; lane < (core + 1) * pipes; lane++) {
        while (this.#head[lane] >= 0 && this.#tryStart(lane, this.#head[lane])) moved = true;
      }
    }
  }

  #tryStart(lane: number, event: number): boolean {
    const { kind, issuer, target, bus, cycles, latency, isFenced } = this.#trace;
    const { start, end } = this;
    const waits = kind[event] === EventKind.Wait;
    if ((issuer[event] >= 0 && end[issuer[event]] === UNKNOWN) || (waits && end[target[event]] === UNKNOWN)) {
      return false;
    }
    const before = this.#later(this.#ended[lane], issuer[event]);
    start[event] = before < 0 ? this.launched : end[before];
    if (isFenced[event]) this.#hold(lane, start[event]);
    else if (issuer[event] >= 0) this.#hold(lane, end[issuer[event]]);
    this.#head[lane] = -1;
    if (waits) this.#waitForPipe(lane, event, before);
    else if (kind[event] === EventKind.Signal) this.#signal(event, before);
    else if (kind[event] === EventKind.Barrier) this.#waitForFlag(event, before);
    else if (bus[event] >= 0) this.#streams.add(event, this.#free[lane] + cycles[event]);
    else this.#finishWork(event, this.#free[lane] + cycles[event], latency[event]);
    return true;
  }

  #hold(lane: number, until: number): void {
    if (until > this.#free[lane]) this.#free[lane] = until;
  }

  /** Of two events that have ended, either of which may be -1. */
  #later(a: number, b: number): number {
    return a < 0 || (b >= 0 && this.end[b] > this.end[a]) ? b : a;
  }

  #waitForPipe(lane: number, event: number, before: number): void {
    const target = this.#trace.target[event];
    if (this.#trace.name[event] === this.#trailingName) {
      this.#hold(lane, this.start[target]);
      this.#trails[lane] = Math.max(this.#trails[lane], this.end[target]);
      // No work ends when this wait does, so it has no cause.
      return this.#finish(event, Math.max(this.start[event], this.start[target]), -1);
    }
    const decisive = this.#later(before, target);
    this.#hold(lane, this.end[target]);
    this.#finish(event, this.end[decisive], this.cause[decisive]);
  }

  /** `before` is the event that let this one start, or -1. */
  #signal(event: number, before: number): void {
    this.#finish(event, this.start[event], before < 0 ? -1 : this.cause[before]);
    const flag = this.#flags[this.#trace.target[event]];
    flag.latest = this.#later(flag.latest, event);
    if (--flag.lacking === 0) for (const wait of flag.waits.splice(0)) this.#endWait(wait);
  }

  #waitForFlag(event: number, before: number): void {
    this.cause[event] = before < 0 ? -1 : this.cause[before];
    const flag = this.#flags[this.#trace.target[event]];
    if (flag.lacking > 0) flag.waits.push(event);
    else this.#endWait(event);
  }

  #endWait(event: number): void {
    const delivery = this.#trace.target[event];
    const { latest } = this.#flags[delivery];
    const arrival = this.end[latest] + this.#trace.deliveries[delivery].cycles;
    this.#hold(this.#trace.lane[event], arrival);
    if (arrival >= this.start[event]) this.#finish(event, arrival, this.cause[latest]);
    else this.#finish(event, this.start[event], this.cause[event]);
    this.#wakeCoreOf(event);
  }

  /** Its pipe is through with it at `time`. Work ends in the order of its issue. */
  #finishWork(event: number, time: number, latency: number): void {
    const lane = this.#trace.lane[event];
    this.#free[lane] = Math.max(time, this.#trails[lane]);
    this.#finish(event, Math.max(this.start[event], this.#free[lane] + latency), event);
  }

  #finish(event: number, time: number, cause: number): void {
    const lane = this.#trace.lane[event];
    this.end[event] = time;
    this.cause[event] = cause;
    this.#ended[lane] = event;
    this.#head[lane] = this.#trace.next[event];
  }

  #wakeCoreOf(event: number): void {
    this.#awake.push(Math.floor(this.#trace.lane[event] / this.#trace.pipes));
  }
}

export function schedule(trace: Trace, model: Model): Schedule {
  const scheduler = new Scheduler(trace, model);
  scheduler.run();
  return { launched: scheduler.launched, start: scheduler.start, end: scheduler.end, cause: scheduler.cause };
}
