// Templated tiling keys: the values of the kernel's template parameters, packed into 64 bits from the lowest up.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { fault } from '../../../machine/fault.ts';
import type { Site } from '../../../machine/site.ts';
import { listOf, plural } from '../../../numeric/arguments.ts';
import { notModelled } from '../support.ts';
import { dataTypeOf } from './data-types.ts';

/** A 'listed' parameter is packed as the position of its value among those declared. The others are packed as they are. */
type Kind = 'number' | 'type' | 'listed' | 'cores';

type Range = readonly [first: bigint, last: bigint];

interface Parameter {
  readonly name: string;
  readonly kind: Kind;
  readonly bits: number;
  readonly values: readonly Range[];
}

export interface TemplateArgument {
  readonly name: string;
  /** In C++. */
  readonly value: string;
}

/** What a tiling key stands for. */
export interface Selected {
  readonly templateArguments: readonly TemplateArgument[];
  /** The cores that it starts, if it says: "MIX_AIC_1_2". */
  readonly taskType?: string;
}

const UI_LIST = 1n;

/** By the values of ASCENDC_TPL_AIV_ONLY and its kin. */
const TASK_TYPES =
  'AIV_ONLY AIC_ONLY - - MIX_AIV_1_0 MIX_AIC_1_0 MIX_AIC_1_1 MIX_AIC_1_2 AICORE VECTORCORE MIX_AICORE MIX_VECTOR_CORE'.split(
    ' ',
  );

/** A UINT's numbers start with a mode. Unless that is UI_LIST, a count of ranges and their ends come before single values. */
function rangesOf(kind: Kind, numbers: readonly bigint[]): Range[] {
  const singles = (from: number): Range[] => numbers.slice(from).map((value) => [value, value]);
  if (kind !== 'listed') return singles(0);
  if (numbers[0] === UI_LIST) return singles(1);
  const count = Math.min(Number(numbers[1] ?? 0), Math.floor(numbers.length / 2 - 1));
  const ranges = Array.from({ length: count }, (_, i): Range => [numbers[2 + 2 * i], numbers[3 + 2 * i]]);
  return [...ranges, ...singles(2 + 2 * count)];
}

function positionOf({ values }: Parameter, value: bigint): bigint | undefined {
  let before = 0n;
  for (const [first, last] of values) {
    if (first <= value && value <= last) return before + value - first;
    before += last - first + 1n;
  }
  return undefined;
}

function valueAt({ values }: Parameter, position: bigint): bigint | undefined {
  for (const [first, last] of values) {
    if (first + position <= last) return first + position;
    position -= last - first + 1n;
  }
  return undefined;
}

function spell({ kind }: Parameter, value: bigint, site: Site): string {
  if (kind !== 'type') return String(value);
  const type = dataTypeOf(Number(value));
  if (type.cpp) return type.cpp;
  throw fault('not-modelled', notModelled(`The type ${type.name}`), { site });
}

export class TemplateKeys {
  readonly calls: Calls;
  #declared: readonly Parameter[] = [];
  /** The combinations that the vendor's build would compile. */
  readonly #selections: (readonly Parameter[])[] = [];

  constructor(memory: () => DataView) {
    const pending: Parameter[] = [];
    this.calls = {
      'keys.parameter': (name: string, kind: Kind, bits: number, numbers: (number | bigint)[]) =>
        void pending.push({ name, kind, bits, values: rangesOf(kind, numbers.map(BigInt)) }),
      'keys.declare': () => void (this.#declared = pending.splice(0)),
      'keys.select': () => void this.#selections.push(pending.splice(0)),
      'keys.pack': (values: (number | bigint)[], to: number) =>
        memory().setBigUint64(to, this.#pack(values.map(BigInt)), true),
    };
  }

  /** None if the operator declares no template parameters. `site` is where the key was set. */
  argumentsFor(key: bigint, site: Site): Selected {
    if (this.#declared.length === 0) return { templateArguments: [] };
    let rest = key;
    const values = this.#declared.map((parameter) => {
      const packed = BigInt.asUintN(parameter.bits, rest);
      rest >>= BigInt(parameter.bits);
      return parameter.kind === 'listed' ? valueAt(parameter, packed) : packed;
    });
    const selection = rest === 0n && this.#selectionOf(values);
    if (!selection) {
      throw fault(
        'bad-tiling',
        `The tiling key ${key} stands for no combination in ASCENDC_TPL_SEL. Set it with ASCENDC_TPL_SEL_PARAM or GET_TPL_TILING_KEY.`,
        { site },
      );
    }
    const cores = selection.find(({ kind }) => kind === 'cores');
    const kernelType =
      cores && (values[this.#declared.findIndex(({ name }) => name === cores.name)] ?? cores.values[0]?.[0]);
    return {
      templateArguments: this.#declared.map((parameter, i) => ({
        name: parameter.name,
        value: spell(parameter, values[i]!, site),
      })),
      taskType: kernelType === undefined ? undefined : TASK_TYPES[Number(kernelType)],
    };
  }

  #selectionOf(values: readonly (bigint | undefined)[]): readonly Parameter[] | undefined {
    return this.#selections.find((selection) =>
      this.#declared.every(({ name }, i) => {
        const selected = selection.find((parameter) => parameter.name === name);
        return selected && values[i] !== undefined && positionOf(selected, values[i]) !== undefined;
      }),
    );
  }

  #pack(values: readonly bigint[]): bigint {
    const declared = this.#declared;
    if (values.length !== declared.length) {
      const names = declared.map(({ name }) => name).join(', ');
      throw fault(
        'bad-tiling',
        `The tiling key is made from ${plural(values.length, 'value')}, but ASCENDC_TPL_ARGS_DECL declares ${declared.length} (${names}). Give one for each, in that order.`,
      );
    }
    const packed = declared.map((parameter, i) =>
      parameter.kind === 'listed' ? positionOf(parameter, values[i]) : values[i],
    );
    if (packed.includes(undefined) || !this.#selectionOf(values)) {
      const chosen = declared.map(
        ({ name, kind }, i) => `${name} = ${kind === 'type' ? dataTypeOf(Number(values[i])).name : values[i]}`,
      );
      throw fault(
        'bad-tiling',
        `No kernel is built for ${listOf(chosen, 'and')}. Add that combination to ASCENDC_TPL_SEL, or choose one that is there.`,
      );
    }
    let [key, shift] = [0n, 0];
    declared.forEach(({ name, bits }, i) => {
      if (packed[i]! >> BigInt(bits) > 0n || shift + bits > 64) {
        throw fault(
          'bad-tiling',
          `${name} = ${values[i]} does not fit in its ${plural(bits, 'bit')} of the 64-bit tiling key. Change the widths in ASCENDC_TPL_ARGS_DECL.`,
        );
      }
      key |= packed[i]! << BigInt(shift);
      shift += bits;
    });
    return key;
  }
}
