// The page's side of `workers/compiler.ts`.
import { wrap } from 'comlink';
import type { Packed } from '../../builder/packed.ts';
import type { CompilerThread } from '../../builder/service.ts';
import type { BuildRequest, BuildResult } from '../../compiler/request.ts';
import { messageOf } from '../state/notices.ts';

export interface CompilerApi {
  /** With `usesStorage`, precompiled headers are kept for the next visit. */
  load(parts: Packed<Blob>, usesStorage: boolean): Promise<void>;
  build(request: BuildRequest): Promise<BuildResult>;
}

export async function startThread(
  parts: Packed<Blob>,
  usesStorage: boolean,
  stopped: AbortSignal,
): Promise<CompilerThread> {
  stopped.throwIfAborted();
  const worker = new Worker(new URL('../../../workers/compiler.ts', import.meta.url), { type: 'module' });
  const remote = wrap<CompilerApi>(worker);
  // Comlink's calls never settle once their worker is gone.
  let fail: (reason: Error) => void;
  const whileAlive = <Value>(call: Promise<Value>): Promise<Value> =>
    new Promise((resolve, reject) => call.then(resolve, (fail = reject)));
  worker.onerror = (event) => {
    event.preventDefault();
    fail(new Error(event.message || 'its script could not be downloaded'));
  };

  const onStop = (): void => fail(stopped.reason);
  stopped.addEventListener('abort', onStop);
  try {
    await whileAlive(remote.load(parts, usesStorage));
  } catch (error) {
    worker.terminate();
    throw new Error(`The C++ compiler could not start (${messageOf(error)}). Press Run to try again.`, {
      cause: error,
    });
  } finally {
    stopped.removeEventListener('abort', onStop);
  }
  return { build: (request) => whileAlive<BuildResult>(remote.build(request)), end: () => worker.terminate() };
}
