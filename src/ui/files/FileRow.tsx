import { Download, X } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { formatBytes } from '../../limits.ts';
import { BYTES, type DType, DTYPES } from '../../numeric/dtype.ts';
import { formatShape } from '../../numeric/format.ts';
import type { FileSummary } from '../sandbox/protocol.ts';
import { revealLine } from '../state/caret.ts';
import { type AttachedFile, editSource, useNotebook } from '../state/notebook.ts';
import { messageOf } from '../state/notices.ts';
import { DownloadAs } from './DownloadAs.tsx';
import { dtypeInSource, type LoadRequest, withLoadCall } from './insert-call.ts';
import { describeFile } from './inspect.ts';
import { removeWithUndo } from './remove.ts';
import { Replaced } from './Replaced.tsx';
import { download } from './transfer.ts';

/** An archive may hold a whole model. */
const LISTED_TENSORS = 200;

function Insert({ label, ...request }: LoadRequest & { label?: string }): ReactElement {
  const insert = (): void => {
    const { source, line } = withLoadCall(useNotebook.getState().source, request);
    editSource(source);
    revealLine(line);
  };
  return (
    <button
      aria-label={`Insert the call for ${label ?? request.name}`}
      title="Insert the call that loads it"
      onClick={insert}
    >
      Insert
    </button>
  );
}

interface RawProps {
  file: AttachedFile;
  call: string;
  /** The dtype that the notebook reads it as. */
  stated?: DType;
}

function Raw({ file, call, stated }: RawProps): ReactElement {
  const { size } = file.blob;
  const fitting = DTYPES.filter((dtype) => size % BYTES[dtype] === 0);
  const [chosen, setChosen] = useState(stated);
  const dtype = fitting.find((each) => each === chosen) ?? fitting[0];
  return (
    <>
      <span className="file-type">
        raw, {dtype === stated ? 'read' : 'insert'} as{' '}
        <select
          aria-label={`The dtype of ${file.name}`}
          value={dtype}
          onChange={({ target }) => setChosen(target.value as DType)}
        >
          {fitting.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>{' '}
        [{size / BYTES[dtype]}]
      </span>
      <Insert name={file.name} call={call.replace(/'\w+'(?= }\)$)/, `'${dtype}'`)} />
    </>
  );
}

function Tensor({ dtype, shape, ...request }: FileSummary['tensors'][number] & LoadRequest): ReactElement {
  return (
    <>
      <span className="file-type">
        {dtype} {formatShape(shape)}
      </span>
      <Insert {...request} />
    </>
  );
}

/** An attached file with its dtype and shape, or with the reason why it cannot be read. */
export function FileRow({ file }: { file: AttachedFile }): ReactElement {
  const [read, setRead] = useState<{ file: AttachedFile; summary?: FileSummary; fault?: string }>();
  useEffect(() => {
    describeFile(file).then(
      (summary) => setRead({ file, summary }),
      (error: unknown) => setRead({ file, fault: messageOf(error) }),
    );
  }, [file]);

  const { name, blob } = file;
  const current = read?.file === file ? read : undefined;
  const { format, tensors = [], choices = [], call = '' } = current?.summary ?? {};
  const stated = useNotebook(({ source }) => dtypeInSource(source, name));
  // Text takes the dtype that it is read as.
  const dtype = format === 'text' ? stated : undefined;
  const isArchive = format === 'npz' || format === 'safetensors';
  const [members, single] = isArchive ? [tensors] : [[], tensors.at(0)];

  return (
    <li>
      <div className="file-row">
        <span className="file-name">
          <b>{name}</b> <span className="muted">{formatBytes(blob.size)}</span>
        </span>
        {!current && <span className="file-type">Reading…</span>}
        {current?.fault && <span className="file-fault">{current.fault}</span>}
        {format === 'raw' && <Raw key={stated} file={file} call={call} stated={stated} />}
        {choices.length > 0 && <span className="file-type">{choices.length} readings: which is right?</span>}
        {isArchive && (
          <span className="file-type">
            {members.length} {members.length === 1 ? 'tensor' : 'tensors'}
          </span>
        )}
        {single && <Tensor {...single} dtype={dtype ?? single.dtype} name={name} call={call} />}
        <span className="file-actions">
          {single && <DownloadAs file={file} options={{ dtype }} />}
          <button
            className="quiet"
            aria-label={`Download ${name}`}
            title="Download"
            onClick={() => download(name, blob)}
          >
            <Download size={14} />
          </button>
          <button className="quiet" aria-label={`Remove ${name}`} title="Remove" onClick={() => removeWithUndo(file)}>
            <X size={14} />
          </button>
        </span>
      </div>
      <Replaced file={file} />
      {single?.notes && <div className="file-note">{single.notes.join(' ')}</div>}
      {choices.map(({ condition, shape }) => (
        <div key={condition} className="file-row file-note">
          <span>If {condition}:</span>
          <span className="file-type">{formatShape(shape)}</span>
          <Insert
            name={name}
            label={`${name} as ${formatShape(shape)}`}
            call={`${call.slice(0, -1)}, { shape: ${formatShape(shape)} })`}
          />
        </div>
      ))}
      {members.slice(0, LISTED_TENSORS).map((tensor, index) => (
        <div key={index} className="file-row file-member">
          <span className="file-name">{tensor.name}</span>
          <Tensor
            {...tensor}
            call={call + (/^[a-z_]\w*$/i.test(tensor.name) ? `.${tensor.name}` : `[${JSON.stringify(tensor.name)}]`)}
          />
        </div>
      ))}
      {members.length > LISTED_TENSORS && (
        <div className="file-row file-member muted">
          and {members.length - LISTED_TENSORS} more, which loadAll reads too
        </div>
      )}
    </li>
  );
}
