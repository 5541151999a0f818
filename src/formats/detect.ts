// Which format a file is in, by its name and its first bytes.
import { listOf } from '../numeric/arguments.ts';
import { checkFileSize, FormatError, startsWith } from './file.ts';
import { NPY_MAGIC } from './npy.ts';
import { looksLikeSafetensors } from './safetensors.ts';
import { isNumber, tokensOf } from './text.ts';

export type Format = 'npy' | 'npz' | 'safetensors' | 'raw' | 'text';

const FORMAT_OF_ENDING = new Map<string, Format>([
  ['.npy', 'npy'],
  ['.npz', 'npz'],
  ['.safetensors', 'safetensors'],
  ['.bin', 'raw'],
  ['.raw', 'raw'],
  ['.csv', 'text'],
  ['.tsv', 'text'],
  ['.txt', 'text'],
  ['.json', 'text'],
]);

export const endingOf = (file: string): string => /\.[^./\\]*$/.exec(file)?.[0].toLowerCase() ?? '';

function formatByContent(bytes: Uint8Array): Format | undefined {
  if (startsWith(bytes, NPY_MAGIC)) return 'npy';
  if (startsWith(bytes, 'PK\x03\x04')) return 'npz';
  return looksLikeSafetensors(bytes) ? 'safetensors' : undefined;
}

/** What people get in place of the file that they meant to download or export. */
const IMPOSTORS: readonly [start: RegExp, message: string][] = [
  [/^version https:\/\/git-lfs/, 'It is a Git LFS pointer, not the data. Run `git lfs pull`.'],
  [/^\s*<(?:!doctype html|html)/i, 'It is a web page, not the data. Download the raw file.'],
  [
    // torch.save writes a zip archive that begins with data.pkl. Before 1.6 it wrote a pickle of a magic number.
    /^PK[^]{28}.*\/data\.pkl|^\x80.\x8a\nl\xfc\x9cF/,
    'It is a PyTorch checkpoint, which takes Python to read. Save it with safetensors or np.savez.',
  ],
];

/** Raw values soon have a byte that no text has, and they hardly ever spell one number after another. */
function spellsNumbers(bytes: string): boolean {
  // PowerShell's `>` writes UTF-16, which is text too and is refused as such.
  const start = bytes.startsWith('\xff\xfe') ? bytes.slice(2).replaceAll('\0', '') : bytes;
  const tokens = tokensOf(start.replace(/[=:]/g, ' '));
  const numbers = tokens.filter(isNumber).length;
  return !/[^\t\n\r -\xff]/.test(start) && /\d\.\d|\d\r?\n|\d\s+-?\d/.test(start) && 4 * numbers >= tokens.length;
}

/** A file with an unknown ending is taken for raw values if `mayBeRaw`. */
export function formatOf(file: string, bytes: Uint8Array, mayBeRaw: boolean): Format {
  checkFileSize('It', bytes.length);
  const start = String.fromCharCode(...bytes.subarray(0, 4096));
  for (const [pattern, message] of IMPOSTORS) if (pattern.test(start)) throw new FormatError(message);
  const [named, found] = [FORMAT_OF_ENDING.get(endingOf(file)), formatByContent(bytes)];
  if (named && found && named !== found) {
    const zip = 'a zip archive, such as an .npz file or an Excel workbook. If it is an .npz file, rename it';
    throw new FormatError(
      `Despite its name it is ${found === 'npz' ? zip : `in the .${found} format. Rename it to end in .${found}`}.`,
    );
  }
  // A few bytes may spell a number by chance.
  if (endingOf(file) === '.bin' && bytes.length >= 12 && spellsNumbers(start))
    throw new FormatError(
      'Despite its name it holds numbers as text. Rename it to end in .txt, or in .raw to read its bytes.',
    );
  const format = named ?? found ?? (spellsNumbers(start) ? 'text' : mayBeRaw && 'raw');
  if (!format) {
    throw new FormatError(
      `Its ending is none of ${listOf([...FORMAT_OF_ENDING.keys()])}. If it holds raw values, give load a dtype.`,
    );
  }
  if (bytes.length === 0 && format !== 'raw' && format !== 'text') throw new FormatError('It is empty.');
  return format;
}
