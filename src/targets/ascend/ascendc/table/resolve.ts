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

/** A typed argument is a tensor, or a type itself. */
const dtypeOf = (arg: unknown): DType | undefined =>
  (arg as { dtype?: DType } | undefined)?.dtype ?? (arg as DType | undefined);

const typedAt = ({ list }: Overload, args: readonly unknown[], at: number): Typed => ({
  role: list[at][0],
  dtype: dtypeOf(args[at])!,
});

/** Holds the arguments of each letter to one type, and that type to what the chip has. */
function checkTypes(call: Call, entry: Entry, overload: Overload, args: readonly unknown[]): void {
  const { block, name } = call;
  const { list, typed } = overload;
  // The place of the first argument of each letter.
  let t = -1;
  let u = -1;
  for (const { at, letter } of typed) {
    const dtype = dtypeOf(args[at]);
    if (!dtype) continue;
    const first = letter === 'T' ? t : u;
    if (!letter) checkHolds(call, list[at][0], list[at][1], dtype);
    else if (first < 0 && letter === 'T') t = at;
    else if (first < 0) u = at;
    else if (dtype !== dtypeOf(args[first])) {
      throw mismatch(call, typedAt(overload, args, first), typedAt(overload, args, at));
    }
  }
  const T = t < 0 ? undefined : dtypeOf(args[t]);
  const U = u < 0 ? undefined : dtypeOf(args[u]);

  const general: Support = overload.support ?? entry;
  const { modes } = general;
  const mode = modes && args.find((arg) => typeof arg === 'string');
  const form = overload.support ? `${name} ${overload.support.title}` : name;
  checkSupport(block, modes ? `${form} in mode ${mode}` : form, modes?.[mode as string] ?? general, U ?? T);
  if (T && U && T !== U) checkWidening(call, typedAt(overload, args, t), typedAt(overload, args, u));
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
    const { list, usual, unusual } = overload;
    const call: Call & Record<string, unknown> = {
      block,
      name,
      constraints: entry.constraints ?? NO_CONSTRAINTS,
      dst: args[usual.dst] ?? undefined,
      src: args[usual.src] ?? undefined,
      src0: args[usual.src0] ?? undefined,
      src1: args[usual.src1] ?? undefined,
      scalar: args[usual.scalar] ?? undefined,
      count: args[usual.count] ?? undefined,
      mask: args[usual.mask] ?? undefined,
      repeatTime: args[usual.repeatTime] ?? undefined,
      params: args[usual.params] ?? undefined,
      options: args[usual.options] ?? undefined,
    };
    for (const at of unusual) call[list[at][0]] = args[at] ?? undefined;
    checkTypes(call, entry, overload, args);
    return call as never;
  };
}
