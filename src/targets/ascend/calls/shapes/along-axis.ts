// The library's reductions of a matrix along one axis. Their steps are those of A2's library.
import { isMarked } from '../../../../machine/marks.ts';
import { addressOf, readValues, rows, viewOf, type View } from '../../../../machine/view.ts';
import { checkOptions } from '../../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../../numeric/dtype.ts';
import type { ReducePattern } from '../../ascendc/enums.ts';
import { checkFlag } from '../../ascendc/library.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import type { Resolved } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { REPEAT_BYTES } from '../../cost.ts';
import { vector } from '../../vector.ts';
import { byteRows, extremeRows, foldColumns, MULTIPLY_ROWS, SUM_ROWS, type Fold } from './folds.ts';
import { at, axesOf, inTemporarySpace, paddedLength } from './steps.ts';

export interface ReduceModes {
  /** Works in `src`, which then holds no data, and needs less temporary space or none. */
  isReuseSource?: boolean;
}

/**
 * Reduces each row (`Pattern.Reduce.AR`) or each column (`RA`) of a `[rows, columns]` matrix. On A2 and A3 each row is
 * padded to 32 bytes, and `srcInnerPad` is true. On the 950 the rows follow each other without a gap.
 */
export interface ReduceAlongAxis {
  (
    pattern: ReducePattern,
    dst: LocalTensor,
    src: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    srcShape: readonly number[],
    srcInnerPad: boolean,
    modes?: ReduceModes,
  ): void;
  (
    pattern: ReducePattern,
    dst: LocalTensor,
    src: LocalTensor,
    srcShape: readonly number[],
    srcInnerPad: boolean,
    modes?: ReduceModes,
  ): void;
}

const SUMS = { AR: SUM_ROWS, RA: foldColumns('Add') };
const LARGEST = { AR: extremeRows('Max'), RA: foldColumns('Max') };
const SMALLEST = { AR: extremeRows('Min'), RA: foldColumns('Min') };
const FOLDS = {
  ReduceSum: SUMS,
  ReduceMean: SUMS,
  ReduceMax: LARGEST,
  ReduceMin: SMALLEST,
  ReduceAny: LARGEST,
  ReduceAll: SMALLEST,
  ReduceProd: { AR: MULTIPLY_ROWS, RA: foldColumns('Mul') },
};
/** The calls that take only 0 and 1, on uint8. */
const LOGICAL_FOLDS: Partial<typeof FOLDS> = {
  ReduceAny: { AR: byteRows('Max'), RA: foldColumns('Or') },
  ReduceAll: { AR: byteRows('Min'), RA: foldColumns('And') },
};

/** @internal */
export type AxisReduction = keyof typeof FOLDS;

/** @internal */
export const foldFor = (name: AxisReduction, dtype: DType, pattern: ReducePattern): Fold =>
  ((dtype === 'uint8' && LOGICAL_FOLDS[name]) || FOLDS[name])[pattern];

/** @internal */
export const matrixShapeOf = (srcShape: unknown, name: string): number[] =>
  axesOf(srcShape, `${name}'s srcShape`, '[rows, columns]', [2]);

/** @internal */
export const reusesSource = (name: string, modes: object = {}): boolean =>
  checkFlag(
    checkOptions<ReduceModes>(modes, `${name}'s modes`, ['isReuseSource']).isReuseSource,
    `${name}'s isReuseSource`,
  );

function checkLogical({ core }: Block, name: string, src: View): void {
  if (!core.machine.computesValues) return;
  const isPadding = (i: number): boolean => isMarked(viewOf(src.memory, addressOf(src, i), src.dtype, 1));
  const other = readValues(src).find((value, i) => value !== 0 && value !== 1 && !isPadding(i));
  if (other === undefined) return;
  core.report(
    { code: 'outside-domain', subject: name },
    () => `${name} takes only 0 and 1, and its src holds ${other}. Turn the data into 0 and 1 with Compare and Select.`,
  );
}

/** @internal */
export function reduceAlongAxis(call: Resolved<'ReduceMean'>): void {
  const { block, pattern, dst, src } = call;
  const name = call.name as AxisReduction;
  const [height, length] = matrixShapeOf(call.srcShape, name);
  const mayReuse = reusesSource(name, call.modes);
  const inRegisters = block.profile.mathsInRegisters;
  if (!call.srcInnerPad && !inRegisters) {
    const message = `${name} takes only true for srcInnerPad on ${block.profile.id}. Pad each row to 32 bytes with DataCopyPad.`;
    throw block.core.fault('unsupported-mode', message);
  }
  if (!block.runs('vector', name)) return;
  const width = BYTES[src.dtype];
  const padded = paddedLength(length, width);
  // The 950 ignores srcInnerPad, and reads rows that follow each other without a gap.
  const pitch = inRegisters ? length : padded;
  if (call.srcInnerPad && pitch !== padded && height > 1) {
    block.core.report({ code: 'ignored-mode', subject: 'srcInnerPad' }, () => {
      const reads = `it takes rows ${length} elements apart, not ${padded}`;
      return `${name} ignores srcInnerPad on ${block.profile.id}: ${reads}. Pack the rows without padding, and pass false.`;
    });
  }
  const from = src.view(block, name, 'src', height * length, rows(length, pitch * width));
  const [results, terms] = pattern === 'AR' ? [height, length] : [length, height];
  const to = dst.view(block, name, 'dst', results);
  checkApart(block, name, ['dst', to], [['src', from]]);
  if (name in LOGICAL_FOLDS) checkLogical(block, name, from);

  const fold = foldFor(name, src.dtype, pattern);
  const inSource = mayReuse && !inRegisters;
  const bytes = fold.bytes(height, length, width, inSource);
  const lacksLastBarrier = fold.lacksLastBarrier?.(height, length, width);
  inTemporarySpace(call, { bytes, operands: { dst: to, src: from }, inRegisters, lacksLastBarrier }, (space) => {
    fold.run(block, to, { first: from, height, length, pitch }, { ...space, dtype: src.dtype }, inSource);
    if (name === 'ReduceMean') vector(block, 'Muls', to, to, 1 / terms);
  });
  // On the 950 the vendor's code folds ragged rows in the source, whatever isReuseSource says.
  const foldsRagged = pitch !== padded && (pattern === 'AR' ? length * width > REPEAT_BYTES : height > 1);
  if (mayReuse || foldsRagged) discard(block, name, from);
  // Columns of bytes go in pairs.
  if (pattern === 'RA' && width === 1 && !inRegisters) discard(block, name, at(to, length, length % 2));
}
