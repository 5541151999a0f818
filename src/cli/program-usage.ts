// The arguments of `kernelscope run` for source files, checked before anything is compiled.
import { statSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { isSource, isUnit } from '../compiler/paths.ts';
import { gatherSources } from '../compiler/sources.ts';
import { listOf } from '../numeric/arguments.ts';
import { type AscendDevice, DEVICES } from '../targets/ascend/devices.ts';
import { findDataFile, readDataFile } from './disk.ts';
import type { ProgramJob } from './program.ts';
import { type Pairs, sizeOfArgument, UsageError } from './usage.ts';

export const DEFAULT_DEVICE: AscendDevice = 'atlas-a2';

/** As Commander names them. */
export interface ProgramOptions {
  device?: AscendDevice;
  D?: Pairs;
  I?: string[];
  autoSync: boolean;
}

export function parseDevice(text: string): AscendDevice {
  const ids = Object.values(DEVICES).flatMap(({ id, features }) => (features.includes('Ascend C') ? id : []));
  const device = ids.find((id) => id === text);
  if (device) return device;
  throw new InvalidArgumentError(`The devices that run Ascend C are ${listOf(ids, 'and')}.`);
}

/** A name alone is defined as 1, as it is for any C compiler. */
export function parseDefine(text: string, earlier: Pairs = {}): Pairs {
  const [, name, value = '1'] = /^([A-Za-z_]\w*)(?:=(.*))?$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It needs a macro's name, and may go on with = and a value.");
  return { ...earlier, [name]: value };
}

export const parseInclude = (folder: string, earlier: string[] = []): string[] => [...earlier, folder];

const initHint = (path: string): string =>
  `\`kernelscope init ${path}\` writes a notebook that runs a kernel or an operator project.`;

function checkNotFolder(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(
      `Cannot read ${path}: it is a folder. Name a notebook or a program's files. ${initHint(path)}`,
    );
}

/** Whether any file, or a header that it includes, could define `main`. The compiler has the last word. */
function mayHaveMain(files: readonly string[], includes: readonly string[]): boolean {
  try {
    const sources = gatherSources({ findFile: findDataFile, readFile: readDataFile }, files, includes);
    return sources.some(({ text }) => /\bmain\s*\(|#\s*define\b.*\bmain\b/.test(text));
  } catch {
    // The run meets the same error, and reports it in the form that was asked for.
    return true;
  }
}

/** Undefined if `paths` names a notebook. `args` are those after `--`. */
export function programOf(
  paths: readonly string[],
  args: readonly string[],
  { device, D: defines, I: includes, autoSync, set, trace }: ProgramOptions & { set?: Pairs; trace?: string },
): ProgramJob | undefined {
  paths.forEach(checkNotFolder);
  const notebook = paths.find((path) => !isSource(path));
  if (notebook !== undefined) {
    if (paths.length > 1 || args.length > 0)
      throw new UsageError(`Too many arguments: ${notebook} is no C++ file, and a notebook is run by itself.`);
    if (device || defines || includes || !autoSync)
      throw new UsageError('--device, -D, -I and --no-auto-sync are for C++ files. A notebook says these in its code.');
    return undefined;
  }

  const cuda = paths.find((path) => /\.cuh?$/i.test(path));
  if (cuda) throw new UsageError(`${cuda} is CUDA source, which cannot be compiled yet. Ascend C source can.`);
  if (set) throw new UsageError("--set is for a notebook's controls. A program takes -D NAME=VALUE, or -- ARGS.");
  paths.forEach(sizeOfArgument);
  // A shell's pattern may bring headers along.
  const files = paths.filter(isUnit);
  if (files.length === 0) throw new UsageError(`${paths[0]} is a header. Name the .asc or .cpp file that has main.`);
  if (!mayHaveMain(files, includes ?? []))
    throw new UsageError(`There is no main in ${listOf(files, 'or')}. ${initHint(files[0])}`);
  const options = { device: device ?? DEFAULT_DEVICE, defines, includes, args, autoSync };
  return { files, options, isTraced: trace !== undefined };
}
