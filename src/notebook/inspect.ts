// Values as console text. The work is bounded by the length of the text, however large or tangled the value.
import { LIMITS } from '../limits.ts';
import { MEMORY, showsMemory, type MemoryPicture } from '../machine/picture.ts';
import { isRun } from '../machine/run.ts';
import { plural } from '../numeric/arguments.ts';
import { formatShape, formatValue, NO_VALUE } from '../numeric/format.ts';
import { Tensor } from '../numeric/tensor.ts';

const MAX_ITEMS = 100;
const MAX_DEPTH = 6;
const TENSOR_EDGE = 8;
const LINE_WIDTH = 100;

export function clip(text: string): string {
  const limit = LIMITS.messageCharacters;
  return text.length <= limit ? text : `${text.slice(0, limit)}… (cut at the limit of ${limit} characters)`;
}

/** `unset` has 1 for each element with no value. */
function valuesText(tensor: Tensor, unset?: Uint8Array): string {
  const read = tensor.reader();
  const textAt = (index: number): string => (unset?.[index] ? NO_VALUE : formatValue(read(index), tensor.dtype));
  const run = (start: number, length: number): string[] => Array.from({ length }, (_, i) => textAt(start + i));
  const values =
    tensor.size <= 4 * TENSOR_EDGE
      ? run(0, tensor.size)
      : [...run(0, TENSOR_EDGE), '…', ...run(tensor.size - TENSOR_EDGE, TENSOR_EDGE)];
  return `[${values.join(', ')}]`;
}

function tensorText(tensor: Tensor): string {
  const head = `Tensor ${tensor.dtype} ${formatShape(tensor.shape)}`;
  return `${head} ${tensor.role === 'data' ? valuesText(tensor) : 'uninitialised'}`;
}

const memoryText = ({ place, values, unset }: MemoryPicture): string =>
  `${values.dtype} ${formatShape(values.shape)} ${place} ${valuesText(values, unset)}`;

function primitiveText(value: unknown): string {
  if (typeof value === 'string') return `'${JSON.stringify(clip(value)).slice(1, -1).replaceAll('\\"', '"')}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return `[Function ${value.name || '(anonymous)'}]`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** An object's own fields, and those that its class gives through getters, as vector types and device structs do. */
function fieldsOf(value: object): string[] {
  const prototype: object | null = Object.getPrototypeOf(value);
  const inherited = Object.entries(Object.getOwnPropertyDescriptors(prototype ?? {}));
  const getters = inherited.filter(([key, { get }]) => get && key !== '__proto__').map(([key]) => key);
  return [...Object.keys(value), ...getters];
}

export function inspect(root: unknown): string {
  const parents: object[] = [];
  let budget: number = LIMITS.messageCharacters;

  function list<T>(open: string, items: Iterable<T>, total: number, text: (item: T) => string, close: string): string {
    const parts: string[] = [];
    for (const item of items) {
      if (parts.length === MAX_ITEMS || budget < 0) break;
      parts.push(text(item));
    }
    if (parts.length < total) parts.push(`… ${total - parts.length} more`);
    const flat = `${open}${parts.join(', ')}${close}`;
    if (total === 0) return `${open.trimEnd()}${close.trimStart()}`;
    if (flat.length <= LINE_WIDTH || parts.every((part) => part.length <= 24 && !part.includes(':'))) return flat;
    return `${`${open.trimEnd()}\n${parts.join(',\n')}`.replaceAll('\n', '\n  ')}\n${close.trimStart()}`;
  }

  function objectText(value: object): string {
    const name = String(Object.getPrototypeOf(value)?.constructor?.name ?? 'Object');
    if (Array.isArray(value)) return list('[', value, value.length, text, ']');
    if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
      const numbers = value as Float64Array;
      const item = value instanceof Float32Array ? (x: number): string => formatValue(x, 'float32') : text;
      return list(`${name} [`, numbers, numbers.length, item, ']');
    }
    if (value instanceof Set) return list('Set { ', value, value.size, text, ' }');
    if (value instanceof Map) return list('Map { ', value, value.size, ([k, v]) => `${text(k)} => ${text(v)}`, ' }');
    const tag: unknown = Reflect.get(value, Symbol.toStringTag);
    const label = typeof tag === 'string' ? `${tag} ` : name === 'Object' ? '' : `${name} `;
    const field = (key: string): string => {
      budget -= key.length;
      const shown = /^[A-Za-z_$][\w$]*$/.test(key) ? key : primitiveText(key);
      return `${shown}: ${guarded(() => text(Reflect.get(value, key)))}`;
    };
    const keys = fieldsOf(value);
    return list(`${label}{ `, keys, keys.length, field, ' }');
  }

  function leafText(value: unknown): string | undefined {
    if (typeof value !== 'object' || value === null) return primitiveText(value);
    if (value instanceof Tensor) return tensorText(value);
    if (showsMemory(value)) return memoryText(value[MEMORY]());
    if (value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
    if (isRun(value)) {
      const time = `${value.cycles} cycles (${Number(value.microseconds.toPrecision(4))} µs, modelled)`;
      return `Run on ${value.device}: ${time}, ${plural(value.outputs.length, 'output')}, ${plural(value.diagnostics.length, 'diagnostic')}`;
    }
    if (parents.includes(value)) return '[Circular]';
    return parents.length === MAX_DEPTH ? '…' : undefined;
  }

  function text(value: unknown): string {
    const leaf = leafText(value);
    budget -= 2 + (leaf?.length ?? 0);
    if (leaf !== undefined) return leaf;
    parents.push(value as object);
    const whole = guarded(() => objectText(value as object));
    parents.pop();
    return whole;
  }

  return clip(guarded(() => text(root)));
}

/** Getters and proxies are the notebook's own code, and may throw. */
function guarded(read: () => string): string {
  try {
    return read();
  } catch {
    return '[unreadable]';
  }
}
