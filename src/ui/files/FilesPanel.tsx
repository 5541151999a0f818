import { ClipboardPaste, Paperclip } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { useNotebook } from '../state/notebook.ts';
import { FileRow } from './FileRow.tsx';
import './files.css';
import { PasteDialog } from './PasteDialog.tsx';
import { receiveFiles } from './receive.ts';
import { pickFiles } from './transfer.ts';

/** The notebook's attached files, under its source. */
export function FilesPanel(): ReactElement {
  const files = useNotebook((notebook) => notebook.files);
  const opening = useNotebook((notebook) => notebook.opening);
  const [pasted, setPasted] = useState<string>();

  // Pasting anywhere but into a field brings data: files as they are, and text by way of the dialog.
  useEffect(() => {
    const onPaste = (event: ClipboardEvent): void => {
      if ((event.target as Element).closest?.('input, textarea, .editor') || document.querySelector('dialog[open]'))
        return;
      const text = event.clipboardData?.getData('text/plain') ?? '';
      const given = [...(event.clipboardData?.files ?? [])].filter((file) => !file.type.startsWith('image/'));
      if (given.length > 0) void receiveFiles(given);
      else if (/\d/.test(text)) setPasted(text);
      event.preventDefault();
    };
    addEventListener('paste', onPaste);
    return () => removeEventListener('paste', onPaste);
  }, []);

  return (
    <section className="files" aria-label="Files">
      <div className="files-head">
        <b>Files</b>
        <span className="muted">
          {files.length > 0 ? `${files.length} attached` : 'Drop .npy, .npz, .safetensors, .bin or CSV anywhere'}
        </span>
        <button className="quiet" onClick={async () => receiveFiles(await pickFiles({ multiple: true }))}>
          <Paperclip size={14} /> Attach
        </button>
        <button className="quiet" onClick={() => setPasted('')}>
          <ClipboardPaste size={14} /> Paste
        </button>
      </div>
      {files.length > 0 && (
        <ul key={opening}>
          {files.map((file) => (
            <FileRow key={file.name} file={file} />
          ))}
        </ul>
      )}
      {pasted !== undefined && <PasteDialog initial={pasted} onClose={() => setPasted(undefined)} />}
    </section>
  );
}
