// The half of the tiling search that cuts one core's share into base tiles and L1 buffers. The search is our own.
import { roundUp } from '../../../numeric/partition.ts';
import type { Capacity, TCubeTiling } from './tiling.ts';
import {
  bytesOf,
  hasKRows,
  isInL1,
  isInUb,
  paddedBytes,
  perBlock,
  ROWS,
  unitsOf,
  type MatmulTypes,
  type Side,
} from './types.ts';

export type Triple = readonly [m: number, n: number, k: number];

/** What the host's setters have said about one core's work. In `fixedBase`, -1 leaves a size to the search. */
export interface CoreRequest {
  readonly types: MatmulTypes;
  readonly capacity: Capacity;
  readonly hasBias: boolean;
  readonly fixedBase: Triple;
  readonly traverse: 'NOSET' | 'FIRSTM' | 'FIRSTN';
}

type Base = Pick<TCubeTiling, `base${'M' | 'N' | 'K'}` | `dbL0${'A' | 'B' | 'C'}`>;
type Steps = Pick<TCubeTiling, `step${'M' | 'N' | 'Ka' | 'Kb'}` | `depth${'A1' | 'B1'}` | 'iterateOrder'>;

export interface CoreTiling {
  readonly fields: Base & Steps;
  /** What the core reads from global memory. */
  readonly bytesRead: number;
}

/** Longer sides leave too little of L0A and L0B for k. */
const LONGEST_SIDE = 256;
/** A step's rows gain nothing from being longer than a line of L2. */
const LONGEST_ROW_BYTES = 512;

/** What base tiles and cores' shares are multiples of. */
export function alignmentsOf({ a, b, c }: MatmulTypes): Triple {
  const [ofA, ofB] = [unitsOf(a.dtype, hasKRows('a', a.isTrans)), unitsOf(b.dtype, hasKRows('b', b.isTrans))];
  return [ofA.outer, Math.max(ofB.outer, c.format === 'NZ' ? perBlock(c.dtype) : ROWS), Math.max(ofA.k, ofB.k)];
}

const tileBytes = (types: MatmulTypes, side: Side, outer: number, k: number): number =>
  paddedBytes(types[side].dtype, hasKRows(side, types[side].isTrans), outer, k);

const powerOfTwoWithin = (most: number): number => 2 ** Math.floor(Math.log2(most));

/** Powers of two, and the sizes that divide the extent evenly. */
function sidesFor(extent: number, unit: number, fixed: number): number[] {
  if (fixed > 0) return [fixed];
  const padded = roundUp(extent, unit);
  const all = Array.from({ length: Math.min(padded, LONGEST_SIDE) / unit }, (_, i) => (i + 1) * unit);
  return all.filter((side) => padded % side === 0 || side === powerOfTwoWithin(side));
}

/** The longest k with which both L0s hold two tiles, or failing that one. */
function withK({ types, capacity, fixedBase }: CoreRequest, baseM: number, baseN: number, k: number): Base | undefined {
  const unit = alignmentsOf(types)[2];
  const copies = (baseK: number): number[] => [
    Math.floor(capacity.l0a / tileBytes(types, 'a', baseM, baseK)),
    Math.floor(capacity.l0b / tileBytes(types, 'b', baseN, baseK)),
    Math.floor(
      spaceInL1(types, capacity, baseN) / (tileBytes(types, 'a', baseM, baseK) + tileBytes(types, 'b', baseN, baseK)),
    ),
  ];
  const whole = roundUp(k, unit);
  const halves = Array.from({ length: 12 }, (_, i) => 2048 >> i).filter((size) => size >= unit && size < whole);
  const choices = fixedBase[2] > 0 ? [fixedBase[2]] : [whole, ...halves];
  const holding = (count: number): number | undefined => choices.find((size) => Math.min(...copies(size)) >= count);
  const baseK = holding(2) ?? holding(1);
  if (!baseK) return undefined;
  const [dbL0A, dbL0B] = copies(baseK).map((count) => Math.min(2, count));
  return { baseM, baseN, baseK, dbL0A, dbL0B, dbL0C: Math.min(2, Math.floor(capacity.l0c / (4 * baseM * baseN))) };
}

/** A tile's bias and its scales, which only a converted C can have, lie in L1 too. */
const spaceInL1 = ({ c }: MatmulTypes, { l1 }: Capacity, baseN: number): number =>
  l1 - (c.dtype === 'float32' ? 4 : 12) * roundUp(baseN, 64);

/** The base tile that loads L0 least. Of two such, the wider writes longer rows of C. */
function baseFor(request: CoreRequest, [m, n, k]: Triple): Base | undefined {
  const { types, capacity, hasBias, fixedBase } = request;
  const [unitM, unitN] = alignmentsOf(types);
  const pairs = sidesFor(m, unitM, fixedBase[0]).flatMap((baseM) =>
    sidesFor(n, unitN, fixedBase[1]).map((baseN) => {
      const loads = Math.ceil(m / baseM) * Math.ceil(n / baseN) * (baseM + baseN);
      return { baseM, baseN, loads };
    }),
  );
  // A result for UB leaves as much room again for the vector work on it.
  const ubBytes = fixedBase[0] > 0 && fixedBase[1] > 0 ? Infinity : capacity.ub / 2;
  for (const { baseM, baseN } of pairs.sort((x, y) => x.loads - y.loads || y.baseN - x.baseN)) {
    if (4 * roundUp(baseM, unitM) * roundUp(baseN, unitN) > capacity.l0c) continue;
    if (hasBias && 4 * roundUp(baseN, unitN) > capacity.biasTable) continue;
    if (isInUb(types.c) && bytesOf(types.c.dtype, baseM * baseN) > ubBytes) continue;
    const base = withK(request, baseM, baseN, k);
    if (base) return base;
  }
  return undefined;
}

/** Keeps both operands in L1 if they fit, or else one strip of one of them, or else streams both. */
export function tileCore(request: CoreRequest, shape: Triple): CoreTiling | undefined {
  const base = baseFor(request, shape);
  if (!base) return undefined;
  const { types, capacity, traverse } = request;
  const [m, n, k] = shape;
  const { baseM, baseN, baseK } = base;
  const [mTiles, nTiles, kTiles] = [Math.ceil(m / baseM), Math.ceil(n / baseN), Math.ceil(k / baseK)];
  const [wholeA, wholeB] = [tileBytes(types, 'a', m, k), tileBytes(types, 'b', n, k)];
  const [inL1A, inL1B] = [isInL1(types.a), isInL1(types.b)];
  const [tileA, tileB] = [
    inL1A ? 0 : tileBytes(types, 'a', baseM, baseK),
    inL1B ? 0 : tileBytes(types, 'b', baseN, baseK),
  ];
  const space = spaceInL1(types, capacity, baseN) - (inL1A ? wholeA : 0) - (inL1B ? wholeB : 0);
  const longestStep = Math.min(kTiles, Math.ceil(LONGEST_ROW_BYTES / bytesOf(types.a.dtype, baseK)));

  const options: { steps: Steps; bytesRead: number }[] = [];
  const offer = (bytesRead: number, steps: Partial<Steps> & Pick<Steps, 'depthA1' | 'depthB1'>): void => {
    const order = Number(traverse === 'FIRSTN');
    const all = { stepM: 1, stepN: 1, stepKa: kTiles, stepKb: kTiles, iterateOrder: order, ...steps };
    const isAllowed = traverse === 'NOSET' || all.iterateOrder === order;
    if (isAllowed && all.depthA1 * tileA + all.depthB1 * tileB <= space) options.push({ steps: all, bytesRead });
  };
  // Steps along m and n change the order of the tiles, which a kernel that takes them one by one has to follow.
  if (traverse === 'NOSET' && !isInUb(types.c))
    offer(wholeA + wholeB, { stepM: mTiles, stepN: nTiles, depthA1: mTiles * kTiles, depthB1: nTiles * kTiles });
  for (let step = longestStep; step >= 1; step = step > 1 ? powerOfTwoWithin(step - 1) : 0) {
    for (const strips of [2, 1]) {
      const stays = strips * kTiles;
      offer(nTiles * wholeA + wholeB, { iterateOrder: 0, stepKa: step, depthA1: 2 * step, depthB1: stays });
      offer(wholeA + mTiles * wholeB, { iterateOrder: 1, stepKb: step, depthA1: stays, depthB1: 2 * step });
    }
    offer(nTiles * wholeA + mTiles * wholeB, { stepKa: step, stepKb: step, depthA1: 2 * step, depthB1: 2 * step });
  }
  offer(nTiles * wholeA + mTiles * wholeB, { stepKa: 1, stepKb: 1, depthA1: 1, depthB1: 1 });
  const [best] = options.sort((x, y) => x.bytesRead - y.bytesRead);
  return best && { fields: { ...base, ...best.steps }, bytesRead: best.bytesRead };
}
