import { create } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { ControlValue, ControlValues } from '../../api/control.ts';
import { LIMITS } from '../../limits.ts';
import { headingOf } from '../../notebook/cells.ts';
import type { FileNote, PackedFile } from '../../notebook/contents.ts';
import { dismissAll } from './notices.ts';

export interface AttachedFile {
  name: string;
  blob: Blob;
}

/** Everything that decides a run's results. */
export interface Notebook {
  source: string;
  /** The controls that were moved, by label. */
  controls: ControlValues;
  files: readonly AttachedFile[];
}

function isSameFiles(one: Notebook['files'], other: Notebook['files']): boolean {
  return one.length === other.length && one.every((file, n) => shallow(file, other[n]));
}

export function isSameNotebook(one: Notebook, other: Notebook): boolean {
  return one.source === other.source && shallow(one.controls, other.controls) && isSameFiles(one.files, other.files);
}

/** What a draft keeps. */
export interface Work extends Notebook {
  /** Files that the link named but was too small to carry. They stay listed, to check what is attached in their place. */
  leftOut: readonly FileNote[];
}

interface Open extends Work {
  /** Counts the notebooks opened, so that opening one can be told from editing one. */
  opening: number;
  /** The gallery notebook that it came from, with that notebook's source and source files. */
  example?: { id: string; source: string; files: readonly AttachedFile[] };
  /** Counts the edits in source files' tabs, so that typing in a file can be told from attaching one. */
  sourceEdits: number;
}

export const useNotebook = create<Open>(() => ({
  source: '',
  controls: {},
  files: [],
  leftOut: [],
  opening: 0,
  sourceEdits: 0,
}));

/** Both editors work in line feeds, so a file from Windows would otherwise count as edited from the start. */
export const withLineFeeds = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

export function openNotebook(notebook: Partial<Omit<Open, 'opening'>> & { source: string }): void {
  const { controls = {}, files = [], leftOut = [], example } = notebook;
  const source = withLineFeeds(notebook.source);
  dismissAll();
  useNotebook.setState(({ opening }) => ({ source, controls, files, leftOut, example, opening: opening + 1 }));
}

/** Sorts the files of a link or a notebook file into those that came with it and those to ask for. */
export function unpackFiles(packed: readonly PackedFile[]): Pick<Work, 'files' | 'leftOut'> {
  return {
    files: packed.flatMap(({ name, bytes }) => (bytes ? { name, blob: new Blob([bytes as BlobPart]) } : [])),
    // Each gets a message, so a forged list must not be endless. A run still asks for any other that it needs.
    leftOut: packed.filter(({ bytes }) => !bytes).slice(0, LIMITS.diagnostics),
  };
}

/** The files that the link left out, and that nothing has been attached for. */
export function missingFiles({ files, leftOut }: Work): FileNote[] {
  const attached = new Set(files.map(({ name }) => name));
  return leftOut.filter(({ name }) => !attached.has(name));
}

/** The gallery id of a notebook that is still as the gallery has it, apart from its controls. */
export function unchangedExample({ example, source, files }: Open): string | undefined {
  return example && withLineFeeds(example.source) === source && isSameFiles(files, example.files)
    ? example.id
    : undefined;
}

export function editSource(source: string): void {
  useNotebook.setState({ source });
}

export function setControl(label: string, value: ControlValue): void {
  useNotebook.setState(({ controls }) => ({ controls: { ...controls, [label]: value } }));
}

/** Puts controls back to the values that the code gives them. */
export function resetControls(labels: readonly string[]): void {
  const others = Object.entries(useNotebook.getState().controls).filter(([label]) => !labels.includes(label));
  useNotebook.setState({ controls: Object.fromEntries(others) });
}

/** A file of the same name is replaced. */
export function attachFile(file: AttachedFile): void {
  useNotebook.setState(({ files }) => ({ files: [...files.filter(({ name }) => name !== file.name), file] }));
}

/** Stops asking for a file that the link left out, and checking what is attached under its name. */
export function forgetLeftOut(name: string): void {
  useNotebook.setState(({ leftOut }) => ({ leftOut: leftOut.filter((note) => note.name !== name) }));
}

export function removeFile(name: string): void {
  useNotebook.setState(({ files }) => ({ files: files.filter((file) => file.name !== name) }));
}

/** A line of Markdown without its marks. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/\\([^a-z])|`|\*\*|\$|\\/gi, (_, escaped = '') => escaped);
}

/** The first Markdown heading. */
export function titleOf(source: string): string {
  return plainText(headingOf(source).title.slice(0, 200)) || 'Untitled notebook';
}
