// Hints for a name of Kernelscope's that a notebook has not imported, or has imported from the wrong module.
import exportNames from 'virtual:export-names';
import { listOf } from '../numeric/arguments.ts';

type Imports = readonly { module: string }[];

/** Where `wanted` is exported, or else a name that differs only in case. Targets that are in use come before others. */
function findExport(wanted: string, imports: Imports): { name: string; from: string } | undefined {
  const all = Object.values(exportNames).flat();
  const name = all.includes(wanted) ? wanted : all.find((each) => each.toLowerCase() === wanted.toLowerCase());
  if (name === undefined) return undefined;
  const modules = Object.keys(exportNames).filter((module) => exportNames[module].includes(name));
  const inUse = modules.filter((module) => imports.some((each) => each.module === module));
  return { name, from: listOf((inUse.length > 0 ? inUse : modules).map((module) => `'${module}'`)) };
}

/** A sentence for a name that its module does not export. It is empty if no module does. */
export function whereElse(member: string, imports: Imports): string {
  const found = findExport(member, imports);
  return found ? `Did you mean ${found.name} from ${found.from}?` : '';
}

function addHint(error: ReferenceError, imports: Imports): void {
  // The second wording is Safari's.
  const name = /^(\w+) is not defined$|^Can't find variable: (\w+)$/.exec(error.message)?.slice(1).join('');
  const found = name && findExport(name, imports);
  if (!found) return;
  const fix = found.name === name ? `Import it: import { ${name} } from ${found.from}.` : whereElse(name, imports);
  error.message = `${name} is not defined. ${fix}`;
}

/** Adds the fix to an engine's error for an unknown name, and gives back whatever was thrown. */
export function hintAtImport(thrown: unknown, imports: Imports): unknown {
  try {
    if (thrown instanceof ReferenceError) addHint(thrown, imports);
  } catch {
    // A notebook may throw a value that itself throws when it is looked at.
  }
  return thrown;
}
