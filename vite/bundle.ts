import { fileURLToPath } from 'node:url';
import { build, type Plugin, type Rolldown } from 'vite';

export const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Builds one entry in memory, apart from the page's own module graph. */
export async function bundle(
  entry: string,
  output: Rolldown.OutputOptions,
  plugins: Plugin[] = [],
): Promise<Rolldown.OutputChunk[]> {
  const result = (await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins,
    build: {
      write: false,
      target: 'es2022',
      modulePreload: false,
      // Error messages name the classes of the values that they were given.
      rolldownOptions: {
        input: fromRoot(entry),
        checks: { pluginTimings: false },
        preserveEntrySignatures: 'exports-only',
        // Vite's helper for dynamic imports mentions import.meta, on a path that is not taken.
        transform: { define: { 'import.meta': '{}' } },
        output: { keepNames: true, ...output },
      },
    },
  })) as Rolldown.RolldownOutput;
  return result.output.filter((file) => file.type === 'chunk');
}
