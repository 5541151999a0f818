// Whether source files that the user gave are new versions of files that the open notebook already runs.
import { folderOf, isSource } from '../../compiler/paths.ts';

export interface InUse {
  /** The notebook's text. */
  source: string;
  /** The text of each attached source file, by name. */
  texts: ReadonlyMap<string, string>;
}

type Rename = (name: string) => string;

const withoutTop: Rename = (name) => name.slice(name.indexOf('/') + 1);

/** Attached, or named in quotes by the notebook, by itself or by one of its folders. */
function isUsed(name: string, { source, texts }: InUse): boolean {
  if (texts.has(name)) return true;
  for (let path = name; path !== ''; path = folderOf(path)) {
    if (["'", '"', '`'].some((quote) => source.includes(quote + path + quote))) {
      return path === name || /^\/op_(host|kernel)\//.test(name.slice(path.length));
    }
  }
  return false;
}

/** The attached file that ends in this name. An operator has one name in op_host and op_kernel, but one kernel. */
function namesake(name: string, text: string, { texts }: InUse): string | undefined {
  const all = [...texts.keys()].filter((other) => other.endsWith(`/${name}`));
  const isKernel = (code: string): boolean => code.includes('__global__');
  const alike = all.length > 1 ? all.filter((other) => isKernel(texts.get(other)!) === isKernel(text)) : all;
  return alike.length === 1 ? alike[0] : undefined;
}

/**
 * How to rename the given files so that all of `wanted` are files in use. Undefined if there is no such way. They may
 * lie where they are, in the notebook's own folder, or deeper than they were given.
 */
export function renamingInto(
  given: ReadonlyMap<string, string>,
  wanted: readonly string[],
  inUse: InUse,
): Rename | undefined {
  const deeper: Rename = (name) =>
    (isSource(name) && !isUsed(name, inUse) && namesake(name, given.get(name) ?? '', inUse)) || name;
  return [deeper, withoutTop].find((rename) => wanted.every((name) => isUsed(rename(name), inUse)));
}
