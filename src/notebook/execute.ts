import type { Detail, DetailRequest } from '../analysis/display.ts';
import type { ControlValues } from '../api/control.ts';
import { type Host, installHost } from '../api/host.ts';
import { LIMITS } from '../limits.ts';
import { ambient } from '../machine/ambient.ts';
import { DeviceError } from '../machine/diagnostic.ts';
import { diagnosticOf } from '../machine/findings.ts';
import { lineOf, NO_SITE, positionOf, type Site } from '../machine/site.ts';
import { cellAt, splitCells, type Cell } from './cells.ts';
import { compile, type Notebook } from './compile.ts';
import { createConsole } from './console.ts';
import { failureOf } from './failure.ts';
import type { RunEvent } from './output.ts';
import { createWatch } from './probes.ts';
import { Session, type Files } from './session.ts';
import { trackTimers } from './timers.ts';

export type { Files };

export interface Job {
  source: string;
  controls?: ControlValues;
  files?: Files;
  /** Without it, a notebook that compiles source fails. */
  build?: Host['build'];
  /** Rejecting it fails the run with that reason. It is for errors outside the notebook's own flow, as in a timer. */
  stray?: Promise<never>;
}

export interface Execution {
  /** False after an error event. */
  ok: boolean;
  /** Answers a request about the display with this id. Throws if it has no such detail. */
  detail(id: number, request: DetailRequest): Detail;
}

type Emit = (event: RunEvent) => void;

// Taken before any notebook can replace it.
const now = performance.now.bind(performance);

/** Gives the function that starts and ends each code cell up to a line. Infinity ends the last. */
function cellStepper(cells: readonly Cell[], session: Session, emit: Emit): (line: number) => void {
  let next = 0;
  let started: number | undefined;
  const end = (): void => {
    if (started !== undefined) emit({ type: 'cell-end', cell: session.cell, milliseconds: now() - started });
    started = undefined;
  };
  return (line) => {
    for (; next < cells.length && cells[next].firstLine <= line; next++) {
      end();
      if (cells[next].kind !== 'code') continue;
      session.cell = next;
      emit({ type: 'cell-start', cell: next });
      started = now();
    }
    if (line === Infinity) end();
  };
}

async function run({ cells, run }: Notebook, session: Session, emit: Emit, stray?: Promise<never>): Promise<boolean> {
  const advanceTo = cellStepper(cells, session, emit);
  const watch = createWatch();
  let started = false;
  const statement = (site: Site): void => {
    started = true;
    const unstarted = watch.unstarted();
    if (unstarted) throw unstarted;
    advanceTo(site === NO_SITE ? Infinity : lineOf(site));
    ambient.site = site;
  };
  const timers = stray && trackTimers();
  const whole = async (): Promise<void> => {
    const console = createConsole((level, text) => session.log(level, text));
    await run({ probes: watch.probes, console, statement, unfinished: () => session.unfinished });
    await session.unfinished;
    const site = await timers?.drain();
    await session.unfinished;
    if (site !== undefined) {
      const message = `This timer would still be running ${LIMITS.timerSeconds} s after the notebook's last line, so what it does is not checked. Await it, or clear it.`;
      session.report(diagnosticOf({ code: 'unfinished-timer', site }, message));
    }
    statement(NO_SITE);
  };

  const uninstall = installHost(session);
  ambient.report = (diagnostic) => session.report(diagnostic);
  try {
    await new Promise((resolve, reject) => {
      stray?.catch(reject);
      whole().then(resolve, reject);
    });
    return true;
  } catch (thrown) {
    // A generator that stood in for a number, or a barrier that never ran, is the cause of whatever came after.
    const cause = watch.unstarted() ?? thrown;
    const failure = failureOf(cause, positionOf(watch.siteThatThrew(cause) ?? ambient.site));
    if (failure.fault && cause instanceof DeviceError) {
      for (const found of cause.diagnostics) if (found !== cause.diagnostic) session.report(found);
    }
    const cell = started ? session.cell : cellAt(cells, failure.line ?? 1);
    emit({ type: 'error', cell, ...failure });
    return false;
  } finally {
    uninstall();
    timers?.release();
    ambient.site = NO_SITE;
    ambient.core = ambient.report = undefined;
  }
}

/**
 * Runs a notebook from the top, and emits its events as they happen. A thread runs one notebook at a time, and should
 * not run a different one after one that it does not trust, since a notebook can change the thread's globals.
 */
export async function execute(
  { source, controls = {}, files = new Map(), build, stray }: Job,
  emit: Emit,
): Promise<Execution> {
  let over = false;
  // Timers may outlive the run.
  const emitWhileRunning: Emit = (event) => void (over || emit(event));
  const session = new Session(emitWhileRunning, controls, files, build);

  let notebook: Notebook | undefined;
  try {
    notebook = compile(source);
  } catch (error) {
    const cells = splitCells(source.length > LIMITS.sourceBytes ? '' : source);
    const failure = failureOf(error);
    emit({ type: 'cells', cells });
    emit({ type: 'error', cell: cellAt(cells, failure.line ?? 1), ...failure });
  }
  if (notebook) emit({ type: 'cells', cells: notebook.cells });
  const ok = notebook !== undefined && (await run(notebook, session, emitWhileRunning, stray));
  over = true;
  emit({ type: 'end', ok });

  return {
    ok,
    detail(id, request) {
      const source = session.details[id];
      if (!source) throw new RangeError(`Display ${id} has no detail to give.`);
      return source(request);
    },
  };
}
