// Power: through Exp and Ln for floats, and by repeated multiplication for int32.
import { isMarked } from '../../../../machine/marks.ts';
import { partOf, readValues, viewOf, type View } from '../../../../machine/view.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import { ROUND } from '../../../../numeric/rounding.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../../cost.ts';
import { Pipe } from '../../pipes.ts';
import { duplicate, reduceRows } from '../../vector.ts';
import { handOver } from '../../picks.ts';
import type { PowerCall } from './forms.ts';
import { resolve, runMethod, type Method } from './method.ts';
import { masksIn, polynomial, retyped, type Steps } from './steps.ts';

/** An exponent may cost a pass for each unit of it, so larger ones would take too long to simulate. */
const LARGEST_EXPONENT = 8191;

/** e^(y · ln |x|), and then the sign and the special cases of C's pow. */
function floatPower(v: Steps, dst: View, x: View, y: View, [a, b, c, masks]: readonly View[]): void {
  const [keep, p, q, isWhole] = masksIn(masks);
  v('Abs', dst, x);
  v('Ln', dst, dst);
  v('Mul', dst, y, dst);
  v('Exp', dst, dst);

  // a = −1 for an odd y, and 1 for an even one.
  v('Abs', a, y);
  v.cast(a, a, 'CAST_RINT');
  v('Muls', b, a, 0.5);
  v.cast(b, b, 'CAST_FLOOR');
  v('Muls', b, b, 2);
  v('Sub', a, a, b);
  polynomial(v, a, a, [-2, 1]);
  v.cast(a, a, 'CAST_RINT');

  // That sign counts where x has its sign bit and y is whole.
  v('ShiftRight', retyped(b, 'uint32'), retyped(x, 'uint32'), 31);
  v('Compare EQ', keep, retyped(b, 'uint32'), 1);
  v('Abs', b, y);
  v.cast(c, b, 'CAST_RINT');
  v('Sub', c, b, c);
  v('Abs', c, c);
  v('Compare LT', isWhole, c, 1e-8);
  v.logic('And', keep, isWhole, keep);
  v('Select', b, keep, a, 1);
  v('Mul', dst, b, dst);

  // x^0, 1^y and (−1)^±∞ are 1.
  v('Abs', a, y);
  v('Compare NE', keep, a, 0);
  v('Compare NE', p, x, 1);
  v.logic('And', keep, p, keep);
  v('Compare NE', p, x, -1);
  v('Compare NE', q, a, Infinity);
  v.logic('Or', p, q, p);
  v.logic('And', keep, p, keep);
  v('Select', dst, keep, dst, 1);

  // A finite negative x has no power of a finite y that is not whole.
  v('Abs', a, y);
  v('Compare EQ', keep, a, Infinity);
  v.logic('Or', keep, isWhole, keep);
  v('Compare GE', p, x, 0);
  v('Compare EQ', q, x, -Infinity);
  v.logic('Or', p, q, p);
  v.logic('Or', keep, p, keep);
  v('Select', dst, keep, dst, NaN);
}

/** How often the slowest element is squared, and how often one is then multiplied. Padding does not count. */
function passesFor({ core }: Block, exponents: View, scalar: number | undefined): [number, number] {
  let values: Iterable<number> = [scalar ?? 0];
  if (scalar === undefined && core.machine.computesValues) {
    const hasPadding = isMarked(exponents);
    values = readValues(exponents).filter((_, i) => !hasPadding || !isMarked(partOf(exponents, i, 1)));
  }
  let [squarings, products] = [0, 0];
  for (const value of values) {
    const size = Math.max(Math.abs(value), 1);
    if (size > LARGEST_EXPONENT) {
      const cause = `Power of int32 is modelled for exponents within ±${LARGEST_EXPONENT}, and one is ${value}`;
      throw core.fault(
        'not-modelled',
        `${cause}. The vendor's steps take up to half as many passes over the data. Clamp the exponents first.`,
      );
    }
    squarings = Math.max(squarings, 31 - Math.clz32(size));
    products = Math.max(products, size - 2 ** (31 - Math.clz32(size)));
  }
  return [squarings, products];
}

/** Squares up to the largest power of two in |y|, then multiplies by x once for each unit that is left. */
function integerPower(
  block: Block,
  v: Steps,
  [dst, x, y]: readonly View[],
  slices: readonly View[],
  scalar?: number,
): void {
  const [halved, size, reached, a, b, masks] = slices;
  const [isNegative, isDone] = masksIn(masks);
  const [squarings, products] = passesFor(block, y, scalar);
  const [core, readCycles] = [block.core, block.profile.getValueCycles.value];
  const asFloat = (view: View): View => retyped(view, 'float32');
  /** Before each pass, and once more at the end, the scalar pipe waits for the sum of what is left to do. */
  const loop = (passes: number, left: View, pass: () => void): void => {
    for (let done = 0; done <= passes; done++) {
      const sum = partOf(asFloat(b), 0, 1);
      v.cast(asFloat(a), left);
      reduceRows(block, 'sum', sum, asFloat(a));
      handOver(block, Pipe.V, Pipe.S);
      // A scalar exponent decides the passes without any computed value.
      if (scalar === undefined) core.load('GetValue', sum.memory, sum.address, 'float32', readCycles, true);
      else core.spend('GetValue', readCycles);
      handOver(block, Pipe.S, Pipe.V);
      if (done < passes) pass();
    }
  };

  v.cast(asFloat(a), y);
  v('Compare LT', isNegative, asFloat(a), 0);
  v('Muls', a, y, -1);
  v('Select', halved, isNegative, a, y);
  v('Muls', size, halved, 1);
  v('Compare EQ', isDone, size, 0);
  v.fill(reached, 0);
  v.fill(b, 1);
  v('Select', reached, isDone, reached, b);
  v('Select', dst, isDone, b, x);
  const halve = (): void => {
    v('ShiftRight', halved, halved, 1);
    v('Compare EQ', isDone, halved, 0);
  };
  const advance = (): void => {
    v('Select', dst, isDone, dst, a);
    v('Select', reached, isDone, reached, b);
  };
  halve();
  loop(squarings, halved, () => {
    v('Mul', a, dst, dst);
    v('Muls', b, reached, 2);
    advance();
    halve();
  });

  const left = reached;
  v('Sub', left, size, reached);
  v('Compare EQ', isDone, left, 0);
  loop(products, left, () => {
    v('Mul', a, dst, x);
    v('Adds', b, left, -1);
    advance();
    v('Compare EQ', isDone, left, 0);
  });

  // A negative exponent gives the reciprocal, cut to a whole number. That of 0 is 0.
  const [inverse, ones] = [size, halved].map(asFloat);
  v('Compare EQ', isDone, dst, 0);
  v.cast(inverse, dst);
  v.fill(ones, 1);
  v('Div', inverse, ones, inverse);
  v.cast(a, inverse, 'CAST_TRUNC');
  v('Select', dst, isNegative, a, dst);
  v.fill(b, 0);
  v('Select', dst, isDone, b, dst);
}

/**
 * src0 to the power src1, of which one may be a number. Half and float use e^(src1 · ln |src0|) in float, so even 3²
 * need not be exact. int32 wraps, and takes longer the larger the exponent. Not in place. Every chip gets the A2's steps.
 */
export const Power: PowerCall = (...args: unknown[]) => {
  const call = resolve('Power', args);
  const { block, dst, src0, src1 } = call;
  const isInteger = dst.dtype === 'int32';
  const operands = Object.entries<LocalTensor | number>({ src0, src1 });
  const tensors = operands.filter((operand): operand is [string, LocalTensor] => typeof operand[1] !== 'number');
  const given = [src0, src1].find((operand) => typeof operand === 'number');
  const scalar = given === undefined ? undefined : ROUND[dst.dtype as DType](given);
  const own = isInteger ? 6 : 4;
  const method: Method = {
    slices: own + (scalar === undefined ? 0 : 1),
    inFloat: !isInteger,
    resultApart: true,
    reservedBytes: isInteger ? 0 : REPEAT_BYTES,
    prepare({ memory, address }, slices) {
      // Select's two scalars get a block each.
      const fills = (isInteger ? [] : [1, NaN]).map((value, i): [View, number] => [
        viewOf(memory, address + i * BLOCK_BYTES, 'float32', BLOCK_BYTES / 4),
        value,
      ]);
      if (scalar !== undefined) fills.push([slices[own], scalar]);
      for (const [view, value] of fills) duplicate(block, view, value);
      return fills.map(([view]) => view);
    },
    steps(v, result, [first, second], slices) {
      const [x, y] = typeof src0 === 'number' ? [slices[own], first] : [first, second ?? slices[own]];
      if (isInteger) integerPower(block, v, [result, x, y], slices, typeof src1 === 'number' ? scalar : undefined);
      else floatPower(v, result, x, y, slices);
    },
  };
  runMethod(call, method, Object.fromEntries(tensors));
};
