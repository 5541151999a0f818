// The thread that a notebook runs in. Whatever the notebook does to its globals or its memory, the report is still written.
import { resolve } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { ambient } from '../machine/ambient.ts';
import { atLine, lineOf, type Site } from '../machine/site.ts';
import { execute } from '../notebook/execute.ts';
import { eventTransferables, type RunEvent } from '../notebook/output.ts';
import { writeDataFile } from './disk.ts';
import { notebookFiles } from './notebook-files.ts';
import type { FileEvent, ThreadJob } from './thread.ts';

const job = workerData as ThreadJob;
const { source, controls, folder, line } = job;

// The main thread can read the line even while this one is stuck in a loop.
if (line) {
  let current = ambient.site;
  const set = (site: Site): void => void (line[0] = lineOf((current = site)));
  Object.defineProperty(ambient, 'site', { get: () => current, set });
}

const stray = new Promise<never>((_, reject) => {
  process.on('uncaughtException', reject).on('unhandledRejection', reject);
  process.on('beforeExit', () => reject(new Error('The notebook awaits a promise that nothing will ever settle.')));
});

function note(name: string, notes: readonly string[]): void {
  parentPort!.postMessage({ type: 'read', name, notes: [...notes], ...atLine(ambient.site) } satisfies FileEvent);
}

function emit(event: RunEvent): void {
  // Written here, so that a failure is an error on the line that saved.
  if (event.type === 'saved') writeDataFile(resolve(folder, event.name), event.bytes);
  parentPort!.postMessage(event, eventTransferables(event));
}

void execute({ source, controls, files: notebookFiles(job, note), stray }, emit);
