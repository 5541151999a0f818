// Drafts in IndexedDB: the record under `draft:<id>`, and its files under `files:<id>`, so that a keystroke does not
// write them again. For the same reason, source files that were typed in are kept in the record. Users' work is stored
// in this form. A change other than a new optional field needs a new version, and a fixture beside version 1's.
import { createStore, delMany, getMany, promisifyRequest, update } from 'idb-keyval';
import * as v from 'valibot';
import { fileNoteSchema } from '../../notebook/contents.ts';
import type { AttachedFile, Work } from '../state/notebook.ts';
import { typedBlob, typedTexts } from '../state/texts.ts';

const VERSION = 1;

const DraftRecord = v.object({
  version: v.literal(VERSION),
  id: v.string(),
  /** Given by the user. Without one, the notebook's first heading is shown. */
  name: v.optional(v.string()),
  /** Milliseconds since 1970. */
  updated: v.number(),
  source: v.string(),
  controls: v.array(v.tuple([v.string(), v.union([v.string(), v.number(), v.boolean()])])),
  fileNames: v.array(v.string()),
  /** The files that the draft's link did not carry. */
  leftOut: v.optional(v.array(fileNoteSchema)),
  /** Names and contents. Each takes the place of the stored file of its name. */
  typed: v.optional(v.array(v.tuple([v.string(), v.string()]))),
});
export type DraftRecord = v.InferOutput<typeof DraftRecord>;

const Files = v.optional(v.array(v.object({ name: v.string(), blob: v.blob() })), []);

const store = createStore('kernelscope', 'drafts');

/** The most recent first. Drafts that only a later release can read are left out, and left alone. */
export async function listDrafts(): Promise<DraftRecord[]> {
  const everyRecord = IDBKeyRange.bound('draft:', 'draft;');
  const records = await store('readonly', (drafts) => promisifyRequest<unknown[]>(drafts.getAll(everyRecord)));
  return records.filter((record) => v.is(DraftRecord, record)).sort((a, b) => b.updated - a.updated);
}

/** Undefined if there is no such draft. */
export async function readDraft(id: string): Promise<{ name?: string; work: Work } | undefined> {
  const [record, files] = await getMany<{ version: number } | undefined>([`draft:${id}`, `files:${id}`], store);
  if (!record) return undefined;
  if (record.version > VERSION) throw new Error('This draft was saved by a newer version of Kernelscope.');
  const { name, source, controls, leftOut = [], typed = [] } = v.parse(DraftRecord, record);
  const byName = new Map(v.parse(Files, files).map((file) => [file.name, file]));
  for (const [name, contents] of typed) byName.set(name, { name, blob: typedBlob(contents) });
  return { name, work: { source, controls: Object.fromEntries(controls), files: [...byName.values()], leftOut } };
}

async function put(key: string, value: unknown): Promise<void> {
  return store('readwrite', (drafts) => {
    drafts.put(value, key);
    // Left to commit by itself, a transaction is lost if the page closes before it has heard back.
    drafts.transaction.commit();
    return promisifyRequest(drafts.transaction);
  });
}

/** Files are written apart, so that those that do not fit cannot cost the text, and only if they are not `stored`. */
export async function writeDraft(
  id: string,
  name: string | undefined,
  work: Work,
  stored?: readonly AttachedFile[],
): Promise<void> {
  const { source, controls, files, leftOut } = work;
  const record: DraftRecord = {
    version: VERSION,
    id,
    name,
    updated: Date.now(),
    source,
    controls: Object.entries(controls),
    fileNames: files.map((file) => file.name),
    leftOut: [...leftOut],
    typed: files.flatMap(({ name, blob }) => (typedTexts.has(blob) ? [[name, typedTexts.get(blob)!]] : [])),
  };
  const isStored =
    files.length === stored?.length &&
    files.every((file, n) => file === stored[n] || (file.name === stored[n].name && typedTexts.has(file.blob)));
  await Promise.all([put(`draft:${id}`, record), !isStored && put(`files:${id}`, files)]);
}

export function writeDraftName(record: DraftRecord, name: string | undefined): Promise<void> {
  return update<DraftRecord>(`draft:${record.id}`, (stored = record) => ({ ...stored, name }), store);
}

export function eraseDraft(id: string): Promise<void> {
  return delMany([`draft:${id}`, `files:${id}`], store);
}
