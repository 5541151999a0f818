// The starter notebook for a program with a main.
import { quote } from '../../numeric/literals.ts';
import { type Settings, settingsFields } from './settings.ts';
import type { Target } from './target.ts';
import { notebookOf, objectOf, oneLine } from './typescript.ts';

/** `units` starts with the file that has the main. `others` are files with mains of their own. */
export function programNotebook(
  target: Target,
  units: readonly string[],
  others: readonly string[],
  code: string,
  settings: Settings,
): string {
  const files = units.length === 1 ? quote(units[0]) : `[${units.map(quote).join(', ')}]`;
  const options = objectOf([`device: ${quote(settings.device)}`, ...settingsFields(settings)]);
  const readsData = /"[^"\n]*\.bin"/.test(code);
  return notebookOf(
    target,
    units[0],
    [
      'This runs the program’s own `main` and checks each launch. It shows the',
      'timelines of the first eight.',
      ...(readsData
        ? [
            '',
            'It uses data files. If a script makes them, run that first. Their names',
            'start from this notebook’s folder.',
          ]
        : []),
    ],
    [
      ...(others.length > 0 ? [`// Other programs here: ${oneLine(others.slice(0, 8).join(', '))}.`] : []),
      ...(settings.defines.size > 0 ? ['// The defines are the defaults in CMakeLists.txt.'] : []),
      `const program = await runProgram(${files}, ${options});`,
      '',
      'for (const [index, run] of program.runs.slice(0, 8).entries()) {',
      '  timeline(run, { title: `Launch ${index + 1} of ${program.runs.length}` });',
      '}',
      'if (program.exitCode !== 0) {',
      '  throw new Error(`main returned ${program.exitCode}.`);',
      '}',
    ],
  );
}
