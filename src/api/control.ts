// Controls as data, for the notebook, the page and links alike.
import * as v from 'valibot';
import { describe, listOf } from '../numeric/arguments.ts';

const finite = v.pipe(v.number(), v.finite());
const choice = v.union([v.string(), finite]);

export const controlValueSchema = v.union([v.string(), finite, v.boolean()]);

/** `initial` is the value that the code gives. `value` starts as that, and in a run's events is the one in force. */
export const controlSchema = v.variant('kind', [
  v.object({
    kind: v.literal('slider'),
    label: v.string(),
    min: finite,
    max: finite,
    step: finite,
    value: finite,
    initial: finite,
  }),
  v.object({ kind: v.literal('select'), label: v.string(), choices: v.array(choice), value: choice, initial: choice }),
  v.object({ kind: v.literal('toggle'), label: v.string(), value: v.boolean(), initial: v.boolean() }),
]);

export type Control = v.InferOutput<typeof controlSchema>;
export type ControlValue = v.InferOutput<typeof controlValueSchema>;

/** The values that a reader chose, by label. */
export type ControlValues = Readonly<Record<string, ControlValue>>;

const SWITCHES = new Map<string, boolean>([
  ...['true', 'on', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'off', 'no', '0'].map((word) => [word, false] as const),
]);

/** `wanted` in the control's own type, as text from a command line needs. Undefined if the control cannot take it. */
export function acceptValue(control: Control, wanted: ControlValue): ControlValue | undefined {
  if (wanted === control.value) return wanted;
  const text = String(wanted).trim();
  const number = text === '' ? NaN : Number(text);
  switch (control.kind) {
    case 'toggle':
      return SWITCHES.get(text.toLowerCase());
    case 'select':
      return (
        control.choices.find((item) => item === wanted) ??
        control.choices.find((item) => item === number || item === text)
      );
    case 'slider': {
      const steps = (number - control.min) / control.step;
      const onStep = Math.abs(steps - Math.round(steps)) < 1e-6 || number === control.value;
      return onStep && number >= control.min && number <= control.max ? number : undefined;
    }
  }
}

/** What `acceptValue` would take, in words. */
export function acceptedValues(control: Control): string {
  if (control.kind === 'toggle') return 'true or false';
  if (control.kind === 'select') return listOf(control.choices.map(describe));
  return `a number from ${control.min} to ${control.max} in steps of ${control.step}`;
}
