// The rows below a table's headings: which columns hold values, and what empty cells and empty rows mean.
import { plural } from '../numeric/arguments.ts';
import type { DType } from '../numeric/dtype.ts';
import { formatShape } from '../numeric/format.ts';
import { FormatError, type Contents } from './file.ts';
import { CELL_FIX, checkHeading, isValue } from './headings.ts';
import { isLoneGap, linesOf, rowOf, spellingOf, withDecimalComma, type Row } from './rows.ts';
import { lineAt, linesText, notANumber, skipped, TensorBuilder, tokensOf, type Line } from './text.ts';

/** A text with one choice of separator, and of the line where its headings end. */
export interface Table {
  text: string;
  separator: string;
  headings: readonly Line[];
  /** The last line of `print(series)`, if the text had it. */
  footer?: Line;
  /** Whether all but the last column is the index of a printed pandas Series. */
  isSeries?: boolean;
}

export interface Reading {
  /** What would have to be true, for each question that the text leaves open. */
  conditions: string[];
  shape: number[];
  hasHeader: boolean;
  /** Taken only if the shape that `load` is given asks for it. */
  isUnlikely?: boolean;
  /** Said beside the file if this reading is taken. */
  notes: string[];
  read(dtype: DType): Contents;
}

/** The answers that the text allows to one question. With two, each has its condition. */
type Answers<T> = [answer: T, ...condition: string[]][];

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

/** How many of the columns from `left` to `right` hold the row numbers that pandas and R write under an empty heading. */
function indexAnswers(
  table: Table,
  first: Row,
  left: number,
  right: number,
  above?: Row,
  isHeader?: boolean,
): Answers<number> {
  if (table.isSeries) return [[Math.max(1, right - left - 1)]];
  if (!above || right - left < 2) return [[0]];
  const isSpaced = table.separator === ' ';
  // print(df) pads every line to one length, and has nothing above the index.
  const isIndented = isSpaced && above.text.search(/\S/) > first.text.search(/\S\s/) + 1;
  if (isIndented && above.text.length === first.text.length) return [[1]];

  // pandas leaves the index's heading empty. R leaves it out, and so does a printout that has lost its indent.
  const isUnnamed = isHeader && above.cells[left] === '';
  const lacksAName =
    tokensOf(above.text).length === first.cells.length - 1 &&
    (isSpaced || /^\s/.test(above.text) || first.text.startsWith('"'));
  if (!isUnnamed && !lacksAName && /[\p{L}\p{N}\uFFFD]/u.test(above.cells[isHeader ? left : 0])) return [[0]];
  const numbers: number[] = [];
  if (findRow(table, ({ cells }) => !/^\d+(?:\.0)?$/.test(cells[left]) || !numbers.push(Number(cells[left]))))
    return [[0]];
  // A MultiIndex has a column for each level.
  const levels = isUnnamed ? marginOf(above) - left : 1;
  // Sorting a frame shuffles its index. Filtering leaves gaps in it, but so may a column of values.
  const sorted = Float64Array.from(numbers).sort();
  const isRun = sorted.every((number, at) => number === sorted[0] + at) && (sorted[0] <= 1 || sorted.length > 2);
  if (isUnnamed && (isRun || above.cells[left + levels] === '0')) return [[levels]];
  if (!isUnnamed && !isIndented && (!isRun || (sorted[0] > 0 && !first.text.startsWith('"')))) return [[0]];
  const [columns, are, hold] = levels > 1 ? [`${levels} columns`, 'are', 'hold'] : ['column', 'is', 'holds'];
  return [
    [levels, `the first ${columns}, which line ${above.line} does not name, ${are} an index`],
    [0, `the first ${columns} ${hold} values`],
  ];
}

interface Survey {
  rows: number;
  /** The empty lines that may well stand for missing values. */
  gaps: number[];
  /** Those that seldom do: a spreadsheet's margins, and blank lines just below a header or in a list without one. */
  padding: number[];
}

/** Counts the rows, and sorts the empty ones. Each row must fill `left` to `right`. */
function survey(table: Table, first: Row, left: number, right: number, isHeader: boolean): Survey {
  const [gaps, padding, blanks, separators]: number[][] = [[], [], [], []];
  let rows = 0;
  for (const row of rowsOf(table)) {
    const { line, cells, width } = row;
    if (cells.length === 0) {
      if (width > 1) (rows > 0 || isHeader ? separators : padding).push(line);
      else if (right - left === 1 && (rows > 0 || isHeader)) blanks.push(line);
      continue;
    }
    if (cells.length > right || width < right || (left > 0 && marginOf(row) < left)) {
      const word = cells.find((cell) => cell && !isValue(cell));
      if (word) throw notANumber(word, line, CELL_FIX);
      if (marginOf(row) < left) throw emptyCell(first.line, 0);
      if (cells.length > right && cells.length <= first.width) throw emptyCell(first.line, right);
      const isAligned = table.separator === ' ' && row.text.length === first.text.length && row.text.includes('  ');
      throw new FormatError(
        `Line ${line} has ${plural(cells.length - left, 'value')}, but line ${first.line} has ${right - left}. ` +
          (isAligned ? 'If pandas printed it with a MultiIndex, use np.savetxt(file, df.values). ' : '') +
          'Fill the gaps with nan or, if this is one long list, put [ and ] around it.',
      );
    }
    // An empty line is a gap only once a value follows it.
    if (separators.length > 0) for (const empty of separators.splice(0)) gaps.push(empty);
    if (blanks.length > 0)
      for (const blank of blanks.splice(0)) (table.headings.length > 0 && rows > 0 ? gaps : padding).push(blank);
    rows++;
  }
  return { rows, gaps, padding: padding.concat(separators) };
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
  const { rows, gaps, padding } = survey(table, first, left, right, isHeader);
  const hasCommasInCells = text.includes(',') && (separator !== ',' || text.includes('"'));

  const empties = gaps.concat(padding).sort((a, b) => a - b);

  // As with np.loadtxt, a single row or column has one axis.
  const shapeOf = (height: number, width: number): number[] =>
    height === 1 || width === 1 ? [height * width] : [height, width];

  const readingOf = (levels: number, kept: readonly number[], conditions: string[]): Reading => {
    const width = right - left - levels;
    const shape = shapeOf(rows + kept.length, width);
    const hasHeader = isHeader || (levels > 0 && !table.isSeries);
    const read = (dtype: DType): Contents => {
      for (const row of above)
        if (!isColumnNumbers(row)) checkHeading(row, right - left, isHeader && row !== last && !/\d/.test(last.text));
      const respell = hasCommasInCells ? spellingOf(rowsOf(table)) : (cell: string): string => cell;
      const builder = new TensorBuilder(dtype);
      const missing = new Set(kept);
      const dropped = empties.filter((line) => !missing.has(line));
      for (const { line, text, cells } of rowsOf(table)) {
        if (cells.length === 0 && !missing.has(line)) continue;
        for (let column = right - width; column < right; column++) {
          const cell = cells[column] ?? '';
          // Without a header, an empty cell may as well be a separator too many.
          if (cell === '' && !isHeader && cells.length > 0 && !isLoneGap(text)) throw emptyCell(line, column);
          if (cell === '') missing.add(line);
          if (!builder.add(cell === '' ? 'nan' : respell(cell), line)) throw notANumber(cell, line, CELL_FIX);
        }
      }
      const full = formatShape(shapeOf(rows + empties.length, width));
      const notes = [
        ...skipped('title', hasHeader ? headings.slice(0, -1) : headings),
        ...skipped('header', hasHeader ? headings.slice(-1) : []),
        ...(levels > 0 ? [`Skipped the index in the first ${levels > 1 ? `${levels} columns` : 'column'}.`] : []),
        ...(left > 0 && separator !== '|' ? [`Skipped ${plural(left, 'empty column')} on the left.`] : []),
        ...(dropped.length > 0
          ? [
              `Skipped the empty ${linesText(dropped[0], dropped.length)}. To read NaN there, give load { shape: ${full} }.`,
            ]
          : []),
        ...skipped('footer', footer ? [footer] : []),
        ...(missing.size > 0 ? [`Read the empty cells on ${linesText([...missing][0], missing.size)} as NaN.`] : []),
        ...(respell === withDecimalComma ? ['Read commas as decimal marks.'] : []),
      ];
      return { tensor: builder.finish(shape), notes };
    };
    return { conditions, shape, hasHeader, notes: [], read };
  };

  // Empty rows are no missing values in a file that writes those as nan, or that has empty rows above its header.
  const isInDoubt =
    gaps.length > 0 && !/\bnan\b/i.test(text) && lineAt(text, text.search(/^[,;\t]+$/m)) >= (last?.line ?? 0);
  const gapAnswers: Answers<number[]> = isInDoubt
    ? [
        [gaps, `the empty line ${gaps[0]} is a row of NaN`],
        [[], 'empty lines mean nothing'],
      ]
    : [[[]]];
  return indexAnswers(table, first, left, right, last, isHeader).flatMap(([levels, ...index]) => [
    ...gapAnswers.map(([kept, ...gap]) => readingOf(levels, kept, [...index, ...gap])),
    ...(empties.length > gapAnswers[0][0].length ? [{ ...readingOf(levels, empties, index), isUnlikely: true }] : []),
  ]);
}

export const isColumnNumbers = ({ cells }: Row): boolean =>
  cells.filter(Boolean).every((cell, at) => cell === String(at));
