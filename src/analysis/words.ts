// Figures as the displays say them, in the page and on the command line alike.
import type { Pipe, Timeline } from '../machine/timeline.ts';
import type { Metric } from './schema/accuracy.ts';

/** "131,072". The locale is fixed, so that a link reads the same to everyone. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "Cores: 2 of 4". */
export function formatProgress({ label, done, total }: { label: string; done: number; total: number }): string {
  return `${label}: ${formatCount(done)} of ${formatCount(total)}`;
}

/** "1 element", "131,072 elements". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A run's `coreLabel` inside a sentence: "core", "SM". */
export function coreNoun(coreLabel: string): string {
  return coreLabel === 'Core' ? 'core' : coreLabel;
}

/** How a run names its cores. */
export type CoreNaming = Pick<Timeline, 'coreLabel' | 'cores'>;

/** A core's kind inside a sentence, and its number among the cores of that kind. */
export function coreIdentity({ coreLabel, cores }: CoreNaming, id: number): { kind: string; number: number } {
  return cores?.[id] ?? { kind: coreNoun(coreLabel), number: id };
}

/** "core 3", "SM 12", "vector core 1". */
export function coreName(naming: CoreNaming, id: number): string {
  const { kind, number } = coreIdentity(naming, id);
  return `${kind} ${number}`;
}

/** "cube", for "cube core". */
export function shortKind(kind: string): string {
  return kind.replace(/ core$/, '');
}

/** What a slice's amount counts on a pipe. */
export function workUnit({ name, role }: Pipe): string {
  return role === 'memory' ? 'byte' : name === 'M' ? 'multiply-add' : 'element';
}

export const TIME_ONLY_NOTE =
  'Time only (values: false): no values were computed, and no races or uninitialised data were looked for.';

/** A measured figure to a few digits: "0.00234", "1,204", "3.1e-7". */
export function formatFigure(value: number, digits: number = 3): string {
  if (!Number.isFinite(value) || value === 0) return String(value);
  const rounded = Number(value.toPrecision(digits));
  const magnitude = Math.abs(rounded);
  if (magnitude < 1e-4 || magnitude >= 1e7) return rounded.toExponential().replace('e+', 'e');
  return magnitude >= Math.max(1000, 10 ** (digits - 1)) ? formatCount(value) : String(rounded);
}

/** A part from 0 to 1. It reads "0%" and "100%" only when it is so. */
export function formatShare(share: number): string {
  const percent = 100 * share;
  if (percent > 0 && percent < 0.01) return '<0.01%';
  if (percent > 99.9 && percent < 100 - 1e-9) return '>99.9%';
  return `${Number(percent.toPrecision(percent > 99 ? 3 : 2))}%`;
}

export function timeUnit(microseconds: number): { name: string; microseconds: number } {
  if (microseconds >= 1e6) return { name: 's', microseconds: 1e6 };
  if (microseconds >= 1e3) return { name: 'ms', microseconds: 1e3 };
  return microseconds >= 1 || microseconds === 0 ? { name: 'µs', microseconds: 1 } : { name: 'ns', microseconds: 1e-3 };
}

export function formatTime(microseconds: number, digits: number = 3): string {
  const unit = timeUnit(microseconds);
  return `${formatFigure(microseconds / unit.microseconds, digits)} ${unit.name}`;
}

export const METRIC_NAMES: Readonly<Record<Metric, string>> = {
  ulp: 'ULP error',
  abs: 'absolute error',
  rel: 'relative error',
};

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A flat index as its place in the shape: "[2, 17]", or "17" in a flat tensor. */
export function formatPosition(index: number, shape: readonly number[]): string {
  if (shape.length < 2) return String(index);
  const position: number[] = [];
  for (let axis = shape.length - 1, rest = index; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
    position.unshift(rest % shape[axis]);
  }
  return `[${position.join(', ')}]`;
}

/** "12% faster", "2.4× slower", "as fast". Percentages are of the earlier time. */
export function speedChange(before: number, after: number): string {
  if (before === after || Math.abs(after / before - 1) < 0.0005) return 'as fast';
  const direction = after < before ? 'faster' : 'slower';
  const factor = Math.max(before / after, after / before);
  if (!Number.isFinite(factor)) return direction;
  return `${factor >= 2 ? `${formatFigure(factor, 2)}×` : formatShare(Math.abs(after / before - 1))} ${direction}`;
}

/** An error is shown with three digits, and one more keeps the values' own rounding out of those. */
const ERROR_DIGITS = 4;

/** A finite value, with at least `fewest` digits and as many as it takes to see an error of this size in it. */
export function formatBeside(value: number, error: number, fewest: number): string {
  const place = (figure: number): number => Math.floor(Math.log10(Math.abs(figure)));
  const needed = error > 0 && error < Infinity ? place(value) - place(error) + ERROR_DIGITS : 0;
  const [significand, exponent] = value.toPrecision(Math.max(fewest, needed)).split('e');
  const trimmed = significand.includes('.') ? significand.replace(/\.?0+$/, '') : significand;
  return exponent ? `${trimmed}e${Number(exponent)}` : trimmed;
}
