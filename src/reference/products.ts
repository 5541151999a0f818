import { checkTensor, Tensor } from '../numeric/tensor.ts';
import { shapeText } from './arguments.ts';

/** A product's rows are made this many at a time, so that each element of `b` is loaded once for all of them. */
const BAND = 4;

/** Adds `BAND` rows of the product to `sums`. Each sum runs in rising k. */
function addBand(sums: Float64Array, band: Float64Array, b: Float64Array, k: number, n: number): void {
  for (let p = 0; p < k; p++) {
    const [a0, a1, a2, a3] = [band[p], band[k + p], band[2 * k + p], band[3 * k + p]];
    for (let column = 0, from = p * n; column < n; column++) {
      const factor = b[from + column];
      sums[column] += a0 * factor;
      sums[n + column] += a1 * factor;
      sums[2 * n + column] += a2 * factor;
      sums[3 * n + column] += a3 * factor;
    }
  }
}

/** [..., M, K] by [..., K, N], of any types. Leading axes broadcast, as in NumPy. */
export function matmul(a: Tensor, b: Tensor): Tensor {
  checkTensor(a, "reference.matmul's first input");
  checkTensor(b, "reference.matmul's second input");
  const rank = Math.max(a.shape.length, b.shape.length);
  const [ofA, ofB] = [a, b].map(({ shape }) => [...Array<number>(rank - shape.length).fill(1), ...shape.slice(0, -2)]);
  const [[m, k], [rows, n]] = [a.shape.slice(-2), b.shape.slice(-2)];
  const broadcasts = ofA.every((length, axis) => length === ofB[axis] || length === 1 || ofB[axis] === 1);
  if (k === undefined || n === undefined || k !== rows || !broadcasts) {
    const shapes = `${shapeText(a.shape)} and ${shapeText(b.shape)}`;
    const hint = k !== rows && k === n ? ' If the second is stored as [N, K], transpose it.' : '';
    throw new RangeError(`reference.matmul needs shapes [..., M, K] and [..., K, N], but they are ${shapes}.${hint}`);
  }

  const batch = ofA.map((length, axis) => (length === 1 ? ofB[axis] : length));
  /** Which of an input's matrices goes into the result's `nth`. */
  const matrixOf = (own: readonly number[], nth: number): number => {
    let [matrix, stride] = [0, 1];
    for (let axis = batch.length - 1; axis >= 0; nth = Math.floor(nth / batch[axis]), stride *= own[axis--]) {
      matrix += (nth % own[axis]) * stride;
    }
    return matrix;
  };
  const [left, right] = [a.values(), b.values()];
  const [band, sums] = [new Float64Array(BAND * k), new Float64Array(BAND * n)];
  const fillBand = (nth: number, row: number): void => {
    const [atA, atB] = [(matrixOf(ofA, nth) * m + row) * k, matrixOf(ofB, nth) * k * n];
    band.set(left.subarray(atA, atA + BAND * k));
    addBand(sums.fill(0), band, right.subarray(atB), k, n);
  };
  return Tensor.build('float64', [...batch, m, n], (index) => {
    const within = index % (m * n);
    if (within % (BAND * n) === 0) fillBand((index - within) / (m * n), within / n);
    return sums[within % (BAND * n)];
  });
}
