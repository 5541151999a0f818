// Reading and writing data files. Each format has a reader of its own; this picks one and words its errors.
import { LimitError } from '../limits.ts';
import { describe, listOf, plural } from '../numeric/arguments.ts';
import { BYTES, type DType } from '../numeric/dtype.ts';
import { formatShape } from '../numeric/format.ts';
import { checkShape, sizeOf, type Shape } from '../numeric/shape.ts';
import { Tensor } from '../numeric/tensor.ts';
import { endingOf, formatOf, type Format } from './detect.ts';
import { AmbiguityError, FormatError, type Choice, type Contents, type Entry } from './file.ts';
import { npyEntry, writeNpy } from './npy.ts';
import { npzEntries } from './npz.ts';
import { isPrintout, readPrintout } from './printout.ts';
import { safetensorsEntries } from './safetensors.ts';
import { readTable } from './table.ts';
import { checkUnqualified, hexadecimalNotes, textOf } from './text.ts';
import { writeTable } from './write-table.ts';

const WRITERS = new Map<string, (tensor: Tensor) => Uint8Array>([
  ['.npy', writeNpy],
  ['.bin', (tensor) => tensor.bytes.slice()],
  ['.csv', (tensor) => writeTable(tensor, ',')],
  ['.tsv', (tensor) => writeTable(tensor, '\t')],
  ['.txt', (tensor) => writeTable(tensor, ' ')],
]);

function readText(bytes: Uint8Array, { dtype, shape }: ReadOptions): Contents {
  const { text, notes } = textOf(bytes);
  checkUnqualified(text);
  try {
    const contents = isPrintout(text) ? readPrintout(text, dtype) : readTable(text, dtype, shape);
    return { ...contents, notes: [...notes, ...contents.notes, ...hexadecimalNotes(text, dtype)] };
  } catch (error) {
    // An object that has no list, or lists of names and of objects, would be refused for the first key's quotes.
    if (
      error instanceof FormatError &&
      /^\s*(?:\[\s*\{\s*"|\{\s*"(?:[^[]*$|columns":|name":.*"index":|schema":))/.test(text)
    ) {
      throw new FormatError(
        "It is JSON whose values are under keys. Keep one list of numbers, as pandas' to_json(orient='values') writes.",
      );
    }
    throw error;
  }
}

function readRaw(bytes: Uint8Array, dtype?: DType): Tensor {
  if (!dtype)
    throw new FormatError("A raw file does not say what it holds. Give load a dtype, as in { dtype: 'float16' }.");
  if (bytes.length % BYTES[dtype] !== 0) {
    throw new FormatError(
      `Its ${bytes.length} bytes are no whole number of ${dtype} values, which take ${BYTES[dtype]} each. ` +
        'The dtype is wrong, or the file is truncated.',
    );
  }
  return new Tensor(dtype, [bytes.length / BYTES[dtype]], bytes.slice());
}

function entriesOf(format: Format, bytes: Uint8Array, options: ReadOptions = {}): Entry[] {
  const { dtype } = options;
  if (format === 'npy') return [npyEntry('', bytes, dtype)];
  if (format === 'npz') return npzEntries(bytes, dtype);
  if (format === 'safetensors') return safetensorsEntries(bytes);
  const { tensor, notes } = format === 'raw' ? { tensor: readRaw(bytes, dtype), notes: [] } : readText(bytes, options);
  return [
    {
      name: '',
      describe: () => ({ dtype: tensor.dtype, shape: tensor.shape, notes }),
      read: () => ({ tensor, notes }),
    },
  ];
}

/** Puts `place` before the message of whatever `read` refuses. */
function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (place && (error instanceof FormatError || error instanceof LimitError))
      error.message = `${place}: ${error.message}`;
    throw error;
  }
}

const placeOf = ({ name }: Entry): string => name && `tensor ${describe(name)}`;
const isArchive = (format: Format): boolean => format === 'npz' || format === 'safetensors';

function pick(entries: readonly Entry[], name: string | undefined): Entry {
  const entry = name === undefined && entries.length === 1 ? entries[0] : entries.find((other) => other.name === name);
  if (entry) return entry;
  if (entries.length === 0) throw new FormatError('It holds no tensors.');
  if (entries.length === 1 && entries[0].name === '')
    throw new FormatError('Its one tensor has no name. Leave the name out.');
  const names = [...entries.slice(0, 8).map((other) => describe(other.name)), ...(entries.length > 8 ? ['more'] : [])];
  const holds = `It holds ${plural(entries.length, 'tensor')}, ${listOf(names, 'and')}`;
  throw new FormatError(
    name === undefined ? `${holds}. Use loadAll, or give load a name.` : `${holds}, but no ${describe(name)}.`,
  );
}

function inShape(tensor: Tensor, shape: Shape): Tensor {
  const axes = typeof shape === 'number' ? [shape] : shape;
  const isOpen = Array.isArray(axes) && axes.includes(-1);
  if (!isOpen && sizeOf(checkShape(axes)) !== tensor.size) {
    throw new FormatError(
      `It holds ${plural(tensor.size, `${tensor.dtype} value`)}, but the shape ${formatShape(axes)} needs ${sizeOf(axes)}. ` +
        'The shape or the dtype is wrong, or the file is truncated.',
    );
  }
  return tensor.reshape(shape);
}

export interface ReadOptions {
  dtype?: DType;
  shape?: Shape;
  /** Which tensor of an .npz or .safetensors file. */
  name?: string;
}

/** `onNotes` hears what was skipped. */
export function readTensor(
  file: string,
  bytes: Uint8Array,
  options: ReadOptions = {},
  onNotes?: (notes: string[]) => void,
): Tensor {
  const { dtype, shape, name } = options;
  return within(file, () => {
    const entry = pick(entriesOf(formatOf(file, bytes, !!dtype), bytes, options), name);
    const { tensor, notes } = within(placeOf(entry), entry.read);
    onNotes?.(notes);
    if (dtype && dtype !== tensor.dtype) {
      const view = BYTES[dtype] === BYTES[tensor.dtype] ? `, or .view('${dtype}') to keep the bits` : '';
      throw new FormatError(
        `It holds ${tensor.dtype}, not ${dtype}. Leave dtype out, and use .astype('${dtype}') to convert the values${view}.`,
      );
    }
    return shape === undefined ? tensor : inShape(tensor, shape);
  });
}

export function readTensors(file: string, bytes: Uint8Array): Record<string, Tensor> {
  return within(file, () => {
    const format = formatOf(file, bytes, false);
    if (!isArchive(format))
      throw new FormatError('loadAll reads .npz and .safetensors files. Use load for a single tensor.');
    return Object.fromEntries(
      entriesOf(format, bytes).map((entry) => [entry.name, within(placeOf(entry), entry.read).tensor]),
    );
  });
}

export interface FileDescription {
  format: Format;
  /** None for a raw file, which does not say what it holds. */
  tensors: { name: string; dtype: DType; shape: readonly number[]; notes?: string[] }[];
  /** The readings of a text that has several. It then has no tensors. */
  choices?: readonly Choice[];
  /** The expression that reads the file in a notebook. For a raw file its dtype is a guess, to be edited. */
  call: string;
}

/** Throws what `load` or `loadAll` would, unless their options can mend it. */
export function describeFile(file: string, bytes: Uint8Array): FileDescription {
  return within(file, () => {
    const format = formatOf(file, bytes, true);
    const quoted = `'${JSON.stringify(file).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
    if (format === 'raw')
      return { format, tensors: [], call: `load(${quoted}, { dtype: '${bytes.length % 2 ? 'uint8' : 'float16'}' })` };
    const call = `${isArchive(format) ? 'loadAll' : 'load'}(${quoted})`;
    try {
      const tensors = entriesOf(format, bytes).map((entry) => {
        const { dtype, shape, notes } = within(placeOf(entry), entry.describe);
        return { name: entry.name, dtype, shape, ...(notes?.length && { notes }) };
      });
      return { format, tensors, call };
    } catch (error) {
      if (error instanceof AmbiguityError) return { format, tensors: [], choices: error.choices, call };
      throw error;
    }
  });
}

/** In the format of the name's ending. The bytes are new. */
export function writeTensor(file: string, tensor: Tensor): Uint8Array {
  const write = WRITERS.get(endingOf(file));
  if (!write)
    throw new FormatError(`Cannot save ${describe(file)}: its name must end in ${listOf([...WRITERS.keys()])}.`);
  return within(file, () => write(tensor));
}
