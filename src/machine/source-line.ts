// A line of the user's code, as results name it.

export interface SourceLine {
  /** The source file, as the user named it. Absent for the notebook itself. */
  readonly file?: string;
  /** From 1, or 0 where it is not known. */
  readonly line: number;
}

/** Equal for the same line of the same file, and for no other. */
export const lineKey = ({ file = '', line }: SourceLine): string => `${file}:${line}`;

/** The notebook's lines first, then each file's. */
export const compareLines = (a: SourceLine, b: SourceLine): number =>
  (a.file ?? '').localeCompare(b.file ?? '', 'en') || a.line - b.line;

/** "line 12" in the notebook, and "add.asc:12" in a source file. */
export const lineLabel = ({ file, line }: SourceLine): string => (file ? `${file}:${line}` : `line ${line}`);
