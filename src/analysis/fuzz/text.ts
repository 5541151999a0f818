// A fuzz in words, for the page and the command line.
import type { Diagnostic } from '../../machine/diagnostic.ts';
import { lineLabel } from '../../machine/source-line.ts';
import type { Display } from '../display.ts';
import type { FuzzDisplay, FuzzFailure } from '../schema/fuzz.ts';
import { indent } from '../text-table.ts';
import { counted, formatCount, formatFigure } from '../words.ts';

/** " at add.asc:12", or nothing where the line is not known. */
export const placeOf = ({ file, line }: Pick<Diagnostic, 'file' | 'line'>): string =>
  line ? ` at ${lineLabel({ file, line })}` : '';

export const findingText = (finding: Pick<Diagnostic, 'code' | 'message' | 'file' | 'line'>): string =>
  `${finding.code}${placeOf(finding)}: ${finding.message}`;

/** "200 of 200,000 combinations · 62 more runs to shrink · seed 0". */
export function scopeOf({ cases, combinations, outcomes, seed }: FuzzDisplay): string {
  const shrinking = outcomes.length - cases;
  const all = combinations < 1e9 ? counted(combinations, 'combination') : `${formatFigure(combinations)} combinations`;
  return [
    `${formatCount(cases)} of ${all}`,
    ...(shrinking > 0 ? [`${counted(shrinking, 'more run')} to shrink`] : []),
    `seed ${seed}`,
  ].join(' · ');
}

export function unfinishedText({ cases, planned }: FuzzDisplay): string {
  return `Unfinished: ${cases < planned ? `${formatCount(cases)} of ${formatCount(planned)} cases tried` : 'shrinking'}`;
}

function failureLines(failure: FuzzFailure, linesOf: (inner: Display) => string[]): string[] {
  const { message, extent, notes, findings, comparison, tiling, reproduction } = failure;
  const others = findings.filter((finding) => !message.endsWith(finding.message));
  return [
    ...message.split('\n'),
    ...others.map((finding) => `${finding.severity} ${findingText(finding)}`),
    ...[comparison, tiling].flatMap((inner) => (inner ? linesOf(inner) : [])),
    extent,
    ...notes,
    `to run it again: ${reproduction}`,
  ];
}

export function fuzzLines(display: FuzzDisplay, linesOf: (inner: Display) => string[]): string[] {
  const { verdict, tolerance, notes, failures } = display;
  return [
    ...(display.isDraft ? [unfinishedText(display)] : []),
    verdict,
    scopeOf(display),
    ...(tolerance ? [`tolerance: ${tolerance}`] : []),
    ...notes,
    ...failures.flatMap((failure, n) => [
      `failure ${n + 1}, smallest case found: ${failure.label}`,
      ...indent(failureLines(failure, linesOf)),
    ]),
  ];
}
