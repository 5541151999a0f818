// The library's Transpose. But for the plain matrix, its scenes take B batches of N heads, each of S rows by D columns.
import { widthOf, type View } from '../../../../machine/view.ts';
import { checkChoice, checkInteger } from '../../../../numeric/arguments.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import type { Resolved } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { inChunks } from '../../chunks.ts';
import { convert } from '../../vector.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import type { TransposeType } from './enums.ts';
import { at, axesOf, columnsOf, exactly, inTemporarySpace, matrixAt, paddedLength, type Matrix } from './steps.ts';
import { SIDE, transposeBack, transposeInto } from './tiles.ts';

/**
 * Stands for the vendor's tiling struct. `srcShape` is `[B, N, S, H/N]`, or `[H, W]` for TRANSPOSE_ND2ND_ONLY. By default
 * `stackBufferSize` is all the temporary space that there is.
 */
export type TransposeTiling = { srcShape: readonly number[]; stackBufferSize?: number };

/** What each scene does with the heads, and whether its result is NZ. The source always is. */
const SCENES = {
  TRANSPOSE_NZ2ND_0213: ['swap', false],
  TRANSPOSE_NZ2NZ_0213: ['swap', true],
  TRANSPOSE_NZ2NZ_012_WITH_N: ['split', true],
  TRANSPOSE_NZ2ND_012_WITH_N: ['split', false],
  TRANSPOSE_NZ2ND_012_WITHOUT_N: ['merge', false],
  TRANSPOSE_NZ2NZ_012_WITHOUT_N: ['merge', true],
  TRANSPOSE_ND2ND_ONLY: ['matrix', false],
} as const;

const FRACTAL = SIDE ** 2;

/** @internal */
export interface Scene {
  readonly does: (typeof SCENES)[keyof typeof SCENES][0];
  readonly toNz: boolean;
  readonly batches: number;
  readonly heads: number;
  /** Rounded up to whole fractals, but for the plain matrix. */
  readonly height: number;
  readonly length: number;
}

/** @internal */
export function sceneOf(name: string, type: unknown, srcShape: unknown): Scene {
  const [does, toNz] =
    SCENES[checkChoice(type, `${name}'s transposeType`, Object.keys(SCENES) as (keyof typeof SCENES)[])];
  const what = `${name}'s srcShape`;
  if (does === 'matrix') {
    const [height, length] = axesOf(srcShape, what, '[H, W]', [2]);
    return { does, toNz, batches: 1, heads: 1, height, length };
  }
  const [batches, heads, height, length] = axesOf(srcShape, what, '[B, N, S, H/N]', [4]);
  return { does, toNz, batches, heads, height: roundUp(height, SIDE), length };
}

/** Each column of fractals is transposed into `space`, `chunk` rows at a time, and from there to its new place. */
function swapAxes(block: Block, dst: View, src: View, scene: Scene, space: View, chunk: number): void {
  const { batches, heads, height, toNz } = scene;
  const length = roundUp(scene.length, SIDE);
  const pitch = heads * length;
  for (let head = 0; head < batches * heads; head++) {
    for (let column = 0; column < length; column += SIDE) {
      const place = toNz ? column * heads + (head % heads) * SIDE : (head % heads) * length + column;
      inChunks(height, chunk, (row, count) => {
        const work = matrixAt(space, 0, SIDE, count, chunk);
        transposeInto(block, work, matrixAt(src, (head * length + column) * height + row * SIDE, count, SIDE), true);
        const first = (Math.floor(head / heads) * height + row) * pitch + place;
        transposeBack(block, matrixAt(dst, first, count, SIDE, pitch), work, true);
      });
    }
  }
}

/** A tensor of `heads` matrices to a batch, each of `length` columns that are padded to whole fractals. */
interface Headed {
  readonly heads: number;
  readonly length: number;
  readonly isNz: boolean;
}

function sidesOf({ does, toNz, heads, length }: Scene): [dst: Headed, src: Headed] {
  const [apart, merged] = [
    { heads, length },
    { heads: 1, length: heads * length },
  ];
  return [
    { ...(does === 'merge' ? merged : apart), isNz: toNz },
    { ...(does === 'split' ? merged : apart), isNz: true },
  ];
}

/** The fractals of 16 rows of one batch, from left to right. The length of each is its columns that hold data. */
function fractalsOf(view: View, { heads, length, isNz }: Headed, height: number, batch: number, row: number): Matrix[] {
  const [padded, across] = [roundUp(length, SIDE), Math.ceil(length / SIDE)];
  return Array.from({ length: heads * across }, (_, i) => {
    const [head, column] = [batch * heads + Math.floor(i / across), (i % across) * SIDE];
    const first = head * height * padded + (isNz ? column * height + row * SIDE : row * padded + column);
    return matrixAt(view, first, SIDE, Math.min(SIDE, length - column), isNz ? SIDE : padded);
  });
}

/** Fractals are transposed, so that their columns can be copied into other fractals, which are transposed back. */
function regroup(
  block: Block,
  name: string,
  targets: readonly Matrix[],
  sources: readonly Matrix[],
  space: View,
): void {
  const [read, gathered] = [0, FRACTAL].map((first) => matrixAt(space, first, SIDE, SIDE));
  let [next, filled] = [0, 0];
  for (const source of sources) {
    transposeInto(block, read, { ...source, length: SIDE }, true);
    for (let taken = 0, count; taken < source.length; taken += count) {
      const target = targets[next];
      count = Math.min(source.length - taken, target.length - filled);
      convert(block, at(gathered.first, filled * SIDE, count * SIDE), at(read.first, taken * SIDE, count * SIDE));
      filled += count;
      if (filled < target.length) continue;
      transposeBack(block, { ...target, length: SIDE }, gathered, true);
      if (filled < SIDE) discard(block, name, columnsOf(target, filled, SIDE - filled));
      [next, filled] = [next + 1, 0];
    }
  }
}

/** @internal */
export function transposeScene(call: Resolved<'ConfusionTranspose'>): void {
  const { block, name } = call;
  const { srcShape, stackBufferSize } = structOf(call.tiling, `${name}'s tiling`, ['srcShape', 'stackBufferSize']);
  const scene = sceneOf(name, call.transposeType, srcShape);
  const { does, batches, height, length } = scene;
  const width = widthOf(call.src.dtype);
  if (does === 'matrix' && (height % SIDE !== 0 || paddedLength(length, width) !== length)) {
    const message = `${name} is given ${height} × ${length}, and TRANSPOSE_ND2ND_ONLY takes multiples of 16. Pad the matrix.`;
    throw block.core.fault('invalid-value', message);
  }
  const sides = sidesOf(scene);
  const [dst, src] = (['dst', 'src'] as const).map((role, i) => {
    const columns = does === 'matrix' ? length : sides[i].heads * roundUp(sides[i].length, SIDE);
    return call[role].view(block, name, role, batches * height * columns);
  });
  checkApart(block, name, ['dst', dst], [['src', src]]);

  const { minValue, maxValue } = sizesOf(scene, width);
  const usable = (bytes: number): number => Math.max(minValue, Math.min(maxValue, bytes - (bytes % (FRACTAL * width))));
  const planned =
    stackBufferSize === undefined ? undefined : checkInteger(stackBufferSize, `${name}'s stackBufferSize`, minValue);
  const barriers = { hasFirstBarrier: does !== 'matrix', lacksLastBarrier: true };
  inTemporarySpace(call, { bytes: usable(planned ?? 0), operands: { dst, src }, ...barriers }, (space) => {
    const [work, used] = [{ ...space, dtype: src.dtype }, usable(planned ?? space.count)];
    if (does === 'matrix') transposeInto(block, { first: dst, pitch: height }, matrixAt(src, 0, height, length), false);
    else if (does === 'swap') swapAxes(block, dst, src, scene, work, used / width / SIDE);
    else {
      for (let row = 0; row < batches * height; row += SIDE) {
        const [targets, sources] = [dst, src].map((view, i) =>
          fractalsOf(view, sides[i], height, Math.floor(row / height), row % height),
        );
        regroup(block, name, targets, sources, work);
      }
    }
    return used;
  });
}

function sizesOf({ does, height }: Scene, width: number): TmpSizes {
  if (does === 'swap') return { maxValue: height * SIDE * width, minValue: FRACTAL * width };
  return exactly(does === 'matrix' ? 0 : 2 * FRACTAL * width);
}

/** The vendor's sizes of `sharedTmpBuffer` for the library's Transpose. */
export function GetTransposeMaxMinTmpSize(
  srcShape: readonly number[],
  typeSize: number,
  transposeType: TransposeType,
): TmpSizes {
  const name = 'GetTransposeMaxMinTmpSize';
  return sizesOf(sceneOf(name, transposeType, srcShape), checkChoice(typeSize, `${name}'s typeSize`, [2, 4]));
}
