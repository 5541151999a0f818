import type { BuildRequest, BuildResult } from './request.ts';

/** What compiled source needs of whatever is running the library. Names are as for `load`, with forward slashes. */
export interface Workspace {
  /** The bytes of a file, which nobody writes to afterwards. Undefined if there is none, or if it is a folder. */
  findFile(name: string): Uint8Array | undefined;
  /** Throws the error that says how to supply a file that is missing. */
  readFile(name: string): Uint8Array;
  /** The files in a folder and below it, by the names that `findFile` takes. None if there is no such folder. */
  listFiles(folder: string): string[];
  /** Takes `bytes` as its own. */
  saveFile(name: string, bytes: Uint8Array): void;
  /** A line that compiled code has printed, without its line feed. */
  print(stream: 'stdout' | 'stderr', line: string): void;
  /** Compiles, or finds the result of an equal request. It rejects only if the compiler cannot be had or is stopped. */
  build(request: BuildRequest): Promise<BuildResult>;
}
