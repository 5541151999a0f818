// One instance of a compiled module: its memory, and running its functions.
import { WASIProcExit, type Fd, type WASI } from '@bjorn3/browser_wasi_shim';
import { formatBytes, LimitError, LIMITS } from '../../limits.ts';
import { ambient, keepingSite } from '../../machine/ambient.ts';
import { fault } from '../../machine/fault.ts';
import type { Site } from '../../machine/site.ts';
import { entryExport, FRAME_HOLDER_BYTES, resumeExport, slotsExport } from '../manifest.ts';
import type { Module } from '../module.ts';
import type { Workspace } from '../workspace.ts';
import { AddressSpace, type Pointers } from './address-space.ts';
import type { ArgumentSource } from './arguments.ts';
import { commonImports, type Imports } from './imports.ts';
import { LoopWatch } from './loops.ts';
import { System } from './system.ts';
import { explainFailure } from './traps.ts';

/** What `__ks::call` reaches, by name. A number or a boolean that one returns goes back to the caller. */
export type Calls = Readonly<Record<string, (...args: never[]) => unknown>>;

export interface ProcessOptions {
  readonly calls: Calls;
  /** For code that names real addresses. By default pointers stand for what `addresses` has reserved. */
  readonly pointers?: Pointers;
  /** Functions that the target's lowered code imports. They set the site themselves. */
  readonly imports?: Readonly<Record<string, (...args: never[]) => unknown>>;
  /** What the target keeps under a handle. */
  objectAt?(handle: number, offset: number): unknown;
  /** For a program: its name and its arguments, and its files. */
  readonly args?: readonly string[];
  readonly disk?: Fd;
}

type Exports = Record<string, (...args: number[]) => number> & {
  memory: WebAssembly.Memory;
  __ks_site: WebAssembly.Global;
  __ks_fuel: WebAssembly.Global;
  __stack_pointer: WebAssembly.Global;
  __ks_direct_bytes: WebAssembly.Global;
};

const hostWatch = (): LoopWatch => new LoopWatch(LIMITS.hostLoopPasses, 'host code between two launches');

export class Process implements ArgumentSource {
  readonly module: Module;
  readonly addresses: AddressSpace = new AddressSpace();
  readonly system: System;
  readonly objectAt: ArgumentSource['objectAt'];
  /** The kernel whose stub was called last, until it is launched. */
  staged: { readonly kernel: number; readonly site: Site } | undefined;
  /** Hears of the reads and writes of its own memory that `allowDirectAccess` keeps the code from making by itself. */
  onOwnAccess: ((address: number, length: number, writes: boolean) => void) | undefined;
  readonly #exports: Exports;
  readonly #siteAddress: number;
  #view: DataView;
  #loops = hostWatch();

  /** Runs the module's static constructors, unless it is a program, whose `main` does that. */
  constructor(
    module: Module,
    workspace: Pick<Workspace, 'print'>,
    { calls, imports: own, pointers, objectAt, args = [], disk }: ProcessOptions,
  ) {
    this.module = module;
    this.objectAt = objectAt ?? (() => undefined);
    this.system = new System((stream, line) => (this.#followSite(), workspace.print(stream, line)), args, disk);
    const { wasi } = this.system;
    const common: Imports = {
      ...commonImports(this, calls, pointers ?? this.addresses),
      refuel: () => this.#loops.refuel(),
    };
    const imports = Object.entries(common).map(([name, run]) => [
      name,
      (a: number, b: number, c: number, d: number) => (this.#followSite(), run(a, b, c, d)),
    ]);
    const instance = new WebAssembly.Instance(module.code, {
      kernelscope: { ...Object.fromEntries(imports), ...own },
      wasi_snapshot_preview1: wasi.wasiImport,
    });
    wasi.inst = instance as WASI['inst'];
    this.#exports = instance.exports as Exports;
    this.#siteAddress = this.#exports.__ks_site.value;
    this.#view = new DataView(this.#exports.memory.buffer);
    if ('_initialize' in this.#exports) this.invoke('_initialize');
  }

  /** Of the module's own memory. Take it anew after compiled code has run, since the memory may have grown. */
  get view(): DataView {
    const { buffer } = this.#exports.memory;
    return this.#view.buffer === buffer ? this.#view : (this.#view = new DataView(buffer));
  }

  /** For a target that calls its lowered code by itself. */
  get exports(): Exports {
    return this.#exports;
  }

  /** The site of the user's line that ran last. */
  get site(): Site {
    return this.module.sites[this.view.getUint32(this.#siteAddress, true)] || ambient.site;
  }

  /** A view of the module's own memory. */
  bytes(address: number, length: number): Uint8Array {
    const { buffer } = this.view;
    if (address + length <= buffer.byteLength) return new Uint8Array(buffer, address, length);
    throw fault(
      'out-of-bounds',
      `These ${length} bytes run past the end of the host's memory. Check the pointer and the size.`,
    );
  }

  /** How many bytes of its own memory the code may reach by itself. With 0, `pointers` hears of every checked access. */
  allowDirectAccess(bytes: number): void {
    this.view.setUint32(this.#exports.__ks_direct_bytes.value, bytes, true);
  }

  /** A copy of the module's memory from an address on, without the count of passes through loops. */
  snapshot(start: number): Uint32Array {
    const words = new Uint32Array(this.view.buffer.slice(start));
    words[(this.#exports.__ks_fuel.value - start) / 4] = 0;
    return words;
  }

  /** The C string at an address. */
  text(address: number): string {
    const rest = this.bytes(address, Math.max(1, this.view.byteLength - address));
    const text = rest.subarray(0, rest.indexOf(0));
    // Most are the short names of types and modes, for which a decoder is slow.
    return text.length < 32 && text.every((byte) => byte < 0x80)
      ? String.fromCharCode(...text)
      : new TextDecoder().decode(text);
  }

  allocate(bytes: number): number {
    const address = this.#exports.malloc(bytes);
    if (address !== 0) return address;
    throw new LimitError(`The code has used up its ${formatBytes(LIMITS.programBytes)} of memory, which is the limit.`);
  }

  free(address: number): void {
    this.#exports.free(address);
  }

  /** Calls an exported function on the host. Afterwards the site is the caller's again. */
  invoke(name: string, ...args: number[]): number {
    return keepingSite(() => this.#run(hostWatch(), name, args));
  }

  /** Runs a program, and gives its exit code. */
  main(): number {
    try {
      this.invoke('_start');
      return 0;
    } catch (error) {
      if (error instanceof WASIProcExit) return error.code;
      throw error;
    }
  }

  /** Passes on what has been printed and is still buffered. */
  flush(): void {
    keepingSite(() => {
      this.#exports.fflush(0);
      this.system.finishLines();
    });
  }

  /** How much has gone to standard output, with what the C library still held. */
  printedLength(): number {
    keepingSite(() => this.#exports.fflush(0));
    return this.system.printed.stdout.length;
  }

  /** Where each argument of a kernel is kept for its launch. */
  slotOf(kernel: number, slot: number): number {
    return this.view.getUint32(this.#exports[slotsExport(kernel)]() + 4 * slot, true);
  }

  /** Runs one block of a kernel on the arguments in its slots. It yields each time that the kernel pauses. */
  *runBlock(kernel: number, isOtherKindOfCore: boolean = false): Generator<void> {
    const info = this.module.kernels[kernel];
    const twin = isOtherKindOfCore ? info.twin : undefined;
    const watch = (): LoopWatch => new LoopWatch(LIMITS.kernelLoopPasses, 'one block between two waits');
    const holder = (twin ?? info).waits ? this.allocate(FRAME_HOLDER_BYTES) : 0;
    let next = this.#run(watch(), entryExport(kernel, !!twin), [holder]);
    while (next !== 0) {
      yield;
      next = this.#run(watch(), resumeExport(kernel, !!twin), [holder, next]);
    }
    this.free(holder);
  }

  /** The error to throw in place of one that came out of compiled code. The site is then that of the code. */
  explain(error: unknown): unknown {
    if (!(error instanceof LimitError)) this.#followSite();
    if (error instanceof WASIProcExit) return fault('crash', `The code calls exit(${error.code}), and is no program.`);
    return explainFailure(error, this.system.printed.stderr.trimEnd().slice(-200).split('\n').at(-1)!);
  }

  /** For an import that is told where it is called from, by the module's number for that site. */
  moveTo(site: number): void {
    this.view.setUint32(this.#siteAddress, site, true);
    this.#followSite();
  }

  /** Host code that a launch has interrupted goes on with a fresh count of loop passes. */
  restartLoopCount(): void {
    this.#watch(hostWatch());
  }

  #run(loops: LoopWatch, name: string, args: readonly number[]): number {
    this.#watch(loops);
    try {
      return this.#exports[name](...args);
    } catch (error) {
      if (error instanceof WASIProcExit && name === '_start') throw error;
      throw this.explain(error);
    } finally {
      this.restartLoopCount();
    }
  }

  #watch(loops: LoopWatch): void {
    this.#loops = loops;
    this.view.setInt32(this.#exports.__ks_fuel.value, loops.refuel(), true);
  }

  #followSite(): void {
    ambient.site = this.site;
  }
}
