// The options that `compile` and `runProgram` share.
import type { BuildRequest } from '../../../compiler/request.ts';
import { checkSourceOptions, type SourceOptions } from '../../../compiler/sources.ts';
import { checkBoolean, checkChoice, checkOptions } from '../../../numeric/arguments.ts';
import { PROFILES, type CudaDevice, type Profile } from '../devices.ts';
import { ARCHITECTURE_MACRO, FAST_MATH_MACRO, FTZ_MACRO } from './macros.ts';

/** For CUDA source. */
export type CudaOptions = SourceOptions & {
  device: CudaDevice;
  /** nvcc's `--use_fast_math`: fast intrinsics in place of `expf`, `/` and others. It also turns on `ftz`. */
  fastMath?: boolean;
  /** nvcc's `--ftz=true`: floats that are subnormal count as zero. */
  ftz?: boolean;
};

/** @internal `what` names the options in messages, and `moreNames` are those that the caller checks itself. */
export function cudaSource(
  options: CudaOptions,
  what: string,
  moreNames: readonly string[],
): Pick<BuildRequest, 'defines' | 'includes'> & { profile: Profile } {
  checkOptions(options as object as Record<string, unknown>, what, [
    'device',
    ...moreNames,
    'fastMath',
    'ftz',
    'defines',
    'includes',
  ]);
  const profile = PROFILES[checkChoice(options.device, 'The device', Object.keys(PROFILES) as CudaDevice[])];
  const isFast = checkBoolean(options.fastMath ?? false, 'fastMath');
  const flushes = checkBoolean(options.ftz ?? isFast, 'ftz');
  const switches = [...(isFast ? [FAST_MATH_MACRO] : []), ...(flushes ? [FTZ_MACRO] : [])];
  const { defines, includes } = checkSourceOptions(options);
  const own = switches.map((macro): [string, string] => [macro, '1']);
  return { profile, includes, defines: [[ARCHITECTURE_MACRO, `${profile.architecture}`], ...own, ...defines] };
}
