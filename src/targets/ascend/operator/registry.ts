// What an operator's host code registers while it starts: the other side of `headers/register`.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { ambient } from '../../../machine/ambient.ts';
import type { Site } from '../../../machine/site.ts';
import type { FieldReader, Struct } from './fields.ts';

/** In the order of ops::Option and ops::FollowType. */
export const OPTION = { optional: 1, required: 2, dynamic: 3 } as const;
export const FOLLOW = { all: 0, type: 1, format: 2, shape: 3 } as const;

interface Part {
  readonly name: string;
  readonly site: Site;
  readonly option?: number;
}

/** An input or an output. */
export interface Parameter extends Part {
  /** One for each row of the prototype. */
  readonly types?: readonly number[];
  readonly formats?: readonly number[];
  /** Any of these goes with any row. */
  readonly typeList?: readonly number[];
  readonly formatList?: readonly number[];
  readonly follows?: string;
  readonly followType?: number;
  readonly shapeIsComputed?: boolean;
  /** One for all rows, or one for each. */
  readonly initialValues?: readonly number[];
}

export type AttributeKind = 'Bool' | 'Float' | 'Int' | 'String' | 'ListBool' | 'ListFloat' | 'ListInt' | 'ListListInt';

export interface Attribute extends Part {
  readonly kind?: AttributeKind;
  /** Its default. */
  readonly value?: unknown;
}

/** An OpDef, or an OpAICoreConfig, which replaces some of an OpDef's parts on one chip. */
export interface Declaration extends Part {
  readonly inputs: Parameter[];
  readonly outputs: Parameter[];
  readonly attributes: Attribute[];
  readonly 'opFile.value'?: string;
  readonly 'opInterface.value'?: string;
}

export type Role = 'InferShape' | 'InferDataType' | 'tiling' | 'TilingParse' | 'createCompileInfo';

export interface HostFunction {
  readonly pointer: number;
  /** Where it was registered. */
  readonly site: Site;
}

export class Registry {
  readonly operators = new Map<string, Declaration>();
  /** By the name that REGISTER_TILING_DATA_CLASS gives: an operator's, or that with a tiling key after it. */
  readonly tilingData = new Map<string, Struct>();
  readonly calls: Calls;
  readonly #configs: { operator: string; chip: string; config: Declaration }[] = [];
  readonly #functions = new Map<string, HostFunction>();

  constructor(fields: FieldReader) {
    // C++ knows each declaration and each part by its index here.
    const parts: Part[] = [];
    const add = (part: Part): number => parts.push(part) - 1;
    const declare = (name: string): Declaration => ({
      name,
      site: ambient.site,
      inputs: [],
      outputs: [],
      attributes: [],
    });
    const copyOf = (id: number): Declaration => {
      const { inputs, outputs, ...rest } = parts[id] as Declaration;
      return { ...rest, inputs: inputs.map((part) => ({ ...part })), outputs: outputs.map((part) => ({ ...part })) };
    };
    this.calls = {
      'registry.operator': (name: string) => add(this.operators.set(name, declare(name)).get(name)!),
      'registry.config': (original?: number) => add(original === undefined ? declare('') : copyOf(original)),
      'registry.part': (owner: number, kind: 'inputs' | 'outputs' | 'attributes', name: string) => {
        const list: Part[] = (parts[owner] as Declaration)[kind];
        if (!list.some((part) => part.name === name)) list.push({ name, site: ambient.site });
        return add(list.find((part) => part.name === name)!);
      },
      'registry.set': (id: number, property: string, value: unknown) =>
        void Object.assign(parts[id], { [property]: value }),
      'registry.addConfig': (operator: string, chip: string, id: number) =>
        void this.#configs.push({ operator, chip: chip.toLowerCase(), config: { ...copyOf(id), site: ambient.site } }),
      'registry.function': (operator: string, role: Role, pointer: number) =>
        void this.#functions.set(`${operator} ${role}`, { pointer, site: ambient.site }),
      'registry.tilingData': (name: string) => void this.tilingData.set(name, fields.last!),
    };
  }

  /** By chip, in the order of the calls to AddConfig. */
  configsOf(operator: string): Map<string, Declaration> {
    return new Map(this.#configs.flatMap((entry) => (entry.operator === operator ? [[entry.chip, entry.config]] : [])));
  }

  functionOf(operator: string, role: Role): HostFunction | undefined {
    return this.#functions.get(`${operator} ${role}`);
  }
}
