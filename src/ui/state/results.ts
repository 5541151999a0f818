import { create } from 'zustand';
import type { Display } from '../../analysis/display.ts';
import { type Cell, splitCells } from '../../notebook/cells.ts';
import type { EventOf, RunEvent } from '../../notebook/output.ts';
import { isSameNotebook, type Notebook } from './notebook.ts';
import {
  afterFailure,
  DRAFT,
  isOutput,
  kindOf,
  type Output,
  type OutputOf,
  withOutput,
  type ShownEvent,
} from './outputs.ts';
import { createPin, type Extent, followPins, type Pin } from './pins.ts';
import type { Interruption } from './run-life.ts';

export type RunState = 'idle' | 'running' | 'done' | 'error' | 'stopped';

export interface Results {
  state: RunState;
  /** The id of the latest run. */
  run: number;
  /** What the latest run was given, and whether the open notebook now differs from that. */
  notebook: Notebook;
  changed: boolean;
  interruption?: Interruption;
  /** How long the last whole run took on this computer. */
  milliseconds?: number;
  /** The source of the latest run that has reported its cells, and those cells. */
  source: string;
  cells: readonly Cell[];
  /** The first run of that source. The line numbers of earlier runs are about other text. */
  sourceSince: number;
  /** For each code cell, counted without the prose so that writing prose moves nothing. */
  outputs: readonly (readonly Output[])[];
  progress?: EventOf<'progress'> & { codeCell: number };
  /** They last until another notebook is opened. */
  pins: readonly Pin[];
  /** The place of the timeline that the user last turned to. The editor's gutter shows its cycles. */
  profiled?: string;
}

const fresh = (notebook: Notebook): Results => ({
  state: 'idle',
  run: 0,
  notebook,
  changed: false,
  source: notebook.source,
  cells: splitCells(notebook.source),
  sourceSince: 0,
  outputs: [],
  pins: [],
});

export const useResults = create<Results>(() => fresh({ source: '', controls: {}, files: [] }));

export function clearResults(notebook: Notebook, interruption?: Interruption): void {
  useResults.setState({ ...fresh(notebook), interruption }, true);
}

/** Call it with each change to the open notebook. */
export function noteChange(notebook: Notebook): void {
  const results = useResults.getState();
  const changed = !isSameNotebook(results.notebook, notebook);
  if (changed !== results.changed) useResults.setState({ changed });
}

/** An output is current only if the latest run made it, from the source, controls and files as they are now. */
export const firstCurrentRun = ({ run, changed }: Results): number => (changed ? Infinity : run);

const displaysIn = (outputs: Results['outputs']): OutputOf<'display'>[] => outputs.flat().filter(isOutput('display'));

/** Keeps a result to compare a display with. With undefined it lets that display's pin go. */
export function pinOn(output: OutputOf<'display'>, display: Display | undefined): void {
  useResults.setState(({ pins, outputs }) => {
    const others = pins.filter(({ on }) => on !== output);
    return { pins: display ? [...others, createPin(display, output, displaysIn(outputs))] : others };
  });
}

export function dropPin(pin: Pin): void {
  useResults.setState(({ pins }) => ({ pins: pins.filter((other) => other !== pin) }));
}

/** Small events are gathered for this long, so that a thousand log lines are not a thousand renders. */
const GATHER_MS = 40;

export interface Recorder {
  record(event: RunEvent): void;
  /** Shows what is left, for a run that will send no `end`. With no `interruption`, another run takes its place. */
  close(interruption?: Interruption): void;
}

/** Notes that a run has begun, and brings its events into the store. */
export function recordRun(run: number, notebook: Notebook): Recorder {
  useResults.setState({
    state: 'running',
    run,
    notebook,
    changed: false,
    interruption: undefined,
    progress: undefined,
  });
  const { source } = notebook;
  const started = performance.now();
  let outputs = [...useResults.getState().outputs];
  let changes: Partial<Results> = {};
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The index among code cells of each cell, or of the code cell before it. */
  let codeCells: number[] = [];
  const made = new Map<string, number>();
  const nextPlace = (kind: string): string => `${kind}:${made.set(kind, (made.get(kind) ?? 0) + 1).get(kind)}`;

  const flush = (extent: Extent = 'running'): void => {
    clearTimeout(timer);
    timer = undefined;
    const { pins } = useResults.getState();
    if (pins.length > 0) changes.pins = followPins(pins, displaysIn(outputs), run, extent);
    useResults.setState({ ...changes, outputs: [...outputs] });
    changes = {};
  };
  const end = (ending: Partial<Results>): void => {
    if (ending.state) outputs = outputs.map((cell) => afterFailure(cell, run));
    // A run that was stopped keeps its progress, which says what it was doing.
    Object.assign(changes, ending.interruption ? {} : { progress: undefined }, ending);
    flush(ending.state === 'done' ? 'whole' : 'cut short');
  };
  const close = (interruption?: Interruption): void =>
    end(interruption ? { state: interruption.cause === 'worker' ? 'error' : 'stopped', interruption } : {});
  const ofThisRun = (cell: readonly Output[] = []): readonly Output[] =>
    cell.every((output) => output.run === run) ? cell : cell.filter((output) => output.run === run);

  const add = (codeCell: number, event: ShownEvent, place: string): void => {
    outputs[codeCell] = withOutput(outputs[codeCell] ?? [], { run, notebook, event, place });
  };

  const record = (event: RunEvent): void => {
    if (event.type === 'cell-start') return;
    if (event.type === 'end') {
      if (event.ok) outputs = outputs.map((cell) => ofThisRun(cell));
      return end({ state: event.ok ? 'done' : 'error', milliseconds: performance.now() - started });
    }

    if (event.type === 'cells') {
      let count = 0;
      codeCells = event.cells.map(({ kind }) => Math.max(0, (kind === 'code' ? ++count : count) - 1));
      changes.cells = event.cells;
      if (source !== useResults.getState().source) Object.assign(changes, { source, sourceSince: run });
      while (outputs.length < Math.max(1, count)) outputs.push([]);
    } else {
      const codeCell = codeCells[event.cell] ?? 0;
      if (event.type === 'progress') {
        changes.progress = { ...event, codeCell };
        if (event.draft) add(codeCell, { type: 'display', cell: event.cell, id: DRAFT, display: event.draft }, 'draft');
      } else if (event.type === 'cell-end') outputs[codeCell] = ofThisRun(outputs[codeCell]);
      else add(codeCell, event, nextPlace(kindOf(event)));
      if (event.type === 'cell-end' || event.type === 'display') changes.progress = undefined;
    }
    // A display is drawn in the task that brought it, which keeps each task short.
    if (event.type === 'display') flush();
    else timer ??= setTimeout(() => flush(), GATHER_MS);
  };
  return { record, close };
}
