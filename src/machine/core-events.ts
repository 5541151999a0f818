// One core's end of the trace. It adds the events, and knows the site and the library call that they belong to.
import { ambient } from './ambient.ts';
import type { Operands, Row } from './instruction.ts';
import type { Machine } from './machine.ts';
import type { Access, Accessor, Agent } from './races.ts';
import type { Site } from './site.ts';
import { EventKind } from './trace.ts';

/** A launch shows its progress each time that it has this many more events, which take about half a second. */
const PROGRESS_EVENTS = 250_000;

/** The error for a call that needs something which the core has not got. */
type Lacks = (call: string, what: string) => Error;

export class CoreEvents {
  readonly agent: Accessor;
  /** The event that was added last, or -1. */
  last: number = -1;
  /** The library call that is running, as an index into the trace's spans, or -1. */
  span: number = -1;
  /** Takes the place of the running call's site. */
  givenSite: Site | undefined;
  readonly #machine: Machine;
  /** By pipe. */
  readonly #hasPipe: boolean[];
  readonly #lacks: Lacks;

  constructor(machine: Machine, { index, id, label }: Agent, lacks: Lacks) {
    this.agent = { index, id, label, lastSignal: Infinity };
    this.#machine = machine;
    this.#hasPipe = Array.from(machine.model.pipes, (_, pipe) => machine.kinds[id].pipes.includes(pipe));
    this.#lacks = lacks;
  }

  get site(): Site {
    return this.givenSite ?? ambient.site;
  }

  add(pipe: number, kind: EventKind, name: string): number {
    if (!this.#hasPipe[pipe]) throw this.#lacks(name, `no ${this.#machine.model.pipes[pipe].name} pipe`);
    const { trace } = this.#machine;
    this.last = trace.add(this.agent.id, pipe, kind, name, this.site, this.span);
    if (trace.count % PROGRESS_EVENTS === 0) ambient.progress?.(trace.count, trace.limit);
    return this.last;
  }

  /** Makes `pipe` wait until `event` has ended. */
  addWait(pipe: number, event: number, name: string): void {
    const wait = this.add(pipe, EventKind.Wait, name);
    this.#machine.trace.target[wait] = event;
  }

  lastOn(pipe: number): number {
    const { trace } = this.#machine;
    return trace.last[this.agent.id * trace.pipes + pipe];
  }

  /** An access by the last event of `pipe`, for racecheck. */
  access(kind: Access['kind'], pipe: number, instruction: string, operation?: string, raw?: Access['raw']): Access {
    return {
      kind,
      operation,
      agent: this.agent,
      pipe,
      event: this.lastOn(pipe),
      name: this.#call() ?? instruction,
      site: this.site,
      raw,
      firstSource: undefined,
      firstResult: undefined,
      otherResults: undefined,
    };
  }

  /** Keeps an instruction that has run, for `explain`. */
  keep(row: Row, { dst, sources, scalar }: Operands): void {
    this.#machine.keep({ row, dst, sources, scalar, site: this.site, core: this.agent.id, call: this.#call() });
  }

  #call(): string | undefined {
    return this.span < 0 ? undefined : this.#machine.trace.spans[this.span].name;
  }
}
