// A sweep's parameters, and every combination of their values.
import { LimitError, LIMITS } from '../limits.ts';
import { describe } from '../numeric/arguments.ts';
import { briefly } from './show.ts';

export interface Combination {
  readonly parameters: Record<string, unknown>;
  /** The values, as a table shows them. */
  readonly settings: (number | string)[];
  /** "cores=4, dtype=float16". */
  readonly label: string;
}

/** A parameter's values, as a table shows them. */
export function settingsOf(name: string, values: unknown): (number | string)[] {
  if (!Array.isArray(values) || values.length === 0) {
    throw new TypeError(`The parameter '${name}' needs an array of values to try, but it is ${describe(values)}.`);
  }
  const settings = Array.from(values, (value: unknown) => {
    if (typeof value === 'function' && value.name) return value.name;
    return typeof value === 'string' || Number.isFinite(value) ? (value as string | number) : briefly(value);
  });
  // A label names one run, so values that read alike are numbered.
  const texts = settings.map(String);
  return new Set(texts).size === texts.length ? settings : texts.map((text, i) => `${text} #${i + 1}`);
}

/** Every way to pick one index below each length. The last changes fastest, as in nested loops. */
export function everyPick(lengths: readonly number[]): number[][] {
  return lengths.reduce<number[][]>(
    (heads, length) => heads.flatMap((head) => Array.from({ length }, (_, i) => [...head, i])),
    [[]],
  );
}

export function combinationsOf(grid: Record<string, readonly unknown[]>): Combination[] {
  const names = typeof grid === 'object' && grid !== null && !Array.isArray(grid) ? Object.keys(grid) : [];
  if (names.length === 0 || names.length > LIMITS.parameters) {
    throw new TypeError(
      `sweep takes an object with 1 to ${LIMITS.parameters} parameters, such as { cores: [1, 2, 4] }, but got ${describe(grid)}.`,
    );
  }
  const lengths = names.map((name) => (Array.isArray(grid[name]) ? grid[name].length : 1));
  const total = lengths.reduce((product, length) => product * length);
  if (total > LIMITS.sweepRuns) {
    throw new LimitError(
      `This sweep has ${lengths.join(' × ')} = ${total} combinations, and the limit is ${LIMITS.sweepRuns} runs. Try fewer values.`,
    );
  }
  const settings = names.map((name) => settingsOf(name, grid[name]));
  return everyPick(lengths).map((pick) => ({
    parameters: Object.fromEntries(names.map((name, n) => [name, grid[name][pick[n]]])),
    settings: settings.map((values, n) => values[pick[n]]),
    label: names.map((name, n) => `${name}=${settings[n][pick[n]]}`).join(', '),
  }));
}
