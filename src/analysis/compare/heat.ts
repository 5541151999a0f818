import { BLOCK } from '../../numeric/blocks.ts';
import { UNBOUNDED } from '../omissions.ts';
import { byMetric, HEAT_COLUMNS, HEAT_ROWS, METRICS, type Heat } from '../schema/accuracy.ts';
import { omissionAt, UNMEASURED, type Collector } from './pair.ts';

/** A shape with two or more real axes as rows of its last real one. */
export function matrixOf(shape: readonly number[]): { rows: number; columns: number } | undefined {
  const axes = shape.filter((length) => length !== 1);
  if (axes.length < 2 || axes.includes(0)) return undefined;
  return { rows: axes.slice(0, -1).reduce((product, length) => product * length), columns: axes.at(-1)! };
}

/** A chunk cut into runs of neighbours in one cell. Run n lies in `cells[n]`, from `starts[n]` up to `starts[n + 1]`. */
interface Runs {
  count: number;
  readonly cells: Int32Array;
  readonly starts: Int32Array;
}

/** `first` is the index of the chunk's first element. */
function raisePeaks({ error, at }: Heat['peaks']['ulp'], errors: Float64Array, runs: Runs, first: number): void {
  const { count, cells, starts } = runs;
  for (let n = 0; n < count; n++) {
    let peak = error[cells[n]];
    let place = -1;
    for (let i = starts[n], end = starts[n + 1]; i < end; i++) if (errors[i] > peak) peak = errors[(place = i)];
    if (place < 0) continue;
    error[cells[n]] = peak;
    at[cells[n]] = first + place;
  }
}

/** The largest error in each cell of a grid over the tensor. Undefined for a flat one. */
export function collectHeat(shape: readonly number[]): Collector<Heat> | undefined {
  const matrix = matrixOf(shape);
  if (!matrix) return undefined;
  const { rows, columns } = matrix;
  const rowStep = Math.ceil(rows / HEAT_ROWS);
  const columnStep = Math.ceil(columns / HEAT_COLUMNS);
  const across = Math.ceil(columns / columnStep);
  const size = Math.ceil(rows / rowStep) * across;
  const peaks = byMetric(() => ({ error: new Float64Array(size).fill(UNMEASURED), at: new Uint32Array(size) }));
  const runs: Runs = { count: 0, cells: new Int32Array(BLOCK), starts: new Int32Array(BLOCK + 1) };
  return {
    add(chunk) {
      const { first, count, hasOmissions } = chunk;
      runs.count = 0;
      for (let start = 0, end = 0; start < count; start = end) {
        const row = Math.floor((first + start) / columns);
        const column = first + start - row * columns;
        const cell = Math.floor(row / rowStep) * across + Math.floor(column / columnStep);
        end = Math.min(count, start + columnStep - (column % columnStep), start + columns - column);
        runs.cells[runs.count++] = cell;
        runs.starts[runs.count] = end;
        for (let i = start; hasOmissions && i < end; i++) {
          const kind = omissionAt(chunk, i);
          for (const metric of kind ? METRICS : []) {
            if (!UNBOUNDED[metric].includes(kind!) || peaks[metric].error[cell] === Infinity) continue;
            peaks[metric].error[cell] = Infinity;
            peaks[metric].at[cell] = first + i;
          }
        }
      }
      for (const metric of METRICS) raisePeaks(peaks[metric], chunk[metric], runs, first);
    },
    result: () => ({ rows, columns, rowStep, columnStep, peaks }),
  };
}
