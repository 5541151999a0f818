// Which instructions make one row of the list. A row is also what is made exact as a whole, to find its cost.
import { atLine } from '../../machine/site.ts';
import type { Step } from '../explanation.ts';
import { Kind, type Calculation, type Node } from './calculation.ts';
import { ulpsFrom } from './errors.ts';

/** Up to this many instructions are all listed. Past it, those of one kind are merged where there are many of them. */
const ALL_LISTED = 60;
const MANY_OF_A_KIND = 12;
const OPERANDS_KEPT = 8;

/** Map.groupBy, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(item);
  }
  return groups;
}

function noteOf(c: Calculation, node: Node): { note?: string } {
  if (c.instructionOf(node).row.nature === 'store') {
    return { note: 'Scalar code worked this value out, so the trail ends here.' };
  }
  const readsUnset = c.operandsOf(node).some((operand) => c.kind[operand] === Kind.Unset);
  return readsUnset ? { note: 'It reads memory that nothing had written.' } : {};
}

/** For each part, the part whose row it is in. The last of a kind stands for the rest. */
export function rowsOf(c: Calculation): Uint32Array {
  const rows = Uint32Array.from(c.parts.keys());
  if (rows.length <= ALL_LISTED) return rows;
  const kinds = groupBy(rows, (part) => {
    const { row, dst, site, call } = c.parts[part].instruction;
    return [row.name, dst.dtype, site, call, noteOf(c, c.shown[part]).note].join();
  });
  for (const kind of kinds.values()) {
    if (kind.length > MANY_OF_A_KIND) for (const part of kind) rows[part] = kind.at(-1)!;
  }
  return rows;
}

export function stepOf(c: Calculation, node: Node, count: number): Step {
  const { row, core, site, call } = c.instructionOf(node);
  const [dtype, value, operands] = [c.dtypeOf(node), c.value[node], c.operandsOf(node)];
  const note = row.note?.();
  return {
    instruction: row.name,
    dtype,
    value,
    ideal: c.ideal[node],
    operands: Array.from(operands.subarray(0, OPERANDS_KEPT), (at) => ({ value: c.value[at], dtype: c.dtypeOf(at) })),
    operandCount: operands.length,
    ulp: ulpsFrom(value, c.exact[node], dtype),
    count,
    core,
    ...atLine(site),
    ...(call && { call }),
    ...(note && { note }),
    ...noteOf(c, node),
  };
}
