// The time, for a kernel that reads a clock. Events get their times only after the launch, so a reading is worked out from
// the core's own events, as if it had the device to itself. Afterwards the readings are held against the real schedule.
import type { Core } from './core.ts';
import { schedule, type Schedule } from './scheduler.ts';
import { NO_SITE, type Site } from './site.ts';
import { EventKind, Trace } from './trace.ts';

/** Work that is still running at a reading is timed again at the next. This bounds how often, on average. */
const MOST_RETIMINGS = 16;

interface Reading {
  readonly event: number;
  readonly site: Site;
  readonly cycles: number;
}

/** Two readings in a row, which lie this many cycles apart. */
export interface Interval {
  /** Undefined for the start of the launch. */
  readonly from: Site | undefined;
  readonly to: Site;
  readonly read: number;
  readonly scheduled: number;
}

/** One core's events, in program order, as the trace of a launch of their own. Waits for anything else are left out. */
function excerpt(whole: Trace, events: readonly number[]): Trace {
  const part = new Trace(1, whole.pipes);
  part.limit = whole.limit;
  const places = new Map<number, number>();
  for (const event of events) {
    const kind = whole.kind[event] as EventKind;
    const target = kind === EventKind.Wait ? places.get(whole.target[event]) : whole.target[event];
    if (kind === EventKind.Barrier || kind === EventKind.Signal || target === undefined) continue;
    const copy = part.add(0, whole.lane[event] % whole.pipes, kind, whole.names[whole.name[event]], NO_SITE, -1);
    places.set(event, copy);
    part.target[copy] = target;
    for (const column of ['amount', 'cycles', 'latency', 'isFenced', 'bus'] as const)
      part[column][copy] = whole[column][event];
    if (part.bus[copy] >= 0) part.transfers ??= whole.transfers?.copy();
  }
  return part;
}

export class Clock {
  readonly #core: Core;
  readonly #readings: Reading[] = [];
  /** The events that the next reading times, and when the first of them starts. */
  #pending: number[] = [];
  #start: number;
  /** By pipe, the last event that has been taken in. */
  readonly #seen: number[];
  /** How many events may yet be timed again. */
  #allowance = 0;

  constructor(core: Core) {
    const { model, kinds } = core.machine;
    this.#core = core;
    this.#start = model.launchCycles?.(kinds.length) ?? 0;
    this.#seen = model.pipes.map(() => -1);
  }

  /** The cycles since the launch began, once the scalar pipe has spent `cost` on the call. */
  read(call: string, cost: number): number {
    const { machine, site } = this.#core;
    const event = this.#core.spendApart(call, cost);
    const fresh = this.#takeEvents();
    this.#pending = [...this.#pending, ...fresh];
    const { end } = schedule(excerpt(machine.trace, this.#pending), { ...machine.model, launchCycles: undefined });
    const elapsed = end.at(-1)!;
    const cycles = this.#start + elapsed;
    this.#allowance += MOST_RETIMINGS * fresh.length - this.#pending.length;
    if (this.#allowance < 0 || end.every((time) => time <= elapsed)) [this.#pending, this.#start] = [[], cycles];
    this.#readings.push({ event, site, cycles });
    return cycles;
  }

  /** A core's only reading counts from the start of the launch, since nothing else can be meant by it. */
  intervals({ end }: Schedule): Interval[] {
    if (this.#readings.length === 1) {
      const [{ event, site, cycles }] = this.#readings;
      return [{ from: undefined, to: site, read: cycles, scheduled: end[event] }];
    }
    return this.#readings.slice(1).map((later, i) => {
      const earlier = this.#readings[i];
      const [read, scheduled] = [later.cycles - earlier.cycles, end[later.event] - end[earlier.event]];
      return { from: earlier.site, to: later.site, read, scheduled };
    });
  }

  #takeEvents(): number[] {
    const { first, next, pipes } = this.#core.machine.trace;
    const events: number[] = [];
    this.#seen.forEach((seen, pipe) => {
      for (let event = seen < 0 ? first[this.#core.id * pipes + pipe] : next[seen]; event >= 0; event = next[event])
        events.push((this.#seen[pipe] = event));
    });
    return events.sort((a, b) => a - b);
  }
}
