// In the page's worker, kernelscope/ascendc comes in parts, so that a notebook downloads only the calls that it names.
// Each part takes some of the `export … from` statements of api/ascendc.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { normalizePath, parseSync, type Plugin } from 'vite';
import { fromRoot } from './bundle.ts';
import { exportsOf } from './export-names.ts';

const MODULE = normalizePath(fromRoot('src/api/ascendc.ts'));
const CUBE_LINK = normalizePath(fromRoot('workers/cube-link.ts'));

const GROUPS = readdirSync(fromRoot('src/targets/ascend/calls')).filter((name) => !name.endsWith('.ts'));

/** By the files that the statements name. */
const PARTS: Readonly<Record<string, RegExp>> = {
  dump: /\/ascendc-dump\.ts$/,
  matmul: /\/ascendc-matmul\.ts$/,
  cube: /\/(ascendc-(cube|layout)|cross-core|block-pair)\.ts$/,
  ...Object.fromEntries(GROUPS.map((group) => [group, new RegExp(`/calls/${group}/index\\.ts$`)])),
  more: /\/(allocator|basic|cast|copy-pad|fill|reduce(-repeat)?|select|sync-all)\.ts$/,
};

/** DataCopy serves the cube too, and reaches that code through `workers/cube-link.ts`. */
const CUBE_EXTRAS = {
  /** The Matmul library calls DataCopy for a notebook that need not name it. */
  parts: ['cube', 'matmul'],
  names: ['DataCopy'],
  code: `import { copyOnCube } from '../targets/ascend/cube/copy.ts';
    import { linkCube } from ${JSON.stringify(CUBE_LINK)};
    linkCube(copyOnCube);`,
};

function statements(): { text: string; part?: string; names: string[] }[] {
  const source = readFileSync(MODULE, 'utf8');
  return parseSync(MODULE, source).module.staticExports.map(({ start, end, entries }) => {
    const from = entries[0].moduleRequest!.value;
    const exported = entries.flatMap(({ exportName: { name }, isType }) =>
      name ? { name, isType } : exportsOf(resolve(dirname(MODULE), from)),
    );
    return {
      text: source.slice(start, end),
      part: Object.keys(PARTS).find((part) => PARTS[part].test(from)),
      names: exported.flatMap(({ name, isType }) => (isType ? [] : name)),
    };
  });
}

/** The part that a module of the bundle stands for, if any. */
export const partOf = (id: string): string | undefined => /\/ascendc\.(\w+)\.part\.ts$/.exec(id)?.[1];

/** For each part, the names that call for it. */
export function namesByPart(): Record<string, string[]> {
  const all = statements();
  const namesOf = (part: string): string[] => [
    ...all.flatMap((statement) => (statement.part === part ? statement.names : [])),
    ...(part === 'cube' ? CUBE_EXTRAS.names : []),
  ];
  return Object.fromEntries(Object.keys(PARTS).map((part) => [part, namesOf(part)]));
}

export const ascendInParts: Plugin = {
  name: 'kernelscope:ascend-in-parts',
  enforce: 'pre',
  resolveId(id, importer) {
    if (id === '../cube/copy.ts' && importer?.endsWith('/ascendc/cube-link.ts')) return CUBE_LINK;
    return partOf(id) && id;
  },
  load(id) {
    const part = partOf(id);
    if (id !== MODULE && !part) return undefined;
    const own = statements().flatMap((statement) => (statement.part === part ? statement.text : []));
    if (part) return [...own, CUBE_EXTRAS.parts.includes(part) ? CUBE_EXTRAS.code : ''].join('\n');
    const imports = Object.keys(PARTS).map((name) => `() => import('${MODULE.replace(/ts$/, `${name}.part.ts`)}')`);
    return [...own, `export const $parts = [${imports.join(', ')}];`].join('\n');
  },
};
