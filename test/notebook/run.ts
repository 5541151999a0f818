import * as v from 'valibot';
import { execute } from '../../src/notebook/execute.ts';
import { runEventSchema } from '../../src/notebook/output.ts';
import { answered } from '../../src/notebook/unknown-names/answered.ts';
import { build } from '../build.ts';

/** Runs a notebook in this thread. Each event is cloned and parsed, as it is on its way to the page. */
export async function run(source, job = {}) {
  const sent = [];
  const execution = await execute({ source, build, ...job }, (event) => sent.push(structuredClone(event)));
  const parsed = sent.map((event) => v.parse(runEventSchema, event));
  const events = await Promise.all(parsed.map((event) => (event.type === 'error' ? answered(event) : event)));
  const of = (type) => events.filter((event) => event.type === type);
  return {
    ...execution,
    events,
    of,
    error: of('error')[0],
    logs: of('log').map(({ text }) => text),
    diagnostics: of('diagnostic').map(({ diagnostic }) => diagnostic),
  };
}

export const lines = (...texts) => texts.join('\n');
