// The lines above a table's values. They are skipped, so each must be shown to be no row of the table.
import { describe } from '../numeric/arguments.ts';
import { FormatError } from './file.ts';
import { linesOf, withDecimalComma, type Row } from './rows.ts';
import { isNumber, notANumber, tokensOf, type Line } from './text.ts';

export const CELL_FIX =
  'Below its header a table holds only numbers: delete the cell, its row or its column, or write nan.';

/** As in "Result: 1.5 2.5". */
const LABEL = /^[^:=]{0,80}\p{L}[^:=]{0,20}[:=]/u;

/** A mistyped or missing value, which must not pass for a heading. */
const NEARLY_A_NUMBER = /^(?:[-+(]?\.?\d\S*|#?n\/?a|<na>|null|none|#.*[!?]|[-?.]+)$/i;

export const isValue = (token: string): boolean => isNumber(token) || isNumber(withDecimalComma(token));
const holdsValues = (text: string): boolean => tokensOf(text).length > 0 && tokensOf(text).every(isValue);

/** The lines with words that a text begins with, and its first lines of values. The first of those may have a label. */
export function divide(text: string): { headings: Line[]; values: Line[]; label?: Line } {
  const [headings, values]: Line[][] = [[], []];
  for (const line of linesOf(text)) {
    if (tokensOf(line.text).length === 0) continue;
    if (/\d\s+\.\.\.\s+-?\d|^\.{2,3}\s+\.\.\./.test(line.text)) throw notANumber('...', line.line, '');
    (values.length > 0 || holdsValues(line.text) ? values : headings).push(line);
    if (values.length === 20 || headings.length > 1000) break;
  }
  const last = headings.at(-1);
  const rest = last?.text.replace(LABEL, '') ?? '';
  const count = tokensOf(rest).length;
  // One or two numbers after a label may as well be a title, such as "shape: 2 2".
  if (last && holdsValues(rest) && (values.length === 0 || (count > 2 && count === tokensOf(values[0].text).length))) {
    const label = { ...last, text: last.text.slice(0, -rest.length) };
    return { headings: headings.slice(0, -1), values: [{ ...last, text: rest }, ...values], label };
  }
  if (values.length > 0) return { headings, values };

  // Every line has a word in it. The table is taken to be the lines that are as long as the last with a number.
  const rows = headings.filter(({ text }) => tokensOf(text).some((token) => /^[-+.]*\d|[:=]-?\d/.test(token)));
  const row = rows.find(({ text }) => tokensOf(text).length === tokensOf(rows.at(-1)!.text).length);
  if (row)
    throw notANumber(
      tokensOf(row.text).find((token) => !isValue(token))!,
      row.line,
      CELL_FIX,
    );
  throw new FormatError(
    'It holds no numbers. A table has rows of numbers, with commas, semicolons, tabs or spaces between them.',
  );
}

/** Refuses a heading that could be a flawed row of a table with so many columns or, unless a header follows, a labelled one. */
export function checkHeading({ line, text, cells }: Row, columns: number, isAboveHeader: boolean): void {
  const filled = cells.filter(Boolean);
  const flawed = filled.filter((cell) => isValue(cell) || NEARLY_A_NUMBER.test(cell));
  if (filled.length === columns && 2 * flawed.length >= columns && (columns === 1 || filled.some(isValue)))
    throw notANumber(
      filled.find((cell) => !isValue(cell)) ?? text,
      line,
      `If the line is a heading, put # before it. ${CELL_FIX}`,
    );

  // Whole numbers in brackets, as in "range [0, 1]", count as words.
  const tokens = tokensOf(text.replace(LABEL, '').replace(/[[(][-\d, ]{1,80}[\])]/g, ' range '));
  const numbers = tokens.filter(isValue);
  const hasFraction = numbers.some((number) => number.includes('.'));
  const isMostlyNumbers = 2 * numbers.length + Number(hasFraction) > tokens.length;
  if (!isAboveHeader && isMostlyNumbers && numbers.length >= (hasFraction ? Math.min(2, columns) : columns)) {
    throw new FormatError(
      `Line ${line}, ${describe(text)}, may be a title or a row of values. Put # before a title, or delete the words from a row.`,
    );
  }
}
