import exportNames from 'virtual:export-names';
import { expect, it } from 'vitest';
import { MODULES } from '../../src/notebook/modules.ts';
import { lines, run } from './run.ts';

it('knows exactly the names that the modules export when they run', async () => {
  expect(Object.keys(exportNames).sort()).toEqual([...MODULES.keys()].sort());
  for (const [module, load] of MODULES)
    expect(exportNames[module].toSorted()).toEqual(Object.keys(await load()).sort());
});

it.each([
  ['', "save('y.npy');", "save is not defined. Import it: import { save } from 'kernelscope'."],
  ['', '[1].forEach(() => Gelu());', "Gelu is not defined. Import it: import { Gelu } from 'kernelscope/ascendc'."],
  [
    "import { dim3 } from 'kernelscope/cuda';",
    'launch();',
    "launch is not defined. Import it: import { launch } from 'kernelscope/cuda'.",
  ],
  ['', 'Linspace();', "Linspace is not defined. Did you mean linspace from 'kernelscope'?"],
  ['', 'mine();', 'mine is not defined'],
])('%s %s', async (head, statement, message) => {
  expect((await run(lines(head, statement))).error).toMatchObject({ name: 'ReferenceError', line: 2, message });
});
