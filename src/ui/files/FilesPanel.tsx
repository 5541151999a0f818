import { ClipboardPaste, FilePlus, FolderOpen, Paperclip } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useCaret } from '../state/caret.ts';
import { useNotebook } from '../state/notebook.ts';
import { isSourceFile } from '../state/texts.ts';
import { chooseFiles, chooseFolder } from './choose.ts';
import './files.css';
import { isKernelSource, receiveFiles, receivePasted } from './receive.ts';
import { useFetched } from './use-fetched.ts';

const fetchParts = (): Promise<typeof import('./panel-parts.ts')> => import('./panel-parts.ts');

/** The notebook's data files, under its source. Its source files are tabs above it. */
export function FilesPanel(): ReactElement {
  const files = useNotebook(useShallow((notebook) => notebook.files.filter((file) => !isSourceFile(file))));
  const opening = useNotebook((notebook) => notebook.opening);
  const [pasted, setPasted] = useState<string>();
  const [isNaming, setNaming] = useState(false);
  const parts = useFetched(fetchParts, files.length > 0 || pasted !== undefined || isNaming);

  // Pasting anywhere but into a field brings files as they are, and text by way of the dialog. A kernel is taken from
  // the notebook's editor too, where C++ can be of no use, so this listener comes before the editor's own.
  useEffect(() => {
    const onPaste = (event: ClipboardEvent): void => {
      if (document.querySelector('dialog[open]')) return;
      const isIn = (selector: string): boolean => !!(event.target as Element).closest?.(selector);
      const isInField = isIn('input, textarea, .editor');
      const text = event.clipboardData?.getData('text/plain') ?? '';
      const given = [...(event.clipboardData?.files ?? [])].filter((file) => !file.type.startsWith('image/'));
      if ((!isInField || (isIn('.editor') && !useCaret.getState().file)) && isKernelSource(text)) {
        event.stopPropagation();
        void receivePasted(text);
      } else if (isInField) return;
      else if (given.length > 0) void receiveFiles(given);
      else if (/\d/.test(text)) setPasted(text);
      event.preventDefault();
    };
    addEventListener('paste', onPaste, true);
    return () => removeEventListener('paste', onPaste, true);
  }, []);

  const actions = [
    { label: 'Attach', hint: 'Attach data, source files or a zip', Icon: Paperclip, act: chooseFiles },
    { label: 'Folder', hint: 'Run a project folder', Icon: FolderOpen, act: chooseFolder },
    { label: 'Paste', hint: 'Paste numbers or a kernel', Icon: ClipboardPaste, act: () => setPasted('') },
    { label: 'New', hint: 'Add an empty source file', Icon: FilePlus, act: () => setNaming(true) },
  ];

  return (
    <section className="files" aria-label="Files">
      <div className="files-head">
        <b>Files</b>
        <span className="muted">
          {files.length > 0 ? `${files.length} attached` : 'Drop data, source files or a project anywhere'}
        </span>
        {actions.map(({ label, hint, Icon, act }) => (
          <button key={label} className="quiet" title={hint} onClick={act}>
            <Icon size={14} /> {label}
          </button>
        ))}
      </div>
      {parts && files.length > 0 && (
        <ul key={opening}>
          {files.map((file) => (
            <parts.FileRow key={file.name} file={file} />
          ))}
        </ul>
      )}
      {parts && pasted !== undefined && <parts.PasteDialog initial={pasted} onClose={() => setPasted(undefined)} />}
      {parts && isNaming && <parts.NameDialog onClose={() => setNaming(false)} />}
    </section>
  );
}
