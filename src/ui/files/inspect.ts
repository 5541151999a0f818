// Reading a file may take seconds, so it happens in a worker.
import type { Remote } from 'comlink';
import * as v from 'valibot';
import type { ReadOptions } from '../../formats/index.ts';
import { startWorker } from '../sandbox/pool.ts';
import { FileSummary, type WorkerApi } from '../sandbox/protocol.ts';
import { FORMATS } from '../sandbox/worker-code.ts';
import type { AttachedFile } from '../state/notebook.ts';

/** One job at a time, so that dropping a hundred files does not start a hundred workers. */
let queue: Promise<unknown> = Promise.resolve();

function inWorker<Schema extends v.GenericSchema>(
  schema: Schema,
  call: (remote: Remote<WorkerApi>) => Promise<unknown>,
): Promise<v.InferOutput<Schema>> {
  const job = queue.then(async () => {
    const worker = await startWorker([FORMATS]);
    return worker.ask(schema, call).finally(() => worker.end());
  });
  queue = job.catch(() => {});
  return job;
}

const summaries = new WeakMap<AttachedFile, Promise<FileSummary>>();

export function describeFile(file: AttachedFile): Promise<FileSummary> {
  if (!summaries.has(file))
    summaries.set(
      file,
      inWorker(FileSummary, (remote) => remote.describeFile(file)),
    );
  return summaries.get(file)!;
}

export function convertFile(file: AttachedFile, name: string, options: ReadOptions): Promise<Uint8Array> {
  return inWorker(v.instance(Uint8Array), (remote) => remote.convertFile(file, name, options));
}
