import { FileQuestion, FileWarning } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { formatBytes } from '../../limits.ts';
import type { FileNote } from '../../notebook/contents.ts';
import { checksumOf } from '../sharing/checksum.ts';
import { forgetLeftOut, useNotebook } from '../state/notebook.ts';
import { ChooseFile } from './FileMessages.tsx';
import { Message } from './Message.tsx';

/** How an attached file differs from the one that the link was made with. Undefined if nothing shows that it does. */
function useDifference({ size, checksum }: FileNote, blob: Blob | undefined): string | undefined {
  const [found, setFound] = useState<{ blob: Blob; checksum: number }>();
  useEffect(() => {
    if (blob?.size !== size || checksum === undefined) return;
    checksumOf(blob).then((sum) => setFound({ blob, checksum: sum }), console.warn);
  }, [blob, size, checksum]);

  if (!blob) return undefined;
  if (blob.size !== size) {
    const isClose = formatBytes(size) === formatBytes(blob.size);
    const [wanted, given] = [size, blob.size].map((bytes) => (isClose ? `${bytes} bytes` : formatBytes(bytes)));
    return `That one takes ${wanted}, and this one ${given}.`;
  }
  return found?.blob === blob && found.checksum !== checksum ? 'It has the same size, but other contents.' : undefined;
}

function LeftOutFile({ note }: { note: FileNote }): ReactElement | undefined {
  const { name, size } = note;
  const blob = useNotebook(({ files }) => files.find((file) => file.name === name)?.blob);
  const difference = useDifference(note, blob);
  if (blob && !difference) return undefined;

  const actions = (
    <>
      <ChooseFile name={name} />
      <button onClick={() => forgetLeftOut(name)}>{blob ? 'Keep this one' : 'Go without it'}</button>
    </>
  );
  return blob ? (
    <Message
      tone="warning"
      icon={FileWarning}
      alert
      title={`This ${name} is not the one that the link was made with`}
      actions={actions}
    >
      <p>{difference} The results may differ from those that were shared.</p>
    </Message>
  ) : (
    <Message tone="warning" icon={FileQuestion} title={`This notebook needs ${name}`} actions={actions}>
      <p>
        At {formatBytes(size)} it was too large to travel in the link. Get it from the person or the page that the link
        came from. It stays in this browser.
      </p>
    </Message>
  );
}

/** Asks for every file that the link named but did not carry, and warns where another was attached in its place. */
export function LeftOutFiles(): ReactElement[] {
  const leftOut = useNotebook((notebook) => notebook.leftOut);
  return leftOut.map((note, index) => <LeftOutFile key={index} note={note} />);
}
