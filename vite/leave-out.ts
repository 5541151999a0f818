// Two libraries choose their features as they run, which hides from the bundler how much of them we never use.
// These plugins say it, to keep the download before the first chart inside its budget.
import type { Plugin } from 'vite';

const UNUSED_SUCRASE = new RegExp(
  '/sucrase/dist/esm/(CJSImportProcessor|computeSourceMap|parser/plugins/(flow|jsx/index)|' +
    'transformers/(CJSImport|Flow|JSX|JestHoist|NumericSeparator|Optional\\w+|React\\w+)Transformer)\\.js$',
);

/** Notebooks need sucrase only to strip types. What is left out keeps its names, and throws if it is reached. */
export const leanSucrase: Plugin = {
  name: 'kernelscope:lean-sucrase',
  transform(code, id) {
    // The options are constants in src/notebook/strip-types.ts, and the command line still checks them.
    if (id.endsWith('/sucrase/dist/esm/Options.js')) return 'export function validateOptions() {}';
    if (!UNUSED_SUCRASE.test(id)) return undefined;
    const names = [...code.matchAll(/^export (?:default|function (\w+))/gm)].map((match) => match[1] ?? 'default');
    const stub = `function leftOut() { throw new Error('This part of sucrase is not in the page.'); }`;
    return `${stub} export { ${names.map((name) => `leftOut as ${name}`).join()} };`;
  },
};

/** Recharts looks d3's scales up by name, and so bundles them all. Our axes are linear, and its default is a point scale. */
export const leanRecharts: Plugin = {
  name: 'kernelscope:lean-recharts',
  transform: (_, id) =>
    id.endsWith('/victory-vendor/es/d3-scale.js')
      ? `export { scaleBand, scaleLinear, scalePoint } from 'd3-scale';`
      : undefined,
};
