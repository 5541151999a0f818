import { LIMITS } from '../../limits.ts';
import { type AttachedFile, useNotebook } from '../state/notebook.ts';
import { messageOf, notify } from '../state/notices.ts';
import { isSourceFile, shownTexts, useTextsRead } from '../state/texts.ts';
import { type Decoded, decodeSource } from './encoding.ts';

/** For each source file that has been read or edited, what it was when it came into the page. */
export const originals = new WeakMap<Blob, Decoded & { blob: Blob }>();

const started = new WeakSet<Blob>();

async function read({ name, blob }: AttachedFile): Promise<void> {
  started.add(blob);
  try {
    const decoded = decodeSource(new Uint8Array(await blob.arrayBuffer()));
    originals.set(blob, { ...decoded, blob });
    shownTexts.set(blob, decoded.text);
    useTextsRead.setState((count) => count + 1);
  } catch (error) {
    notify('files', `${name} could not be read: ${messageOf(error)}`);
  }
}

/** Reads the source files that are new to the page. One that is too large to compile is not shown either. */
export function readTexts(): void {
  for (const file of useNotebook.getState().files.filter(isSourceFile)) {
    const { blob } = file;
    if (!started.has(blob) && !shownTexts.has(blob) && blob.size <= LIMITS.sourceBytes) void read(file);
  }
}
