// Reads the tagged arguments of `headers/kernelscope/call.h`.

const enum Tag {
  Nothing,
  Boolean,
  Signed,
  Unsigned,
  Real,
  Text,
  Address,
  List,
  Record,
  Object,
}

const ARGUMENT_BYTES = 16;

export interface ArgumentSource {
  readonly view: DataView;
  text(address: number): string;
  objectAt(handle: number, offset: number): unknown;
}

/** A number where that is exact, and otherwise a bigint. */
function integerAt(view: DataView, at: number, isSigned: boolean): number | bigint {
  const high = isSigned ? view.getInt32(at + 4, true) : view.getUint32(at + 4, true);
  const value = high * 2 ** 32 + view.getUint32(at, true);
  if (Number.isSafeInteger(value)) return value;
  return isSigned ? view.getBigInt64(at, true) : view.getBigUint64(at, true);
}

function argumentAt(source: ArgumentSource, at: number): unknown {
  const { view } = source;
  const tag: Tag = view.getUint32(at, true);
  const [count, address] = [view.getUint32(at + 4, true), view.getUint32(at + 8, true)];
  switch (tag) {
    case Tag.Nothing:
      return undefined;
    case Tag.Boolean:
      return address !== 0;
    case Tag.Signed:
    case Tag.Unsigned:
      return integerAt(view, at + 8, tag === Tag.Signed);
    case Tag.Real:
      return view.getFloat64(at + 8, true);
    case Tag.Text:
      return address === 0 ? undefined : source.text(address);
    case Tag.Address:
      return address;
    case Tag.List:
      return readArguments(source, address, count);
    case Tag.Record: {
      const pairs = readArguments(source, address, 2 * count);
      return Object.fromEntries(Array.from({ length: count }, (_, i) => pairs.slice(2 * i, 2 * i + 2)));
    }
    case Tag.Object:
      return source.objectAt(count, Number(integerAt(view, at + 8, true)));
  }
}

export function readArguments(source: ArgumentSource, address: number, count: number): unknown[] {
  const values: unknown[] = [];
  for (let i = 0; i < count; i++) values.push(argumentAt(source, address + i * ARGUMENT_BYTES));
  return values;
}
