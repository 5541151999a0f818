import { resolve } from 'node:path';
import { normalise } from '../compiler/paths.ts';
import type { Files } from '../notebook/session.ts';
import { filesBelow, isFile, readDataFile } from './disk.ts';
import type { ThreadJob } from './thread.ts';

/** A notebook's files on the command line: those given with --file, then those that it holds, then those beside it. */
export function notebookFiles({ attached, folder, paths }: ThreadJob, note: NonNullable<Files['note']>): Files {
  const given = new Map(Object.entries(paths).map(([name, path]) => [normalise(name), path]));
  const held = new Map(attached.flatMap(({ name, bytes }) => (bytes ? [[normalise(name), bytes]] : [])));
  return {
    get(name) {
      note(name, []);
      const fix = `Put it there, or pass --file ${name}=PATH.`;
      if (given.has(name)) return readDataFile(given.get(name)!, fix);
      return held.get(name)?.slice() ?? readDataFile(resolve(folder, name), fix);
    },
    has: (name) => given.has(name) || held.has(name) || isFile(resolve(folder, name)),
    keys: (below) => [...given.keys(), ...held.keys(), ...filesBelow(folder, below)],
    note,
  };
}
