import { LIMITS } from '../limits.ts';
import type { DType } from '../numeric/dtype.ts';
import { ambient } from './ambient.ts';
import type { Code } from './codes.ts';
import { type DeviceError } from './diagnostic.ts';
import { endlessScalarLoop } from './endless-loops.ts';
import { fault } from './fault.ts';
import type { Finding } from './findings.ts';
import type { Delivery, Wait } from './flags.ts';
import type { Operands, Row } from './instruction.ts';
import { loadedValue } from './loaded-value.ts';
import type { Machine } from './machine.ts';
import { applyMarks, mark, resultMarks } from './marks.ts';
import type { Memory } from './memory.ts';
import { SCALAR_PIPE, type CoreKind, type Model, type PipeModel, type Route } from './model.ts';
import { Order, type Clock, type Heard } from './order.ts';
import { Poller } from './polling.ts';
import { RaceChecker } from './race-checker.ts';
import { racingWith, type Access, type Accessor, type Agent } from './races.ts';
import type { Site } from './site.ts';
import { SkippedWork } from './time-only.ts';
import { EventKind } from './trace.ts';
import { endOf, forEachRange, viewOf, widthOf, type View } from './view.ts';

/** "The earlier work of one pipe has ended", for another pipe or core to wait on. */
export interface Signal {
  readonly pipe: number;
  readonly clock: Clock;
  readonly heard: Heard;
}

const NO_SOURCES: readonly View[] = [];

const byHand = (pipe: PipeModel, index: number): PipeModel =>
  index === SCALAR_PIPE ? pipe : { ...pipe, detached: true, overtakesScalar: true };

/** One agent's way into the machine. Each call runs at once, is checked, and leaves an event to be timed later. */
export class Core implements Agent {
  readonly machine: Machine;
  readonly index: number;
  readonly id: number;
  readonly label: string;
  readonly kind: CoreKind;
  /** The model's pipes, as they behave on this kind of core. */
  readonly pipes: Model['pipes'];
  readonly order: Order;
  /** Set while scalar accesses go through a raw pointer. They then wait for no pipe by themselves. */
  isAccessRaw: boolean = false;
  /** Present where the kernel may poll. */
  readonly poller: Poller | undefined;
  /** Present where the launch computes no values. */
  readonly #skipped: SkippedWork | undefined;
  readonly #agent: Accessor;
  readonly #memories = new Map<string, Memory>();
  readonly #races: RaceChecker;
  /** By pipe, the last event that scalar code has waited for. */
  readonly #scalarWaited: number[];
  /** Scalar accesses of the current event, by site and kind. */
  readonly #scalarAccesses = new Map<number, Access>();
  #lastEvent = -1;
  #scalarEvent = -1;
  #spentEvent = -1;
  #lastSignal = -1;
  #span = -1;
  /** Scalar reads since anything was last written. */
  #loadsInRow = 0;
  /** Set during a read that polls. */
  #isPolling = false;
  #givenSite: Site | undefined;

  constructor(machine: Machine, agent: Agent) {
    this.machine = machine;
    this.kind = machine.kinds[agent.id];
    this.#agent = { ...agent, lastSignal: Infinity };
    this.index = agent.index;
    this.id = agent.id;
    this.label = agent.label;
    this.pipes = this.kind.isSynchronisedByHand ? machine.model.pipes.map(byHand) : machine.model.pipes;
    this.order = new Order(this.pipes);
    this.poller = machine.announcements && new Poller(this, machine.announcements);
    this.#skipped = machine.computesValues ? undefined : new SkippedWork(machine.outdated);
    this.#races = new RaceChecker(machine, this.order);
    this.#scalarWaited = machine.model.pipes.map(() => -1);
  }

  /** Where the work that is issued now comes from: the site given to `at`, or else the call that is running. */
  get site(): Site {
    return this.#givenSite ?? ambient.site;
  }

  /** Issues `body`'s work from `site`. It is for generated code, which runs long after the call that it comes from. */
  at<T>(site: Site, body: () => T): T {
    const outer = this.#givenSite;
    this.#givenSite = site;
    try {
      return body();
    } finally {
      this.#givenSite = outer;
    }
  }

  /** One of the memories that its kind gives it. `call` is refused on a core that has none such. */
  memory(name: string, call: string): Memory {
    let memory = this.#memories.get(name);
    if (!memory) {
      if (!Object.hasOwn(this.kind.memories, name)) throw this.#lacks(call, `no ${name}`);
      this.#memories.set(name, (memory = this.machine.memory(this.kind.memories[name].info)));
    }
    return memory;
  }

  /** How `call` copies between two memories on this core. */
  route(from: string, to: string, call: string): Route {
    const route = this.kind.routes.find((known) => known.from === from && known.to === to);
    if (!route) throw this.#lacks(call, `no route from ${from} to ${to}`);
    return route;
  }

  /** Runs an instruction that holds its pipe for `cycles`, and then streams `amount` bytes if it has a bus. */
  issue(row: Row, operands: Operands, cycles: number, amount: number = operands.dst.count): void {
    const [source] = operands.sources;
    this.#isPolling = !!source && !!this.poller?.read(source.memory, source.address, endOf(source));
    const event = this.#add(row.pipe, EventKind.Work, row.name);
    this.machine.trace.bus[event] = row.bus ?? -1;
    this.alsoIssue(row, operands, cycles, amount);
    this.#isPolling = false;
  }

  /** More work of the instruction just issued, by default at no further cost. */
  alsoIssue(row: Row, operands: Operands, cycles: number = 0, amount: number = 0): void {
    const { dst, sources, scratch } = operands;
    const event = this.#lastOn(row.pipe);
    this.machine.trace.cycles[event] += cycles;
    this.machine.trace.amount[event] += amount;
    if (this.#skipped) return this.#skipped.add(operands, row.pipe, event);
    const read = this.#access('read', row.pipe, event, row.name);
    for (let i = 0; i < sources.length - (row.atomic ? 1 : 0); i++) this.#touchAll(sources[i], read);
    const write = this.#access(row.atomic ? 'atomic' : 'write', row.pipe, event, row.name, row.atomic);
    this.#touchAll(dst, write);
    const marks = resultMarks(row, operands);
    if (scratch) {
      this.#touchAll(scratch, write);
      mark(scratch, {
        what: `${row.name}'s temporary buffer`,
        site: this.site,
        fix: 'Give it a buffer of its own.',
      });
    }
    applyMarks(dst, marks);
    this.#run(row, operands);
    if (dst.memory.info.shared)
      this.machine.announcements?.announce(this, row.pipe, dst.memory, dst.address, endOf(dst), !!row.atomic);
  }

  /** Scalar code that touches no memory, such as a library's bookkeeping. Later work is issued that much later. */
  spend(name: string, cycles: number): void {
    const { trace } = this.machine;
    const isRunning = this.#lastEvent >= 0 && this.#lastEvent === this.#spentEvent;
    if (!isRunning) this.#spentEvent = this.#add(SCALAR_PIPE, EventKind.Work, name);
    trace.cycles[this.#spentEvent] += cycles;
  }

  /** As `spend`, in an event of its own, which it returns. */
  spendApart(name: string, cycles: number): number {
    const event = this.#add(SCALAR_PIPE, EventKind.Work, name);
    this.machine.trace.cycles[event] = cycles;
    return event;
  }

  /** A read by scalar code. `mayBeUnset` is for a value that the reader is known to ignore. */
  load(
    name: string,
    memory: Memory,
    address: number,
    dtype: DType,
    cycles: number,
    mayBeUnset: boolean = false,
  ): number {
    const end = address + widthOf(dtype);
    this.#isPolling = !!this.poller?.read(memory, address, end);
    this.#scalarAccess('read', name, memory, address, end, cycles);
    this.#isPolling = false;
    this.#loadsInRow++;
    return loadedValue(this, name, memory, address, dtype, mayBeUnset);
  }

  /** A write by scalar code, with a row from `storeRow`. */
  store(row: Row, memory: Memory, address: number, dtype: DType, value: number, cycles: number): void {
    const end = address + widthOf(dtype);
    this.#scalarAccess('write', row.name, memory, address, end, cycles);
    memory.marks.set(address, end, undefined);
    this.#run(row, { dst: viewOf(memory, address, dtype, 1), sources: NO_SOURCES, scalar: value });
  }

  signal(pipe: number): Signal {
    // Later scalar accesses are no part of what this signal stands for, so they need an event of their own.
    if (pipe === SCALAR_PIPE) this.#scalarEvent = -1;
    return { pipe, clock: this.order.after(pipe, this.#lastOn(pipe)), heard: this.order.heardBy(pipe) };
  }

  /** Holds up later work on `pipe`. A pipe that waits for its own signal finishes one copy before the next. */
  wait(pipe: number, signal: Signal, name: string): void {
    const event = signal.clock[signal.pipe];
    if (signal.pipe !== pipe && !this.order.knows(pipe, signal.pipe, event)) this.#waitFor(pipe, event, name);
    this.order.learn(pipe, signal.clock, signal.heard);
  }

  /** Holds up all later work until every pipe is idle. */
  drain(name: string): void {
    for (const pipe of this.kind.pipes) this.wait(SCALAR_PIPE, this.signal(pipe), name);
  }

  /** This core's part of a delivery. `Flags.send` calls it. */
  signalOthers(pipe: number, name: string, delivery: number): Signal {
    const event = (this.#lastSignal = this.#add(pipe, EventKind.Signal, name));
    this.machine.trace.target[event] = delivery;
    const signal = this.signal(pipe);
    // Scalar code has issued the signal, so it also stands for the scalar accesses before it.
    const { overtakesScalar } = this.pipes[pipe];
    return overtakesScalar ? signal : { ...signal, clock: signal.clock.with(SCALAR_PIPE, event) };
  }

  /** Ends a wait for other cores. The runner calls it. */
  receive(wait: Wait, delivery: Delivery): void {
    const [{ name, pipe, site }, { index, heard }] = [wait, delivery];
    const event = this.at(site, () => this.#add(pipe, EventKind.Barrier, name));
    this.machine.trace.target[event] = index;
    wait.ended = { event, delivery };
    this.order.learn(pipe, heard[this.index], heard);
  }

  /** Its kernel has ended. */
  end(): void {
    this.#agent.lastSignal = this.#lastSignal;
    for (const memory of this.#memories.values()) memory.release();
  }

  /** Until the matching `leave`, instructions belong to a library call. A call inside another stays part of it. */
  enter(call: string): boolean {
    if (this.#span >= 0) return false;
    this.#span = this.machine.trace.spans.push({ name: call, site: this.site, core: this.id }) - 1;
    return true;
  }

  /** Takes what `enter` returned. */
  leave(entered: boolean): void {
    if (entered) this.#span = -1;
  }

  /** A fault that the device would pass over. By default it lies at this core's site. */
  report(finding: Partial<Finding> & Pick<Finding, 'code'>, message: () => string): void {
    this.machine.findings.add({ site: this.site, core: this.id, ...finding }, message);
  }

  /** A fault that stops the device, to be thrown. */
  fault(code: Code, message: string): DeviceError {
    return fault(code, message, { site: this.site, core: this.id });
  }

  #lacks(call: string, what: string): DeviceError {
    return this.fault('not-on-device', `${call} cannot run on ${this.label}: a ${this.kind.name} has ${what}.`);
  }

  #add(pipe: number, kind: EventKind, name: string): number {
    if (!this.kind.pipes.includes(pipe)) throw this.#lacks(name, `no ${this.machine.model.pipes[pipe].name} pipe`);
    return (this.#lastEvent = this.machine.trace.add(this.id, pipe, kind, name, this.site, this.#span));
  }

  #lastOn(pipe: number): number {
    const { trace } = this.machine;
    return trace.last[this.id * trace.pipes + pipe];
  }

  #waitFor(pipe: number, event: number, name: string): void {
    const wait = this.#add(pipe, EventKind.Wait, name);
    this.machine.trace.target[wait] = event;
  }

  #run(row: Row, operands: Operands): void {
    row.run(operands);
    this.#races.settle();
    this.#loadsInRow = 0;
    const { dst, sources, scalar } = operands;
    const call = this.#call;
    this.machine.keep({ row, dst, sources, scalar, site: this.site, core: this.id, call });
  }

  get #call(): string | undefined {
    return this.#span < 0 ? undefined : this.machine.trace.spans[this.#span].name;
  }

  #access(kind: Access['kind'], pipe: number, event: number, instruction: string, operation?: string): Access {
    const name = this.#call ?? instruction;
    return {
      kind,
      operation,
      agent: this.#agent,
      pipe,
      event,
      name,
      site: this.site,
      raw: this.isAccessRaw ? this.#scalarWaited : undefined,
      firstSource: undefined,
      firstResult: undefined,
      otherResults: undefined,
    };
  }

  /** Scalar code waits, by itself, for other pipes' work on the same bytes. Consecutive accesses are one event. */
  #scalarAccess(
    kind: 'read' | 'write',
    name: string,
    memory: Memory,
    start: number,
    end: number,
    cycles: number,
  ): void {
    memory.history.forEach(start, end, ({ write, since }) => {
      if (write?.agent === this.#agent) this.#scalarWait(write.pipe, write.event, name);
      for (const earlier of since) {
        if (earlier.kind !== kind && earlier.agent === this.#agent) this.#scalarWait(earlier.pipe, earlier.event, name);
      }
    });
    this.#skipped?.forEachBefore(kind, memory, start, (pipe, event) => this.#scalarWait(pipe, event, name));
    if (this.#scalarEvent < 0 || this.#scalarEvent !== this.#lastEvent) {
      this.#scalarEvent = this.#add(SCALAR_PIPE, EventKind.Work, 'Scalar code');
      this.#scalarAccesses.clear();
    }
    const { trace } = this.machine;
    trace.cycles[this.#scalarEvent] += cycles;
    if (++trace.amount[this.#scalarEvent] > LIMITS.scalarAccesses) {
      const isPolling = memory.info.shared && this.#loadsInRow > LIMITS.scalarAccesses / 2;
      throw endlessScalarLoop(this, name, isPolling ? memory.info.locate(start, end) : undefined);
    }
    const key = 2 * this.site + (kind === 'write' ? 1 : 0);
    let access = this.#scalarAccesses.get(key);
    if (!access) this.#scalarAccesses.set(key, (access = this.#access(kind, SCALAR_PIPE, this.#scalarEvent, name)));
    this.#touch(memory, start, end, access);
  }

  #scalarWait(pipe: number, event: number, name: string): void {
    if (pipe === SCALAR_PIPE || this.#scalarWaited[pipe] >= event) return;
    if (this.pipes[pipe].detached || this.isAccessRaw) return;
    this.#scalarWaited[pipe] = event;
    if (!this.order.knows(SCALAR_PIPE, pipe, event)) this.#waitFor(SCALAR_PIPE, event, name);
  }

  #touchAll(view: View, access: Access): void {
    forEachRange(view, (start, end) => this.#touch(view.memory, start, end, access));
  }

  /** A poll is meant to meet later writes, so it is left out of the history unless it races with an earlier one. */
  #touch(memory: Memory, start: number, end: number, access: Access): void {
    let isKept = !this.#isPolling || access.kind !== 'read';
    if (!isKept)
      memory.history.forEach(start, end, (history) => (isKept ||= racingWith(history, access, this.order).length > 0));
    if (isKept) this.#races.touch(memory, start, end, access);
  }
}
