// From the files that a notebook names to all the files that their build reads.
import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { describe } from '../numeric/arguments.ts';
import { folderOf, joinPath, normalise } from './paths.ts';
import type { BuildRequest, SourceFile } from './request.ts';
import type { Workspace } from './workspace.ts';

/** For C++ source. Paths are as for `load`, and a quoted include is found beside the file that includes it. */
export interface SourceOptions {
  /** Macros, as `-D` gives them. */
  defines?: Record<string, string | number>;
  /** Further folders to look for headers in, as `-I` gives them. */
  includes?: readonly string[];
}

export function checkFileName(name: unknown, what: string): string {
  if (typeof name === 'string' && /^[^"\n\r]+$/.test(name)) return normalise(name);
  throw new TypeError(`${what} must be a path with no quotation marks, but it is ${describe(name)}.`);
}

/** A name, with parameters if it is like a function. */
const MACRO_NAME = /^[A-Za-z_]\w*(\([\w\s,.]*\))?$/;

/** @internal */
export function checkSourceOptions({
  defines = {},
  includes = [],
}: SourceOptions): Pick<BuildRequest, 'defines' | 'includes'> {
  if (typeof defines !== 'object' || defines === null || Array.isArray(defines)) {
    throw new TypeError(`defines must be an object such as { TILE: 256 }, but it is ${describe(defines)}.`);
  }
  if (!Array.isArray(includes))
    throw new TypeError(`includes must be a list of folders, but it is ${describe(includes)}.`);
  const macros = Object.entries(defines).map(([name, value]): [string, string] => {
    if (!MACRO_NAME.test(name)) throw new TypeError(`${describe(name)} in defines is not the name of a macro.`);
    if (Number.isFinite(value) || (typeof value === 'string' && !/[\n\r]|\\$/.test(value)))
      return [name, String(value)];
    throw new TypeError(`The macro ${name} must be a finite number or one line of text, but it is ${describe(value)}.`);
  });
  return { defines: macros, includes: includes.map((folder) => checkFileName(folder, 'A folder in includes')) };
}

/** An include, or a macro that holds a header's name. Conditions are ignored, so a file may be gathered and never used. */
const INCLUDE = /^[ \t]*#[ \t]*(?:include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)|define[ \t]+\w+[ \t]+"([^"\n]+\.h\w*)")/gm;

/** @internal The entries, and the files that they include. Each has line feeds, and no byte order mark. */
export function gatherSources(
  workspace: Pick<Workspace, 'findFile' | 'readFile'>,
  entries: readonly string[],
  includes: readonly string[],
): SourceFile[] {
  const found = new Map(entries.map((name) => [normalise(name), workspace.readFile(name)]));
  const files: SourceFile[] = [];
  let total = 0;
  for (const [name, bytes] of found) {
    if ((total += bytes.length) > LIMITS.sourceBytes) {
      const limit = formatBytes(LIMITS.sourceBytes);
      throw new LimitError(`With ${name} the source has ${total} bytes, and the limit for one build is ${limit}.`);
    }
    const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
    files.push({ name, text });
    for (const [, quoted, angled, inMacro] of text.matchAll(INCLUDE)) {
      const paths = (angled ? includes : [folderOf(name), ...includes]).map((folder) =>
        joinPath(folder, quoted ?? angled ?? inMacro),
      );
      for (const path of paths) {
        const header = found.get(path) ?? workspace.findFile(path);
        if (header && found.set(path, header)) break;
      }
    }
  }
  return files;
}
