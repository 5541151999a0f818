// NumPy's .npz format: a zip archive of .npy files.
import CRC32 from 'crc-32';
import { unzipSync } from 'fflate';
import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { dataViewOf } from '../numeric/codec.ts';
import type { DType } from '../numeric/dtype.ts';
import { checkEntryCount, FormatError, startsWith, type Entry } from './file.ts';
import { npyEntry } from './npy.ts';

const isArray = (name: string): boolean => /\.npy$/i.test(name) && !name.startsWith('__MACOSX/');

/** A 32-bit field with this value is given in full in a Zip64 record. */
const ZIP64 = 0xffffffff;

/** What the central directory claims of each member (APPNOTE 4.3.12). fflate neither checks checksums nor gives them. */
function directoryOf(bytes: Uint8Array): { checksum: number; size: number }[] {
  const view = dataViewOf(bytes);
  let end = bytes.length - 22;
  // A comment of up to 65,535 bytes may follow the end record.
  for (; end < 0 || view.getUint32(end, true) !== 0x06054b50; end--) {
    if (end <= Math.max(0, bytes.length - 22 - 0xffff)) throw new Error('it has no directory at its end');
  }
  let at = view.getUint32(end + 16, true);
  if (at === ZIP64) at = view.getUint32(view.getUint32(end - 12, true) + 48, true);
  const members = [];
  while (view.getUint32(at, true) === 0x02014b50) {
    checkEntryCount(members.push({ checksum: view.getInt32(at + 16, true), size: view.getUint32(at + 24, true) }));
    at += 46 + view.getUint16(at + 28, true) + view.getUint16(at + 30, true) + view.getUint16(at + 32, true);
  }
  return members;
}

function checkUnpackedSize(size: number): void {
  if (size <= LIMITS.tensorBytes) return;
  throw new LimitError(`It unpacks to more than the limit for one file, ${formatBytes(LIMITS.tensorBytes)}.`);
}

function unpack(bytes: Uint8Array): [name: string, bytes: Uint8Array][] {
  const directory = directoryOf(bytes);
  checkUnpackedSize(directory.reduce((sum, { size }) => sum + (size === ZIP64 ? 0 : size), 0));
  // As in NumPy, the last member of a name is the one that counts.
  const checksums = new Map<string, number>();
  let [index, unpacked] = [0, 0];
  const members = unzipSync(bytes, {
    filter({ name, originalSize, size }) {
      if (index === directory.length) throw new Error('its directory is too short');
      checksums.set(name, directory[index++].checksum);
      checkUnpackedSize((unpacked += Math.max(originalSize, size)));
      return isArray(name);
    },
  });
  if (index < directory.length) throw new Error('its directory is too long');
  if (index > 0 && Object.keys(members).length === 0)
    throw new FormatError('It is a zip archive with no .npy file in it.');
  return Object.entries(members).map(([name, member]) => {
    if (CRC32.buf(member) !== checksums.get(name)) throw new FormatError(`It is damaged: ${name} fails its checksum.`);
    return [name.slice(0, -'.npy'.length), member];
  });
}

export function npzEntries(bytes: Uint8Array, asked?: DType): Entry[] {
  if (!startsWith(bytes, 'PK')) throw new FormatError('It is not a zip archive, as an .npz file is.');
  try {
    return unpack(bytes).map(([name, member]) => npyEntry(name, member, asked));
  } catch (error) {
    if (error instanceof FormatError || error instanceof LimitError) throw error;
    throw new FormatError(`The archive is truncated or damaged (${(error as Error).message}). Copy or save it again.`);
  }
}
