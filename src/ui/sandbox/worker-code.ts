import { core, namesByPart, optional, parts } from 'virtual:worker-source';

export const FORMATS = 'formats';

/** The pieces of `kernelscope` itself, and the calls that need each. */
const CALLS_BY_PIECE: Readonly<Record<string, string[]>> = { [FORMATS]: ['load', 'loadAll', 'save'], fuzz: ['fuzz'] };
/** Through `import * as`, a notebook can reach a name without writing it. A comment may stand before the `as`. */
const IMPORTS_ALL = /(\*\/?\s*|^[ \t]*)as\b/m;
/** Prose often says "compile", so lines that are all comment do not count. */
const COMPILES = /^(?![ \t]*\/\/).*\b(compile|runProgram|loadOperator)\b/m;

/** The optional pieces of the worker that the source may use. A needless one costs only a download. */
export function needsOf(source: string): string[] {
  const words = new Set(source.match(/\w+/g));
  const [importsAll, compiles] = [IMPORTS_ALL.test(source), COMPILES.test(source)];
  return Object.keys(optional).filter((need) => {
    const [module, part] = need.split(' ');
    if (need in CALLS_BY_PIECE) return importsAll || CALLS_BY_PIECE[need].some((name) => words.has(name));
    if (!source.includes(module)) return false;
    // Compiled source may make any call.
    if (!part || compiles) return true;
    return part in namesByPart && (importsAll || namesByPart[part].some((name) => words.has(name)));
  });
}

/** Just enough of CommonJS for the worker's parts to find one another. Calls that were left out are an empty module. */
const LOADER = `(parts, entry) => {
  const loaded = {};
  const require = (path) => {
    const name = path.replace('./', '');
    if (!parts[name] && name.endsWith('.part.js')) return {};
    if (!parts[name]) throw new Error(name + ' was not downloaded for this notebook.');
    if (!loaded[name]) parts[name](require, (loaded[name] = {}));
    return loaded[name];
  };
  require(entry);
}`;

const scripts = new Map<string, Blob>();

/** The notebook worker as one classic script, with these optional pieces in it. */
export async function workerCode(needs: readonly string[]): Promise<Blob> {
  const key = needs.join();
  if (!scripts.has(key)) {
    const names = [...new Set([...core, ...needs.flatMap((need) => optional[need])])];
    const define = async (name: string): Promise<string> =>
      `${JSON.stringify(name)}: (function (require, exports) {'use strict';${(await parts[name]()).default}\n}),`;
    const definitions = await Promise.all(names.map(define));
    scripts.set(key, new Blob([`(${LOADER})({`, ...definitions, `}, ${JSON.stringify(core[0])});`]));
  }
  return scripts.get(key)!;
}
