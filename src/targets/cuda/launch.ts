import { ambient } from '../../machine/ambient.ts';
import { CompiledKernel } from '../../machine/compiled-kernel.ts';
import { checkKernel } from '../../machine/kernel.ts';
import type { Run } from '../../machine/run.ts';
import type { Tensor } from '../../numeric/tensor.ts';
import { checkReversed } from './checks/reversed.ts';
import { configure, type Configuration, type LaunchOptions } from './configuration.ts';
import { finishLaunch } from './finish.ts';
import { outputsOf, upload, type Buffer } from './memory/buffers.ts';
import type { Ptr } from './memory/pointer.ts';
import { Grid } from './threads/grid.ts';
import { Runner } from './threads/runner.ts';
import { reportSentinels } from './values/to-integer.ts';
import { byValue, vectorTypeOf } from './values/vector.ts';

/** @internal What a CompiledKernel holds. The code behind it is loaded only by notebooks that compile. */
export interface Launchable {
  launch(configuration: Configuration, args: readonly unknown[]): Run;
}

type Body = (...args: unknown[]) => unknown;

/** Runs the launch once, on fresh copies of its tensors. `earlier` has run it before. */
function execute(grid: Grid, kernel: Body, args: unknown[], earlier?: Runner): { runner: Runner; buffers: Buffer[] } {
  const { buffers, parameters } = upload(grid, args);
  const call = parameters.some(vectorTypeOf) ? () => kernel(...parameters.map(byValue)) : () => kernel(...parameters);
  const runner = new Runner(grid, call, earlier);
  ambient.isRerun = grid.isRerun;
  try {
    // Its static shared memory is not known yet, but its blocks never wait for each other either.
    grid.run(runner, grid.configuration.dynamicBytes);
  } finally {
    ambient.isRerun = false;
  }
  return { runner, buffers };
}

/**
 * `kernel<<<grid, block>>>(...args)`: runs `kernel` once for each thread. Tensor arguments arrive as pointers into
 * global memory, the rest as they are. The Run's `counters` has requests, sectors, bank conflicts and occupancy.
 *
 * A kernel from `compile` takes tensors for its pointers, numbers for its scalars and objects for its structs.
 */
export function launch<A extends unknown[]>(
  options: LaunchOptions,
  kernel: CompiledKernel | NoInfer<(...args: { [K in keyof A]: A[K] extends Tensor ? Ptr : A[K] }) => void | Generator>,
  ...args: A
): Run {
  const configuration = configure(options);
  if (kernel instanceof CompiledKernel) return CompiledKernel.partsOf<Launchable>(kernel).launch(configuration, args);
  checkKernel(kernel);
  const body = kernel as Body;
  let { runner, buffers } = execute(new Grid(configuration), body, args);
  if (runner.conversions.wereMisjudged) {
    ({ runner, buffers } = execute(new Grid(configuration, { earlier: runner.grid }), body, args, runner));
  }
  reportSentinels(runner);
  checkReversed(runner.grid, (again) => execute(again, body, args, runner));
  return finishLaunch(runner.grid, runner.shared.bytes, outputsOf(buffers), ambient.site);
}
