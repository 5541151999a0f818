// Between a source file's bytes and the text that an editor works on.
import { withLineFeeds } from '../state/notebook.ts';

export interface Decoded {
  /** With line feeds, and with no byte order mark. */
  text: string;
  encoding: 'UTF-8' | 'UTF-16' | 'GBK' | 'Latin-1';
  hasMark: boolean;
  /** The ending that most of its lines have. */
  lineEnd: '\n' | '\r\n';
}

function decodeAs(label: string, bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(label, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Files from a Chinese Windows are in GBK, of which GB 18030 is a superset. Any bytes at all are valid Latin-1. */
export function decodeSource(bytes: Uint8Array): Decoded {
  const candidates: [Decoded['encoding'], string | false][] = [
    ['UTF-8', 'utf-8'],
    ['UTF-16', bytes[0] === 0xff && bytes[1] === 0xfe && 'utf-16le'],
    ['UTF-16', bytes[0] === 0xfe && bytes[1] === 0xff && 'utf-16be'],
    ['GBK', 'gb18030'],
  ];
  for (const [encoding, label] of candidates) {
    const contents = label ? decodeAs(label, bytes) : undefined;
    if (contents !== undefined) return describe(contents, encoding);
  }
  return describe(new TextDecoder('latin1').decode(bytes), 'Latin-1');
}

function describe(contents: string, encoding: Decoded['encoding']): Decoded {
  const isWindows = 2 * (contents.split('\r\n').length - 1) > contents.split('\n').length - 1;
  const hasMark = contents.startsWith('\uFEFF');
  return { text: withLineFeeds(contents), encoding, hasMark, lineEnd: isWindows ? '\r\n' : '\n' };
}

/** An edited text with the mark and the line endings that its file had. Browsers can write it only as UTF-8. */
export function inFormOf({ hasMark, lineEnd }: Decoded, text: string): string {
  return (hasMark ? '\uFEFF' : '') + text.replaceAll('\n', lineEnd);
}
