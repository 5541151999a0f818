// Arrays as NumPy, PyTorch and their kin print them, and as JSON or a C initialiser lists them.
import { LimitError, LIMITS } from '../limits.ts';
import { describe, plural } from '../numeric/arguments.ts';
import { DTYPES, type DType } from '../numeric/dtype.ts';
import { formatShape } from '../numeric/format.ts';
import { sizeOf } from '../numeric/shape.ts';
import { FormatError, type Contents } from './file.ts';
import { isNumber, lineAt, notANumber, skipped, TensorBuilder, tokensOf, type Line } from './text.ts';

/** A bracket that opens values, as that of `Out[3]` or `[9 rows x 2 columns]` does not, or one value such as `tensor(0.5)`. */
const OPENING =
  /(?<![\w\]])[[{](?!\d+ rows x )(?=\s*(?:[-+.\d[\]{]|(?:nan|inf|infinity|null|true|false)\b|np\.|tensor\(|array\(|$))|\b(?:tensor|array|np\.\w+)\(([^\s()[\],]+)\)/gi;

/** What a library prints beside the values, and a shape that is printed before or after them. */
const ATTRIBUTE =
  /(?:,\s*)?(?:\b(?:dtype=['"]?(?:\w+\.)?([<>\w]+)['"]?|device='[^']*'|grad_fn=<\w+>|requires_grad=True)|(?:"?\b(?:shape|size)"? ?[=:] ?|\btorch\.Size\(|(?<=^|[\])] )(?=\([\d, ]*\)(?: (?:torch\.)?(?:b?float|u?int|bool)\d*)?$))[[(]([\d\s,]*)[\])])/gm;

const isBalanced = (text: string): boolean => text.split(/[[{]/).length === text.split(/[\]}]/).length;

/** A table may have brackets in its title, but they follow a word and close on their line, and the text ends in a row. */
export function isPrintout(text: string): boolean {
  if (/\b(?:tensor|array|np\.\w+)\((?:[-+.\d[]|nan|inf|true|false)/i.test(text)) return true;
  const start = text.search(OPENING);
  if (start < 0) return false;
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const isTitle = /\p{L}/u.test(before) && !/= ?$/.test(before) && isBalanced(text.slice(start).split('\n', 1)[0]);
  const last = text.slice(text.trimEnd().lastIndexOf('\n') + 1);
  return !isTitle || /[\]}]/.test(last) || !tokensOf(last).every(isNumber);
}

function dtypeOf(stated: ReadonlySet<string>, text: string, start: number): DType {
  const call = /\b(tensor|array|np\.\w+)\(/.exec(text.slice(Math.max(0, start - 9), start + 12))?.[1];
  const [name = call?.match(/^np\.(?!array)(\w+)/)?.[1], other] = stated;
  if (other) throw new FormatError(`The printout mixes the dtypes ${name} and ${other}. Give load a dtype.`);
  if (name) {
    const dtype = name.startsWith('bool') ? 'uint8' : DTYPES.find((known) => known === name);
    if (dtype) return dtype;
    throw new FormatError(`The printout has the dtype ${describe(name)}, which has no Tensor type. Give load a dtype.`);
  }
  // Both libraries leave out their default types.
  const values = text.slice(start, text.lastIndexOf(')'));
  if (!call) return 'float64';
  if (/true|false/i.test(values)) return 'uint8';
  if (/\d/.test(values) && !/\d[.e]|\bnan|\binf\b/.test(values)) return 'int64';
  return call === 'tensor' ? 'float32' : 'float64';
}

/** Reads from the bracket at `start` to the one that closes it. */
function readNested(text: string, start: number, builder: TensorBuilder): { shape: number[]; end: number } {
  const [shape, counts]: number[][] = [[], []];
  const firstLine = lineAt(text, start);
  let [line, wantsValue] = [firstLine, true];
  let rank: number | undefined;
  const uneven = (): FormatError =>
    new FormatError(`Line ${line} has values and rows side by side. Each row needs the same depth.`);
  // The items of a list may be printed as np.float32(1.5) or tensor(1.5).
  const tokens = /(?:tensor|np\.\w+)\(([^\s()[\],]+)\)|[[\]{},\n]|[^\s[\]{},]+/g;
  for (const { 0: whole, 1: token = whole, index } of text.slice(start).matchAll(tokens)) {
    if (token === '\n') line++;
    else if (token === ',') {
      if (wantsValue)
        throw new FormatError(`Line ${line} has a comma with no value before it. Write nan, or delete it.`);
    } else if (token === '[' || token === '{') {
      if (counts.length === rank) throw uneven();
      if (counts.push(0) > LIMITS.axes)
        throw new LimitError(`The brackets nest deeper than the limit of ${LIMITS.axes} axes.`);
    } else if (token === ']' || token === '}') {
      rank ??= counts.length;
      const count = counts.pop()!;
      const length = (shape[counts.length] ??= count);
      if (count !== length)
        throw new FormatError(
          `The row that ends on line ${line} has ${plural(count, 'item')}, but the first has ${length}.`,
        );
      if (counts.length === 0) return { shape, end: start + index + 1 };
      counts[counts.length - 1]++;
    } else {
      if (!builder.add(token, line)) throw notANumber(token, line, 'Keep one array of numbers, with nan for a gap.');
      if (counts.length !== (rank ??= counts.length)) throw uneven();
      counts[counts.length - 1]++;
    }
    if (token !== '\n') wantsValue = ',[{'.includes(token);
  }
  throw new FormatError(`The printout is cut short: the bracket on line ${firstLine} never closes. Copy all of it.`);
}

/** Reads one value from each line that has one, as a loop prints them. Gives the other lines and the label. */
function readScalars(text: string, builder: TensorBuilder): { shape: number[]; around: Line[] } {
  const around: Line[] = [];
  let [count, label]: [number, string?] = [0];
  for (const [index, content] of text.split('\n').entries()) {
    const line = index + 1;
    const rest = content.replace(OPENING, (whole: string, value: string = whole) => {
      if (!builder.add(value, line)) throw notANumber(value, line, 'Keep one array in a file.');
      count++;
      return '';
    });
    const isOdd = rest === content ? /\d|\bnan\b|\binf\b/.test(rest) : rest.trim() !== (label ?? rest.trim());
    if (isOdd || /^[^(]*\)/.test(rest))
      throw new FormatError(`Line ${line} is unlike the other lines of values. Give all the same label, or none.`);
    if (rest === content || label === undefined) around.push({ line, text: rest });
    if (rest !== content) label = rest.trim();
  }
  return { shape: count === 1 ? [] : [count], around };
}

export function readPrintout(whole: string, asked?: DType): Contents {
  const dtypes = new Set<string>();
  let stated: number[] | undefined;
  const text = whole.replace(ATTRIBUTE, (attribute: string, dtype?: string, shape?: string) => {
    if (dtype) dtypes.add(dtype.toLowerCase());
    stated = shape?.match(/\d+/g)?.map(Number) ?? stated;
    return '\n'.repeat(lineAt(attribute, Infinity) - 1);
  });
  const start = text.search(OPENING);
  if (start < 0) throw new FormatError('The printout has no values in brackets. Copy all of it.');
  const builder = new TensorBuilder(asked ?? dtypeOf(dtypes, text, start));

  let shape: number[], around: Line[];
  if ('[{'.includes(text[start])) {
    let end: number;
    ({ shape, end } = readNested(text, start, builder));
    const [lastLine, after] = [lineAt(text, end), text.slice(end)];
    if (after.search(OPENING) >= 0 || !isBalanced(text.slice(0, start) + after))
      throw new FormatError(
        `More follows the array that ends on line ${lastLine}, or a bracket is unpaired. Keep one array in a file, ` +
          'or put [ and ] around arrays of one shape.',
      );
    const linesFrom = (part: string, first: number): Line[] =>
      part.split('\n').map((text, index) => ({ line: first + index, text }));
    around = [
      ...linesFrom(text.slice(0, start).replace(/\b(?:\w+\.)?(?:tensor|array)\($/i, ''), 1),
      ...linesFrom(after, lastLine),
    ];
  } else ({ shape, around } = readScalars(text, builder));

  for (const { line, text } of around) {
    const tokens = tokensOf(text);
    if (2 * tokens.filter(isNumber).length > tokens.length)
      throw new FormatError(`Line ${line} has numbers outside the array. Move them into it, or put # before them.`);
  }
  if (stated && sizeOf(stated) !== sizeOf(shape)) {
    throw new FormatError(
      `It states the shape ${formatShape(stated)}, but holds ${plural(sizeOf(shape), 'value')}. Copy all of it, or delete the shape.`,
    );
  }
  // An empty array's brackets do not show its shape, and nor do those of a flat list.
  const tensor = builder.finish(shape.length === 1 ? (stated ?? shape) : shape);
  return {
    tensor,
    notes: skipped(
      'label',
      around.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)),
    ),
  };
}
