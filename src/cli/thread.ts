import { on } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import * as v from 'valibot';
import { formatProgress } from '../analysis/words.ts';
import type { ControlValues } from '../api/control.ts';
import type { PackedFile } from '../notebook/contents.ts';
import { type EventOf, runEventSchema, type RunEvent } from '../notebook/output.ts';
import type { ProgramJob } from './program.ts';
import { RunningLine } from './running-line.ts';
import type { Pairs } from './usage.ts';

export interface ThreadJob {
  source: string;
  controls: ControlValues;
  /** If present, it runs in the notebook's place. */
  program?: ProgramJob;
  /** The files that the notebook's own file holds. */
  attached: readonly PackedFile[];
  /** Where its files are: the notebook's folder, or a program's working directory. */
  folder: string;
  /** Files that lie elsewhere, by name. */
  paths: Pairs;
  /** The memory of a `RunningLine`. */
  line?: SharedArrayBuffer;
}

/** Sent when the notebook reads a file, and again with `notes` if `load` skipped a part of it. */
const fileEventSchema = v.object({
  type: v.literal('read'),
  name: v.string(),
  line: v.optional(v.number()),
  notes: v.array(v.string()),
});
/** Sent when a program's `main` has returned. */
const exitEventSchema = v.object({ type: v.literal('exit'), code: v.number() });
const threadEventSchema = v.variant('type', [runEventSchema, fileEventSchema, exitEventSchema]);
export type ExitEvent = v.InferOutput<typeof exitEventSchema>;
export type FileEvent = v.InferOutput<typeof fileEventSchema>;

function reasonForDeath(error: unknown, what: string): string {
  if (error instanceof v.ValiError)
    return "The notebook's results cannot be read. Has it changed JavaScript's built-in objects?";
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_WORKER_OUT_OF_MEMORY')
    return `The ${what} ran out of memory.`;
  return `The ${what} stopped before its end.`;
}

function timeoutError(running: RunningLine, what: string, seconds: number): Omit<EventOf<'error'>, 'type' | 'cell'> {
  const { file, line, isCompiling } = running.read();
  const after = `after --timeout ${seconds} s.`;
  const inSource = file === undefined ? '' : ' This is the last line that called the simulator.';
  const message = isCompiling
    ? `The source was still being compiled ${after} Allow more time.`
    : `The ${what} was still running ${after}${inSource} Look for a loop that never ends, or allow more time.`;
  return { name: 'TimeoutError', message, file, line };
}

/** A run's events, up to and including `end`, even when the thread dies. Leaving the loop early stops the notebook. */
export async function* runInThread(job: ThreadJob, seconds?: number): AsyncGenerator<RunEvent | FileEvent | ExitEvent> {
  const what = job.program ? 'program' : 'notebook';
  const running = seconds === undefined ? undefined : new RunningLine();
  // This file is built into lib/cli.js.
  const worker = new Worker(join(fileURLToPath(import.meta.url), '../cli-worker.js'), {
    workerData: { ...job, line: running?.memory },
    stdout: true,
  });
  // What a notebook writes past its own console must not end up inside the JSON.
  worker.stdout.pipe(process.stderr, { end: false });
  worker.once('exit', () => worker.emit('error', new Error('exit')));
  const messages = on(
    worker.on('error', () => {}),
    'message',
  );
  let timeout: ReturnType<typeof timeoutError> | undefined;
  const timer =
    running &&
    setTimeout(() => {
      timeout = timeoutError(running, what, seconds!);
      void worker.terminate();
    }, 1000 * seconds!);
  let cell = 0;
  /** What is being worked on, with the latest draft of its display. */
  let progress: EventOf<'progress'> | undefined;
  try {
    for await (const [message] of messages) {
      const event = v.parse(threadEventSchema, message);
      if (event.type === 'cell-start') cell = event.cell;
      if (event.type === 'progress') progress = { ...event, draft: event.draft ?? progress?.draft };
      if (event.type === 'display' || event.type === 'cell-end') progress = undefined;
      yield event;
      if (event.type === 'end') return;
    }
  } catch (error) {
    if (progress?.draft) yield { type: 'display', cell, id: 0, display: progress.draft };
    const { message, ...rest } = timeout ?? { name: 'Error', message: reasonForDeath(error, what) };
    const last = progress ? ` Its last progress was "${formatProgress(progress)}".` : '';
    yield { type: 'error', cell, ...rest, message: message + last };
    yield { type: 'end', ok: false };
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
}
