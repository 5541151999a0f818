// Checks on what users pass in. Notebooks run without a type check, so every public call validates its arguments.

/** A short description of any value, for an error message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `'${value.length > 40 ? `${value.slice(0, 40)}…` : value}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value !== 'object' || value === null) return String(value);
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  return typeof name === 'string' && name.length > 2 && name !== 'Object' ? `a ${name}` : 'an object';
}

/** "a, b or c". */
export function listOf(items: readonly (string | number)[], conjunction: 'and' | 'or' = 'or'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** "1 element", "2 elements". */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function checkNumber(value: unknown, what: string): number {
  if (typeof value !== 'number') throw new TypeError(`${what} must be a number, but it is ${describe(value)}.`);
  return value;
}

export function checkFinite(value: unknown, what: string): number {
  const number = checkNumber(value, what);
  if (!Number.isFinite(number)) throw new RangeError(`${what} must be finite, but it is ${number}.`);
  return number;
}

/** A count, offset, index or size. */
export function checkInteger(value: unknown, what: string, min: number = 0, max: number = Infinity): number {
  const number = checkFinite(value, what);
  if (!Number.isInteger(number)) {
    throw new RangeError(
      `${what} must be an integer, but it is ${number}. Unlike C's, this / keeps the fraction: use Math.floor(a / b).`,
    );
  }
  if (number < min || number > max) {
    const range = max === Infinity ? `at least ${min}` : `from ${min} to ${max}`;
    throw new RangeError(`${what} must be ${range}, but it is ${number}.`);
  }
  return number;
}

export function checkChoice<T extends string | number | boolean>(
  value: unknown,
  what: string,
  choices: readonly T[],
): T {
  if (choices.includes(value as T)) return value as T;
  throw new RangeError(`${what} must be ${listOf(choices.map(describe))}, but it is ${describe(value)}.`);
}

export function checkFunction(value: unknown, what: string): void {
  if (typeof value !== 'function') throw new TypeError(`${what} must be a function, but it is ${describe(value)}.`);
}

/** Refuses a misspelt option, which would otherwise be ignored in silence. */
export function checkOptions<T extends object>(options: T, what: string, keys: readonly (keyof T & string)[]): T {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new TypeError(`${what} must be an object with ${listOf(keys, 'and')}, but it is ${describe(options)}.`);
  }
  for (const key of Object.keys(options)) {
    if (!(keys as readonly string[]).includes(key)) {
      throw new TypeError(`Unknown name '${key}' in ${what}. Use ${listOf(keys)}.`);
    }
  }
  return options;
}

export function checkBoolean(value: unknown, what: string): boolean {
  if (typeof value === 'boolean') return value;
  throw new TypeError(`${what} must be true or false, but it is ${describe(value)}.`);
}
