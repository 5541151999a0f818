// The command line's arguments, checked before anything runs.
import { readFileSync, statSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { checkSourceBytes } from '../notebook/cells.ts';
import type { Contents } from '../notebook/contents.ts';
import { checkNotebookSize, readNotebookFile } from '../notebook/notebook-file.ts';
import { reasonOf } from './disk.ts';

/** The command was given wrongly: exit status 2. */
export class UsageError extends Error {}

export type Pairs = Record<string, string>;

/** The options that `run` and `link` share. */
export interface NotebookOptions {
  set?: Pairs;
  file?: Pairs;
}

export function parsePair(text: string, earlier: Pairs = {}): Pairs {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('It needs a name, then =, then a value.');
  return { ...earlier, [text.slice(0, equals).trim()]: text.slice(equals + 1) };
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

export function parseSeconds(text: string): number {
  // A timer can wait for about 24 days.
  if (Number(text) > 0 && Number(text) <= 2_000_000) return Number(text);
  throw new InvalidArgumentError('It is a number of seconds, above 0 and at most 2000000.');
}

export function parseBase(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('It must begin with http:// or https://, as in https://example.org/kernelscope/.');
}

/** The size of a file that the user named. */
export function sizeOfArgument(path: string): number {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('it is a folder');
    return stats.size;
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** Plain source, or a notebook file with its controls and attached files. */
export function readNotebook(path: string): Contents {
  checkNotebookSize(path, sizeOfArgument(path));
  const bytes = readFileSync(path);
  const contents = readNotebookFile(path, bytes);
  if (contents) return contents;
  checkSourceBytes(bytes.length);
  return { source: new TextDecoder().decode(bytes), controls: {}, files: [] };
}
