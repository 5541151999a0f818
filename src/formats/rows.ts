// A table's text to rows of cells.
import { dsvFormat } from 'd3-dsv';
import { describe } from '../numeric/arguments.ts';
import { FormatError } from './file.ts';
import { parseNumber, REMARK, type Line } from './text.ts';

export interface Row extends Line {
  /** Trimmed. Empty cells at the end are dropped. */
  cells: string[];
  /** With those empty cells. */
  width: number;
}

const hasOpenQuote = (text: string): boolean => text.includes('"') && text.split('"').length % 2 === 0;

/** Lines are not kept, since a table may have millions. A quoted heading may have line breaks in it. */
export function* linesOf(text: string, from: number = 1): Generator<Line> {
  const endAfter = (at: number): number => (text.indexOf('\n', at) + 1 || text.length + 1) - 1;
  const hasQuotes = text.includes('"');
  for (let start = 0, line = 1; start < text.length; line++) {
    let content = text.slice(start, endAfter(start));
    if (hasQuotes && hasOpenQuote(content)) {
      const joined = text.slice(start, endAfter(text.indexOf('"', start + content.length)));
      if (joined !== '' && !hasOpenQuote(joined)) content = joined;
    }
    if (line >= from && content !== REMARK) yield { line, text: content };
    if (hasQuotes && content.includes('\n')) line += content.split('\n').length - 1;
    start += content.length + 1;
  }
}

/** ' ' stands for any run of white space. Of the marks, only a comma can also be part of a number, so it comes last. */
export function separatorOf(lines: readonly Line[]): string {
  const sample = lines.map(({ text }) => text.slice(0, 1000).replace(/"[^"]*"/g, '0')).join('\n');
  if (/[^\s;] *;[ ;]*[^\s;]/.test(sample)) return ';';
  if (/\|.*\||\w *\| *\S/.test(sample)) return '|';
  if (/,[ \t]+\S|\S[ \t]+,/.test(sample)) return ',';
  if (/\S +\S/.test(sample)) return ' ';
  return /\S *\t[ \t]*\S/.test(sample) ? '\t' : sample.includes(',') ? ',' : ' ';
}

function split(text: string, separator: string): string[] {
  if (separator === ' ')
    return text
      .replace(/(?<!\S)"([^"]*)"(?!\S)/g, '$1')
      .trim()
      .split(/\s+/);
  if (!text.includes('"')) return text.split(separator);
  const tight = text.replace(/(?<! ) +"/g, '"').replace(/" +/g, '"');
  // d3-dsv would lose the character after a quote in the middle of a cell.
  const hasStrayQuote = hasOpenQuote(text) || new RegExp(`[^"${separator}]"[^"${separator}]`).test(tight);
  return hasStrayQuote ? text.split(separator) : dsvFormat(separator).parseRows(tight)[0];
}

/** pandas writes a NaN that is alone on its line as "", so that it is no empty line. */
export const isLoneGap = (text: string): boolean => /^[\s;]*"\s*"[\s;]*$/.test(text);

export function rowOf({ line, text }: Line, separator: string): Row {
  // A long column is the commonest large table, and its lines need no splitting.
  if (/^[-+.\w]+$/.test(text)) return { line, text, cells: [text], width: 1 };
  // MATLAB ends each row with a semicolon, and Markdown with a bar.
  const cells = split(separator === ';' ? text : text.replace(/[;|]\s*$/, ''), separator).map((cell) => cell.trim());
  const width = cells.length;
  while (cells.at(-1) === '' && !isLoneGap(text)) cells.pop();
  return { line, text, cells, width };
}

const withDecimalPoint = (cell: string): string =>
  /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$/.test(cell) ? cell.replaceAll(',', '') : cell;

export function withDecimalComma(cell: string): string {
  if (/^[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/.test(cell)) return cell.replaceAll('.', '').replace(',', '.');
  return cell.includes('.') ? '' : cell.replace(/(?<=\d),(?=\d)/, '.');
}

/** Gives the function that respells each cell with a decimal point and no thousands marks. */
export function spellingOf(rows: Iterable<Row>): (cell: string) => string {
  const found: { point?: string; comma?: string; either?: string } = {};
  for (const { line, cells } of rows) {
    for (const cell of cells.filter((cell) => /[.,]/.test(cell))) {
      const [point, comma] = [withDecimalPoint, withDecimalComma].map((to) => parseNumber(to(cell)) !== undefined);
      const kind = point && comma ? cell.includes(',') && 'either' : point ? 'point' : comma && 'comma';
      if (kind) found[kind] ??= `${describe(cell)} on line ${line}`;
    }
  }
  if (found.point && found.comma)
    throw new FormatError(`It mixes decimal marks: ${found.point} and ${found.comma}. Use a point throughout.`);
  if (found.either && !found.point && !found.comma) {
    throw new FormatError(
      `The comma of ${found.either} may be a decimal mark or a thousands mark. Use a decimal point and no thousands marks.`,
    );
  }
  return found.comma ? withDecimalComma : withDecimalPoint;
}
