import CRC32 from 'crc-32';

/** A large file is read in pieces of this size, so that the page stays responsive. */
const PIECE_BYTES = 2 ** 22;

const known = new WeakMap<Blob, Promise<number>>();

async function compute(blob: Blob): Promise<number> {
  let checksum = 0;
  for (let at = 0; at < blob.size; at += PIECE_BYTES) {
    checksum = CRC32.buf(new Uint8Array(await blob.slice(at, at + PIECE_BYTES).arrayBuffer()), checksum);
  }
  return checksum;
}

/** A file's CRC-32, worked out once. */
export function checksumOf(blob: Blob): Promise<number> {
  if (!known.has(blob)) known.set(blob, compute(blob));
  return known.get(blob)!;
}
