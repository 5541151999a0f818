import { checkChoice, checkFinite, checkOptions, describe } from '../numeric/arguments.ts';
import { host } from './host.ts';

function checkLabel(label: unknown, call: string): string {
  if (typeof label === 'string' && label.trim() !== '') return label;
  throw new TypeError(`${call} takes its label first, as in ${call}('Cores', …), but got ${describe(label)}.`);
}

/**
 * A slider, and the number that it is set to. Moving it runs the notebook again, and its value travels in the link.
 * It starts at `value` (default `min`). The default `step` is 1 when `min`, `max` and `value` are whole numbers, and
 * otherwise a hundredth of the range.
 */
export function slider(label: string, options: { min: number; max: number; step?: number; value?: number }): number {
  checkLabel(label, 'slider');
  const { min, max, value = min } = checkOptions(options, "slider's options", ['min', 'max', 'step', 'value']);
  if (checkFinite(min, "slider's min") > checkFinite(max, "slider's max")) {
    throw new RangeError(`slider's min (${min}) is above its max (${max}).`);
  }
  if (checkFinite(value, "slider's value") < min || value > max) {
    throw new RangeError(`slider's value must be from ${min} to ${max}, but it is ${value}.`);
  }
  const whole = min === max || [min, max, value].every(Number.isInteger);
  const step = checkFinite(options.step ?? (whole ? 1 : Number(((max - min) / 100).toPrecision(12))), "slider's step");
  if (step <= 0) throw new RangeError(`slider's step must be above 0, but it is ${step}.`);
  return host().control({ kind: 'slider', label, min, max, step, value, initial: value }) as number;
}

/**
 * A menu, and the choice that it is set to: at first `value`, or the first choice.
 * Changing it runs the notebook again, and its value travels in the link.
 */
export function select<const T extends string | number>(label: string, choices: readonly T[], value?: T): T {
  checkLabel(label, 'select');
  if (!Array.isArray(choices) || choices.length === 0) {
    throw new TypeError(`select needs an array of at least one choice, but got ${describe(choices)}.`);
  }
  for (const choice of choices) {
    if (typeof choice !== 'string' && !Number.isFinite(choice)) {
      throw new TypeError(`select's choices must be strings or finite numbers, but one is ${describe(choice)}.`);
    }
  }
  const first = checkChoice<T>(value ?? choices[0], "select's value", choices);
  return host().control({
    kind: 'select',
    label,
    choices: [...new Set<T>(choices)],
    value: first,
    initial: first,
  }) as T;
}

/** A switch, and whether it is on. Changing it runs the notebook again, and its value travels in the link. */
export function toggle(label: string, value: boolean = false): boolean {
  checkLabel(label, 'toggle');
  checkChoice(value, "toggle's value", [true, false]);
  return host().control({ kind: 'toggle', label, value, initial: value }) as boolean;
}
