// The reads and writes of one core's scalar code. It waits, by itself, for other pipes' work on the same bytes.
// Consecutive accesses are one event.
import { LIMITS } from '../limits.ts';
import type { CoreEvents } from './core-events.ts';
import type { Core } from './core.ts';
import { endlessScalarLoop } from './endless-loops.ts';
import type { Memory } from './memory.ts';
import { SCALAR_PIPE } from './model.ts';
import type { RaceChecker } from './race-checker.ts';
import { forgetResults, type Access } from './races.ts';
import type { SkippedWork } from './time-only.ts';
import { EventKind } from './trace.ts';

export class ScalarAccesses {
  /** Reads since anything was last written. */
  readsInRow: number = 0;
  readonly #core: Core;
  readonly #events: CoreEvents;
  readonly #races: RaceChecker;
  readonly #skipped: SkippedWork | undefined;
  /** By pipe, the last event that scalar code has waited for. */
  readonly #waited: number[];
  /** The event that accesses are added to, or -1, and its accesses by site and kind. */
  #event = -1;
  readonly #accesses = new Map<number, Access>();

  constructor(core: Core, events: CoreEvents, races: RaceChecker, skipped: SkippedWork | undefined) {
    this.#core = core;
    this.#events = events;
    this.#races = races;
    this.#skipped = skipped;
    this.#waited = core.pipes.map(() => -1);
  }

  read(name: string, memory: Memory, start: number, end: number, cycles: number): void {
    const isPolling = this.#core.poller?.read(memory, start, end);
    const access = this.#add('read', name, memory, start, end, cycles);
    if (isPolling) this.#races.poll(memory, start, end, access);
    else this.#races.touch(memory, start, end, access);
    this.readsInRow++;
  }

  /** Call it before the bytes change. */
  write(name: string, memory: Memory, start: number, end: number, cycles: number): void {
    this.#races.touch(memory, start, end, this.#add('write', name, memory, start, end, cycles));
  }

  /** Later accesses get an event of their own. */
  endEvent(): void {
    this.#event = -1;
  }

  #add(kind: 'read' | 'write', name: string, memory: Memory, start: number, end: number, cycles: number): Access {
    const events = this.#events;
    memory.history.forEach(start, end, ({ write, since }) => {
      if (write?.agent === events.agent) this.#waitFor(write.pipe, write.event, name);
      for (const earlier of since) {
        if (earlier.kind !== kind && earlier.agent === events.agent) this.#waitFor(earlier.pipe, earlier.event, name);
      }
    });
    this.#skipped?.forEachBefore(kind, memory, start, (pipe, event) => this.#waitFor(pipe, event, name));
    if (this.#event < 0 || this.#event !== events.last) {
      this.#event = events.add(SCALAR_PIPE, EventKind.Work, 'Scalar code');
      this.#accesses.forEach(forgetResults);
      this.#accesses.clear();
    }
    const { trace } = this.#core.machine;
    trace.cycles[this.#event] += cycles;
    if (++trace.amount[this.#event] > LIMITS.scalarAccesses) {
      const isPolling = memory.info.shared && this.readsInRow > LIMITS.scalarAccesses / 2;
      throw endlessScalarLoop(this.#core, name, isPolling ? memory.info.locate(start, end) : undefined);
    }
    const key = 2 * events.site + (kind === 'write' ? 1 : 0);
    let access = this.#accesses.get(key);
    if (!access) {
      access = events.access(kind, SCALAR_PIPE, name, undefined, this.#core.isAccessRaw ? this.#waited : undefined);
      this.#accesses.set(key, access);
    }
    return access;
  }

  #waitFor(pipe: number, event: number, name: string): void {
    const { pipes, isAccessRaw, order } = this.#core;
    if (pipe === SCALAR_PIPE || this.#waited[pipe] >= event || pipes[pipe].detached || isAccessRaw) return;
    this.#waited[pipe] = event;
    if (!order.knows(SCALAR_PIPE, pipe, event)) this.#events.addWait(SCALAR_PIPE, event, name);
  }
}
