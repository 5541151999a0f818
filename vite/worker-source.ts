import { isAbsolute } from 'node:path';
import { minifySync, normalizePath, type Plugin, type Rolldown } from 'vite';
import { bundle, fromRoot } from './bundle.ts';
import { exportsOf } from './export-names.ts';
import { ascendInParts, namesByPart, partOf } from './worker-parts.ts';

type Chunk = Rolldown.OutputChunk;

const ID = 'virtual:worker-source';

const PARSERS = 'parsers';

/** What a notebook can hold in its hands, from the chunks that the default notebook downloads. */
const PUBLIC_FILES = ['src/api/index.ts', 'src/api/ascendc.ts', 'src/reference/index.ts'];
const OTHER_TARGETS = /\/src\/targets\/(?!ascend\/(?!tbe\/))/;

/** The bundle keeps names, since messages and labels show those of classes and of public functions. The rest can go. */
function codeOf({ name, fileName, code, moduleIds }: Chunk): string {
  if (moduleIds.some((id) => OTHER_TARGETS.test(id))) return code;
  const reserved = PUBLIC_FILES.flatMap((file) => exportsOf(fromRoot(file)).map((exported) => exported.name));
  const kept = name === PARSERS ? {} : { reserved, keepNames: { class: true, function: false } };
  return minifySync(fileName, code, { mangle: { toplevel: true, ...kept } }).code;
}

const formatsOnDemand: Plugin = {
  name: 'kernelscope:formats-on-demand',
  enforce: 'pre',
  resolveId: (id, importer) =>
    id === '../formats/index.ts' && importer?.endsWith('/src/api/files.ts')
      ? normalizePath(fromRoot('workers/files.ts'))
      : undefined,
};

/**
 * Gives the page the notebook worker as text, because the sandbox has no network and runs classic workers only.
 * Each target is a part of its own, and so are the file formats, fuzz, each target's compiled source and Ascend's rarer calls:
 * a reader downloads only what the notebook uses.
 * `src/ui/sandbox/worker-source.d.ts` describes the module.
 */
export function workerSource(plugins: Plugin[]): Plugin {
  let built: Promise<Chunk[]> | undefined;
  const output: Rolldown.OutputOptions = {
    format: 'cjs',
    dynamicImportInCjs: false,
    entryFileNames: 'worker.js',
    chunkFileNames: '[name].js',
    codeSplitting: { groups: [{ name: PARSERS, test: /node_modules[\\/](acorn|sucrase)/ }] },
  };
  const chunks = (): Promise<Chunk[]> =>
    (built ??= bundle('workers/notebook.ts', output, [formatsOnDemand, ascendInParts, ...plugins]));

  return {
    name: 'kernelscope:worker-source',
    resolveId: (id) => (id.startsWith(ID) ? `\0${id}` : undefined),
    async load(id) {
      if (!id.startsWith(`\0${ID}`)) return;
      const all = await chunks();
      const chunk = all.find(({ fileName }) => id === `\0${ID}/${fileName}`);
      return chunk ? `export default ${JSON.stringify(codeOf(chunk))};` : index(all);
    },
    // Vite's dev server forgets files that are added while loading a module that it has not seen yet.
    async transform(_, id) {
      if (!id.startsWith(`\0${ID}`)) return;
      const files = (await chunks()).flatMap((chunk) => chunk.moduleIds);
      for (const file of files) if (isAbsolute(file) && !file.includes('node_modules')) this.addWatchFile(file);
    },
    watchChange() {
      built = undefined;
    },
  };
}

/** The name under which the page asks for a chunk. Undefined for one that it does not ask for by itself. */
function needOf({ isDynamicEntry, facadeModuleId: path }: Chunk): string | undefined {
  if (!isDynamicEntry || !path) return undefined;
  if (path.endsWith('/src/formats/index.ts')) return 'formats';
  if (path.endsWith('/src/api/fuzzing/index.ts')) return 'fuzz';
  if (partOf(path)) return `kernelscope/ascendc ${partOf(path)}`;
  const compiled = /\/src\/targets\/(\w+)\/(?:source|operator)\//.exec(path)?.[1];
  if (compiled) return `kernelscope/${compiled === 'ascend' ? 'ascendc' : compiled} source`;
  const target = /\/src\/api\/(\w+)\.ts$/.exec(path)?.[1];
  return target && `kernelscope/${target}`;
}

function index(chunks: Chunk[]): string {
  const byName = new Map(chunks.map((chunk) => [chunk.fileName, chunk]));
  const partsOf = (root: Chunk): string[] => {
    const found = new Set([root.fileName]);
    for (const name of found) {
      const { imports, dynamicImports } = byName.get(name)!;
      for (const next of [...imports, ...dynamicImports.filter((lazy) => !needOf(byName.get(lazy)!))]) found.add(next);
    }
    return [...found];
  };

  const optional: Record<string, string[]> = {};
  for (const chunk of chunks) {
    const need = needOf(chunk);
    if (need) optional[need] = [...new Set([...(optional[need] ?? []), ...partsOf(chunk)])];
  }
  const loaders = chunks.map(({ fileName }) => `${JSON.stringify(fileName)}: () => import('${ID}/${fileName}')`);
  return `
    export const core = ${JSON.stringify(partsOf(chunks.find((chunk) => chunk.isEntry)!))};
    export const optional = ${JSON.stringify(optional)};
    export const namesByPart = ${JSON.stringify(namesByPart())};
    export const parts = { ${loaders.join(', ')} };`;
}
