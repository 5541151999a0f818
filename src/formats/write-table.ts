import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { concatenate, wideInteger } from '../numeric/codec.ts';
import { isFloat } from '../numeric/dtype.ts';
import { formatValue } from '../numeric/format.ts';
import type { Tensor } from '../numeric/tensor.ts';
import { hasTwoReadings, SAMPLE_ROWS } from './table.ts';
import { WHOLE } from './text.ts';

/** The values that are written at a time. */
const CHUNK = 4096;

/** One line for each run of the last axis, or for each value of a single axis. Values read back bit for bit. */
export function writeTable(tensor: Tensor, separator: string): Uint8Array {
  const { dtype, shape, size } = tensor;
  const columns = shape.length > 1 ? shape.at(-1)! : 1;
  const read = tensor.reader();
  const cell = (index: number): string => {
    const whole = wideInteger(tensor, index);
    if (whole !== undefined) return String(whole);
    const text = formatValue(read(index), dtype).replace('Infinity', 'inf').replace('NaN', 'nan');
    // As NumPy prints them. A row of 0, 1, 2 would otherwise look like a header.
    return isFloat(dtype) && WHOLE.test(text) ? `${text}.0` : text;
  };
  // The text's size is foretold from a sample, so that a tensor past the limit is refused before the long work.
  const sample = Array.from({ length: Math.min(size, CHUNK) }, (_, i) =>
    cell(Math.floor(((i * Math.SQRT2) % 1) * size)),
  );
  const foretold = (sample.join(',').length / sample.length) * size;
  const textOf = (start: number, length: number, write: (index: number) => string): string =>
    Array.from({ length }, (_, i) => write(start + i) + ((start + i + 1) % columns ? separator : '\n')).join('');
  // Whole numbers may look like a header, 0,1,2, or like decimal commas, 1,25. One plus sign settles both.
  const beginsLikeHeader = (): boolean => {
    for (let column = 0; column < columns; column++) if (read(column) !== column) return false;
    return true;
  };
  const needsSign =
    size > 0 &&
    !isFloat(dtype) &&
    (columns === 2 || beginsLikeHeader()) &&
    hasTwoReadings(textOf(0, Math.min(size, columns * (columns === 2 ? SAMPLE_ROWS : 2)), cell));
  const signed = (index: number): string => (index === 1 ? '+' : '') + cell(index);
  const pieces: Uint8Array[] = [];
  let written = 0;
  for (let start = 0; start < size; start += CHUNK) {
    pieces.push(new TextEncoder().encode(textOf(start, Math.min(CHUNK, size - start), needsSign ? signed : cell)));
    written += pieces.at(-1)!.length;
    if (Math.max(written, 0.99 * foretold) > LIMITS.tensorBytes) {
      throw new LimitError(
        `As text it takes about ${formatBytes(Math.max(written, foretold))}, and the limit for one file is ${formatBytes(LIMITS.tensorBytes)}. Save it as .npy.`,
      );
    }
  }
  return concatenate(pieces);
}
