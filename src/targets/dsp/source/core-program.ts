// One core's copy of a compiled program. Each has an instance of the module, and so its own globals, statics and stack.
import type { Module } from '../../../compiler/module.ts';
import type { Pointee, Pointers, Region } from '../../../compiler/runtime/address-space.ts';
import { Process } from '../../../compiler/runtime/process.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { DeviceError } from '../../../machine/diagnostic.ts';
import { diagnosticOf } from '../../../machine/findings.ts';
import { PollingError } from '../../../machine/endless-loops.ts';
import type { DType } from '../../../numeric/dtype.ts';
import type { DmaTransfer } from '../dma.ts';
import type { DspCore } from '../dsp-core.ts';
import { fault } from '../faults.ts';
import type { Ptr } from '../pointer.ts';
import { Addresses, type Passed } from './addresses.ts';
import { callsFor } from './calls.ts';
import { PollWatch } from './polling.ts';
import { ScalarAccess } from './scalar-access.ts';
import { Variables } from './variables.ts';

/** Thrown through the program's frames by `exit(0)`. */
const EXIT = Symbol('exit');

/** As a Region it is the core's whole address space, so that an offset is an address. */
export class CoreProgram implements Pointers, Region {
  readonly bytes = 2 ** 32;
  readonly process: Process;
  readonly addresses: Addresses;
  readonly variables: Variables;
  readonly #dsp: DspCore;
  readonly #polls: PollWatch;
  readonly #scalars: ScalarAccess;
  /** A `DmaTransfer` in C is a place in this list, from 1. */
  readonly #transfers: DmaTransfer[] = [];
  /** The call that the program has paused for. */
  #waiting: Generator<unknown, void> | undefined;

  constructor(module: Module, workspace: Workspace, dsp: DspCore, passed: readonly Passed[]) {
    this.#dsp = dsp;
    this.addresses = new Addresses(dsp, passed);
    this.#scalars = new ScalarAccess(dsp, this.addresses, () => this.#settle());
    const calls = Object.entries(callsFor(this)).map(([name, call]) => [
      name,
      (...args: never[]) => {
        this.#polls.reset();
        const result = call(...args);
        this.#settle();
        return result;
      },
    ]);
    this.process = new Process(module, workspace, {
      pointers: this,
      calls: Object.fromEntries(calls),
    });
    this.#polls = new PollWatch(this.process);
    dsp.variables = this.variables = new Variables(dsp, this.process);
  }

  /** Runs the module's kernel on the arguments in its slots. */
  *run(kernel: number): Generator<unknown, void> {
    const pauses = this.process.runBlock(kernel);
    try {
      while (!pauses.next().done) {
        // What a core prints before a barrier comes before what others print after it.
        this.process.flush();
        yield* this.#waiting!;
        this.variables.expectNoMinusOne([]);
        this.#polls.reset();
        this.#settle();
      }
    } catch (error) {
      if (error instanceof DeviceError) error.diagnostic.core ??= this.#dsp.id;
      if (error !== EXIT) throw error;
    } finally {
      this.process.flush();
    }
  }

  find(address: number): Pointee {
    return { region: this, offset: address };
  }

  move(address: number, bytes: number): number {
    return this.addresses.move(address, bytes);
  }

  read(address: number, length: number, dtype?: DType): Uint8Array {
    if (this.variables.isPlain(address, length)) return this.process.bytes(address, length);
    if (this.#polls.isStuckAt(address)) throw this.#stuckAt(address, length);
    return this.#scalars.read(address, length, dtype);
  }

  write(address: number, bytes: Uint8Array, dtype?: DType): void {
    const isPlain = this.variables.isPlain(address, bytes.length) && !this.#scalars.hasUnset(bytes);
    if (isPlain) return this.process.bytes(address, bytes.length).set(bytes);
    this.#polls.reset();
    this.#scalars.write(address, bytes, dtype);
  }

  /** Whether these bytes are the program's own. It refuses those that pass the end of their variable. */
  isVariable(pointer: Ptr, bytes: number, what: string): boolean {
    pointer.checkBounds(this.#dsp, bytes, what);
    return this.variables.holds(pointer.address, pointer.address + bytes);
  }

  /** Gives the transfer's handle. */
  started(transfer: DmaTransfer): number {
    this.variables.giveBack(transfer);
    return this.#transfers.push(transfer);
  }

  transfer(handle: number): DmaTransfer {
    const transfer = this.#transfers[handle - 1];
    if (transfer) return transfer;
    throw fault('invalid-value', `dmaWait takes what dmaCopy returned on this core, or nothing, but it got ${handle}.`);
  }

  /** The program pauses straight after this, and `run` makes the call. */
  waitFor(call: Generator<unknown, void>): void {
    this.#waiting = call;
  }

  exit(status: number): never {
    throw status === 0 ? EXIT : fault('crash', `The program calls exit(${status}) on ${this.#dsp.core.label}.`);
  }

  /** Firmware that checks its own results says so with what `main` returns. */
  checkStatus(status: number): void {
    if (status !== 0) throw fault('crash', `main returns ${status} on ${this.#dsp.core.label}.`);
  }

  #stuckAt(address: number, length: number): PollingError {
    const { core } = this.#dsp;
    const { info } = this.#dsp.resolve(address, address + length, 'uint8', 'Load').memory;
    const message =
      `Load on ${core.label} keeps reading ${info.locate(address, address + length)} in a loop that changes nothing. Polling ` +
      'for another core is not modelled, since the simulator runs one core at a time: wait at sys_bar instead.';
    return new PollingError(diagnosticOf({ code: 'polling', site: core.site, core: core.id }, message));
  }

  #settle(): void {
    this.addresses.forgetMoves();
    this.variables.giveBack();
  }
}
