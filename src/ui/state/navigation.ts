// The address bar always names what is open: `#example=<id>`, a link, or once that is edited, `#draft=<id>`.
import { DEFAULT_EXAMPLE } from '../../examples/index.ts';
import { decodeLink, encodeLink } from '../../notebook/link.ts';
import { leaveDraft, prepareDraft, saveDraft, unsavedDrafts, useDraft } from '../storage/autosave.ts';
import { listDrafts } from '../storage/drafts.ts';
import { prepareLink } from './links.ts';
import { openNotebook, unchangedExample, useNotebook, type Work } from './notebook.ts';
import { dismiss, messageOf, notify } from './notices.ts';

/** Safari refuses more than a hundred changes of address in ten seconds, and a dragged slider makes more. */
const ADDRESS_MS = 150;

let lastVisit = 0;
let addressTimer: ReturnType<typeof setTimeout> | undefined;

export const draftHash = (id: string): string => `#draft=${id}`;
export const exampleHash = (id: string): string => `#example=${id}`;

function setAddress(hash: string): void {
  clearTimeout(addressTimer);
  if (location.hash !== hash) history.replaceState(null, '', hash);
}

/** Reads what a hash names, and returns the step that opens it. */
async function prepare(hash: string): Promise<() => void> {
  const draft = /^#draft=(.*)/.exec(hash)?.[1];
  if (draft !== undefined) return prepareDraft(draft);
  const link = decodeLink(hash);
  if (!link) throw new Error('This link is damaged: the part after its # names no notebook.');
  const open = await prepareLink(link);
  return () => {
    leaveDraft();
    open();
  };
}

/** With nothing asked for, the user's latest work comes back. */
async function homeHash(): Promise<string> {
  const [latest] = await listDrafts().catch(() => []);
  return latest ? draftHash(latest.id) : exampleHash(DEFAULT_EXAMPLE);
}

/** Call it when a notebook has been opened, which clears the notices of the one before. */
function remindOfUnsaved(): void {
  const left = unsavedDrafts().findLast(({ id }) => id !== useDraft.getState().id);
  if (!left) return;
  const action = { label: 'Return to it', act: (): void => go(draftHash(left.id)) };
  notify('unsaved', `“${left.name}” is not saved, and is kept only until this tab is closed.`, 'error', action);
}

async function visit(): Promise<void> {
  const current = ++lastVisit;
  clearTimeout(addressTimer);
  dismiss('opening');
  const hash = location.hash || (await homeHash());
  try {
    const open = await prepare(hash);
    if (current !== lastVisit) return;
    open();
    setAddress(hash);
    remindOfUnsaved();
  } catch (error) {
    if (current !== lastVisit) return;
    if (useNotebook.getState().opening > 0)
      return notify('opening', `${messageOf(error)} What you had open is unchanged.`);
    const home = await homeHash();
    const open = await prepare(home).catch(() => () => openNotebook({ source: '' }));
    if (current !== lastVisit) return;
    open();
    const instead = useDraft.getState().id ? 'Your latest draft' : 'The default example';
    notify('opening', `${messageOf(error)} ${instead} is shown instead.`);
  }
}

/** Opens a draft or an example as a new step in the history. */
export function go(hash: string): void {
  clearTimeout(addressTimer);
  if (location.hash === hash) void visit();
  else location.hash = hash;
}

export function openNewDraft(work: Partial<Work> & { source: string }, name?: string): void {
  lastVisit++;
  clearTimeout(addressTimer);
  leaveDraft();
  openNotebook(work);
  saveDraft(name);
  history.pushState(null, '', draftHash(useDraft.getState().id!));
  remindOfUnsaved();
}

/** Follows the address, and saves each change to the open notebook. Resolves once the first one is open. */
export function startNavigation(): Promise<void> {
  // The hash is the page's state, so a link to a place in the prose must not replace it.
  addEventListener('click', (event) => {
    const href = (event.target as Element).closest?.('a')?.getAttribute('href');
    if (href?.startsWith('#') && !href.includes('=')) event.preventDefault();
  });
  addEventListener('hashchange', visit);
  addEventListener('beforeunload', (event) => {
    if (unsavedDrafts().length > 0) event.preventDefault();
  });
  useNotebook.subscribe((now, before) => {
    if (now.opening !== before.opening) return;
    const example = useDraft.getState().id ? undefined : unchangedExample(now);
    if (example) {
      clearTimeout(addressTimer);
      const { hash } = encodeLink({ example, controls: now.controls, files: [] });
      addressTimer = setTimeout(() => setAddress(hash), ADDRESS_MS);
    } else {
      saveDraft();
      setAddress(draftHash(useDraft.getState().id!));
    }
  });
  // A clash with another tab is found some time after the edit, and moves the work to a copy.
  useDraft.subscribe(({ id }, before) => {
    if (id && before.id && location.hash === draftHash(before.id)) setAddress(draftHash(id));
  });
  return visit();
}
