// The tensors of one run, checked against the prototype.
import { describe, listOf, plural } from '../../../numeric/arguments.ts';
import { fault } from '../../../machine/fault.ts';
import { Tensor } from '../../../numeric/tensor.ts';
import { BOOL, type DataType } from './data-types.ts';
import { FORMAT_ND, type Prototype, type Row, type Slot } from './prototype.ts';
import { OPTION, type Parameter } from './registry.ts';

/** One for each input or output that the prototype declares. An optional one may be absent. */
export type Tensors = readonly (Tensor | undefined)[];

/** gert::Shape holds no more. */
export const MOST_AXES = 25;
const MOST_ROWS_LISTED = 12;

const isOptional = ({ option }: Parameter): boolean => option === OPTION.optional;

export function checkTensors(prototype: Prototype, kind: 'inputs' | 'outputs', given: unknown): Tensors {
  const [{ name }, parameters, noun] = [prototype, prototype[kind], kind.slice(0, -1)];
  const names = parameters.map((parameter) => `${parameter.name}${isOptional(parameter) ? ' (optional)' : ''}`);
  const has = `${name} has ${plural(parameters.length, noun)}${names.length > 0 ? `, ${listOf(names, 'and')}` : ''}`;
  if (!Array.isArray(given)) throw new TypeError(`${has}. Give them as an array of tensors, not ${describe(given)}.`);
  if (given.length > parameters.length) throw new RangeError(`${has}, but it was given ${given.length}.`);
  return parameters.map((parameter, i) => {
    const [tensor, what]: [unknown, string] = [given[i] ?? undefined, `${name}'s ${noun} ${parameter.name}`];
    if (tensor === undefined && isOptional(parameter)) return undefined;
    if (tensor === undefined) throw new RangeError(`${has}, but it was given nothing for ${parameter.name}.`);
    if (!(tensor instanceof Tensor)) throw new TypeError(`${what} must be a tensor, but it is ${describe(tensor)}.`);
    if (tensor.role === 'workspace') {
      throw new TypeError(`${what} is a workspace. The tiling function asks for that itself, so pass data or empty().`);
    }
    if (tensor.shape.length > MOST_AXES) {
      throw new RangeError(`${what} has ${tensor.shape.length} axes, and an operator takes at most ${MOST_AXES}.`);
    }
    return tensor;
  });
}

const isExactly = (type: DataType, tensor: Tensor): boolean => type !== BOOL && type.dtype === tensor.dtype;
const carries = (type: DataType, tensor: Tensor): boolean =>
  isExactly(type, tensor) || (type === BOOL && (tensor.dtype === 'uint8' || tensor.dtype === 'int8'));

function refusal(prototype: Prototype, inputs: Tensors, outputs: Tensors): Error {
  const given = [...inputs, ...outputs];
  const names = [...prototype.inputs, ...prototype.outputs].map(({ name }) => name).filter((_, i) => given[i]);
  const bracketed = (items: string[]): string => (items.length === 1 ? items[0] : `(${items.join(', ')})`);
  const typesIn = (row: Row): string =>
    bracketed([...row.inputs, ...row.outputs].filter((_, i) => given[i]).map(({ type }) => type.name));
  const offered = [...new Set(prototype.rows.map(typesIn))];
  const more = offered.length > MOST_ROWS_LISTED ? [`${offered.length - MOST_ROWS_LISTED} more`] : [];
  const hint = offered.some((types) => types.includes('bool')) ? ' A bool is passed as uint8 or int8.' : '';
  return fault(
    'unsupported-type',
    `${prototype.name} takes ${bracketed(names)} as ${listOf([...offered.slice(0, MOST_ROWS_LISTED), ...more])}, ` +
      `but was given ${bracketed(given.flatMap((tensor) => tensor?.dtype ?? []))}.${hint}`,
    { otherSite: (prototype.inputs[0] ?? prototype).site },
  );
}

/** The rows that fit best. A byte is a bool only where the prototype offers nothing else, and ND is the first format. */
export function rowsFor(prototype: Prototype, inputs: Tensors, outputs: Tensors = []): Row[] {
  const given = [...inputs, ...outputs];
  const slotsOf = (row: Row): Slot[] => [...row.inputs, ...row.outputs];
  const misfits = (row: Row, fits: typeof carries): number =>
    slotsOf(row).filter(({ type }, i) => given[i] && !fits(type, given[i])).length;
  const rows = prototype.rows.filter((row) => misfits(row, carries) === 0);
  if (rows.length === 0) throw refusal(prototype, inputs, outputs);
  const fewestBools = Math.min(...new Set(rows.map((row) => misfits(row, isExactly))));
  const otherFormats = (row: Row): number => slotsOf(row).filter(({ format }) => format !== FORMAT_ND).length;
  return rows
    .filter((row) => misfits(row, isExactly) === fewestBools)
    .sort((a, b) => otherFormats(a) - otherFormats(b));
}
