// A result's line numbers are about the source that was run. These give the lines of the source as it is now.
import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { revealLine } from './caret.ts';
import { type LineMap, mapLines } from './line-map.ts';
import { type Notebook, useNotebook } from './notebook.ts';
import { dismiss, notify } from './notices.ts';

/** For each notebook that was run, the map to the source that was last asked about. */
const maps = new WeakMap<Notebook, { source: string; map: LineMap }>();

function mapTo(source: string, ran: Notebook): LineMap {
  if (maps.get(ran)?.source !== source) maps.set(ran, { source, map: mapLines(ran.source, source) });
  return maps.get(ran)!.map;
}

/** Where a line of `ran` is in `source`. Undefined if it has been deleted, or rewritten past recognition. */
export function lineIn(source: string, ran: Notebook, line: number | undefined): number | undefined {
  if (!line) return undefined;
  if (source === ran.source) return line;
  const index = mapTo(source, ran)[line - 1];
  return index === undefined ? undefined : index + 1;
}

export function useLineNow(ran: Notebook, line: number | undefined): number | undefined {
  return useNotebook(({ source }) => lineIn(source, ran, line));
}

/** Each item at the line where it is now, without those whose line is gone. Keep `items` the same between renders. */
export function useAtLinesNow<Item extends { ran: Notebook; line: number }>(items: readonly Item[]): Item[] {
  const lines = useNotebook(useShallow(({ source }) => items.map(({ ran, line }) => lineIn(source, ran, line))));
  return useMemo(() => items.flatMap((item, n) => (lines[n] ? { ...item, line: lines[n] } : [])), [items, lines]);
}

/** The other way round: the line of `ran` that has become `line` of `source`. */
export function lineWhenRun(source: string, ran: Notebook, line: number | undefined): number | undefined {
  if (!line || source === ran.source) return line;
  return mapTo(source, ran).indexOf(line - 1) + 1 || undefined;
}

/** Shows in the editor what was `line` when `ran` was run. */
export function revealLineOf(ran: Notebook, line: number): void {
  const now = lineIn(useNotebook.getState().source, ran, line);
  if (!now) return notify('lines', `Line ${line} of that run has since been deleted or rewritten.`, 'info');
  dismiss('lines');
  revealLine(now);
}
