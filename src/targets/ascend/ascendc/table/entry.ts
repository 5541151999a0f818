// What the table says of one call. `resolve.ts` holds a kernel's arguments to it, and the tests hold the TypeScript
// declarations and the manual's table of calls to it.
import type { DType } from '../../../../numeric/dtype.ts';
import type { Family } from '../../devices.ts';

/** The type of one parameter, whose values are of type `V`. */
export interface Parameter<V = unknown> {
  /** As the call's TypeScript declaration spells it. */
  readonly type: string;
  /** Tells overloads apart. Ranges and a struct's fields are checked where they are used. */
  matches(value: unknown): value is V;
  /** Throws the error that says best why a value does not match. */
  refuse?(value: unknown, what: string): unknown;
  /** As in the vendor's templates, tensors of one letter have one element type. `chips` is about U, or else about T. */
  readonly letter?: 'T' | 'U';
  /** For a tensor whose element type has nothing to do with the others'. */
  readonly holds?: readonly DType[];
  /** Further element types that run with an error finding. */
  readonly tolerates?: readonly DType[];
  readonly isOptional?: boolean;
  /** Where its C++ form does not follow from its type: the C++ parameters, and the expression that is passed on for them. */
  readonly cpp?: readonly [declared: string, passed: string];
}

/** In the order of the arguments. */
export type Parameters = Readonly<Record<string, Parameter>>;

export type ParameterList = readonly (readonly [name: string, parameter: Parameter])[];

/** A call that takes no tensors lists no types. */
export type ByChip = { readonly [F in Family]?: readonly DType[] };

export interface Support {
  /** The file in the vendor's manual (cann/asc-devkit, docs/zh/api), without `.md`. By default, the call's name. */
  readonly page?: string;
  /** The element types on each chip. A chip that is left out lacks the call. */
  readonly chips: ByChip;
  /** Takes the place of all this where one of the arguments is the enum member of that name. */
  readonly modes?: Readonly<Record<string, Support>>;
  /** Chips that the page does not mention, and for which the vendor's headers have the call. */
  readonly unlisted?: readonly Family[];
  /** What `chips` lacks and yet runs, with an error finding. Released programs use these, and keep their results. */
  readonly tolerated?: ByChip;
  /** It belongs to the cube unit, so a chip that is left out may well have it, unmodelled. */
  readonly isCube?: boolean;
  /** Ends the refusal on a chip that lacks it. */
  readonly instead?: string;
  /** Types that the chips have and the simulator lacks. */
  readonly unmodelledTypes?: readonly DType[];
}

/**
 * The heads of a call's C++ templates, such as `typename T, bool isReuseSource = false`. The parameters that are no types
 * become the fields of its `modes`, by their names. The first head's types may be left out by the caller. With no heads,
 * the C++ form is written by hand.
 */
export type Templates = readonly string[];

/** The names of most calls' parameters. `resolve` fills these in by name, which is quicker than by a computed key. */
const USUAL_NAMES = [
  'dst',
  'src',
  'src0',
  'src1',
  'scalar',
  'count',
  'mask',
  'repeatTime',
  'params',
  'options',
] as const;
type UsualName = (typeof USUAL_NAMES)[number];

export interface Overload<P extends Parameters = Parameters> {
  readonly parameters: P;
  /** The same in a row, since every call walks through them. */
  readonly list: ParameterList;
  /** The place in `list` of each of the usual names. For one that it lacks, a place past any call's arguments. */
  readonly usual: Readonly<Record<UsualName, number>>;
  /** The places in `list` of the parameters with other names. */
  readonly unusual: readonly number[];
  /** The places in `list` of those whose element type is checked. */
  readonly typed: readonly { readonly at: number; readonly letter: Parameter['letter'] }[];
  /** Where it differs from the call's own, in place of that. */
  readonly support?: Support & { readonly title: string };
  /** Where they differ from the call's own. */
  readonly templates?: Templates;
}

export interface Constraints {
  /** Whether `dst` may be one of the sources. It may never overlap one in part. */
  readonly inPlace?: boolean;
  /** The chips on which half sources may go into a float `dst`. */
  readonly widensOn?: readonly Family[];
  /** The chips that take `roundEn`. */
  readonly roundsOn?: readonly Family[];
  /** The chips on which a shift may be longer than the type. */
  readonly shiftsAnyDistanceOn?: readonly Family[];
  /** The chips on which the gap between source rows may be negative, so that rows are read again. */
  readonly rereadsOn?: readonly Family[];
  /** A count must cover whole 256-byte repeats. */
  readonly wholeRepeats?: boolean;
  /** The chips on which its temporary buffer is not touched, and so may have any size. */
  readonly ignoresTmpOn?: readonly Family[];
}

export interface Entry extends Support {
  readonly overloads: readonly Overload[];
  readonly templates?: Templates;
  readonly constraints?: Constraints;
  /** The vendor's overloads that the simulator lacks, by the words that follow the call's name in a message, each with the leading parameters that tell it from ours. */
  readonly unmodelled?: Readonly<Record<string, Parameters>>;
  /** The vendor's template flags that the simulator lacks. */
  readonly unmodelledFlags?: readonly string[];
  /** Arguments past an overload's last are an error finding, since released programs could pass them: any, or only false. */
  readonly toleratesExtra?: boolean | 'falsy';
  /** Forms that the vendor lacks and released programs could write. They run, with an error finding. */
  readonly toleratedForms?: readonly Overload[];
}

export type Entries = Readonly<Record<string, Entry>>;

export const overload = <P extends Parameters>(
  parameters: P,
  support?: Overload['support'],
  templates?: Templates,
): Overload<P> => {
  const list = Object.entries(parameters);
  const typed = list.flatMap(([, { letter, holds }], at) => (letter || holds ? { at, letter } : []));
  const names = Object.keys(parameters);
  const places = USUAL_NAMES.map((name) => [name, names.includes(name) ? names.indexOf(name) : 2 ** 20]);
  const usual = Object.fromEntries(places) as Overload['usual'];
  const unusual = names.flatMap((name, at) => (name in usual ? [] : at));
  return { parameters, list, usual, unusual, typed, support, templates };
};
