import ts from 'typescript';
import { expect, it } from 'vitest';
import { createConsole } from '../../src/notebook/console.ts';
import { GLOBALS } from '../../src/ui/editor/globals.ts';
import { run } from '../notebook/run.ts';

it('the editor declares exactly the console that runs, and only globals that exist', async () => {
  const options = { lib: ['lib.es2023.d.ts'], types: [], strict: true };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === 'globals.ts' ? GLOBALS : ts.sys.readFile(path));
  const program = ts.createProgram(['globals.ts'], options, host);
  const file = program.getSourceFile('globals.ts');
  expect(program.getSemanticDiagnostics(file)).toEqual([]);

  const methods = program.getTypeChecker().getTypeOfSymbol(file.locals.get('console')).getProperties();
  expect(methods.map(({ name }) => name).sort()).toEqual(Object.keys(createConsole(() => {})).sort());
  expect((await run([...file.locals.keys()].join(';'))).error).toBeUndefined();
});
