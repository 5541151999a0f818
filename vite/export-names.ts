import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseSync, type Plugin } from 'vite';
import { fromRoot } from './bundle.ts';

const ID = 'virtual:export-names';

/** The values that a source file exports, through `export *` too. */
function exportsOf(path: string): string[] {
  return parseSync(path, readFileSync(path, 'utf8'))
    .module.staticExports.flatMap(({ entries }) => entries)
    .filter(({ isType }) => !isType)
    .flatMap(
      ({ exportName, moduleRequest }) => exportName.name ?? exportsOf(resolve(dirname(path), moduleRequest!.value)),
    );
}

/** Lists what each public module exports, so that a hint can name a target that has not been downloaded. */
export function exportNames(): Plugin {
  return {
    name: 'kernelscope:export-names',
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    load(id) {
      if (id !== `\0${ID}`) return;
      const { exports } = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));
      const modules = Object.keys(exports)
        .filter((path) => !path.endsWith('.json'))
        .map((path) => [
          `kernelscope${path.slice(1)}`,
          [...new Set(exportsOf(fromRoot(`src/api/${path.slice(2) || 'index'}.ts`)))],
        ]);
      return `export default ${JSON.stringify(Object.fromEntries(modules))};`;
    },
  };
}
