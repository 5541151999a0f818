// Which step cost the result most. Each is made exact in turn, and its cost is how far the result then moves.
import { isFloat } from '../../numeric/dtype.ts';
import { spacing } from '../../numeric/rounding.ts';
import type { StepCause } from '../explanation.ts';
import { Kind, type Calculation, type Node } from './calculation.ts';
import { cancels, causeOf, distance, isInexact, isWholeCast } from './errors.ts';
import { groupBy } from './listing.ts';
import type { Replay } from './replay.ts';

/** The replays for one search may visit about this many values, so that time does not grow with steps times values. */
const REPLAYED_VALUES = 50_000_000;
const FEWEST_REPLAYS = 16;
/** A rounding that costs the result this many ULP has been magnified on its way. */
const MAGNIFIED_ULP = 8;

/** The inexact results of one row of the list, or its inexact scalars. Ascending. */
export type Suspect = readonly Node[];

interface Trial {
  readonly cost: number;
  /** The result's error without the suspect's. It settles which of two infinite costs is the greater. */
  readonly left: number;
}

export interface Blame {
  /** The errors of one cause that the costliest step made, and the one of them that is shown. */
  readonly nodes: Suspect;
  readonly node: Node;
  readonly cause: StepCause;
  readonly cost: number;
  /** A later sum that cancels, and so magnifies the error. */
  readonly cancelling?: Node;
  /** A later comparison, or rounding to an integer, whose outcome the error changes. */
  readonly tipped?: Node;
}

function suspectsOf(c: Calculation, rows: Uint32Array): Suspect[] {
  const inexact = c.nodesWhere((node) => isInexact(c, node));
  return [...groupBy(inexact, (node) => 2 * rows[c.part[node]] + Number(c.kind[node] === Kind.Scalar)).values()];
}

/** Of equal costs, the last. */
function costliest<T>(items: readonly T[], trialOf: (item: T) => Trial): [T, Trial] {
  return items
    .map((item): [T, Trial] => [item, trialOf(item)])
    .reduce((best, next) => {
      const [[, a], [, b]] = [best, next];
      return b.cost > a.cost || (b.cost === a.cost && b.left <= a.left) ? next : best;
    });
}

class Search {
  /** Of the suspects that were replayed by themselves. */
  readonly costs = new Map<Suspect, number>();
  readonly #c: Calculation;
  readonly #replay: Replay;
  readonly #isAlone: boolean;
  /** The costs of the first round, added up. */
  explained: number = 0;

  /** With `isAlone`, a suspect costs what it would if no other step were in error. */
  constructor(c: Calculation, replay: Replay, isAlone: boolean) {
    this.#c = c;
    this.#replay = replay;
    this.#isAlone = isAlone;
  }

  trial(nodes: Suspect): Trial {
    const { value, ideal, result } = this.#c;
    const [got, wanted] = [value[result], ideal[result]];
    if (!this.#isAlone) {
      const mended = this.#replay.withExact(nodes);
      // The other steps' errors can push a value out of a function's domain, which says nothing of this step.
      const isMeaningful = Number.isFinite(mended) || distance(got, wanted) === Infinity;
      if (isMeaningful) return { cost: distance(got, mended), left: distance(mended, wanted) };
    }
    return { cost: distance(this.#replay.withOnly(nodes), wanted), left: 0 };
  }

  /** Where there are too many to replay one by one, neighbours are replayed in bunches, and the costliest is opened. */
  find(suspects: readonly Suspect[]): Suspect {
    const replays = Math.max(FEWEST_REPLAYS, Math.floor(REPLAYED_VALUES / (this.#c.starts[this.#c.size] + 1)));
    for (let round = 0; ; round++) {
      const length = Math.ceil(suspects.length / replays);
      const bunches = Array.from({ length: Math.ceil(suspects.length / length) }, (_, i) =>
        suspects.slice(i * length, (i + 1) * length),
      );
      [suspects] = costliest(bunches, (bunch) => {
        const trial = this.trial(bunch.length > 1 ? bunch.flat().sort((a, b) => a - b) : bunch[0]);
        if (bunch.length === 1) this.costs.set(bunch[0], trial.cost);
        if (round === 0) this.explained += trial.cost;
        return trial;
      });
      if (suspects.length === 1) return suspects[0];
    }
  }
}

/** A later step that lets a small error cost so much. `moved` is how far the error moves each node. */
function magnifierOf(
  c: Calculation,
  cost: number,
  moved: (node: Node) => number,
): Pick<Blame, 'tipped' | 'cancelling'> {
  const [dtype, ideal] = [c.dtypeOf(c.result), c.ideal[c.result]];
  if (cost < (isFloat(dtype) ? MAGNIFIED_ULP : 1) * spacing(dtype, ideal)) return {};
  // A sum accounts for the cost only if it is itself about as far off, as a part of its value.
  const share = Math.min(cost / Math.abs(ideal) / 4, 0.5);
  for (let node = 0; node < c.size; node++) {
    if (!(moved(node) > 0) || c.kind[node] !== Kind.Result) continue;
    if (c.instructionOf(node).dst.dtype === 'bit' || isWholeCast(c, node)) return { tipped: node };
    const inherits = c.operandsOf(node).some((operand) => moved(operand) > 0);
    if (inherits && moved(node) >= share * Math.abs(c.ideal[node]) && cancels(c, node)) return { cancelling: node };
  }
  return {};
}

/** For a result that differs from its float64 value. Undefined where only the sign of a zero made it so. */
export function blameFor(
  c: Calculation,
  replay: Replay,
  rows: Uint32Array,
): { blame: Blame; costs: ReadonlyMap<Suspect, number> } | undefined {
  const suspects = suspectsOf(c, rows);
  if (suspects.length === 0) return undefined;
  let search = new Search(c, replay, false);
  let suspect = search.find(suspects);
  // Errors can hide each other, as two underflows in one product do: to mend either alone then changes nothing.
  const isHidden = 2 * search.explained < distance(c.value[c.result], c.ideal[c.result]);
  if (isHidden) suspect = (search = new Search(c, replay, true)).find(suspects);

  const byCause = [...groupBy(suspect, (node) => causeOf(c, node))];
  const [[cause, nodes], { cost }] = costliest(byCause, ([, some]) => search.trial(some));
  const errorOf = (node: Node): number => distance(c.value[node], c.exact[node]);
  const shown = c.shown[rows[c.part[nodes[0]]]];
  const node = nodes.includes(shown) ? shown : nodes.reduce((a, b) => (errorOf(b) >= errorOf(a) ? b : a));

  search.trial(nodes);
  const moved = (at: Node): number => distance(replay.values[at], (isHidden ? c.ideal : c.value)[at]);
  const later = cause === 'rounding' ? magnifierOf(c, cost, moved) : {};
  return { blame: { nodes, node, cause, cost, ...later }, costs: search.costs };
}
