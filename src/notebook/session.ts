// The Host of one run: it turns what the library does into events, within the limits.
import { acceptedValues, acceptValue, type Control, type ControlValue, type ControlValues } from '../api/control.ts';
import type { Display } from '../analysis/display.ts';
import type { Thrown } from '../analysis/schema/problems.ts';
import { type DetailSource, type Host, noCompiler, type Progress } from '../api/host.ts';
import { isInFolder, normalise } from '../compiler/paths.ts';
import { LimitError, LIMITS } from '../limits.ts';
import { ambient } from '../machine/ambient.ts';
import { type Diagnostic } from '../machine/diagnostic.ts';
import { diagnosticOf } from '../machine/findings.ts';
import { atLine, NO_SITE, positionOf } from '../machine/site.ts';
import { describe } from '../numeric/arguments.ts';
import type { Tensor } from '../numeric/tensor.ts';
import { failureOf } from './failure.ts';
import { clip } from './inspect.ts';
import type { EventOf, RunEvent } from './output.ts';

/** Attached files by their normalised names. A Map will do; `get` may also read on demand, or throw a reason of its own. */
export interface Files {
  get(name: string): Uint8Array | undefined;
  has(name: string): boolean;
  /** It may leave out the names that are not in `folder` or below it. */
  keys(folder: string): Iterable<string>;
  /** Hears what `load` skipped in a file. The page has no need to, since it lists that beside each file. */
  note?(name: string, notes: readonly string[]): void;
}

export class Session implements Host {
  readonly showsDisplays = true;
  /** The cell that is running. */
  cell = 0;
  /** What the notebook must wait for before its next statement. */
  unfinished: Promise<void> | undefined;
  /** By display id. */
  readonly details: (DetailSource | undefined)[] = [];
  readonly build: Host['build'];
  readonly #emit: (event: RunEvent) => void;
  readonly #wanted: ControlValues;
  readonly #files: Files;
  readonly #controls = new Map<string, { definition: string; value: ControlValue }>();
  readonly #diagnostics = new Set<string>();
  readonly #leftOut = new Set<Diagnostic['severity']>();
  readonly #missing = new Set<string>();
  readonly #saved = new Map<string, Uint8Array>();
  #saves = 0;
  #logLines = 0;

  constructor(emit: (event: RunEvent) => void, wanted: ControlValues, files: Files, build: Host['build'] = noCompiler) {
    this.build = build;
    this.#emit = emit;
    this.#wanted = wanted;
    this.#files = files;
  }

  get #here(): { cell: number; line?: number } {
    return { cell: this.cell, ...atLine(ambient.site) };
  }

  display(display: Display, detail?: DetailSource): void {
    if (this.details.length === LIMITS.displays) {
      const fix = ambient.core
        ? 'A kernel shows one for each core and pass of a loop: put the call under an `if`.'
        : 'Put many runs in one, with tradeoff, timeline or sweep.';
      throw new LimitError(`A run shows at most ${LIMITS.displays} displays. ${fix}`);
    }
    this.#emit({ type: 'display', ...this.#here, id: this.details.push(detail) - 1, display });
  }

  progress(progress: Progress): void {
    this.#emit({ type: 'progress', cell: this.cell, ...progress });
  }

  waitFor(work: Promise<unknown>): void {
    const all = Promise.allSettled([this.unfinished, work]).then(() => {
      if (this.unfinished === all) this.unfinished = undefined;
    });
    this.unfinished = all;
  }

  describeThrown(thrown: unknown): Thrown {
    return failureOf(thrown, positionOf(ambient.site));
  }

  log(level: EventOf<'log'>['level'], text: () => string): void {
    if (ambient.isRerun) return;
    const count = ++this.#logLines;
    if (count <= LIMITS.consoleLines) this.#emit({ type: 'log', ...this.#here, level, text: text() });
    if (count !== LIMITS.consoleLines + 1) return;
    const notice = `Later console output is left out: the limit is ${LIMITS.consoleLines} lines in one run.`;
    this.#emit({ type: 'log', ...this.#here, level: 'warn', text: notice });
  }

  print(stream: 'stdout' | 'stderr', line: string): void {
    this.log(stream === 'stdout' ? 'log' : 'error', () => clip(line));
  }

  /** Several launches often find the same fault. It is shown once. */
  report(diagnostic: Diagnostic): void {
    const { code, severity, file, line, message } = diagnostic;
    const key = `${code} ${file} ${line} ${message}`;
    if (this.#diagnostics.has(key)) return;
    if (this.#diagnostics.size < LIMITS.diagnostics) {
      this.#diagnostics.add(key);
      this.#emit({ type: 'diagnostic', cell: this.cell, diagnostic: { ...diagnostic } });
    } else if (!this.#leftOut.has(severity)) {
      // The notice has the severity of what it hides, so that an error after many warnings still fails the run.
      this.#leftOut.add(severity);
      const notice = `Later ${severity}s are left out: the limit is ${LIMITS.diagnostics} distinct diagnostics in one run.`;
      const leftOut = diagnosticOf({ code: 'too-many-findings', site: NO_SITE }, notice);
      this.#emit({ type: 'diagnostic', cell: this.cell, diagnostic: { ...leftOut, severity } });
    }
  }

  control(control: Control): ControlValue {
    const { label } = control;
    const definition = JSON.stringify(control);
    const known = this.#controls.get(label);
    if (known?.definition === definition) return known.value;
    if (known) throw new Error(`Two different controls have the label ${describe(label)}. Give each its own.`);
    if (this.#controls.size === LIMITS.controls)
      throw new LimitError(`A run shows at most ${LIMITS.controls} controls.`);

    const wanted = Object.hasOwn(this.#wanted, label) ? this.#wanted[label] : control.value;
    const accepted = acceptValue(control, wanted);
    const value = accepted ?? control.value;
    this.#controls.set(label, { definition, value });
    const refusal = accepted === undefined && {
      rejected: `${label} takes ${acceptedValues(control)}, not ${describe(wanted)}.`,
    };
    this.#emit({ type: 'control', ...this.#here, control: { ...control, value } as Control, ...refusal });
    return value;
  }

  findFile(name: string): Uint8Array | undefined {
    const path = normalise(name);
    return this.#saved.has(path) || this.#files.has(path) ? this.readFile(name) : undefined;
  }

  listFiles(folder: string): string[] {
    const path = normalise(folder);
    const names = new Set([...this.#files.keys(path), ...this.#saved.keys()]);
    return [...names].filter((name) => isInFolder(name, path)).sort();
  }

  readFile(name: string): Uint8Array {
    const path = normalise(name);
    const bytes = this.#saved.get(path) ?? this.#files.get(path);
    if (bytes) return bytes;
    if (this.#missing.size < LIMITS.diagnostics && !this.#missing.has(name)) {
      this.#missing.add(name);
      this.#emit({ type: 'missing-file', cell: this.cell, name });
    }
    throw new Error(`The notebook needs the file '${name}', which is not attached.`);
  }

  noteFile(name: string, notes: readonly string[]): void {
    if (notes.length > 0) this.#files.note?.(name, notes);
  }

  saveFile(name: string, bytes: Uint8Array, saved?: Tensor): void {
    if (++this.#saves > LIMITS.savedFiles) throw new LimitError(`A run saves at most ${LIMITS.savedFiles} files.`);
    // A later `load` finds the file in the page too, as it does on a disk.
    this.#saved.set(normalise(name), bytes);
    const tensor = saved && { dtype: saved.dtype, shape: [...saved.shape] };
    this.#emit({ type: 'saved', cell: this.cell, name, bytes: bytes.slice(), tensor });
  }
}
