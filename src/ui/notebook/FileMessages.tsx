import { Download, FileDown, FileQuestion } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { formatBytes } from '../../limits.ts';
import type { EventOf } from '../../notebook/output.ts';
import { attach } from '../files/attach.ts';
import { DownloadAs } from '../files/DownloadAs.tsx';
import { download, pickFiles } from '../files/transfer.ts';
import { useNotebook } from '../state/notebook.ts';
import { Message } from './Message.tsx';

export function SavedFile({ name, bytes, tensor }: Pick<EventOf<'saved'>, 'name' | 'bytes' | 'tensor'>): ReactElement {
  const file = useMemo(() => ({ name, blob: new Blob([bytes as BlobPart]) }), [name, bytes]);
  const actions = (
    <>
      <button aria-label={`Download ${name}`} onClick={() => download(name, file.blob)}>
        <Download size={14} /> Download
      </button>
      <DownloadAs file={file} options={tensor} />
    </>
  );
  const size = <span className="muted">{formatBytes(bytes.length)}</span>;
  return <Message tone="info" icon={FileDown} title={name} details={size} actions={actions} />;
}

/** Whatever is chosen is attached under `name`. */
export function ChooseFile({ name }: { name: string }): ReactElement {
  const choose = async (): Promise<void> => {
    for (const file of await pickFiles()) await attach(file, name);
  };
  return (
    <button className="primary" onClick={choose}>
      Choose {name.slice(-60)}
    </button>
  );
}

/** Asks for a file that the code wanted. Those that a link left out are asked for at the top of the notebook. */
export function MissingFile({ name }: { name: string }): ReactElement | undefined {
  const isLeftOut = useNotebook(({ leftOut }) => leftOut.some((note) => note.name === name));
  if (isLeftOut) return undefined;
  return (
    <Message
      tone="warning"
      icon={FileQuestion}
      title={`This notebook needs ${name}`}
      actions={<ChooseFile name={name} />}
    >
      <p>The file stays in this browser.</p>
    </Message>
  );
}
