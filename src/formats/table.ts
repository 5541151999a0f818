// Tables of numbers: CSV, TSV and columns set apart by spaces, as np.savetxt, pandas and spreadsheets write them.
// Every way to read the text is listed, and the text is accepted only if one is left.
import { describe, listOf } from '../numeric/arguments.ts';
import { isFloat, type DType } from '../numeric/dtype.ts';
import { formatShape } from '../numeric/format.ts';
import { sizeOf, type Shape } from '../numeric/shape.ts';
import { AmbiguityError, FormatError, type Contents } from './file.ts';
import { findRow, isColumnNumbers, marginOf, readingsOf, type Reading, type Table } from './grid.ts';
import { divide } from './headings.ts';
import { rowOf, separatorOf, type Row } from './rows.ts';
import { lineAt, skipped, TensorBuilder, tokensOf, WHOLE, type Line } from './text.ts';

const given = (readings: Reading[], condition: string): Reading[] =>
  readings.map((reading) => ({ ...reading, conditions: [condition, ...reading.conditions] }));

/** The usual readings, with a note that tells how to ask for the others instead. */
function preferring(usual: Reading[], others: Reading[], note: string): Reading[] {
  if (others.length === 0) return usual;
  const advice = `${note}, give load { shape: ${formatShape(others[0].shape)} }.`;
  return [
    ...usual.map((reading) => ({ ...reading, notes: [advice, ...reading.notes] })),
    ...others.map((reading) => ({ ...reading, isUnlikely: true })),
  ];
}

/** A table's habits, such as how it writes a whole number, are judged from so many rows. */
export const SAMPLE_ROWS = 1000;

function sampleOf(table: Table): Row[] {
  const rows: Row[] = [];
  findRow(table, (row) => rows.push(row) === SAMPLE_ROWS);
  return rows;
}

/** Whether the first cells of three rows or more rise by `step`, as an axis or a row number does. */
const risesBy = (step: number, rows: readonly Row[]): boolean =>
  rows.length > 2 &&
  rows.every(({ cells }, at) => Math.abs(Number(cells[0]) - Number(rows[0].cells[0]) - at * step) < 1e-6 * step);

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

  const rows = sampleOf(below);
  const hasCell = (pattern: RegExp): boolean => rows.some(({ cells }) => cells.some((cell) => pattern.test(cell)));
  const hasWholes = hasCell(WHOLE);
  // A program that writes 2.0 does not write 0, though a person who types the axis 0, 0.5, 1.0 does.
  const isAxis = count === 1 && risesBy(Number(next.cells[0]), [top, ...rows.slice(0, 3)]);
  // One row of fractions rarely begins a table with 0, 1, 2.
  const isUnlike = !hasWholes && ((count > 1 && sizeOf(asValues[0].shape) > 4) || (!isAxis && hasCell(/^-?\d+[.,]0$/)));
  // Only a table with a header may have empty cells.
  const hasGap = rows.some(({ cells }) => cells.length < top.cells.length || cells.includes('', marginOf(top)));
  const headed = asHeader();
  if (headed.length > 0 && (isUnlike || hasGap)) return headed;
  // A column that begins with 0, or a table that counts on from 0, 1, 2, is too common to refuse.
  if (hasWholes && (count === 1 || next.cells[marginOf(next)] === String(count) || !isFloat(dtype))) {
    const note = `Read the ${top.text.trim().slice(0, 20)} on line ${top.line} as data. If pandas wrote it as a header`;
    return preferring(asValues, headed, note);
  }
  const place = `line ${top.line}, ${describe(top.text)},`;
  return [
    ...given(headed, `${place} is the header that pandas writes`),
    ...given(asValues, `line ${top.line} holds values`),
  ];
}

/**
 * How likely it is that each line is one number with a decimal comma, as a spreadsheet writes a column in much of
 * Europe, and not a pair of whole numbers.
 */
function chanceOfDecimals(table: Table, hasOneName: boolean): 'none' | 'slight' | 'real' {
  if (
    table.separator !== ',' ||
    findRow(table, ({ text }) => !/^\s*(?:-?\d+(?:,\d+(?:e[-+]\d+)?)?|nan|-?inf)[;|]?\s*$/i.test(text))
  )
    return 'none';
  // Whole numbers have no leading zero, and 0 has no sign.
  if (hasOneName || findRow(table, ({ text }) => /,0\d|-0,|;/.test(text))) return 'real';
  const rows = sampleOf(table);
  const has = (pattern: RegExp): boolean => rows.some(({ text }) => pattern.test(text));
  const [before, after] = [0, 1].map((column) => rows.map(({ cells }) => cells[column]?.length ?? 0));
  // A fraction ends in 0 only where all have one length.
  if (has(/,\d*0\b/)) return new Set(after).size === 1 && has(/,\d*[1-9]\b/) ? 'slight' : 'none';
  // Halves and quarters end in 5.
  if (rows.length > 1 && !has(/,\d*[^5\D]\b/)) return 'real';
  // Two columns tend to have one sign and width, unless the first numbers the rows.
  if (has(/-/) || (Math.max(...before) !== Math.max(...after) && !risesBy(1, rows))) return 'real';
  return has(/\d\d/) ? 'slight' : 'none';
}

/** Every way to read the text. Throws if there is none. */
function readingsOfText(whole: string, dtype: DType): { table: Table; label?: Line; readings: Reading[] } {
  // print(series) ends in a line such as "Name: y, dtype: float64".
  let footer: Line | undefined;
  let text = whole.replace(/^(?:Name: .*, )?(?:Length: \d+, )?dtype: \w+\s*$(?![^])/m, (found: string, at: number) => {
    footer = { line: lineAt(whole, at), text: found };
    return '';
  });
  const { headings, values, label } = divide(text);
  if (label) text = text.replace(label.text + values[0].text, values[0].text);
  const table: Table = { text, separator: separatorOf(values), headings, footer, isSeries: !!footer };
  const top = rowOf(values[0], table.separator);

  const header = headings.at(-1)?.text ?? '';
  const hasOneName = /^\s*[^\s,]*\p{L}[^\s,]*\s*$/u.test(header.slice(0, 200));
  const chance = /,\s*\S/.test(header) || !isFloat(dtype) ? 'none' : chanceOfDecimals(table, hasOneName);
  const asColumns = (): Reading[] => readingsWithTop(table, top, dtype);
  // Without its footer, a printed Series has only lines of one length, and a wide gap after the index.
  const isPadded = ({ text }: Line): boolean => text.length === top.text.length && /^\d+ {3,}\S+$/.test(text);
  if (!footer && headings.length === 0 && !findRow(table, (row) => !isPadded(row))) {
    const note = 'Read two columns. If the first is the index that pandas prints';
    return { table, label, readings: preferring(asColumns(), readingsOf({ ...table, isSeries: true }), note) };
  }
  if (chance === 'none') return { table, label, readings: asColumns() };

  const comma = `the comma of ${describe(top.text)} on line ${top.line}`;
  const decimals = readingsWithTop({ ...table, separator: ' ' }, rowOf(top, ' '), dtype);
  // Only a last line without a comma may be what is left of a table that was cut short.
  const short = findRow(table, ({ cells }) => cells.length === 1);
  if (short && (hasOneName || findRow(table, ({ line }) => line > short.line)))
    return { table, label, readings: decimals };
  const readings =
    chance === 'slight'
      ? preferring(asColumns(), decimals, `Read two columns. If ${comma} is a decimal mark`)
      : [...given(decimals, `${comma} is a decimal mark`), ...given(asColumns(), 'commas stand between two columns')];
  return { table, label, readings };
}

const likely = (readings: Reading[]): Reading[] => readings.filter(({ isUnlikely }) => !isUnlikely);

export const hasTwoReadings = (text: string): boolean => likely(readingsOfText(text, 'float64').readings).length > 1;

export function readTable(text: string, dtype: DType = 'float64', shape?: Shape): Contents {
  if (text === '' || text === '\n') return { tensor: new TensorBuilder(dtype).finish([0]), notes: ['It is empty.'] };
  const { table, label, readings } = readingsOfText(text, dtype);
  const axes = shape === undefined ? undefined : [shape].flat();
  const hasSize = ({ shape }: Reading): boolean => !!axes && sizeOf(axes) === sizeOf(shape);
  const fits = (reading: Reading): boolean =>
    hasSize(reading) || (axes?.[0] === -1 && axes.length === 2 && axes[1] === reading.shape[1]);
  const usual = likely(readings);
  const chosen = [usual.filter(fits), readings.filter(hasSize).slice(0, 1)].find(({ length }) => length > 0) ?? usual;
  if (chosen.length !== 1) {
    // A fault that every reading has comes first.
    usual.at(-1)!.read('float64');
    throw new AmbiguityError(usual.map(({ conditions, shape }) => ({ condition: listOf(conditions, 'and'), shape })));
  }
  if (!fits(chosen[0])) checkNotHexadecimal(table, chosen[0]);
  const { tensor, notes } = chosen[0].read(dtype);
  return {
    tensor,
    notes: [...skipped('label', label ? [label] : []), ...notes, ...chosen[0].notes],
  };
}

/** A dump such as ff, 10, 20 has the look of a header above decimal numbers. */
function checkNotHexadecimal(table: Table, { shape }: Reading): void {
  const header = table.headings.at(-1);
  const words = tokensOf(header?.text ?? '');
  const digits = words[0]?.length;
  const isHexadecimal = (word: string): boolean => word.length === digits && /^[\da-f]+$/i.test(word);
  if (!header || digits < 2 || !words.every(isHexadecimal)) return;
  // Names such as c0, c1, c2 are numbered.
  const numberOf = (word: string): number => Number(word.slice(1));
  const isNumbered = (word: string, at: number): boolean =>
    word[0] === words[0][0] && numberOf(word) === numberOf(words[0]) + at;
  if (words.length > 1 && words.every(isNumbered)) return;
  const hasCell = (test: (cell: string) => boolean): boolean => !!findRow(table, ({ cells }) => cells.some(test));
  // A byte has two digits, so a word such as acc is in doubt only above values that are all as long.
  const shortest = digits % 2 === 0 ? 0 : digits;
  if (
    hasCell((cell) => cell.length > digits || cell.length < shortest || /[^\da-f]/i.test(cell)) ||
    !hasCell(isHexadecimal)
  )
    return;
  const other = table.headings.find((line) => /^\s*\d/.test(line.text) && tokensOf(line.text).every(isHexadecimal));
  throw new FormatError(
    other
      ? `Line ${other.line}, ${describe(other.text)}, looks hexadecimal. Write 0x before each value, or # before a heading.`
      : `It has two readings: line ${header.line}, ${describe(header.text)}, may be a header or hexadecimal. ` +
          `If it is a header, give load { shape: ${formatShape(shape)} }. If not, write 0x before each value.`,
  );
}
