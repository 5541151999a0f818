// What to tell the author of a kernel in which two accesses race.
import { ambient } from '../../machine/ambient.ts';
import type { Access } from '../../machine/races.ts';
import type { Profile } from './devices.ts';
import { Pipe, PIPE_NAMES } from './pipes.ts';

/** The blocks of kernels whose vector cores have a cube core do their Matmul's work. */
export const ON_REQUEST: WeakSet<object> = new WeakSet();

/** Whether it is a cube core's access to global memory for such a request. */
const isRequested = ({ name, pipe, kind, agent }: Access): boolean =>
  !!ambient.core &&
  ON_REQUEST.has(ambient.core) &&
  /^(Iterate|GetTensorC)/.test(name) &&
  agent.label.startsWith('cube') &&
  pipe === (kind === 'read' ? Pipe.MTE2 : Pipe.FIX);

/** A kernel can put no flags into the work that it asks of the cube core. */
function requestFix({ name }: Access): string {
  const wait = name.endsWith('Batch') ? 'WaitIterateBatch' : name === 'IterateAll' ? 'WaitIterateAll' : 'GetTensorC';
  const own = `After an asynchronous ${name}, the vector core that asked must first wait, by ${wait}.`;
  return `Give each vector core its own share and scratch, from GetBlockIdx(), or put SyncAll between the two. ${own}`;
}

function crossCoreFix(hasCube: boolean, earlier: Access, later: Access): string {
  if (earlier.kind === 'write' && later.kind === 'write')
    return 'Give each core its own share, from GetBlockIdx(); to add into one place, use SetAtomicAdd.';
  const isCached = [earlier, later].some(({ kind, pipe }) => kind === 'write' && pipe === Pipe.S);
  const clean = isCached ? ', and DataCacheCleanAndInvalid straight after the SetValue' : '';
  if (hasCube) {
    const set = `CrossCoreSetFlag on PIPE_${PIPE_NAMES[earlier.pipe === Pipe.S ? Pipe.MTE3 : earlier.pipe]}`;
    return `Give each core its own share, or put ${set} after the first and CrossCoreWaitFlag before the second${clean}.`;
  }
  return `Give each core its own share, or put \`yield* SyncAll()\` between the two${clean}.`;
}

export function raceFix(profile: Profile, hasCube: boolean, earlier: Access, later: Access): string {
  const requested = [earlier, later].find(isRequested);
  if (requested) return requestFix(requested);
  if (earlier.agent !== later.agent) return crossCoreFix(hasCube, earlier, later);
  const [from, to] = [PIPE_NAMES[earlier.pipe], PIPE_NAMES[later.pipe]];
  const flags = profile.features.includes('flags')
    ? `SetFlag and WaitFlag with HardEvent.${from}_${to}`
    : 'PipeBarrier(PIPE_ALL)';
  const byHand = `${hasCube ? 'On a cube core, or with' : 'With'} autoSync off the compiler adds no synchronisation`;
  if (earlier.raw || later.raw) return `The compiler does not synchronise a raw pointer: put ${flags} between them.`;
  if (from === 'S' || to === 'S') return `${byHand}: put ${flags} between them.`;
  if (from === 'M' && to === 'M') return 'Small Mmads can overlap each other: put PipeBarrier(PIPE_M) between them.';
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
