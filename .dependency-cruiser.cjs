/** From the bottom up: a layer imports only those before it. */
const layers = [
  'numeric',
  'machine',
  'compiler',
  'targets',
  'reference',
  'analysis',
  'formats',
  'api',
  'notebook',
  'builder',
  'examples',
  'ui',
  'host-script',
  'cli',
];

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...layers
      .slice(0, -1)
      .map((layer, i) =>
        rule(`${layer}-layer`, { path: `^src/${layer}/` }, { path: `^src/(${layers.slice(i + 1).join('|')})/` }),
      ),
    rule('limits-stands-alone', { path: '^src/limits' }, { path: '^src/' }),
    rule(
      'targets-stand-apart',
      { path: '^src/targets/([^/]+)/' },
      { path: '^src/targets/', pathNot: '^src/targets/$1/' },
    ),
    rule('analysis-knows-no-target', { path: '^src/analysis/' }, { path: '^src/targets/' }),
    rule(
      'reference-shares-no-arithmetic',
      { path: '^src/reference/' },
      { path: '^src/', pathNot: '^src/(reference/|numeric/tensor\\.ts$)' },
    ),
    rule(
      'react-only-in-ui',
      { pathNot: '^src/ui/' },
      { path: 'node_modules/(react|react-dom|recharts|zustand|monaco-editor)/' },
    ),
    rule('node-only-in-cli', { pathNot: '^src/cli/' }, { dependencyTypes: ['core'] }),
    rule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^src/numeric/simd/assembly/' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default', 'types'] },
  },
};
