// `kernelscope init`: writes the starter notebook that the page gives the same files.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isSource } from '../compiler/paths.ts';
import type { SourceFile } from '../compiler/request.ts';
import { gatherSources } from '../compiler/sources.ts';
import { LimitError, LIMITS } from '../limits.ts';
import { operatorFolderIn, writeStarter } from '../notebook/starter/index.ts';
import { TOO_MUCH } from '../notebook/starter/junk.ts';
import { readDataFile, reasonOf } from './disk.ts';
import { isFile, isFolder, projectFilesIn } from './project-files.ts';
import { printable } from './text.ts';
import { sizeOfArgument, UsageError } from './usage.ts';

/** The files, named from the folder that the notebook goes in. */
interface Project {
  notebook: string;
  files: SourceFile[];
}

/** The file with its headers, and the CMakeLists.txt beside it together with the other sources that that may list. */
function projectOfFile(path: string): Project {
  sizeOfArgument(path);
  if (!isSource(path))
    throw new UsageError(`${path} is no source file. Give a .cu, .asc, .cpp or .c file, or a folder.`);
  const folder = dirname(path);
  const readFile = (name: string): Uint8Array => readDataFile(join(folder, name));
  const findFile = (name: string): Uint8Array | undefined => (isFile(join(folder, name)) ? readFile(name) : undefined);
  const own = gatherSources({ findFile, readFile }, [basename(path)], ['.']);
  const lists = findFile('CMakeLists.txt');
  const text = new TextDecoder().decode(lists);
  const listed = text.includes(basename(path)) ? (text.match(/[\w./-]+/g) ?? []) : [];
  const others = [...new Set(listed)].filter(
    (name) => isSource(name) && !own.some((file) => file.name === name) && findFile(name),
  );
  const files = [...own, ...gatherSources({ findFile, readFile }, others, []), { name: 'CMakeLists.txt', text }];
  return { notebook: path.replace(/\.\w+$/, '.ts'), files };
}

/** An operator's notebook goes beside its folder. Any other goes inside, since a program opens its data from there. */
function projectOfFolder(folder: string): Project {
  const names = projectFilesIn(folder);
  const size = names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  if (size > LIMITS.projectSourceBytes) throw new LimitError(TOO_MUCH);
  const own = basename(folder);
  const isOperator = operatorFolderIn(names) !== undefined;
  return {
    notebook: isOperator ? `${folder}.ts` : join(folder, `${own}.ts`),
    files: names.map((name) => ({
      name: isOperator ? `${own}/${name}` : name,
      text: readFileSync(join(folder, name), 'utf8'),
    })),
  };
}

export function initCommand(path: string): void {
  const isWhole = isFolder(path);
  const { notebook, files } = isWhole ? projectOfFolder(resolve(path)) : projectOfFile(path);
  const starter = writeStarter(files, isWhole ? undefined : basename(path));
  if (!starter) {
    throw new UsageError(
      `${path} has nothing to run: no __global__ function, no main, and no op_host with an op_kernel.`,
    );
  }

  const shown = relative('.', notebook);
  try {
    writeFileSync(notebook, starter.source, { flag: 'wx' });
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EEXIST';
    const why = isTaken ? 'it exists already. Move or delete it first' : reasonOf(error);
    throw new Error(`Cannot write ${shown}: ${why}.`, { cause: error });
  }
  const argument = /^[\w./\\-]+$/.test(shown) ? shown : `"${shown}"`;
  const advice = starter.form === 'program' ? 'Run it with' : 'Check its guesses, then run it with';
  console.log(
    printable(`Wrote ${shown}, which runs your ${starter.form}. ${advice}\n\n  npx kernelscope run ${argument}`),
  );
}
