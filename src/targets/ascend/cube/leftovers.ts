// Sees an operand that is only partly new: a short tile has gone into a buffer, and the rest still holds the tile before.
import { onLine } from '../../../machine/site.ts';
import { bytesOf, viewOf, widthOf } from '../../../machine/view.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { addressIn, elementName, sizeText, someCorner, type Factor } from './factor.ts';
import { type Loaded, type Slot, type Tile } from './lineage.ts';

/** The loads and the copies that an operand has leftovers of, each with the newer one that took its place. */
export interface Leftovers {
  readonly loads: ReadonlyMap<Loaded, Loaded>;
  readonly tiles: ReadonlyMap<Tile, Tile>;
}

/** Those that an Mmad had used when a newer load overwrote what the same call had put beside them. */
function leftoverLoads(slots: readonly Slot[], loads: ReadonlySet<Loaded>): Map<Loaded, Loaded> {
  const found = new Map<Loaded, Loaded>();
  let newest = 0;
  for (const { writtenAt } of loads) newest = Math.max(newest, writtenAt);
  for (const old of loads) {
    if (old.firstReadAt > newest || old.tiles.length === 0) continue;
    const newer = slots.find(
      ({ load, replaced }) =>
        old.firstReadAt < load.writtenAt && replaced?.site === old.site && replaced.lastReadAt > old.writtenAt,
    );
    if (newer) found.set(old, newer.load);
  }
  return found;
}

const holds = (tile: Tile, address: number): boolean =>
  tile.start <= address && address < tile.end && !!tile.placeOf?.(address);

/** Those that had been loaded when another of them overwrote a part. */
function leftoverTiles(tiles: ReadonlySet<Tile>): Map<Tile, Tile> {
  const found = new Map<Tile, Tile>();
  for (const old of tiles) {
    for (const newer of tiles) {
      if (old.firstReadAt > newer.writtenAt || !old.placeOf || !newer.placeOf) continue;
      if (holds(old, newer.start) || holds(newer, old.start)) found.set(old, newer);
    }
  }
  return found;
}

/** `slots` are the operand's fractals. It traces elements only where the buffers' history allows leftovers. */
export function leftoversIn(factor: Factor, slots: readonly Slot[]): Leftovers | undefined {
  const [all, near] = [new Set<Loaded>(), new Set<Tile>()];
  for (const { load } of slots) all.add(load);
  for (const load of all) for (const tile of load.tiles) near.add(tile);
  const loads = leftoverLoads(slots, all);
  let tiles = leftoverTiles(near);
  if (tiles.size > 0) {
    const present = new Set<Tile>();
    someCorner(factor, (i, p) => {
      const from = factor.trace(addressIn(factor, i, p));
      if (from) present.add(from.tile);
      return false;
    });
    tiles = leftoverTiles(present);
  }
  return loads.size + tiles.size > 0 ? { loads, tiles } : undefined;
}

/** The same operand, in which leftovers come from nowhere. */
export function without({ loads, tiles }: Leftovers, factor: Factor): Factor {
  const trace: Factor['trace'] = (address) => {
    const from = factor.trace(address);
    return from && !loads.has(from.load) && !tiles.has(from.tile) ? from : undefined;
  };
  return { ...factor, trace };
}

/** The bytes that hold the element are all zero. */
function isZero(factor: Factor, i: number, p: number): boolean {
  const { memory, dtype } = factor.view;
  const bytes = viewOf(memory, Math.floor(addressIn(factor, i, p)), 'uint8', Math.ceil(widthOf(dtype)));
  return bytesOf(bytes).every((byte) => byte === 0);
}

/** The first leftover that changes a sum, which it does not if it is zero or meets only zeros in `other`. */
function firstThatCounts(factor: Factor, other: Factor, leftovers: Leftovers): [i: number, p: number] | undefined {
  const { rows, k, group, trace } = factor;
  const { trace: traceNew } = without(leftovers, factor);
  const meetsZeros = new Map<number, boolean>();
  const counts = (i: number, p: number): boolean => {
    const address = addressIn(factor, i, p);
    if (traceNew(address) || !trace(address) || isZero(factor, i, p)) return false;
    if (!meetsZeros.has(p)) {
      let j = 0;
      while (j < other.rows && isZero(other, j, p)) j++;
      meetsZeros.set(p, j === other.rows);
    }
    return !meetsZeros.get(p);
  };
  const termIn = (i: number): number | undefined => {
    for (let p = 0; p < k; p += group) {
      const found = [p, Math.min(p + group, k) - 1].find((each) => counts(i, each));
      if (found !== undefined) return found;
    }
    return undefined;
  };
  for (let top = 0; top < rows; top += 16) {
    const last = Math.min(top + 16, rows) - 1;
    if ((termIn(top) ?? termIn(last)) === undefined) continue;
    for (let i = top; i <= last; i++) {
      const p = termIn(i);
      if (p !== undefined) return [i, p];
    }
  }
  return undefined;
}

/** Where a copy's strips are not whole fractals apart, what to do about it. */
export function onRaggedStrips({ name, stripRows = 0 }: Tile): string | undefined {
  if (stripRows % 16 === 0) return undefined;
  const rounded = roundUp(stripRows, 16);
  return name === 'DataCopy'
    ? `That copy's dstNzC0Stride is ${stripRows}: round it up to ${rounded}.`
    : `That copy's dstStride puts its strips ${stripRows} rows apart: round that up to ${rounded}.`;
}

/** A row of A or a column of B that spoils its sums. That is a mistake only once they are copied out. */
export interface Spoilt {
  readonly name: 'A' | 'B';
  readonly index: number;
  readonly message: string;
}

export function spoiltBy(factor: Factor, other: Factor, leftovers: Leftovers): Spoilt | undefined {
  const found = firstThatCounts(factor, other, leftovers);
  if (!found) return undefined;
  const [i, p] = found;
  const { name } = factor;
  const address = addressIn(factor, i, p);
  const { load, tile } = factor.trace(address)!;
  const newerLoad = leftovers.loads.get(load);
  const newer = newerLoad ?? leftovers.tiles.get(tile)!;
  const fix =
    'tiles' in newer
      ? `Give the loads and Mmad this tile's own ${name === 'A' ? 'm' : 'n'} and k, and round counts of fractals up.`
      : (onRaggedStrips(newer) ??
        `${newer.stripRows ? `Its strips are ${newer.stripRows} rows apart. ` : ''}Check the load's strides, and Mmad's m, n and k, against this tile's own size.`);
  const message =
    `Mmad reads ${name} as ${sizeText(factor)}, but ${elementName(factor, i, p)} is left over from an earlier tile: ` +
    `${newer.name}${onLine(newer.site)} replaced only a part of that in ${newerLoad ? `L0${name}` : 'L1'}. ${fix} ` +
    'This does not apply if the old part is kept on purpose, or if nothing uses the sums that it reaches.';
  return { name, index: i, message };
}
