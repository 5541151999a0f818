// A kernel by itself, from its file to `launch`.
import { checkKernelName, loadKernel, wrongDevice, type KernelSource } from '../../../compiler/kernel-source.ts';
import { leaveSource, type Module } from '../../../compiler/module.ts';
import { packArguments } from '../../../compiler/runtime/pack.ts';
import { checkFileName, checkSourceOptions, type SourceOptions } from '../../../compiler/sources.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { CompiledKernel } from '../../../machine/compiled-kernel.ts';
import { checkOptions } from '../../../numeric/arguments.ts';
import { allocate, Padded, type Launchable } from '../ascendc/launch.ts';
import type { AscendDevice, Profile } from '../devices.ts';
import { ascendCProfile } from '../support.ts';
import { Device } from './device.ts';
import { ArgumentRegion } from './global-memory.ts';
import { deviceMacros } from './macros.ts';

/** Each launch has an instance of its own, so that none sees another's variables. */
function launchable(workspace: Workspace, module: Module, index: number, compiledFor: Profile): Launchable {
  return {
    launch(options, args) {
      const { profile } = options;
      if (String(deviceMacros(profile)) !== String(deviceMacros(compiledFor))) {
        throw wrongDevice(module.kernels[index].name, compiledFor.id, profile.id);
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
export function loadAscendKernel(
  workspace: Workspace,
  { profile, defines, ...source }: Omit<KernelSource, 'dialect'> & { readonly profile: Profile },
): ReturnType<typeof loadKernel> {
  return loadKernel(workspace, {
    ...source,
    dialect: 'ascend-kernel',
    defines: [...deviceMacros(profile), ...defines],
  });
}

export async function compile(
  workspace: Workspace,
  file: string,
  options: SourceOptions & { device: AscendDevice; kernel?: string },
): Promise<CompiledKernel> {
  const { device, kernel } = checkOptions(options, "compile's options", ['device', 'kernel', 'defines', 'includes']);
  const source = {
    file: checkFileName(file, "compile's file"),
    profile: ascendCProfile(device),
    kernel: checkKernelName(kernel),
  };
  const { module, index } = await loadAscendKernel(workspace, { ...source, ...checkSourceOptions(options) });
  return new CompiledKernel(module.kernels[index].name, launchable(workspace, module, index, source.profile));
}
