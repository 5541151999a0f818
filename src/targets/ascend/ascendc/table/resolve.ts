// From a kernel's arguments to a call that the table allows: its overload found, its arguments named, its types checked.
import { listOf } from '../../../../numeric/arguments.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import { currentBlock, type Block } from '../../block.ts';
import { checkSupport, devicesWhere, refuseOrReport } from './chip-support.ts';
import type { Constraints, Entries, Entry, Overload, Parameter, Support } from './entry.ts';
import type { CallName, CALLS } from './index.ts';
import { overloadFor } from './overloads.ts';

export interface Call {
  readonly block: Block;
  /** As the kernel spelt it. */
  readonly name: string;
  readonly constraints: Constraints;
}

type ToleratedIn<E> = E extends { toleratedForms: readonly (infer O extends Overload)[] } ? O : never;
type FormsOf<E extends Entry> = E['overloads'][number] | ToleratedIn<E>;
type NamesIn<P> = P extends unknown ? keyof P : never;

/** A union with a member for each overload. The other overloads' parameters are undefined in it. */
type ArgumentsOf<P, Names extends PropertyKey = NamesIn<P>> = P extends unknown
  ? { readonly [K in keyof P]: P[K] extends Parameter<infer V> ? V : never } & {
      readonly [K in Exclude<Names, keyof P>]?: undefined;
    }
  : never;

type ResolvedBy<E extends Entry> = Call & ArgumentsOf<FormsOf<E>['parameters']>;
export type Resolved<N extends CallName> = ResolvedBy<(typeof CALLS)[N]>;

interface Typed {
  readonly role: string;
  readonly dtype: DType;
}

function mismatch({ block, name }: Call, one: Typed, other: Typed): Error {
  return block.core.fault(
    'type-mismatch',
    `${name} needs one type, but ${one.role} is ${one.dtype} and ${other.role} is ${other.dtype}. Cast one of them first.`,
  );
}

function checkHolds({ block, name }: Call, role: string, { type, holds, tolerates }: Parameter, dtype: DType): void {
  if (holds!.includes(dtype)) return;
  refuseOrReport(block, 'unsupported-type', role, !!tolerates?.includes(dtype), () => {
    const fix = type === 'LocalTensor' ? `ReinterpretCast('${holds![0]}')` : 'a tensor of that type';
    return `${name}'s ${role} must be ${listOf(holds!)}, not ${dtype}. Use ${fix}.`;
  });
}

function checkWidening(call: Call, wide: Typed, narrow: Typed): void {
  const { block, name, constraints } = call;
  const { widensOn } = constraints;
  if (!widensOn || wide.dtype !== 'float32' || narrow.dtype !== 'float16') throw mismatch(call, wide, narrow);
  if (widensOn.includes(block.profile.family)) return;
  refuseOrReport(block, 'unsupported-type', name, true, () => {
    const fix = `Cast the data first, or use ${devicesWhere((family) => widensOn.includes(family))}.`;
    return `${name} cannot go from float16 to float32 on ${block.profile.id}. ${fix}`;
  });
}

/** Holds the arguments of each letter to one type, and returns the first of each. One is a tensor, or a type itself. */
function typesOf(call: Call, { list }: Overload, args: readonly unknown[]): { T?: Typed; U?: Typed } {
  const first: { T?: Typed; U?: Typed } = { T: undefined, U: undefined };
  for (let at = 0; at < list.length; at++) {
    const [role, parameter] = list[at];
    const { letter, holds } = parameter;
    if (!letter && !holds) continue;
    const dtype = (args[at] as { dtype?: DType } | undefined)?.dtype ?? (args[at] as DType | undefined);
    if (!dtype) continue;
    if (!letter) checkHolds(call, role, parameter, dtype);
    else if ((first[letter] ??= { role, dtype }).dtype !== dtype) throw mismatch(call, first[letter], { role, dtype });
  }
  return first;
}

function checkTypes(call: Call, entry: Entry, overload: Overload, args: readonly unknown[]): void {
  const { block, name } = call;
  const general: Support = overload.support ?? entry;
  const mode = general.modes && args.find((arg) => typeof arg === 'string');
  const support = general.modes?.[mode as string] ?? general;
  const form = overload.support ? `${name} ${overload.support.title}` : name;
  const what = general.modes ? `${form} in mode ${mode}` : form;

  const { T, U } = typesOf(call, overload, args);
  checkSupport(block, what, support, (U ?? T)?.dtype);
  if (T && U && T.dtype !== U.dtype) checkWidening(call, T, U);
}

const NO_CONSTRAINTS: Constraints = {};

/** The first line of every call's implementation. It throws where the vendor's compiler would refuse the call. */
type Resolve<Table extends Entries> = <N extends keyof Table & string>(
  name: N,
  args: readonly unknown[],
) => ResolvedBy<Table[N]>;

/** Each file takes only its own part of the table, so that a page downloads only the entries that it needs. */
export function resolverOf<Table extends Entries>(table: Table): Resolve<Table> {
  return (name, args) => {
    const block = currentBlock(name);
    const entry: Entry = table[name];
    const overload = overloadFor(block, name, entry, args);
    const call: Call & Record<string, unknown> = { block, name, constraints: entry.constraints ?? NO_CONSTRAINTS };
    const { list } = overload;
    for (let at = 0; at < list.length; at++) call[list[at][0]] = args[at] ?? undefined;
    checkTypes(call, entry, overload, args);
    return call as never;
  };
}
