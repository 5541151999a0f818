// What the page may ask of the worker. `workers/notebook.ts` answers.
import * as v from 'valibot';
import type { Detail, DetailRequest } from '../../analysis/display.ts';
import type { ReadOptions } from '../../formats/index.ts';
import { DTYPES } from '../../numeric/dtype.ts';
import type { AttachedFile, Notebook } from '../state/notebook.ts';

const shape = v.pipe(v.array(v.number()), v.readonly());

/** A `FileDescription` of `formats/index.ts`. */
export const FileSummary = v.object({
  format: v.picklist(['npy', 'npz', 'safetensors', 'raw', 'text']),
  tensors: v.array(
    v.object({ name: v.string(), dtype: v.picklist(DTYPES), shape, notes: v.optional(v.array(v.string())) }),
  ),
  choices: v.optional(v.pipe(v.array(v.object({ condition: v.string(), shape })), v.readonly())),
  call: v.string(),
});
export type FileSummary = v.InferOutput<typeof FileSummary>;

export interface WorkerApi {
  /** Uses the wait before a run to load what `needsOf` named, and to have the engine compile what every run needs. */
  prepare(needs: string[]): Promise<void>;
  /** Posts each RunEvent to `events`, and each BuildRequest with a port for its BuildResult or its error's message. */
  run(runId: number, notebook: Notebook, events: MessagePort): Promise<void>;
  /** For the latest run, or the one before it. */
  detail(runId: number, displayId: number, request: DetailRequest): Promise<Detail>;
  describeFile(file: AttachedFile): Promise<FileSummary>;
  /** The file's tensor, read as `load` would with `options`, in the format that `name` ends in. */
  convertFile(file: AttachedFile, name: string, options: ReadOptions): Promise<Uint8Array>;
}
