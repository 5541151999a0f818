import { Download, Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { formatBytes, LIMITS } from '../../limits.ts';
import { removeWithUndo } from '../files/remove.ts';
import { download } from '../files/transfer.ts';
import type { AttachedFile } from '../state/notebook.ts';
import { useTextsRead } from '../state/texts.ts';
import { NameDialog } from './NameDialog.tsx';
import { originals } from './read.ts';

function noteOn(blob: Blob): string | undefined {
  const original = originals.get(blob);
  if (!original)
    return blob.size > LIMITS.sourceBytes ? `Not shown: over ${formatBytes(LIMITS.sourceBytes)}` : undefined;
  if (original.encoding === 'UTF-8') return undefined;
  return original.blob === blob
    ? `${original.encoding}; an edit makes it UTF-8`
    : `Was ${original.encoding}, now UTF-8`;
}

/** The whole name of the file whose tab is open, and what can be done with it. */
export function FileBar({ file, onRemoved }: { file: AttachedFile; onRemoved(): void }): ReactElement {
  const { name, blob } = file;
  const [isRenaming, setRenaming] = useState(false);
  useTextsRead();
  const actions = [
    { label: 'Rename', Icon: Pencil, act: () => setRenaming(true) },
    { label: 'Download', Icon: Download, act: () => download(name.split('/').at(-1)!, blob) },
    { label: 'Remove', Icon: Trash2, act: () => (removeWithUndo(file), onRemoved()) },
  ];
  return (
    <div className="source-file-bar">
      <span title={name}>{name}</span>
      <span>{noteOn(blob)}</span>
      {actions.map(({ label, Icon, act }) => (
        <button key={label} className="quiet" aria-label={`${label} ${name}`} title={label} onClick={act}>
          <Icon size={13} />
        </button>
      ))}
      {isRenaming && <NameDialog renamed={name} onClose={() => setRenaming(false)} />}
    </div>
  );
}
