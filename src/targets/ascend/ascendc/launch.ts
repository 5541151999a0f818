import { CompiledKernel } from '../../../machine/compiled-kernel.ts';
import { Core } from '../../../machine/core.ts';
import { checkKernel } from '../../../machine/kernel.ts';
import { Machine } from '../../../machine/machine.ts';
import type { Run } from '../../../machine/run.ts';
import { NO_SITE } from '../../../machine/site.ts';
import { checkInteger, checkOptions, describe } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { elementRange } from '../../../numeric/format.ts';
import { Tensor } from '../../../numeric/tensor.ts';
import { Block } from '../block.ts';
import { vectorCore } from '../cores.ts';
import type { AscendDevice, Profile } from '../devices.ts';
import { modelOf } from '../model.ts';
import { profileOf, requireFeature } from '../support.ts';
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
export function checkAutoSync(autoSync: unknown = true): boolean {
  if (typeof autoSync === 'boolean') return autoSync;
  throw new TypeError(`autoSync must be true or false, but it is ${describe(autoSync)}.`);
}

/** @internal `prepare` puts the arguments on the machine, and gives the function that starts one block. */
export function runBlocks(
  { profile, blocks, autoSync }: LaunchOptions,
  prepare: (machine: Machine) => () => unknown,
): Run {
  const cores = Math.min(blocks, profile.cores.value);
  const machine = new Machine(modelOf(profile, autoSync), new Array(cores).fill(vectorCore(profile)), {
    bytesIn: 0,
    bytesOut: 0,
    vectorInstructions: 0,
    bankConflictCycles: 0,
  });
  const startBlock = prepare(machine);
  return machine.run(blocks, (index) => {
    const id = index % cores;
    const core = new Core(machine, {
      index,
      id,
      label: index === id ? `core ${id}` : `block ${index} on core ${id}`,
    });
    const block = new Block(profile, core, blocks);
    return {
      core,
      context: block,
      start() {
        if (index >= cores) core.drain('The block before');
        return startBlock();
      },
      end() {
        cacheOf(block).cleanAll();
        checkFlagsCleared(block);
      },
    };
  });
}

/** @internal `launch` for the front ends: on any profile, and with `Padded` arguments too. */
export function launchOn(
  profile: Profile,
  blocks: number,
  kernel: (...args: never[]) => unknown,
  args: readonly unknown[],
  autoSync: boolean = true,
): Run {
  return runBlocks({ profile, blocks, autoSync }, (machine) => {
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
 */
export function launch<A extends unknown[]>(
  options: { device: AscendDevice; numBlocks: number; autoSync?: boolean },
  kernel: CompiledKernel | NoInfer<(...args: OnDevice<A>) => void | Generator>,
  ...args: A
): Run {
  const profile = profileOf(checkOptions(options, "launch's options", ['device', 'numBlocks', 'autoSync']).device);
  requireFeature(profile, 'Ascend C', 'Ascend C');
  const [blocks, autoSync] = [checkBlocks(options.numBlocks), checkAutoSync(options.autoSync)];
  if (kernel instanceof CompiledKernel)
    return CompiledKernel.partsOf<Launchable>(kernel).launch({ profile, blocks, autoSync }, args);
  checkKernel(kernel);
  return launchOn(profile, blocks, kernel as (...args: unknown[]) => unknown, args, autoSync);
}
