// What a run emits. Notebook code is untrusted, so whoever receives events from another thread parses them with this.
import * as v from 'valibot';
import { Display, transferablesOf } from '../analysis/display.ts';
import { count } from '../analysis/schema/basics.ts';
import { diagnostic, file, line, thrown } from '../analysis/schema/problems.ts';
import { controlSchema } from '../api/control.ts';
import { DTYPES } from '../numeric/dtype.ts';
import { lookupsSchema } from './unknown-names/lookups.ts';

/** An index into the run's cells. */
const cell = count;

const cellSchema = v.object({
  kind: v.picklist(['code', 'markdown']),
  firstLine: count,
  lastLine: count,
  title: v.string(),
  text: v.string(),
});

export const runEventSchema = v.variant('type', [
  // Always first. After a syntax error these are `splitCells(source)`.
  v.object({ type: v.literal('cells'), cells: v.array(cellSchema) }),
  // Each code cell starts and ends, in order. One that throws does not end.
  v.object({ type: v.literal('cell-start'), cell }),
  v.object({ type: v.literal('cell-end'), cell, milliseconds: v.number() }),
  v.object({ type: v.literal('log'), cell, file, line, level: v.picklist(['log', 'warn', 'error']), text: v.string() }),
  // `id` counts displays from 0, and names this one in a request for detail.
  v.object({ type: v.literal('display'), cell, file, line, id: count, display: Display }),
  // `control.value` is the value in force. `rejected` says why the one that was asked for is not.
  v.object({ type: v.literal('control'), cell, line, control: controlSchema, rejected: v.optional(v.string()) }),
  v.object({ type: v.literal('diagnostic'), cell, diagnostic }),
  // `tensor` says what was saved, which the file itself may not: a CSV file has no dtype.
  v.object({
    type: v.literal('saved'),
    cell,
    name: v.string(),
    bytes: v.instance(Uint8Array),
    tensor: v.optional(v.object({ dtype: v.picklist(DTYPES), shape: v.array(count) })),
  }),
  // An error follows, unless the notebook catches it.
  v.object({ type: v.literal('missing-file'), cell, name: v.string() }),
  // `draft` is the display that is being made. It stands in until the next draft or display.
  v.object({
    type: v.literal('progress'),
    cell,
    label: v.string(),
    done: count,
    total: count,
    draft: v.optional(Display),
  }),
  // It ends the run. `cell` is the one that was running, and `line` may lie in another.
  v.object({
    type: v.literal('error'),
    cell,
    ...thrown.entries,
    column: line,
    lookups: v.optional(lookupsSchema),
  }),
  // Always last. `ok` is false after an error event. With `leftNothing`, the page's worker is fit for another run.
  v.object({ type: v.literal('end'), ok: v.boolean(), leftNothing: v.optional(v.boolean()) }),
]);

export type RunEvent = v.InferOutput<typeof runEventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

/** The buffers that may be moved, rather than copied, when an event crosses to another thread. */
export function eventTransferables(event: RunEvent): ArrayBuffer[] {
  if (event.type === 'display') return transferablesOf(event.display);
  return event.type === 'saved' ? [event.bytes.buffer as ArrayBuffer] : [];
}
