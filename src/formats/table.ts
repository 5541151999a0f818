// Tables of numbers: CSV, TSV and columns set apart by spaces, as np.savetxt, pandas and spreadsheets write them.
// Every way to read the text is listed, and the text is accepted only if one is left.
import { describe, listOf } from '../numeric/arguments.ts';
import { isFloat, type DType } from '../numeric/dtype.ts';
import { sizeOf, type Shape } from '../numeric/shape.ts';
import { AmbiguityError, FormatError, type Contents } from './file.ts';
import { findRow, isColumnNumbers, marginOf, readingsOf, type Reading, type Table } from './grid.ts';
import { divide } from './headings.ts';
import { rowOf, separatorOf, type Row } from './rows.ts';
import { lineAt, skipped, TensorBuilder, tokensOf, WHOLE, type Line } from './text.ts';

const given = (readings: Reading[], condition: string): Reading[] =>
  readings.map((reading) => ({ ...reading, conditions: [condition, ...reading.conditions] }));

/** The readings of a table whose first line of values, `top`, may be the header 0, 1, 2 that pandas writes. */
function readingsWithTop(table: Table, top: Row, dtype: DType): Reading[] {
  const below = { ...table, headings: [...table.headings, top] };
  const next = isColumnNumbers(top) && findRow(below, () => true);
  if (!next) return readingsOf(table);
  const count = top.cells.filter(Boolean).length;
  const asHeader = (): Reading[] =>
    readingsOf(below).filter(({ hasHeader, shape }) => hasHeader && sizeOf(shape) % count === 0);
  // It is no row of values if it has no cell above the first column.
  if (marginOf(top) > marginOf(next) || (top.cells.length < next.cells.length && table.separator === ' ')) {
    const isIndexed = !findRow(below, ({ cells }) => !/^\d+$/.test(cells[marginOf(next)]));
    const readings = isIndexed ? asHeader().filter(({ shape }) => (shape[1] ?? count) === count) : [];
    return readings.length > 0 ? readings : readingsOf(table);
  }
  const asValues = readingsOf(table);
  if (asValues[0].hasHeader) return asValues;

  const hasCell = (pattern: RegExp): boolean =>
    !!findRow(below, ({ cells }) => cells.some((cell) => pattern.test(cell)));
  const hasWholes = hasCell(WHOLE);
  // A program that writes 2.0 does not write 0, and one row of fractions rarely begins a table with 0, 1, 2.
  if (!hasWholes && (hasCell(/^-?\d+[.,]0$/) || (count > 1 && sizeOf(asValues[0].shape) > 4))) return asHeader();
  // A column that begins with 0, or a table that counts on from 0, 1, 2, is too common to refuse.
  const isPlain = hasWholes && (count === 1 || next.cells[marginOf(next)] === String(count) || !isFloat(dtype));
  if (isPlain) {
    const note = `Read the ${top.text.trim().slice(0, 20)} on line ${top.line} as data. If pandas wrote it as a header, delete it.`;
    return asValues.map((reading) => ({ ...reading, note }));
  }
  const place = `line ${top.line}, ${describe(top.text)},`;
  return [
    ...given(asHeader(), `${place} is the header that pandas writes`),
    ...given(asValues, `line ${top.line} holds values`),
  ];
}

/** Whether each line could be one number with a decimal comma, as a spreadsheet writes a column in much of Europe. */
function mayBeDecimals(table: Table, hasOneName: boolean): boolean {
  if (
    table.separator !== ',' ||
    findRow(table, ({ text }) => !/^\s*(?:-?\d+(?:,\d+(?:e[-+]\d+)?)?|nan|-?inf)[;|]?\s*$/i.test(text))
  )
    return false;
  const digits = findRow(table, ({ cells }) => cells[1])?.cells[1].length;
  const has = (pattern: RegExp): boolean => !!findRow(table, ({ text }) => pattern.test(text));
  if (hasOneName || has(/,0\d|-0,|;/)) return true;
  // A fraction ends in 0 only where all have one length. Single digits, as in 1,2 and 3,4, are taken for columns.
  const isPadded = !findRow(table, ({ cells }) => cells[1]?.length !== digits) && has(/,\d*[1-9]\b/);
  return has(/\d\d|-/) && (isPadded || !has(/,\d*0\b/));
}

export function readTable(whole: string, dtype: DType = 'float64', shape?: Shape): Contents {
  if (whole === '' || whole === '\n') return { tensor: new TensorBuilder(dtype).finish([0]), notes: ['It is empty.'] };
  // print(series) ends in a line such as "Name: y, dtype: float64".
  let footer: Line | undefined;
  let text = whole.replace(/^(?:Name: .*, )?(?:Length: \d+, )?dtype: \w+\s*$(?![^])/m, (found: string, at: number) => {
    footer = { line: lineAt(whole, at), text: found };
    return '';
  });
  const { headings, values, label } = divide(text);
  if (label) text = text.replace(label.text + values[0].text, values[0].text);
  const table: Table = { text, separator: separatorOf(values), headings, footer };
  const top = rowOf(values[0], table.separator);

  let readings: Reading[];
  const header = headings.at(-1)?.text ?? '';
  const hasOneName = /^\s*[^\s,]*\p{L}[^\s,]*\s*$/u.test(header.slice(0, 200));
  if (!/,\s*\S/.test(header) && isFloat(dtype) && mayBeDecimals(table, hasOneName)) {
    const decimals = given(
      readingsOf({ ...table, separator: ' ' }),
      `the comma of ${describe(top.text)} on line ${top.line} is a decimal mark`,
    );
    // Only a last line without a comma may be what is left of a table that was cut short.
    const short = findRow(table, ({ cells }) => cells.length === 1);
    const isRagged = short && (hasOneName || findRow(table, ({ line }) => line > short.line));
    readings = isRagged
      ? decimals
      : [...decimals, ...given(readingsWithTop(table, top, dtype), 'commas stand between two columns')];
  } else readings = readingsWithTop(table, top, dtype);

  const axes = shape === undefined ? undefined : [shape].flat();
  const fits = ({ shape }: Reading): boolean =>
    !!axes && (sizeOf(axes) === sizeOf(shape) || (axes[0] === -1 && axes.length === 2 && axes[1] === shape[1]));
  const chosen = readings.length > 1 ? readings.filter(fits) : readings;
  if (chosen.length !== 1) {
    // A fault that every reading has comes first.
    readings.at(-1)!.read('float64');
    throw new AmbiguityError(
      readings.map(({ conditions, shape }) => ({ condition: listOf(conditions, 'and'), shape })),
    );
  }
  if (!fits(chosen[0])) checkNotHexadecimal(table, chosen[0]);
  const { tensor, notes } = chosen[0].read(dtype);
  return {
    tensor,
    notes: [...skipped('label', label ? [label] : []), ...notes, ...(chosen[0].note ? [chosen[0].note] : [])],
  };
}

/** A dump such as ff, 10, 20 has the look of a header above decimal numbers. */
function checkNotHexadecimal(table: Table, { shape }: Reading): void {
  const header = table.headings.at(-1);
  const words = tokensOf(header?.text ?? '');
  const digits = words[0]?.length;
  if (!header || digits < 2 || !words.every((word) => word.length === digits && /^[\da-f]+$/i.test(word))) return;
  const hasCell = (test: (cell: string) => boolean): boolean => !!findRow(table, ({ cells }) => cells.some(test));
  if (hasCell((cell) => cell.length > digits || /[^\da-f]/i.test(cell)) || !hasCell((cell) => cell.length === digits))
    return;
  throw new FormatError(
    `It has two readings: line ${header.line}, ${describe(header.text)}, may be a header or hexadecimal. ` +
      `If it is a header, give load { shape: [${shape.join(', ')}] }. If not, write 0x before each value.`,
  );
}
