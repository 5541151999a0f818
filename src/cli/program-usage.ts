// The arguments of `kernelscope run` for source files, checked before anything is compiled.
import { statSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { isSource, isUnit } from '../compiler/paths.ts';
import { gatherSources } from '../compiler/sources.ts';
import { withoutComments } from '../notebook/starter/cpp.ts';
import { callsDsp } from '../notebook/starter/target.ts';
import { listOf } from '../numeric/arguments.ts';
import { type AscendDevice, DEVICES } from '../targets/ascend/devices.ts';
import { type CudaDevice, PROFILES } from '../targets/cuda/devices.ts';
import { findDataFile, readDataFile } from './disk.ts';
import type { ProgramJob } from './program.ts';
import { type Pairs, sizeOfArgument, UsageError } from './usage.ts';

export const DEFAULT_DEVICES = { ascend: 'atlas-a2', cuda: 'a100' } as const;

const ASCEND_DEVICES = Object.values(DEVICES).flatMap(({ id, features }) => (features.includes('Ascend C') ? id : []));
const GPUS = Object.values(PROFILES).map(({ id }) => id);
const DEVICE_LIST = `Ascend C runs on ${listOf(ASCEND_DEVICES, 'and')}, and CUDA on ${listOf(GPUS, 'and')}.`;

type Device = AscendDevice | CudaDevice;

const isGpu = (device: Device): device is CudaDevice => Object.hasOwn(PROFILES, device);

/** As Commander names them. */
export interface ProgramOptions {
  device?: Device;
  D?: Pairs;
  I?: string[];
  autoSync: boolean;
  values: boolean;
  fastMath?: boolean;
  ftz?: boolean;
}

export function parseDevice(text: string): Device {
  const device = [...ASCEND_DEVICES, ...GPUS].find((id) => id === text);
  if (device) return device;
  throw new InvalidArgumentError(DEVICE_LIST);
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

/** What the files and their headers plainly are not: a program with a `main`. The compiler has the last word. */
function checkIsProgram(files: readonly string[], includes: readonly string[]): void {
  let code;
  try {
    const sources = gatherSources({ findFile: findDataFile, readFile: readDataFile }, files, includes);
    code = sources.map(({ text }) => text).join('\n');
  } catch {
    // The run meets the same error, and reports it in the form that was asked for.
    return;
  }
  if (files.every((file) => /\.c$/i.test(file)) && callsDsp(withoutComments(code)))
    throw new UsageError(
      `${files[0]} is firmware for a DSP, which needs a mask of cores and its data. \`kernelscope init ${files[0]}\` writes a notebook that runs it.`,
    );
  if (!/\bmain\s*\(|#\s*define\b.*\bmain\b/.test(code))
    throw new UsageError(`There is no main in ${listOf(files, 'or')}. ${initHint(files[0])}`);
}

/** A .cpp file suits either target, so for those alone the device decides. */
function deviceFor(files: readonly string[], asked: Device | undefined): Device {
  const [cuda, ascend] = [/\.cu$/i, /\.(asc|cce)$/i].map((ending) => files.find((file) => ending.test(file)));
  if (cuda && ascend) throw new UsageError(`${cuda} is CUDA and ${ascend} is Ascend C. A program is one or the other.`);
  const device = asked ?? DEFAULT_DEVICES[cuda ? 'cuda' : 'ascend'];
  const foreign = isGpu(device) ? ascend : cuda;
  if (foreign) throw new UsageError(`${foreign} does not run on ${device}. ${DEVICE_LIST}`);
  return device;
}

/** Undefined if `paths` names a notebook. `args` are those after `--`. */
export function programOf(
  paths: readonly string[],
  args: readonly string[],
  options: ProgramOptions & { set?: Pairs; trace?: string },
): ProgramJob | undefined {
  const { D: defines, I: includes, autoSync, values, fastMath, ftz, set, trace } = options;
  paths.forEach(checkNotFolder);
  const notebook = paths.find((path) => !isSource(path));
  if (notebook !== undefined) {
    if (paths.length > 1 || args.length > 0)
      throw new UsageError(`Too many arguments: ${notebook} is no C++ file, and a notebook is run by itself.`);
    if (options.device || defines || includes || !autoSync || !values || fastMath || ftz)
      throw new UsageError(
        '--device, -D, -I, --no-auto-sync, --no-values, --fast-math and --ftz are for C++ files. A notebook says these in its code.',
      );
    return undefined;
  }

  if (set) throw new UsageError("--set is for a notebook's controls. A program takes -D NAME=VALUE, or -- ARGS.");
  paths.forEach(sizeOfArgument);
  // A shell's pattern may bring headers along.
  const files = paths.filter(isUnit);
  if (files.length === 0)
    throw new UsageError(`${paths[0]} is a header. Name the .cu, .asc or .cpp file that has main.`);
  checkIsProgram(files, includes ?? []);

  const device = deviceFor(files, options.device);
  const [job, common] = [
    { files, isTraced: trace !== undefined },
    { defines, includes, args },
  ];
  if (isGpu(device)) {
    if (!autoSync || !values)
      throw new UsageError(
        `${autoSync ? '--no-values' : '--no-auto-sync'} is for Ascend C, and this is a CUDA program.`,
      );
    return { ...job, target: 'cuda', options: { ...common, device, fastMath, ftz } };
  }
  if (fastMath || ftz) throw new UsageError('--fast-math and --ftz are for CUDA, and this is an Ascend C program.');
  return { ...job, target: 'ascend', options: { ...common, device, autoSync, values } };
}
