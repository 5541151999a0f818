// The text of the notebook and of its source files. A source file is an attached file, and so is bytes in a Blob, which
// can only be read in the background. `sources/read.ts` reads each one as it is attached.
import { create } from 'zustand';
import { isSource } from '../../compiler/paths.ts';
import { type AttachedFile, type Notebook, useNotebook } from './notebook.ts';

/** As the editors show it: with line feeds, and with no byte order mark. */
export const shownTexts = new WeakMap<Blob, string>();

/** The exact contents of each Blob that was made by typing. */
export const typedTexts = new WeakMap<Blob, string>();

/** Counts the files read, so that a component which wanted a text too early renders again. */
export const useTextsRead = create<number>(() => 0);

export const isSourceFile = ({ name }: AttachedFile): boolean => isSource(name);

export function typedBlob(contents: string): Blob {
  const blob = new Blob([contents]);
  typedTexts.set(blob, contents);
  return blob;
}

export const blobIn = ({ files }: Notebook, file: string): Blob | undefined =>
  files.find(({ name }) => name === file)?.blob;

/** A source file's text, or without `file` the notebook's. Undefined if there is no such file, or until it is read. */
export function textIn(notebook: Notebook, file: string | undefined): string | undefined {
  return file === undefined ? notebook.source : shownTexts.get(blobIn(notebook, file)!);
}

export function useText(file: string | undefined): string | undefined {
  useTextsRead();
  return useNotebook((notebook) => textIn(notebook, file));
}
