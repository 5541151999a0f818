// A program with its own `main`.
import { loadModule } from '../../../compiler/module.ts';
import { checkProgram, ProgramFiles, runToEnd, type Program } from '../../../compiler/program.ts';
import { checkSourceOptions, gatherSources, type SourceOptions } from '../../../compiler/sources.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { checkOptions } from '../../../numeric/arguments.ts';
import { checkAutoSync, checkValues } from '../ascendc/launch.ts';
import type { AscendDevice } from '../devices.ts';
import { ascendCProfile } from '../support.ts';
import { Acl } from './acl.ts';
import { deviceMacros } from './macros.ts';

export async function runProgram(
  workspace: Workspace,
  files: string | readonly string[],
  options: SourceOptions & { device: AscendDevice; args?: readonly string[]; autoSync?: boolean; values?: boolean },
): Promise<Program> {
  const { device, args } = checkOptions(options, "runProgram's options", [
    'device',
    'args',
    'autoSync',
    'values',
    'defines',
    'includes',
  ]);
  const [profile, autoSync] = [ascendCProfile(device), checkAutoSync(options.autoSync)];
  const values = checkValues(options.values);
  const { units, argv } = checkProgram(files, args);
  const { defines, includes } = checkSourceOptions(options);
  const module = await loadModule(workspace, {
    dialect: 'ascend-program',
    files: gatherSources(workspace, units, includes),
    units,
    defines: [...deviceMacros(profile), ...defines],
    includes,
    before: '',
    after: '',
  });

  const folder = new ProgramFiles(workspace, () => acl.process.site);
  const acl: Acl = new Acl(module, workspace, { profile, autoSync, values }, { args: argv, disk: folder.disk });
  return runToEnd(acl.process, folder, acl.launches, () => {
    const exitCode = acl.process.main();
    acl.checkNothingStaged();
    return exitCode;
  });
}
