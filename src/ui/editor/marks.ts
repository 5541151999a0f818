// What the results have to say about lines of the source, for both editors.
import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { lineShares } from '../../analysis/display.ts';
import { useAtLinesNow } from '../state/lines.ts';
import { isOutput, type Output } from '../state/outputs.ts';
import { useResults } from '../state/results.ts';

export interface LineMark {
  line: number;
  severity: 'error' | 'warning';
  message: string;
}

export interface LineShare {
  line: number;
  percent: number;
  description: string;
}

function marksOf({ event }: Output): LineMark[] {
  if (event.type === 'error') {
    return event.line ? [{ line: event.line, severity: 'error', message: `${event.name}: ${event.message}` }] : [];
  }
  if (event.type !== 'diagnostic') return [];
  const { check, severity, message, line, otherLine } = event.diagnostic;
  return [...new Set([line, otherLine])].flatMap((at) =>
    at ? { line: at, severity, message: `${check}: ${message}` } : [],
  );
}

export function useLineMarks(): LineMark[] {
  const complaints = useResults(
    useShallow(({ outputs, sourceSince }) =>
      outputs.flat().filter((output) => output.run >= sourceSince && marksOf(output).length > 0),
    ),
  );
  const marks = useMemo(
    () => complaints.flatMap((output) => marksOf(output).map((mark) => ({ ...mark, ran: output.notebook }))),
    [complaints],
  );
  return useAtLinesNow(marks);
}

/** Each line's share of the busy cycles, in the timeline that the user last turned to or else the first. */
export function useLineShares(): LineShare[] {
  const timeline = useResults(({ outputs, profiled, sourceSince }) => {
    const timelines = outputs
      .flat()
      .filter(isOutput('display'))
      .filter(({ event }) => event.display.kind === 'timeline');
    const chosen = timelines.find(({ place }) => place === profiled) ?? timelines.at(0);
    return chosen && chosen.run >= sourceSince ? chosen : undefined;
  });

  const shares = useMemo(() => {
    if (!timeline) return [];
    const { display } = timeline.event;
    const where = display.title ? `“${display.title}”` : 'the timeline';
    return lineShares(display)
      .map(({ line, share }) => ({ ran: timeline.notebook, line, percent: Math.min(100, Math.round(100 * share)) }))
      .filter(({ line, percent }) => line > 0 && percent > 0)
      .map((share) => ({ ...share, description: `${share.percent}% of the busy cycles in ${where}` }));
  }, [timeline]);
  return useAtLinesNow(shares);
}
