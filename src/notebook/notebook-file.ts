// The file that keeps a notebook together with its controls and data. Users keep these for years, so a change here
// needs a new version, a fixture beside version 1's, and must go on reading the old ones.
//
// Its first line is `KERNELSCOPE <version> <checksum>`. The rest is the layout of `contents.ts`, not compressed. The
// checksum is the CRC-32 of that rest, as eight hexadecimal digits in lower case.
import CRC32 from 'crc-32';
import { checkFileSize, FormatError, startsWith } from '../formats/file.ts';
import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { checkSourceBytes } from './cells.ts';
import { type Contents, packContents, unpackContents } from './contents.ts';

const VERSION = 1;
const MAGIC = 'KERNELSCOPE ';

export const NOTEBOOK_ENDING = '.kernelscope';

/** Refuses a file by its name and size, before it is read. */
export function checkNotebookSize(name: string, size: number): void {
  const limit = /\.[cm]?[jt]s$/i.test(name) ? LIMITS.sourceBytes : LIMITS.notebookFileBytes;
  if (size <= limit) return;
  throw new LimitError(`${name} takes ${size} bytes, and the limit for a notebook is ${formatBytes(limit)}.`);
}

function firstLine(body: readonly Uint8Array[]): string {
  const checksum = body.reduce((sofar, part) => CRC32.buf(part, sofar), 0) >>> 0;
  return `${MAGIC}${VERSION} ${checksum.toString(16).padStart(8, '0')}\n`;
}

/** The file's bytes, in parts. Throws LimitError rather than write what `readNotebookFile` would refuse. */
export function writeNotebookFile(contents: Contents): Uint8Array[] {
  const body = packContents(contents);
  for (const text of [body[0], body.at(-1)!]) checkSourceBytes(text.length);
  const size = body.reduce((sum, part) => sum + part.length, firstLine([]).length);
  checkNotebookSize('With its files this notebook', size);
  return [new TextEncoder().encode(firstLine(body)), ...body];
}

/**
 * What a notebook file holds, whatever its name. Undefined for any other file, such as plain source. Its files are
 * views of `bytes`. Throws FormatError for a file that is damaged or newer, and LimitError.
 */
export function readNotebookFile(name: string, bytes: Uint8Array): Contents | undefined {
  if (!startsWith(bytes, MAGIC) && !name.toLowerCase().endsWith(NOTEBOOK_ENDING)) return undefined;
  const start = new TextDecoder().decode(bytes.subarray(0, 64));
  const version = Number(/^KERNELSCOPE (\d+)\s/.exec(start)?.[1]);
  if (version > VERSION) {
    throw new FormatError(
      `${name} was saved by a newer Kernelscope: it has format version ${version}, and this one reads up to ` +
        `${VERSION}. Update Kernelscope to open it.`,
    );
  }

  const damaged = new FormatError(
    `${name} is damaged: part of it is missing or changed. Copy or download it again, and do not save it from a ` +
      'text editor.',
  );
  const body = bytes.subarray(firstLine([]).length);
  if (!startsWith(bytes, firstLine([body]))) throw damaged;
  try {
    const contents = unpackContents(body, checkSourceBytes);
    for (const file of contents.files) if (file.bytes) checkFileSize(file.name, file.size);
    return contents;
  } catch (error) {
    throw error instanceof LimitError ? error : damaged;
  }
}
