// From whatever a notebook threw to a name, a message and a line.
import { DeviceError, type Diagnostic } from '../machine/diagnostic.ts';
import type { SourceLine } from '../machine/source-line.ts';
import { clip, inspect } from './inspect.ts';
import type { Lookups } from './unknown-names/lookups.ts';
import { lookupsFor } from './unknown-names/watch.ts';

/** The name under which compiled notebook code appears in stack traces. */
export const SCRIPT_NAME = 'kernelscope-notebook.js';

/** A fault in the notebook's text, found before any of it runs. */
export class CompileError extends SyntaxError {
  readonly line: number;
  /** 1-based. */
  readonly column: number | undefined;

  constructor(message: string, line: number, column?: number) {
    super(message);
    this.line = line;
    this.column = column;
  }
}

export interface Failure {
  name: string;
  message: string;
  /** The source file of `line`. Absent for the notebook itself. */
  file?: string;
  line?: number;
  column?: number;
  fault?: Diagnostic;
  /** Present if a name was not found. `answered` words the message from it. */
  lookups?: Lookups;
}

/** The innermost notebook frame. It is exact even for an engine's own errors, which pass no recorded call. */
function lineInStack({ stack }: Error): number {
  return Number(new RegExp(`${SCRIPT_NAME}:(\\d+):\\d+\\)?$`, 'm').exec(String(stack))?.[1] ?? 0);
}

/** Whether the notebook's own code threw it, rather than something that the notebook called. */
function isThrownByNotebook({ stack }: Error): boolean {
  return /^(?:\s+at |.*@).*:\d+:\d+\)?$/m.exec(String(stack))?.[0].includes(SCRIPT_NAME) ?? false;
}

/** A source file has no frames in a stack trace, so there the recorded line is the innermost. */
function lineOfError(error: Error, recorded: SourceLine): SourceLine {
  if (recorded.file !== undefined && !isThrownByNotebook(error)) return recorded;
  const line = lineInStack(error);
  return line ? { line } : recorded;
}

/** Each field only where it is known. */
function at({ file, line }: SourceLine): Pick<Failure, 'file' | 'line'> {
  return line ? { ...(file !== undefined && { file }), line } : {};
}

/** `recorded` is the last line that the running code noted, for when the error itself names none. */
export function failureOf(thrown: unknown, recorded: SourceLine = { line: 0 }): Failure {
  try {
    if (!(thrown instanceof Error)) {
      return { name: 'Thrown', message: typeof thrown === 'string' ? clip(thrown) : inspect(thrown), ...at(recorded) };
    }
    const words = { name: clip(String(thrown.name)), message: clip(String(thrown.message)), ...lookupsFor(thrown) };
    if (thrown instanceof CompileError) return { ...words, line: thrown.line, column: thrown.column };
    if (thrown instanceof DeviceError) {
      const { file, line } = thrown.diagnostic;
      return {
        ...words,
        fault: { ...thrown.diagnostic },
        ...at(line ? { file, line } : lineOfError(thrown, recorded)),
      };
    }
    // Engines quote the code that failed, and that may be code that the compiler added.
    const message = words.message.replace(/\$ks_\w+(?:\(\.\.\.\))?/g, '(…)');
    return { ...words, message, ...at(lineOfError(thrown, recorded)) };
  } catch {
    return { name: 'Thrown', message: 'The notebook threw a value that cannot be read.', ...at(recorded) };
  }
}
