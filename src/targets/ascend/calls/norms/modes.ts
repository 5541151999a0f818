// The template flags of the softmax family and the norms.
import { checkOptions } from '../../../../numeric/arguments.ts';
import { checkFlag } from '../../ascendc/library.ts';
import type { Caller } from '../../ascendc/temporary-space.ts';
import { structOf } from '../../ascendc/parameters.ts';
import { notModelled } from '../../support.ts';

type Flags<K extends string> = Record<Exclude<K, 'config'>, boolean> & { readonly config: object };

/** Each of the flags, which is false unless it is given, and the `config` struct, which is left to the caller. */
export function flagsOf<K extends string>(given: object | undefined, what: string, keys: readonly K[]): Flags<K> {
  const fields = checkOptions((given ?? {}) as Record<string, unknown>, what, keys);
  const flags = keys.filter((key) => key !== 'config').map((key) => [key, checkFlag(fields[key], `${key} in ${what}`)]);
  return { ...Object.fromEntries(flags), config: fields.config ?? {} } as Flags<K>;
}

export const modesOf = <K extends string>({ name, modes }: Caller & { modes?: object }, ...keys: K[]): Flags<K> =>
  flagsOf(modes, `${name}'s modes`, keys);

/** For a constraint on the manual's page that the device passes over in silence. */
export function demand({ block, name }: Caller, holds: boolean, subject: string, otherwise: () => string): void {
  if (holds || block.seat.unit !== 'vector') return;
  block.core.report({ code: 'invalid-value', subject }, () => `${name}'s ${subject} ${otherwise()}`);
}

/** `split` is the rows that a softmax tiling takes at a time. The manual accepts any that leaves no tail. */
export function checkBasicBlock(
  call: Caller,
  { rowCount, length, pitch, split = 0 }: { rowCount: number; length: number; pitch: number; split?: number },
  least: number = 64,
): void {
  const suitsRows = rowCount % 8 === 0 || rowCount % split === 0;
  const suitsLength = length === pitch && pitch % 64 === 0 && pitch >= least && pitch < 2048;
  demand(call, suitsRows && suitsLength, 'isBasicBlock', () => {
    if (suitsLength) return `needs a multiple of 8 rows, but there are ${rowCount}. Leave it false, or pad the rows.`;
    const has = `${length}${length === pitch ? '' : `, padded to ${pitch}`}`;
    return `needs rows of a multiple of 64 elements, from ${least} to 1984 and with no padding, but they have ${has}. Leave it false.`;
  });
}

/** The fields of a shape. Compiled code passes a list, which goes on with some fields of the tiling. */
export const shapeFields = <K extends string>(
  given: unknown,
  what: string,
  keys: readonly K[],
  ofTiling: readonly K[],
): Partial<Record<K, unknown>> => structOf(given, what, Array.isArray(given) ? [...keys, ...ofTiling] : keys);

export const unmodelled = ({ block, name }: Caller, form: string): Error =>
  block.core.fault('not-modelled', notModelled(`${name} ${form}`));
