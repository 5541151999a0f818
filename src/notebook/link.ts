// The link format. Links are kept for years, so a change here needs a new version and must go on reading the old ones.
//
//   #v1=<payload>z                 a notebook
//   #example=<id>[/v1=<payload>z]  an unchanged gallery notebook, with any control values and files
//
// The payload is unpadded base64url of: the CRC-32 of the rest (little-endian), then raw DEFLATE of the layout in
// `contents.ts`. The z is there because chat programs take a final `_` or `-` for punctuation. They also cut links at
// `&`, so that is read in place of the `/` but never written.
import { fromByteArray, toByteArray } from 'base64-js';
import CRC32 from 'crc-32';
import { deflateSync, Inflate } from 'fflate';
import type { ControlValues } from '../api/control.ts';
import { isSource } from '../compiler/paths.ts';
import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { concatenate } from '../numeric/codec.ts';
import { type Contents, packContents, type PackedFile, unpackContents } from './contents.ts';

const VERSION = 1;

/** An attached file. Without `bytes` only its name travels, and the recipient is asked for it. */
export type LinkFile = PackedFile;

export type LinkContent = ({ source: string; example?: undefined } | { example: string; source?: undefined }) & {
  controls: ControlValues;
  files: readonly LinkFile[];
};

/** Why a link cannot be opened. The message is for the reader. */
export class LinkError extends Error {
  override readonly name: string = 'LinkError';
  readonly reason: 'damaged' | 'too-large' | 'newer';

  constructor(reason: LinkError['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** All source files, and the data files that fit, smallest first. Only these need their `bytes` read for `encodeLink`. */
export function filesThatTravel<File extends { name: string; size: number }>(files: readonly File[]): File[] {
  let total = 0;
  return files
    .toSorted((a, b) => a.size - b.size)
    .filter(({ name, size }) => isSource(name) || (total += size) <= LIMITS.linkFileBytes);
}

/** The hash, with its `#`, and the names of the files that are too large to travel in it. */
export function encodeLink({ source, example, controls, files }: LinkContent): { hash: string; leftOut: string[] } {
  const fields = example === undefined ? [] : [`example=${encodeURIComponent(example)}`];
  const travelling = new Set(filesThatTravel(files.filter((file) => file.bytes)));
  if (source !== undefined || Object.keys(controls).length + files.length > 0) {
    const packedFiles = files.map((file) => (travelling.has(file) ? file : { ...file, bytes: undefined }));
    const body = concatenate(packContents({ source: source ?? '', controls, files: packedFiles }));
    if (body.length > LIMITS.sourceBytes) {
      throw new LimitError(
        `With its controls and files this notebook takes ${body.length} bytes, and the limit for a link is ` +
          `${formatBytes(LIMITS.sourceBytes)}. Send it as a file instead.`,
      );
    }
    const packed = deflateSync(body, { level: 9 });
    const payload = concatenate([new Uint8Array(4), packed]);
    new DataView(payload.buffer).setInt32(0, CRC32.buf(packed), true);
    fields.push(`v${VERSION}=${fromByteArray(payload).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}z`);
  }
  return {
    hash: `#${fields.join('/')}`,
    leftOut: files.filter((file) => !travelling.has(file)).map(({ name }) => name),
  };
}

const damaged = (): LinkError =>
  new LinkError(
    'damaged',
    'This link is damaged: part of it is missing or changed. Chat and mail programs often cut long links. ' +
      'Copy the whole link, or ask the sender for the notebook as a file.',
  );

function inflate(packed: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate((part) => {
    parts.push(part);
    if ((size += part.length) <= LIMITS.sourceBytes) return;
    throw new LinkError(
      'too-large',
      `This link holds more than the limit of ${formatBytes(LIMITS.sourceBytes)}, so it was not opened.`,
    );
  });
  // DEFLATE expands a thousandfold at most, so small steps notice an over-limit link early.
  const step = 4096;
  for (let at = 0; at < packed.length; at += step)
    stream.push(packed.subarray(at, at + step), at + step >= packed.length);
  return concatenate(parts);
}

function unpack(text: string): Contents {
  // Mail programs wrap long links, and a sentence's punctuation sticks to their end.
  const digits = /^([\w-]+)z[^\w-]*$/.exec(text.replace(/\s/g, ''))?.[1];
  if (!digits) throw damaged();
  const payload = toByteArray(digits.padEnd(4 * Math.ceil(digits.length / 4), '='));
  const packed = payload.subarray(4);
  if (new DataView(payload.buffer).getInt32(0, true) !== CRC32.buf(packed)) throw damaged();
  return unpackContents(inflate(packed));
}

/** A hash's fields, also where HTML or a redirect has escaped the marks between them, once or more. */
function fieldsOf(hash: string): URLSearchParams {
  const text = hash
    .replace(/^#/, '')
    .replace(/%(?:25)*(26|2F|3D|3B|23)/gi, (_, code: string) => decodeURIComponent(`%${code}`))
    .replace(/&(?:amp;|#0*38;|#x26;)+|\/(?=v\d*(?:=|$))/gi, '&');
  return new URLSearchParams(text);
}

/** An example's id without the rest of the sentence that the link stood in. */
const idOf = (text: string): string => /^[\w-]*[a-z\d]/i.exec(text)?.[0] ?? text;

/** What is left when the payload after an example's id has been cut off, or the mark before it has been changed. */
const LOST_PAYLOAD = /(?:\/|&(?:a|am|amp|amp;)?)$|v\d+=/;

/** What a URL's hash holds. Undefined if it is no link at all, as `#draft=…` or `#section` is not. Throws LinkError. */
export function decodeLink(hash: string): LinkContent | undefined {
  const fields = fieldsOf(hash);
  const example = fields.has('example') ? idOf(fields.get('example')!) : undefined;
  const key = [...fields.keys()].find((name) => /^v\d*$/.test(name));
  if (key === undefined) {
    if (example === undefined) return undefined;
    if (LOST_PAYLOAD.test(hash)) throw damaged();
    return { example, controls: {}, files: [] };
  }
  const version = Number(key.slice(1));
  if (version > VERSION) {
    throw new LinkError(
      'newer',
      `This link was made by a newer Kernelscope: it has format version ${version}, and this one reads up to ` +
        `${VERSION}. Reload the page, or update Kernelscope.`,
    );
  }
  try {
    if (version !== VERSION) throw damaged();
    const { source, ...rest } = unpack(fields.get(key)!);
    return example === undefined ? { source, ...rest } : { example, ...rest };
  } catch (error) {
    throw error instanceof LinkError ? error : damaged();
  }
}
