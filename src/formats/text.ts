// What tables and printed arrays share: lines, numbers as programs print them, and the tensor that collects them.
import { describe, plural } from '../numeric/arguments.ts';
import { CODECS, dataViewOf } from '../numeric/codec.ts';
import { BYTES, isFloat, type DType } from '../numeric/dtype.ts';
import { checkShape, checkTensorBytes } from '../numeric/shape.ts';
import { Tensor } from '../numeric/tensor.ts';
import { FormatError } from './file.ts';

export interface Line {
  /** Counted from 1. */
  line: number;
  text: string;
}

/** Stands where a comment was. It counts as white space, yet its line is not taken for an empty one. */
export const REMARK = '\v';

/** Comments, a Python prompt's input, and Markdown's fences and rules. A spreadsheet's #DIV/0! or #N/A is none. */
const REMARKS =
  /(?:^"?|[ \t])(?:#(?![A-Z/0]+[!?]|N\/A|#*[,;\t][-+.\d])|\/\/|```).*|^(?:>>>|In \[\d+\]:).*|^\|[ :]*--[-:| ]*$/gm;

export const lineAt = (text: string, index: number): number => text.slice(0, index).split('\n').length;

/** Names the first of `count` lines: "line 3 and 2 more lines". */
export function linesText(first: number, count: number): string {
  return `line ${first}${count > 1 ? ` and ${plural(count - 1, 'more line')}` : ''}`;
}

/** The note that tells the user of lines that were not read as values, if there are any. */
export function skipped(kind: string, lines: readonly Line[], count: number = lines.length): string[] {
  return lines
    .slice(0, 1)
    .map(({ line, text }) => `Skipped the ${kind} ${describe(text.trim())} on ${linesText(line, count)}.`);
}

/** The text with plain punctuation and without its comments. Line numbers stay. */
export function textOf(bytes: Uint8Array): { text: string; notes: string[] } {
  if (bytes.includes(0)) {
    throw new FormatError(
      'It is not UTF-8 text. Save UTF-16 text again as UTF-8; name raw values .bin, and give load a dtype.',
    );
  }
  let [first, count]: [Line[], number] = [[], 0];
  // Word processors and Chinese keyboards have their own minus, ellipsis and punctuation.
  const text = new TextDecoder()
    .decode(bytes)
    .replace(/\r\r?\n|\r/g, '\n')
    .replace(/[−–]/g, '-')
    .replaceAll('…', '...')
    .replace(/[\uff01-\uff5e]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(REMARKS, (remark: string, at: number, whole: string) => {
      if (count++ === 0) first = [{ line: lineAt(whole, at), text: remark }];
      return REMARK;
    });
  return { text, notes: skipped('comment', first, count) };
}

/** Labels that change what the values mean, and so cannot be skipped. */
const QUALIFIERS: readonly [pattern: RegExp, message: string][] = [
  [/\de[-+]\d{1,3} \*[ \t]*$/m, 'has a factor for all the values. Delete it, and multiply after loading.'],
  [/fortran_order['"]: ?true/i, 'says that the values go column by column. Save them row by row, or with np.save.'],
];

export function checkUnqualified(text: string): void {
  for (const [pattern, message] of QUALIFIERS) {
    const at = text.search(pattern);
    if (at >= 0) throw new FormatError(`Line ${lineAt(text, at)} ${message}`);
  }
}

/** A dump of floats in hexadecimal is likely to be of their bits. */
export function hexadecimalNotes(text: string, dtype: DType | undefined): string[] {
  const found = dtype && isFloat(dtype) && /\b0x[\da-f]{1,16}\b/i.exec(text)?.[0];
  if (!found) return [];
  return [
    `Read ${found} as the number ${BigInt(found)}, not as the bits of a ${dtype}. For bits, load the file as ` +
      `uint${8 * BYTES[dtype]}, and call .view('${dtype}').`,
  ];
}

const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
export const WHOLE = /^[-+]?\d+$/;

const WORDS = new Map([
  ['nan', NaN],
  ['nan(ind)', NaN],
  ['inf', Infinity],
  ['infinity', Infinity],
  ['∞', Infinity],
  ['true', 1],
  ['false', 0],
]);

/** Undefined for anything but a number. C's `1.5f` and `0x3c`, and Fortran's `1.5D+00`, count. */
export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]/, '').toLowerCase();
  if (/^0x[\da-f]+$/.test(digits)) return sign * Number(digits);
  const plain = digits.replace(/d(?=[-+]\d)/, 'e').replace(/f$(?<=[.e][-+]?\d*f)/, '');
  if (!/^[-+]/.test(plain) && DECIMAL.test(plain)) return sign * Number(plain);
  return WORDS.has(digits) ? sign * WORDS.get(digits)! : undefined;
}

export const isNumber = (text: string): boolean => parseNumber(text) !== undefined;

/** The words and numbers of a line, whichever separator it uses. */
export const tokensOf = (text: string): string[] => text.replace(/["[\]{}()]/g, '').match(/[^\s,;|]+/g) ?? [];

export function notANumber(text: string, line: number, fix: string): FormatError {
  return new FormatError(
    /\.\.\.|^\.\.$/.test(text)
      ? `Line ${line} has '...', where the printout left values out. Print them all, after np.set_printoptions(` +
          "threshold=sys.maxsize) or torch.set_printoptions(profile='full'), or use np.save or df.to_csv."
      : `Line ${line} has ${describe(text)}, which is not a ${/[\d.]j\)?$/.test(text) ? 'real ' : ''}number. ${fix}`,
  );
}

export class TensorBuilder {
  readonly #dtype: DType;
  #bytes = new Uint8Array(1024);
  #view = dataViewOf(this.#bytes);
  #count = 0;

  constructor(dtype: DType) {
    this.#dtype = dtype;
  }

  /** False if the text is no number. */
  add(text: string, line: number): boolean {
    const value = parseNumber(text);
    if (value === undefined) return false;
    const dtype = this.#dtype;
    const at = this.#count++ * BYTES[dtype];
    if (at === this.#bytes.length) {
      checkTensorBytes([this.#count], dtype);
      const larger = new Uint8Array(2 * at);
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = dataViewOf(larger);
    }
    const { get, set } = CODECS[dtype];
    let fits = true;
    if (dtype.endsWith('int64') && Number.isFinite(value) && WHOLE.test(text)) {
      const whole = BigInt(text);
      this.#view.setBigUint64(at, whole, true);
      fits = whole === (dtype === 'int64' ? BigInt.asIntN(64, whole) : BigInt.asUintN(64, whole));
    } else {
      set(this.#view, at, value);
      fits = isFloat(dtype) || get(this.#view, at) === value;
    }
    if (!fits)
      throw new FormatError(`Line ${line} has ${describe(text)}, which ${dtype} cannot hold. Give load another dtype.`);
    return true;
  }

  finish(shape: readonly number[]): Tensor {
    return new Tensor(this.#dtype, checkShape(shape), this.#bytes.slice(0, this.#count * BYTES[this.#dtype]));
  }
}
