// What a Matmul object asks of the cube core: its fixed plan, its current settings, and the tiles that follow from them.
import type { AnyTensor, GlobalTensor } from '../ascendc/global-tensor.ts';
import type { MatmulConfig } from './config.ts';
import type { Tiling } from './tiling.ts';
import type { MatmulTypes } from './types.ts';

/** Fixed by Init or REGIST_MATMUL_OBJ. */
export interface Plan {
  readonly types: MatmulTypes;
  readonly config: MatmulConfig;
  readonly tiling: Tiling;
}

/** A or B, from this core's first element on. */
export interface Operand {
  readonly tensor: AnyTensor;
  readonly isTransposed: boolean;
  /** Of the whole matrix as it is stored. In ND, `columns` is the row pitch. */
  readonly rows: number;
  readonly columns: number;
}

/** One core's share of one product. L1 keeps tiles only for as long as the same job goes on. */
export interface Job {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  readonly a: Operand;
  readonly b: Operand;
  /** The number of the core that asks. */
  readonly asker: number;
}

/** What may change from one tile to the next. */
export interface Extras {
  readonly bias: AnyTensor | undefined;
  /** One scale word, or one for each column. */
  readonly scale: bigint | AnyTensor | undefined;
}

/** One base tile of C. `i` and `j` count tiles, and the rest elements. */
export interface Tile {
  readonly i: number;
  readonly j: number;
  readonly row: number;
  readonly column: number;
  readonly m: number;
  readonly n: number;
  /** The one baseK that it covers, under isPartialOutput. */
  readonly slice: number | undefined;
  /** Left out by a triangular policy. */
  readonly isSkipped: boolean;
}

/** Where a tile goes. */
export interface Target {
  readonly tensor: GlobalTensor;
  /** Of the whole C. */
  readonly rows: number;
  readonly columns: number;
  /** Packed at the tensor's start, and not at its place in C. */
  readonly isSequential: boolean;
  readonly atomic: 'Add' | 'Max' | 'Min' | undefined;
}

export const isMFirst = ({ config, tiling }: Plan): boolean =>
  config.iterateOrder === 'UNDEF' ? tiling.iterateOrder === 0 : config.iterateOrder === 'ORDER_M';

/**
 * The tiles in the library's order. With m first, L1 keeps stepN columns of B's tiles while the rows go by, so each row
 * takes those columns in turn. With n first it is the other way round.
 */
export function* tilesOf(plan: Plan, job: Pick<Job, 'm' | 'n' | 'k'>): Generator<Tile, undefined> {
  const { baseM, baseN, baseK, stepM, stepN } = plan.tiling;
  const { triangle, isPartialOutput } = plan.config;
  const [mTiles, nTiles] = [Math.ceil(job.m / baseM), Math.ceil(job.n / baseN)];
  const mFirst = isMFirst(plan);
  const [moving, staying, step] = mFirst ? [mTiles, nTiles, stepN] : [nTiles, mTiles, stepM];
  const slices = isPartialOutput ? [...Array(Math.ceil(job.k / baseK)).keys()] : [undefined];
  for (let first = 0; first < staying; first += step) {
    for (let moved = 0; moved < moving; moved++) {
      for (let kept = first; kept < Math.min(staying, first + step); kept++) {
        const [i, j] = mFirst ? [moved, kept] : [kept, moved];
        const [row, column] = [i * baseM, j * baseN];
        const [m, n] = [Math.min(baseM, job.m - row), Math.min(baseN, job.n - column)];
        const isSkipped = triangle === 'upper' ? i > j : triangle === 'lower' && i < j;
        for (const slice of slices) yield { i, j, row, column, m, n, slice, isSkipped };
      }
    }
  }
}
