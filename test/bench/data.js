// How fast the work around a launch is, beside the first release: making the input, its reference, and comparing.
// Usage: npm run build:lib && node test/bench/data.js
// Each figure is the median of fresh processes, in CPU time of the first call. The two versions take turns.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { here, median, printRow } from './common.js';
import { releasedCli } from './release.js';

const PROCESSES = 3;
const STEPS = ['randn', 'reference', 'compare'];

/** Only in a notebook does `compare` build its display, which has more to do where `x` places the elements. */
const WAYS = {
  'as a library': { isNotebook: false, options: '{ tolerance }' },
  'in a notebook': { isNotebook: true, options: '{ tolerance }' },
  'in a notebook, along x': { isNotebook: true, options: '{ tolerance, x }' },
};

const programOf = (dtype, options, [core, ascendc]) => `
import { compare, randn, reference } from '${core}';
import { elementwise, Gelu } from '${ascendc}';
const seconds = {};
function timed(step, work) {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  seconds[step] = (user + system) / 1e6;
  return result;
}
const x = timed('randn', () => randn([4096, 4096], '${dtype}'));
const expected = timed('reference', () => reference.gelu(x, { approximate: 'tanh' }));
const run = elementwise({ device: 'atlas-a2', numBlocks: 8 }, [x], (dst, src, count) => Gelu(dst, src, count));
const tolerance = { maxAbs: 0.01 };
const { exact, maxAbs, maxRel, maxUlp, meanUlp, passed } = timed('compare', () => compare(run, expected, ${options}));
console.log('measured ' + JSON.stringify({ seconds, figures: [exact, maxAbs, maxRel, maxUlp, meanUlp, passed] }));
`;

function sample(cli, dtype, { isNotebook, options }) {
  const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
  try {
    const file = join(folder, isNotebook ? 'bench.ts' : 'bench.mjs');
    const built = ['index.js', 'ascendc.js'].map((name) => new URL(name, pathToFileURL(cli)));
    writeFileSync(file, programOf(dtype, options, isNotebook ? ['kernelscope', 'kernelscope/ascendc'] : built));
    const output = execFileSync(process.execPath, isNotebook ? [cli, 'run', file] : [file], { encoding: 'utf8' });
    return JSON.parse(/measured (.*)/.exec(output)[1]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function rowOf(dtype, way) {
  const clis = [here('../../lib/cli.js'), releasedCli()];
  const turns = Array.from({ length: PROCESSES }, () => clis.map((cli) => sample(cli, dtype, WAYS[way])));
  const figures = new Set(turns.flat().map((each) => String(each.figures)));
  if (figures.size > 1) throw new Error(`The figures differ from the release's: ${[...figures].join(' and ')}`);
  const [now, released] = clis.map((_, i) => STEPS.map((step) => median(turns.map((turn) => turn[i].seconds[step]))));
  const [total, releasedTotal] = [now, released].map((steps) => steps.reduce((sum, seconds) => sum + seconds));
  const steps = STEPS.map((step, i) => `${step} ${now[i].toFixed(2)} against ${released[i].toFixed(2)}`).join(', ');
  const ratio = releasedTotal / total;
  return {
    work: `Input, reference and compare of a ${dtype} Gelu on 4096 × 4096 elements, ${way}`,
    measured: `${total.toFixed(2)} s against ${releasedTotal.toFixed(2)}, ${ratio.toFixed(1)}×: ${steps}`,
    ...(dtype === 'float16' && { target: '2× the first release', met: ratio >= 2 }),
  };
}

/** Rows of `{ work, target, measured, met }`. */
export const dataRows = () =>
  ['float16', 'float32'].flatMap((dtype) => Object.keys(WAYS).map((way) => rowOf(dtype, way)));

if (process.argv[1] === here('data.js')) dataRows().forEach(printRow);
