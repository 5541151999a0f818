// What each tab remembers in the plain editor. A browser keeps one undo history for the whole page, and drops a text
// area's part of it when another tab takes its place.
import type { KeyboardEvent } from 'react';
import { useNotebook } from '../state/notebook.ts';

/** Edits that follow each other more closely than this are undone together. */
const PAUSE_MS = 700;
const MOST_STEPS = 200;

interface History {
  undo: string[];
  redo: string[];
  /** By `performance.now`. */
  lastEdit: number;
  scroll?: { top: number; left: number };
}

/** By file name, and the notebook's under undefined. */
const histories = new Map<string | undefined, History>();
useNotebook.subscribe((now, before) => now.opening === before.opening || histories.clear());

function historyOf(file: string | undefined): History {
  return histories.get(file) ?? histories.set(file, { undo: [], redo: [], lastEdit: -Infinity }).get(file)!;
}

/** `before` is the text that an edit has just changed. */
export function rememberEdit(file: string | undefined, before: string): void {
  const history = historyOf(file);
  if (performance.now() - history.lastEdit > PAUSE_MS) history.undo = [...history.undo.slice(1 - MOST_STEPS), before];
  history.redo = [];
  history.lastEdit = performance.now();
}

/** Where the part of `text` that differs from `other` ends. */
function endOfChange(text: string, other: string): number {
  const most = Math.min(text.length, other.length);
  let head = 0;
  while (head < most && text[head] === other[head]) head++;
  let tail = 0;
  while (tail < most - head && text.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return text.length - tail;
}

/** Carries out the keys for undo and redo. `edit` is given the text that they lead to. */
export function undoByKey(
  event: KeyboardEvent<HTMLTextAreaElement>,
  file: string | undefined,
  edit: (text: string) => void,
): void {
  const { ctrlKey, metaKey, altKey, shiftKey, currentTarget: area } = event;
  const key = event.key.toLowerCase();
  if (!(ctrlKey || metaKey) || altKey || !(key === 'z' || (key === 'y' && ctrlKey))) return;
  event.preventDefault();
  const history = historyOf(file);
  const [from, to] = key === 'y' || shiftKey ? [history.redo, history.undo] : [history.undo, history.redo];
  const text = from.pop();
  if (text === undefined) return;
  const caret = endOfChange(text, area.value);
  to.push(area.value);
  history.lastEdit = -Infinity;
  area.value = text;
  area.setSelectionRange(caret, caret);
  edit(text);
}

/** Scrolls to where the tab was left. Returns the function to call when it is left again. */
export function keepScroll(scroller: HTMLElement, file: string | undefined): () => void {
  const history = historyOf(file);
  if (history.scroll) scroller.scrollTo(history.scroll);
  return () => void (history.scroll = { top: scroller.scrollTop, left: scroller.scrollLeft });
}
