import { partOf, rows, type View } from '../../../../machine/view.ts';
import { checkChoice, checkInteger, checkOptions, listOf } from '../../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { issuerOf } from '../../ascendc/library.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf, type Resolved } from '../../ascendc/table/resolve.ts';
import { inChunks } from '../../chunks.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { convert, duplicate, issueVector, MOVE } from '../../vector.ts';
import { TemporarySpace, strip } from './space.ts';
import { QUANTISE_CALLS } from './table.ts';

const resolve = resolverOf(QUANTISE_CALLS);

/** With DEQUANT_WITH_SINGLE_ROW, one row that is a multiple of `calCount` long is taken for several rows of `calCount`. */
export const DeQuantMode = {
  DEQUANT_WITH_SINGLE_ROW: 'DEQUANT_WITH_SINGLE_ROW',
  DEQUANT_WITH_MULTI_ROW: 'DEQUANT_WITH_MULTI_ROW',
} as const;
export type DeQuantMode = keyof typeof DeQuantMode;

/** `m` rows of `n`, a multiple of 8. The first `calCount` of each are scaled, and the rest only converted. */
export type DequantParams = { m: number; n: number; calCount: number } | readonly number[];

const FLOAT_LANES = 64;
/** Past this, the stride from row to row no longer fits an instruction. */
const MOST_STRIDED = 255 * 8;

/** The results that each type of scale gives. A scalar is a float. */
const RESULTS: Partial<Record<DType, readonly DType[]>> = {
  uint64: ['float16'],
  float32: ['float32', 'bfloat16'],
  bfloat16: ['float32', 'bfloat16'],
};

interface Extent {
  /** The length of a row, and how much of it is scaled. */
  readonly n: number;
  readonly scaled: number;
  /** The last row may be short. */
  readonly count: number;
}

function extentOf(call: Resolved<'AscendDequant'>): Extent {
  const { block, name, dst, src, modes = {} } = call;
  if (!call.params) {
    const n = checkInteger(call.deqScale.GetSize(), `The size of ${name}'s deqScale`, 1);
    return { n, scaled: n, count: checkInteger(call.calCount ?? src.GetSize(), `${name}'s calCount`) };
  }
  const keys = ['m', 'n', 'calCount'] as const;
  const fields = structOf(call.params, `${name}'s params`, keys);
  const [m, n, scaled] = keys.map((key) => checkInteger(fields[key], `${name}'s ${key}`, key === 'm' ? 0 : 1));
  if (scaled > n)
    throw block.core.fault('invalid-value', `${name}'s calCount is ${scaled}, and a row has only n = ${n} elements.`);
  const { mode = DeQuantMode.DEQUANT_WITH_SINGLE_ROW } = checkOptions(
    modes as { mode?: DeQuantMode },
    `${name}'s modes`,
    ['mode'],
  );
  const mayFold = checkChoice(mode, `${name}'s mode`, Object.values(DeQuantMode)) === 'DEQUANT_WITH_SINGLE_ROW';
  const folds = mayFold && m === 1 && (scaled * BYTES[dst.dtype]) % BLOCK_BYTES === 0 && n % scaled === 0;
  return { n: folds ? scaled : n, scaled, count: m * n };
}

export interface AscendDequantCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    deqScale: LocalTensor | number,
    sharedTmpBuffer: LocalTensor,
    params: DequantParams,
    modes?: { mode?: DeQuantMode },
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    deqScale: LocalTensor | number,
    params: DequantParams,
    modes?: { mode?: DeQuantMode },
  ): void;
  (dst: LocalTensor, src: LocalTensor, deqScale: LocalTensor, sharedTmpBuffer: LocalTensor, calCount?: number): void;
  (dst: LocalTensor, src: LocalTensor, deqScale: LocalTensor, calCount?: number): void;
}

/**
 * dst = src · deqScale in float, from rows of int32, with a scale for each column or one for all. Each row of `dst` is
 * padded to 32 bytes. For a half `dst` the scales are uint64, with a float in the low word. Those are A2's steps, and are run
 * on every chip.
 */
export const AscendDequant: AscendDequantCall = (...args: unknown[]) => {
  const call = resolve('AscendDequant', args);
  const { block, name, dst, src, deqScale } = call;
  const scaleType = typeof deqScale === 'number' ? 'float32' : deqScale.dtype;
  if (!RESULTS[scaleType]!.includes(dst.dtype)) {
    const message = `With a deqScale of ${scaleType}, ${name} gives ${listOf(RESULTS[scaleType]!)}, not ${dst.dtype}. Only uint64 scales give float16.`;
    throw block.core.fault('unsupported-type', message);
  }
  const { n, scaled, count } = extentOf(call);
  if (n % 8 !== 0 && count > n)
    throw block.core.fault(
      'misaligned',
      `${name}'s rows must be whole 32-byte blocks, which is a multiple of 8 elements, but they have ${n}.`,
    );
  const pitch = roundUp(n, BLOCK_BYTES / BYTES[dst.dtype]);
  const to = dst.view(block, name, 'dst', count && Math.floor((count - 1) / n) * pitch + ((count - 1) % n) + 1);
  const from = src.view(block, name, 'src', count);
  const given = typeof deqScale === 'number' ? deqScale : deqScale.view(block, name, 'deqScale', scaled);
  checkApart(block, name, ['dst', to], [['src', from]]);
  const space = new TemporarySpace(call, { dst: to, src: from });
  const scaleBytes = 4 * roundUp(scaled, 8);
  space.require(scaleBytes + 4 * n);
  const chunk = Math.floor((space.bytes - scaleBytes) / 4 / n) * n;
  const [scales, work] = [space.take(0, 'float32', scaled), space.take(scaleBytes, 'float32', Math.min(chunk, count))];
  const v = issuerOf(block);
  const multiply = (part: View, factors: View): void => v('Mul', part, part, factors);
  const narrow = (result: View, floats: View): void =>
    result.dtype === 'float32' ? v('Adds', result, floats, 0) : convert(block, result, floats);

  space.run(() => {
    if (typeof given === 'number') duplicate(block, scales, given);
    const stored = typeof given === 'number' ? scales : given;
    if (stored.dtype === 'float32') v('Adds', scales, stored, 0);
    else if (stored.dtype === 'bfloat16') convert(block, scales, stored);
    else {
      const lowWords: View = { ...stored, dtype: 'float32', layout: rows(1, 8) };
      const walk = { lanes: FLOAT_LANES, period: 2 * scaled, rows: 1, repeats: Math.ceil((2 * scaled) / FLOAT_LANES) };
      issueVector(block, { ...MOVE, name: 'GatherMask' }, { dst: scales, sources: [lowWords] }, { walk });
    }
    inChunks(count, chunk, (start, size) => {
      const [height, rest] = [Math.floor(size / n), size % n];
      convert(block, partOf(work, 0, size), partOf(from, start, size));
      if (n > MOST_STRIDED) inChunks(height * n, n, (row) => multiply(partOf(work, row, scaled), scales));
      else
        inChunks(scaled, FLOAT_LANES, (first, length) =>
          multiply(strip(work, first, length, height, n), strip(scales, first, length, height, 0)),
        );
      multiply(partOf(work, height * n, rest), partOf(scales, 0, rest));
      inChunks(size, pitch === n ? size : n, (first, length) =>
        narrow(partOf(to, ((start + first) / n) * pitch, length), partOf(work, first, length)),
      );
    });
  });
};
