// Some libraries choose their features as they run, which hides from the bundler how much of them we never use.
// These plugins say it, to keep the download before the first chart inside its budget.
import type { Plugin } from 'vite';

/** A module that exports these names, each of which throws if it is reached. */
function leftOut(library: string, names: readonly string[]): string {
  const stub = `function leftOut() { throw new Error('This part of ${library} is not in the page.'); }`;
  return `${stub} export { ${names.map((name) => `leftOut as ${name}`).join()} };`;
}

const UNUSED_SUCRASE = new RegExp(
  '/sucrase/dist/esm/(CJSImportProcessor|computeSourceMap|parser/plugins/(flow|jsx/index)|' +
    'transformers/(CJSImport|Flow|JSX|JestHoist|NumericSeparator|Optional\\w+|React\\w+)Transformer)\\.js$',
);

/** Notebooks need sucrase only to strip types. */
export const leanSucrase: Plugin = {
  name: 'kernelscope:lean-sucrase',
  transform(code, id) {
    // The options are constants in src/notebook/strip-types.ts, and the command line still checks them.
    if (id.endsWith('/sucrase/dist/esm/Options.js')) return 'export function validateOptions() {}';
    if (!UNUSED_SUCRASE.test(id)) return undefined;
    const names = [...code.matchAll(/^export (?:default|function (\w+))/gm)].map((match) => match[1] ?? 'default');
    return leftOut('sucrase', names);
  },
};

const SMOOTH_CURVES = ['Basis', 'BasisClosed', 'BasisOpen', 'BumpX', 'BumpY', 'MonotoneX', 'MonotoneY', 'Natural'];

/** Our axes are linear, and Recharts' default is a point scale. Our lines are straight or stepped. */
const FOR_RECHARTS: Readonly<Record<string, string>> = {
  'd3-scale': `export { scaleBand, scaleLinear, scalePoint } from 'd3-scale';`,
  'd3-shape': `export * from 'd3-shape'; ${leftOut(
    'd3-shape',
    SMOOTH_CURVES.map((name) => `curve${name}`),
  )}`,
};

/** A module whose exports do nothing, and as components draw nothing. */
const idle = (...names: string[]): string =>
  `function idle() {} export { ${names.map((name) => `idle as ${name}`).join()} };`;

/** One of Recharts' input handlers, which passes every action on. `exported` is the handler, or what makes it. */
const deaf = (exported: string, ...actions: string[]): string => `
  const handler = { middleware: () => (next) => next };
  const action = () => ({ type: 'ignored' });
  export const ${exported};
  export { ${actions.map((name) => `action as ${name}`).join()} };`;

/** By path in Recharts, what stands in for each module that our charts have no use for. */
const IN_RECHARTS: Readonly<Record<string, string>> = {
  // We give every axis its ticks. Recharts would find round ones with a library of decimal arithmetic, and does without.
  'util/scale/getNiceTickValues': idle('getNiceTickValues', 'getTickValuesFixedDomain'),
  // Probe.tsx takes the pointer and the keys, and tells the tooltip where to be.
  'state/mouseEventsMiddleware': deaf(
    'mouseClickMiddleware = handler, createMouseMoveMiddleware = () => handler',
    'mouseClickAction',
    'mouseMoveAction',
  ),
  'state/keyboardEventsMiddleware': deaf(
    'keyboardEventsMiddleware = handler',
    'keyDownAction',
    'focusAction',
    'blurAction',
  ),
  'state/touchEventsMiddleware': deaf('createTouchEventMiddleware = () => handler', 'touchEventAction'),
  'state/externalEventsMiddleware': deaf('createExternalEventsMiddleware = () => handler', 'externalEventAction'),
  // No chart has a syncId, and no series an activeDot.
  'synchronisation/useChartSynchronisation': idle(
    'useSynchronisedEventsFromOtherCharts',
    'useTooltipChartSynchronisation',
    'useBrushChartSynchronisation',
  ),
  'component/ActivePoints': idle('ActivePoints'),
  // We place the labels of points ourselves.
  'component/LabelList': `${idle('LabelList', 'LabelListFromLabelProp')}
    const pass = ({ children }) => children;
    export { pass as CartesianLabelListContextProvider, pass as PolarLabelListContextProvider, pass as SetLabelListClipArea };`,
  // The cursors of scatter charts and of polar ones.
  'shape/Cross': leftOut('Recharts', ['Cross']),
  'shape/Sector': leftOut('Recharts', ['Sector', 'defaultSectorProps']),
};

/** Recharts looks d3's scales and curves up by name, and so bundles them all. */
export const leanRecharts: Plugin = {
  name: 'kernelscope:lean-recharts',
  transform: (_, id) =>
    IN_RECHARTS[/\/recharts\/es6\/(.+)\.js$/.exec(id)?.[1] ?? ''] ??
    FOR_RECHARTS[/\/victory-vendor\/es\/(d3-\w+)\.js$/.exec(id)?.[1] ?? ''],
};

const FORMATTERS = ['format', 'formatPrefix', 'formatSpecifier', 'precisionFixed', 'precisionPrefix', 'precisionRound'];

/** What d3's scales and interpolators get in place of these libraries. Our ranges are pixels, never colours, and we word the ticks. */
const FOR_SCALES: Readonly<Record<string, string>> = {
  'd3-interpolate': `export { interpolateNumber as interpolate, interpolateNumber, interpolateRound, piecewise } from 'd3-interpolate';`,
  'd3-format': leftOut('d3-format', FORMATTERS),
  'd3-color': leftOut('d3-color', ['color', 'cubehelix', 'hcl', 'hsl', 'lab', 'rgb']),
};
const LEAN = '\0lean:';

export const leanScales: Plugin = {
  name: 'kernelscope:lean-scales',
  enforce: 'pre',
  resolveId: (id, importer) =>
    /\/d3-(scale|interpolate)\//.test(importer ?? '') && id in FOR_SCALES ? LEAN + id : undefined,
  load: (id) => (id.startsWith(LEAN) ? FOR_SCALES[id.slice(LEAN.length)] : undefined),
};
