import { readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { isSource } from '../compiler/paths.ts';
import { LimitError, LIMITS } from '../limits.ts';
import { isCMakeLists, isJunkFolder, TOO_MUCH } from '../notebook/starter/junk.ts';

/** Any text may be tried as a path, so one that the system refuses is simply not there. */
function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;
export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

/** The source files and CMakeLists.txt in and below a folder, relative to it. Links to folders are not followed. */
export function projectFilesIn(root: string): string[] {
  const folders = [''];
  const names: string[] = [];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const name = folder + entry.name;
      if (entry.isDirectory() && !isJunkFolder(entry.name)) folders.push(`${name}/`);
      else if (entry.name.startsWith('.') || !(isSource(name) || isCMakeLists(name))) continue;
      else if (isFile(join(root, name))) names.push(name);
    }
    if (folders.length + names.length > LIMITS.projectFiles) throw new LimitError(TOO_MUCH);
  }
  return names.sort();
}
