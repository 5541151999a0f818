// LoadData's image-to-column form. Matrix products use it too, to cut a tile out of L1 with one call.
import { grid, viewOf, widthOf, type Layout, type View } from '../../../machine/view.ts';
import { checkOptions } from '../../../numeric/arguments.ts';
import { CODECS } from '../../../numeric/codec.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { UINT16_MAX, UINT8_MAX } from '../ascendc/parameters.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { notModelled } from '../support.ts';
import { traitsOf } from './chip.ts';
import { Columns } from './columns.ts';
import { issueInside } from './cost.ts';
import { flag, INNER, OFF, structOfFields, upTo, VALUE, WORD } from './fields.ts';
import { noteLoad } from './lineage.ts';
import type { Load } from './load-2d.ts';
import { FRACTAL_BYTES, operand } from './operands.ts';
import { FILLED, rearrangingRow, type Arrangement } from './rearrange.ts';
import { featureMapOf } from './settings.ts';
import { stateOf, type FeatureMap } from './state.ts';
import type { IsResetLoad3dConfig } from './structs.ts';

const LAST_FLAGS = { filterSizeW: flag(), filterSizeH: flag(), fMatrixCtrl: flag() };
const PARAMS = structOfFields({
  padList: INNER,
  l1H: upTo(32767),
  l1W: upTo(32767),
  channelSize: upTo(UINT16_MAX),
  kExtension: upTo(UINT16_MAX),
  mExtension: upTo(UINT16_MAX),
  kStartPt: upTo(UINT16_MAX),
  mStartPt: upTo(32767),
  strideW: upTo(63, 1),
  strideH: upTo(63, 1),
  filterW: upTo(UINT8_MAX, 1),
  filterH: upTo(UINT8_MAX, 1),
  dilationFilterW: upTo(UINT8_MAX, 1),
  dilationFilterH: upTo(UINT8_MAX, 1),
  enTranspose: flag(),
  enSmallK: OFF,
  padValue: VALUE,
  ...LAST_FLAGS,
});
const PACKED = structOfFields({
  channelSize: upTo(UINT16_MAX),
  enTranspose: flag(),
  enSmallK: OFF,
  ...LAST_FLAGS,
  extConfig: WORD,
  filterConfig: { ...WORD, initial: 0x010101010101n },
});
type Params = ReturnType<typeof PARAMS>;
type LocalLoad = Load & { readonly src: LocalTensor };

/** The rows or the columns that a load takes: `times` runs, which land one after another. */
class Cut {
  /** Without the last run's padding. */
  readonly count: number;
  readonly first: number;
  readonly last: number;
  readonly #length: number;
  readonly #pitch: number;
  readonly #stride: number;

  constructor(first: number, length: number, limit: number, unit: number, times: number, stride: number) {
    [this.first, this.#length, this.#pitch, this.#stride] = [first, length, roundUp(length, unit), stride];
    this.count = (times - 1) * this.#pitch + length;
    this.last = Math.min(limit, first + (times - 1) * stride + length) - 1;
  }

  /** The matrix's row or column that lands here, or FILLED. */
  at(index: number): number {
    const within = index % this.#pitch;
    const taken = this.first + Math.floor(index / this.#pitch) * this.#stride + within;
    return index < this.count && within < this.#length && taken <= this.last ? taken : FILLED;
  }
}

function check({ block, name, dst }: Load, { channelSize, kStartPt }: Params, transposes: boolean): void {
  const { core, profile } = block;
  const group = BLOCK_BYTES / widthOf(dst.element);
  if (transposes && group > (traitsOf(profile).hasNewerForms ? 32 : 16)) {
    const what =
      dst.space === 'L0B' ? 'A load of L0B with LoadData3DParamsV2 transposes, and it' : `${name}'s enTranspose`;
    throw core.fault(
      'unsupported-type',
      `${what} does not take ${dst.element} on ${profile.id}. Use LoadDataWithTranspose.`,
    );
  }
  if (channelSize % group !== 0) {
    const message = notModelled(`${name} with a channelSize (${channelSize}) that is no multiple of ${group}`);
    throw core.fault('not-modelled', `${message} For a matrix, round its columns up.`);
  }
  if (kStartPt % group !== 0) {
    throw core.fault(
      'invalid-value',
      `${name}'s kStartPt is ${kStartPt}. For ${dst.element} it must be a multiple of ${group}.`,
    );
  }
}

/** The part of L1 that is read, and the element of it that holds one channel of one pixel. */
interface Source {
  readonly view: View;
  readonly wraps: boolean;
  elementOf(strip: number, pixel: number, channel: number): number;
}

function sourceOf(
  { block, name, src }: LocalLoad,
  { l1H, l1W }: FeatureMap,
  matrix: Columns,
  rows: Cut,
  columns: Cut,
): Source {
  const width = widthOf(src.element);
  const group = BLOCK_BYTES / width;
  const isEmpty = rows.last < rows.first || columns.last < columns.first;
  const [start, end] = isEmpty ? [0, 0] : matrix.pixelsOf(rows.first, rows.last);
  const [first, last] = [matrix.stripOf(columns.first), matrix.stripOf(columns.last)];
  const pixels = l1H * l1W;
  const { boundary } = stateOf(block);
  const base = src.GetPhyAddr();
  if (boundary && base + (last * pixels + end) * BLOCK_BYTES > boundary) {
    if (base >= boundary) {
      const message = `${name}'s src starts at L1 byte ${base}, past the ${boundary} of SetLoadDataBoundary. Set that to 0 first.`;
      throw block.core.fault('out-of-bounds', message);
    }
    return {
      view: viewOf(block.memory('L1'), 0, src.element, boundary / width),
      wraps: true,
      elementOf: (strip, pixel, channel) =>
        ((base + (strip * pixels + pixel) * BLOCK_BYTES) % boundary) / width + channel,
    };
  }
  const [strips, length] = [last - first + 1, (end - start) * group];
  const from = src.offset((first * pixels + start) * group);
  return {
    view: operand(
      block,
      name,
      'src',
      from,
      length && strips * length,
      grid(length, [strips, pixels * BLOCK_BYTES]),
      src.element,
    ),
    wraps: false,
    elementOf: (strip, pixel, channel) => (strip - first) * length + (pixel - start) * group + channel,
  };
}

/** The target as a matrix of fractals, and whether they are numbered along its rows. */
interface Target {
  readonly high: number;
  readonly wide: number;
  readonly isZz: boolean;
  readonly layout: Layout | undefined;
}

function targetOf(
  { block, name, dst }: Load,
  rows: number,
  columns: number,
  transposes: boolean,
  ownStride?: number,
): Target {
  const { leftLayout, hasNewerForms } = traitsOf(block.profile);
  const group = BLOCK_BYTES / widthOf(dst.element);
  const isZz = dst.space === 'L0A' && leftLayout === 'ZZ';
  const high = Math.ceil(rows / 16);
  const wide = Math.ceil((isZz && transposes ? roundUp(columns, 16) : columns) / group);
  if (!hasNewerForms) return { high, wide, isZz, layout: undefined };
  const stride = ownStride ?? stateOf(block).repeat?.dstStride;
  if (!stride && wide > 1) {
    const message = `${name} needs a dstStride on ${block.profile.id}. Call SetLoadDataRepeatWithStride first, with a dstStride of ${high}.`;
    throw block.core.fault('invalid-value', message);
  }
  return { high, wide, isZz, layout: grid(high * 16 * group, [wide, stride! * FRACTAL_BYTES]) };
}

/** The register holds bits, so a value that was set as another type is read as this one. */
function fillerOf({ block, dst }: Load): number {
  const { value = 0, dtype = dst.dtype } = stateOf(block).padding ?? {};
  const cell = new DataView(new ArrayBuffer(8));
  CODECS[dtype].set(cell, 0, value);
  return CODECS[dst.dtype].get(cell, 0);
}

/** `ownStride` takes the place of the 950's register for the target's stride. */
function loadColumns(load: LocalLoad, params: Params, ownStride?: number): void {
  const { block, name, dst } = load;
  const { featureMaps, repeat, boundary = 0 } = stateOf(block);
  const image = featureMaps[Number(params.fMatrixCtrl)];
  if (!image) {
    const mode = params.fMatrixCtrl ? 'FMATRIX_RIGHT' : 'FMATRIX_LEFT';
    throw block.core.fault('invalid-value', `${name} takes its image from SetFmatrix. Call that first, with ${mode}.`);
  }
  const { channelSize, mExtension, kExtension } = params;
  const filterW = params.filterW + (params.filterSizeW ? 256 : 0);
  const filterH = params.filterH + (params.filterSizeH ? 256 : 0);
  const { repeatTime = 1, repeatStride = 0, repeatMode = 0 } = repeat ?? {};
  if (image.l1H * image.l1W * channelSize * mExtension * kExtension * filterW * filterH * repeatTime === 0) return;
  const transposes = dst.space === 'L0B' || params.enTranspose;
  check(load, params, transposes);

  const group = BLOCK_BYTES / widthOf(dst.element);
  const matrix = new Columns(image, { ...params, filterW, filterH }, channelSize, group);
  const [down, across] = repeatMode === 0 ? [repeatTime, 1] : [1, repeatTime];
  const rows = new Cut(params.mStartPt, mExtension, matrix.rows, 16, down, 16 * repeatStride);
  const columns = new Cut(params.kStartPt, kExtension, matrix.columns, group, across, group * repeatStride);
  const source = sourceOf(load, image, matrix, rows, columns);
  const [outer, inner] = transposes ? [columns, rows] : [rows, columns];
  const { high, wide, isZz, layout } = targetOf(load, outer.count, inner.count, transposes, ownStride);
  const target = operand(block, name, 'dst', dst, high * wide * 16 * group, layout, dst.element);

  const arrangement: Arrangement = {
    key: ['image', params, image, repeat, group, isZz, transposes, source.wraps && [boundary, load.src.GetPhyAddr()]],
    sourceOf(index) {
      const fractal = Math.floor(index / (16 * group));
      const i = 16 * (isZz ? Math.floor(fractal / wide) : fractal % high) + (Math.floor(index / group) % 16);
      const p = group * (isZz ? fractal % wide : Math.floor(fractal / high)) + (index % group);
      const [row, column] = transposes ? [rows.at(p), columns.at(i)] : [rows.at(i), columns.at(p)];
      const pixel = row === FILLED || column === FILLED ? FILLED : matrix.pixelOf(row, column);
      return pixel === FILLED ? FILLED : source.elementOf(matrix.stripOf(column), pixel, column % group);
    },
  };
  const row = rearrangingRow(name, block.core.route('L1', dst.space, name), arrangement, fillerOf(load));
  issueInside(block, row, { dst: target, sources: [source.view] }, dst.space);
  const isTile = matrix.isPlain && !source.wraps && repeatTime === 1;
  noteLoad(block, name, target, isTile ? source.view : undefined, arrangement);
}

/** With LoadData3DParamsV2, which also sets the registers unless `config` says otherwise. */
export function loadImage(load: LocalLoad, given: object, config: IsResetLoad3dConfig = {}): void {
  const { block, name } = load;
  const params = PARAMS(block, name, given);
  const { isSetFMatrix = true, isSetPadding = true } = checkOptions(config, `${name}'s config`, [
    'isSetFMatrix',
    'isSetPadding',
  ]);
  const state = stateOf(block);
  if (isSetFMatrix) state.featureMaps[0] = featureMapOf(block, name, params.l1H, params.l1W, params.padList);
  if (isSetPadding) state.padding = { value: params.padValue };
  // The vendor's LoadData works the stride out from enTranspose, for L0B too. LoadDataWithStride leaves it to the caller.
  const rows = params.enTranspose ? params.kExtension : params.mExtension;
  loadColumns(load, params, name === 'LoadData' ? Math.ceil(rows / 16) : undefined);
}

/** With LoadData3DParamsV2Pro. */
export function loadPackedImage(load: LocalLoad, given: object): void {
  const { extConfig, filterConfig, ...rest } = PACKED(load.block, load.name, given);
  const unpacked = (word: bigint, bits: number, names: string): Record<string, number> =>
    Object.fromEntries(
      names.split(' ').map((name, i) => [name, Number(BigInt.asUintN(bits, word >> BigInt(i * bits)))]),
    );
  const extent = unpacked(extConfig, 16, 'kExtension mExtension kStartPt mStartPt');
  const filter = unpacked(filterConfig, 8, 'strideW strideH filterW filterH dilationFilterW dilationFilterH');
  loadColumns(load, PARAMS(load.block, load.name, { ...rest, ...extent, ...filter }));
}
