// Rows as operands and as views.
import { mark } from '../../../../machine/marks.ts';
import { rows, viewOf, widthOf, type Layout, type View } from '../../../../machine/view.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { chunkedRows } from '../../chunks.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import type { Placement } from './work.ts';

/** The floats in a 32-byte block, and in a repeat. */
export const BLOCK = 8;
export const REPEAT = 64;
/** The columns in a strip of the format NZ. */
export const STRIP = 16;

export const isHalf = (tensor: LocalTensor | undefined): boolean => tensor?.dtype === 'float16';

const rowsApart = (length: number, pitch: number, size: number): Layout | undefined =>
  length === pitch ? undefined : rows(length, pitch * size);

/** The first `length` elements of rows that start `pitch` elements apart. */
export const matrix =
  (length: number, pitch: number): Placement =>
  (first, count, size) => [first * pitch * size, count * length, rowsApart(length, pitch, size)];

/** The first `length` columns of a view whose rows have `width`. */
export function columnsOf(view: View, width: number, length: number): View {
  if (length === width) return view;
  const { memory, address, dtype, count, layout } = view;
  return viewOf(
    memory,
    address,
    dtype,
    (count / width) * length,
    rows(length, layout?.stride ?? width * widthOf(dtype)),
  );
}

/** `count` adjacent floats, `skip` floats after the start of `room`. */
export const floatsIn = ({ memory, address }: View, count: number, skip: number = 0): View =>
  viewOf(memory, address + skip * BYTES.float32, 'float32', count);

/** One row, read `times` over. */
export const repeated = ({ memory, address, dtype, count }: View, times: number): View =>
  viewOf(memory, address, dtype, count * times, rows(count, 0));

/** `count` rows of `length` floats, each of which reads one block again and again. The blocks are `stride` bytes apart. */
export function stretched(
  { memory, address }: View,
  count: number,
  length: number,
  stride: number = BLOCK_BYTES,
): View {
  return viewOf(memory, address, 'float32', count * length, chunkedRows(length, stride, BLOCK, 0));
}

/** `field` is where the call takes the length of a row without its padding. */
export function checkPitch(
  { block, name }: Caller,
  data: LocalTensor,
  count: number,
  pitch: number,
  field: string,
): void {
  const unit = BLOCK_BYTES / BYTES[data.dtype];
  if (count < 2 || pitch % unit === 0 || block.seat.unit !== 'vector') return;
  throw block.core.fault(
    'misaligned',
    `${name}'s rows of ${pitch} ${data.dtype} elements do not start on multiples of 32 bytes. Pad each to ` +
      `${roundUp(pitch, unit)} with DataCopyPad, and give the true length as ${field}.`,
  );
}

/** `rowCount` rows of `length` elements, among `paddedRows` of `pitch`. */
export interface PaddedRows {
  readonly paddedRows: number;
  readonly rowCount: number;
  readonly pitch: number;
  readonly length: number;
  readonly isNz?: boolean;
}

/** The vendor's code computes on the padding too, and leaves what comes of that in `dst`. */
export function markPadding({ block, name }: Caller, dst: LocalTensor, shape: PaddedRows): void {
  const { paddedRows, rowCount, pitch, length, isNz } = shape;
  if ((rowCount === paddedRows && length === pitch) || block.seat.unit !== 'vector') return;
  const { memory, address, dtype } = dst.view(block, name, 'dst', 0);
  const origin = {
    what: `the padding of ${name}'s dst`,
    site: block.core.site,
    fix: `${name} overwrites it: use only the rows and columns that hold data, or fill it after the call.`,
  };
  const width = isNz ? STRIP : pitch;
  for (let column = 0; column < pitch; column += width) {
    for (let row = 0; row < paddedRows; row++) {
      const at = column * paddedRows + row * width;
      const start = at + (row < rowCount ? Math.max(0, length - column) : 0);
      const count = Math.min(at + width, dst.GetSize()) - start;
      if (count > 0) mark(viewOf(memory, address + start * BYTES[dst.dtype], dtype, count), origin);
    }
  }
}
