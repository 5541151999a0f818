// The table's calls, as compiled code makes them: its template flags first, and then the arguments that TypeScript takes.
import { fault } from '../../../machine/fault.ts';
import { BYTES, isFloat } from '../../../numeric/dtype.ts';
import * as basic from '../ascendc/basic.ts';
import * as blockPair from '../ascendc/block-pair.ts';
import * as cacheControl from '../ascendc/cache-control.ts';
import * as cast from '../ascendc/cast.ts';
import * as copyPad from '../ascendc/copy-pad.ts';
import * as copy from '../ascendc/copy.ts';
import * as crossCore from '../ascendc/cross-core.ts';
import * as fill from '../ascendc/fill.ts';
import * as gelu from '../ascendc/gelu.ts';
import { LocalTensor } from '../ascendc/local-tensor.ts';
import { GetTPipePtr } from '../ascendc/pipe.ts';
import * as place from '../ascendc/place.ts';
import * as reduceRepeat from '../ascendc/reduce-repeat.ts';
import * as reduce from '../ascendc/reduce.ts';
import * as select from '../ascendc/select.ts';
import { SyncAll } from '../ascendc/sync-all.ts';
import * as sync from '../ascendc/sync.ts';
import type { Entry, ParameterList } from '../ascendc/table/entry.ts';
import { CALLS, type CallName } from '../ascendc/table/index.ts';
import { ofAllGroups } from '../calls/index.ts';
import { copyNzOut, copySlices } from '../calls/masks/shaped-copies.ts';
import * as cube from '../cube/index.ts';
import { notModelled } from '../support.ts';

const IMPLEMENTATIONS: Record<string, unknown> = {
  ...ofAllGroups('exported'),
  ...{ ...basic, ...cacheControl, ...cast, ...copyPad, ...copy, ...fill, ...gelu },
  ...{ ...reduceRepeat, ...reduce, ...select, ...sync, GetTPipePtr, SyncAll },
  ...{ ...cube, ...crossCore, ...blockPair, ...place },
};

/** What a template flag does: it goes into the trailing options, or it must have one of these values. */
type Flag = readonly [name: string, use: 'option' | readonly unknown[]];

const takesMaskOptions = ({ overloads }: Entry): boolean =>
  overloads.some(({ parameters }) => parameters.options?.type === 'MaskOptions');

function flagsOf(name: CallName, given: readonly unknown[]): readonly Flag[] {
  if (name === 'DataCacheCleanAndInvalid')
    return [
      ['entireType', 'option'],
      ['dcciDst', ['CACHELINE_OUT', 'CACHELINE_ALL']],
    ];
  if (['SyncAll', 'IBSet', 'IBWait'].includes(name)) return [['isAIVOnly', 'option']];
  // True is the default, which even the forms without options have.
  return [['isSetMask', !given[0] && takesMaskOptions(CALLS[name]) ? 'option' : [true]]];
}

/** The trailing object that the flags make, if any. */
function optionsFrom(name: CallName, given: readonly unknown[]): object[] {
  const flags = flagsOf(name, given);
  const options = given.flatMap((value, i) => {
    const [flag, use] = flags[i] ?? [`number ${i + 1}`, []];
    // C++ takes 0 and 1 for a bool.
    const plain = flag.startsWith('is') ? Boolean(value) : value;
    if (use === 'option') return [[flag, plain]];
    if (use.includes(plain)) return [];
    throw fault('not-modelled', notModelled(`${name} with its template flag ${flag} set to ${value}`));
  });
  return options.length > 0 ? [Object.fromEntries(options)] : [];
}

/** The places of a call's scalar, and of the tensors that hold its data, in the forms that have a scalar or a mask. */
function layoutOf({ overloads }: Entry): { scalar: number; data: number[] } {
  const isScalar = ([name, { type }]: ParameterList[number]): boolean =>
    type === 'number' && (name === 'scalar' || name === 'src1');
  return {
    scalar: Math.max(...overloads.map(({ list }) => list.findIndex(isScalar))),
    data: overloads[0].list.flatMap(([, { type, holds }], at) => (type === 'LocalTensor' && !holds ? [at] : [])),
  };
}

const isMaskWords = (value: unknown): boolean => Array.isArray(value) && value[0] === 'mask';

/** The destination and the scalar with which Duplicate writes a NaN's own bits. One of another width is converted. */
const asPattern = (dst: LocalTensor, bits: number, width: 16 | 32): [LocalTensor, number] =>
  isFloat(dst.dtype) && 8 * BYTES[dst.dtype] === width ? [dst.ReinterpretCast(`int${width}`), bits] : [dst, NaN];

function callOf(name: CallName): (flags: unknown[], ...args: unknown[]) => unknown {
  const run = IMPLEMENTATIONS[name] as (...args: unknown[]) => unknown;
  const { scalar, data } = layoutOf(CALLS[name]);
  return (flags, ...args) => {
    const tensors = (): LocalTensor[] => data.map((at) => args[at]).filter(LocalTensor.is);
    const mask = args.findIndex(isMaskWords);
    // A repeat of 32-bit elements has 64 lanes, so the device reads only the mask's first word.
    if (mask >= 0)
      args[mask] = (args[mask] as unknown[]).slice(1, tensors().some(({ dtype }) => BYTES[dtype] > 2) ? 2 : 3);
    // A scalar for integer data is converted as C converts it.
    const value = args[scalar];
    if (Array.isArray(value)) [args[0], args[scalar]] = asPattern(args[0] as LocalTensor, value[0], value[1]);
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isInteger(value))) {
      const whole = typeof value === 'bigint' ? Number(BigInt.asIntN(64, value)) : Math.trunc(value);
      args[scalar] = isFloat(tensors().at(-1)!.dtype) ? Number(value) : whole;
    }
    return flags.length === 0 ? run(...args) : run(...args, ...optionsFrom(name, flags));
  };
}

const OF_THE_TABLE = Object.fromEntries(Object.keys(CALLS).map((name) => [name, callOf(name as CallName)])) as Record<
  CallName,
  ReturnType<typeof callOf>
>;

export const TABLE_CALLS = {
  ...OF_THE_TABLE,
  copySlices,
  copyNzOut,
  /** A call gives C++ one number, and GetReduceRepeatMaxMinSpr has two. */
  extremeField: (name: CallName, dtype: string, field: string): number =>
    (OF_THE_TABLE[name]([], dtype) as Record<string, number>)[field],
};
