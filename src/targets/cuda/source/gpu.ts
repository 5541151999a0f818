// One instance of a compiled module, as a GPU with its memory. Kernels and programs both launch through it.
import type { Module } from '../../../compiler/module.ts';
import { Process, type ProcessOptions } from '../../../compiler/runtime/process.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { ambient } from '../../../machine/ambient.ts';
import type { DType } from '../../../numeric/dtype.ts';
import { checkReversed } from '../checks/reversed.ts';
import { checkSharedBytes, type Configuration } from '../configuration.ts';
import type { Profile } from '../devices.ts';
import type { Allocation } from '../memory/allocation.ts';
import { Grid } from '../threads/grid.ts';
import { Attachments } from './attachments.ts';
import { DeviceMemory, type DeviceBuffer } from './buffers.ts';
import { DYNAMIC_SHARED, PointerSlot, type Details } from './details.ts';
import { deviceCalls, deviceImports } from './imports.ts';
import { CompiledLanes } from './lanes.ts';
import { ThreadState } from './state.ts';

/** A launch that has run, and has no times yet. */
export interface Execution {
  readonly grid: Grid;
  /** Of one block. */
  readonly sharedBytes: number;
  /** The buffers that it has read or written. */
  readonly allocations: ReadonlyMap<DeviceBuffer, Allocation>;
  /** The buffers that the kernel's code is seen to write, each with the type that it writes, if that is one number's. */
  readonly targets: ReadonlyMap<DeviceBuffer, DType | undefined>;
}

function restore(contents: ReadonlyMap<DeviceBuffer, Uint8Array>): void {
  for (const [buffer, bytes] of contents) if (!buffer.isFreed) buffer.data().set(bytes);
}

export class Gpu {
  readonly profile: Profile;
  readonly details: Details;
  readonly process: Process;
  readonly state: ThreadState;
  readonly memory: DeviceMemory;
  /** Whether the next launch may sync its grid. */
  isCooperative: boolean = true;
  #lanes: CompiledLanes | undefined;

  constructor(
    module: Module,
    workspace: Workspace,
    profile: Profile,
    { calls, ...system }: Pick<ProcessOptions, 'calls' | 'args' | 'disk'>,
  ) {
    const gpu = (): Gpu => this;
    this.profile = profile;
    this.details = module.details as Details;
    this.process = new Process(module, workspace, {
      ...system,
      calls: { ...deviceCalls(gpu), ...calls },
      imports: deviceImports(gpu),
    });
    this.state = new ThreadState(this.process, this.details.steps.length);
    this.memory = new DeviceMemory(this.process, this.state, this.details.variables);
  }

  get isRunning(): boolean {
    return this.#lanes !== undefined;
  }

  /** Of the launch that is running. */
  get lanes(): CompiledLanes {
    return this.#lanes!;
  }

  /** The pointer at an offset in one of a kernel's arguments. */
  pointerIn(kernel: number, slot: number, offset: number): number {
    return this.process.view.getUint32(this.process.slotOf(kernel, slot) + offset, true);
  }

  /** Runs a kernel on the arguments in its slots. */
  execute(kernel: number, configuration: Configuration): Execution {
    const sharedBytes = this.details.kernels[kernel].sharedBytes + configuration.dynamicBytes;
    checkSharedBytes(this.profile, sharedBytes);
    this.#fillPointerSlots(kernel);
    const targets = this.#targetsOf(kernel);
    const attach = (grid: Grid): Attachments => {
      const { hasOtherTargets, signals } = this.details.kernels[kernel];
      const mayWrite = (buffer: DeviceBuffer): boolean => hasOtherTargets || targets.has(buffer);
      return new Attachments(grid, this.memory, this.state, mayWrite, signals);
    };

    const grid = new Grid(configuration);
    const first = attach(grid);
    this.#run(kernel, grid, first, sharedBytes);
    checkReversed(grid, (reversed) => {
      const results = new Map([...first.contents.keys()].map((buffer) => [buffer, buffer.data().slice()]));
      const second = attach(reversed);
      restore(first.contents);
      try {
        this.#run(kernel, reversed, second, sharedBytes);
      } finally {
        restore(second.contents);
        restore(results);
      }
    });
    first.markWritten();
    return { grid, sharedBytes, allocations: first.allocations, targets };
  }

  #fillPointerSlots(kernel: number): void {
    const { process, memory } = this;
    for (const slot of this.details.kernels[kernel].pointerSlots) {
      const [at, pointer] = [process.slotOf(kernel, slot), this.pointerIn(kernel, slot, 0)];
      const descriptor = memory.descriptorFor(pointer);
      process.view.setUint32(at + PointerSlot.descriptor, descriptor, true);
      process.view.setBigInt64(at + PointerSlot.offset, BigInt(memory.lookUp(pointer)?.offset ?? 0), true);
    }
  }

  #targetsOf(kernel: number): Map<DeviceBuffer, DType | undefined> {
    const targets = new Map<DeviceBuffer, DType | undefined>();
    for (const target of this.details.kernels[kernel].targets) {
      const buffer =
        'variable' in target
          ? this.memory.variables[target.variable]
          : this.memory.lookUp(this.pointerIn(kernel, target.slot, target.offset))?.buffer;
      if (buffer)
        targets.set(buffer, targets.has(buffer) && targets.get(buffer) !== target.dtype ? undefined : target.dtype);
    }
    return targets;
  }

  #run(kernel: number, grid: Grid, attachments: Attachments, sharedBytes: number): void {
    const { process, state, memory } = this;
    const shared = [DYNAMIC_SHARED, ...this.details.kernels[kernel].shared].map((number) => memory.variables[number]);
    const lanes = new CompiledLanes({ grid, process, state, attachments, kernel, shared });
    // What a second run prints is dropped, so none of the first's may be left in a buffer, nor any of its own afterwards.
    if (grid.reversed) process.flush();
    this.#lanes = lanes;
    ambient.isRerun = grid.reversed;
    try {
      grid.run(lanes, sharedBytes);
    } finally {
      lanes.close();
      if (grid.reversed) process.flush();
      ambient.isRerun = false;
      this.#lanes = undefined;
    }
  }
}
