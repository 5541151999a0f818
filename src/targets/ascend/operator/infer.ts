// The outputs of a run for which the notebook gave none: their types and shapes, by the operator's own functions.
import { fault } from '../../../machine/fault.ts';
import { listOf } from '../../../numeric/arguments.ts';
import { empty } from '../../../numeric/create.ts';
import { formatShape } from '../../../numeric/format.ts';
import type { Tensor } from '../../../numeric/tensor.ts';
import { notModelled } from '../support.ts';
import type { Context } from './context.ts';
import { UNDEFINED_TYPE } from './data-types.ts';
import type { Host } from './host.ts';
import type { Prototype, Row } from './prototype.ts';
import { FOLLOW, OPTION } from './registry.ts';
import type { Tensors } from './tensors.ts';

const GIVE_OUTPUTS = 'give run the outputs: { outputs: [empty(shape, dtype)] }';

/**
 * `rows` are those that fit the inputs. InferDataType only chooses among them, since it is often left as the project's
 * generator wrote it, and a call through aclnn never runs it.
 */
export function inferRow(host: Host, context: Context, prototype: Prototype, rows: readonly Row[]): Row {
  const [first] = rows;
  const typesOf = (row: Row): string => row.outputs.map(({ type }) => type.name).join(', ');
  const choices = [...new Set(rows.map(typesOf))];
  if (choices.length === 1) return first;
  const unknown = first.outputs.map(({ format }) => ({ type: UNDEFINED_TYPE, format }));
  context.setTypes(first.inputs, unknown);
  host.run(prototype.name, 'InferDataType', `Fix it, or ${GIVE_OUTPUTS}.`);
  const inferred = context.inferredTypes;
  const chosen = rows.filter((row) => row.outputs.every(({ type }, i) => (inferred.get(i) ?? type.id) === type.id));
  if (new Set(chosen.map(typesOf)).size === 1) return chosen[0];
  throw fault(
    'bad-operator',
    `For these inputs ${prototype.name}'s outputs may be ${listOf(choices.map((types) => `(${types})`))}, and no InferDataType chooses one of those. Write one, or ${GIVE_OUTPUTS}.`,
    { site: prototype.site },
  );
}

/** The index of the input that an output shares its name with, and so its memory, or -1. */
export function sharedInput({ inputs, outputs }: Prototype, output: number): number {
  return inputs.findIndex(({ name }) => name === outputs[output].name);
}

/** Such an output starts as its input, whatever tensor stands in its place. */
export function withSharedOutputs(prototype: Prototype, inputs: Tensors, outputs: Tensors): Tensors {
  return outputs.map((tensor, i) => {
    const input = inputs[sharedInput(prototype, i)];
    if (!input || !tensor || (input.dtype === tensor.dtype && input.size === tensor.size)) return input ?? tensor;
    const [is, must] = [tensor, input].map(({ shape, dtype }) => `${dtype} ${formatShape(shape)}`);
    const { name } = prototype.outputs[i];
    throw new RangeError(
      `${prototype.name} writes its output ${name} over its input ${name}, so it must be ${must}, but it is ${is}.`,
    );
  });
}

/**
 * A call through aclnn brings its outputs, so many projects have no InferShape. One with a single output, whose inputs
 * all have one shape, is taken to be element-wise. If it is not, the checks report the output's size.
 */
function commonShape({ outputs }: Prototype, inputs: Tensors): readonly number[] | undefined {
  const shapes = inputs.flatMap((tensor) => (tensor ? [tensor.shape] : []));
  return outputs.length === 1 && new Set(shapes.map(String)).size === 1 ? shapes[0] : undefined;
}

export function inferOutputs(host: Host, context: Context, prototype: Prototype, row: Row, inputs: Tensors): Tensors {
  const { name } = prototype;
  // The generator's InferShape fills output 0, even for an operator that has none.
  if (prototype.outputs.length === 0) return [];
  const ran = host.run(name, 'InferShape', `Fix it, or ${GIVE_OUTPUTS}.`);
  return prototype.outputs.map((output, i): Tensor | undefined => {
    const shared = sharedInput(prototype, i);
    if (shared >= 0) return inputs[shared];
    const followsShape = output.followType === FOLLOW.all || output.followType === FOLLOW.shape;
    const followed = followsShape
      ? inputs[prototype.inputs.findIndex((input) => input.name === output.follows)]
      : undefined;
    const shape = context.inferredShape(i) ?? followed?.shape ?? (ran ? undefined : commonShape(prototype, inputs));
    if (!shape && output.option === OPTION.optional) return undefined;
    if (!shape || shape.some((length) => length < 0)) {
      const problem = !ran
        ? `${name} has no InferShape to give its output ${output.name} a shape. Write one`
        : `${name}'s InferShape gives its output ${output.name} ${shape ? `the shape ${formatShape(shape)}, which is not known in full` : 'no shape'}. Fix it`;
      throw fault('bad-operator', `${problem}, or ${GIVE_OUTPUTS}.`, { site: ran?.site ?? output.site });
    }
    const { type } = row.outputs[i];
    if (!type.dtype)
      throw fault('not-modelled', notModelled(`The type ${type.name} of ${output.name}`), { site: output.site });
    return empty(shape, type.dtype);
  });
}
