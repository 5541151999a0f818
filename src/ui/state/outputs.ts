// How a run's events take the place of the previous run's, one by one, so that nothing on the page blinks or jumps.
import type { EventOf } from '../../notebook/output.ts';
import type { Notebook } from './notebook.ts';

export type ShownEvent = EventOf<'log' | 'display' | 'control' | 'diagnostic' | 'saved' | 'missing-file' | 'error'>;

export interface Output<Event extends ShownEvent = ShownEvent> {
  /** The same in each run for the output at the same place in its cell. */
  key: string;
  /** The id of the run that made it. Later runs have larger ids. */
  run: number;
  /** What that run was given. The event's line numbers are about this source. */
  notebook: Notebook;
  event: Event;
  /** Its kind, and how many of that kind the run made before it. */
  place: string;
}

export type OutputOf<Type extends ShownEvent['type']> = Output<EventOf<Type>>;

export function isOutput<Type extends ShownEvent['type']>(type: Type): (output: Output) => output is OutputOf<Type> {
  return (output): output is OutputOf<Type> => output.event.type === type;
}

export const kindOf = (event: ShownEvent): string => (event.type === 'display' ? event.display.kind : event.type);

/** The id of a display that is still being made. The run's next display takes its place. */
export const DRAFT = -1;

const isDraft = ({ event }: Output): boolean => event.type === 'display' && event.id === DRAFT;

/** A cell's outputs with one more: those of `run` in order, then the older ones that it has not replaced yet. */
export function withOutput(outputs: readonly Output[], added: Omit<Output, 'key'>): Output[] {
  const { run, event } = added;
  const fresh = outputs.filter((output) => output.run === run && !(event.type === 'display' && isDraft(output)));
  const kind = kindOf(event);
  const within =
    event.type === 'control' ? event.control.label : fresh.filter((output) => kindOf(output.event) === kind).length;
  const key = `${kind}:${within}`;
  return [...fresh, { key, ...added }, ...outputs.filter((output) => output.run !== run && output.key !== key)];
}

/** What a cell keeps when `run` did not get through it. Older results stay, but older complaints would mislead. */
export function afterFailure(outputs: readonly Output[], run: number): readonly Output[] {
  const kept = outputs.filter(
    ({ run: from, event }) => from === run || !['error', 'missing-file'].includes(event.type),
  );
  return kept.length === outputs.length ? outputs : kept;
}
