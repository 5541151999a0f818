// A kernel by itself, from its file to `launch`.
import type { KernelInfo } from '../../../compiler/manifest.ts';
import { leaveSource, loadModule, type Module } from '../../../compiler/module.ts';
import type { BuildRequest, SourceFile } from '../../../compiler/request.ts';
import { packArguments } from '../../../compiler/runtime/pack.ts';
import { checkFileName, checkSourceOptions, gatherSources, type SourceOptions } from '../../../compiler/sources.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { CompiledKernel } from '../../../machine/compiled-kernel.ts';
import { fault } from '../../../machine/fault.ts';
import { checkOptions, describe, listOf } from '../../../numeric/arguments.ts';
import { allocate, Padded, type Launchable } from '../ascendc/launch.ts';
import type { AscendDevice, Profile } from '../devices.ts';
import { profileOf, requireFeature } from '../support.ts';
import { Device } from './device.ts';
import { ArgumentRegion } from './global-memory.ts';
import { deviceMacros } from './macros.ts';

export interface KernelSource extends Pick<BuildRequest, 'defines' | 'includes'> {
  readonly file: string;
  readonly profile: Profile;
  /** A C++ expression. */
  readonly kernel?: string;
  /** Generated C++ that goes before the file, and further files that it may include. */
  readonly before?: string;
  readonly files?: readonly SourceFile[];
}

function chooseKernel({ kernels }: Module, { file, kernel }: KernelSource): number {
  const chosen = kernels.findIndex(({ isChosen }) => isChosen);
  if (chosen >= 0 || (kernel === undefined && kernels.length === 1)) return Math.max(0, chosen);
  const names = kernels.map(({ name }: KernelInfo) => `'${name}'`);
  const message =
    kernel !== undefined
      ? `${kernel} is not a kernel of ${file}. Declare it __global__.`
      : kernels.length > 0
        ? `${file} has ${kernels.length} kernels. Choose one with the option kernel: ${listOf(names)}.`
        : `${file} has no plain __global__ function. For a template, give its arguments, as in kernel: 'scale<half, 256>'.`;
  throw fault('compile-error', message);
}

/** Each launch has an instance of its own, so that none sees another's variables. */
function launchable(workspace: Workspace, module: Module, index: number, compiledFor: Profile): Launchable {
  return {
    launch(options, args) {
      const { profile } = options;
      if (String(deviceMacros(profile)) !== String(deviceMacros(compiledFor))) {
        const fix = 'Give compile and launch the same device.';
        throw fault(
          'not-on-device',
          `${module.kernels[index].name} was compiled for ${compiledFor.id}, and cannot run on ${profile.id}. ${fix}`,
        );
      }
      const device = new Device(module, workspace, { calls: {} });
      try {
        return device.launch(index, options, (machine) =>
          packArguments(device.process, index, args, (tensor, name) => {
            const allocation = allocate(machine, new Padded(tensor, tensor.size, name));
            return device.process.addresses.reserve(new ArgumentRegion(allocation));
          }),
        );
      } finally {
        device.process.flush();
        leaveSource();
      }
    },
  };
}

/** The module, and the kernel's place in it. */
export async function loadKernel(
  workspace: Workspace,
  source: KernelSource,
): Promise<{ module: Module; index: number }> {
  const { file, profile, defines, includes, kernel, before = '', files = [] } = source;
  const all = [...gatherSources(workspace, [file], includes), ...files];
  const module = await loadModule(workspace, {
    dialect: 'ascend-kernel',
    files: [...new Map(all.map((each) => [each.name, each])).values()],
    units: [file],
    defines: [...deviceMacros(profile), ...defines],
    includes,
    before,
    after: kernel === undefined ? '' : `auto* __ks_chosen = &${kernel};`,
  });
  return { module, index: chooseKernel(module, source) };
}

/** The profile of a device that has Ascend C. */
export function sourceProfile(device: unknown): Profile {
  const profile = profileOf(device);
  requireFeature(profile, 'Ascend C', 'Ascend C');
  return profile;
}

export async function compile(
  workspace: Workspace,
  file: string,
  options: SourceOptions & { device: AscendDevice; kernel?: string },
): Promise<CompiledKernel> {
  const { device, kernel } = checkOptions(options, "compile's options", ['device', 'kernel', 'defines', 'includes']);
  if (kernel !== undefined && (typeof kernel !== 'string' || !/^[\w:][^;{}#\n\r]*$/.test(kernel))) {
    throw new TypeError(`kernel must be a C++ name such as 'scale<half, 256>', but it is ${describe(kernel)}.`);
  }
  const source = { file: checkFileName(file, "compile's file"), profile: sourceProfile(device), kernel };
  const { module, index } = await loadKernel(workspace, { ...source, ...checkSourceOptions(options) });
  return new CompiledKernel(module.kernels[index].name, launchable(workspace, module, index, source.profile));
}
