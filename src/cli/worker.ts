// The thread that a notebook or a program runs in.
// Whatever the notebook does to its globals or its memory, the report is still written.
import { resolve } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import type { Host } from '../api/host.ts';
import { ambient } from '../machine/ambient.ts';
import { atLine } from '../machine/site.ts';
import { execute } from '../notebook/execute.ts';
import { eventTransferables, type RunEvent } from '../notebook/output.ts';
import { build as compile } from './compiler/build.ts';
import { writeDataFile } from './disk.ts';
import { notebookFiles } from './notebook-files.ts';
import { RunningLine } from './running-line.ts';
import type { ExitEvent, FileEvent, ThreadJob } from './thread.ts';

const job = workerData as ThreadJob;
const { source, controls, program, folder, line } = job;

const running = line && new RunningLine(line);
running?.follow();
const build: Host['build'] = running ? (request) => running.whileCompiling(compile(request)) : compile;

const strayErrors = (): Promise<never> =>
  new Promise((_, reject) => {
    process.on('uncaughtException', reject).on('unhandledRejection', reject);
    process.on('beforeExit', () => reject(new Error('The notebook awaits a promise that nothing will ever settle.')));
  });

function note(name: string, notes: readonly string[]): void {
  parentPort!.postMessage({ type: 'read', name, notes: [...notes], ...atLine(ambient.site) } satisfies FileEvent);
}

function emit(event: RunEvent | ExitEvent): void {
  // Written here, so that a failure is an error on the line that saved.
  if (event.type === 'saved') writeDataFile(resolve(folder, event.name), event.bytes);
  parentPort!.postMessage(event, event.type === 'exit' ? [] : eventTransferables(event));
}

const files = notebookFiles(job, note);
if (program) void import('./program.ts').then(({ executeProgram }) => executeProgram(program, files, build, emit));
else void execute({ source, controls, files, build, stray: strayErrors() }, emit);
