// NumPy's .npy format, versions 1 to 3, as `numpy.lib.format` documents it.
import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { describe } from '../numeric/arguments.ts';
import { dataViewOf } from '../numeric/codec.ts';
import { BYTES, DTYPES, type DType } from '../numeric/dtype.ts';
import { formatShape } from '../numeric/format.ts';
import { roundUp } from '../numeric/partition.ts';
import { checkShape, checkTensorBytes } from '../numeric/shape.ts';
import { Tensor } from '../numeric/tensor.ts';
import { FormatError, startsWith, type Entry } from './file.ts';

export const NPY_MAGIC = '\x93NUMPY';

/** NumPy has no bfloat16, so its bits are written as uint16. */
const codeOf = (dtype: DType): string => (dtype === 'bfloat16' ? 'u2' : `${dtype[0]}${BYTES[dtype]}`);

const DTYPE_OF_CODE = new Map<string, DType>([
  ...DTYPES.filter((dtype) => dtype !== 'bfloat16').map((dtype) => [codeOf(dtype), dtype] as const),
  ['b1', 'uint8'],
]);

const REFUSED_KINDS: Record<string, [kind: string, fix: string]> = {
  O: ['object', 'Save numbers instead, as with np.stack(x) or x.astype(np.float32).'],
  c: ['complex', 'Save x.real and x.imag apart.'],
  f: ['extended float', 'Save x.astype(np.float64).'],
  V: ['void', "If these are bfloat16 values, load them with { dtype: 'bfloat16' }."],
  U: ['string', 'Only numbers can be loaded.'],
  S: ['string', 'Only numbers can be loaded.'],
  M: ['datetime', 'Save x.astype(np.int64).'],
  m: ['timedelta', 'Save x.astype(np.int64).'],
};

function headerOf(bytes: Uint8Array): { header: string; data: Uint8Array } {
  const truncated = (): FormatError =>
    new FormatError(`The file is truncated: it ends inside its header, after ${formatBytes(bytes.length)}.`);
  if (!startsWith(bytes, NPY_MAGIC.slice(0, bytes.length))) {
    throw new FormatError(
      'It does not begin as an .npy file does. If it holds raw values, as from tofile(), name it .bin and give load a dtype.',
    );
  }
  if (bytes.length < 12) throw truncated();
  const version = bytes[6];
  if (version < 1 || version > 3) throw new FormatError(`It has .npy version ${version}, and only 1 to 3 are known.`);
  const start = version === 1 ? 10 : 12;
  const length = version === 1 ? dataViewOf(bytes).getUint16(8, true) : dataViewOf(bytes).getUint32(8, true);
  if (length > LIMITS.npyHeaderBytes) {
    throw new LimitError(`Its header claims ${length} bytes, and the limit is ${formatBytes(LIMITS.npyHeaderBytes)}.`);
  }
  if (start + length > bytes.length) throw truncated();
  return {
    header: new TextDecoder().decode(bytes.subarray(start, start + length)),
    data: bytes.subarray(start + length),
  };
}

/** The header is a Python dict literal with three keys. */
function field(header: string, key: string, value: RegExp): string {
  const found = new RegExp(`['"]${key}['"]\\s*:\\s*(?:${value.source})`).exec(header);
  if (!found) throw new FormatError(`Its header is damaged: there is no valid '${key}' in ${describe(header.trim())}.`);
  return found[1];
}

function dtypeOf(descr: string, asked: DType | undefined): DType {
  if (descr.startsWith('[')) {
    throw new FormatError(`It has a structured dtype, ${descr.slice(0, 200)}. Save one field at a time, as x['name'].`);
  }
  const code = descr.replace(/^[<>|=]/, '');
  const dtype = asked && [codeOf(asked), `V${BYTES[asked]}`].includes(code) ? asked : DTYPE_OF_CODE.get(code);
  if (dtype) return dtype;
  const [kind, fix] = REFUSED_KINDS[code[0]] ?? ['unknown', 'The header is damaged.'];
  throw new FormatError(`It has the ${kind} dtype ${describe(descr)}. ${fix}`);
}

function swapped(data: Uint8Array, width: number): Uint8Array {
  const bytes = new Uint8Array(data.length);
  // Widths are powers of two, so flipping an index's low bits reverses each element.
  for (let at = 0; at < data.length; at++) bytes[at] = data[at ^ (width - 1)];
  return bytes;
}

type Layout = {
  dtype: DType;
  shape: number[];
  data: Uint8Array;
  bigEndian: boolean;
  fortran: boolean;
  notes: string[];
};

/** `asked` gives a type to untyped bytes, as NumPy saves the bfloat16 of ml_dtypes, and to the bits that `save` writes. */
export function npyEntry(name: string, bytes: Uint8Array, asked?: DType): Entry {
  const layout = (): Layout => {
    const { header, data } = headerOf(bytes);
    const descr = field(header, 'descr', /(\[.{0,400}\]|\[|['"][^'"]{0,40}['"])/).replace(/^['"]|['"]$/g, '');
    const dtype = dtypeOf(descr, asked);
    const lengths = field(header, 'shape', /\(([\d\sL,]{0,4000})\)/).replace(/,?\s*$/, '');
    // Python 2 wrote long integers as 3L.
    const axes = lengths === '' ? [] : lengths.split(',').map((length) => Number(/^\s*(\d+)L?\s*$/.exec(length)?.[1]));
    if (!axes.every(Number.isFinite)) throw new FormatError(`Its header is damaged: ${describe(lengths)} is no shape.`);
    const shape = checkShape(axes);
    const needed = checkTensorBytes(shape, dtype);
    // np.save may be called again on an open file, and np.load then gives the first array.
    const notes = startsWith(data.subarray(needed), NPY_MAGIC) ? ['Skipped the arrays after the first.'] : [];
    if (data.length !== needed && notes.length === 0) {
      throw new FormatError(
        `${dtype} ${formatShape(shape)} needs ${needed} bytes of data, but there are ${data.length}. ` +
          (data.length < needed
            ? 'The file is truncated: copy or save it again.'
            : 'The header does not belong to this data.'),
      );
    }
    const fortran = field(header, 'fortran_order', /(True|False)/) === 'True';
    return { dtype, shape, data: data.subarray(0, needed), bigEndian: descr.startsWith('>'), fortran, notes };
  };
  return {
    name,
    describe: layout,
    read() {
      const { dtype, shape, data, bigEndian, fortran, notes } = layout();
      const values = bigEndian ? swapped(data, BYTES[dtype]) : data.slice();
      const tensor = new Tensor(dtype, fortran ? shape.toReversed() : shape, values);
      return { tensor: fortran ? tensor.transpose() : tensor, notes };
    },
  };
}

export function writeNpy({ dtype, shape, bytes: data }: Tensor): Uint8Array {
  const descr = `${BYTES[dtype] === 1 ? '|' : '<'}${codeOf(dtype)}`;
  const dict = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(', ')}${shape.length === 1 ? ',' : ''}), }`;
  // The data starts at a multiple of 64 bytes.
  const start = roundUp(10 + dict.length + 1, 64);
  const bytes = new Uint8Array(start + data.length);
  bytes.set(Array.from(`${NPY_MAGIC}\x01\0\0\0${dict.padEnd(start - 11)}\n`, (character) => character.charCodeAt(0)));
  dataViewOf(bytes).setUint16(8, start - 10, true);
  bytes.set(data, start);
  return bytes;
}
