// GetValue and SetValue reach global memory through a cache that each core has to itself, while copies go round it.
// Nothing keeps the caches and memory in step but DataCacheCleanAndInvalid and the end of the kernel. This follows the
// manual's chapter on cache coherence (缓存一致性.md).
//
// The simulator's values always come from memory. This file only finds the places where a device's could differ. It
// never counts on a line being evicted, since a kernel cannot either.
import type { Code } from '../../../machine/codes.ts';
import type { Core } from '../../../machine/core.ts';
import type { Memory } from '../../../machine/memory.ts';
import { hasEnded, type Heard } from '../../../machine/order.ts';
import { who } from '../../../machine/race-report.ts';
import { lastWrite, type Access, type Agent } from '../../../machine/races.ts';
import { RangeMap } from '../../../machine/range-map.ts';
import { endOf, forEachRange, type View } from '../../../machine/view.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Block } from '../block.ts';
import { Pipe } from '../pipes.ts';

const LINE_BYTES = 64;
const CLEAN = 'DataCacheCleanAndInvalid';

/** One side of a finding. */
type Party = Pick<Access, 'name' | 'site' | 'pipe'> & { readonly agent: Agent };

/** What a core knows to be over at some moment. Moments are numbers of the trace's events. */
interface Knowledge {
  readonly others: Heard;
  /** The core's own copies out before this event. */
  readonly copies: number;
  /** And its scalar writes that go round the cache. */
  readonly scalars: number;
}

/** A core's SetValue calls on one cache line, from the first until the line is written back. */
interface Store extends Party {
  readonly event: number;
  readonly knew: Knowledge;
  /** 1 for each byte of the line that it wrote. */
  readonly written: Uint8Array;
  /** Infinity while the line is still in the cache. */
  writtenBackAt: number;
}

/** One allocation in global memory. */
export interface CachedMemory {
  readonly memory: Memory;
  /** The tensor's, and any padding. */
  readonly bytes: number;
  /** The last SetValue on each byte, by any core. Absent until there is one. */
  stores?: RangeMap<Store | undefined>;
}

/** A line in this core's cache. */
interface HeldLine {
  /** The call that fetched it. */
  readonly fetch: Party;
  /** It holds what was known to be in memory then. */
  readonly knew: Knowledge;
  store?: Store;
  /** Other cores' stores that `store` wrote over, and that may yet be written back. */
  rivals?: Set<Store>;
}

const lineStart = (address: number): number => address - (address % LINE_BYTES);

function placeOfLine({ memory, bytes }: CachedMemory, address: number): string {
  return memory.info.locate(lineStart(address), Math.min(bytes, lineStart(address) + LINE_BYTES));
}

/** Visits what last wrote each part of a range. `store` is given where that was a SetValue. */
function forEachWriter(
  { memory, stores }: CachedMemory,
  start: number,
  end: number,
  visit: (writer: Access, store: Store | undefined) => void,
): void {
  memory.history.forEach(start, end, (history, from, to) => {
    const writer = lastWrite(history);
    if (writer) visit(writer, writer.pipe === Pipe.S ? stores?.find(from, to) : undefined);
  });
}

/** One block's cache. */
class ScalarCache {
  readonly #core: Core;
  /** By allocation, then by the line's first byte. */
  readonly #held = new Map<CachedMemory, Map<number, HeldLine>>();

  constructor(core: Core) {
    this.#core = core;
  }

  /** After a GetValue. A write that nothing orders against it is left to the race check. */
  read(allocation: CachedMemory, element: View): void {
    const held = this.#hold(allocation, element.address, 'GetValue');
    forEachWriter(allocation, element.address, endOf(element), (writer, store) => {
      if (store && this.#isOwn(store.agent)) return;
      const landedAt = store?.writtenBackAt ?? writer.event;
      if (this.#covers(held.knew, writer, landedAt)) return;
      const now = this.#knowledge();
      if (!this.#covers(now, writer, writer.event)) return;
      const place = (): string => allocation.memory.info.locate(element.address, endOf(element));
      if (store && !this.#covers(now, store, landedAt)) return this.#reportUnseen('GetValue', store, place);
      this.#report('stale-cache-line', this.#here('GetValue'), writer, (reader) => {
        const stale = `But this core's cache may still hold that 64-byte line as ${who(held.fetch)} fetched it.`;
        return `${reader} reads ${place()} after ${who(writer)} writes there. ${stale} Call ${CLEAN} on it just before the read.`;
      });
    });
  }

  /** After a SetValue. */
  write(allocation: CachedMemory, element: View): void {
    const { address } = element;
    const held = this.#hold(allocation, address, 'SetValue');
    const store = (held.store ??= {
      ...this.#here('SetValue'),
      event: this.#core.machine.trace.count - 1,
      knew: this.#knowledge(),
      written: new Uint8Array(LINE_BYTES),
      writtenBackAt: Infinity,
    });
    store.written.fill(1, address - lineStart(address), endOf(element) - lineStart(address));
    const stores = (allocation.stores ??= new RangeMap<Store | undefined>(undefined));
    const earlier = stores.find(address, endOf(element));
    if (earlier === store) return;
    stores.set(address, endOf(element), store);
    if (!earlier || !this.#isPending(earlier)) return;
    // Without a barrier the race check speaks for these bytes, and `clean` for the rest of the line.
    if (!this.#covers(this.#knowledge(), earlier, earlier.event)) (held.rivals ??= new Set()).add(earlier);
    else this.#reportSharedLine(store, earlier, placeOfLine(allocation, address));
  }

  /** Before a copy reads or writes global memory. */
  bypass(allocation: CachedMemory, view: View, call: string, writes: boolean): void {
    const { stores, memory } = allocation;
    if (!stores) return;
    const checkRead = (store: Store | undefined, from: number, to: number): void => {
      if (!store || !this.#isPending(store)) return;
      const isOrdered = this.#isOwn(store.agent) || this.#covers(this.#knowledge(), store, store.event);
      if (isOrdered) this.#reportUnseen(call, store, () => memory.info.locate(from, to));
    };
    // A line that is still held is checked when it is written back.
    const checkWrite = (store: Store | undefined, from: number): void => {
      if (!store || store.writtenBackAt === Infinity || !this.#isPending(store)) return;
      this.#reportLostCopy(store, this.#here(call), placeOfLine(allocation, from));
    };
    forEachRange(view, (start, end) => {
      if (writes) stores.forEach(lineStart(start), roundUp(end, LINE_BYTES), checkWrite);
      else stores.forEach(start, end, checkRead);
    });
  }

  /** Writes a line back if it was changed, and drops it. All that was written into it since it was fetched is lost. */
  clean(allocation: CachedMemory, address: number): void {
    const start = lineStart(address);
    const lines = this.#held.get(allocation);
    const held = lines?.get(start);
    lines?.delete(start);
    if (!held?.store) return;
    const { store, knew, rivals = [] } = held;
    if (store.written.subarray(0, address - start).includes(1)) this.#reportUnaligned(store, address - start);
    const lacksOurs = (rival: Store): boolean => store.written.some((isOurs, i) => isOurs > rival.written[i]);
    const lost = new Set<Store | Access>([...rivals].filter(lacksOurs));
    forEachWriter(allocation, start, start + LINE_BYTES, (writer, other) => {
      if (other && this.#isOwn(other.agent)) return;
      if (!this.#covers(knew, writer, other?.writtenBackAt ?? writer.event)) lost.add(other ?? writer);
    });
    for (const other of lost) {
      if ('writtenBackAt' in other) this.#reportSharedLine(store, other, placeOfLine(allocation, start));
      else this.#reportLostCopy(store, other, placeOfLine(allocation, start));
    }
    const { trace, announcements } = this.#core.machine;
    store.writtenBackAt = trace.count;
    announcements?.announce(this.#core, Pipe.S, allocation.memory, start, start + LINE_BYTES);
  }

  cleanAll(): void {
    for (const [allocation, lines] of this.#held) for (const start of lines.keys()) this.clean(allocation, start);
  }

  #hold(allocation: CachedMemory, address: number, call: string): HeldLine {
    const lines = this.#held.get(allocation) ?? this.#held.set(allocation, new Map()).get(allocation)!;
    let held = lines.get(lineStart(address));
    if (!held) lines.set(lineStart(address), (held = { fetch: this.#here(call), knew: this.#knowledge() }));
    return held;
  }

  #here(name: string): Party {
    return { name, site: this.#core.site, pipe: Pipe.S, agent: this.#core };
  }

  #isOwn(agent: Agent): boolean {
    return agent.index === this.#core.index;
  }

  #knowledge(): Knowledge {
    const { machine, order } = this.#core;
    const waitsByItself = !this.#core.pipes[Pipe.MTE3].detached;
    return {
      others: order.heardBy(Pipe.S),
      copies: waitsByItself ? machine.trace.count : order.lastKnown(Pipe.S, Pipe.MTE3) + 1,
      scalars: machine.trace.count,
    };
  }

  #covers({ others, copies, scalars }: Knowledge, { agent, pipe }: Party, event: number): boolean {
    if (!this.#isOwn(agent)) return hasEnded(others, agent.index, pipe, event);
    return event < (pipe === Pipe.S ? scalars : copies);
  }

  /** Whether memory may still lack the store's values, for all that this core knows. */
  #isPending(store: Store): boolean {
    const { agent, writtenBackAt } = store;
    return this.#isOwn(agent) ? writtenBackAt === Infinity : !this.#covers(this.#knowledge(), store, writtenBackAt);
  }

  #reportUnaligned(store: Store, offset: number): void {
    this.#report('partial-cache-clean', this.#here(CLEAN), store, (call) => {
      const rule = 'By the manual it acts only from there to the end of the line';
      const fix = 'Give it the first element that was written.';
      return `${call} starts ${offset} bytes into a cache line. ${rule}, and ${who(store)} wrote before that. ${fix}`;
    });
  }

  #reportUnseen(call: string, store: Store, place: () => string): void {
    this.#report('store-left-in-cache', this.#here(call), store, (reader) => {
      const cached = `The value may still be in that core's cache, which no barrier or flag writes back.`;
      return `${reader} reads ${place()}, which ${who(store)} writes. ${cached} Call ${CLEAN} on it straight after the SetValue.`;
    });
  }

  #reportSharedLine(store: Store, other: Store, place: string): void {
    const follows = (a: Store, b: Store): boolean => hasEnded(a.knew.others, b.agent.index, b.pipe, b.event);
    const isOrdered = follows(store, other) || follows(other, store);
    const fix = isOrdered
      ? `A barrier lies between them, but each core writes back the line as it fetched it: call ${CLEAN} on both cores before the barrier.`
      : "The cores lose each other's values: give each its own 64 bytes, or copy the values out of UB instead.";
    this.#report(isOrdered ? 'shared-cache-line-after-barrier' : 'shared-cache-line', store, other, (writer) => {
      return `${writer} and ${who(other)} write into one 64-byte cache line, ${place}. ${fix}`;
    });
  }

  #reportLostCopy(store: Store, copy: Party, place: string): void {
    const between = store.agent.index === copy.agent.index ? 'PipeBarrier(PIPE_ALL)' : 'SyncAll';
    const fix =
      `Give the scalar values 64 bytes of their own. Or call ${CLEAN} straight after each GetValue and SetValue on ` +
      `that line, and keep those apart from the copy with ${between}.`;
    this.#report('cache-line-over-copy', store, copy, (writer) => {
      const lost = 'The cache writes the whole line back, which can put old bytes over the copy.';
      return `${writer} and ${who(copy)} write into one 64-byte cache line, ${place}. ${lost} ${fix}`;
    });
  }

  #report(code: Code, party: Party, other: Party, message: (party: string) => string): void {
    const finding = { code, site: party.site, otherSite: other.site, core: party.agent.id };
    this.#core.report(finding, () => message(who(party)));
  }
}

const CACHES = new WeakMap<Block, ScalarCache>();

/** @internal */
export function cacheOf(block: Block): ScalarCache {
  return CACHES.get(block) ?? CACHES.set(block, new ScalarCache(block.core)).get(block)!;
}
