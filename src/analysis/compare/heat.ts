import { UNBOUNDED } from '../omissions.ts';
import { byMetric, HEAT_COLUMNS, HEAT_ROWS, METRICS, type Heat } from '../schema/accuracy.ts';
import { allocatePeaks, Groups, raisePeaks } from './curves.ts';
import { omissionAt, type Collector } from './pair.ts';

/** A shape with two or more real axes as rows of its last real one. */
export function matrixOf(shape: readonly number[]): { rows: number; columns: number } | undefined {
  const axes = shape.filter((length) => length !== 1);
  if (axes.length < 2 || axes.includes(0)) return undefined;
  return { rows: axes.slice(0, -1).reduce((product, length) => product * length), columns: axes.at(-1)! };
}

/** The largest error in each cell of a grid over the tensor. Undefined for a flat one. */
export function collectHeat(shape: readonly number[]): Collector<Heat> | undefined {
  const matrix = matrixOf(shape);
  if (!matrix) return undefined;
  const { rows, columns } = matrix;
  const rowStep = Math.ceil(rows / HEAT_ROWS);
  const columnStep = Math.ceil(columns / HEAT_COLUMNS);
  const across = Math.ceil(columns / columnStep);
  const peaks = byMetric(() => allocatePeaks(Math.ceil(rows / rowStep) * across));
  const cells = new Groups();
  return {
    add(chunk) {
      const { first, count, hasOmissions } = chunk;
      cells.count = 0;
      for (let start = 0, end = 0; start < count; start = end) {
        const row = Math.floor((first + start) / columns);
        const column = first + start - row * columns;
        const cell = Math.floor(row / rowStep) * across + Math.floor(column / columnStep);
        end = Math.min(count, start + columnStep - (column % columnStep), start + columns - column);
        cells.push(cell, start, end);
        for (let i = start; hasOmissions && i < end; i++) {
          const kind = omissionAt(chunk, i);
          for (const metric of kind ? METRICS : []) {
            if (!UNBOUNDED[metric].includes(kind!) || peaks[metric].error[cell] === Infinity) continue;
            peaks[metric].error[cell] = Infinity;
            peaks[metric].at[cell] = first + i;
          }
        }
      }
      for (const metric of METRICS) raisePeaks(peaks[metric], chunk[metric], cells, first);
    },
    result: () => ({ rows, columns, rowStep, columnStep, peaks }),
  };
}
