import type { DType } from '../numeric/dtype.ts';
import type { Code } from './codes.ts';
import { CoreEvents } from './core-events.ts';
import { type DeviceError } from './diagnostic.ts';
import { fault } from './fault.ts';
import type { Finding } from './findings.ts';
import type { Delivery, Wait } from './flags.ts';
import type { Operands, Row } from './instruction.ts';
import { loadedValue } from './loaded-value.ts';
import type { Machine } from './machine.ts';
import { applyMarks, mark, resultMarks } from './marks.ts';
import type { Memory } from './memory.ts';
import { byHand, SCALAR_PIPE, type CoreKind, type Model, type Route } from './model.ts';
import { Order, type Clock, type Heard } from './order.ts';
import { Poller } from './polling.ts';
import { RaceChecker } from './race-checker.ts';
import { forgetResults, type Agent } from './races.ts';
import { ScalarAccesses } from './scalar-accesses.ts';
import type { Site } from './site.ts';
import { SkippedWork } from './time-only.ts';
import { EventKind } from './trace.ts';
import { endOf, viewOf, widthOf, type View } from './view.ts';

/** "The earlier work of one pipe has ended", for another pipe or core to wait on. */
export interface Signal {
  readonly pipe: number;
  readonly clock: Clock;
  readonly heard: Heard;
}

const NO_SOURCES: readonly View[] = [];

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
  readonly #events: CoreEvents;
  readonly #memories = new Map<string, Memory>();
  readonly #races: RaceChecker;
  readonly #scalar: ScalarAccesses;
  #spentEvent = -1;
  #lastSignal = -1;

  constructor(machine: Machine, agent: Agent) {
    this.machine = machine;
    this.kind = machine.kinds[agent.id];
    this.#events = new CoreEvents(machine, agent, (call, what) => this.#lacks(call, what));
    this.index = agent.index;
    this.id = agent.id;
    this.label = agent.label;
    this.pipes = this.kind.isSynchronisedByHand ? machine.model.pipes.map(byHand) : machine.model.pipes;
    this.order = new Order(this.pipes);
    this.poller = machine.announcements && new Poller(this, machine.announcements);
    this.#skipped = machine.computesValues ? undefined : new SkippedWork(machine.outdated);
    this.#races = new RaceChecker(machine, this.order);
    this.#scalar = new ScalarAccesses(this, this.#events, this.#races, this.#skipped);
  }

  /** Where the work that is issued now comes from: the site given to `at`, or else the call that is running. */
  get site(): Site {
    return this.#events.site;
  }

  /** Issues `body`'s work from `site`. It is for generated code, which runs long after the call that it comes from. */
  at<T>(site: Site, body: () => T): T {
    const outer = this.#events.givenSite;
    this.#events.givenSite = site;
    try {
      return body();
    } finally {
      this.#events.givenSite = outer;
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
    for (const route of this.kind.routes) if (route.from === from && route.to === to) return route;
    throw this.#lacks(call, `no route from ${from} to ${to}`);
  }

  /** Runs an instruction that holds its pipe for `cycles`, and then streams `amount` bytes if it has a bus. */
  issue(row: Row, operands: Operands, cycles: number, amount: number = operands.dst.count): void {
    const source = this.poller && operands.sources[0];
    const isPolling = !!source && this.poller.read(source.memory, source.address, endOf(source));
    const event = this.#events.add(row.pipe, EventKind.Work, row.name);
    this.machine.trace.bus[event] = row.bus ?? -1;
    this.#execute(row, operands, cycles, amount, isPolling);
  }

  /** More work of the instruction just issued, by default at no further cost. */
  alsoIssue(row: Row, operands: Operands, cycles: number = 0, amount: number = 0): void {
    this.#execute(row, operands, cycles, amount, false);
  }

  #execute(row: Row, operands: Operands, cycles: number, amount: number, isPolling: boolean): void {
    const { dst, sources, scratch } = operands;
    const { name, pipe, atomic } = row;
    const races = this.#races;
    const event = this.#events.lastOn(pipe);
    this.machine.trace.cycles[event] += cycles;
    this.machine.trace.amount[event] += amount;
    if (this.#skipped) return this.#skipped.add(operands, pipe, event);
    const read = this.#events.access('read', pipe, name);
    for (let i = 0; i < sources.length - (atomic ? 1 : 0); i++) {
      if (isPolling) races.pollAll(sources[i], read);
      else races.touchAll(sources[i], read);
    }
    const write = this.#events.access(atomic ? 'atomic' : 'write', pipe, name, atomic);
    races.touchAll(dst, write);
    const marks = resultMarks(row, operands);
    if (scratch) {
      races.touchAll(scratch, write);
      mark(scratch, {
        what: `${name}'s temporary buffer`,
        site: this.site,
        fix: 'Give it a buffer of its own.',
      });
    }
    forgetResults(read);
    forgetResults(write);
    applyMarks(dst, marks);
    this.#run(row, operands);
    if (dst.memory.info.shared)
      this.machine.announcements?.announce(this, pipe, dst.memory, dst.address, endOf(dst), !!atomic);
  }

  /** Scalar code that touches no memory, such as a library's bookkeeping. Later work is issued that much later. */
  spend(name: string, cycles: number): void {
    const { trace } = this.machine;
    const isRunning = this.#events.last >= 0 && this.#events.last === this.#spentEvent;
    if (!isRunning) this.#spentEvent = this.#events.add(SCALAR_PIPE, EventKind.Work, name);
    trace.cycles[this.#spentEvent] += cycles;
  }

  /** As `spend`, in an event of its own, which it returns. */
  spendApart(name: string, cycles: number): number {
    const event = this.#events.add(SCALAR_PIPE, EventKind.Work, name);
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
    this.#scalar.read(name, memory, address, address + widthOf(dtype), cycles);
    return loadedValue(this, name, memory, address, dtype, mayBeUnset);
  }

  /** A write by scalar code, with a row from `storeRow`. */
  store(row: Row, memory: Memory, address: number, dtype: DType, value: number, cycles: number): void {
    const end = address + widthOf(dtype);
    this.#scalar.write(row.name, memory, address, end, cycles);
    memory.marks.set(address, end, undefined);
    this.#run(row, { dst: viewOf(memory, address, dtype, 1), sources: NO_SOURCES, scalar: value });
  }

  signal(pipe: number): Signal {
    // Later scalar accesses are no part of what this signal stands for, so they need an event of their own.
    if (pipe === SCALAR_PIPE) this.#scalar.endEvent();
    return { pipe, clock: this.order.after(pipe, this.#events.lastOn(pipe)), heard: this.order.heardBy(pipe) };
  }

  /** Holds up later work on `pipe`. A pipe that waits for its own signal finishes one copy before the next. */
  wait(pipe: number, signal: Signal, name: string): void {
    const event = signal.clock[signal.pipe];
    if (signal.pipe !== pipe && !this.order.knows(pipe, signal.pipe, event)) this.#events.addWait(pipe, event, name);
    this.order.learn(pipe, signal.clock, signal.heard);
  }

  /** Holds up all later work until every pipe is idle. */
  drain(name: string): void {
    for (const pipe of this.kind.pipes) this.wait(SCALAR_PIPE, this.signal(pipe), name);
  }

  /** This core's part of a delivery. `Flags.send` calls it. */
  signalOthers(pipe: number, name: string, delivery: number): Signal {
    const event = (this.#lastSignal = this.#events.add(pipe, EventKind.Signal, name));
    this.machine.trace.target[event] = delivery;
    const signal = this.signal(pipe);
    // Scalar code has issued the signal, so it also stands for the scalar accesses before it.
    const { overtakesScalar } = this.pipes[pipe];
    return overtakesScalar ? signal : { ...signal, clock: signal.clock.with(SCALAR_PIPE, event) };
  }

  /** Ends a wait for other cores. The runner calls it. */
  receive(wait: Wait, delivery: Delivery): void {
    const [{ name, pipe, site }, { index, heard }] = [wait, delivery];
    const event = this.at(site, () => this.#events.add(pipe, EventKind.Barrier, name));
    this.machine.trace.target[event] = index;
    wait.ended = { event, delivery };
    this.order.learn(pipe, heard[this.index], heard);
  }

  /** Its kernel has ended. */
  end(): void {
    this.#events.agent.lastSignal = this.#lastSignal;
    for (const memory of this.#memories.values()) memory.release();
  }

  /** Until the matching `leave`, instructions belong to a library call. A call inside another stays part of it. */
  enter(call: string): boolean {
    if (this.#events.span >= 0) return false;
    this.#events.span = this.machine.trace.spans.push({ name: call, site: this.site, core: this.id }) - 1;
    return true;
  }

  /** Takes what `enter` returned. */
  leave(entered: boolean): void {
    if (entered) this.#events.span = -1;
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

  #run(row: Row, operands: Operands): void {
    row.run(operands);
    this.#races.settle();
    this.#scalar.readsInRow = 0;
    this.#events.keep(row, operands);
  }
}
