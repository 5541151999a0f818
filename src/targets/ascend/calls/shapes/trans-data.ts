// TransData: between NCDHW and the cube's two formats for volumes, by the steps of A2's library.
import type { View } from '../../../../machine/view.ts';
import { checkOptions, describe } from '../../../../numeric/arguments.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { sizeOf } from '../../../../numeric/shape.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { duplicate } from '../../vector.ts';
import type { TmpSizes } from '../tmp-sizes.ts';
import type { DataFormat } from './enums.ts';
import { at, axesOf, columnsOf, exactly, inTemporarySpace, matrixAt, move, type Matrix } from './steps.ts';
import { SHAPES_CALLS } from './table.ts';
import { evenTiles, flip, SIDE, tilesOf, type Tiles } from './tiles.ts';

const resolve = resolverOf(SHAPES_CALLS);

/** One of the two is NCDHW. */
export interface TransDataConfig {
  srcFormat: DataFormat;
  dstFormat: DataFormat;
}

/** The shapes: `[N, C, D, H, W]`, `[N, D, C1, H, W, 16]` or `[D, C1, H, W, N1, 16, 16]`. */
export type TransDataParams = { srcLayout: readonly number[]; dstLayout: readonly number[] };

interface Volume {
  readonly n: number;
  readonly c: number;
  readonly d: number;
  /** H × W. */
  readonly plane: number;
  /** The same, padded to whole blocks, as NCDHW has it in UB. */
  readonly pitch: number;
  /** The elements of one channel in NCDHW. */
  readonly channel: number;
  readonly c1: number;
  /** N, rounded up to whole fractals. */
  readonly wideN: number;
}

interface Conversion {
  /** Its temporary space, in elements. */
  elements(volume: Volume): number;
  run(block: Block, dst: View, src: View, space: View, volume: Volume): void;
}

const FRACTAL = SIDE ** 2;

const copy = (block: Block, dst: Matrix, src: Matrix): void => move(block, 'DataCopy', columnsOf(dst), columnsOf(src));

/** Rows `first` to `first + 15` of `height` rows, with `zeros` in place of those past the last. */
const paddedRows = (view: View, first: number, height: number, pitch: number, zeros: View): Tiles =>
  tilesOf(SIDE, (row) => (first + row < height ? at(view, (first + row) * pitch, 0) : zeros), SIDE);

/** The same without those past the last. */
const realRows = (view: View, first: number, height: number, pitch: number): Tiles =>
  evenTiles(view, first * pitch, Math.min(SIDE, height - first), pitch, SIDE);

/** Fractals that follow each other. */
const fractals = (view: View, first: number): Tiles => evenTiles(view, first, SIDE, SIDE, FRACTAL);

/** One image in NDC1HWC0, and the same with C1 first and padded planes: the planes of one group of channels in each. */
function planesOf(image: View, work: View, { d, plane, pitch, channel, c1 }: Volume, group: number): [Matrix, Matrix] {
  return [
    matrixAt(image, group * plane * SIDE, d, plane * SIDE, c1 * plane * SIDE),
    matrixAt(work, group * channel * SIDE, d, plane * SIDE, pitch * SIDE),
  ];
}

const TO_BLOCKED: Conversion = {
  elements: ({ channel, c1 }) => channel + c1 * SIDE * channel,
  run(block, dst, src, space, volume) {
    const { n, c, channel, c1 } = volume;
    const [zeros, work] = [at(space, 0, channel), at(space, channel, 0)];
    duplicate(block, zeros, 0);
    for (let image = 0; image < n; image++) {
      const [to, from] = [dst, src].map((view) => at(view, (image * view.count) / n, 0));
      for (let first = 0; first < c; first += SIDE)
        flip(block, fractals(work, first * channel), paddedRows(from, first, c, channel, zeros), channel / SIDE);
      for (let group = 0; group < c1; group++) copy(block, ...planesOf(to, work, volume, group));
    }
  },
};

const FROM_BLOCKED: Conversion = {
  elements: ({ channel, c1 }) => FRACTAL + c1 * SIDE * channel,
  run(block, dst, src, space, { n, c, d, plane, pitch, channel, c1 }) {
    const work = at(space, FRACTAL, c1 * SIDE * channel);
    // What it held before ends up as the padding of dst.
    discard(block, 'TransData', work);
    for (let image = 0; image < n; image++) {
      for (let depth = 0; depth < d; depth++) {
        const from = matrixAt(src, (image * d + depth) * c1 * plane * SIDE, c1, plane * SIDE);
        copy(block, matrixAt(work, depth * pitch * SIDE, c1, plane * SIDE, channel * SIDE), from);
      }
      for (let first = 0; first < c; first += SIDE)
        flip(
          block,
          realRows(at(dst, image * c * channel, 0), first, c, channel),
          fractals(work, first * channel),
          channel / SIDE,
        );
    }
  },
};

const zerosFor = ({ c, d, plane, channel, wideN }: Volume): number => Math.max(c * channel, d * plane * wideN);
const paddedSize = ({ channel, c1, wideN }: Volume): number => wideN * c1 * SIDE * channel;

const TO_FRACTALS: Conversion = {
  elements: (volume) => zerosFor(volume) + paddedSize(volume),
  run(block, dst, src, space, volume) {
    const { n, c, d, plane, pitch, channel, c1, wideN } = volume;
    const [zeros, work] = [at(space, 0, zerosFor(volume)), at(space, zerosFor(volume), 0)];
    duplicate(block, zeros, 0);
    // N goes last, and the planes lose their padding.
    for (let first = 0; first < n; first += SIDE) {
      const to = evenTiles(pitch > plane ? work : dst, first, SIDE, wideN, SIDE * wideN);
      flip(block, to, paddedRows(src, first, n, c * channel, zeros), (c * channel) / SIDE);
    }
    if (pitch > plane)
      copy(block, matrixAt(dst, 0, c * d, plane * wideN), matrixAt(work, 0, c * d, plane * wideN, pitch * wideN));
    // Then 16 channels go last, and D goes first.
    const [row, slab] = [d * plane * wideN, SIDE * plane * wideN];
    for (let first = 0; first < c; first += SIDE)
      flip(block, fractals(work, first * row), paddedRows(dst, first, c, row, zeros), row / SIDE);
    for (let group = 0; group < c1; group++)
      copy(block, matrixAt(dst, group * slab, d, slab, c1 * slab), matrixAt(work, group * d * slab, d, slab));
  },
};

/** With whole fractals, dst is as large as the padded data, and serves as one of the two buffers. */
const isWhole = ({ n, c }: Volume): boolean => n % SIDE === 0 && c % SIDE === 0;

const FROM_FRACTALS: Conversion = {
  elements: (volume) => (isWhole(volume) ? 1 : 2) * paddedSize(volume),
  run(block, dst, src, space, volume) {
    const { n, c, d, plane, pitch, channel, c1, wideN } = volume;
    const size = paddedSize(volume);
    const [padded, byChannel] = isWhole(volume) ? [dst, space] : [at(space, 0, size), at(space, size, size)];
    const [row, slab] = [channel * wideN, SIDE * plane * wideN];
    duplicate(block, padded, 0);
    for (let depth = 0; depth < d; depth++)
      copy(
        block,
        matrixAt(padded, depth * pitch * wideN * SIDE, c1, slab, row * SIDE),
        matrixAt(src, depth * c1 * slab, c1, slab),
      );
    for (let first = 0; first < c; first += SIDE)
      flip(block, evenTiles(byChannel, first * row, SIDE, row, SIDE), fractals(padded, first * row), row / SIDE);
    for (let first = 0; first < n; first += SIDE)
      flip(
        block,
        realRows(dst, first, n, c * channel),
        evenTiles(byChannel, first, SIDE, wideN, SIDE * wideN),
        (c * channel) / SIDE,
      );
  },
};

const CONVERSIONS: Partial<Record<string, Conversion>> = {
  'NCDHW to NDC1HWC0': TO_BLOCKED,
  'NDC1HWC0 to NCDHW': FROM_BLOCKED,
  'NCDHW to FRACTAL_Z_3D': TO_FRACTALS,
  'FRACTAL_Z_3D to NCDHW': FROM_FRACTALS,
};

function planOf(
  name: string,
  config: object,
  srcShape: unknown,
  dstShape: unknown,
): { conversion: Conversion; volume: Volume; counts: number[] } {
  const { srcFormat, dstFormat } = checkOptions<Partial<TransDataConfig>>(config, `${name}'s config`, [
    'srcFormat',
    'dstFormat',
  ]);
  const conversion = CONVERSIONS[`${srcFormat} to ${dstFormat}`];
  if (!conversion) {
    throw new RangeError(
      `${name} cannot go from ${srcFormat} to ${dstFormat}. It goes between NCDHW and NDC1HWC0 or FRACTAL_Z_3D.`,
    );
  }
  const [plain, other, format] =
    srcFormat === 'NCDHW' ? [srcShape, dstShape, dstFormat] : [dstShape, srcShape, srcFormat];
  const [n, c, d, h, w] = axesOf(plain, `${name}'s shape in NCDHW`, '[N, C, D, H, W]', [5]);
  const [c1, wideN, pitch] = [Math.ceil(c / SIDE), roundUp(n, SIDE), roundUp(h * w, SIDE)];
  const blocked = format === 'NDC1HWC0' ? [n, d, c1, h, w, SIDE] : [d, c1, h, w, wideN / SIDE, SIDE, SIDE];
  if (String(other) !== String(blocked))
    throw new RangeError(`${name}'s shape in ${format} must be ${describe(blocked)}, but it is ${describe(other)}.`);
  const counts = [dstFormat, srcFormat].map((each) => (each === 'NCDHW' ? n * c * d * pitch : sizeOf(blocked)));
  return { conversion, volume: { n, c, d, plane: h * w, pitch, channel: d * pitch, c1, wideN }, counts };
}

/** As the plain form, working in `sharedTmpBuffer` (uint8). */
export function TransData(
  dst: LocalTensor,
  src: LocalTensor,
  sharedTmpBuffer: LocalTensor,
  params: TransDataParams,
  modes: TransDataConfig,
): void;
/**
 * Converts 16-bit data between NCDHW, in which each H × W plane is padded to 32 bytes, and NDC1HWC0 or FRACTAL_Z_3D, in
 * which zeros fill the last fractals. A2's steps run on every chip.
 */
export function TransData(dst: LocalTensor, src: LocalTensor, params: TransDataParams, modes: TransDataConfig): void;
export function TransData(...args: unknown[]): void {
  const call = resolve('TransData', args);
  const { block, name } = call;
  if (!block.runs('vector', name)) return;
  const { srcLayout, dstLayout } = structOf(call.params, `${name}'s params`, ['srcLayout', 'dstLayout']);
  const { conversion, volume, counts } = planOf(name, call.modes, srcLayout, dstLayout);
  const [dst, src] = (['dst', 'src'] as const).map((role, i) => call[role].view(block, name, role, counts[i]));
  checkApart(block, name, ['dst', dst], [['src', src]]);
  inTemporarySpace(call, { bytes: 2 * conversion.elements(volume), operands: { dst, src } }, (space) =>
    conversion.run(block, dst, src, { ...space, dtype: src.dtype }, volume),
  );
}

/** The bytes of `sharedTmpBuffer` that TransData needs. It takes neither the vendor's platform nor a type. */
export function GetTransDataMaxMinTmpSize(
  srcShape: readonly number[],
  dstShape: readonly number[],
  config: TransDataConfig,
): TmpSizes {
  const { conversion, volume } = planOf('GetTransDataMaxMinTmpSize', config, srcShape, dstShape);
  return exactly(2 * conversion.elements(volume));
}
