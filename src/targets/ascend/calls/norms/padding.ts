// A2's LayerNorm and LayerNormGrad sum the padding of their rows. Ours leave it out, and warn of the difference.
import { isMarked } from '../../../../machine/marks.ts';
import { readValues, viewOf, type View } from '../../../../machine/view.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import type { NormRows } from './norm-rows.ts';
import { isHalf } from './row-wise.ts';

type Tensors<K extends string> = Caller & Record<K, LocalTensor>;
/** Some of a row's results in float64, by name, if its sums cover `count` elements. */
type Results = (row: number, count: number) => Record<string, number[]>;

/** As much of that part as the tensor has. */
function partIn<K extends string>(call: Tensors<K>, role: K, first: number, count: number): View {
  const tensor: LocalTensor = call[role];
  const { memory, address, dtype } = tensor.view(call.block, call.name, role, 0);
  const held = Math.max(0, Math.min(count, tensor.GetSize() - first));
  return viewOf(memory, address + first * BYTES[tensor.dtype], dtype, held);
}

function sumOf(count: number, termAt: (index: number) => number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += termAt(i);
  return sum;
}

const shown = (value: number): number => Number(value.toPrecision(7));

/** Each result that differs by more than `unit` of its largest value. */
function differences(here: ReturnType<Results>, there: ReturnType<Results>, unit: number): string[] {
  return Object.entries(here).flatMap(([result, values]) => {
    const bound = unit * values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
    const at = values.findIndex((value, i) => !(Math.abs(there[result][i] - value) <= bound));
    if (at < 0 || !Number.isFinite(bound)) return [];
    return [`${result} is ${shown(values[at])} here and ${shown(there[result][at])} on a device`];
  });
}

function checkPadding<K extends string>(
  call: Tensors<NoInfer<K> | 'src'>,
  { items, length, stride }: NormRows,
  mustBeZero: readonly K[],
  resultsOf: Results,
  fix: string,
): void {
  const { block, name } = call;
  const { core, profile } = block;
  if (length === stride || profile.libraryInRegisters || !core.machine.computesValues) return;
  if (block.seat.unit !== 'vector') return;
  const unit = isHalf(call.src) ? 2 ** -10 : 2 ** -20;
  for (let row = 0; row < items; row++) {
    const faults = mustBeZero.flatMap((role) => {
      const padding = partIn(call, role, row * stride + length, stride - length);
      const other = isMarked(padding) ? 'no data' : readValues(padding).find((value) => value !== 0);
      return other === undefined ? [] : [`the padding of ${role} holds ${other}, where the manual demands 0`];
    });
    faults.push(...differences(resultsOf(row, length), resultsOf(row, stride), unit));
    if (faults.length === 0) continue;
    return core.report({ code: 'outside-domain', subject: 'padding' }, () => {
      const cause = `${name}'s rows of ${length} are padded to ${stride}. On ${profile.id} its sums take in the padding`;
      return `${cause}, and here they do not. In row ${row}, ${faults.join('; ')}. ${fix}`;
    });
  }
}

export function checkMomentsPadding(call: Tensors<'src'>, rows: NormRows): void {
  const { length, stride } = rows;
  const resultsOf: Results = (row, count) => {
    const x = readValues(partIn(call, 'src', row * stride, count));
    const mean = sumOf(x.length, (i) => x[i]) / length;
    return { 'the mean': [mean], 'the variance': [sumOf(x.length, (i) => (x[i] - mean) ** 2) / length] };
  };
  const fix = 'Even a 0 adds mean² to the sum of squares. Use the form with rstd, or rows that need no padding.';
  checkPadding(call, rows, ['src'], resultsOf, fix);
}

export function checkGradientPadding(
  call: Tensors<'dy' | 'src' | 'variance' | 'mean' | 'gamma'>,
  rows: NormRows,
  epsilon: number,
): void {
  const { length, stride } = rows;
  const resultsOf: Results = (row, count) => {
    const [dy, x] = (['dy', 'src'] as const).map((role) => readValues(partIn(call, role, row * stride, count)));
    const [[mean], [variance]] = (['mean', 'variance'] as const).map((role) => readValues(partIn(call, role, row, 1)));
    const gamma = readValues(partIn(call, 'gamma', 0, count));
    const [held, rstd] = [Math.min(dy.length, x.length, gamma.length), 1 / Math.sqrt(variance + epsilon)];
    const [scaled, centred] = [(i: number): number => dy[i] * gamma[i] * rstd, (i: number): number => x[i] - mean];
    const slope = (rstd ** 2 * sumOf(held, (i) => scaled(i) * centred(i))) / length;
    const shift = (sumOf(held, scaled) - slope * sumOf(held, centred)) / length;
    return { 'an element of pdX': Array.from({ length }, (_, i) => scaled(i) - slope * centred(i) - shift) };
  };
  checkPadding(
    call,
    rows,
    ['dy', 'src'],
    resultsOf,
    'Even zeros count, unless the mean is 0. Use rows that need no padding.',
  );
}
