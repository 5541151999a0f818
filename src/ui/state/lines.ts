// A result's line numbers are about the text that was run. These give the lines of the text as it is now.
import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { SourceLine } from '../../machine/source-line.ts';
import { revealLine } from './caret.ts';
import { type LineMap, mapLines } from './line-map.ts';
import { type Notebook, useNotebook } from './notebook.ts';
import { dismiss, notify } from './notices.ts';
import { blobIn, textIn, useTextsRead } from './texts.ts';

/** For each notebook that was run and each of its files, the map to the text that was last asked about. */
const maps = new WeakMap<Notebook, Map<string | undefined, { text: string; map: LineMap }>>();

/** Undefined where the text is unchanged. A file that is missing on either side has no lines in common. */
function mapTo(now: Notebook, ran: Notebook, file: string | undefined): LineMap | undefined {
  const blob = file && blobIn(now, file);
  if (blob && blob === blobIn(ran, file)) return undefined;
  const [text, before] = [textIn(now, file), textIn(ran, file)];
  if (text === undefined || before === undefined) return [];
  if (text === before) return undefined;
  const byFile = maps.get(ran) ?? maps.set(ran, new Map()).get(ran)!;
  if (byFile.get(file)?.text !== text) byFile.set(file, { text, map: mapLines(before, text) });
  return byFile.get(file)!.map;
}

/** Where a line of `ran` is `now`. Undefined if it has been deleted, or rewritten past recognition. */
export function lineIn(now: Notebook, ran: Notebook, { file, line }: Partial<SourceLine>): number | undefined {
  if (!line) return undefined;
  const map = mapTo(now, ran, file);
  const index = map ? map[line - 1] : line - 1;
  return index === undefined ? undefined : index + 1;
}

export function useLineNow(ran: Notebook, where: Partial<SourceLine>): number | undefined {
  useTextsRead();
  return useNotebook((now) => lineIn(now, ran, where));
}

/** Each item at the line where it is now, without those whose line is gone. Keep `items` the same between renders. */
export function useAtLinesNow<Item extends SourceLine & { ran: Notebook }>(items: readonly Item[]): Item[] {
  useTextsRead();
  const lines = useNotebook(useShallow((now) => items.map((item) => lineIn(now, item.ran, item))));
  return useMemo(() => items.flatMap((item, n) => (lines[n] ? { ...item, line: lines[n] } : [])), [items, lines]);
}

/** The other way round: the line of `ran` that has become this one. */
export function lineWhenRun(now: Notebook, ran: Notebook, { file, line }: Partial<SourceLine>): number | undefined {
  if (!line) return undefined;
  const map = mapTo(now, ran, file);
  return map ? map.indexOf(line - 1) + 1 || undefined : line;
}

/** Shows in the editor what was this line when `ran` was run. */
export function revealLineOf(ran: Notebook, where: SourceLine): void {
  const now = lineIn(useNotebook.getState(), ran, where);
  const of = where.file ?? 'that run';
  if (!now) return notify('lines', `Line ${where.line} of ${of} has since been deleted or rewritten.`, 'info');
  dismiss('lines');
  revealLine(now, false, where.file);
}
