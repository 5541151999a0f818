// A device profile as the machine and the page take it.
import type { Model } from '../../machine/model.ts';
import { cardRow, type DeviceCard, type Figure } from '../../machine/profile.ts';
import type { CostClass, Profile } from './devices.ts';
import { pipesOf } from './pipes.ts';
import { raceFix } from './race-advice.ts';

export const GLOBAL_BUS = 0;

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

const KIRIN_CALLS = 'Whether the chip has the calls whose pages in the manual do not mention it. Here they run.';

function cardOf(profile: Profile): DeviceCard {
  const costs = Object.entries(COST_LABELS).map(([name, label]) => {
    const cost = profile.vectorCosts.value[name as CostClass];
    const rate = 'perRepeat' in cost ? `${cost.perRepeat} a repeat` : `1 for ${cost.elementsPerCycle} elements`;
    return cardRow(label, { ...profile.vectorCosts, value: `${cost.fixed} cycles + ${rate}` });
  });
  return {
    id: profile.id,
    product: profile.product,
    rows: [
      cardRow('Vector cores', profile.cores),
      cardRow('Clock', profile.clockMHz, 'MHz'),
      cardRow('Unified Buffer', profile.ubKiB, 'KiB'),
      cardRow('Memory bandwidth, all cores', profile.memoryGBps, 'GB/s'),
      cardRow('Memory bandwidth, one copy', profile.streamGBps, 'GB/s'),
      cardRow('Latency of a copy in', profile.copyInNs, 'ns'),
      cardRow('Latency of a copy out', profile.copyOutNs, 'ns'),
      ...costs,
      cardRow('GetValue', profile.getValueCycles, 'cycles'),
      cardRow('SetValue', profile.setValueCycles, 'cycles'),
      cardRow('SyncAll', profile.syncAllCycles, 'cycles'),
      cardRow('Half overflow', either(profile.saturates, 'saturates at ±65504', 'gives inf and NaN')),
      cardRow('Subnormals in Exp, Ln, Sqrt, Div', either(profile.flushes, 'flushed to zero', 'kept')),
      cardRow('Reciprocal and Rsqrt', either(profile.estimates, '9-bit estimates', 'from Div and Sqrt')),
    ],
    notModelled: [
      'The cube unit and its buffers.',
      'The L2 cache: every copy goes at the speed of memory.',
      'The time to launch a kernel, to issue instructions and to do scalar arithmetic.',
      ...(profile.family === 'Kirin' ? [KIRIN_CALLS] : []),
      'The last bits of Exp, Ln, Sqrt and Div: here they round correctly.',
    ],
  };
}

export function nanosecondsToCycles(profile: Profile, nanoseconds: number): number {
  return (nanoseconds * profile.clockMHz.value) / 1000;
}

export function modelOf(profile: Profile, autoSync: boolean = true, hasCube: boolean = false): Model {
  const perCycle = ({ value }: Figure): number => value / nanosecondsToCycles(profile, 1);
  return {
    card: cardOf(profile),
    clockMHz: profile.clockMHz.value,
    pipes: pipesOf(profile, autoSync, hasCube),
    buses: [{ bytesPerCycle: perCycle(profile.memoryGBps), streamBytesPerCycle: perCycle(profile.streamGBps) }],
    barrierCycles: profile.syncAllCycles.value,
    raceFix: (earlier, later) => raceFix(profile, hasCube, earlier, later),
  };
}
