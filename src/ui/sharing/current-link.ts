import type { FileNote } from '../../notebook/contents.ts';
import { encodeLink, filesThatTravel, type LinkFile } from '../../notebook/link.ts';
import { movedControls } from '../state/controls.ts';
import { missingFiles, unchangedExample, useNotebook } from '../state/notebook.ts';
import { checksumOf } from './checksum.ts';

/** The folder of this page, which a host may serve as `embed.html`, `embed`, `index.html` or `index`. */
export const PLAYGROUND: string = new URL('.', location.href).href;

export interface CurrentLink {
  hash: string;
  /** The files that travel whole, and those that travel by name only. */
  carried: FileNote[];
  leftOut: FileNote[];
}

/** The link to the open notebook. Throws if that is past the limit. */
export async function currentLink(): Promise<CurrentLink> {
  const notebook = useNotebook.getState();
  const controls = movedControls();
  const example = unchangedExample(notebook);
  // The gallery has an unchanged example's source files.
  const attached = (example ? [] : notebook.files).map(({ name, blob }) => ({ name, size: blob.size, blob }));
  const travelling = filesThatTravel(attached);
  const read = async (file: (typeof attached)[number]): Promise<LinkFile> => {
    const { name, size, blob } = file;
    return travelling.includes(file)
      ? { name, size, bytes: new Uint8Array(await blob.arrayBuffer()) }
      : { name, size, checksum: await checksumOf(blob) };
  };
  const files: LinkFile[] = [...(await Promise.all(attached.map(read))), ...missingFiles(notebook)];

  const { hash } = encodeLink({ ...(example ? { example } : { source: notebook.source }), controls, files });
  return { hash, carried: files.filter(({ bytes }) => bytes), leftOut: files.filter(({ bytes }) => !bytes) };
}
