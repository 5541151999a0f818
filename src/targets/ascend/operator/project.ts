// Which files of a project's folder make up its operator.
import { folderOf, isUnit, joinPath } from '../../../compiler/paths.ts';
import type { SourceFile } from '../../../compiler/request.ts';
import { tokenise } from '../../../compiler/tokens.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { describe, listOf } from '../../../numeric/arguments.ts';

export interface Project {
  readonly hostFolder: string;
  readonly kernelFolder: string;
  readonly hostUnits: readonly string[];
  readonly kernelUnits: readonly SourceFile[];
}

/** The aclnn interface lies in op_host too. It calls the operator, and is no part of it. */
const CALLS_THE_OPERATOR =
  /^[ \t]*#[ \t]*include[ \t]*["<](opdev|aclnn|aclnn_kernels|acl|gtest)\/|\b(aclnnStatus|aclOpExecutor)\b/m;

const DEFINES_THE_OPERATOR = /\b(OP_ADD|TilingContext)\b/;

/** The first argument of each use of a macro, outside any directive. */
export function argumentsOf(macro: string, text: string): string[] {
  if (!text.includes(macro)) return [];
  const words = tokenise(text).flatMap(({ text, directive }) => (directive === undefined ? [text] : []));
  return words.flatMap((word, at) =>
    word === macro && words[at + 1] === '(' ? [words.slice(at + 2, words.indexOf(')', at)).join(' ')] : [],
  );
}

const operatorsIn = ({ text }: SourceFile): string[] => argumentsOf('OP_ADD', text).map((list) => list.split(' ')[0]);

function unitsIn(workspace: Workspace, folder: string, part: string, holds: string): SourceFile[] {
  const names = workspace.listFiles(joinPath(folder, part)).filter(isUnit).sort();
  if (names.length > 0)
    return names.map((name) => ({ name, text: new TextDecoder().decode(workspace.readFile(name)) }));
  const all = workspace.listFiles(folder);
  const projects = new Set(all.flatMap((name) => /^(.*)\/op_host\//.exec(name)?.[1] ?? []));
  projects.delete(folder);
  const quoted = [...projects].slice(0, 5).map((name) => `'${name}'`);
  const fix =
    quoted.length > 0
      ? `Name the project's own folder, such as ${listOf(quoted)}.`
      : 'An operator project is a folder with op_host/ and op_kernel/: drop it on the page, or put it beside the notebook.';
  const problem = all.length === 0 ? `There is no folder '${folder}'` : `'${folder}' has no ${part}/ with ${holds}`;
  throw new RangeError(`${problem}. ${fix}`);
}

export function severalOperators(folder: string, names: readonly string[], wanted: string | undefined): RangeError {
  const has = wanted === undefined ? `has ${names.length} operators` : `has no operator ${describe(wanted)}`;
  return new RangeError(
    `'${folder}' ${has}. Choose ${listOf(names)}, as in loadOperator('${folder}', { operator: '${names[0]}' }).`,
  );
}

/** Of a project with several operators, only the files of the `wanted` one and those that they share are compiled. */
export function findProject(workspace: Workspace, folder: string, wanted: string | undefined): Project {
  const hostFolder = joinPath(folder, 'op_host');
  const units = unitsIn(workspace, folder, 'op_host', 'the .cpp file of its OpDef and tiling function').filter(
    ({ name, text }) =>
      DEFINES_THE_OPERATOR.test(text) || !(name.includes('/op_api/') || CALLS_THE_OPERATOR.test(text)),
  );
  const kernelUnits = unitsIn(workspace, folder, 'op_kernel', 'the .cpp file of its kernel');
  const declared = new Map(units.map((unit) => [unit.name, operatorsIn(unit)]));
  const own = units.find(({ name }) => wanted !== undefined && declared.get(name)!.includes(wanted));
  const others = own ? units.filter((unit) => unit !== own && declared.get(unit.name)!.length > 0) : [];
  const theirFolders = others.map(({ name }) => folderOf(name)).filter((name) => name !== folderOf(own!.name));
  const hostUnits = units
    .filter((unit) => !others.includes(unit))
    .filter(({ name }) => folderOf(name) === hostFolder || !theirFolders.includes(folderOf(name)));
  const names = [...new Set([...declared.values()].flat())];
  // The names in one file may be alternatives under #if, so only the compiled host can tell how many there are.
  const declaringFiles = [...declared.values()].filter((list) => list.length > 0).length;
  if (!own && names.length > 1 && declaringFiles > 1) throw severalOperators(folder, names, wanted);
  return {
    hostFolder,
    kernelFolder: joinPath(folder, 'op_kernel'),
    hostUnits: hostUnits.map(({ name }) => name),
    kernelUnits,
  };
}
