// The cube's matrix layouts as values on the host: to draw, to look an element up in, and to pack a tensor into.
import { offsetAlong, PICTURES, type FractalAxis, type FractalsPicture } from '../../machine/picture.ts';
import { checkInteger, checkOptions, describe } from '../../numeric/arguments.ts';
import { zeros } from '../../numeric/create.ts';
import { BYTES, checkDType, type DType } from '../../numeric/dtype.ts';
import { formatShape } from '../../numeric/format.ts';
import { roundUp } from '../../numeric/partition.ts';
import { checkTensor, type Tensor } from '../../numeric/tensor.ts';
import { BLOCK_BYTES } from './cost.ts';

export interface FractalOptions {
  /**
   * The first letter is the order of the fractals, and the second the order inside one: Z goes along rows, and N down
   * columns. L1 and L0C hold NZ, L0A holds ZZ (NZ on the 950), and L0B holds ZN. ND is plain row-major.
   */
  format: 'NZ' | 'ZZ' | 'ZN' | 'ND';
  rows: number;
  columns: number;
  dtype: DType | 'int4';
  /** A fractal is 16 by this many elements. By default they fill 32 bytes. L0C's fractals have 16, whatever the type. */
  c0?: number;
  /** More padding than whole fractals need. For NZ in L1, this is `dstNzC0Stride`. */
  paddedRows?: number;
  /** For ND, this is the pitch of a row. */
  paddedColumns?: number;
}

/** Where each element of a matrix lies in memory. `show` draws it. */
export interface FractalLayout {
  /** The elements that it takes, padding included. */
  readonly size: number;
  readonly paddedRows: number;
  readonly paddedColumns: number;
  /** An element's distance from the start, in elements. */
  offsetOf(row: number, column: number): number;
  /** From [..., rows, columns] to [..., size] in this layout, padded with zeros. */
  pack(matrix: Tensor): Tensor;
  /** From a tensor in this layout, of any shape, to [rows, columns]; or to [n, rows, columns] if it holds n matrices. */
  unpack(packed: Tensor): Tensor;
}

const ORDERS = {
  NZ: 'The fractals follow each other down the columns (N), and inside one the elements go along the rows (Z).',
  ZZ: 'The fractals follow each other along the rows (Z), and inside one so do the elements (Z).',
  ZN: 'The fractals follow each other along the rows (Z), and inside one the elements go down the columns (N).',
  ND: 'There are no fractals: each row follows the one above it.',
};

const FRACTAL_BLOCKS = 16;
/** Keeps every offset an exact number. */
const MOST_LENGTH = 2 ** 24;

function extentOf(what: string, length: number, padded: number | undefined, unit: number): [number, number] {
  checkInteger(length, `fractalLayout's ${what.toLowerCase()}`, 1, MOST_LENGTH);
  if (padded === undefined) return [length, roundUp(length, unit)];
  if (checkInteger(padded, `fractalLayout's padded${what}`, length, MOST_LENGTH) % unit === 0) return [length, padded];
  throw new RangeError(
    `fractalLayout's padded${what} must be whole fractals, a multiple of ${unit}, but it is ${padded}.`,
  );
}

function pictureOf(options: FractalOptions): FractalsPicture {
  const { format, dtype } = options;
  if (!Object.hasOwn(ORDERS, format)) {
    throw new TypeError(`fractalLayout's format must be 'NZ', 'ZZ', 'ZN' or 'ND', but it is ${describe(format)}.`);
  }
  const elementBytes = dtype === 'int4' ? 0.5 : BYTES[checkDType(dtype)];
  const c0 = checkInteger(options.c0 ?? BLOCK_BYTES / elementBytes, "fractalLayout's c0", 1, 2 * BLOCK_BYTES);
  const units = format === 'ND' ? [1, 1] : format === 'ZN' ? [c0, FRACTAL_BLOCKS] : [FRACTAL_BLOCKS, c0];
  const [rows, paddedRows] = extentOf('Rows', options.rows, options.paddedRows, units[0]);
  const [columns, paddedColumns] = extentOf('Columns', options.columns, options.paddedColumns, units[1]);
  const [height, width] = format === 'ND' ? [paddedRows, paddedColumns] : units;
  const between = format[0] === 'N' ? [height * width, paddedRows * width] : [height * paddedColumns, height * width];
  const inside = format[1] === 'N' ? [1, height] : [width, 1];
  return {
    kind: 'fractals',
    format,
    dtype,
    elementBytes,
    order: ORDERS[format],
    rows: { length: rows, padded: paddedRows, fractal: height, fractalStep: between[0], step: inside[0] },
    columns: { length: columns, padded: paddedColumns, fractal: width, fractalStep: between[1], step: inside[1] },
  };
}

const offsetsAlong = (axis: FractalAxis): number[] =>
  Array.from({ length: axis.length }, (_, index) => offsetAlong(axis, index));

/** Copies the bytes of every element between `plain` matrices and `packed` ones, and so keeps NaNs as they are. */
function rearrange(picture: FractalsPicture, plain: Uint8Array, packed: Uint8Array, packs: boolean): void {
  const { rows, columns, elementBytes: width } = picture;
  const [down, across] = [offsetsAlong(rows), offsetsAlong(columns)];
  for (let start = 0, at = 0; at < plain.length; start += rows.padded * columns.padded) {
    for (const row of down) {
      for (const column of across) {
        const first = (start + row + column) * width;
        for (let byte = first; byte < first + width; byte++, at++) {
          if (packs) packed[byte] = plain[at];
          else plain[at] = packed[byte];
        }
      }
    }
  }
}

/**
 * One of the layouts in which the cube keeps a matrix, cut into fractals. `show` draws it, and `pack` makes the input of
 * a kernel that takes NZ.
 *
 * ```ts
 * show(fractalLayout({ format: 'NZ', rows: 40, columns: 56, dtype: 'float16' }));
 * ```
 */
export function fractalLayout(options: FractalOptions): FractalLayout {
  const known = ['format', 'rows', 'columns', 'dtype', 'c0', 'paddedRows', 'paddedColumns'] as const;
  checkOptions(options, "fractalLayout's options", [...known]);
  const picture = pictureOf(options);
  const { rows, columns, dtype } = picture;
  const size = rows.padded * columns.padded;
  const shape = [rows.length, columns.length];

  function checkData(tensor: Tensor, call: string): Tensor {
    if (dtype === 'int4') throw new TypeError(`No Tensor holds int4, so ${call} takes its bytes: use an int8 layout.`);
    if (checkTensor(tensor, `${call}'s argument`).dtype === dtype) return tensor;
    throw new TypeError(`This layout is of ${dtype}, but ${call} got ${tensor.dtype}. Use astype('${dtype}').`);
  }

  const layout: FractalLayout = {
    size,
    paddedRows: rows.padded,
    paddedColumns: columns.padded,
    offsetOf: (row, column) =>
      offsetAlong(rows, checkInteger(row, "offsetOf's row", 0, rows.padded - 1)) +
      offsetAlong(columns, checkInteger(column, "offsetOf's column", 0, columns.padded - 1)),
    pack(matrix) {
      if (String(checkData(matrix, 'pack').shape.slice(-2)) !== String(shape)) {
        throw new RangeError(`pack needs the shape [..., ${shape.join(', ')}], but got ${formatShape(matrix.shape)}.`);
      }
      const packed = zeros([...matrix.shape.slice(0, -2), size], matrix.dtype);
      rearrange(picture, matrix.bytes, packed.bytes, true);
      return packed;
    },
    unpack(packed) {
      const matrices = checkData(packed, 'unpack').size / size;
      if (!Number.isInteger(matrices)) {
        throw new RangeError(`unpack needs a multiple of ${size} elements, padding included, but got ${packed.size}.`);
      }
      const matrix = zeros(matrices === 1 ? shape : [matrices, ...shape], packed.dtype);
      rearrange(picture, matrix.bytes, packed.bytes, false);
      return matrix;
    },
  };
  return Object.assign(layout, { [PICTURES]: () => [picture] });
}
