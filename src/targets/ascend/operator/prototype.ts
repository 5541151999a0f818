// An operator's prototype on one device, and the combinations of types and formats that it offers.
import { LIMITS } from '../../../limits.ts';
import { fault } from '../../../machine/fault.ts';
import { listOf, plural } from '../../../numeric/arguments.ts';
import { DEVICES, type AscendDevice, type Profile } from '../devices.ts';
import { notModelled } from '../support.ts';
import { dataTypeOf, type DataType } from './data-types.ts';
import { platformOf, PLATFORMS } from './platform.ts';
import { FOLLOW, OPTION, type Declaration, type Parameter, type Registry } from './registry.ts';

export const FORMAT_ND = 2;

/** A tensor's type and format in one row. */
export interface Slot {
  readonly type: DataType;
  readonly format: number;
  /** What an output is filled with before the kernel starts, if the tiling function asks for that. */
  readonly initialValue?: number;
}

/** One combination. The kernel is compiled for each that is used. */
export interface Row {
  readonly inputs: readonly Slot[];
  readonly outputs: readonly Slot[];
}

export interface Prototype extends Declaration {
  readonly rows: readonly Row[];
}

/** The 950 had another name in earlier releases. */
const chipNamed = (name: string): string => (name === 'ascend910_95' ? 'ascend950' : name);

/** The first device that the operator names in an AddConfig. */
export function defaultProfile(registry: Registry, { name, site }: Declaration): Profile {
  const chips = [...registry.configsOf(name).keys()];
  const devices = Object.keys(PLATFORMS) as AscendDevice[];
  const [device] = chips.flatMap((chip) => devices.filter((id) => PLATFORMS[id]!.chip === chipNamed(chip)));
  if (device) return DEVICES[device];
  const names =
    chips.length === 0 ? 'no chip with AddConfig' : `only ${listOf(chips, 'and')}, for which there is no model`;
  throw fault('not-on-device', `${name} names ${names}. Give loadOperator a device, such as { device: 'atlas-a2' }.`, {
    site,
  });
}

/** Every way to take one value from each list. */
const combinations = <T>(lists: readonly (readonly T[])[]): T[][] =>
  lists.reduce<T[][]>((heads, list) => heads.flatMap((head) => list.map((item) => [...head, item])), [[]]);

function rowsOf({ name, site, inputs, outputs }: Declaration): Row[] {
  const parameters = [...inputs, ...outputs];
  const count = Math.max(1, ...parameters.map(({ types }) => types?.length ?? 0));
  const refuse = (parameter: Parameter, problem: string): Error =>
    fault('bad-operator', `${name}'s ${parameter.name} ${problem}.`, { site: parameter.site });

  /** The parameter that has the types or formats of this one, which may follow a chain of inputs. */
  function sourceOf(parameter: Parameter, what: number): Parameter {
    const { follows, followType } = parameter;
    if (follows === undefined || (followType !== FOLLOW.all && followType !== what)) return parameter;
    const earlier = inputs.includes(parameter) ? inputs.slice(0, inputs.indexOf(parameter)) : inputs;
    const input = earlier.find((other) => other.name === follows);
    if (!input) throw refuse(parameter, `follows ${follows}, which is not an input before it`);
    return sourceOf(input, what);
  }

  function typesIn(parameter: Parameter, row: number): readonly number[] {
    const { types, typeList } = parameter;
    if (typeList) return typeList;
    if (types?.length === count) return [types[row]];
    throw refuse(
      parameter,
      `has ${plural(types?.length ?? 0, 'type')}, and must have ${count}: one for each combination that the operator offers`,
    );
  }

  const formatsIn = ({ formats, formatList }: Parameter, row: number): readonly number[] =>
    formatList ?? [formats?.[row] ?? FORMAT_ND];

  const typeSources = parameters.map((parameter) => sourceOf(parameter, FOLLOW.type));
  const formatSources = parameters.map((parameter) => sourceOf(parameter, FOLLOW.format));
  const distinct = [...new Set(typeSources)];
  return Array.from({ length: count }, (_, row) => {
    const lists = distinct.map((source) => typesIn(source, row));
    if (lists.reduce((product, list) => product * list.length, count) > LIMITS.operatorTypeRows) {
      throw fault(
        'bad-operator',
        `${name}'s lists of types make more than ${LIMITS.operatorTypeRows} combinations, which is the limit.`,
        { site },
      );
    }
    // Tensors carry no format, so where there is a choice it is ND.
    const formats = formatSources
      .map((source) => formatsIn(source, row))
      .map((list) => (list.includes(FORMAT_ND) ? FORMAT_ND : list[0]));
    return combinations(lists).map((chosen) => {
      const slots = parameters.map(({ initialValues, typeList }, i): Slot => {
        const id = chosen[distinct.indexOf(typeSources[i])];
        const initialValue = initialValues?.[typeList?.indexOf(id) ?? row] ?? initialValues?.[0];
        return { type: dataTypeOf(id), format: formats[i], initialValue };
      });
      return { inputs: slots.slice(0, inputs.length), outputs: slots.slice(inputs.length) };
    });
  }).flat();
}

export function prototypeOn(profile: Profile, registry: Registry, declaration: Declaration): Prototype {
  const { name, site, attributes } = declaration;
  const configs = [...registry.configsOf(name)];
  const config = configs.find(([chip]) => chipNamed(chip) === platformOf(profile).chip)?.[1];
  const [inputs, outputs] = (['inputs', 'outputs'] as const).map((kind) =>
    declaration[kind].map((parameter) => ({
      ...parameter,
      ...config?.[kind].find((own) => own.name === parameter.name),
    })),
  );
  const list = [...inputs, ...outputs].find(({ option }) => option === OPTION.dynamic);
  if (list)
    throw fault('not-modelled', notModelled(`A list of tensors (${name}'s DYNAMIC ${list.name})`), {
      site: list.site,
    });
  const merged = { ...config, name, site, inputs, outputs, attributes };
  return { ...merged, rows: rowsOf(merged) };
}
