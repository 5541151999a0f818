// Runs the gallery's notebooks that have C++ files, so that `build` sees all that they will ask of it in the page.
// `gallery-modules.ts` bundles this, since the simulator's source needs Vite.
import type { Control, ControlValue, ControlValues } from '../src/api/control.ts';
import type { Host } from '../src/api/host.ts';
import { EXAMPLES } from '../src/examples/catalogue.ts';
import { sourcesOf } from '../src/examples/sources.ts';
import { execute } from '../src/notebook/execute.ts';

export { createBuilder } from '../src/builder/index.ts';

/** With more combinations than this, each control is tried only beside the defaults of the others. */
const MOST_COMBINATIONS = 24;

/** A slider has too many values to try. One that reaches the compiler needs the download. */
function choicesOf(control: Control): readonly ControlValue[] {
  return control.kind === 'select' ? control.choices : control.kind === 'toggle' ? [false, true] : [control.value];
}

/** The settings of the controls that are worth a run, apart from the defaults. */
function otherSettings(controls: readonly Control[]): ControlValues[] {
  const changes = controls.map((control) =>
    choicesOf(control).flatMap((value) => (value === control.value ? [] : { [control.label]: value })),
  );
  if (changes.reduce((count, { length }) => count * (length + 1), 1) > MOST_COMBINATIONS) return changes.flat();
  let settings: ControlValues[] = [{}];
  for (const others of changes)
    settings = settings.flatMap((setting) => [setting, ...others.map((change) => ({ ...setting, ...change }))]);
  return settings.slice(1);
}

export async function runGallery(build: Host['build']): Promise<void> {
  for (const { id, source } of EXAMPLES) {
    const files = new Map((await sourcesOf(id)).map(({ name, text }) => [name, new TextEncoder().encode(text)]));
    if (files.size === 0) continue;
    const shown: Control[] = [];
    await execute({ source, files, build }, (event) => void (event.type === 'control' && shown.push(event.control)));
    for (const controls of otherSettings(shown)) await execute({ source, controls, files, build }, () => {});
  }
}
