// The fields of a C++ struct with their values, as `headers/kernelscope/describe_fields.h` reports them.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { CODECS } from '../../../numeric/codec.ts';
import { checkDType } from '../../../numeric/dtype.ts';
import { formatValue } from '../../../numeric/format.ts';

export interface Numbers {
  readonly name: string;
  /** Of one number, in C++. */
  readonly type: string;
  /** Absent unless it is an array. */
  readonly length?: number;
  readonly values: readonly string[];
}

/** A struct, or an array of structs, whose type is then '[]'. Base classes and items have no name. */
export interface Struct {
  readonly name: string;
  readonly type: string;
  readonly fields: Field[];
}

export type Field = Numbers | Struct;

type Kind = 'bool' | 'int' | 'uint' | 'float';

export function numberAt(view: DataView, at: number, kind: Kind, width: number): string {
  if (kind === 'bool') return String(view.getUint8(at) !== 0);
  if (width === 8 && kind !== 'float') return String(view[kind === 'int' ? 'getBigInt64' : 'getBigUint64'](at, true));
  const dtype = checkDType(`${kind}${8 * width}`);
  const value = CODECS[dtype].get(view, at);
  return kind === 'float' ? formatValue(value, dtype) : String(value);
}

function cppType(kind: Kind, width: number): string {
  if (kind === 'float') return width === 2 ? 'half' : width === 4 ? 'float' : 'double';
  return kind === 'bool' ? 'bool' : `${kind}${8 * width}_t`;
}

export class FieldReader {
  /** The struct whose description ended last. */
  last: Struct | undefined;
  readonly calls: Calls;

  /** While static constructors run there is no `memory` yet. They describe only types, so values are left out. */
  constructor(memory: () => DataView | undefined) {
    const open: Struct[] = [];
    let next = { name: '', type: '' };
    let label = '';
    this.calls = {
      'fields.label': (name: string) => void (label = name),
      'fields.name': (name: string, type: string) => {
        next = { name: name || label, type };
        label = '';
      },
      'fields.open': () => {
        const struct = { ...next, fields: [] };
        open.at(-1)?.fields.push(struct);
        open.push(struct);
      },
      'fields.close': () => void (this.last = open.pop()),
      'fields.value': (name: string, kind: Kind, width: number, address: number, bytes: number, isArray: boolean) => {
        const [view, length] = [memory(), bytes / width];
        const values = view ? Array.from({ length }, (_, i) => numberAt(view, address + i * width, kind, width)) : [];
        const field = { name, type: cppType(kind, width), values, ...(isArray && { length }) };
        if (open.length > 0) open.at(-1)!.fields.push(field);
        else this.last = { name: '', type: field.type, fields: [field] };
      },
    };
  }
}
