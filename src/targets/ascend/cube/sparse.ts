// Products with a B of which two in every four terms are zero. B holds only the other two, and two bits for the place of each.
import { copyRow, type Feeds, type Row } from '../../../machine/instruction.ts';
import { readValues, viewOf, writeValues, type View } from '../../../machine/view.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { CUBE_CALLS } from '../ascendc/table/cube.ts';
import { resolverOf } from '../ascendc/table/resolve.ts';
import type { Block } from '../block.ts';
import { Pipe } from '../pipes.ts';
import { issueInside } from './cost.ts';
import { noteLoad } from './lineage.ts';
import { ROW_OF_FRACTALS } from './load-2d.ts';
import { checkOperands, factorOf, issueProduct, paramsOf, shapeOf } from './mmad.ts';
import { checkSpace, FRACTAL_BYTES, operand } from './operands.ts';
import { elementAt, inRows, placeOfSum, type ProductShape } from './product.ts';
import type { BraceList, LoadData2DParams, MmadParams } from './structs.ts';

const resolve = resolverOf(CUBE_CALLS);

/** The indices of B's elements lie in a buffer of their own, at a quarter of their address in L0B. */
const indicesOf = ({ core }: Block, call: string, { address, count }: View): View =>
  viewOf(core.memory('indices', call), address / 4, 'uint8', Math.ceil(count / 4));

/** Moves adjacent fractals of a sparse B from L1 into L0B, with 128 bytes of indices for each. */
export function LoadDataWithSparse(
  ...args: [dst: LocalTensor, src: LocalTensor, indices: LocalTensor, params: LoadData2DParams | BraceList]
): void {
  const { block, name, dst, src, indices, params } = resolve('LoadDataWithSparse', args);
  if (!block.runs('cube', name)) return;
  checkSpace(block, name, 'dst', dst, 'L0B');
  checkSpace(block, name, 'src', src, 'L1');
  checkSpace(block, name, 'indices', indices, 'L1');
  const { startIndex, repeatTimes } = ROW_OF_FRACTALS(block, name, params);
  const [first, count] = [startIndex * FRACTAL_BYTES, repeatTimes * FRACTAL_BYTES];
  if (count === 0) return;
  const to = operand(block, name, 'dst', dst, count);
  const from = operand(block, name, 'src', src.offset(first), count);
  const places = operand(block, name, 'indices', indices.offset(first / 4), count / 4);
  const row = copyRow(name, Pipe.MTE1);
  issueInside(block, row, { dst: to, sources: [from] }, 'L0B');
  block.core.alsoIssue(row, { dst: indicesOf(block, name, to), sources: [places] });
  noteLoad(block, name, to);
}

/** Four terms of A, two of B, and the byte with their indices. */
const QUARTET = 7;

/** Its sources are A, B, the indices, and what the sums start from. `shape.k` counts B's terms, which are half of A's. */
function sparseRow(shape: ProductShape): Row {
  const { m, n, k, group, start } = shape;
  const feeds: Feeds = (index, visit) => {
    const [i, j] = placeOfSum(m, index);
    if (i >= m || j >= n) return;
    if (start !== 'zero') visit(3, start === 'bias' ? j : index);
    for (let p = 0; p < k; p += 2) {
      const at = elementAt(shape.b, group, j, p);
      for (let term = 0; term < 4; term++) visit(0, elementAt(shape.a, group, i, 2 * p + term));
      visit(1, at);
      visit(1, at + 1);
      visit(2, at >> 2);
    }
  };
  const ideal: Row['ideal'] = (values) => {
    const first = values.length % QUARTET;
    let sum = first ? values[0] : 0;
    for (let at = first, shift = 0; at < values.length; at += QUARTET, shift ^= 4) {
      // The first index counts from the first of the four, and the second from the second.
      const bits = values[at + 6] >> shift;
      sum +=
        values[at + (bits & 3)] * values[at + 4] + values[at + Math.min(3, 1 + ((bits >> 2) & 3))] * values[at + 5];
    }
    return sum;
  };
  return {
    name: 'MmadWithSparse',
    pipe: Pipe.M,
    nature: 'sum',
    feeds,
    ideal,
    run({ dst, sources }) {
      const all = sources.map(readValues);
      writeValues(dst, (index) => {
        const values: number[] = [];
        feeds(index, (source, element) => values.push(all[source][element]));
        return Math.min(Math.max(ideal(values, index), -(2 ** 31)), 2 ** 31 - 1);
      });
    },
  };
}

/** c = a · b in int8, where LoadDataWithSparse has loaded b. k counts all of a's terms, of which b has half. */
export function MmadWithSparse(
  ...args: [c: LocalTensor, a: LocalTensor, b: LocalTensor, params: MmadParams | BraceList]
): void {
  const call = resolve('MmadWithSparse', args);
  const { block, name, a, b } = call;
  if (!block.runs('cube', name)) return;
  const params = paramsOf(call);
  checkOperands(call, params);
  const { m, n, k } = params;
  if (m * n * k === 0) return;
  if (a.element === 'int4' || k % 64 !== 0) {
    throw block.core.fault(
      'not-modelled',
      `${name} is modelled only for int8 with a k that is a multiple of 64. Pad k with zeros.`,
    );
  }
  const dense = { ...shapeOf(call, params), a: inRows(roundUp(k, 32), 32) };
  const shape = { ...dense, k: k / 2 };
  const right = factorOf(block, 'b', b, shape);
  issueProduct(call, params, shape, sparseRow(shape), [
    factorOf(block, 'a', a, dense),
    right,
    indicesOf(block, name, right),
  ]);
}
