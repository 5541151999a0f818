import * as core from '../api/index.ts';

// Each target is loaded only by notebooks that import it.
const TARGETS = import.meta.glob<object>('../api/{ascendc,tbe,dsp,cuda,kml}.ts');

/** In the page's worker a module may have `$parts`, which are empty unless the notebook names something in them. */
async function withParts(load: () => Promise<object>): Promise<object> {
  const { $parts = [], ...members } = (await load()) as { $parts?: (() => Promise<object>)[] };
  return Object.assign(members, ...(await Promise.all($parts.map((part) => part()))));
}

/** Everything that a notebook may import, by specifier. */
export const MODULES: ReadonlyMap<string, () => Promise<object>> = new Map([
  ['kernelscope', async (): Promise<object> => core],
  ...Object.entries(TARGETS).map(
    ([path, load]) => [path.replace(/.*\/(\w+)\.ts$/, 'kernelscope/$1'), () => withParts(load)] as const,
  ),
]);
