// The pipes of Ascend's cores.
import { byHand, type Model } from '../../machine/model.ts';
import type { Profile } from './devices.ts';

/** A vector core has the first four. A cube core has all but V. */
export const Pipe = { S: 0, MTE2: 1, V: 2, MTE3: 3, MTE1: 4, M: 5, FIX: 6 } as const;
export type PipeName = keyof typeof Pipe;
export const PIPE_NAMES = Object.keys(Pipe) as PipeName[];

const VECTOR_PIPES: Model['pipes'] = [
  { name: 'S', role: 'scalar', description: 'scalar code', ordered: true },
  { name: 'MTE2', role: 'memory', description: 'global memory to UB', ordered: false },
  { name: 'V', role: 'compute', description: 'vector instructions', ordered: true },
  { name: 'MTE3', role: 'memory', description: 'UB to global memory', ordered: false },
];

/** The manual asks for a barrier between overlapping copies on MTE2 and MTE3, and its samples overlap loads on MTE1 with none. */
const ALL_PIPES: Model['pipes'] = [
  VECTOR_PIPES[Pipe.S],
  { ...VECTOR_PIPES[Pipe.MTE2], description: 'global memory to L1 or UB' },
  VECTOR_PIPES[Pipe.V],
  { ...VECTOR_PIPES[Pipe.MTE3], description: 'UB or L1 to global memory' },
  { name: 'MTE1', role: 'memory', description: 'L1 to L0A, L0B and the bias table', ordered: true },
  { name: 'M', role: 'compute', description: 'Mmad', ordered: false },
  { name: 'FIX', role: 'memory', description: 'L0C to global memory or L1', ordered: false },
];

/** Without the compiler's synchronisation, scalar code is ordered against no pipe, and V follows V only in hardware. */
export function pipesOf(profile: Profile, autoSync: boolean, hasCube: boolean): Model['pipes'] {
  const pipes = hasCube ? ALL_PIPES : VECTOR_PIPES;
  if (autoSync) return pipes;
  return pipes.with(Pipe.V, { ...pipes[Pipe.V], ordered: profile.ordersVectorPipe }).map(byHand);
}
