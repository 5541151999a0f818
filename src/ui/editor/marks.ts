// What the results have to say about lines of the source, for both editors.
import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { lineShares } from '../../analysis/display.ts';
import { lineKey, type SourceLine } from '../../machine/source-line.ts';
import { useAtLinesNow } from '../state/lines.ts';
import { isOutput, type Output } from '../state/outputs.ts';
import { useResults } from '../state/results.ts';

export interface LineMark extends SourceLine {
  severity: 'error' | 'warning';
  message: string;
}

export interface LineShare extends SourceLine {
  percent: number;
  description: string;
}

function marksOf({ event }: Output): LineMark[] {
  if (event.type === 'error') {
    const { file, line, name, message } = event;
    return line ? [{ file, line, severity: 'error', message: `${name}: ${message}` }] : [];
  }
  if (event.type !== 'diagnostic') return [];
  const { check, severity, message, file, line = 0, otherFile, otherLine = 0 } = event.diagnostic;
  const [first, other] = [
    { file, line },
    { file: otherFile, line: otherLine },
  ];
  return (lineKey(first) === lineKey(other) ? [first] : [first, other]).flatMap((where) =>
    where.line ? { ...where, severity, message: `${check}: ${message}` } : [],
  );
}

/** Those of the notebook and of every source file. */
export function useAllLineMarks(): LineMark[] {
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

function useInFile<Item extends SourceLine>(items: readonly Item[], file: string | undefined): Item[] {
  return useMemo(() => items.filter((item) => item.file === file), [items, file]);
}

/** Those of a source file, or without `file` the notebook's. */
export function useLineMarks(file: string | undefined): LineMark[] {
  return useInFile(useAllLineMarks(), file);
}

/** Each line's share of the busy cycles, in the timeline that the user last turned to or else the first. */
export function useLineShares(file: string | undefined): LineShare[] {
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
      .map(({ share, ...at }) => ({ ran: timeline.notebook, ...at, percent: Math.min(100, Math.round(100 * share)) }))
      .filter(({ line, percent }) => line > 0 && percent > 0)
      .map((share) => ({ ...share, description: `${share.percent}% of the busy cycles in ${where}` }));
  }, [timeline]);
  return useInFile(useAtLinesNow(shares), file);
}
