// A custom-operator project. Its host code is compiled once, and its kernel for each combination of types that is used.
import { leaveSource } from '../../../compiler/module.ts';
import { checkFileName, checkSourceOptions, gatherSources, type SourceOptions } from '../../../compiler/sources.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { fault } from '../../../machine/fault.ts';
import { reviseRun, type Run } from '../../../machine/run.ts';
import { checkOptions, describe } from '../../../numeric/arguments.ts';
import type { Tensor } from '../../../numeric/tensor.ts';
import { checkAutoSync } from '../ascendc/launch.ts';
import { DEVICES, type AscendDevice } from '../devices.ts';
import { loadAscendKernel } from '../source/kernel.ts';
import { ascendCProfile } from '../support.ts';
import { encodeAttributes } from './attributes.ts';
import { Context } from './context.ts';
import { compileHost, Host } from './host.ts';
import { inferOutputs, inferRow, withSharedOutputs } from './infer.ts';
import { findEntry, KernelSource, withoutLaunchers } from './kernel-source.ts';
import { launchKernel, userWorkspaceBytes } from './launch.ts';
import { picturesOf } from './picture.ts';
import { findProject, severalOperators } from './project.ts';
import { defaultProfile, prototypeOn } from './prototype.ts';
import type { Declaration, Registry } from './registry.ts';
import { checkTensors, rowsFor } from './tensors.ts';
import { runTiling } from './tiling.ts';

export interface OperatorOptions extends SourceOptions {
  /** By default, the first that the operator names with AddConfig. */
  device?: AscendDevice;
  autoSync?: boolean;
  /** Which one to load, where the project has several: the name that OP_ADD gives it. */
  operator?: string;
}

export interface OperatorRunOptions {
  /** By name. Those with a default may be left out. */
  attributes?: Record<string, unknown>;
  /** Made with `empty`. They replace the inferred ones. */
  outputs?: readonly (Tensor | null | undefined)[];
}

export interface Operator {
  /** Runs its own tiling function and then its kernel. An optional input may be null, or be left off the end. */
  run(inputs: readonly (Tensor | null | undefined)[], options?: OperatorRunOptions): Promise<Run>;
}

function chooseOperator({ operators }: Registry, folder: string, wanted: string | undefined): Declaration {
  const names = [...operators.keys()];
  if (names.length === 0) {
    throw fault(
      'bad-operator',
      `The files in ${folder}/op_host declare no operator. Derive a class from OpDef, and register it with OP_ADD.`,
    );
  }
  const chosen = operators.get(wanted ?? names[0]);
  if (!chosen || (wanted === undefined && names.length > 1)) throw severalOperators(folder, names, wanted);
  return chosen;
}

export async function loadOperator(
  workspace: Workspace,
  folderName: string,
  options: OperatorOptions = {},
): Promise<Operator> {
  checkOptions(options, "loadOperator's options", ['device', 'autoSync', 'operator', 'defines', 'includes']);
  const { device, operator: wanted } = options;
  if (wanted !== undefined && typeof wanted !== 'string') {
    throw new TypeError(`operator must be a name such as 'AddCustom', but it is ${describe(wanted)}.`);
  }
  const folder = checkFileName(folderName, "loadOperator's folder");
  const [asked, autoSync] = [
    device === undefined ? undefined : ascendCProfile(device),
    checkAutoSync(options.autoSync),
  ];
  const { defines, includes: given } = checkSourceOptions(options);
  const project = findProject(workspace, folder, wanted);
  const hostIncludes = [project.hostFolder, ...given, project.kernelFolder];
  const hostModule = await compileHost(workspace, project, { defines, includes: hostIncludes });

  // The prototype says which device is meant, so it is read on any.
  const { registry } = new Host(hostModule, workspace, asked ?? DEVICES['atlas-a2']);
  const declaration = chooseOperator(registry, folder, wanted);
  const profile = asked ?? defaultProfile(registry, declaration);
  const prototype = prototypeOn(profile, registry, declaration);
  const entry = findEntry(project, prototype);
  const includes = [project.kernelFolder, ...given];
  const files = gatherSources(workspace, [entry.file], includes).map(withoutLaunchers);
  const source = new KernelSource(prototype, registry.tilingData, files);

  const run: Operator['run'] = async (givenInputs, runOptions = {}) => {
    checkOptions(runOptions, "run's options", ['attributes', 'outputs']);
    const inputs = checkTensors(prototype, 'inputs', givenInputs);
    const givenOutputs =
      runOptions.outputs === undefined ? undefined : checkTensors(prototype, 'outputs', runOptions.outputs);
    const attributes = encodeAttributes(prototype, runOptions.attributes);
    const rows = rowsFor(prototype, inputs, givenOutputs);

    const host = new Host(hostModule, workspace, profile);
    const context = new Context(host, prototype.name, inputs, prototype.outputs.length, attributes);
    const row = givenOutputs ? rows[0] : inferRow(host, context, prototype, rows);
    context.setTypes(row.inputs, row.outputs);
    const outputs = withSharedOutputs(
      prototype,
      inputs,
      givenOutputs ?? inferOutputs(host, context, prototype, row, inputs),
    );
    context.setOutputs(outputs);
    const tiling = runTiling(host, prototype);

    const values = tiling.templateArguments.map(({ value }) => value);
    const kernel = await loadAscendKernel(workspace, {
      file: entry.file,
      files,
      kernel: `::${entry.name}${values.length > 0 ? `<${values.join(', ')}>` : ''}`,
      before: source.preludeFor(row, tiling.key),
      profile,
      defines,
      includes,
    });
    const launched = launchKernel(workspace, kernel, { profile, autoSync, prototype, row, inputs, outputs, tiling });
    return reviseRun(
      launched,
      {},
      { pictures: () => picturesOf(prototype.name, tiling, userWorkspaceBytes(profile, tiling)) },
    );
  };
  return { run: (...args) => run(...args).finally(leaveSource) };
}
