import { Pencil, Trash2 } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useCallback, useEffect, useRef, useState } from 'react';
import { Dialog } from '../shell/Dialog.tsx';
import { draftHash } from '../state/navigation.ts';
import { titleOf } from '../state/notebook.ts';
import { messageOf } from '../state/notices.ts';
import { deleteDraft, renameDraft, useDraft } from './autosave.ts';
import './drafts.css';
import { type DraftRecord, listDrafts } from './drafts.ts';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface RowProps {
  draft: DraftRecord;
  onOpen(): void;
  /** Hands over a change to the stored drafts. */
  onChange(change: Promise<void>): void;
}

function DraftRow({ draft, onOpen, onChange }: RowProps): ReactElement {
  const [mode, setMode] = useState<'shown' | 'renaming' | 'deleting'>();
  const isOpen = useDraft(({ id }) => id === draft.id);
  const name = draft.name ?? titleOf(draft.source);
  const cancel = (
    <button type="button" autoFocus={mode === 'deleting'} onClick={() => setMode('shown')}>
      Cancel
    </button>
  );
  // Escape leaves the question, and not the whole dialog. An input method has its own use for the key.
  const cancelOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    setMode('shown');
  };

  if (mode === 'renaming') {
    const rename = (form: FormData): void => {
      onChange(renameDraft(draft, String(form.get('name'))));
      setMode('shown');
    };
    return (
      <form className="draft" action={rename} onKeyDown={cancelOnEscape}>
        <input
          name="name"
          aria-label="Name"
          defaultValue={name}
          maxLength={200}
          autoFocus
          onFocus={({ target }) => target.select()}
        />
        <button className="primary">Save</button>
        {cancel}
      </form>
    );
  }
  if (mode === 'deleting') {
    return (
      <div className="draft" onKeyDown={cancelOnEscape}>
        <span className="draft-text">Delete “{name}” for good?</span>
        <button className="danger" onClick={() => onChange(deleteDraft(draft.id))}>
          Delete
        </button>
        {cancel}
      </div>
    );
  }
  const lines = draft.source.trimEnd().split('\n').length;
  const facts = [
    when.format(draft.updated),
    `${lines} ${lines === 1 ? 'line' : 'lines'}`,
    ...draft.fileNames.slice(0, 3),
  ];
  return (
    <div className="draft">
      <a className="draft-text" href={draftHash(draft.id)} aria-current={isOpen || undefined} onClick={onOpen}>
        <b>{name}</b>
        <small>{[...facts, ...(isOpen ? ['open now'] : [])].join(' · ')}</small>
      </a>
      <button
        className="quiet"
        aria-label={`Rename ${name}`}
        title="Rename"
        autoFocus={mode === 'shown'}
        onClick={() => setMode('renaming')}
      >
        <Pencil size={14} />
      </button>
      <button className="quiet" aria-label={`Delete ${name}`} title="Delete" onClick={() => setMode('deleting')}>
        <Trash2 size={14} />
      </button>
    </div>
  );
}

export function DraftsDialog({ onClose }: { onClose(): void }): ReactElement {
  const [drafts, setDrafts] = useState<DraftRecord[]>();
  const [fault, setFault] = useState<string>();
  const intro = useRef<HTMLParagraphElement>(null);

  const listAfter = useCallback((change: Promise<void>): void => {
    change
      .then(listDrafts)
      .then(setDrafts, (error: unknown) => setFault(`This browser’s storage cannot be used: ${messageOf(error)}`));
  }, []);
  useEffect(() => listAfter(Promise.resolve()), [listAfter]);

  // A deleted row takes the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) intro.current?.focus();
  }, [drafts]);

  return (
    <Dialog title="Drafts" onClose={onClose}>
      <p className="muted" ref={intro} tabIndex={-1}>
        {drafts?.length === 0 && 'There are none yet. '}
        Whatever you edit is saved here as you type, with its files. Drafts stay in this browser.
      </p>
      {fault && (
        <p className="callout" role="alert">
          {fault}
        </p>
      )}
      {!!drafts?.length && (
        <ul className="drafts">
          {drafts.map((draft) => (
            <li key={draft.id}>
              <DraftRow draft={draft} onOpen={onClose} onChange={listAfter} />
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
