// A core that reads shared memory in a loop until another core writes there. Both halves build on flags: a small write
// is announced, as a flag is sent, and a read inside such a loop waits for the announcement of what it finds.
import { LIMITS } from '../limits.ts';
import type { Core } from './core.ts';
import { PollingError } from './endless-loops.ts';
import { diagnosticOf } from './findings.ts';
import { Wait, type Delivery } from './flags.ts';
import type { Memory } from './memory.ts';
import { SCALAR_PIPE } from './model.ts';
import { RangeMap } from './range-map.ts';
import type { Site } from './site.ts';

/** A longer write or read is of data, and orders nothing. One read may take in a flag of every core. */
const MOST_WRITTEN_BYTES = 512;
const MOST_READ_BYTES = 8192;

interface Announcement {
  readonly agent: number;
  readonly delivery: Delivery;
}

/** The writes of one launch, as polling cores find them. Only a launch whose kernel has such a loop keeps one. */
export class Announcements {
  /** Counts the writes to shared memory, of any size. */
  writes: number = 0;
  readonly #byMemory = new Map<Memory, RangeMap<readonly Announcement[]>>();

  /** After a write has been issued on `pipe`. An atomic one leaves the other cores' announcements in place. */
  announce(core: Core, pipe: number, memory: Memory, start: number, end: number, isAtomic: boolean = false): void {
    this.writes++;
    if (end - start > MOST_WRITTEN_BYTES) return;
    const own = { agent: core.index, delivery: core.machine.flags.announce(core, pipe, 'A write that may be polled') };
    const known = this.#byMemory.get(memory) ?? this.#byMemory.set(memory, new RangeMap([])).get(memory)!;
    known.update(start, end, (earlier) => [...earlier.filter(({ agent }) => isAtomic && agent !== own.agent), own]);
  }

  of(memory: Memory, start: number, end: number): Set<Announcement> {
    const found = new Set<Announcement>();
    this.#byMemory.get(memory)?.forEach(start, end, (here) => here.forEach((each) => found.add(each)));
    return found;
  }
}

/** What a kernel's generator yields after a pass that found nothing new. */
export class Poll {
  readonly site: Site;
  readonly hasNews: () => boolean;

  constructor(site: Site, hasNews: () => boolean) {
    this.site = site;
    this.hasNews = hasNews;
  }
}

/** One loop that a core is inside. */
interface Passes {
  /** What this pass and the one before it have read: the places, and how many writes there had been. */
  reads: string[];
  readBefore: string;
  inVain: number;
}

/** One core's loops that may be polling. Its front end says where each pass starts, and where a loop ends. */
export class Poller {
  readonly #core: Core;
  readonly #announcements: Announcements;
  /** The loops that it is inside. A pass of an outer one takes in all that the inner ones read. */
  readonly #loops = new Map<number, Passes>();
  #place: (() => string) | undefined;

  constructor(core: Core, announcements: Announcements) {
    this.#core = core;
    this.#announcements = announcements;
  }

  /** At the start of each pass. It lets the other cores run if the last pass only repeated the one before. */
  *pass(loop: number): Generator<unknown, void> {
    const passes = this.#loops.get(loop);
    if (!passes) return void this.#loops.set(loop, { reads: [], readBefore: '', inVain: 0 });
    const read = passes.reads.splice(0).join();
    if (read === '') return;
    if (read !== passes.readBefore) return void Object.assign(passes, { readBefore: read, inVain: 0 });
    if (++passes.inVain > LIMITS.idlePolls) throw this.#hang();
    const { writes } = this.#announcements;
    yield new Poll(this.#core.site, () => this.#announcements.writes !== writes);
  }

  leave(loop: number): void {
    this.#loops.delete(loop);
  }

  /** Before a read. Says whether it is a poll, which then follows the writes that it finds. */
  read(memory: Memory, start: number, end: number): boolean {
    if (this.#loops.size === 0 || !memory.info.shared || end - start > MOST_READ_BYTES) return false;
    const core = this.#core;
    for (const { reads } of this.#loops.values()) reads.push(`${start} ${this.#announcements.writes}`);
    this.#place = () => memory.info.locate(start, end);
    for (const { agent, delivery } of this.#announcements.of(memory, start, end)) {
      if (agent !== core.index && !delivery.isKnownTo(core))
        core.receive(new Wait('Polling', '', SCALAR_PIPE, core.site), delivery);
    }
    return true;
  }

  #hang(): PollingError {
    const { label, site, id, machine } = this.#core;
    const read = `This loop on ${label} has read ${this.#place!()} ${LIMITS.idlePolls} times`;
    const message = machine.computesValues
      ? `${read}, and no other core is left to change it. Check the address, the value that it waits for, and that the writing core gets as far as its write.`
      : `${read}. With values: false copies move nothing, so a flag that is written or read by one never arrives. Launch with values.`;
    return new PollingError(diagnosticOf({ code: 'polling', site, core: id }, message));
  }
}
