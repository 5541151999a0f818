// Launches, from `<<<>>>` and from the runtime's own calls.
import type { ProgramRuns } from '../../../../compiler/program.ts';
import { formatBytes, LimitError, LIMITS } from '../../../../limits.ts';
import { ambient } from '../../../../machine/ambient.ts';
import { DeviceError } from '../../../../machine/diagnostic.ts';
import { fault } from '../../../../machine/fault.ts';
import { reviseRun, type Run } from '../../../../machine/run.ts';
import type { Site } from '../../../../machine/site.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { configure } from '../../configuration.ts';
import { CAPACITY } from '../../devices.ts';
import type { dim3 } from '../../values/constructors.ts';
import type { DeviceBuffer } from '../buffers.ts';
import type { Allocations } from './allocations.ts';
import { changedRange } from './changes.ts';
import type { Context } from './context.ts';
import { CallFailure } from './failure.ts';
import type { Hazards } from './hazards.ts';
import type { Kernel, Kernels } from './kernels.ts';
import { launchInProgram, type Launched } from './launched.ts';
import { blockSharedBytes } from './properties.ts';
import type { Repeats } from './repeats.ts';

export interface Configuration {
  readonly grid: dim3;
  readonly block: dim3;
  readonly sharedBytes: number;
  readonly isCooperative: boolean;
  readonly stream: number;
  readonly site: Site;
}

interface Parts {
  readonly allocations: Allocations;
  readonly kernels: Kernels;
  readonly hazards: Hazards;
  readonly repeats: Repeats;
  readonly record: ProgramRuns;
}

const volume = ({ x, y, z }: dim3): number => x * y * z;
const outputBytes = ({ outputs }: Run): number =>
  outputs.reduce((sum, { size, dtype }) => sum + size * BYTES[dtype], 0);

const refused = (error: string, reason: string, advice: string): CallFailure =>
  new CallFailure(error, reason, advice, 'launch-configuration');

export class Launches {
  readonly #context: Context;
  readonly #parts: Parts;
  /** A kernel's arguments are evaluated after its configuration, and may launch other kernels. */
  readonly #configurations: Configuration[] = [];
  #count = 0;
  #last: Run | undefined;
  #keptBytes = 0;

  constructor(context: Context, parts: Parts) {
    this.#context = context;
    this.#parts = parts;
  }

  configure(configuration: Configuration): void {
    this.#configurations.push(configuration);
  }

  /** The configuration of the launch that is about to start. The site becomes that of its `<<<>>>`. */
  takeConfiguration(): Configuration {
    const configuration = this.#configurations.pop();
    if (!configuration)
      throw fault('launch-configuration', 'A kernel is called like a function. Launch it with <<<blocks, threads>>>.');
    ambient.site = configuration.site;
    return configuration;
  }

  /** `args` is the address of a list of pointers to the arguments. */
  launch(stub: number, args: number, { stream: handle, site, ...shape }: Configuration): void {
    const { kernels, hazards, repeats } = this.#parts;
    const { streams } = this.#context;
    const gpu = this.#context.gpu();
    const [kernel, stream] = [kernels.at(stub), streams.stream(handle)];
    this.#check(kernel, shape);
    if (++this.#count > LIMITS.cudaLaunches) {
      throw new LimitError(
        `The program has made ${LIMITS.cudaLaunches} launches, which is the limit. Shorten its loop.`,
      );
    }

    const { process } = gpu;
    const values = gpu.details.kernels[kernel.index].slotBytes.map((bytes, slot) =>
      process.bytes(process.view.getUint32(args + 4 * slot, true), bytes).slice(),
    );
    const { grid, block, sharedBytes, isCooperative } = shape;
    gpu.isCooperative = isCooperative;
    const options = { device: gpu.profile.id, grid, block, sharedBytes };
    const before = this.#copyHostMemory(values);
    const printed = process.printedLength();
    const { run, used, written } = repeats.launch(
      JSON.stringify([kernel.index, shape, values.map(String)]),
      () => this.#run(() => launchInProgram(gpu, kernel.index, configure(options), values)),
      () => process.printedLength() > printed,
    );

    ambient.site = site;
    this.#keep(run);
    const work = streams.issue(stream, 'kernels', run.microseconds);
    hazards.noteLaunch(work, used, written);
    for (const buffer of written) {
      const changed = before.has(buffer) && changedRange(before.get(buffer)!, buffer.data());
      if (changed) hazards.watchLaunch(work, buffer, ...changed);
    }
  }

  #check(kernel: Kernel, { grid, block, sharedBytes, isCooperative }: Omit<Configuration, 'stream' | 'site'>): void {
    const { profile } = this.#context;
    if (sharedBytes > kernel.dynamicSharedBytes) {
      const most = blockSharedBytes(profile) - kernel.staticSharedBytes;
      const advice =
        sharedBytes > most
          ? `The ${profile.id} can give it at most ${most} (${formatBytes(most)}).`
          : 'Raise that first, with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize.';
      const reason = `asks for ${sharedBytes} bytes of dynamic shared memory, and ${kernel.name} may have ${kernel.dynamicSharedBytes}`;
      throw refused('cudaErrorInvalidValue', reason, advice);
    }
    const threads = volume(block);
    if (threads < 1 || threads > CAPACITY.blockThreads) return;
    if (threads > kernel.maxThreads) {
      const reason = `has blocks of ${threads} threads, and the __launch_bounds__ of ${kernel.name} allow ${kernel.maxThreads}`;
      throw refused('cudaErrorInvalidValue', reason, 'Use smaller blocks.');
    }
    const most = isCooperative
      ? this.#parts.kernels.residentBlocks(kernel, threads, sharedBytes) * profile.sms.value
      : Infinity;
    if (volume(grid) > most) {
      const reason = `is cooperative and has ${volume(grid)} blocks, and the ${profile.id} holds ${most} of them at once`;
      throw refused(
        'cudaErrorCooperativeLaunchTooLarge',
        reason,
        'Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.',
      );
    }
  }

  /** A GPU refuses a bad configuration, and the program goes on. */
  #run(launch: () => Launched): Launched {
    try {
      return launch();
    } catch (error) {
      if (!(error instanceof DeviceError) || error.diagnostic.code !== 'launch-configuration') throw error;
      const [, name, reason, advice] = /^(cudaError\w+): (.*?)\.(?: (.*))?$/.exec(error.message) ?? [];
      throw name ? refused(name, `is refused: ${reason}`, advice) : error;
    }
  }

  /** The bytes of the managed and pinned memory that a kernel is given, or can name. */
  #copyHostMemory(values: readonly Uint8Array[]): Map<DeviceBuffer, Uint8Array> {
    const words = values.flatMap(({ buffer, length }) => [...new Uint32Array(buffer, 0, length >> 2)]);
    const reached = this.#parts.allocations
      .hostMemoryAt(words)
      .filter(({ bytes }) => bytes <= LIMITS.watchedBufferBytes);
    return new Map(reached.map((buffer) => [buffer, buffer.data().slice()]));
  }

  /** Within the limits, every Run is kept whole. Past them, the latest still is. */
  #keep(run: Run): void {
    const { record } = this.#parts;
    const { runs } = record;
    if (run !== this.#last) {
      if (this.#keptBytes > LIMITS.keptOutputBytes) runs.push(reviseRun(runs.pop()!, { outputs: [] }, { shares: [] }));
      this.#keptBytes += outputBytes(run);
    }
    this.#last = run;
    if (runs.length === LIMITS.programLaunches) record.dropLast();
    record.add(run);
  }
}
