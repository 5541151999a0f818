// A pass whose tiles each stand alone, and the choice of its tiling by a rough estimate of its time.
import { BYTES } from '../../../../numeric/dtype.ts';
import { sizeOf } from '../../../../numeric/shape.ts';
import { estimateCopies } from '../../model.ts';
import type { Profile } from '../../devices.ts';
import type { Chip } from '../chips.ts';
import { Builder } from '../lowering/builder.ts';
import { planStores, valuesOf, type Store } from '../lowering/copies.ts';
import { largestOf, Program } from '../lowering/program.ts';
import type { Fused, Region } from '../lowering/region.ts';
import { cached, ubBytesOf, writesBlocks, type Pass } from './pass.ts';
import { tilingsOf, type Tile, type Tiling } from './tiling.ts';

/** Reading a tile in more runs than this is worth it only when they are long. Otherwise the reduction is split. */
const FEW_RUNS = 16;
const LONG_RUN_BYTES = 512;
/** A finer tiling has to gain this much, so that a small tensor is not spread over every core for nothing. */
const WORTHWHILE = 0.95;
/** The search ends after this many tilings that use every core and gain nothing. */
const PATIENCE = 3;

export interface FusedPass extends Pass {
  /** Estimated. */
  readonly cycles: number;
}

interface Lowered extends Fused {
  readonly stores: readonly Store[];
  readonly program: Program;
}

function estimate(profile: Profile, tiles: number, { loads, stores, program }: Lowered): number {
  const cores = Math.min(tiles, profile.cores.value);
  const copies = loads.reduce((sum, { load }) => sum + load.runs / load.burst.length, 0);
  const { input, output } = program.bytes;
  const stages = [
    estimateCopies(profile, 'in', copies, input, cores),
    program.cycles,
    estimateCopies(profile, 'out', valuesOf(stores).length, output, cores),
  ];
  return stages[0] + stages[1] + stages[2] + (Math.ceil(tiles / cores) - 1) * Math.max(...stages);
}

function passFor(chip: Chip, region: Region, tiling: Tiling): FusedPass | undefined {
  const { roots } = region;
  const ubBytes = chip.profile.ubKiB.value * 1024;
  if (sizeOf(tiling.tile(0).extent) > ubBytes || !writesBlocks(tiling, roots)) return undefined;
  const lower = cached(
    (tile: Tile) => tile.key,
    (tile: Tile): Lowered => {
      const b = new Builder(chip, roots[0]);
      const fused = region.fuse(b, tile);
      const stores = planStores(
        b,
        roots.map((root, i) => [root, fused.results[i]]),
        tile.endsTensor,
      );
      return { ...fused, stores, program: new Program(b, valuesOf(stores)) };
    },
  );
  const kinds = tiling.kinds().map(lower);
  const bytes = { ...largestOf(kinds.map(({ program }) => program)), totals: 0 };
  const isChoppy = kinds[0].loads.some(
    ({ load }) => load.runs > FEW_RUNS && load.runLength * BYTES[load.node.dtype] < LONG_RUN_BYTES,
  );
  if (ubBytesOf(bytes) > ubBytes || kinds[0].repeats || isChoppy) return undefined;
  return {
    region,
    written: roots,
    tiling,
    bytes,
    cycles: Math.max(...kinds.map((kind) => estimate(chip.profile, tiling.count, kind))),
    runTile(loop, tile) {
      const { program, loads, stores } = lower(tile);
      loop.reading(program, loads, tile, (input) => loop.writing(program, stores, tile, input));
    },
  };
}

/** Undefined when no tiling fits UB without working a reduction out more than once. */
export function fusedPass(chip: Chip, region: Region): FusedPass | undefined {
  const cores = chip.profile.cores.value;
  let best: FusedPass | undefined;
  let misses = 0;
  for (const tiling of tilingsOf(region.shape, cores)) {
    const pass = passFor(chip, region, tiling);
    if (pass && (!best || pass.cycles < WORTHWHILE * best.cycles)) [best, misses] = [pass, 0];
    else if (best && tiling.count > cores && ++misses === PATIENCE) break;
  }
  return best;
}
