// How long fuzz takes on the gallery's operator project, once that is compiled. Usage: node test/bench/fuzz.js
import { execFileSync } from 'node:child_process';
import { here } from './common.js';

/** In this process. It runs each type once before it starts the clock, since each has a kernel to compile. */
async function timeFuzz() {
  const { fuzz, randn, range } = await import('../../lib/node.js');
  const { loadOperator } = await import('../../lib/node-ascendc.js');
  process.chdir(here('../../src/examples/ascend/source-operator'));
  const softplus = await loadOperator('softplus');
  const attempt = async ({ length, dtype, beta }) => {
    const x = randn(length, dtype);
    const run = await softplus.run([x], { attributes: { beta } });
    return { run, expected: x.map((value) => Math.log1p(Math.exp(beta * value)) / beta) };
  };
  const dtypes = ['float16', 'float32'];
  for (const dtype of dtypes) await attempt({ length: 1, dtype, beta: 1 });
  const start = performance.now();
  const { passed, cases } = await fuzz({ length: range(1, 50_000), dtype: dtypes, beta: [1, 2] }, attempt);
  return { passed, cases, seconds: (performance.now() - start) / 1000 };
}

export function fuzzRows() {
  const { passed, cases, seconds } = JSON.parse(execFileSync(process.execPath, [here('fuzz.js'), 'time']));
  return [
    {
      work: 'fuzz on the compiled Softplus operator, with up to 50,000 elements',
      target: 'under 20 s',
      measured: `${cases} cases in ${seconds.toFixed(1)} s${passed ? '' : ', with failures'}`,
      met: passed && seconds < 20,
    },
  ];
}

if (process.argv[1] === here('fuzz.js')) {
  if (process.argv[2]) console.log(JSON.stringify(await timeFuzz()));
  else console.table(fuzzRows());
}
