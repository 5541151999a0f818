// The source files that a notebook compiles, found from its text without running it.
import { isAbsolute, join } from 'node:path';
import { isSource, joinPath, normalise } from '../compiler/paths.ts';
import { gatherSources } from '../compiler/sources.ts';
import { readDataFile } from './disk.ts';
import { isFile, isFolder, projectFilesIn } from './project-files.ts';

export interface NamedSources {
  /** Source files, and the data files that they open, which are in the notebook's folder. */
  found: string[];
  /** Those that are missing, or lie outside that folder and so stay private. */
  absent: string[];
}

const literalsIn = (code: string): string[] =>
  Array.from(code.matchAll(/(['"`])([^'"`$\n]{1,300})\1/g), (found) => normalise(found[2]));

const isInside = (name: string): boolean => !isAbsolute(name) && !name.split('/').includes('..');

/** The literals in a program that name data, on lines that do not write it. */
function dataNamedIn(text: string): string[] {
  const reading = text.split('\n').filter((line) => !/write|ofstream|"[wa]b?"/i.test(line));
  return literalsIn(reading.join('\n')).filter((name) => /\.(bin|dat|raw|npy|csv|txt)$/i.test(name));
}

/**
 * `code` is the notebook without its comments. A name may reach its call through a constant or a control, so every
 * literal is tried. `given` finds a file that the link has from elsewhere.
 */
export function namedSources(
  code: string,
  folder: string,
  given: (name: string) => Uint8Array | undefined,
): NamedSources {
  if (!/\b(?:compile|runProgram|loadOperator)\(/.test(code)) return { found: [], absent: [] };
  const literals = [...new Set(literalsIn(code))];
  const isHere = (name: string): boolean => isInside(name) && isFile(join(folder, name));
  const outside = new Set<string>();
  const findFile = (name: string): Uint8Array | undefined => {
    if (!isInside(name) && !given(name) && isFile(join(folder, name))) outside.add(name);
    return given(name) ?? (isHere(name) ? readDataFile(join(folder, name)) : undefined);
  };

  const partsOf = (project: string): string[] =>
    ['op_host', 'op_kernel']
      .map((part) => joinPath(project, part))
      .filter((part) => isInside(part) && isFolder(join(folder, part)));
  const operators = /\bloadOperator\(/.test(code) ? literals.flatMap(partsOf) : [];
  const operatorFiles = operators.flatMap((part) =>
    projectFilesIn(join(folder, part)).map((name) => `${part}/${name}`),
  );
  const includes = [...code.matchAll(/\bincludes\s*:\s*\[([^\]]*)\]/g)].flatMap(([, list]) => literalsIn(list));

  const entries = [...literals, ...operatorFiles].filter(isSource);
  const present = entries.filter((name) => given(name) || isHere(name));
  const sources = gatherSources({ findFile, readFile: (name) => findFile(name)! }, present, [
    ...includes,
    ...operators,
  ]);
  const data = /\brunProgram\(/.test(code) ? sources.flatMap(({ text }) => dataNamedIn(text)).filter(isHere) : [];
  const lostProjects = Array.from(code.matchAll(/\bloadOperator\(\s*(['"`])([^'"`$\n]+)\1/g), (call) =>
    normalise(call[2]),
  ).filter((project) => partsOf(project).length === 0);
  return {
    found: [...sources.map(({ name }) => name), ...data].filter((name) => !given(name)),
    absent: [...entries.filter((name) => !present.includes(name)), ...outside, ...lostProjects],
  };
}
