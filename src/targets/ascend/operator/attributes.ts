// An operator's attributes, from a notebook's values to the bytes that `headers/exe_graph/runtime/runtime_attrs.h` reads.
import { checkInteger, checkNumber, checkOptions, describe } from '../../../numeric/arguments.ts';
import { concatenate } from '../../../numeric/codec.ts';
import type { Prototype } from './prototype.ts';
import { OPTION, type Attribute, type AttributeKind } from './registry.ts';

type Encoder = (value: unknown, what: string) => Uint8Array;

const int64 = (value: number | bigint): Uint8Array => new Uint8Array(BigInt64Array.of(BigInt(value)).buffer);

const Bool: Encoder = (value, what) => {
  if (typeof value !== 'boolean') throw new TypeError(`${what} must be true or false, but it is ${describe(value)}.`);
  return Uint8Array.of(Number(value));
};

const Float: Encoder = (value, what) => new Uint8Array(Float32Array.of(checkNumber(value, what)).buffer);

const Int: Encoder = (value, what) => {
  if (typeof value !== 'bigint') return int64(checkInteger(value, what, -(2 ** 53), 2 ** 53));
  if (BigInt.asIntN(64, value) !== value) throw new RangeError(`${what} must fit in 64 bits, but it is ${value}.`);
  return int64(value);
};

function itemsOf(encode: Encoder, value: unknown, what: string): Uint8Array[] {
  if (!Array.isArray(value)) throw new TypeError(`${what} must be an array, but it is ${describe(value)}.`);
  return Array.from(value, (item, i) => encode(item, `${what}[${i}]`));
}

const vectorOf = (items: Uint8Array[]): Uint8Array => concatenate([int64(items.length), ...items]);
const ListInt: Encoder = (value, what) => vectorOf(itemsOf(Int, value, what));

const ENCODERS: Record<AttributeKind, Encoder> = {
  Bool,
  Float,
  Int,
  String(value, what) {
    if (typeof value !== 'string') throw new TypeError(`${what} must be a string, but it is ${describe(value)}.`);
    return new TextEncoder().encode(`${value}\0`);
  },
  ListBool: (value, what) => vectorOf(itemsOf(Bool, value, what)),
  ListFloat: (value, what) => vectorOf(itemsOf(Float, value, what)),
  ListInt,
  ListListInt(value, what) {
    const lists = itemsOf(ListInt, value, what);
    let end = 8 * (lists.length + 1);
    const distances = lists.map(({ length }) => int64((end += length) - length));
    return concatenate([vectorOf(distances), ...lists]);
  },
};

/** What an optional attribute is when its declaration gives no default. */
const BLANK: Partial<Record<AttributeKind, unknown>> = { Bool: false, Float: 0, Int: 0, String: '' };

function defaultOf(operator: string, { name, kind = 'Int', option, value }: Attribute): unknown {
  if (value !== undefined) return value;
  if (option === OPTION.optional) return BLANK[kind] ?? [];
  throw new RangeError(
    `${operator}'s attribute ${name} (${kind}) has no default. Give it: { attributes: { ${name}: … } }.`,
  );
}

/** One for each attribute, in the prototype's order. */
export function encodeAttributes({ name, attributes }: Prototype, given: Record<string, unknown> = {}): Uint8Array[] {
  const [stray] = attributes.length === 0 ? Object.keys(given ?? {}) : [];
  if (stray !== undefined) throw new TypeError(`${name} has no attributes, but it was given '${stray}'.`);
  checkOptions(
    given,
    `${name}'s attributes`,
    attributes.map((attribute) => attribute.name),
  );
  return attributes.map((attribute) => {
    const own = Object.hasOwn(given, attribute.name) ? given[attribute.name] : undefined;
    const value = own === undefined ? defaultOf(name, attribute) : own;
    return ENCODERS[attribute.kind ?? 'Int'](value, `${name}'s attribute ${attribute.name}`);
  });
}
