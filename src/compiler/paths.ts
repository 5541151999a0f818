// The names of source files. They have forward slashes on every system.

/** Without `.`, doubled slashes or a `..` that a folder before it cancels. The current folder is ''. */
export function normalise(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return (path.startsWith('/') ? '/' : '') + parts.join('/');
}

export const joinPath = (folder: string, name: string): string =>
  normalise(folder === '' || name.startsWith('/') ? name : `${folder}/${name}`);

/** Whether a file is in a folder or below it. Both names are normalised. */
export const isInFolder = (name: string, folder: string): boolean => folder === '' || name.startsWith(`${folder}/`);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const folderOf = (path: string): string => joinPath(path, '..');

/** A file that is compiled by itself, where a header is only included. */
export const isUnit = (name: string): boolean => /\.(asc|cpp|cc|cxx|cce|cu|c)$/i.test(name);

export const isSource = (name: string): boolean => isUnit(name) || /\.(h|hh|hpp|hxx|cuh|inc|inl|tpp)$/i.test(name);
