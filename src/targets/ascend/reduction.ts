// The reduction instructions. Sums form a tree of adjacent pairs, rounded at each level.
import { readValues, scatter } from '../../machine/view.ts';
import { CODECS, dataViewOf, reinterpret } from '../../numeric/codec.ts';
import { BYTES, type DType } from '../../numeric/dtype.ts';
import { arithmeticOf } from './arithmetic.ts';
import type { CostClass, Profile } from './devices.ts';
import { Pipe } from './pipes.ts';
import type { VectorRow } from './rows.ts';

export type Reduction = 'sum' | 'max' | 'min';

export interface ReductionPlan {
  readonly name: string;
  readonly reduction: Reduction;
  readonly dtype: DType;
  readonly cost: CostClass;
  /** Each `period` source elements give one result for each of these groups. An empty one gives the identity. */
  readonly period: number;
  readonly groups: readonly { readonly first: number; readonly count: number }[];
  /** An element's index as the call reports it, which for a sum is its leaf in the tree. Masked lanes keep their places. */
  position(element: number): number;
  /** Past this many elements, partial sums are added one after another. */
  readonly treeWidth: number;
  /** What each result consists of. An index is an integer's bits, and a zero after a 16-bit index makes it a uint32. */
  readonly parts: readonly ('value' | 'index' | 'zero')[];
}

const IDENTITIES: Record<Reduction, number> = { sum: 0, max: -Infinity, min: Infinity };

/** A group's terms in the order of their leaves, and those leaves. */
interface Tree {
  readonly order: readonly number[];
  readonly leaves: readonly number[];
}

function treeOf(leaves: readonly number[]): Tree {
  const order = [...leaves.keys()].sort((a, b) => leaves[a] - leaves[b]);
  return { order, leaves: order.map((i) => leaves[i]) };
}

/** Adds neighbouring leaves, then neighbouring sums, and so on. */
function treeSum(
  terms: Float64Array,
  { order, leaves }: Tree,
  width: number,
  round: (value: number) => number,
): number {
  const values = order.map((i) => terms[i]);
  const positions = [...leaves];
  let count = values.length;
  for (let span = 1; span < width && count > 1; span *= 2) {
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const parent = positions[i] >> 1;
      if (kept > 0 && positions[kept - 1] === parent) values[kept - 1] = round(values[kept - 1] + values[i]);
      else {
        positions[kept] = parent;
        values[kept++] = values[i];
      }
    }
    count = kept;
  }
  return values.slice(0, count).reduce((sum, value) => round(sum + value));
}

/** The first of the largest or smallest, or the first NaN. */
function extremeAt(values: ArrayLike<number>, reduction: Reduction): number {
  let best = 0;
  for (let i = 1; i < values.length && !Number.isNaN(values[best]); i++) {
    if (!(reduction === 'max' ? values[i] <= values[best] : values[i] >= values[best])) best = i;
  }
  return best;
}

export function reductionRow(profile: Profile, plan: ReductionPlan): VectorRow {
  const { name, reduction, dtype, cost, period, groups, parts } = plan;
  const indexType = BYTES[dtype] === 2 ? 'uint16' : 'uint32';
  const groupOf = (index: number): { base: number; first: number; count: number } => {
    const result = Math.floor(index / parts.length);
    return { base: Math.floor(result / groups.length) * period, ...groups[result % groups.length] };
  };
  return {
    name,
    pipe: Pipe.V,
    cost,
    nature: reduction === 'sum' ? 'sum' : undefined,
    feeds(index, visit) {
      const { base, first, count } = groupOf(index);
      for (let i = 0; i < count; i++) visit(0, base + first + i);
    },
    ideal(values, index) {
      const part = parts[index % parts.length];
      if (part === 'zero') return 0;
      if (values.length === 0) return IDENTITIES[reduction];
      if (reduction === 'sum') return values.reduce((sum, value) => sum + value);
      const best = extremeAt(values, reduction);
      if (part === 'value') return values[best];
      return reinterpret(plan.position(groupOf(index).first + best), indexType, dtype);
    },
    run({ dst, sources }) {
      const { round } = arithmeticOf(profile, dtype);
      const source = readValues(sources[0]);
      const bytes = new Uint8Array(dst.count * BYTES[dtype]);
      const view = dataViewOf(bytes);
      const trees: Tree[] = [];
      for (let index = 0; index < dst.count; index++) {
        const { base, first, count } = groupOf(index);
        const values = source.subarray(base + first, base + first + count);
        const at = index * BYTES[dtype];
        const part = parts[index % parts.length];
        if (part === 'zero') continue;
        if (count === 0) CODECS[dtype].set(view, at, round(IDENTITIES[reduction]));
        else if (reduction === 'sum') {
          const tree = (trees[first] ??= treeOf(Array.from(values, (_, i) => plan.position(first + i))));
          CODECS[dtype].set(view, at, treeSum(values, tree, plan.treeWidth, round));
        } else if (part === 'value') {
          CODECS[dtype].set(view, at, round(values[extremeAt(values, reduction)]));
        } else CODECS[indexType].set(view, at, plan.position(first + extremeAt(values, reduction)));
      }
      scatter(dst, bytes, 0);
    },
  };
}
