import { type ReactElement, useState } from 'react';
import { formatBytes } from '../../limits.ts';
import { type AttachedFile, attachFile } from '../state/notebook.ts';
import { unusedName } from './names.ts';

/** Says that `file` took the place of another of its name, and keeps that one until the user has decided. */
export function Replaced({ file }: { file: AttachedFile }): ReactElement | undefined {
  const [{ current, earlier }, setFiles] = useState<{ current: AttachedFile; earlier?: AttachedFile }>({
    current: file,
  });
  if (file !== current) setFiles({ current: file, earlier: file === earlier ? undefined : current });
  if (!earlier) return undefined;

  const keepBoth = (): void => {
    attachFile({ ...file, name: unusedName(file.name) });
    attachFile(earlier);
  };
  return (
    <div className="file-row file-note" role="status">
      <span>
        Replaced the earlier {file.name} ({formatBytes(earlier.blob.size)}).
      </span>
      <button onClick={() => attachFile(earlier)}>Undo</button>
      <button onClick={keepBoth}>Keep both</button>
      <button className="quiet" onClick={() => setFiles({ current })}>
        OK
      </button>
    </div>
  );
}
