import { checkFileSize } from '../../formats/file.ts';
import { formatBytes, LimitError, LIMITS } from '../../limits.ts';
import { type AttachedFile, attachFile, useNotebook } from '../state/notebook.ts';
import { messageOf, notify } from '../state/notices.ts';
import { isSourceFile } from '../state/texts.ts';

/** The size of a notebook together with the source files among `files`. */
export function sourceBytesOf(source: string, files: readonly AttachedFile[]): number {
  return files.filter(isSourceFile).reduce((sum, { blob }) => sum + blob.size, new Blob([source]).size);
}

export function checkSourcesFit(source: string, files: readonly AttachedFile[]): void {
  const bytes = sourceBytesOf(source, files);
  if (bytes <= LIMITS.sourceBytes) return;
  throw new LimitError(
    `Nothing was attached. The notebook and its source files would take ${bytes} bytes, and the limit is ` +
      `${formatBytes(LIMITS.sourceBytes)}. Leave out the files that it does not need.`,
  );
}

/** A File stops being readable when it changes on the disk, as a dump does with each run on the device. */
export async function copyOf(file: Blob, name: string): Promise<Blob> {
  checkFileSize(name, file.size);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} could not be read. If it is a folder, drop it or use the Folder button.`);
  });
  return new Blob([bytes]);
}

/** Attaches a file that the user gave, or says why not. */
export async function attach(file: File, name: string = file.name): Promise<boolean> {
  try {
    const copy = { name, blob: await copyOf(file, name) };
    const { source, files } = useNotebook.getState();
    if (isSourceFile(copy)) checkSourcesFit(source, [...files.filter((other) => other.name !== name), copy]);
    attachFile(copy);
    return true;
  } catch (error) {
    notify('files', messageOf(error));
    return false;
  }
}
