// The instruction behind Mmad: where its elements lie, how it rounds, and what its results inherit.
import type { Operands, Row } from '../../../machine/instruction.ts';
import { isMarked, mark, type Origin } from '../../../machine/marks.ts';
import type { Site } from '../../../machine/site.ts';
import { gather, scatter, widthOf, type ElementType, type View } from '../../../machine/view.ts';
import { plural } from '../../../numeric/arguments.ts';
import { reinterpret } from '../../../numeric/codec.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { cubeStage } from '../../../numeric/simd/cube.ts';
import { Factor } from '../../../numeric/simd/operations.ts';
import { POISON } from '../../../numeric/tensor.ts';
import { Pipe } from '../pipes.ts';

/** How an operand's fractals lie: the elements from one to the next of its 16 rows down, and to the next along k. */
export interface Steps {
  readonly down: number;
  readonly along: number;
}

/** Its sources are A, B, and what the sums start from unless that is zero. B's rows are the product's columns. */
export interface ProductShape {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  /** Elements in 32 bytes. */
  readonly group: number;
  readonly a: Steps;
  readonly b: Steps;
  readonly start: 'zero' | 'sums' | 'bias';
  readonly hf32: { readonly fractionBits: number; readonly tiesToEven: boolean } | undefined;
  readonly site: Site;
}

const FACTORS: Partial<Record<ElementType, Factor>> = {
  float16: Factor.Half,
  bfloat16: Factor.Bfloat,
  float32: Factor.Float,
  int8: Factor.Int8,
  int4: Factor.Int4,
};

/** ZZ: fractals in the order of the rows, which are `length` long with their padding. */
export const inRows = (length: number, group: number): Steps => ({ down: 16 * length, along: 16 * group });

/** NZ: fractals down one strip after another. */
export const inStrips = (rows: number, group: number): Steps => ({
  down: 16 * group,
  along: roundUp(rows, 16) * group,
});

export const elementAt = ({ down, along }: Steps, group: number, row: number, p: number): number =>
  (row >> 4) * down + Math.floor(p / group) * along + (row & 15) * group + (p % group);

const sumAt = (m: number, i: number, j: number): number => (j >> 4) * roundUp(m, 16) * 16 + i * 16 + (j & 15);

export const placeOfSum = (m: number, index: number): [i: number, j: number] => [
  (index >> 4) % roundUp(m, 16),
  16 * Math.floor((index >> 4) / roundUp(m, 16)) + (index & 15),
];

/** Visits the sums that only fill up the last fractals, as ranges of bytes. */
function forEachPadding({ m, n }: ProductShape, visit: (start: number, end: number) => void): void {
  for (let j = 0; m % 16 > 0 && j < n; j += 16) visit(4 * sumAt(m, m, j), 4 * sumAt(m, 0, j + 16));
  for (let i = 0; n % 16 > 0 && i < m; i++) visit(4 * sumAt(m, i, n), 4 * sumAt(m, i + 1, n & ~15));
}

function pack({ k, group, hf32 }: ProductShape, view: View, rows: number, { down, along }: Steps, at: number): void {
  const { loops, bytes, raw, floats } = cubeStage();
  gather(view, bytes, raw);
  loops.toFloats(FACTORS[view.dtype]!, floats, raw, view.count);
  if (hf32) loops.shorten(floats, view.count, 23 - hf32.fractionBits, hf32.tiesToEven);
  loops.pack(at, floats, rows, k, group, down, along);
}

function multiply(shape: ProductShape, { dst, sources: [a, b, start] }: Operands): void {
  const { m, n, k, group } = shape;
  const stage = cubeStage();
  const { loops, bytes, raw, sums } = stage;
  pack(shape, a, m, shape.a, stage.a);
  pack(shape, b, n, shape.b, stage.b);
  if (shape.start === 'zero') bytes.fill(0, sums, sums + 4 * dst.count);
  else if (shape.start === 'sums') gather(start, bytes, sums);
  else {
    gather(start, bytes, raw);
    for (let j = 0; j < n; j += 16) {
      for (let i = 0; i < m; i++) bytes.copyWithin(sums + 4 * sumAt(m, i, j), raw + 4 * j, raw + 4 * j + 64);
    }
  }
  const isFloat = dst.dtype === 'float32';
  loops.multiply(sums, stage.a, stage.b, m, n, k, group, isFloat);
  forEachPadding(shape, (from, to) => bytes.fill(POISON, sums + from, sums + to));
  scatter(dst, bytes, sums);
}

/** For each row of an operand, where its first uninitialised term came from. Padding along k has no part in a sum. */
function unsetRows({ k, group }: ProductShape, view: View, rows: number, steps: Steps): Map<number, Origin> {
  const unset = new Map<number, Origin>();
  if (!isMarked(view)) return unset;
  const width = widthOf(view.dtype);
  for (let row = 0; row < rows; row++) {
    for (let p = 0; p < k && !unset.has(row); p += group) {
      const at = view.address + elementAt(steps, group, row, p) * width;
      const origin = view.memory.marks.find(at, at + Math.min(group, k - p) * width);
      if (origin) unset.set(row, origin);
    }
  }
  return unset;
}

function passMarks(shape: ProductShape, { dst, sources: [a, b, start] }: Operands): void {
  const { m, n, site } = shape;
  const set = (from: number, to: number, origin: Origin): void =>
    dst.memory.marks.set(dst.address + from, dst.address + to, origin);
  if (shape.start !== 'sums') mark(dst, undefined);
  const columns = unsetRows(shape, b, n, shape.b);
  if (shape.start === 'bias' && isMarked(start)) {
    for (let j = 0; j < n; j++) {
      const origin = start.memory.marks.find(start.address + 4 * j, start.address + 4 * j + 4);
      if (origin) columns.set(j, origin);
    }
  }
  for (const [j, origin] of columns) {
    for (let i = 0; i < m; i++) set(4 * sumAt(m, i, j), 4 * sumAt(m, i, j) + 4, origin);
  }
  for (const [i, origin] of unsetRows(shape, a, m, shape.a)) {
    for (let j = 0; j < n; j += 16) set(4 * sumAt(m, i, j), 4 * sumAt(m, i + 1, j), origin);
  }
  const padding: Origin = {
    what: `the padding around the ${m}×${n} sums of Mmad`,
    site,
    fix: `Copy out only ${m} rows and ${n} columns, and give Fixpipe a srcStride of ${roundUp(m, 16)}.`,
  };
  forEachPadding(shape, (from, to) => set(from, to, padding));
}

function noteOn({ k, start, hf32 }: ProductShape): string {
  const first = { zero: '', sums: 'the sum so far and then ', bias: 'the bias and then ' }[start];
  const rounded = hf32 ? ` HF32 first rounds each factor to ${hf32.fractionBits} fraction bits.` : '';
  return `Its operands are ${first}${plural(k, 'pair')} of factors, from A and B.${rounded}`;
}

/** A float as HF32 keeps it. */
function shortened(value: number, { fractionBits, tiesToEven }: NonNullable<ProductShape['hf32']>): number {
  if (!Number.isFinite(value)) return value;
  const unit = 2 ** (23 - fractionBits);
  const bits = reinterpret(value, 'float32', 'uint32');
  const raised = bits + unit / 2 - 1 + (tiesToEven ? Math.floor(bits / unit) % 2 : 0);
  return reinterpret(raised - (raised % unit), 'uint32', 'float32');
}

export function productRow(shape: ProductShape): Row {
  const { m, n, k, group, start, hf32 } = shape;
  return {
    name: 'Mmad',
    pipe: Pipe.M,
    nature: 'sum',
    note: () => noteOn(shape),
    roundsFirst: hf32 && {
      what: `its factors to HF32's ${hf32.fractionBits} fraction bits`,
      round: (values) => values.map((value, at) => (at < values.length % 2 ? value : shortened(value, hf32))),
    },
    feeds(index, visit) {
      const [i, j] = placeOfSum(m, index);
      if (i >= m || j >= n) return;
      if (start !== 'zero') visit(2, start === 'bias' ? j : index);
      for (let p = 0; p < k; p++) {
        visit(0, elementAt(shape.a, group, i, p));
        visit(1, elementAt(shape.b, group, j, p));
      }
    },
    ideal(values) {
      const first = values.length % 2;
      let sum = first ? values[0] : 0;
      for (let at = first; at < values.length; at += 2) sum += values[at] * values[at + 1];
      return sum;
    },
    passMarks: (operands) => passMarks(shape, operands),
    run: (operands) => multiply(shape, operands),
  };
}
