import { LimitError, LIMITS } from '../limits.ts';
import type { Site } from './site.ts';
import { SliceKind } from './timeline.ts';
import type { Transfers } from './transfers.ts';

/** A signal to other cores takes no time, and so never becomes a slice. */
export const EventKind = { ...SliceKind, Signal: 3 } as const;
export type EventKind = (typeof EventKind)[keyof typeof EventKind];

export interface TraceSpan {
  readonly name: string;
  readonly site: Site;
  readonly core: number;
}

type Column = Uint8Array | Int8Array | Uint16Array | Uint32Array | Int32Array | Float64Array;

function grown<T extends Column>(column: T, length: number): T {
  const larger = new (column.constructor as new (length: number) => T)(length);
  larger.set(column);
  return larger;
}

const FIRST_SIZE = 256;

/** The events of one launch in program order, as columns. A lane is one pipe of one core: `core · pipes + pipe`. */
export class Trace {
  count: number = 0;
  lane: Uint16Array = new Uint16Array(FIRST_SIZE);
  kind: Uint8Array = new Uint8Array(FIRST_SIZE);
  /** Index into `names`. */
  name: Uint16Array = new Uint16Array(FIRST_SIZE);
  /** A `Site`. */
  site: Uint32Array = new Uint32Array(FIRST_SIZE);
  /** Bytes on a memory pipe, else elements or operations. */
  amount: Uint32Array = new Uint32Array(FIRST_SIZE);
  /** How long it holds its pipe; for a copy, the time before its bytes stream. */
  cycles: Float64Array = new Float64Array(FIRST_SIZE);
  /** How much later it ends. Its pipe can start on the next meanwhile. */
  latency: Uint16Array = new Uint16Array(FIRST_SIZE);
  /** 1 for work that starts only when the earlier work of its pipe has ended, latency and all. */
  isFenced: Uint8Array = new Uint8Array(FIRST_SIZE);
  /** The bus that its bytes cross, or -1. */
  bus: Int8Array = new Int8Array(FIRST_SIZE);
  /** The scalar pipe's event that issued it, or -1. */
  issuer: Int32Array = new Int32Array(FIRST_SIZE);
  /**
   * For a wait for another pipe, the event that it waits for. Between cores, an index into `deliveries`. For a copy
   * through a cache, its record in `transfers`.
   */
  target: Int32Array = new Int32Array(FIRST_SIZE);
  /** Index into `spans`, or -1. */
  span: Int32Array = new Int32Array(FIRST_SIZE);
  /** The next event of its lane, or -1. */
  next: Int32Array = new Int32Array(FIRST_SIZE);

  /** The most events that it takes. */
  limit: number = LIMITS.events;
  /** Where the model has a cache, every copy that crosses a bus is recorded here. */
  transfers: Transfers | undefined;

  readonly pipes: number;
  readonly names: string[] = [];
  readonly spans: TraceSpan[] = [];
  /** For each flag between cores: how many signals it takes, and the cycles from the last until its waits end. */
  readonly deliveries: { readonly count: number; readonly cycles: number }[] = [];
  /** By lane: its first and last event, or -1. */
  readonly first: Int32Array;
  readonly last: Int32Array;
  readonly #lastWork: Int32Array;
  readonly #nameIndex = new Map<string, number>();

  constructor(cores: number, pipes: number) {
    this.pipes = pipes;
    this.first = new Int32Array(cores * pipes).fill(-1);
    this.last = this.first.slice();
    this.#lastWork = this.first.slice();
  }

  nameIndex(name: string): number {
    let index = this.#nameIndex.get(name);
    if (index === undefined) this.#nameIndex.set(name, (index = this.names.push(name) - 1));
    return index;
  }

  /** Appends an event with no cost, bus or target; the caller fills those in. */
  add(core: number, pipe: number, kind: EventKind, name: string, site: Site, span: number): number {
    if (this.count === this.lane.length) this.#grow();
    const event = this.count++;
    const lane = core * this.pipes + pipe;
    this.lane[event] = lane;
    this.kind[event] = kind;
    this.name[event] = this.nameIndex(name);
    this.site[event] = site;
    this.span[event] = span;
    this.bus[event] = this.next[event] = -1;
    this.issuer[event] = this.last[core * this.pipes];
    if (this.last[lane] < 0) this.first[lane] = event;
    else this.next[this.last[lane]] = event;
    if (kind === EventKind.Work) this.#lastWork[lane] = event;
    return (this.last[lane] = event);
  }

  /** The work that a pipe of a core was given last, or -1. */
  lastWorkOn(core: number, pipe: number): number {
    return this.#lastWork[core * this.pipes + pipe];
  }

  #grow(): void {
    if (this.count >= this.limit) {
      throw new LimitError(
        `This launch has more than ${this.limit} events, which is the limit for one launch. Use larger tiles or ` +
          'less data, and look for a loop that never ends.',
      );
    }
    const length = Math.min(this.limit, 2 * this.count);
    this.latency = grown(this.latency, length);
    this.isFenced = grown(this.isFenced, length);
    this.lane = grown(this.lane, length);
    this.kind = grown(this.kind, length);
    this.name = grown(this.name, length);
    this.site = grown(this.site, length);
    this.amount = grown(this.amount, length);
    this.cycles = grown(this.cycles, length);
    this.bus = grown(this.bus, length);
    this.issuer = grown(this.issuer, length);
    this.target = grown(this.target, length);
    this.span = grown(this.span, length);
    this.next = grown(this.next, length);
  }
}
