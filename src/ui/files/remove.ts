import { type AttachedFile, attachFile, removeFile } from '../state/notebook.ts';
import { dismiss, notify } from '../state/notices.ts';
import { unusedName } from './names.ts';

/** What was pasted or typed may exist nowhere else. */
export function removeWithUndo(file: AttachedFile): void {
  removeFile(file.name);
  const undo = (): void => {
    attachFile({ ...file, name: unusedName(file.name) });
    dismiss('files');
  };
  notify('files', `Removed ${file.name}.`, 'info', { label: 'Undo', act: undo });
}
