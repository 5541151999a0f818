// How the runs of a fuzz are drawn and named.
import { PASSED, type FuzzDisplay, type FuzzParameter } from '../../../analysis/schema/fuzz.ts';
import { formatCount } from '../../../analysis/words.ts';
import { ALARM, MUTED, seriesColour } from '../parts/colours.ts';

/** Green is left out, since it would read as a pass. */
const FAILURE_COLOURS = [ALARM, ...[1, 6, 3, 0, 5, 4].map(seriesColour), 'var(--text)'];

export const PASS_COLOUR = MUTED;

export const failureColour = (index: number): string => FAILURE_COLOURS[index] ?? FAILURE_COLOURS.at(-1);

export function outcomeName({ failures }: FuzzDisplay, outcome: number): string {
  if (outcome === PASSED) return 'No failure';
  if (outcome >= failures.length) return 'Other failures';
  return failures.length > 1 ? `Failure ${outcome + 1}` : 'Failed';
}

export const valueText = ({ choices }: FuzzParameter, number: number): string =>
  choices ? String(choices[number]) : formatCount(number);
