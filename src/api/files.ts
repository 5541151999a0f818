import { readTensor, readTensors, writeTensor } from '../formats/index.ts';
import { checkOptions, describe } from '../numeric/arguments.ts';
import { checkDType, type DType } from '../numeric/dtype.ts';
import type { Shape } from '../numeric/shape.ts';
import { checkTensor, type Tensor } from '../numeric/tensor.ts';
import { host } from './host.ts';

function checkName(file: unknown, call: string): string {
  if (typeof file === 'string' && file !== '') return file;
  throw new TypeError(`${call} takes a file's name first, but got ${describe(file)}.`);
}

/**
 * Reads a file attached to the notebook (browser) or beside it (command line): .npy, raw .bin, CSV, TSV, or an array
 * as NumPy or PyTorch prints it.
 *
 * A raw file needs `dtype`. Text is float64 unless `dtype` or the printout says otherwise. `shape` reshapes the
 * result, and picks the reading of a text that has two. `name` picks one tensor of an .npz or .safetensors file.
 */
export function load(file: string, options: { dtype?: DType; shape?: Shape; name?: string } = {}): Tensor {
  checkName(file, 'load');
  if (checkOptions(options, "load's options", ['dtype', 'shape', 'name']).dtype !== undefined)
    checkDType(options.dtype);
  return readTensor(file, host().readFile(file), options, (notes) => host().noteFile(file, notes));
}

/** Every tensor of an .npz or .safetensors file, by name. */
export function loadAll(file: string): Record<string, Tensor> {
  return readTensors(checkName(file, 'loadAll'), host().readFile(file));
}

/**
 * Writes a tensor in the format of the name's ending: .npy, raw .bin, .csv, .tsv or .txt. In the browser it becomes a
 * download, and on the command line a file beside the notebook. An .npy file holds bfloat16 as its bits, in uint16.
 */
export function save(file: string, tensor: Tensor): void {
  host().saveFile(checkName(file, 'save'), writeTensor(file, checkTensor(tensor, "save's second argument")), tensor);
}
