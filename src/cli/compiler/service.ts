// The compiler in Node. Import this only with `import()`: it then costs nothing until it is used, and is built into
// lib/chunks/, from where it finds its thread.
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import envPaths from 'env-paths';
import fingerprint from 'virtual:compiler-fingerprint';
import { BuildService, type CompilerThread } from '../../builder/service.ts';
import { diskStores } from './disk-store.ts';

const cache = resolve(process.env.KERNELSCOPE_CACHE || envPaths('kernelscope', { suffix: '' }).cache);

async function startThread(): Promise<CompilerThread> {
  // The program's own options, such as --input-type or a loader, are not for this thread.
  const worker = new Worker(join(fileURLToPath(import.meta.url), '../../compiler-worker.js'), {
    workerData: cache,
    execArgv: [],
  });
  // A message says that it is ready, or answers a request. `once` rejects with the thread's error.
  await once(worker, 'message');
  worker.unref();
  return {
    async build(request) {
      worker.ref();
      worker.postMessage(request);
      const [result] = await once(worker, 'message');
      worker.unref();
      return result;
    },
    end: () => void worker.terminate(),
  };
}

export const service: BuildService = new BuildService({
  fingerprint,
  modules: diskStores(cache, fingerprint).modules,
  startThread,
});
