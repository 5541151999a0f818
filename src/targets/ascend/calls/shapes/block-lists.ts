// TransDataTo5HD as a kernel calls it: with two lists of 16 blocks.
import { NO_SITE } from '../../../../machine/site.ts';
import { readValues, type View } from '../../../../machine/view.ts';
import { checkInteger } from '../../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../../numeric/dtype.ts';
import { checkFlag } from '../../ascendc/library.ts';
import { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { checkField, structOf, UINT16_MAX, UINT8_MAX } from '../../ascendc/parameters.ts';
import { checkSupport } from '../../ascendc/table/chip-support.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { at } from './steps.ts';
import { SHAPES_CALLS } from './table.ts';
import { issueTiles, SIDE, viewOfTiles, type Tiles } from './tiles.ts';

const resolve = resolverOf(SHAPES_CALLS);

/** Strides are in 32-byte blocks. The halves count only for 8-bit types. By default there is one repeat, and no stride. */
export type TransDataTo5HDParams =
  | { dstHighHalf?: boolean; srcHighHalf?: boolean; repeatTimes?: number; dstRepStride?: number; srcRepStride?: number }
  | readonly (boolean | number)[];

const FIELDS = ['dstHighHalf', 'srcHighHalf', 'repeatTimes', 'dstRepStride', 'srcRepStride'] as const;

/** @internal The tensor that an address stands for, where that is not a plain byte of UB. */
export type TensorAt = (block: Block, address: number, dtype: DType) => LocalTensor | undefined;

function inWholeUb(block: Block, address: number, dtype: DType): LocalTensor {
  const region = {
    block,
    space: 'UB',
    start: 0,
    end: block.ubBytes,
    sizedBy: 'the whole of UB',
    site: NO_SITE,
  } as const;
  return new LocalTensor(dtype, region, checkInteger(address, "An address in TransDataTo5HD's list"));
}

const placesOf = ({ rows, step }: Tiles): string => String([step, ...rows.map(({ address }) => address).sort()]);

/** @internal */
export function transposeLists(args: readonly unknown[], tensorAt?: TensorAt): void {
  const call = resolve('TransDataTo5HD', args);
  const { block, name } = call;
  const params = structOf(call.params, `${name}'s params`, FIELDS);
  const repeats = checkField(block, params.repeatTimes ?? 1, `${name}'s repeatTimes`, UINT8_MAX);
  if (!block.runs('vector', name) || repeats === 0) return;

  const addressLists: View[] = [];
  const [to, from] = (['dstList', 'srcList'] as const).map((role) => {
    const list = call[role];
    if (LocalTensor.is(list)) addressLists.push(list.view(block, name, role, SIDE));
    const items = LocalTensor.is(list) ? [...readValues(addressLists.at(-1)!)] : list;
    if (items.length !== SIDE)
      throw new RangeError(`${name}'s ${role} must have 16 entries, but it has ${items.length}.`);
    return items.map((item) =>
      LocalTensor.is(item) ? item : (tensorAt?.(block, item, call.dtype!) ?? inWholeUb(block, item, call.dtype!)),
    );
  });
  const { dtype } = from[0];
  const other = [...to, ...from].find((tensor) => tensor.dtype !== dtype);
  if (other)
    throw block.core.fault('type-mismatch', `${name} needs one type, but its lists hold ${dtype} and ${other.dtype}.`);
  checkSupport(block, name, SHAPES_CALLS.TransDataTo5HD, dtype);

  const perBlock = BLOCK_BYTES / BYTES[dtype];
  const length = Math.min(SIDE, perBlock);
  const tilesIn = (tensors: readonly LocalTensor[], side: 'dst' | 'src'): Tiles => {
    const step =
      perBlock * checkField(block, params[`${side}RepStride`] ?? 0, `${name}'s ${side}RepStride`, UINT16_MAX);
    const isHigh = checkFlag(params[`${side}HighHalf`], `${name}'s ${side}HighHalf`);
    // A single repeat starts one stride on.
    const first = (repeats === 1 ? step : 0) + (isHigh ? perBlock - length : 0);
    const reach = first + (repeats - 1) * step + length;
    return {
      rows: tensors.map((tensor, i) => at(tensor.view(block, name, `${side}List[${i}]`, reach), first, 0)),
      step,
    };
  };
  const tiles = [tilesIn(to, 'dst'), tilesIn(from, 'src')];
  const [dst, src] = tiles.map((each) => viewOfTiles(each, length, repeats));
  if (placesOf(tiles[0]) !== placesOf(tiles[1])) checkApart(block, name, ['dstList', dst], [['srcList', src]]);
  issueTiles(block, name, dst, [src, ...addressLists], SIDE);
}

/**
 * Each repeat reads the 16 blocks of `srcList` as rows, and writes their columns to the 16 blocks of `dstList`. A column
 * of 32-bit elements takes two blocks, and of 8-bit elements half of one. With `repeatTimes` of 1 the strides are added
 * at once, so give 0 for them.
 */
export function TransDataTo5HD(
  dstList: readonly LocalTensor[],
  srcList: readonly LocalTensor[],
  params: TransDataTo5HDParams,
): void;
/** The same with addresses from GetPhyAddr, which are checked only against the end of UB. */
export function TransDataTo5HD(
  dtype: DType,
  dstList: readonly number[],
  srcList: readonly number[],
  params: TransDataTo5HDParams,
): void;
/** The same with the addresses in two tensors of uint64. */
export function TransDataTo5HD(
  dtype: DType,
  dstList: LocalTensor,
  srcList: LocalTensor,
  params: TransDataTo5HDParams,
): void;
export function TransDataTo5HD(...args: unknown[]): void {
  transposeLists(args);
}
