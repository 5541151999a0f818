// The rows below a table's headings: which columns hold values, and what empty cells and empty rows mean.
import { plural } from '../numeric/arguments.ts';
import type { DType } from '../numeric/dtype.ts';
import { FormatError, type Contents } from './file.ts';
import { CELL_FIX, checkHeading, isValue } from './headings.ts';
import { linesOf, rowOf, spellingOf, withDecimalComma, type Row } from './rows.ts';
import { lineAt, notANumber, skipped, TensorBuilder, tokensOf, type Line } from './text.ts';

/** A text with one choice of separator, and of the line where its headings end. */
export interface Table {
  text: string;
  separator: string;
  headings: readonly Line[];
  /** The last line of `print(series)`, if the text had it. */
  footer?: Line;
}

export interface Reading {
  /** What would have to be true, for each question that the text leaves open. */
  conditions: string[];
  shape: number[];
  hasHeader: boolean;
  /** Said beside the file if this reading is taken. */
  note?: string;
  read(dtype: DType): Contents;
}

/** The answers that the text allows to one question. With two, each has its condition. */
type Answers = [answer: boolean, ...condition: string[]][];

const either = (yes: string, no: string): Answers => [
  [true, yes],
  [false, no],
];
export const marginOf = ({ cells }: Row): number => Math.max(0, cells.findIndex(Boolean));

const emptyCell = (line: number, column: number): FormatError =>
  new FormatError(`Line ${line} has no value in column ${column + 1}. Write nan for a missing value.`);

function* rowsOf({ text, separator, headings }: Table): Generator<Row> {
  for (const line of linesOf(text, (headings.at(-1)?.line ?? 0) + 1)) yield rowOf(line, separator);
}

export function findRow(table: Table, test: (row: Row) => unknown): Row | undefined {
  for (const row of rowsOf(table)) if (row.cells.length > 0 && test(row)) return row;
  return undefined;
}

/** Whether the first column holds the row numbers that pandas and R write under an empty heading. */
function indexAnswers(table: Table, first: Row, column: number, above?: Row, isHeader?: boolean): Answers {
  if (table.footer) return [[true]];
  if (!above || first.cells.length - column < 2) return [[false]];
  const isSpaced = table.separator === ' ';
  // print(df) pads every line to one length, and has nothing above the index.
  if (isSpaced && above.text.length === first.text.length && above.text.search(/\S/) > first.text.search(/\S\s/) + 1)
    return [[true]];

  // pandas leaves the index's heading empty. R leaves it out, and so does a printout that has lost its indent.
  const isUnnamed = isHeader && above.cells[column] === '';
  const lacksAName =
    tokensOf(above.text).length === first.cells.length - 1 &&
    (isSpaced || /^\s/.test(above.text) || first.text.startsWith('"'));
  if (!isUnnamed && !lacksAName && /[\p{L}\p{N}\uFFFD]/u.test(above.cells[isHeader ? column : 0])) return [[false]];
  const numbers: number[] = [];
  if (findRow(table, ({ cells }) => !/^\d+(?:\.0)?$/.test(cells[column]) || !numbers.push(Number(cells[column]))))
    return [[false]];
  // Sorting a frame shuffles its index. Filtering leaves gaps in it, but so may a column of values.
  const sorted = Float64Array.from(numbers).sort();
  const isRun = sorted.every((number, at) => number === sorted[0] + at) && (sorted[0] <= 1 || sorted.length > 2);
  if (isUnnamed && (isRun || above.cells[column + 1] === '0')) return [[true]];
  if (!isUnnamed && (!isRun || (sorted[0] > 0 && !first.text.startsWith('"')))) return [[false]];
  return either(
    `the first column, which line ${above.line} does not name, is an index`,
    'the first column holds values',
  );
}

/** Counts the rows, and the empty ones that may stand for missing values. Each row must fill `left` to `right`. */
function survey(
  table: Table,
  first: Row,
  left: number,
  right: number,
  isHeader: boolean,
): { rows: number; gaps: number[] } {
  const [gaps, blanks]: number[][] = [[], []];
  let rows = 0;
  for (const row of rowsOf(table)) {
    const { line, cells, width } = row;
    if (cells.length === 0) {
      if (width > 1 && (rows > 0 || isHeader || table.headings.length === 0)) gaps.push(line);
      else if (rows > 0 && right - left === 1) blanks.push(line);
      continue;
    }
    if (cells.length > right || width < right || marginOf(row) < left) {
      const word = cells.find((cell) => cell && !isValue(cell));
      if (word) throw notANumber(word, line, CELL_FIX);
      if (marginOf(row) < left) throw emptyCell(first.line, 0);
      if (cells.length > right && cells.length <= first.width) throw emptyCell(first.line, right);
      throw new FormatError(
        `Line ${line} has ${plural(cells.length - left, 'value')}, but line ${first.line} has ${right - left}. ` +
          'Fill the gaps with nan or, if this is one long list, put [ and ] around it.',
      );
    }
    // Empty lines count only once a value follows them.
    for (const blank of blanks.splice(0)) gaps.push(blank);
    rows++;
  }
  return { rows, gaps };
}

/** The readings of the rows below the table's headings. Throws if they make no grid. */
export function readingsOf(table: Table): Reading[] {
  const { text, separator, headings, footer } = table;
  const first = findRow(table, () => true)!;
  const above = headings.map((line) => rowOf(line, separator));
  const last = above.at(-1);
  // A stray mark names no column.
  if (last) last.cells = last.cells.map((cell) => (tokensOf(cell).length > 0 ? cell : ''));
  while (last?.cells.at(-1) === '') last.cells.pop();
  const isHeader = !!last && last.cells.length >= first.cells.length && last.cells.length <= first.width;
  // Columns at either side that are empty throughout are no part of the table.
  const left = isHeader ? Math.min(marginOf(first), marginOf(last)) : marginOf(first);
  const right = (isHeader ? last : first).cells.length;
  const { rows, gaps } = survey(table, first, left, right, isHeader);
  const hasCommasInCells = text.includes(',') && (separator !== ',' || text.includes('"'));

  const readingOf = (hasIndex: boolean, keepsGaps: boolean, conditions: string[]): Reading => {
    const [height, width] = [rows + (keepsGaps ? gaps.length : 0), right - left - Number(hasIndex)];
    // As with np.loadtxt, a single row or column has one axis.
    const shape = height === 1 || width === 1 ? [height * width] : [height, width];
    const hasHeader = isHeader || (hasIndex && !footer);
    const read = (dtype: DType): Contents => {
      for (const row of above)
        if (!isColumnNumbers(row)) checkHeading(row, right - left, isHeader && row !== last && !/\d/.test(last.text));
      const respell = hasCommasInCells ? spellingOf(rowsOf(table)) : (cell: string): string => cell;
      const builder = new TensorBuilder(dtype);
      const missing = new Set(keepsGaps ? gaps : []);
      for (const { line, cells } of rowsOf(table)) {
        if (cells.length === 0 && !missing.has(line)) continue;
        for (let column = right - width; column < right; column++) {
          const cell = cells[column] ?? '';
          // Without a header, an empty cell may as well be a separator too many.
          if (cell === '' && !isHeader && cells.length > 0) throw emptyCell(line, column);
          if (cell === '') missing.add(line);
          if (!builder.add(cell === '' ? 'nan' : respell(cell), line)) throw notANumber(cell, line, CELL_FIX);
        }
      }
      const lines = (all: Iterable<number>): string => {
        const [line, ...more] = all;
        return `line ${line}${more.length > 0 ? ` and ${plural(more.length, 'more line')}` : ''}`;
      };
      const notes = [
        ...skipped('title', hasHeader ? headings.slice(0, -1) : headings),
        ...skipped('header', hasHeader ? headings.slice(-1) : []),
        ...(hasIndex ? ['Skipped the index in the first column.'] : []),
        ...(gaps.length > 0 && !keepsGaps ? [`Skipped the empty ${lines(gaps)}.`] : []),
        ...skipped('footer', footer ? [footer] : []),
        ...(missing.size > 0 ? [`Read the empty cells on ${lines(missing)} as NaN.`] : []),
        ...(respell === withDecimalComma ? ['Read commas as decimal marks.'] : []),
      ];
      return { tensor: builder.finish(shape), notes };
    };
    return { conditions, shape, hasHeader, read };
  };

  // Empty rows are no missing values in a file that writes those as nan, or that has empty rows above its header.
  const isInDoubt =
    gaps.length > 0 && !/\bnan\b/i.test(text) && lineAt(text, text.search(/^[,;\t]+$/m)) >= (last?.line ?? 0);
  const gapAnswers: Answers = isInDoubt
    ? either(`the empty line ${gaps[0]} is a row of NaN`, 'empty lines mean nothing')
    : [[false]];
  return indexAnswers(table, first, left, last, isHeader).flatMap(([hasIndex, ...index]) =>
    gapAnswers.map(([keepsGaps, ...gap]) => readingOf(hasIndex, keepsGaps, [...index, ...gap])),
  );
}

export const isColumnNumbers = ({ cells }: Row): boolean =>
  cells.filter(Boolean).every((cell, at) => cell === String(at));
