import { CompiledKernel } from '../../../machine/compiled-kernel.ts';
import { Core } from '../../../machine/core.ts';
import { fault } from '../../../machine/fault.ts';
import { checkKernel } from '../../../machine/kernel.ts';
import { Machine } from '../../../machine/machine.ts';
import type { Run } from '../../../machine/run.ts';
import { NO_SITE } from '../../../machine/site.ts';
import { checkBoolean, checkChoice, checkInteger, checkOptions } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { elementRange } from '../../../numeric/format.ts';
import { Tensor } from '../../../numeric/tensor.ts';
import { Block } from '../block.ts';
import { cubeCore, vectorCore } from '../cores.ts';
import type { AscendDevice, Profile } from '../devices.ts';
import { KERNEL_TYPES, Seating, type KernelTypeName } from '../kernel-type.ts';
import { modelOf } from '../model.ts';
import { ascendCProfile, noCube } from '../support.ts';
import { GlobalTensor, type Allocation } from './global-tensor.ts';
import { cacheOf } from './scalar-cache.ts';
import { checkFlagsCleared } from './sync.ts';

/** @internal The vendor's bound on a launch's block count. */
export const MOST_BLOCKS = 65535;

/** @internal */
export interface LaunchOptions {
  readonly profile: Profile;
  readonly blocks: number;
  readonly autoSync: boolean;
  /** By default 'vector', or what a compiled kernel declares. */
  readonly kernelType?: KernelTypeName;
  /** By default true. */
  readonly values?: boolean;
}

/** @internal What a CompiledKernel holds. The code behind it is loaded only by notebooks that compile. */
export interface Launchable {
  launch(options: LaunchOptions, args: readonly unknown[]): Run;
}

/** @internal A tensor argument with room for `size` elements. The rest is uninitialised, and no part of the output. */
export class Padded {
  readonly tensor: Tensor;
  readonly size: number;
  readonly name: string;

  constructor(tensor: Tensor, size: number, name: string) {
    this.tensor = tensor;
    this.size = size;
    this.name = name;
  }
}

/** @internal */
export function allocate(machine: Machine, { tensor, size, name }: Padded): Allocation {
  const width = BYTES[tensor.dtype];
  const memory = machine.memory({
    shared: true,
    origin: {
      what: `a part of ${name} that nothing has written`,
      site: NO_SITE,
      fix: 'Write it before reading it, or pass zeros(shape, dtype).',
    },
    locate: (start, end) => `${elementRange(Math.floor(start / width), Math.ceil(end / width))} of ${name}`,
  });
  machine.place(name, tensor, memory, 0);
  return { name, tensor, memory, bytes: size * width, machine };
}

/** @internal */
export function checkBlocks(numBlocks: unknown): number {
  return checkInteger(numBlocks, 'numBlocks', 1, MOST_BLOCKS);
}

/** @internal */
export const checkAutoSync = (autoSync: unknown = true): boolean => checkBoolean(autoSync, 'autoSync');

/** @internal */
export const checkValues = (values: unknown = true): boolean => checkBoolean(values, 'values');

function machineFor({ profile, autoSync, values }: LaunchOptions, seating: Seating): Machine {
  const hasCube = seating.type.cube > 0;
  if (hasCube && !profile.cube) throw fault('not-modelled', noCube(profile, `A kernel of type ${seating.typeName}`));
  const kinds = { vector: vectorCore(profile), cube: cubeCore(profile) };
  const seats = Array.from({ length: seating.cores }, (_, id) => seating.seatOf(id));
  const counters = { bytesIn: 0, bytesOut: 0, vectorInstructions: 0, bankConflictCycles: 0 };
  return new Machine(
    modelOf(profile, autoSync, hasCube),
    seats.map(({ unit }) => kinds[unit]),
    counters,
    {
      computesValues: values,
      cores: hasCube
        ? seats.map(({ unit, group, blockIdx }) => ({ kind: kinds[unit].name, number: blockIdx, group }))
        : undefined,
    },
  );
}

/** @internal `prepare` puts the arguments on the machine, and gives the function that starts one block. */
export function runBlocks(options: LaunchOptions, prepare: (machine: Machine) => (block: Block) => unknown): Run {
  const { profile, blocks, kernelType = 'vector' } = options;
  const seating = new Seating(profile, kernelType, blocks);
  const machine = machineFor(options, seating);
  const startBlock = prepare(machine);
  return machine.run(seating.agents, (index) => {
    const core = new Core(machine, { index, id: index % seating.cores, label: seating.labelOf(index) });
    const block = new Block(profile, core, seating);
    return {
      core,
      context: block,
      start() {
        if (index >= seating.cores) core.drain('The block before');
        return startBlock(block);
      },
      end() {
        for (const last of block.atEnd) last();
        cacheOf(block).cleanAll();
        checkFlagsCleared(block);
      },
    };
  });
}

/** @internal `launch` for the front ends: on any profile, and with `Padded` arguments too. */
export function launchOn(options: LaunchOptions, kernel: (...args: never[]) => unknown, args: readonly unknown[]): Run {
  return runBlocks(options, (machine) => {
    const allocations = args.map((arg, i) => {
      if (arg instanceof Tensor) return allocate(machine, new Padded(arg, arg.size, `argument ${i + 1}`));
      return arg instanceof Padded ? allocate(machine, arg) : undefined;
    });
    return () => kernel(...(allocations.map((placed, i) => (placed ? GlobalTensor.over(placed) : args[i])) as never[]));
  });
}

export type OnDevice<A extends unknown[]> = { [K in keyof A]: A[K] extends Tensor ? GlobalTensor : A[K] };

/**
 * Runs `kernel` once for each block. Tensor arguments are copied to global memory and arrive as GlobalTensors; the
 * rest arrive as they are. Blocks beyond the device's cores wait their turn.
 *
 * A kernel from `compile` takes tensors for its pointers, numbers for its scalars and objects for its structs.
 *
 * `autoSync: false` is the compiler's `--cce-auto-sync=off`. Dependent vector calls then need a PipeBarrier, and
 * GetValue and SetValue need flags against the other pipes.
 *
 * `kernelType` says which cores a block has: a vector core (the default), a cube core, or in 'mix(1,2)' a cube core
 * and two vector cores. All run the same function, and ASCEND_IS_AIC tells them apart.
 *
 * `values: false` models the time alone, for sizes whose values would take too long. Its outputs cannot be read, and
 * races and uninitialised data are not looked for.
 */
export function launch<A extends unknown[]>(
  options: {
    device: AscendDevice;
    numBlocks: number;
    kernelType?: 'vector' | 'cube' | 'mix(0,1)' | 'mix(1,0)' | 'mix(1,1)' | 'mix(1,2)';
    autoSync?: boolean;
    values?: boolean;
  },
  kernel: CompiledKernel | NoInfer<(...args: OnDevice<A>) => void | Generator>,
  ...args: A
): Run {
  const { device, numBlocks, kernelType, autoSync, values } = checkOptions(options, "launch's options", [
    'device',
    'numBlocks',
    'kernelType',
    'autoSync',
    'values',
  ]);
  const profile = ascendCProfile(device);
  const types = Object.keys(KERNEL_TYPES) as KernelTypeName[];
  const checked: LaunchOptions = {
    profile,
    blocks: checkBlocks(numBlocks),
    kernelType: kernelType === undefined ? undefined : checkChoice(kernelType, 'kernelType', types),
    autoSync: checkAutoSync(autoSync),
    values: checkValues(values),
  };
  if (kernel instanceof CompiledKernel) return CompiledKernel.partsOf<Launchable>(kernel).launch(checked, args);
  checkKernel(kernel);
  return launchOn(checked, kernel as (...args: unknown[]) => unknown, args);
}
