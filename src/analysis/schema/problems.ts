// Findings and errors, as they cross to the page.
import * as v from 'valibot';
import { count } from './basics.ts';

/** 1-based. Absent when it is not known. */
export const line = v.optional(count);
/** The source file of `line`. Absent for the notebook itself. */
export const file = v.optional(v.string());

export const diagnostic = v.object({
  check: v.picklist(['memcheck', 'racecheck', 'initcheck', 'synccheck', 'usage']),
  severity: v.picklist(['error', 'warning']),
  message: v.string(),
  // A notebook may throw a DeviceError of its own making, with no code.
  code: v.optional(v.string(), ''),
  line,
  file,
  otherLine: line,
  otherFile: file,
  core: v.optional(count),
  coreName: v.optional(v.string()),
  count: v.optional(count),
});

/** `fault` is a DeviceError's. */
export const thrown = v.object({ file, line, name: v.string(), message: v.string(), fault: v.optional(diagnostic) });
export type Thrown = v.InferOutput<typeof thrown>;
