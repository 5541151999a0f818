import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { formatShape } from '../numeric/format.ts';
import type { Tensor } from '../numeric/tensor.ts';

/** A file that is not what its name says, or is damaged. The message gives the cause. */
export class FormatError extends Error {
  override readonly name: string = 'FormatError';
}

/** A text that can be read in several ways. The shape that `load` is given picks one. */
export class AmbiguityError extends FormatError {
  readonly choices: readonly Choice[];

  constructor(choices: readonly Choice[]) {
    const ways = choices.map(({ condition, shape }) => `If ${condition}, give load { shape: ${formatShape(shape)} }.`);
    super(`It has ${choices.length === 2 ? 'two' : choices.length} readings. ${ways.join(' ')}`);
    this.choices = choices;
  }
}

export interface Choice {
  /** What is true of the file if this reading is right, as in "line 1 is a header". */
  condition: string;
  shape: readonly number[];
}

export interface Contents {
  tensor: Tensor;
  /** A sentence for each part of the file that was skipped, or was read in a way that its owner should know of. */
  notes: string[];
}

/** One tensor of a file. Reading is put off, so that listing a file is cheap and one odd tensor spoils no other. */
export interface Entry {
  /** '' in a format that holds a single tensor. */
  name: string;
  /** Throws for a type that has no Tensor. */
  describe(): Pick<Tensor, 'dtype' | 'shape'> & Partial<Contents>;
  read(): Contents;
}

export function checkFileSize(name: string, size: number): void {
  if (size <= LIMITS.tensorBytes) return;
  throw new LimitError(
    `${name} takes ${size} bytes, and the limit for one file is ${formatBytes(LIMITS.tensorBytes)}.`,
  );
}

export function checkEntryCount(count: number): void {
  if (count > LIMITS.fileTensors)
    throw new LimitError(`It holds more than the limit of ${LIMITS.fileTensors} tensors.`);
}

export const startsWith = (bytes: Uint8Array, magic: string): boolean =>
  [...magic].every((character, at) => bytes[at] === character.charCodeAt(0));
