import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { isSource } from '../compiler/paths.ts';
import { LIMITS } from '../limits.ts';
import type { PackedFile } from '../notebook/contents.ts';
import type { FindSource } from './text.ts';
import type { Pairs } from './usage.ts';

function textAt(path: string): string | undefined {
  try {
    return statSync(path).size <= LIMITS.sourceBytes ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** Finds the source files that a report quotes where the run found them: by `--file`, in the notebook, or in its folder. */
export function sourceFinder(folder: string, paths: Pairs, attached: readonly PackedFile[]): FindSource {
  return (name) => {
    if (Object.hasOwn(paths, name)) return { path: paths[name], text: textAt(paths[name]) };
    const held = attached.find((file) => file.name === name)?.bytes;
    if (held) return { path: name, text: new TextDecoder().decode(held) };
    const path = isAbsolute(name) ? name : join(folder, name);
    return { path, text: isSource(name) ? textAt(path) : undefined };
  };
}
