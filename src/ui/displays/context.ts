import { createContext, useContext } from 'react';
import type { Detail, DetailRequest, Display } from '../../analysis/display.ts';
import type { SourceLine } from '../../machine/source-line.ts';
import type { Notebook } from '../state/notebook.ts';

/** What the page does for one display. Keep it the same object between renders, unless a field changes. */
export interface DisplayContext {
  /** The notebook as it was run, which the display's line numbers are about. */
  ran: Notebook;
  /** Asks the worker that made this display. Rejects once that worker is gone. */
  requestDetail(request: DetailRequest): Promise<Detail>;
  /** Opens a line's tab, scrolls the editor to the line and marks it. */
  revealLine(where: SourceLine): void;
  /** A hook: the number that one of this display's lines has in the source now, or undefined if it is gone. */
  useLineNow(where: Partial<SourceLine>): number | undefined;
  /** The line that the editor's cursor is on. A timeline lights up its slices. */
  activeLine?: SourceLine;
  download(name: string, bytes: Uint8Array): void;
  /** What was pinned for this display. It survives edits and runs, until another notebook is opened. */
  pinned?: Display;
  /** Pins a display for this one, or with undefined lets it go. Absent for a display inside another. */
  pin?(display: Display | undefined): void;
}

export const PageContext = createContext<DisplayContext | undefined>(undefined);

export function usePage(): DisplayContext {
  const context = useContext(PageContext);
  if (!context) throw new Error('This component needs a DisplayView around it.');
  return context;
}
