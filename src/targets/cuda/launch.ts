import { ambient } from '../../machine/ambient.ts';
import { keepFindings } from '../../machine/fault.ts';
import { checkKernel, launching } from '../../machine/kernel.ts';
import { createRun, type Run } from '../../machine/run.ts';
import type { Tensor } from '../../numeric/tensor.ts';
import { checkReversed } from './checks/reversed.ts';
import { configure, residentBlocks, type LaunchOptions } from './configuration.ts';
import { CAPACITY, cardOf } from './devices.ts';
import { download, isOutput, upload } from './memory/buffers.ts';
import type { Ptr } from './memory/pointer.ts';
import { Grid } from './threads/grid.ts';
import { CORE_LABEL, timeLaunch } from './timing/lanes.ts';
import { PIPES } from './timing/work.ts';
import { byValue, vectorTypeOf } from './values/vector.ts';

function execute(grid: Grid, kernel: (...args: unknown[]) => unknown, parameters: unknown[]): void {
  const hasVectors = parameters.some(vectorTypeOf);
  launching(() => grid.run(hasVectors ? () => kernel(...parameters.map(byValue)) : () => kernel(...parameters)));
}

/**
 * `kernel<<<grid, block>>>(...args)`: runs `kernel` once for each thread. Tensor arguments arrive as pointers into
 * global memory, the rest as they are. The Run's `counters` has requests, sectors, bank conflicts and occupancy.
 */
export function launch<A extends unknown[]>(
  options: LaunchOptions,
  kernel: NoInfer<(...args: { [K in keyof A]: A[K] extends Tensor ? Ptr : A[K] }) => void | Generator>,
  ...args: A
): Run {
  const configuration = configure(options);
  checkKernel(kernel);
  const grid = new Grid(configuration);
  const { buffers, parameters } = upload(grid, args);
  const body = kernel as (...args: unknown[]) => unknown;
  try {
    execute(grid, body, parameters);
  } catch (error) {
    keepFindings(error, grid.findings);
    throw error;
  }
  checkReversed(grid, (again) => execute(again, body, upload(again, args).parameters));

  const { profile, blockWarps } = configuration;
  const { blocks, counters } = grid.meter;
  const counts = counters.total();
  const resident = residentBlocks(configuration, grid.shared.bytes);
  const { cycles, cores, smOf, timeline } = timeLaunch({ profile, blocks, resident, counts });
  const results = buffers.filter(isOutput).map((buffer) => download(grid, buffer, smOf, ambient.line));
  const occupancyPercent = (100 * resident * blockWarps) / CAPACITY.smWarps;
  return createRun(
    {
      outputs: results.map(([tensor]) => tensor),
      cycles,
      cores,
      counters: { ...counts, blocksPerSm: resident, occupancyPercent },
      diagnostics: grid.findings.list(),
    },
    {
      card: cardOf(profile),
      clockMHz: profile.clockMHz.value,
      coreLabel: CORE_LABEL,
      pipes: PIPES,
      timeline,
      shares: results.map(([, shares]) => shares),
      lineCounters: counters.lines(),
    },
  );
}
