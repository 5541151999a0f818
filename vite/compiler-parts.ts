import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { PARTS_FOLDER } from '../src/builder/packed.ts';
import { packedCompiler } from './compiler-pack.ts';

const ID = 'virtual:compiler-parts';

function partPaths(): Map<string, string> {
  const { folder, parts } = packedCompiler();
  return new Map([...parts.llvm, ...parts.system].map(({ name }) => [name, join(folder, name)]));
}

/**
 * Puts the compiler into the site, and lists its parts. `site` leads there from the build's own folder: the library reads
 * the site's parts, so that the package carries them once. `src/builder/virtual.d.ts` describes the module.
 */
export function compilerParts(site: string): Plugin {
  return {
    name: 'kernelscope:compiler-parts',
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    load: (id) => (id === `\0${ID}` ? `export default ${JSON.stringify(packedCompiler().parts)};` : undefined),
    writeBundle({ dir }) {
      const folder = join(dir!, site, PARTS_FOLDER);
      const paths = partPaths();
      mkdirSync(folder, { recursive: true });
      for (const name of readdirSync(folder)) if (!paths.has(name)) rmSync(join(folder, name));
      for (const [name, path] of paths) copyFileSync(path, join(folder, name));
    },
    configureServer(server) {
      server.middlewares.use(`/${PARTS_FOLDER}`, (request, response, next) => {
        const path = partPaths().get(request.url!.slice(1));
        if (path) response.end(readFileSync(path));
        else next();
      });
    },
  };
}
