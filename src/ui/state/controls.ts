// How the values that the user chose stand to the controls that the code makes.
import type { Control, ControlValues } from '../../api/control.ts';
import { type Notebook, resetControls, useNotebook } from './notebook.ts';
import { isOutput, type OutputOf } from './outputs.ts';
import { useResults } from './results.ts';

const shownControl = (label: string): OutputOf<'control'> | undefined =>
  useResults
    .getState()
    .outputs.flat()
    .filter(isOutput('control'))
    .find(({ event }) => event.control.label === label);

/**
 * Of moving a control and editing its value in the code, the later one wins. `control` has just been made by a run of
 * `notebook`, and is not on the page yet.
 */
export function followEditedDefault({ label, initial }: Control, notebook: Notebook): void {
  const shown = shownControl(label);
  const { controls } = useNotebook.getState();
  if (!shown || !Object.hasOwn(controls, label)) return;
  const wasEdited = shown.event.control.initial !== initial && shown.notebook.source !== notebook.source;
  if (wasEdited && shown.notebook.controls[label] === controls[label]) resetControls([label]);
}

/** The chosen values, without those that a whole run of the notebook as it stands has shown to make no difference. */
export function movedControls(): ControlValues {
  const { controls } = useNotebook.getState();
  const { state, changed } = useResults.getState();
  if (state !== 'done' || changed) return controls;
  const matters = ([label, value]: [string, unknown]): boolean =>
    value !== (shownControl(label)?.event.control.initial ?? value);
  return Object.fromEntries(Object.entries(controls).filter(matters));
}
