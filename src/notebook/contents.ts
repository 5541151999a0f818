// A notebook with its controls and files, as bytes. Links and notebook files both hold this layout, and both are kept
// for years: one line of JSON (the manifest), then the files that travel, then the source in UTF-8.
import * as v from 'valibot';
import { controlValueSchema, type ControlValues } from '../api/control.ts';

/** What is known of a file that did not travel, so that the reader can be asked for the right one. */
export const fileNoteSchema = v.object({
  name: v.string(),
  size: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  /** Its CRC-32 as a signed number, where the sender worked that out. */
  checksum: v.optional(v.number()),
});
export type FileNote = v.InferOutput<typeof fileNoteSchema>;

/** An attached file. Without `bytes` only the note travels. */
export interface PackedFile extends FileNote {
  bytes?: Uint8Array;
}

export interface Contents {
  source: string;
  controls: ControlValues;
  files: readonly PackedFile[];
}

const manifestSchema = v.object({
  controls: v.array(v.tuple([v.string(), controlValueSchema])),
  files: v.array(v.object({ ...fileNoteSchema.entries, travels: v.boolean() })),
});

/** The layout in parts, so that large files are not copied. */
export function packContents({ source, controls, files }: Contents): Uint8Array[] {
  const manifest: v.InferOutput<typeof manifestSchema> = {
    controls: Object.entries(controls),
    files: files.map(({ name, size, checksum, bytes }) =>
      bytes ? { name, size: bytes.length, travels: true } : { name, size, checksum, travels: false },
    ),
  };
  const utf8 = new TextEncoder();
  const carried = files.map(({ bytes }) => bytes).filter((bytes) => bytes !== undefined);
  return [utf8.encode(`${JSON.stringify(manifest)}\n`), ...carried, utf8.encode(source)];
}

/**
 * Throws if `body` is not in this layout. The files are views of it. `checkText` sees the size of the manifest, and
 * then of the source, before either is decoded.
 */
export function unpackContents(body: Uint8Array, checkText?: (bytes: number) => void): Contents {
  const decode = (bytes: Uint8Array): string => {
    checkText?.(bytes.length);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  };
  let at = body.indexOf(0x0a) + 1;
  const { controls, files: listed } = v.parse(manifestSchema, JSON.parse(decode(body.subarray(0, at))));
  const files = listed.map(({ travels, ...note }) =>
    travels ? { ...note, bytes: body.subarray(at, (at += note.size)) } : note,
  );
  if (at > body.length) throw new RangeError('The manifest lists more bytes than follow it.');
  return { source: decode(body.subarray(at)), controls: Object.fromEntries(controls), files };
}
