import { dirname, resolve } from 'node:path';
import { normalise } from '../compiler/paths.ts';
import { chromeTrace } from '../formats/trace.ts';
import type { Contents } from '../notebook/contents.ts';
import type { RunEvent } from '../notebook/output.ts';
import { answered } from '../notebook/unknown-names/answered.ts';
import { describe, listOf } from '../numeric/arguments.ts';
import { writeDataFile } from './disk.ts';
import { programOf, type ProgramOptions } from './program-usage.ts';
import { ProgressLine } from './progress-line.ts';
import { eventsOf, failureIn, resultsJson, type Failure, type Notice } from './results.ts';
import { sourceFinder } from './find-source.ts';
import { printable, TextReport } from './text.ts';
import { runInThread } from './thread.ts';
import { readNotebook, sizeOfArgument, UsageError, type NotebookOptions, type Pairs } from './usage.ts';

interface RunOptions extends NotebookOptions, ProgramOptions {
  json?: boolean;
  strict?: boolean;
  trace?: string;
  timeout?: number;
}

const NO_NOTEBOOK: Contents = { source: '', controls: {}, files: [] };

/** Controls are made by the notebook's code, so a misspelt label shows only when all of it has run. */
function checkLabels(set: Pairs, events: readonly RunEvent[]): void {
  const labels = eventsOf(events, 'control').map(({ control }) => control.label);
  const unknown = Object.keys(set).find((label) => !labels.includes(label));
  if (unknown === undefined || eventsOf(events, 'error').length > 0) return;
  const known = labels.length > 0 ? `It has ${listOf(labels.map(describe), 'and')}.` : 'It has none.';
  throw new UsageError(printable(`--set: the notebook has no control ${describe(unknown)}. ${known}`));
}

function writeTrace(path: string, events: readonly RunEvent[], isProgram: boolean): Failure[] {
  const runs = eventsOf(events, 'display').flatMap(({ display }) => (display.kind === 'timeline' ? display.runs : []));
  try {
    const reason = isProgram
      ? 'the program launched no kernel, or never ended.'
      : 'the notebook showed no timeline. Call timeline(run).';
    if (runs.length === 0) throw new Error(`There is nothing to trace: ${reason}`);
    writeDataFile(path, chromeTrace(runs));
    return [];
  } catch (error) {
    return [{ reason: 'trace', message: (error as Error).message }];
  }
}

/** `paths` is one notebook, or a program's source files. `args` go to its `main`. */
export async function runCommand(
  paths: readonly string[],
  args: readonly string[],
  options: RunOptions,
): Promise<void> {
  const { json, strict = false, trace, timeout, set = {}, file = {} } = options;
  const program = programOf(paths, args, options);
  const [notebook] = program?.files ?? paths;
  const what = program ? 'program' : 'notebook';
  const { source, controls, files: attached } = program ? NO_NOTEBOOK : readNotebook(notebook);
  const folder = program ? '.' : dirname(notebook);
  Object.values(file).forEach(sizeOfArgument);
  if (trace !== undefined && paths.some((path) => resolve(trace) === resolve(path)))
    throw new UsageError(`--trace names the ${what} itself.`);

  const text = new TextReport(notebook, source, sourceFinder(folder, file, attached), program && process.stderr);
  const report = json ? undefined : text;
  const notices: Notice[] = [];
  const read = new Set<string>();
  const notify = (notice: Notice): void => {
    if (notices.some(({ file, message }) => file === notice.file && message === notice.message)) return;
    notices.push(notice);
    text.notice(notice);
  };
  const events: RunEvent[] = [];
  const job = { source, controls: { ...controls, ...set }, program, attached, folder, paths: file };
  const exits: Failure[] = [];
  const traced: RunEvent[] = [];
  const progress = new ProgressLine(process.stderr);
  for await (const sent of runInThread(job, timeout)) {
    if (sent.type === 'progress') {
      progress.show(sent);
      continue;
    }
    progress.erase();
    const event = sent.type === 'error' ? await answered(sent) : sent;
    if (event.type === 'read') {
      read.add(event.name);
      if (event.notes.length > 0) notify({ file: event.name, message: event.notes.join(' '), line: event.line });
      continue;
    }
    if (event.type === 'exit') {
      if (event.code !== 0) exits.push({ reason: 'exit', message: `The program exited with code ${event.code}.` });
      continue;
    }
    // A program's one display is its timeline, which is only for the trace.
    if (event.type === 'display') traced.push(event);
    if (program && event.type === 'display') continue;
    if (program && report && event.type === 'log') {
      (event.level === 'log' ? process.stdout : process.stderr).write(`${event.text}\n`);
      continue;
    }
    if (event.type === 'control' && event.rejected) {
      if (Object.hasOwn(set, event.control.label)) throw new UsageError(printable(`--set: ${event.rejected}`));
      notify({ file: notebook, message: `${event.rejected} Its default is used.`, line: event.line });
    }
    events.push(event);
    report?.add(event);
  }
  checkLabels(set, events);
  const others = read.size > 0 ? ` It asked for ${listOf([...read].slice(0, 8).map(describe), 'and')}.` : '';
  for (const name of Object.keys(file).filter((name) => !read.has(normalise(name))))
    notify({
      file: name,
      message: `The ${what} never read it, so --file ${name}=${file[name]} had no effect.${others}`,
    });

  const failures = [...events.flatMap((event) => failureIn(event, strict) ?? []), ...exits];
  if (trace !== undefined) failures.push(...writeTrace(trace, traced, !!program));
  if (report) report.finish(failures);
  else console.log(JSON.stringify(resultsJson(notebook, events, failures, notices), null, 2));
  process.exitCode = failures.length > 0 ? 1 : 0;
}
