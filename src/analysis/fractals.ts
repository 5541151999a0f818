// A fractal layout in words, for the page and the command line alike.
import { offsetAlong, type FractalAxis, type FractalsPicture } from '../machine/picture.ts';
import { table } from './text-table.ts';
import { counted, formatCount } from './words.ts';

export const fractalsAlong = ({ padded, fractal }: FractalAxis): number => Math.ceil(padded / fractal);

export const isPlain = ({ format }: FractalsPicture): boolean => format === 'ND';

export function offsetAt({ rows, columns }: FractalsPicture, row: number, column: number): number {
  return offsetAlong(rows, row) + offsetAlong(columns, column);
}

/** The place in memory of the fractal that holds an element, counted in fractals. */
export function fractalAt(picture: FractalsPicture, row: number, column: number): number {
  return Math.floor(offsetAt(picture, row, column) / (picture.rows.fractal * picture.columns.fractal));
}

/** "float16 [40, 50], padded to [48, 64]: 3 × 4 fractals of 16 × 16, 6,144 bytes". */
export function fractalSummary(picture: FractalsPicture): string {
  const { rows, columns, dtype, elementBytes } = picture;
  const isPadded = rows.padded > rows.length || columns.padded > columns.length;
  const padding = isPadded ? `, padded to [${rows.padded}, ${columns.padded}]` : '';
  const cut = `${fractalsAlong(rows)} × ${fractalsAlong(columns)} fractals of ${rows.fractal} × ${columns.fractal}, `;
  const bytes = counted(Math.ceil(rows.padded * columns.padded * elementBytes), 'byte');
  return `${dtype} [${rows.length}, ${columns.length}]${padding}: ${isPlain(picture) ? '' : cut}${bytes}`;
}

/** An element's offset as a sum: "(row/16)·256 + (column/16)·768 + (row%16)·16 + (column%16)". */
export function offsetFormula(picture: FractalsPicture, row: string | number, column: string | number): string {
  const { rows, columns } = picture;
  const times = (term: string, step: number): string => (step === 1 ? term : `${term}·${step}`);
  if (isPlain(picture)) return `${times(`${row}`, rows.step)} + ${column}`;
  return [
    times(`(${row}/${rows.fractal})`, rows.fractalStep),
    times(`(${column}/${columns.fractal})`, columns.fractalStep),
    times(`(${row}%${rows.fractal})`, rows.step),
    times(`(${column}%${columns.fractal})`, columns.step),
  ].join(' + ');
}

const MOST_LISTED = 8;

/** The first few of `count` rows or columns and the last. Undefined stands for those between. */
function listed(count: number): (number | undefined)[] {
  const first = Array.from({ length: count > MOST_LISTED ? MOST_LISTED / 2 : count }, (_, i) => i);
  return count > MOST_LISTED ? [...first, undefined, count - 1] : first;
}

function grid(
  [height, width]: readonly number[],
  headings: readonly ((index: number) => string)[],
  cell: (row: number, column: number) => number,
): string[] {
  const [rows, columns] = [listed(height), listed(width)];
  const heading = (axis: number, index?: number): string => (index === undefined ? '…' : headings[axis](index));
  const body = rows.map((row) => [
    heading(0, row),
    ...columns.map((column) => (row === undefined || column === undefined ? '…' : formatCount(cell(row, column)))),
  ]);
  return table([['', ...columns.map((column) => heading(1, column))], ...body]).map((line) => `  ${line}`);
}

export function fractalLines(picture: FractalsPicture): string[] {
  const { rows, columns } = picture;
  const axes = [rows, columns];
  const span = (axis: FractalAxis) => (index: number) => `[${index * axis.fractal}:${(index + 1) * axis.fractal}]`;
  const single = (index: number): string => `[${index}]`;
  const order = grid(axes.map(fractalsAlong), axes.map(span), (row, column) =>
    fractalAt(picture, row * rows.fractal, column * columns.fractal),
  );
  return [
    `${picture.format}, ${fractalSummary(picture)}`,
    picture.order,
    `offset = ${offsetFormula(picture, 'row', 'column')}`,
    ...(isPlain(picture)
      ? ['offsets:']
      : ['fractals, by their place in memory:', ...order, 'offsets inside a fractal:']),
    ...grid([rows.fractal, columns.fractal], [single, single], (row, column) => offsetAt(picture, row, column)),
  ];
}
