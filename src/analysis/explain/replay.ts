// What the result would have been, had some of the steps been different. These replays run in float64.
import { isFloat } from '../../numeric/dtype.ts';
import { Kind, type Calculation, type Node } from './calculation.ts';
import { distance, overflows } from './errors.ts';

export class Replay {
  /** Every node's value in the last replay. */
  readonly values: Float64Array;
  readonly #c: Calculation;
  readonly #changed: Uint8Array;

  constructor(calculation: Calculation) {
    this.#c = calculation;
    this.values = new Float64Array(calculation.size);
    this.#changed = new Uint8Array(calculation.size);
  }

  /**
   * The result with `nodes` exact, and every other step as far off as it really was. To round those steps afresh would
   * give them new errors by chance, and a step worth one ULP could then seem to be worth twelve.
   */
  withExact(nodes: readonly Node[]): number {
    return this.#run(this.#c.value, nodes, (node, exact, isChosen) => (isChosen ? exact : this.#erring(node, exact)));
  }

  /** The result with only `nodes` in error. */
  withOnly(nodes: readonly Node[]): number {
    return this.#run(this.#c.ideal, nodes, (node, exact, isChosen) => (isChosen ? this.#erring(node, exact) : exact));
  }

  /** The result in float64, where `casts` keep their operands' fractions and each of `inputs` moves by `shiftOf`. */
  withUnrounded(casts: readonly Node[], inputs: readonly Node[] = [], shiftOf?: (input: Node) => number): number {
    const c = this.#c;
    const chosen = [...casts, ...inputs].sort((a, b) => a - b);
    return this.#run(c.ideal, chosen, (node, exact, isChosen) => {
      if (!isChosen) return exact;
      return c.kind[node] === Kind.Input ? exact + shiftOf!(node) : this.values[c.operandsOf(node)[0]];
    });
  }

  /** `exact` with the error that the node really had. */
  #erring(node: Node, exact: number): number {
    const c = this.#c;
    const [value, before] = [c.value[node], c.exact[node]];
    const error = distance(value, before);
    if (error === 0) return exact;
    // An overflow, or an underflow to zero, happens again on any value near the one that it happened to.
    const isLost = error === Infinity || (value === 0 && isFloat(c.dtypeOf(node))) || overflows(c, node);
    if (!isLost) return exact + (value - before);
    const moved = distance(exact, before);
    return moved < Infinity && (moved === 0 || moved <= Math.abs(before) / 2) ? value : exact;
  }

  /** Starts from `base`, and works out again the `chosen` nodes, which are ascending, and all that they change. */
  #run(
    base: Float64Array,
    chosen: readonly Node[],
    valueOf: (node: Node, exact: number, isChosen: boolean) => number,
  ): number {
    const { values } = this;
    const { size, starts, operands, result } = this.#c;
    const changed = this.#changed.fill(0);
    values.set(base.subarray(0, size));
    for (let node = chosen[0], next = 0; node < size; node++) {
      const isChosen = next < chosen.length && node === chosen[next];
      if (isChosen) next++;
      let isReached = isChosen;
      for (let at = starts[node]; !isReached && at < starts[node + 1]; at++) isReached = changed[operands[at]] === 1;
      if (!isReached) continue;
      values[node] = valueOf(node, this.#c.evaluate(node, values), isChosen);
      changed[node] = Number(!Object.is(values[node], base[node]));
    }
    return values[result];
  }
}
