// A device profile as the page shows it.
import { cardRow, type CardRow, type DeviceCard, type Figure } from '../../machine/profile.ts';
import type { CubeProfile } from './cube/profile.ts';
import type { CostClass, Profile } from './devices.ts';
import { MATMUL_COSTS } from './matmul/costs.ts';
import { coreGBps, type MemorySystem } from './memory-system.ts';

const COST_LABELS: Partial<Record<CostClass, string>> = {
  basic: 'Add, Sub, Mul, Max, Min',
  immediate: 'Adds, Muls, Abs, Relu',
  accumulate: 'MulAddDst',
  slow: 'Exp, Ln, Div, Sqrt',
  cast: 'Cast',
  sum: 'Sum within a repeat',
};

const either = (figure: Figure<boolean>, yes: string, no: string): Figure<string> => ({
  ...figure,
  value: figure.value ? yes : no,
});

const worded = <T>(label: string, figure: Figure<T>, words: (value: T) => string): CardRow =>
  cardRow(label, { ...figure, value: words(figure.value) });

function memoryRows(memory: MemorySystem): CardRow[] {
  const oneCore = (label: string, access: 'read' | 'miss' | 'write'): CardRow =>
    worded(
      label,
      memory[access],
      ({ latencyNs }) => `${latencyNs} ns, then ${Math.round(coreGBps(memory, access))} GB/s`,
    );
  return [
    cardRow('L2', memory.l2MiB, 'MiB'),
    cardRow('Memory bandwidth, all cores', memory.readGBps, 'GB/s'),
    cardRow('The same for writing', memory.writeGBps, 'GB/s'),
    cardRow('L2 bandwidth, all cores', memory.l2GBps, 'GB/s'),
    cardRow('Setting up a copy', memory.setupCycles, 'cycles'),
    oneCore('A copy in from memory', 'miss'),
    oneCore('A copy in from L2', 'read'),
    oneCore('A copy out', 'write'),
    cardRow('An unaligned row', either(memory.widensSplitRows, 'moves whole 512-byte lines', 'moves 128-byte sectors')),
  ];
}

function cubeRows(cube: CubeProfile, vectorCores: Figure): CardRow[] {
  const sizes = Object.entries(cube.memoryKiB.value).map(([space, value]) =>
    cardRow(space[0].toUpperCase() + space.slice(1), { ...cube.memoryKiB, value }, 'KiB'),
  );
  const head = ({ issue, latency }: { issue: number; latency: number }): string =>
    `${issue + latency} cycles from idle, ${issue} back to back`;
  return [
    cardRow('Cube cores', { ...vectorCores, value: vectorCores.value / 2 }),
    ...sizes,
    worded('Mmad', cube.floatSlowdown, (times) => `a fractal product a cycle; ${times} cycles in float without HF32`),
    worded('Mmad’s head', cube.mmadHead, head),
    worded('Loading L0A, L0B', cube.bytesPerCycle, ({ L0A, L0B }) => `${L0A}, ${L0B} bytes a cycle`),
    worded('A load’s head', cube.loadHead, head),
    cardRow('A flag between cores', cube.flagCycles, 'cycles'),
    cardRow('Matmul’s scalar work for one Mmad', MATMUL_COSTS.step, 'cycles'),
    cardRow('A Matmul request to the cube core', MATMUL_COSTS.requestLatency, 'cycles'),
  ];
}

const KIRIN_CALLS = 'Whether the chip has the calls whose pages in the manual do not mention it. Here they run.';

export function cardOf(profile: Profile): DeviceCard {
  const costs = Object.entries(COST_LABELS).map(([name, label]) =>
    worded(label, profile.vectorCosts, (costs) => {
      const cost = costs[name as CostClass];
      const rate = 'perRepeat' in cost ? `${cost.perRepeat} a repeat` : `1 for ${cost.elementsPerCycle} elements`;
      return `${cost.fixed} cycles + ${rate}`;
    }),
  );
  return {
    id: profile.id,
    product: profile.product,
    rows: [
      cardRow('Vector cores', profile.cores),
      cardRow('Clock', profile.clockMHz, 'MHz'),
      cardRow('Unified Buffer', profile.ubKiB, 'KiB'),
      worded('A launch', profile.launch, ({ fixedNs, perCoreNs }) =>
        perCoreNs > 0 ? `${fixedNs} ns + ${perCoreNs} for each core` : `${fixedNs} ns`,
      ),
      ...memoryRows(profile.memory),
      ...costs,
      worded('Gather; Sort32, MrgSort', profile.pickRates, ({ gather, sort }) => `${gather}; ${sort} elements a cycle`),
      cardRow('GetValue', profile.getValueCycles, 'cycles'),
      cardRow('SetValue', profile.setValueCycles, 'cycles'),
      cardRow('SyncAll', profile.syncAllCycles, 'cycles'),
      ...(profile.cube ? cubeRows(profile.cube, profile.cores) : []),
      cardRow('Half overflow', either(profile.saturates, 'saturates at ±65504', 'gives inf and NaN')),
      cardRow('Subnormals in Exp, Ln, Sqrt, Div', either(profile.flushes, 'flushed to zero', 'kept')),
      cardRow('Reciprocal and Rsqrt', either(profile.estimates, '9-bit estimates', 'from Div and Sqrt')),
    ],
    notModelled: [
      profile.cube ? 'Bank conflicts in L1 and L0.' : 'The cube unit and its buffers.',
      'What L2 holds from earlier launches: each starts with it empty.',
      'The bank conflicts of gathers and sorts, and their fixed cycles: they get Add’s.',
      'The queueing of many cores that read one address at once.',
      'The time to issue instructions and to do scalar arithmetic, and misses of the scalar unit’s caches.',
      ...(profile.family === 'Kirin' ? [KIRIN_CALLS] : []),
      'The last bits of Exp, Ln, Sqrt and Div: here they round correctly.',
    ],
  };
}
