// A program with its own `main`.
import { leaveSource, loadModule } from '../../../compiler/module.ts';
import { ProgramFiles, type Program } from '../../../compiler/program.ts';
import { checkFileName, checkSourceOptions, gatherSources, type SourceOptions } from '../../../compiler/sources.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { ambient } from '../../../machine/ambient.ts';
import { checkOptions, describe } from '../../../numeric/arguments.ts';
import { checkAutoSync } from '../ascendc/launch.ts';
import type { AscendDevice } from '../devices.ts';
import { Acl } from './acl.ts';
import { sourceProfile } from './kernel.ts';
import { deviceMacros } from './macros.ts';

export async function runProgram(
  workspace: Workspace,
  files: string | readonly string[],
  options: SourceOptions & { device: AscendDevice; args?: readonly string[]; autoSync?: boolean },
): Promise<Program> {
  const { device, args = [] } = checkOptions(options, "runProgram's options", [
    'device',
    'args',
    'autoSync',
    'defines',
    'includes',
  ]);
  const [profile, autoSync] = [sourceProfile(device), checkAutoSync(options.autoSync)];
  if (!Array.isArray(args) || !args.every((arg) => typeof arg === 'string')) {
    throw new TypeError(`args must be a list of strings, but it is ${describe(args)}.`);
  }
  const units = [...new Set([files].flat().map((file) => checkFileName(file, "runProgram's file")))];
  if (units.length === 0) throw new TypeError('runProgram needs at least one file.');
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
  const acl: Acl = new Acl(module, workspace, { profile, autoSync }, { args: [units[0], ...args], disk: folder.disk });
  let exitCode: number;
  try {
    exitCode = acl.process.main();
    acl.checkNothingStaged();
  } finally {
    acl.process.flush();
    for (const missing of folder.finish()) {
      acl.report(missing, 0);
      // Outside a notebook, a program that launched nothing has no other place for it.
      if (!ambient.report) acl.process.system.printed.stderr += `${missing.message}\n`;
    }
    leaveSource();
  }
  return { exitCode, ...acl.process.system.printed, runs: acl.runs };
}
