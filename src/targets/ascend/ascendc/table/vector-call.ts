// The shape that the entries of element-wise calls share.
import type { DType } from '../../../../numeric/dtype.ts';
import { everyChip, masked } from './chips.ts';
import { overload, type ByChip, type Entry, type Overload, type Parameters } from './entry.ts';
import { BINARY_REPEATS, COUNT, flags, NUMBER, optional, T, UNARY_REPEATS } from './parameters.ts';

export const MASK_OPTIONS = { options: optional(flags('MaskOptions')) };

export type Rest = Partial<Omit<Entry, 'overloads'>>;
type VectorEntry<P extends Parameters, R extends Parameters> = Omit<Entry, 'overloads'> & {
  readonly overloads: [Overload<P & R & typeof MASK_OPTIONS>, Overload<P & typeof COUNT>];
};

/** A call with a count form and a mask form. A2's types are tolerated on every chip, and so is bfloat16 on the 950. */
export function vectorCall<P extends Parameters, R extends Parameters>(
  operands: P,
  repeats: R,
  chips: ByChip,
  rest: Rest = {},
  afterCount: Partial<typeof MASK_OPTIONS> = {},
): VectorEntry<P, R> {
  const onA2 = chips.A2 ?? [];
  const on950: DType[] = onA2.includes('float32') ? [...onA2, 'bfloat16'] : [...onA2];
  const tolerated = everyChip(onA2, { 950: on950 });
  const own = { chips, tolerated, ...rest };
  const modes =
    own.modes &&
    Object.fromEntries(Object.entries(own.modes).map(([name, mode]) => [name, { ...mode, chips: masked(mode.chips) }]));
  return {
    unmodelledFlags: ['config'],
    ...own,
    constraints: { inPlace: true, ...rest.constraints },
    overloads: [
      overload(
        { ...operands, ...repeats, ...MASK_OPTIONS },
        { ...own, chips: masked(chips), modes, title: 'with a mask' },
      ),
      overload({ ...operands, ...COUNT, ...(afterCount as object) }),
    ],
  };
}

export const UNARY = { dst: T, src: T };
const BINARY = { dst: T, src0: T, src1: T };
export const WITH_SCALAR = { dst: T, src: T, scalar: NUMBER };

export const unary = (chips: ByChip, rest?: Rest): VectorEntry<typeof UNARY, typeof UNARY_REPEATS> =>
  vectorCall(UNARY, UNARY_REPEATS, chips, rest);
export const binary = (chips: ByChip, rest?: Rest): VectorEntry<typeof BINARY, typeof BINARY_REPEATS> =>
  vectorCall(BINARY, BINARY_REPEATS, chips, rest);
export const withScalar = (chips: ByChip, rest?: Rest): VectorEntry<typeof WITH_SCALAR, typeof UNARY_REPEATS> =>
  vectorCall(WITH_SCALAR, UNARY_REPEATS, chips, rest, MASK_OPTIONS);
