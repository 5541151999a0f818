// The safetensors format: the header's length in 8 bytes, a JSON header, then the data, from which offsets count.
import * as v from 'valibot';
import { describe } from '../numeric/arguments.ts';
import { dataViewOf } from '../numeric/codec.ts';
import { BYTES, DTYPES, type DType } from '../numeric/dtype.ts';
import { formatShape } from '../numeric/format.ts';
import { checkShape, checkTensorBytes } from '../numeric/shape.ts';
import { Tensor } from '../numeric/tensor.ts';
import { checkEntryCount, FormatError, type Entry } from './file.ts';

/** The format's own bound. */
const MAX_HEADER_BYTES = 100_000_000;

const DTYPE_OF_CODE = new Map<string, DType>([
  ...DTYPES.map(
    (dtype) => [dtype === 'bfloat16' ? 'BF16' : `${dtype[0].toUpperCase()}${8 * BYTES[dtype]}`, dtype] as const,
  ),
  ['BOOL', 'uint8'],
]);

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const infoSchema = v.object({ dtype: v.string(), shape: v.array(count), data_offsets: v.strictTuple([count, count]) });
type Info = v.InferOutput<typeof infoSchema>;

export const looksLikeSafetensors = (bytes: Uint8Array): boolean =>
  bytes.length > 9 &&
  dataViewOf(bytes).getUint32(4) === 0 &&
  bytes[8] === 0x7b &&
  [0x22, 0x7d, 0x20, 0x0a].includes(bytes[9]);

function headerOf(bytes: Uint8Array): { infos: [string, Info][]; data: Uint8Array } {
  if (bytes.length < 10) throw new FormatError('The file is truncated: it ends inside its header.');
  const length = Number(dataViewOf(bytes).getBigUint64(0, true));
  if (length > MAX_HEADER_BYTES) {
    throw new FormatError(
      `It is no .safetensors file: its header would take ${length} bytes, past the format's limit of 100 MB.`,
    );
  }
  if (8 + length > bytes.length)
    throw new FormatError(`The file is truncated: it ends inside its header of ${length} bytes.`);
  let header: unknown;
  try {
    header = JSON.parse(new TextDecoder().decode(bytes.subarray(8, 8 + length)));
  } catch {
    // Refused below, with every other header that is no object.
  }
  if (typeof header !== 'object' || header === null || Array.isArray(header)) {
    throw new FormatError('Its header is not the JSON object that a .safetensors file begins with.');
  }
  const listed = Object.entries(header).filter(([name]) => name !== '__metadata__');
  checkEntryCount(listed.length);
  const infos = listed.map(([name, info]): [string, Info] => {
    if (v.is(infoSchema, info)) return [name, info];
    throw new FormatError(`Its header is damaged: ${describe(name)} needs a dtype, a shape and two data_offsets.`);
  });
  return { infos, data: bytes.subarray(8 + length) };
}

/** Overlapping tensors would let a small file claim any amount of memory. */
function checkApart(infos: readonly [string, Info][]): void {
  let previous = { name: '', end: 0 };
  for (const [name, info] of infos.toSorted((a, b) => a[1].data_offsets[0] - b[1].data_offsets[0])) {
    const [start, end] = info.data_offsets;
    if (end <= start) continue;
    if (start < previous.end)
      throw new FormatError(`Its header is damaged: ${describe(previous.name)} and ${describe(name)} overlap.`);
    previous = { name, end };
  }
}

export function safetensorsEntries(bytes: Uint8Array): Entry[] {
  const { infos, data } = headerOf(bytes);
  checkApart(infos);
  return infos.map(([name, { dtype: code, shape, data_offsets }]) => {
    const [start, end] = data_offsets;
    const layout = (): Pick<Tensor, 'dtype' | 'shape'> => {
      const dtype = DTYPE_OF_CODE.get(code);
      if (!dtype)
        throw new FormatError(`It has the dtype ${describe(code)}, which has no Tensor type. Save it as F16 or F32.`);
      const needed = checkTensorBytes(checkShape(shape), dtype);
      if (end - start !== needed) {
        throw new FormatError(
          `${dtype} ${formatShape(shape)} needs ${needed} bytes, but its data_offsets span ${end - start}.`,
        );
      }
      if (end > data.length) {
        throw new FormatError(`The file is truncated: the data should reach byte ${end}, but ends at ${data.length}.`);
      }
      return { dtype, shape };
    };
    return {
      name,
      describe: layout,
      read: () => ({ tensor: new Tensor(layout().dtype, shape, data.slice(start, end)), notes: [] }),
    };
  });
}
