// Runs the open notebook: it feeds the state machine of `run-life.ts`, and carries out its effects with workers.
import { Detail, type DetailRequest } from '../../analysis/display.ts';
import type { BuildResult } from '../../compiler/request.ts';
import { samplesFor } from '../../examples/samples.ts';
import type { RunEvent } from '../../notebook/output.ts';
import { prepareWorker, takeWorker } from '../sandbox/pool.ts';
import type { SandboxWorker } from '../sandbox/worker.ts';
import { followEditedDefault } from './controls.ts';
import { type Notebook, useNotebook } from './notebook.ts';
import { messageOf } from './notices.ts';
import { clearResults, noteChange, type Recorder, recordRun, useResults } from './results.ts';
import { type Effect, type Input, NEVER_RUN, type RunLife, step, wakeTime } from './run-life.ts';
import { settle } from './settled.ts';

/** The next worker starts this long after a run, so that it does not compete with drawing the results. */
const PAINT_MS = 60;
/** For this long after a run the next worker is still warming up, so a moved control is better served by the last. */
const HURRY_MS = 800;
/** How long the first run may keep the editor from being downloaded: in all, and after its first display. */
const SETTLE_MS = { run: 5000, display: 1000 };

/** Where the playground and an embed differ. */
export interface RunPolicy {
  runsOnEdit(): boolean;
  /** Whether the notebook that was just opened may run by itself. */
  runsOnOpen(): boolean;
  /** Whether to hold a worker ready for the next run. */
  keepsSpare(): boolean;
  /** A guest's compiler uses no storage, and is downloaded only once the reader agrees. */
  isGuest?: boolean;
  onRun?(source: string, ended: boolean): void;
}

interface Run {
  notebook: Notebook;
  recorder: Recorder;
  /** Absent while it is being started. */
  worker?: SandboxWorker;
}

let policy: RunPolicy;
/** Loaded by the first run that compiles. */
let compiler: typeof import('../compiler/requests.ts') | undefined;
let life: RunLife = NEVER_RUN;
let alarm: ReturnType<typeof setTimeout> | undefined;
/** The latest run, if it has ended and left its worker as it found it. */
let tidyRun: { id: number; endedAt: number } | undefined;
/** By id: the running one, and those whose workers answer for displays on the page. */
const runs = new Map<number, Run>();

function send(input: Input): void {
  const next = step(life, input, performance.now());
  life = next.life;
  clearTimeout(alarm);
  const wait = Math.ceil(wakeTime(life) - performance.now());
  if (wait < Infinity) alarm = setTimeout(() => send({ type: 'tick' }), wait);
  next.effects.forEach(perform);
}

function perform(effect: Effect): void {
  if (effect.type === 'clear') {
    clearResults(useNotebook.getState(), effect.interruption);
    releaseWorkers();
    if (effect.interruption) settle();
  } else if (effect.type === 'start') {
    const { id, opening } = effect;
    const notebook = useNotebook.getState();
    const started = { notebook, recorder: recordRun(id, notebook), worker: workerToGoOnIn(notebook) };
    tidyRun = undefined;
    runs.set(id, started);
    // A reload while the page is still fetching and starting its first worker says nothing about the notebook.
    if (!opening) policy.onRun?.(notebook.source, false);
    execute(id, started).catch((error: unknown) => send({ type: 'lost', id, message: messageOf(error) }));
  } else {
    const { notebook, recorder, worker } = runs.get(effect.id)!;
    const interruption = effect.type === 'abort' ? effect.interruption : undefined;
    if (effect.type === 'abort') {
      worker?.end();
      recorder.close(interruption);
    }
    policy.onRun?.(notebook.source, !interruption);
    releaseWorkers();
    settle();
    setTimeout(holdSpare, PAINT_MS);
  }
}

/** A new worker takes several times as long over a run, so it could not follow a slider that is being dragged. */
function workerToGoOnIn({ source, controls, files }: Notebook): SandboxWorker | undefined {
  const last = tidyRun && performance.now() - tidyRun.endedAt < HURRY_MS ? runs.get(tidyRun.id) : undefined;
  if (!last || last.worker?.ended) return undefined;
  const before = last.notebook;
  return before.source === source && before.files === files && before.controls !== controls ? last.worker : undefined;
}

async function build(id: number, request: unknown, ended: AbortSignal): Promise<BuildResult> {
  compiler ??= await import('../compiler/requests.ts').catch(() => {
    throw new Error('The compiler could not be downloaded. Check the connection, and reload the page.');
  });
  const onWait = (isWaiting: boolean): void => {
    if (life.phase !== 'running' || life.id !== id) return;
    send({ type: isWaiting ? 'compiling' : 'started', id });
    // A reload while the run waits for the compiler is no sign of an endless loop.
    policy.onRun?.(runs.get(id)!.notebook.source, isWaiting);
  };
  return compiler.buildFor({ ended, isGuest: !!policy.isGuest, onWait }, request);
}

async function execute(id: number, started: Run): Promise<void> {
  const { source, controls, files } = started.notebook;
  const samples = await samplesFor(source, files);
  const worker = started.worker ?? (await takeWorker(source));
  if (!runs.has(id)) return worker.end();
  started.worker = worker;
  send({ type: 'started', id });
  settle(SETTLE_MS.run);

  const onEvent = (event: RunEvent): void => {
    if (event.type === 'display') settle(SETTLE_MS.display);
    if (event.type === 'cells') policy.onRun?.(source, false);
    if (event.type === 'control') followEditedDefault(event.control, started.notebook);
    // Following a default changes a control, which can put another run in this one's place.
    if (worker.ended) return;
    started.recorder.record(event);
    if (event.type !== 'end') return;
    if (event.leftNothing) tidyRun = { id, endedAt: performance.now() };
    // A run that follows at once starts in this same task, so the page goes on saying that it is running.
    send({ type: 'ended', id });
  };
  const notebook = { source, controls, files: [...files, ...samples] };
  await worker.run(id, notebook, onEvent, (request, ended) => build(id, request, ended));
}

/**
 * Keeps the newest two that have a display on the page, since a run that failed halfway leaves those of the one before.
 * It also keeps one that the next run may go on in.
 */
function releaseWorkers(): void {
  const displays = useResults
    .getState()
    .outputs.flat()
    .filter(({ event }) => event.type === 'display');
  const kept = [...runs.keys()].filter((id) => displays.some((output) => output.run === id)).slice(-2);
  if (tidyRun) kept.push(tidyRun.id);
  const needed = kept.map((id) => runs.get(id)?.worker);
  for (const [id, { worker }] of runs) {
    if (kept.includes(id) && !worker?.ended) continue;
    if (!needed.includes(worker)) worker?.end();
    runs.delete(id);
  }
}

/** Starts the next run's worker, unless that would compete with a run. */
export function holdSpare(): void {
  if (life.phase !== 'running' && policy.keepsSpare()) prepareWorker(useNotebook.getState().source);
}

/** Runs the notebook from the top, now. */
export function run({ limited = true }: { limited?: boolean } = {}): void {
  send({ type: 'run', limited });
}

export function stop(): void {
  send({ type: 'stop' });
  compiler?.stopCompiler();
}

/** Asks the worker that made a display. */
export async function requestDetail(runId: number, displayId: number, request: DetailRequest): Promise<Detail> {
  const worker = runs.get(runId)?.worker;
  if (!worker) throw new Error('This result is from a run that has ended. Run the notebook again.');
  return worker.ask(Detail, (remote) => remote.detail(runId, displayId, request));
}

/** Runs each notebook that is opened, and again when it changes. */
export function startRunner(given: RunPolicy): void {
  policy = given;
  useNotebook.subscribe((now, before) => {
    if (now.opening !== before.opening) return send({ type: 'opened', mayRun: policy.runsOnOpen() });
    noteChange(now);
    const isTyped = now.sourceEdits !== before.sourceEdits;
    if (now.controls !== before.controls || (now.files !== before.files && !isTyped)) send({ type: 'adjusted' });
    else if ((now.source !== before.source || isTyped) && policy.runsOnEdit()) send({ type: 'edited' });
    holdSpare();
  });
}
