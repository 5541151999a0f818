// A device profile as the machine and the page take it.
import type { Model } from '../../machine/model.ts';
import { cardRow, type DeviceCard, type Figure } from '../../machine/profile.ts';
import type { Access } from '../../machine/races.ts';
import type { CostClass, Profile } from './devices.ts';

export const Pipe = { S: 0, MTE2: 1, V: 2, MTE3: 3 } as const;
export const GLOBAL_BUS = 0;

const PIPES: Model['pipes'] = [
  { name: 'S', role: 'scalar', description: 'scalar code', ordered: true },
  { name: 'MTE2', role: 'memory', description: 'global memory to UB', ordered: false },
  { name: 'V', role: 'compute', description: 'vector instructions', ordered: true },
  { name: 'MTE3', role: 'memory', description: 'UB to global memory', ordered: false },
];

/** Without the compiler's synchronisation, scalar code is ordered against no pipe, and V follows V only in hardware. */
function pipesOf(profile: Profile, autoSync: boolean): Model['pipes'] {
  if (autoSync) return PIPES;
  return PIPES.map((pipe, index) =>
    index === Pipe.S
      ? pipe
      : { ...pipe, ordered: pipe.ordered && profile.ordersVectorPipe, detached: true, overtakesScalar: true },
  );
}

function crossCoreFix(earlier: Access, later: Access): string {
  if (earlier.kind === 'write' && later.kind === 'write')
    return 'Give each core its own share, from GetBlockIdx(); to add into one place, use SetAtomicAdd.';
  const isCached = [earlier, later].some(({ kind, pipe }) => kind === 'write' && pipe === Pipe.S);
  const clean = isCached ? ', and DataCacheCleanAndInvalid straight after the SetValue' : '';
  return `Give each core its own share, or put \`yield* SyncAll()\` between the two${clean}.`;
}

function raceFix(profile: Profile, earlier: Access, later: Access): string {
  if (earlier.agent !== later.agent) return crossCoreFix(earlier, later);
  const [from, to] = [PIPES[earlier.pipe].name, PIPES[later.pipe].name];
  const flags = profile.features.includes('flags')
    ? `SetFlag and WaitFlag with HardEvent.${from}_${to}`
    : 'PipeBarrier(PIPE_ALL)';
  const byHand = 'With autoSync off the compiler adds no synchronisation';
  if (earlier.raw || later.raw) return `The compiler does not synchronise a raw pointer: put ${flags} between them.`;
  if (from === 'S' || to === 'S') return `${byHand}: put ${flags} between them.`;
  if (from === to) {
    const reason = from === 'V' ? byHand : 'Copies on one pipe can overtake each other';
    return `${reason}: put PipeBarrier(PIPE_${from}) between them.`;
  }
  // A queue hands data forwards, from MTE2 to V to MTE3. Backwards it hands only a buffer that has been read.
  const forwards = earlier.pipe < later.pipe;
  const queues = (earlier.pipe === Pipe.V || later.pipe === Pipe.V) && (forwards || earlier.kind === 'read');
  if (!queues) return `Put ${flags} between them.`;
  const position = earlier.pipe === Pipe.MTE2 || later.pipe === Pipe.MTE2 ? 'VECIN' : 'VECOUT';
  const calls = forwards ? 'EnQue and DeQue' : 'FreeTensor and AllocTensor';
  return `Between them, put a ${position} queue's ${calls}, or ${flags}.`;
}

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

export function modelOf(profile: Profile, autoSync: boolean = true): Model {
  const perCycle = ({ value }: Figure): number => value / nanosecondsToCycles(profile, 1);
  return {
    card: cardOf(profile),
    clockMHz: profile.clockMHz.value,
    pipes: pipesOf(profile, autoSync),
    buses: [{ bytesPerCycle: perCycle(profile.memoryGBps), streamBytesPerCycle: perCycle(profile.streamGBps) }],
    barrierCycles: profile.syncAllCycles.value,
    raceFix: (earlier, later) => raceFix(profile, earlier, later),
  };
}
