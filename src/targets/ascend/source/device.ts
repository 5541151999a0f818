// The device as one compiled module sees it: what its kernels' calls reach, and how their blocks are run.
import type { Module } from '../../../compiler/module.ts';
import { Unusable, type Pointee } from '../../../compiler/runtime/address-space.ts';
import { Process, type Calls, type ProcessOptions } from '../../../compiler/runtime/process.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { ambient } from '../../../machine/ambient.ts';
import { DeviceError } from '../../../machine/diagnostic.ts';
import { fault } from '../../../machine/fault.ts';
import { continuationOf } from '../../../machine/kernel.ts';
import type { Machine } from '../../../machine/machine.ts';
import { Announcements } from '../../../machine/polling.ts';
import type { Run } from '../../../machine/run.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { LocalMemAllocator } from '../ascendc/allocator.ts';
import { notePointer } from '../ascendc/compare-register.ts';
import type { CacheMode, Hardware, TPosition } from '../ascendc/enums.ts';
import { GlobalTensor, type Allocation, type AnyTensor } from '../ascendc/global-tensor.ts';
import { runBlocks, type LaunchOptions } from '../ascendc/launch.ts';
import { LocalTensor } from '../ascendc/local-tensor.ts';
import { currentBlock, type Block } from '../block.ts';
import { transposeLists } from '../calls/shapes/block-lists.ts';
import { firstOf, readElement, UbRegion, writeElement } from './elements.ts';
import { GlobalRegion } from './global-memory.ts';
import { declaredType, deducedType } from './kernel-types.ts';
import { matmulCalls } from './matmul-calls.ts';
import { blockObjects, elementType, keep, UnusableTensor } from './objects.ts';
import { setOverflow } from './overflow-mode.ts';
import { QUEUE_CALLS } from './queue-calls.ts';
import { inCpp } from './spelling.ts';
import { TABLE_CALLS } from './table-calls.ts';
import { utilityCalls } from './utility-calls.ts';
import { markWorkspace, workspaceCalls } from './workspace-calls.ts';

export const HOST_MEMORY = new Unusable((use) => {
  throw fault(
    'wrong-memory',
    `${use} is of host memory, which a kernel cannot reach. Pass a pointer from aclrtMalloc. A global __gm__ array is not modelled.`,
  );
});

/** The other side of `special_calls.h` and `language.h`. */
const SPECIAL_CALLS: Calls = {
  pollPass: (loop: number) => currentBlock('A loop').core.poller!.pass(loop),
  pollLeave: (loop: number) => currentBlock('A loop').core.poller!.leave(loop),
  waitResult: () => blockObjects('A wait').waitResult,
  flagBetween: (call: 'SetFlag' | 'WaitFlag', from: string, to: string, id: number) =>
    TABLE_CALLS[call]([], `${from}_${to}`.replaceAll('PIPE_', ''), id),
  noShape() {
    throw fault(
      'bad-arguments',
      'SoftMax does not take its shape from the tiling. Pass a SoftMaxShapeInfo, or call SetShapeInfo on src.',
    );
  },
  SetOverflow: setOverflow,
  Trap() {
    throw currentBlock('Trap').core.fault('assertion-failed', 'The kernel calls Trap.');
  },
};

export class Device {
  readonly process: Process;
  /** The address of each buffer in UB that a pointer was taken to, by its range. */
  readonly #buffers = new Map<string, number>();
  /** Where each allocation of the running launch was last pointed at, and at which of its bytes. */
  readonly #pointers = new WeakMap<Allocation, { address: number; offset: number }>();

  /** `options.calls` are the module's own, beside those of every kernel. */
  constructor(module: Module, workspace: Workspace, options: Omit<ProcessOptions, 'objectAt'>) {
    const inKernels = Object.entries({
      ...TABLE_CALLS,
      ...QUEUE_CALLS,
      ...matmulCalls(() => this.process),
      ...workspaceCalls(() => this.process),
      ...utilityCalls(() => this.process),
      ...SPECIAL_CALLS,
      ...this.#tensorCalls(),
    }).map(([name, call]) => [
      name,
      (...args: never[]) => {
        if (ambient.core) blockObjects(name).settle();
        const result = (call as Calls[string])(...args);
        // A call that waits gives its generator, which runs once `callAndWait` has paused the kernel.
        const waiting = continuationOf(result);
        return waiting ? void (blockObjects(name).waiting = waiting) : result;
      },
    ]);
    this.process = new Process(module, workspace, {
      ...options,
      calls: { ...Object.fromEntries(inKernels), ...options.calls },
      objectAt: (handle, offset) => blockObjects('A tensor').at(handle, offset),
    });
  }

  /** `prepare` sets the kernel's slots. `afterBlock` may end the launch by throwing. */
  launch(kernel: number, options: LaunchOptions, prepare: (machine: Machine) => void, afterBlock?: () => void): Run {
    const { process } = this;
    const info = process.module.kernels[kernel];
    const kernelType = options.kernelType ?? declaredType(info) ?? deducedType(info);

    function* runBlock(block: Block): Generator<unknown, void> {
      markWorkspace(block, process, kernel);
      const pauses = process.runBlock(kernel, block.seat.unit === 'cube');
      while (!pauses.next().done) {
        const objects = blockObjects('A wait');
        objects.waitResult = yield* objects.waiting!;
      }
      afterBlock?.();
    }
    try {
      return runBlocks({ ...options, kernelType }, (machine) => {
        machine.findings.reword = inCpp;
        machine.isCompiled = true;
        if (info.marks.includes('polls')) machine.announcements = new Announcements();
        prepare(machine);
        return runBlock;
      });
    } catch (error) {
      if (error instanceof DeviceError) error.message = error.diagnostic.message = inCpp(error.message);
      throw error;
    }
  }

  /** The other side of `tensors.h`. */
  #tensorCalls(): Calls {
    return {
      LocalTensor: (type: string, position: TPosition, address: number, count: number) =>
        keep(new LocalTensor(elementType(type), position, address, count)),
      LocalMemAllocator: (memory: Hardware) => keep(new LocalMemAllocator(memory)),
      Alloc: (allocator: LocalMemAllocator, position: TPosition, type: string, count: number) =>
        keep(allocator.Alloc(position, elementType(type), count)),
      ReinterpretCast: (tensor: LocalTensor, type: string) => keep(tensor.ReinterpretCast(elementType(type))),
      SetGlobalBuffer: (type: string, address: number, count?: number) =>
        keep(this.#globalTensor(type, address, count)),
      GetSize: (tensor: AnyTensor) => tensor.GetSize(),
      SetSize(tensor: LocalTensor, count: number) {
        const copy = tensor.offset(0);
        copy.SetSize(count);
        return keep(copy);
      },
      GetValue: (element: AnyTensor, result: number) =>
        this.process.bytes(result, BYTES[element.dtype]).set(readElement(element)),
      SetValue: (element: AnyTensor, value: number) =>
        writeElement(element, this.process.bytes(value, BYTES[element.dtype])),
      address: (tensor: AnyTensor) => this.#addressOf(tensor),
      TransDataTo5HD: (...args: unknown[]) =>
        transposeLists(args, (block, address, dtype) => {
          const found = this.process.addresses.find(address);
          return found?.region instanceof UbRegion ? found.region.tensorAt(block, found.offset, dtype) : undefined;
        }),
      elementAddress: (element: AnyTensor) => {
        blockObjects('operator()').noteReference(firstOf(element));
        return this.#addressOf(element);
      },
      SetL2CacheHint(tensor: GlobalTensor, mode: CacheMode) {
        // Copies of the C++ tensor share its handle, and keep their own hint.
        const hinted = tensor.offset(0);
        hinted.SetL2CacheHint(mode);
        return keep(hinted);
      },
    };
  }

  #globalTensor(type: string, address: number, count: number | undefined): GlobalTensor | UnusableTensor {
    const { core } = currentBlock('SetGlobalBuffer');
    const { region, offset }: Pointee = this.process.addresses.find(address) ?? { region: HOST_MEMORY, offset: 0 };
    if (region instanceof Unusable)
      return new UnusableTensor(() => region.refuse("This GlobalTensor's access", offset));
    if (!(region instanceof GlobalRegion))
      throw core.fault('wrong-memory', 'SetGlobalBuffer is given an address in UB. Pass one in global memory.');
    const allocation = region.allocationIn(core.machine);
    this.#pointers.set(allocation, { address, offset });
    const tensor = new GlobalTensor(elementType(type));
    tensor.SetGlobalBuffer(GlobalTensor.over(allocation, 'uint8', offset), count);
    return tensor;
  }

  #bufferOf({ region }: LocalTensor): { address: number; offset: number } {
    const key = `${region.space} ${region.start} ${region.end}`;
    if (!this.#buffers.has(key)) this.#buffers.set(key, this.process.addresses.reserve(new UbRegion(region)));
    return { address: this.#buffers.get(key)!, offset: region.start };
  }

  #addressOf(tensor: AnyTensor): number {
    const { address, offset } = LocalTensor.is(tensor)
      ? this.#bufferOf(tensor)
      : this.#pointers.get(tensor.allocation)!;
    const first = firstOf(tensor).address;
    const pointer = this.process.addresses.move(address, first - offset);
    if (LocalTensor.is(tensor)) notePointer(tensor.region.block, pointer, first);
    return pointer;
  }
}
