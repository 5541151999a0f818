// AscendAntiQuant: its arguments, and which steps they call for.
import { widthOf } from '../../../../machine/view.ts';
import { checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import { checkFlag } from '../../ascendc/library.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { INT4_CASTS } from '../../ascendc/table/casts.ts';
import { resolverOf, type Resolved } from '../../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { byColumn, byRow, dequantise, spreadsFactors, type Factors, type Job } from './anti-quant-steps.ts';
import { TemporarySpace } from './space.ts';
import { QUANTISE_CALLS } from './table.ts';

const resolve = resolverOf(QUANTISE_CALLS);

/** The shapes of the offsets and the scales, where there is more than one for each channel. */
export type AntiQuantShapeInfo =
  { offsetHeight?: number; offsetWidth?: number; scaleHeight?: number; scaleWidth?: number } | readonly number[];

export interface AntiQuantModes {
  /** `src` is [n, k] with a scale for each row, and not [k, n] with one for each column. */
  isTranspose?: boolean;
}

function withTensors(
  call: Resolved<'AscendAntiQuant'>,
  job: Job,
  tensors: Factors<LocalTensor>,
  isTranspose: boolean,
): void {
  const { block, name } = call;
  const { space, k, n, from } = job;
  const shape = structOf(call.shapeInfo ?? [], `${name}'s shapeInfo`, [
    'offsetHeight',
    'offsetWidth',
    'scaleHeight',
    'scaleWidth',
  ]);
  const asked = checkInteger(
    (isTranspose ? shape.scaleWidth || shape.offsetWidth : shape.scaleHeight) || 1,
    `${name}'s count of groups`,
    1,
    k,
  );
  const heedsGroups = isTranspose ? !spreadsFactors(job, tensors.length) : tensors.length === 1;
  if (asked > 1 && !heedsGroups) {
    const uses = `${name} is given ${asked} groups of scales, and in this form it reads only the first ${n} scales, one for each channel`;
    block.core.report({ code: 'ignored-mode' }, () => `${uses}. Call it once for each group.`);
  }
  const groups = heedsGroups ? asked : 1;
  const width = isTranspose ? k : n;
  if (from.count > width && (width * widthOf(from.dtype)) % BLOCK_BYTES !== 0) {
    const message = `${name}'s rows must be whole 32-byte blocks, but they have ${width} ${from.dtype} elements. Pad them.`;
    block.core.report({ code: 'misaligned' }, () => message);
  }
  const factors = tensors.map((tensor, i) =>
    tensor.view(block, name, i < tensors.length - 1 ? 'offset' : 'scale', groups * n),
  );
  const size = Math.floor(k / groups);
  const sizes = tensors.map((tensor) => (block.profile.libraryInRegisters ? n : Math.max(n, tensor.GetSize())));
  space.run(() => {
    if (!isTranspose) return byColumn(job, factors, sizes, groups);
    if (!heedsGroups) return byRow(job, factors, sizes.at(-1)!);
    for (let i = 0; i < n * groups; i++) {
      const scalars = tensors.map((tensor) => tensor.GetValue(i));
      dequantise(job, Math.floor(i / groups) * k + (i % groups) * size, size, scalars);
    }
  });
}

export interface AscendAntiQuantCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    offset: LocalTensor,
    scale: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    k: number,
    shapeInfo?: AntiQuantShapeInfo,
    modes?: AntiQuantModes,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    offset: LocalTensor,
    scale: LocalTensor,
    k: number,
    shapeInfo?: AntiQuantShapeInfo,
    modes?: AntiQuantModes,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    offset: number,
    scale: number,
    sharedTmpBuffer: LocalTensor,
    k: number,
    shapeInfo?: AntiQuantShapeInfo,
    modes?: AntiQuantModes,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    offset: number,
    scale: number,
    k: number,
    shapeInfo?: AntiQuantShapeInfo,
    modes?: AntiQuantModes,
  ): void;
  (
    dst: LocalTensor,
    src: LocalTensor,
    scale: LocalTensor | number,
    sharedTmpBuffer: LocalTensor,
    k: number,
    shapeInfo?: AntiQuantShapeInfo,
    modes?: AntiQuantModes,
  ): void;
}

/**
 * dst = (src + offset) · scale, from all of the int8 or int4 `src`, which is [k, n]. A tensor has a value for each of the n
 * channels. For half it works in half, and for bfloat16 in float. Those are A2's steps, and are run on every chip.
 */
export const AscendAntiQuant: AscendAntiQuantCall = (...args: unknown[]) => {
  const call = resolve('AscendAntiQuant', args);
  const { block, name, dst, src, offset, scale, modes = {} } = call;
  const { isTranspose } = checkOptions(modes as AntiQuantModes, `${name}'s modes`, ['isTranspose']);
  const { profile } = block;
  if (src.element === 'int4' && (profile.libraryInRegisters || !INT4_CASTS[profile.family]?.['int4 to float16']))
    throw block.core.fault(
      'unsupported-type',
      `${name} takes int8 on ${profile.id}, not int4. Use atlas-a2 or atlas-a3.`,
    );
  const [count, k] = [src.GetSize(), checkInteger(call.k, `${name}'s k`, typeof scale === 'number' ? 0 : 1)];
  const [to, from] = [dst.view(block, name, 'dst', count), src.view(block, name, 'src', count, undefined, src.element)];
  checkApart(block, name, ['dst', to], [['src', from]]);
  const job = { block, name, space: new TemporarySpace(call, { dst: to, src: from }), to, from, k, n: count / k };
  const factors = offset === undefined ? [scale] : [offset, scale];
  if (typeof scale === 'number') return job.space.run(() => dequantise(job, 0, count, factors as number[]));
  if (count % k !== 0) {
    const fix = 'It works on all of src, so size that exactly, or call its SetSize.';
    throw block.core.fault(
      'invalid-value',
      `${name}'s src has ${count} elements, which is no multiple of k = ${k}. ${fix}`,
    );
  }
  withTensors(call, job, factors as LocalTensor[], checkFlag(isTranspose, `${name}'s isTranspose`));
};
