import * as v from 'valibot';
import { create } from 'zustand';
import { type AttachedFile, openNotebook, titleOf, useNotebook, type Work } from '../state/notebook.ts';
import { dismiss, messageOf, notify } from '../state/notices.ts';
import { type DraftRecord, eraseDraft, readDraft, writeDraft, writeDraftName } from './drafts.ts';
import { readLocal, writeLocal } from './local.ts';
import { filesClash, mergeWork } from './merge.ts';

interface OpenDraft {
  /** Absent until an example or a link is edited. */
  id?: string;
  name?: string;
  status?: 'saving' | 'saved' | 'failed' | 'deleted';
}

export const useDraft = create<OpenDraft>(() => ({}));

/** `crypto.randomUUID` is missing on plain HTTP hosts. */
const randomId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

// Each change to a draft leaves a stamp in localStorage, which unlike IndexedDB can be read without waiting. A tab that
// finds a stamp that it has not seen reads the draft again before it saves.
const stampOf = (id: string): string | undefined => readLocal(`stamp:${id}`, v.string());
const DELETED = 'deleted';

function restamp(id: string): string | undefined {
  writeLocal(`stamp:${id}`, randomId());
  return stampOf(id);
}

/** This tab's hold on one draft. A save that is under way keeps it, also after another notebook has been opened. */
interface Hold {
  id: string;
  name?: string;
  seenStamp?: string;
  /** The work as it is now, and as this tab last read it or saved it whole. */
  work: Work;
  base: Work;
  /** The files that storage has or is being given, which need not be written again. */
  storedFiles?: readonly AttachedFile[];
  /** Another tab's changes are being read. */
  catchingUp?: boolean;
}

let open: Hold | undefined;
/** By id: the drafts whose last save failed. Only this tab has all of their work, so it keeps them. */
const unsaved = new Map<string, Hold>();

const nameOf = ({ name, work }: Hold): string => name ?? titleOf(work.source);

export function unsavedDrafts(): { id: string; name: string }[] {
  return [...unsaved.values()].map((hold) => ({ id: hold.id, name: nameOf(hold) }));
}

function show(hold: Hold, status: 'saving' | 'saved'): void {
  if (hold === open)
    useDraft.setState({ id: hold.id, name: hold.name, status: unsaved.has(hold.id) ? 'failed' : status }, true);
}

/** The open notebook is no longer a draft. Its next save makes a new one. */
export function leaveDraft(): void {
  open = undefined;
  useDraft.setState({}, true);
}

/** Reads a draft, and returns the step that opens it. */
export async function prepareDraft(id: string): Promise<() => void> {
  const kept = unsaved.get(id);
  if (kept) {
    return () => {
      leaveDraft();
      openNotebook(kept.work);
      save((open = kept));
    };
  }
  const seenStamp = stampOf(id);
  const draft = await readDraft(id);
  if (!draft) {
    throw new Error(
      seenStamp === DELETED
        ? 'This address names a draft that has been deleted.'
        : 'This address names a draft that is not in this browser. Drafts stay where they were written: ' +
            'to send a notebook to someone, use Share.',
    );
  }
  const { name, work } = draft;
  return () => {
    leaveDraft();
    openNotebook(work);
    open = { id, name, seenStamp, work, base: work, storedFiles: work.files };
    show(open, 'saved');
  };
}

async function write(hold: Hold): Promise<void> {
  const { id, name, work, storedFiles } = hold;
  hold.seenStamp = restamp(id);
  hold.storedFiles = work.files;
  try {
    await writeDraft(id, name, work, storedFiles);
    // An earlier save's files may have failed in the meantime.
    if (!hold.storedFiles) return;
    hold.base = work;
    if (work !== hold.work) return;
    if (unsaved.delete(id) && hold === open) dismiss('drafts');
  } catch (error) {
    const advice =
      hold === open
        ? 'Download the notebook to keep it, or delete drafts to make room.'
        : `It was “${nameOf(hold)}”, which you had open before. Back returns to it until this tab is closed.`;
    if (!unsaved.has(id))
      notify('drafts', `This browser could not save all of the draft (${messageOf(error)}). ${advice}`);
    hold.storedFiles = undefined;
    unsaved.set(id, hold);
  }
  show(hold, 'saved');
}

/** Takes in what another tab has done. Where that cannot be joined with this tab's work, the work goes on in a copy. */
async function catchUp(hold: Hold): Promise<void> {
  hold.catchingUp = true;
  const stamp = stampOf(hold.id);
  const theirs = await readDraft(hold.id).catch(() => undefined);
  const canJoin = theirs && !(await filesClash(hold.base.files, hold.work.files, theirs.work.files));
  const merged = canJoin && mergeWork(hold.base, hold.work, theirs.work);
  if (merged) {
    const tookSource = merged.source !== hold.work.source;
    Object.assign(hold, {
      name: theirs.name,
      seenStamp: stamp,
      work: merged,
      base: theirs.work,
      storedFiles: undefined,
    });
    if (hold === open) useNotebook.setState(merged);
    if (hold === open && tookSource)
      notify('drafts', 'This draft was edited in another tab. Those edits are now here too.', 'info');
  } else {
    const name = `${theirs?.name ?? nameOf(hold)} (copy)`;
    const what = stamp === DELETED ? 'deleted' : 'changed';
    notify('drafts', `Another tab has ${what} this draft, so your edits here are saved as “${name}”.`, 'info');
    unsaved.delete(hold.id);
    Object.assign(hold, { id: randomId(), name, seenStamp: undefined, storedFiles: undefined });
  }
  hold.catchingUp = false;
  save(hold);
}

function save(hold: Hold): void {
  show(hold, 'saving');
  if (hold.catchingUp) return;
  void (stampOf(hold.id) === hold.seenStamp ? write(hold) : catchUp(hold));
}

/** Saves the open notebook. If it is no draft yet it becomes one, called `name`. */
export function saveDraft(name?: string): void {
  const work = useNotebook.getState();
  open ??= { id: randomId(), name, work, base: work };
  open.work = work;
  save(open);
}

export async function renameDraft(record: DraftRecord, text: string): Promise<void> {
  const { id } = record;
  const name = text.trim() || undefined;
  await writeDraftName(record, name);
  const wasSeen = open?.seenStamp === stampOf(id);
  const stamp = restamp(id);
  if (open?.id !== id) return;
  open.name = name;
  if (wasSeen) open.seenStamp = stamp;
  useDraft.setState({ name });
}

export async function deleteDraft(id: string): Promise<void> {
  await eraseDraft(id);
  unsaved.delete(id);
  writeLocal(`stamp:${id}`, DELETED);
  if (open?.id !== id) return;
  open = undefined;
  useDraft.setState({ status: 'deleted' }, true);
}
