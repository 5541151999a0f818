import { create } from 'zustand';
import { useNotebook } from './notebook.ts';

/** What links the source to the results, in both directions. */
interface Caret {
  /** The source file whose tab is open. Absent for the notebook's. */
  file?: string;
  /** The line that the editor's cursor is on, once the user has put it somewhere. */
  line?: number;
  /** A request to show a line. It is a new object each time, so the same line can be asked for twice. */
  reveal?: { line: number; focus: boolean };
}

export const useCaret = create<Caret>(() => ({}));

export function moveCaret(line: number | undefined): void {
  useCaret.setState({ line });
}

/** Opens a source file's tab, or without `file` the notebook's. */
export function showFile(file?: string): void {
  if (file !== useCaret.getState().file) useCaret.setState({ file }, true);
}

/** Opens the tab of `file`, scrolls the editor to a line and marks it. With `focus`, typing goes on there. */
export function revealLine(line: number, focus: boolean = false, file?: string): void {
  useCaret.setState({ file, line, reveal: { line, focus } });
}

useNotebook.subscribe(({ opening, files }, before) => {
  const { file } = useCaret.getState();
  if (opening !== before.opening || !files.some(({ name }) => name === file)) showFile();
});
