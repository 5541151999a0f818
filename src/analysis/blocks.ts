// The things that `show` draws: tensors, runs and the targets' pictures, each cut to what a page can hold.
import type { MemoryPicture, Picture } from '../machine/picture.ts';
import { detailsOf, type Run } from '../machine/run.ts';
import { atLine } from '../machine/site.ts';
import { compareLines } from '../machine/source-line.ts';
import { BYTES } from '../numeric/dtype.ts';
import { formatShape, NO_VALUE } from '../numeric/format.ts';
import { sizeOf } from '../numeric/shape.ts';
import type { Tensor } from '../numeric/tensor.ts';
import { textAt } from './compare/elements.ts';
import { MOST_COUNTED_LINES, type Card, type Counters } from './schema/basics.ts';
import { MOST_ENTRIES, MOST_TABLE_ROWS, type Block, type RunBlock, type TensorBlock } from './schema/values.ts';
import { counted, formatCount, formatFigure } from './words.ts';

/** All indices below `length`, or if there are more than `most`, those at both ends. */
function ends(length: number, most: number): number[] {
  return Array.from({ length: Math.min(length, most) }, (_, i) =>
    length > most && i >= most / 2 ? length - most + i : i,
  );
}

function summaryOf(tensor: Tensor, unset?: Uint8Array): string {
  if (tensor.role !== 'data') return 'uninitialised';
  if (tensor.size < 2) return tensor.size === 0 ? 'no elements' : '';
  const read = tensor.reader();
  let [lowest, highest, sum, nans, infinities, unknown] = [-1, -1, 0, 0, 0, 0];
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < tensor.size; i++) {
    const value = read(i);
    if (unset?.[i]) unknown++;
    else if (Number.isNaN(value)) nans++;
    else if (!Number.isFinite(value)) infinities++;
    else {
      if (value < low) [low, lowest] = [value, i];
      if (value > high) [high, highest] = [value, i];
      sum += value;
    }
  }
  const finite = tensor.size - nans - infinities - unknown;
  return [
    finite > 0 &&
      `min ${textAt(tensor, lowest)}, max ${textAt(tensor, highest)}, mean ${formatFigure(sum / finite, 4)}`,
    nans > 0 && `${formatCount(nans)} NaN`,
    infinities > 0 && `${formatCount(infinities)} infinite`,
    unknown > 0 && `${formatCount(unknown)} with no value (${NO_VALUE})`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function tensorText({ dtype, shape }: Tensor): string {
  return `${dtype} ${formatShape(shape)}`;
}

export function tensorBlock(tensor: Tensor): TensorBlock {
  const { dtype, shape } = tensor;
  const width = shape.at(-1) ?? 1;
  const hasValues = tensor.role === 'data' && tensor.size > 0;
  const rows = hasValues ? ends(sizeOf(shape.slice(0, -1)), 12) : [];
  const columns = hasValues ? ends(width, width <= 32 && rows.length === 1 ? 32 : width <= 16 ? 16 : 8) : [];
  const cells = rows.map((row) => columns.map((column) => textAt(tensor, row * width + column)));
  return { kind: 'tensor', dtype, shape: [...shape], summary: summaryOf(tensor), rows, columns, cells };
}

/** In rows that are short enough to be seen whole, and that divide into 32-byte blocks. */
export function memoryBlock({ place, values, unset }: MemoryPicture): TensorBlock {
  const { dtype, size } = values;
  const width = BYTES[dtype] > 1 ? 8 : 16;
  const rows = ends(Math.ceil(size / width), 16).map((row) => row * width);
  const columns = ends(Math.min(size, width), width);
  const textOf = (index: number): string => (index >= size ? '' : unset[index] ? NO_VALUE : textAt(values, index));
  const cells = rows.map((row) => columns.map((column) => textOf(row + column)));
  const summary = [place, size > 0 && summaryOf(values, unset)].filter(Boolean).join(': ');
  return { kind: 'tensor', dtype, shape: [size], summary, rows, columns, cells, isWrapped: true };
}

export function cardOf(run: Run): Card {
  const { card } = detailsOf(run);
  return { ...card, rows: [...card.rows], notModelled: [...card.notModelled] };
}

export function countersOf(run: Run): Counters {
  const totals = Object.entries(run.counters).map(([name, value]) => ({ name, value }));
  const lines = (detailsOf(run).lineCounters ?? [])
    .map(({ site, counters }) => ({ line: 0, ...atLine(site), counters }))
    .filter(({ line }) => line > 0)
    .sort(compareLines)
    .slice(0, MOST_COUNTED_LINES)
    .map(({ counters, ...where }) => ({ ...where, values: totals.map(({ name }) => counters[name] ?? 0) }));
  return { totals, lines };
}

function kindsText(run: Run): string | undefined {
  const { cores } = detailsOf(run);
  if (!cores) return undefined;
  const kinds = run.cores.map(({ id }) => cores[id].kind);
  return [...new Set(kinds)].map((kind) => counted(kinds.filter((own) => own === kind).length, kind)).join(' and ');
}

export function runBlock(run: Run): RunBlock {
  return {
    kind: 'run',
    card: cardOf(run),
    cycles: run.cycles,
    microseconds: run.microseconds,
    cores: run.cores.length,
    coreLabel: detailsOf(run).coreLabel,
    kinds: kindsText(run),
    isTimeOnly: detailsOf(run).isTimeOnly,
    outputs: run.outputs.slice(0, 64).map(tensorText),
    diagnostics: run.diagnostics.length,
    counters: countersOf(run),
  };
}

export function pictureBlock(picture: Picture): Block {
  // The casts only drop `readonly`.
  if (picture.kind === 'bytes' || picture.kind === 'fractals') return picture as Block;
  if (picture.kind === 'table') {
    return { ...picture, rows: picture.rows.slice(0, MOST_TABLE_ROWS), rowCount: picture.rows.length } as Block;
  }
  if (picture.kind === 'segments') {
    const [rows, segments] = [picture.rows.slice(0, MOST_TABLE_ROWS), picture.segments.slice(0, MOST_TABLE_ROWS)];
    return { ...picture, rows, segments };
  }
  const { nodes, plan } = picture;
  return {
    ...picture,
    nodes: nodes.slice(0, MOST_ENTRIES),
    nodeCount: nodes.length,
    plan: { columns: plan.columns, rows: plan.rows.slice(0, MOST_TABLE_ROWS) },
  } as Block;
}
