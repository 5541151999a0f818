// Reads the debug information that Clang writes: where an instruction comes from, and a kernel's parameters.
import { lineKey } from '../../machine/source-line.ts';
import type { DType } from '../../numeric/dtype.ts';
import type { Field, ValueType } from '../manifest.ts';
import { normalise } from '../paths.ts';
import type { Place } from '../unit.ts';
import { unescape } from './syntax.ts';

type Node = Partial<Record<string, string>>;

const FLOATS: Record<string, DType> = { 16: 'float16', 32: 'float32', 64: 'float64' };
/** The structs that stand for numbers in the targets' headers. */
const WRAPPED_FLOATS: Record<string, DType> = { bfloat16_t: 'bfloat16', __nv_bfloat16: 'bfloat16', __half: 'float16' };

export class DebugInfo {
  readonly #metadata: ReadonlyMap<string, string>;
  readonly #nodes = new Map<string | undefined, Node>();

  constructor(metadata: ReadonlyMap<string, string>) {
    this.#metadata = metadata;
  }

  /** For a function's node or an instruction's. Line 0 is code that Clang made up. */
  placeOf(id: string | undefined): Place {
    const { file, scope, line = 0, column = 0 } = this.#node(id);
    const { filename = '' } = this.#node(file ?? this.#node(scope).file);
    return { file: normalise(filename), line: Number(line), column: Number(column) };
  }

  /** The node of the call through which an instruction was inlined, if it was. */
  callerOf(location: string | undefined): string | undefined {
    return this.#node(location).inlinedAt;
  }

  /** By `lineKey`, the counts in the pragmas of loops. `#pragma nounroll` has 1, and a bare `#pragma unroll` none. */
  unrollCounts(): Map<string, number> {
    const counts = [...this.#metadata.values()].flatMap((text) => {
      const [, start, rest] = /^!\d+ = distinct !\{!\d+, (!\d+), (.*)\}$/.exec(text) ?? [];
      const hints = rest?.split(', ').map((id) => this.#metadata.get(id)) ?? [];
      const hint = /"llvm\.loop\.unroll\.(?:disable"|count", i32 (\d+))/.exec(hints.join());
      return hint ? [[lineKey(this.placeOf(start)), Number(hint[1] ?? 1)] as const] : [];
    });
    return new Map(counts);
  }

  nameOf(subprogram: string | undefined): string | undefined {
    return this.#node(subprogram).name?.replaceAll('__fp16', 'half');
  }

  /** Undefined if the module has only line tables. */
  parametersOf(subprogram: string | undefined): { name?: string; type: ValueType }[] | undefined {
    const [result, ...types] = this.#list(this.#node(this.#node(subprogram).type).types);
    if (result === undefined) return undefined;
    const variables = [...this.#metadata]
      .filter(([, text]) => text.includes('DILocalVariable') && text.includes(`scope: ${subprogram},`))
      .map(([id]) => this.#node(id));
    return types.map((type, i) => ({
      name: variables.find(({ arg }) => Number(arg) === i + 1)?.name,
      type: this.#type(type),
    }));
  }

  #node(id: string | undefined): Node {
    if (!this.#nodes.has(id)) {
      const fields = [...(this.#metadata.get(id!) ?? '').matchAll(/(\w+): (?:"([^"]*)"|([^,)]+))/g)];
      this.#nodes.set(id, Object.fromEntries(fields.map(([, key, text, plain]) => [key, plain ?? unescape(text)])));
    }
    return this.#nodes.get(id)!;
  }

  #list(id: string | undefined): string[] {
    return /\{(.*)\}/.exec(this.#metadata.get(id!) ?? '')?.[1].match(/!\d+|null/g) ?? [];
  }

  #type(id: string | undefined): ValueType {
    const { tag, name = 'an unnamed type', baseType, encoding, size = '0', elements } = this.#node(id);
    if (encoding === 'DW_ATE_boolean') return { kind: 'boolean' };
    if (encoding && Object.hasOwn({ 8: 0, ...FLOATS }, size)) {
      const integer = `${/unsigned|UTF/.test(encoding) ? 'u' : ''}int${size}` as DType;
      return { kind: 'number', dtype: encoding === 'DW_ATE_float' ? FLOATS[size] : integer };
    }
    if (tag === 'DW_TAG_pointer_type') return { kind: 'pointer', to: this.#numberAt(baseType) };
    if (Object.hasOwn(WRAPPED_FLOATS, name)) return { kind: 'number', dtype: WRAPPED_FLOATS[name] };
    if (/typedef|const|volatile|restrict|enumeration/.test(tag ?? '')) return this.#type(baseType);
    const members = this.#list(elements).map((member) => this.#node(member));
    if (tag === 'DW_TAG_array_type') return this.#array(this.#type(baseType), members, Number(size) / 8);
    if (/structure|class/.test(tag ?? '') && elements)
      return { kind: 'struct', name, fields: members.flatMap((member) => this.#fields(member)) };
    return { kind: 'other', name };
  }

  /** Undefined unless the type is a number. A struct is not looked into, since it may point at itself. */
  #numberAt(id: string | undefined): DType | undefined {
    const { tag = '', name = '', baseType, encoding } = this.#node(id);
    if (/typedef|const|volatile/.test(tag)) return this.#numberAt(baseType);
    const type = encoding || Object.hasOwn(WRAPPED_FLOATS, name) ? this.#type(id) : undefined;
    return type?.kind === 'number' ? type.dtype : undefined;
  }

  #array(element: ValueType, [axis, ...inner]: Node[], bytes: number): ValueType {
    if (!axis) return element;
    const count = Number(axis.count);
    return { kind: 'array', of: this.#array(element, inner, bytes / count), count, stride: bytes / count };
  }

  /** A base class's fields count as the struct's own. */
  #fields({ tag, name = '', baseType, offset: bits = '0', flags = '' }: Node): Field[] {
    const offset = Number(bits) / 8;
    if (tag !== 'DW_TAG_member' && tag !== 'DW_TAG_inheritance') return [];
    if (flags.includes('StaticMember')) return [];
    const type: ValueType = flags.includes('BitField') ? { kind: 'other', name: 'a bit-field' } : this.#type(baseType);
    if (name || type.kind !== 'struct') return [{ name, offset, type }];
    return type.fields.map((field) => ({ ...field, offset: offset + field.offset }));
  }
}
