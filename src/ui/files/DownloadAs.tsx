import type { ReactElement } from 'react';
import type { ReadOptions } from '../../formats/index.ts';
import type { AttachedFile } from '../state/notebook.ts';
import { messageOf, notify } from '../state/notices.ts';
import { convertFile } from './inspect.ts';
import { download } from './transfer.ts';

const ENDINGS = ['.npy', '.bin', '.csv'];

interface Props {
  file: AttachedFile;
  /** What the file holds, where its format does not say: CSV has no dtype, and .npy has no bfloat16. */
  options?: ReadOptions;
}

/** A button for each of the other formats that a file's tensor can be written in. */
export function DownloadAs({ file, options = {} }: Props): ReactElement[] {
  const stem = file.name.replace(/\.\w+$/, '');
  const save = (name: string): Promise<void> =>
    convertFile(file, name, options).then(
      (bytes) => download(name, bytes),
      (error: unknown) => notify('files', messageOf(error)),
    );
  return ENDINGS.filter((ending) => !file.name.toLowerCase().endsWith(ending)).map((ending) => (
    <button
      key={ending}
      className="quiet"
      aria-label={`Download as ${stem}${ending}`}
      title={`Download as ${stem}${ending}`}
      onClick={() => save(stem + ending)}
    >
      as {ending}
    </button>
  ));
}
