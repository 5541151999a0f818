import { dirname, resolve } from 'node:path';
import { normalise } from '../compiler/paths.ts';
import { chromeTrace } from '../formats/trace.ts';
import type { RunEvent } from '../notebook/output.ts';
import { answered } from '../notebook/unknown-names/answered.ts';
import { describe, listOf } from '../numeric/arguments.ts';
import { writeDataFile } from './disk.ts';
import { eventsOf, failureIn, resultsJson, type Failure, type Notice } from './results.ts';
import { sourceFinder } from './find-source.ts';
import { printable, TextReport } from './text.ts';
import { runInThread } from './thread.ts';
import { readNotebook, sizeOfArgument, UsageError, type NotebookOptions, type Pairs } from './usage.ts';

interface RunOptions extends NotebookOptions {
  json?: boolean;
  strict?: boolean;
  trace?: string;
  timeout?: number;
}

/** Controls are made by the notebook's code, so a misspelt label shows only when all of it has run. */
function checkLabels(set: Pairs, events: readonly RunEvent[]): void {
  const labels = eventsOf(events, 'control').map(({ control }) => control.label);
  const unknown = Object.keys(set).find((label) => !labels.includes(label));
  if (unknown === undefined || eventsOf(events, 'error').length > 0) return;
  const known = labels.length > 0 ? `It has ${listOf(labels.map(describe), 'and')}.` : 'It has none.';
  throw new UsageError(printable(`--set: the notebook has no control ${describe(unknown)}. ${known}`));
}

function writeTrace(path: string, events: readonly RunEvent[]): Failure[] {
  const runs = eventsOf(events, 'display').flatMap(({ display }) => (display.kind === 'timeline' ? display.runs : []));
  try {
    if (runs.length === 0)
      throw new Error('There is nothing to trace: the notebook showed no timeline. Call timeline(run).');
    writeDataFile(path, chromeTrace(runs));
    return [];
  } catch (error) {
    return [{ reason: 'trace', message: (error as Error).message }];
  }
}

export async function runCommand(notebook: string, options: RunOptions): Promise<void> {
  const { json, strict = false, trace, timeout, set = {}, file = {} } = options;
  const { source, controls, files: attached } = readNotebook(notebook);
  Object.values(file).forEach(sizeOfArgument);
  if (trace !== undefined && resolve(trace) === resolve(notebook))
    throw new UsageError('--trace names the notebook itself.');

  const text = new TextReport(notebook, source, sourceFinder(dirname(notebook), file, attached));
  const report = json ? undefined : text;
  const notices: Notice[] = [];
  const read = new Set<string>();
  const notify = (notice: Notice): void => {
    if (notices.some(({ file, message }) => file === notice.file && message === notice.message)) return;
    notices.push(notice);
    text.notice(notice);
  };
  const events: RunEvent[] = [];
  const job = { source, controls: { ...controls, ...set }, attached, folder: dirname(notebook), paths: file };
  for await (const sent of runInThread(job, timeout)) {
    const event = sent.type === 'error' ? await answered(sent) : sent;
    if (event.type === 'read') {
      read.add(event.name);
      if (event.notes.length > 0) notify({ file: event.name, message: event.notes.join(' '), line: event.line });
      continue;
    }
    if (event.type === 'control' && event.rejected) {
      if (Object.hasOwn(set, event.control.label)) throw new UsageError(printable(`--set: ${event.rejected}`));
      notify({ file: notebook, message: `${event.rejected} Its default is used.`, line: event.line });
    }
    if (event.type !== 'progress') events.push(event);
    report?.add(event);
  }
  checkLabels(set, events);
  const others = read.size > 0 ? ` It asked for ${listOf([...read].slice(0, 8).map(describe), 'and')}.` : '';
  for (const name of Object.keys(file).filter((name) => !read.has(normalise(name))))
    notify({
      file: name,
      message: `The notebook never read it, so --file ${name}=${file[name]} had no effect.${others}`,
    });

  const failures = events.flatMap((event) => failureIn(event, strict) ?? []);
  if (trace !== undefined) failures.push(...writeTrace(trace, events));
  if (report) report.finish(failures);
  else console.log(JSON.stringify(resultsJson(notebook, events, failures, notices), null, 2));
  process.exitCode = failures.length > 0 ? 1 : 0;
}
