import * as v from 'valibot';
import { type BuildRequest, buildRequestSchema } from '../compiler/request.ts';
import { formatBytes, LimitError, LIMITS } from '../limits.ts';

/** All of a request but its files' text: names, macros, and the C++ that is generated from the source. */
const MOST_OTHER_CHARACTERS = LIMITS.sourceBytes;

/** Each string counts one more than its length, so that a long list of empty ones is too large as well. */
const sizeOf = (texts: readonly string[]): number => texts.reduce((sum, text) => sum + text.length + 1, 0);

/** A request as notebook code sent it. The notebook's worker keeps to the limit itself, unless it was tampered with. */
export function checkRequest(sent: unknown): BuildRequest {
  const { success, output: request } = v.safeParse(buildRequestSchema, sent, { abortEarly: true });
  if (!success) throw new TypeError('The notebook sent the compiler something that is no source.');
  const { files, units, defines, includes, before, after } = request;
  const source = sizeOf(files.map(({ text }) => text)) - files.length;
  const other = sizeOf([...files.map(({ name }) => name), ...units, ...defines.flat(), ...includes, before, after]);
  if (source > LIMITS.sourceBytes || other > MOST_OTHER_CHARACTERS)
    throw new LimitError(`One build reads at most ${formatBytes(LIMITS.sourceBytes)} of source.`);
  return request;
}
