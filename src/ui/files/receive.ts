import { checkSourceBytes, headingOf } from '../../notebook/cells.ts';
import { checkNotebookSize, NOTEBOOK_ENDING, readNotebookFile } from '../../notebook/notebook-file.ts';
import { openNewDraft } from '../state/navigation.ts';
import { unpackFiles } from '../state/notebook.ts';
import { dismiss, messageOf, notify } from '../state/notices.ts';
import { attach } from './attach.ts';

function plainSource(name: string, bytes: Uint8Array): string {
  checkSourceBytes(bytes.length);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} could not be read as UTF-8 text. Save it as UTF-8, and open it again.`);
  }
}

/** Opens a notebook file or plain source as a new draft. One with no heading is named after the file. */
export async function openNotebookFile(file: File): Promise<void> {
  try {
    checkNotebookSize(file.name, file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const saved = readNotebookFile(file.name, bytes);
    const source = saved?.source ?? plainSource(file.name, bytes);
    const name = headingOf(source).title ? undefined : file.name.replace(/(?<=.)\.\w+$/, '');
    openNewDraft({ source, controls: saved?.controls, ...unpackFiles(saved?.files ?? []) }, name);
  } catch (error) {
    notify('files', messageOf(error));
  }
}

/** Files that were dropped, picked or pasted. A notebook among them is opened, and the rest are attached. */
export async function receiveFiles(files: readonly File[]): Promise<void> {
  dismiss('files');
  const isNotebook = ({ name }: File): boolean =>
    ['.ts', '.js', NOTEBOOK_ENDING].some((ending) => name.toLowerCase().endsWith(ending));
  for (const file of files.filter(isNotebook)) await openNotebookFile(file);
  for (const file of files) if (!isNotebook(file)) await attach(file);
}
