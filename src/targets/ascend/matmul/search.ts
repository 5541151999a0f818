// The tiling search. The vendor's is not documented, so this one is our own: it tries each way to share the matrices
// among the cores, and takes the one that a rough estimate finds fastest.
import { roundUp } from '../../../numeric/partition.ts';
import { alignmentsOf, tileCore, type CoreRequest, type CoreTiling, type Triple } from './core-tiling.ts';
import type { TCubeTiling } from './tiling.ts';
import { bytesOf, isInL1, isInUb, perBlock, ROWS } from './types.ts';

/** All that the host's setters have said. -1 leaves a size to the search. */
export interface TilingRequest extends CoreRequest {
  readonly cores: number;
  readonly orgShape: readonly [M: number, N: number, Ka: number, Kb: number];
  readonly shape: Triple;
  readonly single: Triple;
  readonly mostSingle: Triple;
  readonly leastSingle: Triple;
  readonly alignSingle: Triple;
  readonly splitsK: boolean;
  /** The batch fields, which go into the tiling as they are. */
  readonly batch: Partial<TCubeTiling>;
}

/** Bytes a cycle between global memory and one core, and all cores. They only rank the choices. */
const [CORE_RATE, CHIP_RATE] = [128, 2048];
/** What every launch takes anyway, so that a core is not added for next to nothing. */
const FIXED_CYCLES = 1000;

/** Kernels are simpler without these, and many published ones cannot handle them. Each must gain this factor to be chosen. */
const HANDICAP = { tails: 1.25, columnsOfTiles: 1.4, oddCores: 1.1 };

const leastCommonMultiple = (a: number, b: number): number => {
  const divisor = (x: number, y: number): number => (y === 0 ? x : divisor(y, x % y));
  return (a * b) / divisor(a, b);
};

/** The sizes that one core's share may have along an axis, largest first. */
function sharesAlong(request: TilingRequest, axis: number, extent: number): number[] {
  const { types, cores, single, mostSingle, leastSingle, alignSingle, fixedBase, splitsK } = request;
  if (single[axis] > 0) return [Math.min(single[axis], extent)];
  const canSplit = [!isInL1(types.a), !isInL1(types.b), splitsK][axis];
  const units = [alignmentsOf(types)[axis], alignSingle[axis], fixedBase[axis]];
  const unit = units.filter((size) => size > 0).reduce(leastCommonMultiple);
  const shares = Array.from({ length: canSplit ? cores : 1 }, (_, i) =>
    Math.min(extent, roundUp(extent / (i + 1), unit)),
  );
  return [...new Set(shares)].filter(
    (share) => share >= leastSingle[axis] && (mostSingle[axis] <= 0 || share <= mostSingle[axis]),
  );
}

function estimate(request: TilingRequest, shape: Triple, share: Triple, cores: number, core: CoreTiling): number {
  const { types, fixedBase } = request;
  const [m, n, k] = share;
  const rate = Math.min(CORE_RATE, CHIP_RATE / cores);
  const mmads = Math.ceil(m / ROWS) * Math.ceil(n / ROWS) * Math.ceil(k / perBlock(types.a.dtype));
  const cycles = FIXED_CYCLES + Math.max(mmads, core.bytesRead / rate) + bytesOf(types.c.dtype, m * n) / rate;
  const takesTiles = isInUb(types.c) || fixedBase[1] > 0;
  const hasTails = share.some((size, axis) => shape[axis] % size !== 0) || (takesTiles && m % core.fields.baseM !== 0);
  return (
    cycles *
    (hasTails ? HANDICAP.tails : 1) *
    (isInUb(types.c) && n > core.fields.baseN ? HANDICAP.columnsOfTiles : 1) *
    (cores % 2 > request.cores % 2 ? HANDICAP.oddCores : 1)
  );
}

function objectionTo({ orgShape, types, fixedBase, cores }: TilingRequest, shape: Triple): string | undefined {
  if (orgShape.some((size) => size <= 0)) return 'SetOrgShape has not given it the sizes of the matrices';
  if (cores < 1) return `SetDim gives it ${cores} cores`;
  if (types.a.dtype !== types.b.dtype) return `A is ${types.a.dtype} and B is ${types.b.dtype}, and they must agree`;
  const units = alignmentsOf(types);
  for (const [axis, name] of ['baseM', 'baseN', 'baseK'].entries()) {
    const [size, unit] = [fixedBase[axis], axis < 2 ? ROWS : units[axis]];
    if (size > 0 && size % unit !== 0) return `SetFixSplit's ${name} is ${size}, which is no multiple of ${unit}`;
    if (axis < 2 && size > roundUp(shape[axis], units[axis]))
      return `SetFixSplit's ${name} is ${size}, and the matrix has only ${shape[axis]} along that axis`;
  }
  return undefined;
}

/** The tiling, or the reason why there is none. */
export function searchTiling(request: TilingRequest): TCubeTiling | string {
  const [M, N, Ka, Kb] = request.orgShape;
  const shape = [M, N, Math.min(Ka, Kb)].map((whole, axis) =>
    request.shape[axis] > 0 ? request.shape[axis] : whole,
  ) as unknown as Triple;
  const objection = objectionTo(request, shape);
  if (objection) return objection;

  const [ms, ns, ks] = shape.map((extent, axis) => sharesAlong(request, axis, extent));
  const coresFor = (share: Triple): number => share.reduce((all, size, axis) => all * Math.ceil(shape[axis] / size), 1);
  // Of two equal choices the first is taken, and that is the one which splits m.
  const shares = ks.flatMap((k) => ns.flatMap((n) => ms.map((m): Triple => [m, n, k])));
  // Shares that the caller has fixed may outnumber the cores. Each core then takes several.
  const fewest = Math.min(...shares.map(coresFor));
  const most = request.single.some((size) => size > 0) ? Math.max(request.cores, fewest) : request.cores;
  if (fewest > most) return `no share within SetSingleRange's bounds covers the matrices with ${request.cores} cores`;

  let best: { cycles: number; tiling: TCubeTiling } | undefined;
  for (const share of shares.filter((one) => coresFor(one) <= most)) {
    const core = tileCore(request, share);
    if (!core) continue;
    const usedCoreNum = Math.min(request.cores, coresFor(share));
    const cycles = estimate(request, shape, share, usedCoreNum, core);
    if (best && cycles >= best.cycles) continue;
    const [singleCoreM, singleCoreN, singleCoreK] = share;
    const whole = { usedCoreNum, M, N, Ka, Kb, singleCoreM, singleCoreN, singleCoreK };
    best = { cycles, tiling: { ...whole, ...core.fields, isBias: Number(request.hasBias), ...request.batch } };
  }
  const { l1, l0c, biasTable } = request.capacity;
  const bias = request.hasBias ? `, the bias table's ${biasTable}` : '';
  return best?.tiling ?? `no base tile that SetFixSplit allows fits L0C's ${l0c} bytes${bias} and L1's ${l1}`;
}
