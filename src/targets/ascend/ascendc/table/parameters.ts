// The types of parameters, and the runs of them that many calls share.
import { checkNumber } from '../../../../numeric/arguments.ts';
import { checkDType, DTYPES, type DType } from '../../../../numeric/dtype.ts';
import { checkEnum, type Enum } from '../enums.ts';
import type { Mask } from '../extent.ts';
import { GlobalTensor } from '../global-tensor.ts';
import { LocalTensor } from '../local-tensor.ts';
import { overload, type Overload, type Parameter, type Parameters } from './entry.ts';

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !LocalTensor.is(value) && !GlobalTensor.is(value);

export const LOCAL: Parameter<LocalTensor> = { type: 'LocalTensor', matches: (value) => LocalTensor.is(value) };
export const GLOBAL: Parameter<GlobalTensor> = {
  type: 'GlobalTensor',
  matches: (value) => GlobalTensor.is(value),
};

export const T: Parameter<LocalTensor> = { ...LOCAL, letter: 'T' };
export const U: Parameter<LocalTensor> = { ...LOCAL, letter: 'U' };
export const GLOBAL_T: Parameter<GlobalTensor> = { ...GLOBAL, letter: 'T' };
/** The temporary space of a library call. */
export const TMP: Parameter<LocalTensor> = { ...LOCAL, holds: ['uint8'] };

export const NUMBER: Parameter<number> = {
  type: 'number',
  matches: (value) => typeof value === 'number',
  refuse(value, what) {
    if (typeof value !== 'bigint') return checkNumber(value, what);
    const fix = 'Write a number: -1 sets every bit, and other values beyond ±2⁵³ are not modelled.';
    throw new TypeError(`${what} is the bigint ${value}. ${fix}`);
  },
};

/** C++ also takes 0 and 1. */
export const BOOLEAN: Parameter<boolean | 0 | 1> = {
  type: 'boolean',
  matches: (value) => typeof value === 'boolean' || value === 0 || value === 1,
};

export const MASK: Parameter<Mask> = {
  type: 'Mask',
  matches: (value): value is Mask => typeof value === 'number' || Array.isArray(value),
  refuse: checkNumber,
};

export const DTYPE: Parameter<DType> = {
  type: 'DType',
  matches: (value): value is DType => DTYPES.includes(value as DType),
  letter: 'T',
  refuse: checkDType,
};

/** An object, or an array in the order of a C++ brace list. */
export const struct = (type: string): Parameter<object> => ({ type, matches: isObject });

/** A struct that is known by one of its fields. */
export const structWith = (field: string): Parameter<object> => ({
  type: 'object',
  matches: (value): value is object => isObject(value) && field in value,
});

/** A struct that has one of these fields, or a list that `fits`. */
export const structLike = (
  type: string,
  fields: readonly string[],
  fits: (list: readonly unknown[]) => boolean = () => false,
): Parameter<object> => ({
  type,
  matches: (value): value is object =>
    Array.isArray(value) ? fits(value) : isObject(value) && fields.some((field) => field in value),
});

/** Leaves to other overloads the values that they take. */
export const otherThan = <V>(parameter: Parameter<V>, ...others: readonly Parameter[]): Parameter<V> => ({
  ...parameter,
  matches: (value): value is V => parameter.matches(value) && !others.some((other) => other.matches(value)),
});

/** A trailing object with template flags. */
export const flags = (type: string): Parameter<object> => ({
  type,
  matches: (value): value is object => isObject(value) && !Array.isArray(value),
});

export const memberOf = <M extends string>(type: string, members: Enum<M>): Parameter<M> => ({
  type,
  matches: (value): value is M => typeof value === 'string' && members[value as M] === value,
  refuse: (value, what) => checkEnum(value, what, members),
});

export const optional = <V>(parameter: Parameter<V>): Parameter<V | undefined> => ({
  ...parameter,
  matches: (value): value is V | undefined => value === undefined || value === null || parameter.matches(value),
  isOptional: true,
});

/** `inCpp(shape, 'const TopkTiling&, const TopKInfo& info', 'info.__fields()')`. */
export const inCpp = <V>(parameter: Parameter<V>, declared: string, passed: string): Parameter<V> => ({
  ...parameter,
  cpp: [declared, passed],
});

/** With a temporary buffer between the two runs of parameters, and without one. */
export const withAndWithoutTmp = <B extends Parameters, A extends Parameters>(
  before: B,
  after: A,
  support?: Overload['support'],
  templates?: Overload['templates'],
): [Overload<B & { sharedTmpBuffer: typeof TMP } & A>, Overload<B & A>] => [
  overload({ ...before, sharedTmpBuffer: TMP, ...after }, support, templates),
  overload({ ...before, ...after }, support, templates),
];

export const COUNT = { count: NUMBER };
export const UNARY_REPEATS = { mask: MASK, repeatTime: NUMBER, params: struct('UnaryRepeatParams') };
export const BINARY_REPEATS = { mask: MASK, repeatTime: NUMBER, params: struct('BinaryRepeatParams') };
