import { type Dirent, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { joinPath } from '../compiler/paths.ts';
import { checkFileSize } from '../formats/file.ts';
import { LimitError } from '../limits.ts';

/** Why a file could not be used, without Node's error code and call name. */
export const reasonOf = (error: unknown): string => (error as Error).message.replace(/^[A-Z]+: |, \w+(?: '.*)?$/g, '');

/** `fix` ends the message when there is no such file. */
export function readDataFile(path: string, fix: string = ''): Uint8Array {
  try {
    checkFileSize(path, statSync(path).size);
    const bytes = readFileSync(path);
    // A Buffer's `slice` does not copy, as a Uint8Array's does.
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  } catch (error) {
    if (error instanceof LimitError) throw error;
    throw new Error(`Cannot read ${path}: ${reasonOf(error)}. ${fix}`.trimEnd(), { cause: error });
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export const findDataFile = (path: string): Uint8Array | undefined => (isFile(path) ? readDataFile(path) : undefined);

function entriesOf(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** No project has this many files and folders, but a home folder does, and a program may ask about any folder. */
const MOST_ENTRIES = 20_000;

/**
 * The files in `folder` and below it, named relative to `base`, nearest first. Hidden folders and node_modules hold
 * nobody's kernels, and a link to a folder could lead in a circle, so none of those is entered.
 */
export function filesBelow(base: string, folder: string): string[] {
  const files: string[] = [];
  const folders = [folder];
  for (const parent of folders) {
    if (files.length + folders.length > MOST_ENTRIES) break;
    for (const entry of entriesOf(resolve(base, parent))) {
      const name = joinPath(parent, entry.name);
      if (entry.isFile() || (entry.isSymbolicLink() && isFile(resolve(base, name)))) files.push(name);
      else if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(name);
    }
  }
  return files;
}

export function writeDataFile(path: string, bytes: Uint8Array): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
  } catch (error) {
    throw new Error(`Cannot write ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}
