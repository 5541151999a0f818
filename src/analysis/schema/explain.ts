// What explain sends to the page.
import * as v from 'valibot';
import { count, dtype, file, list, real, shape, text } from './basics.ts';

const step = v.object({
  instruction: text,
  dtype,
  value: real,
  ideal: real,
  operands: list(v.object({ value: real, dtype }), 64),
  operandCount: count,
  ulp: real,
  cost: v.optional(real),
  scalarCost: v.optional(real),
  count,
  core: count,
  line: v.optional(count),
  file,
  call: v.optional(text),
  note: v.optional(text),
});

export const explanation = v.object({
  steps: list(step, 5000),
  worst: v.optional(v.object({ step: count, cause: text, message: text })),
  cause: text,
  summary: text,
});
export type ExplanationData = v.InferOutput<typeof explanation>;

export const explainDisplay = v.object({
  kind: v.literal('explain'),
  title: v.optional(text),
  device: text,
  dtype,
  shape,
  index: count,
  value: text,
  explanation,
});
export type ExplainDisplay = v.InferOutput<typeof explainDisplay>;
