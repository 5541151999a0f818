import type { Detail, DetailRequest, Display } from '../analysis/display.ts';
import type { Thrown } from '../analysis/schema/problems.ts';
import type { Workspace } from '../compiler/workspace.ts';
import { ambient } from '../machine/ambient.ts';
import { DeviceError } from '../machine/diagnostic.ts';
import { describe } from '../numeric/arguments.ts';
import type { Tensor } from '../numeric/tensor.ts';
import type { Control, ControlValue } from './control.ts';

/** Answers the page's later requests about one display, from data that stays with the run. */
export type DetailSource = (request: DetailRequest) => Detail;

export interface Progress {
  label: string;
  done: number;
  total: number;
  /** The display that is being made, as it stands. */
  draft?: Display;
}

/** Whatever is running the library: a notebook in the page or on the command line, or a program of the user's. */
export interface Host extends Workspace {
  /** False outside a notebook, where a display need not be built at all. */
  readonly showsDisplays: boolean;
  /** Adds a display to the current cell. It may take the display's transferable arrays away. */
  display(display: Display, detail?: DetailSource): void;
  progress(progress: Progress): void;
  /** Holds a notebook back before its next statement until `work` has settled, as if it had been awaited. */
  waitFor(work: Promise<unknown>): void;
  /** The words and the line for an error that the user's code has just thrown. */
  describeThrown(thrown: unknown): Thrown;
  /** Shows a control, whose `value` is its default, and gives the value that the reader chose. */
  control(control: Control): ControlValue;
  /** Hears what `load` skipped in a file, such as a header. */
  noteFile(name: string, notes: readonly string[]): void;
  /** Takes `bytes` as its own. Where `save` wrote them, they are `tensor` in the format of the name's ending. */
  saveFile(name: string, bytes: Uint8Array, tensor?: Tensor): void;
}

function noFiles(name: string): never {
  throw new Error(`There is nowhere to keep '${name}': files need a notebook, or the package running in Node.`);
}

export async function noCompiler(): Promise<never> {
  throw new Error('Compiling needs a notebook, or the package running in Node.');
}

let current: Host = {
  showsDisplays: false,
  display() {},
  progress() {},
  waitFor() {},
  describeThrown(thrown) {
    if (!(thrown instanceof Error))
      return { name: 'Thrown', message: typeof thrown === 'string' ? thrown : describe(thrown) };
    const fault = thrown instanceof DeviceError ? thrown.diagnostic : undefined;
    return { name: thrown.name, message: thrown.message, file: fault?.file, line: fault?.line, fault };
  },
  control: ({ value }) => value,
  findFile: noFiles,
  readFile: noFiles,
  listFiles: noFiles,
  noteFile() {},
  saveFile: noFiles,
  print: (stream, line) => console[stream === 'stdout' ? 'log' : 'error'](line),
  build: noCompiler,
};

export function host(): Host {
  return current;
}

/** Returns the function that puts the previous host back. */
export function installHost(next: Host): () => void {
  const [previous, { progress }] = [current, ambient];
  current = next;
  ambient.progress = (done, total) => current.progress({ label: 'Events that this launch has used', done, total });
  return () => {
    current = previous;
    ambient.progress = progress;
  };
}
