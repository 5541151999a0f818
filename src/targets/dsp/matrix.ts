// The matrix product on private memory. It is Kernelscope's, not the vendor's.
import type { Row } from '../../machine/instruction.ts';
import { gather, scatter, widthOf, type View } from '../../machine/view.ts';
import { checkChoice, checkInteger, checkOptions } from '../../numeric/arguments.ts';
import { roundUp } from '../../numeric/partition.ts';
import { matrixStage } from '../../numeric/simd/matrix.ts';
import { currentCore, type CountedOperands } from './dsp-core.ts';
import { arithmeticFor } from './faults.ts';
import { lanesOf } from './instructions.ts';
import { Pipe } from './model.ts';
import { checkShift, operandOf, refuseOverlap } from './operands.ts';
import { checkPtr, type Ptr } from './pointer.ts';

export interface MatMulOptions {
  /** Rows of `dst` and of `a`. */
  m: number;
  /** Columns of `dst`. */
  n: number;
  /** Columns of `a`: the terms of each sum. */
  k: number;
  /** `b` is stored as [n, k], as weights are, in place of [k, n]. */
  transposeB?: boolean;
  /** `n` values, added to every row. */
  bias?: Ptr;
  /** For int8: the bias is shifted left by this many bits, to the products' scale. Default 0. */
  biasShift?: number;
  /** For int8: each int32 sum is shifted right by this many bits, with ties going up, and saturates. Default 0. */
  shift?: number;
}

/** An executed product. `explain` keeps one for each, so its methods are shared. */
class Product implements Row {
  readonly name = 'matMul';
  readonly pipe = Pipe.Compute;
  readonly nature = 'sum';
  readonly #plan: Required<Omit<MatMulOptions, 'bias' | 'transposeB'>> & {
    bRow: number;
    bColumn: number;
    biased: boolean;
  };

  constructor({ m, n, k, transposeB, bias }: MatMulOptions, biasShift: number, shift: number) {
    const [bRow, bColumn] = transposeB ? [1, k] : [n, 1];
    this.#plan = { m, n, k, bRow, bColumn, biased: bias !== undefined, biasShift, shift };
  }

  /** Each term's two factors, and then the bias. */
  readonly feeds: Row['feeds'] = (index, visit) => {
    const { n, k, bRow, bColumn, biased } = this.#plan;
    const [i, j] = [Math.floor(index / n), index % n];
    for (let p = 0; p < k; p++) {
      visit(0, i * k + p);
      visit(1, p * bRow + j * bColumn);
    }
    if (biased) visit(2, j);
  };

  ideal(values: readonly number[]): number {
    const { k, biased, biasShift, shift } = this.#plan;
    let sum = biased ? values[2 * k] * 2 ** biasShift : 0;
    for (let p = 0; p < k; p++) sum += values[2 * p] * values[2 * p + 1];
    return sum / 2 ** shift;
  }

  run({ dst, sources: [a, b, bias], counters }: CountedOperands): void {
    const { m, n, k, bRow, bColumn, biasShift, shift } = this.#plan;
    const at = matrixStage();
    // The bias and the result lie apart in one private memory, so they also fit one staging buffer.
    const biasAt = bias ? at.dst + dst.count * widthOf(dst.dtype) : 0;
    gather(a, at.bytes, at.a);
    gather(b, at.bytes, at.b);
    if (bias) gather(bias, at.bytes, biasAt);
    const product = [at.dst, at.a, at.b, biasAt, m, n, k, bRow, bColumn] as const;
    if (dst.dtype === 'int8') {
      const saturations = at.loops.multiplyIntegers(biasShift, shift, ...product);
      if (counters) counters.saturations += saturations;
    } else at.loops.multiplyFloats(lanesOf(dst.dtype), ...product);
    scatter(dst, at.bytes, at.dst);
  }
}

const OPTIONS = ['m', 'n', 'k', 'transposeB', 'bias', 'biasShift', 'shift'] as const;

/**
 * `dst = a · b + bias` on packed, row-major matrices in private memory: `dst` is [m, n], `a` is [m, k] and `b` is
 * [k, n]. Terms are added in order and the bias last. In float16 and float32 each product and each sum is rounded to
 * that type; int8 sums in int32.
 */
export function matMul(dst: Ptr, a: Ptr, b: Ptr, options: MatMulOptions): void {
  const dsp = currentCore('matMul');
  const { dtype } = checkPtr(dst, "matMul's dst");
  const { multiplyAddsPerCycle, lanes } = arithmeticFor(dsp.profile, dtype, 'matMul');
  const { m, n, k, bias, transposeB = false } = checkOptions(options, "matMul's options", OPTIONS);
  checkChoice(transposeB, "matMul's transposeB", [false, true]);
  const biasShift = checkShift(options.biasShift, dtype, "matMul's biasShift");
  const shift = checkShift(options.shift, dtype, "matMul's shift");
  checkInteger(k, "matMul's k", 1);
  if (checkInteger(m, "matMul's m") * checkInteger(n, "matMul's n") === 0) return;

  const result = operandOf(dsp, dst, dtype, m * n, "matMul's dst");
  const sourceOf = (pointer: Ptr, count: number, what: string): View => {
    const source = operandOf(dsp, pointer, dtype, count, what);
    refuseOverlap(result, source, what, 'A product cannot work in place.');
    return source;
  };
  const sources = [sourceOf(a, m * k, "matMul's a"), sourceOf(b, k * n, "matMul's b")];
  if (bias !== undefined) sources.push(sourceOf(bias, n, "matMul's bias"));

  const paddedTerms = m * roundUp(n, lanes) * k;
  const cycles = Math.ceil(paddedTerms / (multiplyAddsPerCycle * dsp.profile.matrixEfficiency.value));
  dsp.compute(new Product(options, biasShift, shift), { dst: result, sources, counters: dsp.counters }, cycles);
  dsp.counters.multiplyAdds += m * n * k;
}
