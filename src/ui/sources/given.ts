// The files in what the user dropped or chose: folders, zip files and loose files, each under its path.
import { unzipSync } from 'fflate';
import { isSource, normalise } from '../../compiler/paths.ts';
import { checkFileSize } from '../../formats/file.ts';
import { LimitError, LIMITS } from '../../limits.ts';
import { isCMakeLists, isJunk, isJunkFolder, TOO_MUCH } from '../../notebook/starter/junk.ts';
import type { AttachedFile } from '../state/notebook.ts';

/** Loose files are all wanted. Of a folder's, only these are: not its scripts, pictures and manuals. */
const isWanted = (path: string): boolean =>
  !isJunk(path) &&
  (isSource(path) ||
    isCMakeLists(path) ||
    /\.(bin|dat|raw|npy|npz|safetensors|csv)$|^[^/]+\/[^/]+\.ts$|\/(input|data)\/[^/]+\.(txt|json)$/i.test(path));

async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // Chromium gives a hundred at a time.
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return entries;
    entries.push(...more);
  }
}

export async function filesOfEntries(dropped: readonly FileSystemEntry[]): Promise<AttachedFile[]> {
  const waiting = [...dropped];
  const files: AttachedFile[] = [];
  for (const entry of waiting) {
    if (waiting.length > LIMITS.projectFiles) throw new LimitError(TOO_MUCH);
    const name = entry.fullPath.replace(/^\//, '');
    const isLoose = dropped.includes(entry);
    if (entry.isDirectory) {
      if (isLoose || !isJunkFolder(entry.name)) waiting.push(...(await entriesIn(entry as FileSystemDirectoryEntry)));
    } else if (isLoose || isWanted(name)) {
      const blob = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      files.push({ name, blob });
    }
  }
  return files;
}

/** Undefined for one with no source in it, which may be an .npz under another name. */
async function filesOfZip(zip: File): Promise<AttachedFile[] | undefined> {
  checkFileSize(zip.name, zip.size);
  const bytes = new Uint8Array(await zip.arrayBuffer());
  const read = (filter: (name: string, size: number) => boolean): [string, Uint8Array][] => {
    try {
      return Object.entries(unzipSync(bytes, { filter: ({ name, originalSize }) => filter(name, originalSize) }));
    } catch (error) {
      throw error instanceof LimitError ? error : new Error(`${zip.name} is damaged, encrypted or no zip file.`);
    }
  };

  const names: string[] = [];
  read((name) => names.push(normalise(name)) < 0);
  const real = names.filter((name) => !/^__MACOSX|^\./.test(name));
  if (!real.some(isSource)) return undefined;
  // A zip of a folder's contents is taken as that folder.
  const tops = new Set(real.map((name) => name.split('/')[0]));
  const top = tops.size === 1 && real.some((name) => name.includes('/')) ? '' : `${zip.name.replace(/\.zip$/i, '')}/`;

  let [count, total] = [0, 0];
  const kept = read((name, size) => {
    if (/^(\/|\.\.\/)/.test(normalise(name)) || !isWanted(top + normalise(name)) || name.startsWith('__MACOSX'))
      return false;
    if (++count > LIMITS.projectFiles || (total += size) > LIMITS.tensorBytes) throw new LimitError(TOO_MUCH);
    return true;
  });
  return kept.map(([name, contents]) => ({ name: top + normalise(name), blob: new Blob([contents as BlobPart]) }));
}

/** A file from a chosen folder has its path in `webkitRelativePath`. */
export async function filesOfChoice(chosen: readonly File[]): Promise<AttachedFile[]> {
  const files: AttachedFile[] = [];
  for (const file of chosen) {
    const path = file.webkitRelativePath;
    if (path) files.push(...(isWanted(path) ? [{ name: path, blob: file }] : []));
    else files.push(...((/\.zip$/i.test(file.name) && (await filesOfZip(file))) || [{ name: file.name, blob: file }]));
  }
  return files;
}
