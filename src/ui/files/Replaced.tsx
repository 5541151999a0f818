import { type ReactElement, useEffect, useState } from 'react';
import { formatBytes } from '../../limits.ts';
import { type AttachedFile, attachFile } from '../state/notebook.ts';
import { unusedName } from './names.ts';
import { haveSameBytes } from './same-bytes.ts';

/** Says that `file` took the place of another of its name, and keeps that one until the user has decided. */
export function Replaced({ file }: { file: AttachedFile }): ReactElement | undefined {
  const [{ current, earlier }, setFiles] = useState<{ current: AttachedFile; earlier?: AttachedFile }>({
    current: file,
  });
  if (file !== current) setFiles({ current: file, earlier: file === earlier ? undefined : current });
  // Nothing is lost when the same bytes come again, as they do when another tab saves the draft.
  const [lost, setLost] = useState<AttachedFile>();
  useEffect(() => {
    if (!earlier) return;
    const compared = haveSameBytes(earlier.blob, file.blob);
    void compared.then((isSame) => setLost(isSame ? undefined : earlier));
  }, [earlier, file]);
  if (!earlier || earlier !== lost) return undefined;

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
