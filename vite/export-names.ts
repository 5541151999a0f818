import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseSync, type Plugin } from 'vite';
import { fromRoot } from './bundle.ts';

const ID = 'virtual:export-names';

/** What a source file exports, through `export *` too. */
export function exportsOf(path: string): { name: string; isType: boolean }[] {
  return parseSync(path, readFileSync(path, 'utf8'))
    .module.staticExports.flatMap(({ entries }) => entries)
    .flatMap(({ exportName: { name }, isType, moduleRequest }) =>
      name ? { name, isType } : exportsOf(resolve(dirname(path), moduleRequest!.value)),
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
      const paths = Object.keys(exports).filter((path) => !path.endsWith('.json'));
      const values: Record<string, string[]> = {};
      const types: Record<string, string[]> = {};
      for (const path of paths) {
        const module = `kernelscope${path.slice(1)}`;
        const all = exportsOf(fromRoot(`src/api/${path.slice(2) || 'index'}.ts`));
        values[module] = [...new Set(all.filter(({ isType }) => !isType).map(({ name }) => name))];
        types[module] = all.map(({ name }) => name).filter((name) => !values[module].includes(name));
      }
      return `export default ${JSON.stringify(values)}; export const typeNames = ${JSON.stringify(types)};`;
    },
  };
}
