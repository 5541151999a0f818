import { NOTEBOOK_ENDING, writeNotebookFile } from '../../notebook/notebook-file.ts';
import { download } from '../files/transfer.ts';
import { movedControls } from '../state/controls.ts';
import { missingFiles, titleOf, useNotebook } from '../state/notebook.ts';
import { dismiss, messageOf, notify } from '../state/notices.ts';
import { useDraft } from '../storage/autosave.ts';

/** The file's name without its ending. A draft's name that would do for a file, such as `My_kernel.v2`, is kept as it is. */
function fileStem(): string {
  const { source, example } = useNotebook.getState();
  const given = useDraft.getState().name?.replace(/\.ts$/i, '');
  if (given && /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(given)) return given;
  const words = (given ?? example?.id ?? titleOf(source)).toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return words?.join('-') ?? 'notebook';
}

function downloadSource(): void {
  download(`${fileStem()}.ts`, useNotebook.getState().source);
}

/** Gives plain source where that is all there is, and otherwise a notebook file. */
export async function downloadNotebook(): Promise<void> {
  const notebook = useNotebook.getState();
  const controls = movedControls();
  const missing = missingFiles(notebook);
  dismiss('download');
  if (Object.keys(controls).length + notebook.files.length + missing.length === 0) return downloadSource();

  const name = fileStem() + NOTEBOOK_ENDING;
  const sourceAlone = { label: 'Get the source alone, as .ts', act: downloadSource };
  try {
    const attached = await Promise.all(
      notebook.files.map(async ({ name, blob }) => ({
        name,
        size: blob.size,
        bytes: new Uint8Array(await blob.arrayBuffer()),
      })),
    );
    const parts = writeNotebookFile({ source: notebook.source, controls, files: [...attached, ...missing] });
    download(name, new Blob(parts as BlobPart[]));
    notify(
      'download',
      `${name} holds the source, the controls and the attached files. Open reads it.`,
      'info',
      sourceAlone,
    );
  } catch (error) {
    notify('download', `The notebook was not downloaded. ${messageOf(error)}`, 'error', sourceAlone);
  }
}
