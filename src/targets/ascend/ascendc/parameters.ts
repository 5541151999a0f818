// The vendor's parameter structs, as objects or as arrays in the order of a C++ brace list.
import { checkInteger, checkOptions, describe, listOf } from '../../../numeric/arguments.ts';
import type { Block } from '../block.ts';

export const UINT8_MAX = 0xff;
export const UINT16_MAX = 0xffff;
export const UINT32_MAX = 0xffffffff;

export function structOf<K extends string>(
  value: unknown,
  what: string,
  keys: readonly K[],
): Partial<Record<K, unknown>> {
  if (!Array.isArray(value)) return checkOptions(value as Record<K, unknown>, what, keys);
  if (value.length > keys.length) {
    throw new RangeError(`${what} has ${listOf(keys, 'and')}, but it is given ${describe(value)}.`);
  }
  const struct: Partial<Record<K, unknown>> = {};
  for (let i = 0; i < value.length; i++) struct[keys[i]] = value[i];
  return struct;
}

/** Whether `checkField` would pass it. A call that is made often asks this before it puts the field's name together. */
export const fitsField = (value: unknown, most: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most;

/** An integer that the device keeps in a field of limited width. C++ would wrap a larger one in silence. */
export function checkField(block: Block, value: unknown, what: string, most: number, fix: string = ''): number {
  const number = checkInteger(value, what);
  if (number <= most) return number;
  throw block.core.fault(
    'invalid-value',
    `${what} is ${number}, and the most that it can hold is ${most}. ${fix}`.trim(),
  );
}
