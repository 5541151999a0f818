// Reads a struct of the cube's calls: fills in the defaults, and holds each field to its range.
import { checkChoice, checkInteger, checkNumber, describe } from '../../../numeric/arguments.ts';
import { checkField, structOf } from '../ascendc/parameters.ts';
import type { Block } from '../block.ts';
import { notModelled } from '../support.ts';

export interface Field<V> {
  readonly initial: V;
  /** Whether a value can be used as it is. Most can, and so need no name to be put together for them. */
  fits(value: unknown): boolean;
  /** Converts any other, or throws. */
  read(value: unknown, what: string, block: Block): V;
}

export type Fields<S> = { -readonly [K in keyof S]: S[K] extends Field<infer V> ? V : never };

export const upTo = (most: number, initial: number = 0): Field<number> => ({
  initial,
  fits: (value) => Number.isInteger(value) && (value as number) >= 0 && (value as number) <= most,
  read: (value, what, block) => checkField(block, typeof value === 'bigint' ? Number(value) : value, what, most),
});

/** C++ also takes 0 and 1. */
export const flag = (initial: boolean = false): Field<boolean> => ({
  initial,
  fits: (value) => typeof value === 'boolean',
  read: (value, what) => (value === 0 || value === 1 ? value === 1 : checkChoice(value, what, [true, false])),
});

export const oneOf = <const V extends string | number>(...choices: V[]): Field<V> => ({
  initial: choices[0],
  fits: (value) => choices.includes(value as V),
  read: (value, what) => checkChoice(value, what, choices),
});

/** 64 bits. */
export const WORD: Field<bigint> = {
  initial: 0n,
  fits: () => false,
  read: (value, what) =>
    BigInt.asUintN(64, typeof value === 'bigint' ? value : BigInt(checkInteger(value, what, -Infinity))),
};

/** A value for the data. */
export const VALUE: Field<number> = { initial: 0, fits: (value) => typeof value === 'number', read: checkNumber };

/** A struct or a list inside another, which has a reader of its own. */
export const INNER: Field<object> = {
  initial: [],
  fits: (value) => typeof value === 'object' && value !== null,
  read(value, what) {
    throw new TypeError(`${what} must be an object or an array, but it is ${describe(value)}.`);
  },
};

/** A field that the chip ignores. */
export const IGNORED: Field<unknown> = { initial: 0, fits: () => true, read: (value) => value };

/** A field that is modelled only while it is 0. */
export const OFF: Field<unknown> = {
  initial: 0,
  fits: (value) => !value,
  read(value, what, { core }) {
    throw core.fault('not-modelled', notModelled(`${what} set to ${describe(value)}`));
  },
};

/** `fields` are in the order of the struct's brace list. Gives the struct's reader. */
export function structOfFields<S extends Record<string, Field<unknown>>>(
  fields: S,
): (block: Block, call: string, given: unknown) => Fields<S> {
  const names = Object.keys(fields);
  const byName = new Map(Object.entries(fields));
  const defaults = Object.fromEntries(names.map((name) => [name, fields[name].initial]));
  return (block, call, given) => {
    const values = { ...defaults };
    const take = (name: string, value: unknown): void => {
      const field = byName.get(name);
      // It throws, with the fields that there are.
      if (!field) structOf(given, `${call}'s params`, names);
      else if (value !== undefined)
        values[name] = field.fits(value) ? value : field.read(value, `${call}'s ${name}`, block);
    };
    if (Array.isArray(given)) for (let i = 0; i < given.length; i++) take(names[i], given[i]);
    else for (const name in given as object) take(name, (given as Fields<S>)[name]);
    return values as Fields<S>;
  };
}
