// Launches an operator's kernel as the vendor's runtime does: on its inputs, its outputs, a workspace and the tiling data.
import type { KernelInfo } from '../../../compiler/manifest.ts';
import type { Module } from '../../../compiler/module.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { fault } from '../../../machine/fault.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Run } from '../../../machine/run.ts';
import { bytesOf, viewOf } from '../../../machine/view.ts';
import { listOf, plural } from '../../../numeric/arguments.ts';
import { empty, full, workspace as scratch } from '../../../numeric/create.ts';
import { formatShape } from '../../../numeric/format.ts';
import { sizeOf } from '../../../numeric/shape.ts';
import { Tensor } from '../../../numeric/tensor.ts';
import type { Allocation } from '../ascendc/global-tensor.ts';
import { allocate, Padded } from '../ascendc/launch.ts';
import type { Profile } from '../devices.ts';
import { Device } from '../source/device.ts';
import { ArgumentRegion, withPadding } from '../source/global-memory.ts';
import { declaredType, taskType } from '../source/kernel-types.ts';
import { sharedInput } from './infer.ts';
import { KernelCalls } from './kernel-calls.ts';
import { platformOf } from './platform.ts';
import type { Prototype, Row } from './prototype.ts';
import type { Tensors } from './tensors.ts';
import type { Tiling } from './tiling.ts';

export interface OperatorLaunch {
  readonly profile: Profile;
  readonly autoSync: boolean;
  readonly prototype: Prototype;
  readonly row: Row;
  readonly inputs: Tensors;
  readonly outputs: Tensors;
  readonly tiling: Tiling;
}

/** For each output whose shape is computed, the kernel writes a rank and up to 8 lengths, as uint64. */
const SHAPE_WORDS = 9;

/** A size below the system's share cannot include it, so all of that goes to the kernel. */
export function userWorkspaceBytes(profile: Profile, { workspaceBytes }: Tiling): number {
  const { systemWorkspace } = platformOf(profile);
  return workspaceBytes < systemWorkspace ? workspaceBytes : workspaceBytes - systemWorkspace;
}

interface Parameter {
  /** What it points at, such as 'input 0'. Two parameters may point at the same. */
  readonly place: string;
  readonly name: string;
}

/** The kernel's parameters by their names in the source, checked against the prototype. */
function parametersOf(prototype: Prototype, kernel: KernelInfo, module: Module): Parameter[] {
  const inputs = prototype.inputs.map(({ name }, i) => ({ place: `input ${i}`, name }));
  const outputs = prototype.outputs.map(({ name }, i) => {
    const shared = sharedInput(prototype, i);
    return shared < 0 ? { place: `output ${i}`, name } : { ...inputs[shared], name: `${name}_ref` };
  });
  const hasShapes = prototype.outputs.some(({ shapeIsComputed }) => shapeIsComputed);
  const last = [...(hasShapes ? ['shapes'] : []), 'workspace', 'tiling'].map((name) => ({ place: name, name }));
  // Earlier releases pass an output that shares an input's name only once.
  const forms = [outputs, outputs.filter(({ place }) => place.startsWith('output'))].map((list) => [
    ...inputs,
    ...list,
    ...last,
  ]);
  const form = forms.find(({ length }) => length === kernel.parameters.length);
  if (form && kernel.parameters.every(({ type }) => type.kind === 'pointer')) {
    return form.map(({ place }, i) => ({ place, name: kernel.parameters[i].name }));
  }
  const has = form ? 'a parameter that is no pointer' : plural(kernel.parameters.length, 'parameter');
  throw fault(
    'bad-operator',
    `The kernel ${kernel.name} has ${has}. By ${prototype.name}'s OpDef it must have a GM_ADDR for each of ${listOf(
      forms[0].map(({ name }) => name),
      'and',
    )}, in that order.`,
    { site: module.sites[kernel.site], otherSite: prototype.site },
  );
}

/** The shape that the kernel has written for the `slot`th of the outputs whose shapes are computed. */
function computedShape(shapes: Allocation, slot: number, { name, tensor }: Allocation): number[] {
  const bytes = bytesOf(viewOf(shapes.memory, 8 * SHAPE_WORDS * slot, 'uint64', SHAPE_WORDS));
  const [first, ...lengths] = new Tensor('uint64', [SHAPE_WORDS], bytes).toArray();
  // Bit 31 is a flag.
  const rank = first < 2 ** 32 ? first % 2 ** 31 : first;
  const shape = lengths.slice(0, rank);
  if (rank < SHAPE_WORDS && sizeOf(shape) <= tensor.size) return shape;
  const problem =
    rank < SHAPE_WORDS ? `the shape ${formatShape(shape)}, and it has room for ${tensor.size} elements` : 'no shape';
  throw fault(
    'bad-operator',
    `The kernel gives ${name} ${problem}. Write its rank and lengths to ${shapes.name}, as uint64_t.`,
  );
}

/** By place. The Run's outputs are those of the prototype, in order, and then any other inputs that were written. */
function allocateAll(
  machine: Machine,
  launch: OperatorLaunch,
  parameters: readonly Parameter[],
): Map<string, Allocation> {
  const { profile, prototype, row, inputs, outputs, tiling } = launch;
  const placed = new Map<string, Allocation>();
  function add(place: string, tensor: Tensor, contents?: Tensor): Allocation {
    const name = parameters.find((parameter) => parameter.place === place)?.name ?? place;
    const allocation = allocate(machine, new Padded(tensor, tensor.size, name));
    if (contents?.role === 'data') allocation.memory.place(0, contents);
    placed.set(place, withPadding(allocation, profile));
    return allocation;
  }

  const computed = prototype.outputs.filter(({ shapeIsComputed }) => shapeIsComputed);
  const shapes = add('shapes', scratch(SHAPE_WORDS * computed.length, 'uint64'));
  outputs.forEach((tensor, i) => {
    if (!tensor) return;
    const [shared, slot] = [sharedInput(prototype, i), computed.indexOf(prototype.outputs[i])];
    const { shape, dtype } = tensor;
    const { initialValue } = row.outputs[i];
    const contents =
      tiling.initialisesOutputs && initialValue !== undefined ? full(shape, initialValue, dtype) : tensor;
    const allocation = add(shared < 0 ? `output ${i}` : `input ${shared}`, scratch(shape, dtype), contents);
    machine.addArgument(() => ({
      name: allocation.name,
      tensor: empty(slot < 0 ? shape : computedShape(shapes, slot, allocation), dtype),
      memories: [allocation.memory],
      address: 0,
    }));
  });
  inputs.forEach((tensor, i) => tensor && !placed.has(`input ${i}`) && add(`input ${i}`, tensor));
  const userBytes = userWorkspaceBytes(profile, tiling);
  add('workspace', scratch(userBytes, 'uint8'));
  add("the system's workspace", scratch(tiling.workspaceBytes - userBytes, 'uint8'));
  add('tiling', scratch(tiling.data.length, 'uint8'), new Tensor('uint8', [tiling.data.length], tiling.data));
  return placed;
}

export function launchKernel(
  workspace: Workspace,
  { module, index }: { module: Module; index: number },
  launch: OperatorLaunch,
): Run {
  const { profile, autoSync, prototype, tiling } = launch;
  const parameters = parametersOf(prototype, module.kernels[index], module);
  const kernelCalls = new KernelCalls(prototype.name, tiling, (address, length) => process.bytes(address, length));
  const device: Device = new Device(module, workspace, { calls: kernelCalls.calls });
  const { process } = device;

  function prepare(machine: Machine): void {
    const addresses = new Map<string, number>();
    for (const [place, allocation] of allocateAll(machine, launch, parameters)) {
      addresses.set(place, process.addresses.reserve(new ArgumentRegion(allocation)));
    }
    kernelCalls.workspace.user = addresses.get('workspace')!;
    kernelCalls.workspace.system = addresses.get("the system's workspace")!;
    // An optional tensor that is absent is a null pointer.
    parameters.forEach(({ place }, slot) =>
      process.view.setUint32(process.slotOf(index, slot), addresses.get(place) ?? 0, true),
    );
  }
  try {
    const kernelType = tiling.taskType ? taskType(tiling.taskType) : declaredType(module.kernels[index], tiling.key);
    return device.launch(index, { profile, blocks: tiling.blocks, autoSync, kernelType }, prepare, () =>
      kernelCalls.checkKeyWasFound(),
    );
  } finally {
    process.flush();
  }
}
