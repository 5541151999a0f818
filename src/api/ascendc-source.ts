// Ascend C from its own source files. All that this takes is loaded by the first call.
import type { Program } from '../compiler/program.ts';
import type { SourceOptions } from '../compiler/sources.ts';
import type { CompiledKernel } from '../machine/compiled-kernel.ts';
import type { Run } from '../machine/run.ts';
import type { Tensor } from '../numeric/tensor.ts';
import type { AscendDevice } from '../targets/ascend/devices.ts';
import { host } from './host.ts';
import { loaded } from './lazy.ts';

const source = (): Promise<typeof import('../targets/ascend/source/index.ts')> =>
  loaded(import('../targets/ascend/source/index.ts'));

/**
 * Compiles a kernel in an .asc or .cpp file, for `launch`. `kernel` is a C++ expression such as 'scale<half, 256>'. It
 * may be left out where the file has one kernel.
 */
export async function compile(
  file: string,
  options: SourceOptions & { device: AscendDevice; kernel?: string },
): Promise<CompiledKernel> {
  return (await source()).compile(host(), file, options);
}

/** Compiles a program and runs its `main`. It reads files as `load` does, and writes them as `save` does. With `values: false`, its launches are only timed. */
export async function runProgram(
  files: string | readonly string[],
  options: SourceOptions & { device: AscendDevice; args?: readonly string[]; autoSync?: boolean; values?: boolean },
): Promise<Program> {
  return (await source()).runProgram(host(), files, options);
}

/**
 * A custom-operator project: a folder with op_host/ and op_kernel/. The default device is the first that it names. Where
 * it has several operators, `operator` says which.
 */
export async function loadOperator(
  folder: string,
  options: SourceOptions & { device?: AscendDevice; autoSync?: boolean; operator?: string } = {},
): Promise<{
  /**
   * Runs its own tiling function and then its kernel. An optional input may be undefined. `outputs`, made with `empty`,
   * replace the inferred ones.
   */
  run(
    inputs: readonly (Tensor | undefined | null)[],
    options?: { attributes?: Record<string, unknown>; outputs?: readonly Tensor[] },
  ): Promise<Run>;
}> {
  return (await source()).loadOperator(host(), folder, options);
}
