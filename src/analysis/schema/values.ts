// What show sends to the page. Nested values are a flat list with depths, so checking them never recurses.
import * as v from 'valibot';
import { card, count, counters, dtype, finite, list, real, shape, text } from './basics.ts';

export const MOST_ENTRIES = 400;
export const MOST_TABLE_ROWS = 200;
export const MOST_TABLE_COLUMNS = 32;

const table = v.object({
  columns: list(text, MOST_TABLE_COLUMNS + 1),
  rows: list(list(text, MOST_TABLE_COLUMNS + 1), MOST_TABLE_ROWS),
});

const tableBlock = v.object({ kind: v.literal('table'), ...table.entries, rowCount: count });

/** The first and last rows and columns. Leading axes are folded into rows. */
const tensorBlock = v.object({
  kind: v.literal('tensor'),
  dtype,
  shape,
  summary: text,
  rows: list(count, 32),
  columns: list(count, 32),
  cells: list(list(text, 32), 32),
  /** A flat tensor that is broken into lines. `rows` then has the index at which each starts. */
  isWrapped: v.optional(v.boolean()),
});
export type TensorBlock = v.InferOutput<typeof tensorBlock>;

const runBlock = v.object({
  kind: v.literal('run'),
  card,
  cycles: real,
  microseconds: real,
  cores: count,
  coreLabel: text,
  /** "2 cube cores and 4 vector cores", where cores have kinds. */
  kinds: v.optional(text),
  isTimeOnly: v.optional(v.boolean()),
  outputs: list(text, 64),
  diagnostics: count,
  counters,
});
export type RunBlock = v.InferOutput<typeof runBlock>;

const graphBlock = v.object({
  kind: v.literal('graph'),
  name: text,
  nodes: list(
    v.object({
      label: text,
      dtype: text,
      shape,
      inputs: list(count, 64),
      role: v.picklist(['input', 'operation', 'output']),
      stage: v.optional(count),
      line: v.optional(count),
    }),
    MOST_ENTRIES,
  ),
  nodeCount: count,
  plan: table,
});
export type GraphBlock = v.InferOutput<typeof graphBlock>;

const segmentsBlock = v.object({
  kind: v.literal('segments'),
  operation: text,
  rowCount: count,
  segmentCount: count,
  rows: list(v.object({ segment: finite, text: v.optional(text) }), MOST_TABLE_ROWS),
  segments: list(v.object({ id: count, rows: count, text: v.optional(text) }), MOST_TABLE_ROWS),
});
export type SegmentsBlock = v.InferOutput<typeof segmentsBlock>;

const MOST_BYTES = 1024;
const bytesBlock = v.object({
  kind: v.literal('bytes'),
  type: text,
  size: v.pipe(count, v.maxValue(MOST_BYTES)),
  alignment: count,
  members: list(v.object({ name: text, offset: count, value: text, bytes: list(count, MOST_BYTES) }), 256),
});
export type BytesBlock = v.InferOutput<typeof bytesBlock>;

const length = v.pipe(count, v.minValue(1));
const axis = v.object({ length, padded: length, fractal: length, fractalStep: count, step: count });
const fractalsBlock = v.object({
  kind: v.literal('fractals'),
  format: text,
  dtype: text,
  elementBytes: finite,
  order: text,
  rows: axis,
  columns: axis,
});

const block = v.variant('kind', [
  v.object({ kind: v.literal('number'), value: real }),
  tableBlock,
  tensorBlock,
  runBlock,
  graphBlock,
  segmentsBlock,
  bytesBlock,
  fractalsBlock,
]);
export type Block = v.InferOutput<typeof block>;

const entry = v.object({ depth: v.pipe(count, v.maxValue(16)), key: v.optional(text), text, blocks: list(block, 64) });
export type Entry = v.InferOutput<typeof entry>;

export const showDisplay = v.object({
  kind: v.literal('show'),
  title: v.optional(text),
  entries: list(entry, MOST_ENTRIES + 32),
});
export type ShowDisplay = v.InferOutput<typeof showDisplay>;
