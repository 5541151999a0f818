// The library's forms of Exp and Axpy, which take more steps than the instructions of those names and lose fewer digits.
import { partOf, viewOf } from '../../../machine/view.ts';
import { checkInteger, checkOptions } from '../../../numeric/arguments.ts';
import { ROUND } from '../../../numeric/rounding.ts';
import { REPEAT_BYTES } from '../cost.ts';
import { convert } from '../vector.ts';
import { checkFlag, runRecipe, type LibraryCall, type Recipe } from './library.ts';
import { discard, temporarySpace, tooLittleSpace } from './temporary-space.ts';
import type { LocalTensor } from './local-tensor.ts';

export interface ExpModes {
  /** Terms of the series for the fraction of x, from 0 to 255. The vendor advises 10 to 15; 0 is the plain instruction. */
  taylorExpandLevel: number;
  /** Float only: works in `src`, which then holds no data, and so needs less temporary space. */
  isReuseSource?: boolean;
}

interface Operands extends LibraryCall {
  readonly src: LocalTensor;
  readonly count: number;
}

/** The table's constraint is that of the plain instruction. */
const apart = (call: Operands): Operands => ({ ...call, constraints: { inPlace: false } });

/** Where the library's form is only the instruction, no barrier follows it. */
const runPlain = (call: Operands, steps: Recipe['steps']): void =>
  runRecipe(apart(call), { slices: 0, inFloat: false, lacksLastBarrier: true, steps }, { src: call.src });

/** Working in registers, Exp still keeps the series' factors in one repeat of its temporary space. */
function keepFactors(call: Operands): void {
  const space = temporarySpace(call);
  if (space.count < REPEAT_BYTES) throw tooLittleSpace(call, space, REPEAT_BYTES);
  discard(call.block, call.name, partOf(space, 0, REPEAT_BYTES));
}

/** @internal e^⌊x⌋ from the instruction, times a Taylor series for the fraction, all in float. */
export function taylorExp(call: Operands, given: object): void {
  const { block, src, count } = call;
  const modes = checkOptions(given as ExpModes, "Exp's modes", ['taylorExpandLevel', 'isReuseSource']);
  const level = checkInteger(modes.taylorExpandLevel, "Exp's taylorExpandLevel", 0, 255);
  const inRegisters = block.profile.mathsInRegisters;
  const isHalf = src.dtype === 'float16';
  const reusesSource = checkFlag(modes.isReuseSource, "Exp's isReuseSource") && !isHalf && !inRegisters;
  if (level === 0) return runPlain(call, (v, dst, [x]) => v('Exp', dst, x));

  const steps: Recipe['steps'] = (v, dst, [x], [whole, term, third, ...inRegistersOnly]) => {
    // Half input has been widened into a slice, which is also `dst`.
    const [fraction, sum] = isHalf ? [x, third] : [reusesSource ? x : third, dst];
    const infinities = inRegisters ? [Infinity, -Infinity] : [];
    const isOther = infinities.map((infinity, i) => {
      const bits = viewOf(inRegistersOnly[i].memory, inRegistersOnly[i].address, 'bit', x.count);
      v('Compare NE', bits, x, infinity);
      return bits;
    });
    if (!isHalf) v('Adds', fraction, x, 0);
    convert(block, whole, fraction, 'CAST_FLOOR');
    v('Sub', fraction, fraction, whole);
    v('Exp', whole, whole);
    v('Adds', term, fraction, 0);
    v('Adds', sum, fraction, 0);
    v('Adds', sum, sum, 1);
    for (let power = 2; power <= level; power++) {
      v('Mul', term, fraction, term);
      v('Muls', term, term, 1 / power);
      v('Add', sum, sum, term);
    }
    v('Mul', dst, sum, whole);
    // The fraction of an infinity is NaN. Only the 950 puts the limits in its place.
    infinities.forEach((infinity, i) => v('Select', dst, isOther[i], dst, Math.exp(infinity)));
  };
  const slices = inRegisters ? 5 : reusesSource ? 2 : 3;
  runRecipe(apart(call), { slices, inFloat: true, inRegisters, steps }, { src });
  if (inRegisters) keepFactors(call);
  if (reusesSource) discard(block, 'Exp', src.view(block, 'Exp', 'src', count));
}

/** @internal With a half source, the product and the sum are made in float. The 950 and the Kirins use the plain instruction. */
export function axpyInFloat(call: Operands, scalar: number): void {
  const { block, dst, src } = call;
  if (src.dtype === 'float32' || block.profile.plainLibraryAxpy)
    return runPlain(call, (v, sum, [x]) => v('Axpy', sum, x, scalar));
  const steps: Recipe['steps'] = (v, result, [x], [product, sum = result]) => {
    convert(block, product, x);
    if (sum !== result) convert(block, sum, result);
    v('Muls', product, product, ROUND.float16(scalar));
    v('Add', sum, product, sum);
    if (sum !== result) convert(block, result, sum);
  };
  runRecipe(
    apart(call),
    { slices: dst.dtype === 'float16' ? 2 : 1, inFloat: false, sliceType: 'float32', steps },
    { src },
  );
}
