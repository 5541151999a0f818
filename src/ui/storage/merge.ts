// Joins what two tabs have done to one draft.
import { haveSameBytes } from '../files/same-bytes.ts';
import type { Work } from '../state/notebook.ts';

type Entries<Value> = readonly (readonly [string, Value])[];

/** Their entries, with what we have set or removed since `base`. */
function mergeEntries<Value>(base: Entries<Value>, ours: Entries<Value>, theirs: Entries<Value>): Map<string, Value> {
  const [before, now, merged] = [new Map(base), new Map(ours), new Map(theirs)];
  for (const key of before.keys()) if (!now.has(key)) merged.delete(key);
  for (const [key, value] of now) if (value !== before.get(key)) merged.set(key, value);
  return merged;
}

function mergeNamed<Item extends { name: string }>(...lists: (readonly Item[])[]): Item[] {
  const [base, ours, theirs] = lists.map((list) => list.map((item) => [item.name, item] as const));
  return [...mergeEntries(base, ours, theirs).values()];
}

/** `base` is the draft as this tab last read or saved it. Undefined if both tabs have edited the source. */
export function mergeWork(base: Work, ours: Work, theirs: Work): Work | undefined {
  const weEdited = ours.source !== base.source;
  if (weEdited && theirs.source !== base.source && theirs.source !== ours.source) return undefined;
  const [before, now, other] = [base, ours, theirs].map(({ controls }) => Object.entries(controls));
  return {
    source: weEdited ? ours.source : theirs.source,
    controls: Object.fromEntries(mergeEntries(before, now, other)),
    files: mergeNamed(base.files, ours.files, theirs.files),
    leftOut: mergeNamed(base.leftOut, ours.leftOut, theirs.leftOut),
  };
}

/** Whether the other tab has put a file under a name whose file this tab has since set otherwise, or removed. */
export async function filesClash(base: Work['files'], ours: Work['files'], theirs: Work['files']): Promise<boolean> {
  for (const { name, blob } of theirs) {
    const [before, now] = [base, ours].map((files) => files.find((file) => file.name === name)?.blob);
    if (now === before || (before && (await haveSameBytes(before, blob)))) continue;
    if (!now || !(await haveSameBytes(now, blob))) return true;
  }
  return false;
}
